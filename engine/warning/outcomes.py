"""What early warning tries to predict, and what it may not look at in doing so."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.model.binning import comparable
from engine.model.cohort import Absence, Cohort
from engine.model.errors import InputError
from engine.model.identity import name_key
from engine.numeric.arrays import Flags, Floats, Ints
from engine.results.attempts import Result, absences_for_results, columns_of
from engine.results.mark_sheet import Source, mark_sheet
from engine.results.result_words import result_meant_by


@dataclass(frozen=True, eq=False)
class Outcome:
    """For each student of the cohort: whether it is `known` how they did, and whether they `struggled`.

    One who stopped handing in work struggled. `made_from` names the components that give the outcome away.
    """

    struggled: Flags
    known: Flags
    made_from: tuple[str, ...] = ()


def component_outcome(cohort: Cohort, name: str, usual_pass_mark: float) -> Outcome:
    (column,) = columns_of(cohort, [name])
    scores, missed = cohort.scores[:, column], absences_for_results(cohort)[:, column] == Absence.UNEXCUSED
    under = _is_under(scores, mark_sheet(cohort, usual_pass_mark).pass_mark)
    return Outcome(under | missed, ~np.isnan(scores) | missed, (cohort.component_names[column],))


def result_as_outcome(cohort: Cohort, usual_pass_mark: float) -> Outcome:
    """Failing or leaving the course; or, where there are no results, a mean under the pass mark."""
    sheet = mark_sheet(cohort, usual_pass_mark)
    marked: Ints = np.flatnonzero(~cohort.unmarked)
    counted = np.array(columns_of(cohort, sheet.working.rules.counted)) if sheet.working else marked
    made_from = tuple(cohort.component_names[each] for each in counted)
    missed = absences_for_results(cohort)[:, counted] == Absence.UNEXCUSED
    if sheet.source is Source.MEAN:
        left = missed[:, -1:].any(axis=1)
        return Outcome(
            _is_under(sheet.totals, sheet.pass_mark) | left, ~np.isnan(sheet.totals) | left, made_from
        )
    is_incomplete = sheet.results == Result.INCOMPLETE
    left = is_incomplete & missed.any(axis=1)
    return Outcome((sheet.results == Result.FAIL) | left, ~is_incomplete | left, made_from)


def result_outcome(results: Sequence[str], poor_results: Sequence[str]) -> Outcome:
    """`results` has each student's result, or empty text where there is none."""
    keys = np.array([name_key(each) for each in results], dtype=object)
    return Outcome(np.isin(keys, [name_key(each) for each in poor_results]), keys != "")


def usually_poor(results: Iterable[str]) -> list[str]:
    """Those that mean failing or leaving."""
    return [each for each in results if result_meant_by(each) in (Result.FAIL, Result.INCOMPLETE)]


def _is_under(scores: Floats, mark: float) -> Flags:
    return np.asarray(comparable(scores) < mark)


def check_no_leak(cohort: Cohort, inputs: Sequence[str], outcome: Outcome) -> None:
    """A copy of a component, under another name, leaks as much as the component does."""

    def scores(names: Sequence[str]) -> set[bytes]:
        return {np.nan_to_num(cohort.scores[:, each], nan=-1).tobytes() for each in columns_of(cohort, names)}

    if outcome.made_from and scores(outcome.made_from) <= scores(inputs):
        raise InputError("These components already hold the outcome. Choose only those known before it.")
