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
from engine.results.attempts import Result, columns_of
from engine.results.mark_sheet import Source, mark_sheet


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


def result_as_outcome(analysis: Analysis) -> Outcome:
    """Failing the course; or, where there are no results, a mean under the pass mark."""
    sheet = mark_sheet(analysis.cohort, analysis.settings.pass_mark)
    counted = sheet.working.rules.counted if sheet.working else analysis.table.names
    made_from = tuple(sheet.cohort.component_names[each] for each in columns_of(sheet.cohort, counted))
    if sheet.source is Source.MEAN:
        return _under_pass_mark(analysis, sheet.totals, made_from)
    return Outcome(sheet.results == Result.FAIL, sheet.results != Result.INCOMPLETE, made_from)


def result_outcome(results: Sequence[str], poor_results: Sequence[str]) -> Outcome:
    """`results` has each student's result, or empty text where there is none."""
    texts = np.array(results, dtype=object)
    return Outcome(np.isin(texts, poor_results), texts != "")


def _under_pass_mark(analysis: Analysis, scores: Floats, made_from: tuple[str, ...]) -> Outcome:
    settings = analysis.settings
    under = (
        comparable(scores, rounded=settings.round_scores)
        < mark_sheet(analysis.cohort, settings.pass_mark).pass_mark
    )
    return Outcome(under, ~np.isnan(scores), made_from)


def check_no_leak(cohort: Cohort, inputs: Sequence[str], outcome: Outcome) -> None:
    """A copy of a component, under another name, leaks as much as the component does."""

    def scores(name: str) -> bytes:
        return np.nan_to_num(cohort.scores[:, cohort.component_names.index(name)], nan=-1).tobytes()

    if outcome.made_from and set(map(scores, outcome.made_from)) <= set(map(scores, inputs)):
        raise InputError("These components already hold the outcome. Choose only those known before it.")
