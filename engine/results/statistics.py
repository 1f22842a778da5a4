"""Ordinary statistics of a cohort's components and total. Rates are over everyone on the class list."""

from dataclasses import dataclass

import numpy as np

from engine.domination.analysis import Analysis
from engine.model.binning import Binning, comparable
from engine.model.cohort import Cohort
from engine.model.identity import name_key, natural_order
from engine.model.participation import counted_scores
from engine.model.settings import Settings
from engine.model.student import CohortRows
from engine.numeric.arrays import Floats, Ints, correlation
from engine.results.totals import Totals


@dataclass(frozen=True, eq=False)
class Statistics:
    """Of one component or, when `name` is None, of the total.

    The standard deviation is the sample's and quartiles are interpolated, as in Excel's STDEV.S and
    QUARTILE.INC. `per_category` is indexed by code. Undefined figures are NaN.
    """

    name: str | None
    scores: Floats
    absent: int
    mean: float
    deviation: float
    five_numbers: tuple[float, ...]
    binning: Binning
    per_category: Ints
    passed: int
    failed: int

    @property
    def students(self) -> int:
        return int(self.per_category.sum())

    @property
    def incomplete(self) -> int:
        return self.students - self.passed - self.failed


def summarise(analysis: Analysis, totals: Totals, rows: CohortRows | None = None) -> list[Statistics]:
    """Each component that takes part, then the total; for everyone, or for the given rows of the cohort."""
    cohort, settings = analysis.cohort, analysis.settings
    chosen = np.arange(len(cohort.students)) if rows is None else rows
    scores, absences = counted_scores(cohort, settings)[chosen], np.isnan(cohort.scores[chosen]).sum(axis=0)
    components = [
        _describe(cohort.components[column].name, scores[:, column], int(absences[column]), settings)
        for column in analysis.participation.columns
    ]
    return [
        *components,
        _describe(None, totals.values[chosen], int(totals.incomplete[chosen].sum()), settings),
    ]


def _describe(name: str | None, scores: Floats, absent: int, settings: Settings) -> Statistics:
    known = scores[~np.isnan(scores)]
    binning = settings.binning_of(name)
    codes = binning.codes(scores, rounded=settings.round_scores)
    passed = int((comparable(known, rounded=settings.round_scores) >= settings.pass_mark).sum())
    return Statistics(
        name=name,
        scores=known,
        absent=absent,
        mean=float(known.mean()) if len(known) else np.nan,
        deviation=float(known.std(ddof=1)) if len(known) > 1 else np.nan,
        five_numbers=tuple(np.percentile(known, range(0, 101, 25)).tolist()) if len(known) else (np.nan,) * 5,
        binning=binning,
        per_category=np.bincount(codes, minlength=len(binning.labels)),
        passed=passed,
        failed=len(known) - passed,
    )


def rows_by_section(cohort: Cohort) -> dict[str, CohortRows]:
    """The students of each section, in the order 1, 2, 10; empty unless there are at least two sections."""
    sections = cohort.students.sections
    spellings = {name_key(name): name for name in reversed(sections)}
    keys = np.array([name_key(name) for name in sections], dtype=object)
    found = {
        spellings[key]: CohortRows(np.flatnonzero(keys == key))
        for key in sorted(spellings, key=natural_order)
    }
    return found if len(found) > 1 else {}


def correlations(scores: Floats) -> Floats:
    """Pearson's r for each pair of columns, over the students who have both scores."""
    matrix = np.empty((scores.shape[1], scores.shape[1]))
    for i, j in zip(*np.triu_indices(len(matrix)), strict=True):
        matrix[i, j] = matrix[j, i] = correlation(scores[:, i], scores[:, j])
    return matrix
