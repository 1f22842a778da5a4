"""A component's mean has moved since the year before."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from engine.domination.analysis import Analysis
from engine.findings.observation import FEWEST_SCORES, FindingKind, Observation
from engine.model.identity import name_key
from engine.model.participation import counted_scores

SHIFT_IN_POINTS = 5.0


SHIFT_IN_DEVIATIONS = 0.5


class Moments(NamedTuple):
    students: int
    mean: float
    variance: float


def moments(analysis: Analysis) -> dict[str, Moments]:
    """Of each component, over the whole class list, as the statistics are."""
    scores = counted_scores(analysis.cohort, analysis.settings)[:, analysis.participation.columns]
    known = (column[~np.isnan(column)] for column in scores.T)
    return {
        name: Moments(len(scores), float(scores.mean()), float(scores.var(ddof=1)))
        for name, scores in zip(analysis.table.names, known, strict=True)
        if len(scores) > 1
    }


def shifts(now: Mapping[str, Moments], before: Mapping[str, Moments], *, year: str) -> Iterator[Observation]:
    """Welch's t-test on each component that the two years share."""
    earlier = {name_key(name): figures for name, figures in before.items()}
    for name, new in now.items():
        old = earlier.get(name_key(name))
        if old is None or min(old.students, new.students) < FEWEST_SCORES:
            continue
        a, b = new.variance / new.students + 1e-12, old.variance / old.students + 1e-12
        freedom = (a + b) ** 2 / (a**2 / (new.students - 1) + b**2 / (old.students - 1))
        gap = abs(new.mean - old.mean)
        large = gap >= max(SHIFT_IN_POINTS, SHIFT_IN_DEVIATIONS * ((new.variance + old.variance) / 2) ** 0.5)
        p = 2 * float(stdtr(freedom, -gap / (a + b) ** 0.5))
        yield Observation(
            FindingKind.SHIFT, name, new.mean, old.mean, min(gap / 30, 1) if large else 0, p, year
        )
