"""The Overview's row for each course, with its small charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dashboard.presentation.domination.headlines import pick_in_brief, what_dominates
from dashboard.presentation.kit.palette import ACCENT, GREY, category_colours
from dashboard.presentation.kit.phrases import NO_YEAR
from dashboard.presentation.kit.rounding import as_count, as_share
from data.language.text import shorten
from engine.findings.summary import Summary, course_lead
from engine.model.years import year_key

_YEARS_DRAWN = 6


class Bar(NamedTuple):
    """`height` is from 0 to 1. `title` says in words what it shows."""

    height: float
    colour: str
    title: str


@dataclass(frozen=True)
class CourseRow:
    """`other_year` is given when the course has no cohort in the year that is being shown."""

    course: str
    other_year: str
    students: str
    passed: str
    incomplete: str
    passed_by_year: list[Bar]
    grades: list[Bar]
    grade_span: str
    dominates: list[tuple[str, str]]
    pick: str
    evidence: str
    is_clear: bool


def course_row(years: Sequence[Summary], shown: Summary, year: str) -> CourseRow:
    found = shown.outcomes
    up_to_now = years[: [each.key for each in years].index(shown.key) + 1][-_YEARS_DRAWN:]
    rates = [(each, rate) for each in up_to_now if (rate := each.outcomes.pass_rate) is not None]
    names, most = list(found.grades), max(found.grades.values(), default=0) or 1
    without_results = (
        "–" if found.mean is None else f"Mean {as_count(found.mean)}%{' so far' * found.is_under_way}"
    )
    remark = f"{found.incomplete:,} incomplete" if found.incomplete else ""
    if found.on_course_to_fail is not None:
        remark = f"{found.on_course_to_fail:,} on course to fail"
    return CourseRow(
        course=shown.course,
        other_year="" if shown.key.year == year_key(year) else shown.year or NO_YEAR,
        students=f"{found.students:,}",
        passed=without_results if found.pass_rate is None else as_share(found.pass_rate),
        incomplete=remark,
        passed_by_year=[
            Bar(rate, ACCENT if each is shown else GREY, f"{each.year}: {as_share(rate)}")
            for each, rate in rates
        ],
        grades=[
            Bar(count / most, colour, f"{name}: {count:,}")
            for (name, count), colour in zip(
                found.grades.items(), category_colours(len(names))[1:], strict=True
            )
        ],
        grade_span=f"{shorten(names[0], 8)} to {shorten(names[-1], 8)}" if len(names) > 1 else "",
        dominates=what_dominates(shown, course_lead(years, shown.year)),
        pick=pick_in_brief(shown),
        evidence=f"{shown.evidence.strength.value} evidence" if shown.pick else "",
        is_clear=bool(shown.dominant),
    )
