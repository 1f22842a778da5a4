"""Early warning for several courses at once."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from data import progress
from engine.model.cohort import by_course
from engine.model.errors import InputError
from engine.model.years import year_key, year_order
from engine.results.mark_sheet import MarkSheet
from engine.warning.known_work import known_so_far
from engine.warning.outcomes import Outcome
from engine.warning.risk import EarlyWarning, Risks, learn_warning


class Warnings(NamedTuple):
    """`passed_over` says, for each other course of the year, why it has none."""

    found: list[tuple[EarlyWarning, Risks]]
    passed_over: list[str]


def warn_every_course(
    sheets: Iterable[MarkSheet],
    year: str,
    outcome_of: Callable[[MarkSheet], Outcome],
    *,
    learn_from: str = "",
    known: Sequence[str] = (),
) -> Warnings:
    """By default each course learns from its year before, on whatever is marked so far."""
    warnings = Warnings([], [])
    sheet_of = {sheet.cohort: sheet for sheet in sheets}
    courses = by_course(sorted(sheet_of, key=lambda each: year_order(each.year)))
    for years in progress.steps(courses, "Learning", len(courses)):
        keys = [each.key.year for each in years]
        if year_key(year) not in keys:
            continue
        now, before = years[keys.index(year_key(year))], keys[: keys.index(year_key(year))]
        try:
            if not (usable := [key for key in keys if key == year_key(learn_from)] if learn_from else before):
                raise InputError(f"There is no {learn_from or 'earlier year'} to learn from.")
            position = keys.index(usable[-1])
            past = years[position]
            warning = learn_warning(
                sheet_of[past],
                known or known_so_far(past, sheet_of[now]),
                outcome_of,
                map(sheet_of.__getitem__, years[position + 1 :]),
            )
            warnings.found.append((warning, warning.risks_in(now)))
        except InputError as error:
            warnings.passed_over.append(f"{now.title}: {error}")
    return warnings
