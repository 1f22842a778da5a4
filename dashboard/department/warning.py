"""Early warning for several courses at once."""

from collections.abc import Callable, Iterable, Sequence

from data import progress
from engine.model.cohort import by_course
from engine.model.errors import InputError
from engine.model.years import year_key, year_order
from engine.results.mark_sheet import MarkSheet
from engine.warning.course_warning import CourseWarning, Warnings, warn_course
from engine.warning.outcomes import Outcome


def warn_every_course(
    sheets: Iterable[MarkSheet],
    year: str,
    outcome_of: Callable[[MarkSheet], Outcome],
    *,
    learn_from: str | None = None,
    known: Sequence[str] = (),
) -> Warnings:
    """A warning for each course of the year: by default from its earlier years, on what is marked so far."""
    warnings: list[CourseWarning] = []
    passed_over = {}
    sheet_of = {sheet.cohort: sheet for sheet in sheets}
    courses = by_course(sorted(sheet_of, key=lambda cohort: year_order(cohort.year)))
    for cohorts in progress.steps(courses, "Learning", len(courses)):
        now = next((cohort for cohort in cohorts if cohort.key.year == year_key(year)), None)
        if now is None:
            continue
        years = [sheet_of[cohort] for cohort in cohorts]
        try:
            warnings.append(warn_course(years, sheet_of[now], outcome_of, learn_from=learn_from, known=known))
        except InputError as error:
            passed_over[now.title] = str(error)
    return Warnings(warnings, passed_over)
