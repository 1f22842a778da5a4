"""The board's papers for a year: summary and agenda, a page for each course, and the cases to discuss."""

from functools import cache

from dashboard.presentation.domination import domination_tables, headlines
from dashboard.presentation.findings.evidence import suspects
from dashboard.presentation.kit.listing import Column, Listing
from dashboard.presentation.kit.phrases import counted, sentences
from dashboard.presentation.kit.rounding import Style, as_mark
from dashboard.presentation.results import mark_sheet_tables, result_sentences, result_tables, rule_sentences
from dashboard.presentation.results.reasons import explanations
from dashboard.presentation.results.transcript_tables import why_they_failed, year_before
from dashboard.reports.docket import Docket
from dashboard.reports.model import Look, Part, Section, Sheet
from engine.domination.analysis import analyse
from engine.findings.agenda import Finding
from engine.findings.observation import FindingKind
from engine.findings.several_fails import SeveralFails
from engine.model.cohort import CohortKey
from engine.results.achieved_weight import achieved_weights
from engine.results.borderlines import incomplete_cases, narrow_fails
from engine.results.grading import listable
from engine.results.mark_sheet import MarkSheet
from engine.results.statistics import summarise

_AGENDA_ITEMS, _YEARS_SHOWN, _INCOMPLETE_PRINTED = 12, 5, 15


def opening(docket: Docket) -> Section:
    summaries = [docket.summaries[key] for key in docket.subjects]
    students = len({student for key in docket.subjects for student in docket.sheets[key].cohort.student_keys})
    courses = domination_tables.courses_in_brief(summaries, [docket.lead(key) for key in docket.subjects])
    others = len(docket.items) - _AGENDA_ITEMS
    return Section(
        "Summary and agenda",
        result_sentences.the_year_in_all(summaries[0].year, summaries, students),
        [f"{counted(others, 'lesser finding')} can be found on the courses' pages."] if others > 0 else [],
        [
            *docket.attention(docket.items[:_AGENDA_ITEMS], with_places=True),
            Part("Courses", courses, Sheet.SUMMARY),
        ],
    )


def course_page(docket: Docket, key: CohortKey) -> Section:
    sheet = listable(docket.sheets[key])
    cohort = sheet.cohort
    summary = docket.summaries[key]
    years = docket.years_up_to(key)[-_YEARS_SHOWN:]
    figures, weights = summarise(sheet, docket.settings), achieved_weights(sheet)
    parts = [
        *docket.attention(docket.findings(key), with_places=False),
        *docket.decisions(key),
        Part("Results", result_tables.results_by_year(years), Sheet.STATISTICS),
        Part(
            "Components",
            result_tables.statistics(
                figures, result_tables.names_of(figures, result_sentences.total_label(sheet))
            ),
            Sheet.STATISTICS,
        ),
    ]
    if weights:
        parts.append(
            Part("Weight in the total", result_tables.weights(weights), Sheet.STATISTICS, look=Look.BARS)
        )
    if docket.lists_students:
        listing = mark_sheet_tables.full_sheet(sheet, cohort.students.rows)
        parts.append(Part("Mark sheet", listing, cohort.course, is_printed=False))
    notes = [
        result_sentences.where_results_come_from(sheet),
        rule_sentences.in_full(cohort.rules) if cohort.rules else "",
        headlines.headline(analyse(cohort, docket.settings), summary.heaviest, docket.lead(key)),
    ]
    return Section(cohort.title, result_sentences.outcome(summary.outcomes), [sentences(*notes)], parts)


def cases(docket: Docket) -> list[Section]:
    """Empty unless the paper may list students."""
    if not docket.lists_students:
        return []
    parts: list[Part] = []
    explained = cache(explanations)
    for item in docket.items:
        if isinstance(item, SeveralFails):
            listing = Listing(
                Column("Student", (each.label for each in item.students)),
                Column("Fails", (len(each.fails) for each in item.students), Style.COUNT),
                Column("Courses, and why", (why_they_failed(each, explained) for each in item.students)),
                Column(
                    "The year before", (year_before(item.year_before.get(each.key)) for each in item.students)
                ),
            )
            parts.insert(0, Part("Failed two or more courses", listing, Sheet.CASES))
        elif isinstance(item, Finding) and item.kind is FindingKind.OUTLIER:
            parts.append(
                Part(f"{item.seen.cohort.course}: scores to check", suspects(item.seen), Sheet.CASES)
            )
    for key in docket.subjects:
        parts += _cases_of(listable(docket.sheets[key]), docket.margin)
    headline = (
        f"Students who failed several courses, "
        f"or failed with a total within {as_mark(docket.margin)} points of "
        "the pass mark or above it; scores to check; and incomplete results. "
        "Full mark sheets are in the workbook."
    )
    return [Section("Cases to discuss", headline if parts else "There are none.", [], parts)]


def _cases_of(sheet: MarkSheet, margin: float) -> list[Part]:
    narrowly = narrow_fails(sheet, margin)
    tables = {"narrow fails": narrowly, "incomplete": incomplete_cases(sheet)}
    return [
        Part(
            f"{sheet.cohort.course}: {title}",
            mark_sheet_tables.outcomes(sheet, rows),
            Sheet.CASES,
            is_printed=rows is narrowly or len(rows) <= _INCOMPLETE_PRINTED,
        )
        for title, rows in tables.items()
        if len(rows)
    ]
