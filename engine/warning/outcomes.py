"""What early warning tries to foretell, and what it may not look at in doing so."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.domination.analysis import Analysis
from engine.model.binning import comparable
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.participation import counted_scores
from engine.numeric.arrays import Flags, Floats
from engine.results.totals import compute_totals


@dataclass(frozen=True, eq=False)
class Outcome:
    """For each student of the cohort: whether it is `known` how they did, and whether they `struggled`.

    `made_from` names the components that together give the outcome away.
    """

    struggled: Flags
    known: Flags
    made_from: tuple[str, ...] = ()


def component_outcome(analysis: Analysis, name: str) -> Outcome:
    cohort = analysis.cohort
    scores = counted_scores(cohort, analysis.settings)[:, cohort.component_names.index(name)]
    return _under_pass_mark(analysis, scores, (name,))


def total_outcome(analysis: Analysis) -> Outcome:
    totals = compute_totals(analysis)
    weighted = tuple(
        name for name, weight in zip(analysis.table.names, totals.intended, strict=True) if weight
    )
    return _under_pass_mark(analysis, totals.values, weighted)


def result_outcome(results: Sequence[str], poor_results: Sequence[str]) -> Outcome:
    """`results` has each student's result, or empty text where there is none."""
    texts = np.array(results, dtype=object)
    return Outcome(np.isin(texts, poor_results), texts != "")


def _under_pass_mark(analysis: Analysis, scores: Floats, made_from: tuple[str, ...]) -> Outcome:
    settings = analysis.settings
    under = comparable(scores, rounded=settings.round_scores) < settings.pass_mark
    return Outcome(under, ~np.isnan(scores), made_from)


def check_no_leak(cohort: Cohort, inputs: Sequence[str], outcome: Outcome) -> None:
    """A copy of a component, under another name, leaks as much as the component does."""

    def scores(name: str) -> bytes:
        return np.nan_to_num(cohort.scores[:, cohort.component_names.index(name)], nan=-1).tobytes()

    if outcome.made_from and set(map(scores, outcome.made_from)) <= set(map(scores, inputs)):
        raise InputError("These components already hold the outcome. Choose only those known before it.")
