"""What is worth a look across many cohorts. A finding must be large, and if statistical, not a fluke."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, stdtr

from engine.domination.analysis import Analysis
from engine.domination.scores import Scores
from engine.numeric.arrays import correlation
from engine.numeric.false_discovery import benjamini_hochberg
from engine.results.totals import compute_totals

FEWEST_SCORES = 15
CROWDED_SHARE = 0.9
ABSENT_SHARE = 0.25
UNRELATED_BELOW = 0.2
RELATED_FROM = 0.4
WEIGHT_GAP = 0.15
SHIFT_IN_POINTS = 5.0
SHIFT_IN_DEVIATIONS = 0.5


class Kind(StrEnum):
    CROWDED = "crowded"
    ABSENCES = "absences"
    UNRELATED = "unrelated"
    WEIGHT = "weight"
    SHIFT = "shift"


class Observation(NamedTuple):
    """`observed` against `reference`: students out of all, two correlations, two weights or two means.

    `size` is 0 when it is too small to matter and otherwise up to 1. `p_value` is None for a plain count.
    `detail` is the crowded category, or the earlier year.
    """

    kind: str
    component: str
    observed: float
    reference: float
    size: float
    p_value: float | None = None
    detail: str = ""


class Moments(NamedTuple):
    students: int
    mean: float
    variance: float


@dataclass(frozen=True)
class Finding:
    course: str
    year: str
    observation: Observation


def observe(analysis: Analysis) -> tuple[Observation, ...]:
    """Everything tested within one cohort, large or not, since false-discovery control counts it all."""
    return (*_crowded(analysis), *_absences(analysis), *_unrelated(analysis), *_weights(analysis))


def moments(analysis: Analysis) -> dict[str, Moments]:
    known = (column[~np.isnan(column)] for column in analysis.scores.values.T)
    return {
        name: Moments(len(scores), float(scores.mean()), float(scores.var(ddof=1)))
        for name, scores in zip(analysis.table.names, known, strict=True)
        if len(scores) > 1
    }


def shifts(now: Mapping[str, Moments], before: Mapping[str, Moments], *, year: str) -> Iterator[Observation]:
    """Welch's t-test on each component that the two years share."""
    earlier = {name.casefold(): figures for name, figures in before.items()}
    for name, new in now.items():
        old = earlier.get(name.casefold())
        if old is None or min(old.students, new.students) < FEWEST_SCORES:
            continue
        a, b = new.variance / new.students + 1e-12, old.variance / old.students + 1e-12
        freedom = (a + b) ** 2 / (a**2 / (new.students - 1) + b**2 / (old.students - 1))
        gap = abs(new.mean - old.mean)
        large = gap >= max(SHIFT_IN_POINTS, SHIFT_IN_DEVIATIONS * ((new.variance + old.variance) / 2) ** 0.5)
        p = 2 * float(stdtr(freedom, -gap / (a + b) ** 0.5))
        yield Observation(Kind.SHIFT, name, new.mean, old.mean, min(gap / 30, 1) if large else 0, p, year)


def worth_a_look(candidates: Iterable[Finding]) -> list[Finding]:
    """The findings that stand, largest first, with one of each kind for a cohort."""
    counted: list[Finding] = []
    tested: list[Finding] = []
    for finding in candidates:
        (counted if finding.observation.p_value is None else tested).append(finding)
    stands = benjamini_hochberg(np.array([finding.observation.p_value for finding in tested], np.float64))
    standing = counted + [finding for finding, kept in zip(tested, stands, strict=True) if kept]
    largest: dict[tuple[str, str, str], Finding] = {}
    for finding in sorted(standing, key=lambda each: -each.observation.size):
        if finding.observation.size > 0:
            largest.setdefault((finding.course, finding.year, finding.observation.kind), finding)
    return list(largest.values())


def _crowded(analysis: Analysis) -> Iterator[Observation]:
    table = analysis.table
    for component, name in enumerate(table.names):
        counts = table.counts(component)[1:]
        most, scored = int(counts.max()), int(counts.sum())
        if scored >= FEWEST_SCORES and most > CROWDED_SHARE * scored:
            label = table.labels[component][1 + int(counts.argmax())]
            yield Observation(Kind.CROWDED, name, most, scored, 6 * (most / scored - 0.85), detail=label)


def _absences(analysis: Analysis) -> Iterator[Observation]:
    cohort = analysis.cohort
    unexcused = (np.isnan(cohort.scores) & ~cohort.excused).sum(axis=0)
    for column in analysis.participation.columns:
        absent, students = int(unexcused[column]), len(cohort.ids)
        if students >= FEWEST_SCORES and absent >= ABSENT_SHARE * students:
            yield Observation(
                Kind.ABSENCES, cohort.components[column].name, absent, students, absent / students
            )


def _unrelated(analysis: Analysis) -> Iterator[Observation]:
    """Components that follow the rest far less than the other components do (Fisher's z, one-sided)."""
    scores: Scores = analysis.scores
    paired = (scores.known & ~np.isnan(scores.rest)).sum(axis=0)
    related = {
        component: r
        for component in np.flatnonzero(paired >= FEWEST_SCORES).tolist()
        if not np.isnan(r := correlation(scores.values[:, component], scores.rest[:, component]))
    }
    if len(related) < 3:
        return
    for component, r in related.items():
        usual = float(np.median([other for key, other in related.items() if key != component]))
        z_own, z_usual = np.arctanh(np.clip([r, usual], -0.999, 0.999))
        # The median of the others is uncertain too, the less so the more of them there are.
        error = np.sqrt((1 + 1 / (len(related) - 1)) / (paired[component] - 3))
        size = min(usual - r, 1) if r < UNRELATED_BELOW and usual >= RELATED_FROM else 0
        p = float(ndtr((z_own - z_usual) / error))
        yield Observation(Kind.UNRELATED, analysis.table.names[component], r, usual, size, p)


def _weights(analysis: Analysis) -> Iterator[Observation]:
    totals = compute_totals(analysis)
    if not totals.weights_stated or totals.heaviest is None or (~totals.incomplete).sum() < FEWEST_SCORES:
        return
    for component in np.flatnonzero(totals.intended).tolist():
        achieved, intended = float(totals.achieved[component]), float(totals.intended[component])
        gap = abs(achieved - intended)
        p = 2 * float(ndtr(-gap / (totals.achieved_error[component] + 1e-12)))
        size = min(2.5 * gap, 1) if gap >= WEIGHT_GAP else 0
        yield Observation(Kind.WEIGHT, analysis.table.names[component], achieved, intended, size, p)
