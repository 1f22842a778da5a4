"""What an upload holds, and what stands in its way."""

from collections.abc import Sequence

from dashboard.presentation.kit.listing import Column, Listing
from dashboard.presentation.kit.phrases import WHY_NO_SCORE, joined
from dashboard.presentation.kit.rounding import Style, as_mark
from data.extraction.problems import Problem
from data.formats.grid import Grid, column_letters
from data.joining.changes import Change
from engine.model.cohort import Cohort
from engine.model.component import Component
from engine.model.records import RecordKind

_FIRST_STUDENTS, _TOP_ROWS, _TOP_COLUMNS = 4, 20, 60


def cohorts_found(cohorts: Sequence[Cohort]) -> Listing:
    return Listing(
        Column("Course", (each.course for each in cohorts)),
        Column("Year", (each.year or None for each in cohorts)),
        Column("Students", (len(each.students) for each in cohorts), Style.COUNT),
        Column("Components", (joined(each.component_names) for each in cohorts)),
    )


def first_students(cohort: Cohort) -> Listing:
    def heading(component: Component) -> str:
        weight = "" if component.weight is None else f", weight {as_mark(component.weight)}"
        return f"{component.name} (out of {as_mark(component.maximum)}{weight})"

    cells = cohort.scores[:_FIRST_STUDENTS].astype(object)
    for absence, why in WHY_NO_SCORE.items():
        cells[cohort.absences[:_FIRST_STUDENTS] == absence] = why.lower()
    return Listing(
        Column("Student", cohort.students.labels[:_FIRST_STUDENTS]),
        *(
            Column(heading(each), cells[:, column], Style.MARK)
            for column, each in enumerate(cohort.components)
        ),
        *(
            Column(
                each.name or each.kind.capitalize(),
                each.values[:_FIRST_STUDENTS],
                Style.TEXT if each.kind.is_text else Style.MARK,
            )
            for each in cohort.records
            if each.kind not in (RecordKind.SUBTOTAL, RecordKind.EARLIER)
        ),
    )


def top_of_sheet(grid: Grid) -> Listing:
    rows, columns = range(min(grid.height, _TOP_ROWS)), range(min(len(grid.columns), _TOP_COLUMNS))
    return Listing(
        Column("Row", (row + 1 for row in rows), Style.COUNT),
        *(Column(column_letters(column), [grid.text(row, column) for row in rows]) for column in columns),
    )


def problems(found: Sequence[Problem]) -> Listing:
    return Listing(
        Column("Where", (each.cell or "The sheet" for each in found)),
        Column("Problem", (each.message for each in found)),
        Column("Remedy", (each.question.remedy for each in found)),
    )


def clashes(changes: Sequence[Change]) -> Listing:
    found = [(each.result.title, clash) for each in changes for clash in each.differences]
    return Listing(
        Column("Cohort", (title for title, _ in found)),
        Column("Student", (clash.student or "Everyone" for _, clash in found)),
        Column("What", (clash.what for _, clash in found)),
        Column("Saved", (clash.old for _, clash in found)),
        Column("New", (clash.new for _, clash in found)),
    )


def unclear(changes: Sequence[Change]) -> Listing:
    marks = [mark for change in changes for mark in change.unclear]
    return Listing(
        Column("Student", (mark.student for mark in marks)),
        Column("Component", (mark.what for mark in marks)),
        Column("As decided", (mark.old for mark in marks)),
        Column("In the file", (mark.new for mark in marks)),
    )
