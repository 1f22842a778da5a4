"""Reading one sheet: what was understood, what was left out, and what must be asked."""

import re
from collections import defaultdict
from dataclasses import dataclass

from data.extraction.cohorts import extract_cohorts
from data.extraction.problems import Problem, Question, Remarks
from data.extraction.shape import check_shape
from data.formats.grid import Grid, column_letters
from data.language import vocabulary
from data.language.text import listed, shorten, squash
from data.layout.file_name import split_file_name
from data.layout.proposal import propose_layout
from data.layout.row_roles import MAXIMA, WEIGHTS
from data.layout.sheet_layout import IDENTITY_ROLES, MARK_ROLES, Answers, Layout, Role
from data.layout.top_rows import split_tab_name
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.identity import name_key

_SAYS_NOTHING = re.compile(
    r"(sheet|feuille?|tabelle|hoja|lembar) ?\d*|marks|grades|results|nilai|", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class SheetReading:
    """`cohorts` is empty while there are problems. A sheet of notes is no table."""

    source: str
    layout: Layout | None
    is_table: bool
    cohorts: tuple[Cohort, ...]
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]


def read_sheet(grid: Grid, answers: Answers, *, file_name: str, one_of_several: bool) -> SheetReading:
    """`one_of_several` says that the workbook has other tables, so that this one needs a name of its own."""
    remarks = Remarks(f"{file_name}, sheet “{grid.name}”" if grid.name else file_name, notes=list(grid.notes))
    layout = propose_layout(grid, answers)
    lack = _what_it_lacks(layout, answers) if layout else "No row of headings was found, so this is no table."
    if layout is None or lack:
        remarks.ask(Question.LAYOUT, "", lack)
        return SheetReading(remarks.source, layout, False, (), tuple(remarks.problems), tuple(remarks.notes))

    tab, year_in_tab = split_tab_name(grid.name)
    course, year_in_name = split_file_name(file_name)
    if one_of_several and not (year_in_tab and _SAYS_NOTHING.fullmatch(tab)):
        course = f"{course} - {tab}"
    check_shape(grid, layout, remarks)
    _note_what_was_left_out(grid, layout, remarks)
    try:
        course, year = (
            layout.course or answers.course or course,
            layout.year or year_in_tab or answers.year or year_in_name,
        )
        cohorts = extract_cohorts(grid, layout, answers, remarks, course=course, year=year)
    except InputError as error:
        cohorts = []
        remarks.ask(Question.FILE, "", str(error))
    if not cohorts and not remarks.problems:
        remarks.ask(Question.LAYOUT, "", "None of its components is left to read.")
    sound = () if remarks.problems else tuple(cohorts)
    return SheetReading(remarks.source, layout, True, sound, tuple(remarks.problems), tuple(remarks.notes))


def holds_a_table(grid: Grid, answers: Answers) -> bool:
    layout = propose_layout(grid, answers)
    return layout is not None and not _what_it_lacks(layout, answers)


def _what_it_lacks(layout: Layout, answers: Answers) -> str:
    if answers.id_column and name_key(answers.id_column) not in [name_key(c.heading) for c in layout.columns]:
        return f"No column is headed “{answers.id_column}”."
    if not len(layout.rows):
        return (
            f"There are no students under the headings in row {layout.header_row + 1}, so this is no table."
        )
    if layout.is_long:
        return "" if layout.having(*IDENTITY_ROLES) else "No column says which student each score belongs to."
    if any(squash(column.heading) in vocabulary.COMPONENT for column in layout.having(*IDENTITY_ROLES)[:1]):
        return "Its rows seem to be assessments. Each student needs a row: in Excel, paste it with Transpose."
    if not layout.having(*MARK_ROLES):
        totals = [column.heading for column in layout.columns if column.is_total]
        why = f" ({listed(totals)} looks like a total)" if totals else ""
        return f"No column of scores was found under the headings in row {layout.header_row + 1}{why}."
    return ""


def _note_what_was_left_out(grid: Grid, layout: Layout, remarks: Remarks) -> None:
    by_reason = defaultdict(list)
    for column in layout.having(Role.IGNORED):
        if column.heading or grid.columns[column.index].filled[layout.rows].any():
            by_reason[column.reason].append(
                f"“{shorten(column.heading)}”" if column.heading else f"column {column_letters(column.index)}"
            )
    if kept := [f"“{shorten(each.heading)}”" for each in layout.having(Role.RESIT, Role.BONUS)]:
        remarks.note(f"Kept as resits or bonuses, not as components: {listed(kept)}.")
    for row, reason in sorted(layout.skipped.items()):
        by_reason[reason].append(f"row {row + 1}")
    for reason, what in by_reason.items():
        used = reason in (MAXIMA, WEIGHTS)
        remarks.note(f"{f'Read as {reason}' if used else f'Left out ({reason})'}: {listed(what)}.")
