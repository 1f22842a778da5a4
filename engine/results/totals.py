"""The unofficial total, and how much each component really weighs in it."""

from dataclasses import dataclass

import numpy as np

from engine.domination.analysis import Analysis
from engine.model.binning import comparable
from engine.model.participation import counted_scores
from engine.model.student import CohortRow
from engine.numeric.arrays import Flags, Floats, ratio

USUAL_MARGIN = 2.0


@dataclass(frozen=True, eq=False)
class Totals:
    """`values` covers every student of the cohort, with NaN for the incomplete.

    The other arrays cover the components that take part. Both kinds of weight sum to 1; `achieved` and its
    standard error are NaN when the totals do not vary. `left_out` are the components that would count if
    they took part, and `weight_left_out` is their share of the stated weights.
    """

    values: Floats
    weights_stated: bool
    intended: Floats
    achieved: Floats
    achieved_error: Floats
    left_out: tuple[str, ...]
    weight_left_out: float

    @property
    def incomplete(self) -> Flags:
        return np.isnan(self.values)

    @property
    def heaviest(self) -> int | None:
        return None if np.isnan(self.achieved).all() else int(np.round(self.achieved, 9).argmax())


@dataclass(frozen=True)
class Borderline:
    """A total near a `mark`, which it has `reached` or not."""

    row: CohortRow
    total: float
    mark: float
    reached: bool


def compute_totals(analysis: Analysis) -> Totals:
    cohort, columns = analysis.cohort, analysis.participation.columns
    stated = np.array([cohort.components[column].weight or 0.0 for column in columns])
    weights = stated if stated.any() else np.ones(len(columns))
    scores = counted_scores(cohort, analysis.settings)[:, columns]

    own_weights = np.where(cohort.excused[:, columns], 0.0, weights)
    shares = ratio(own_weights, own_weights.sum(axis=1, keepdims=True))
    contributions = np.where(shares == 0, 0.0, shares * scores)
    values = contributions.sum(axis=1) if len(columns) else np.full(len(scores), np.nan)
    achieved, error = _slopes_on_total(contributions[~np.isnan(values)])
    others = [each for column, each in enumerate(cohort.components) if column not in columns]
    missing = sum(each.weight or 0.0 for each in others)
    return Totals(
        values=values,
        weights_stated=bool(stated.any()),
        intended=ratio(weights, weights.sum()),
        achieved=achieved,
        achieved_error=error,
        left_out=tuple(each.name for each in others if each.weight or not stated.any()),
        weight_left_out=missing and missing / (missing + float(stated.sum())),
    )


def _slopes_on_total(contributions: Floats) -> tuple[Floats, Floats]:
    """cov(contribution, total) / var(total) is a regression slope, and has a slope's standard error."""
    undefined = np.full(contributions.shape[1], np.nan)
    if len(contributions) < 2 or np.ptp(contributions.sum(axis=1)) < 1e-9:
        return undefined, undefined
    centred = contributions - contributions.mean(axis=0)
    total = centred.sum(axis=1)
    slopes = total @ centred / (total @ total)
    leftover = ((centred - np.outer(total, slopes)) ** 2).sum(axis=0)
    return slopes, np.sqrt(ratio(leftover, (len(total) - 2) * (total @ total)))


def borderlines(analysis: Analysis, totals: Totals, margin: float) -> list[Borderline]:
    """Totals within `margin` points, on either side, of the pass mark or a cut. The pass mark's first."""
    settings = analysis.settings
    compared, found = comparable(totals.values, rounded=settings.round_scores), []
    for mark in dict.fromkeys([settings.pass_mark, *settings.binning.cuts]):
        rows = np.flatnonzero(comparable(np.abs(totals.values - mark)) <= margin)
        lowest_first = rows[np.argsort(totals.values[rows], kind="stable")].tolist()
        found += [
            Borderline(row, float(totals.values[row]), mark, bool(compared[row] >= mark))
            for row in lowest_first
        ]
    return found
