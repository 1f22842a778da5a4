"""Reading one sheet: what was understood, what was left out, and what must be asked."""

import re
from dataclasses import dataclass

from data.extraction.accounting import ask_about_doubts, note_what_was_left_out
from data.extraction.cohorts import extract_cohorts
from data.extraction.header_checks import blame_the_header_row, what_it_lacks
from data.extraction.memory import Recall, habits_in, nothing_saved, with_habits
from data.extraction.problems import Problem, Question, Remarks
from data.extraction.shape import check_shape
from data.formats.grid import Grid
from data.layout.answers import Answers
from data.layout.file_name import split_file_name
from data.layout.proposal import propose_layout
from data.layout.sheet_layout import Layout, Role
from data.layout.top_rows import split_tab_name
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.habits import Habits
from engine.model.identity import name_key
from engine.model.years import year_key

_SAYS_NOTHING = re.compile(
    r"(sheet|feuille?|tabelle|hoja|lembar) ?\d*|marks|grades|results|nilai|", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class SheetReading:
    """`cohorts` is empty while there are problems. A sheet of notes is no table.

    `course` and `year` are as the file gives them, or None if it has several. `cautions` are the chief notes.
    """

    source: str
    layout: Layout | None
    is_table: bool
    cohorts: tuple[Cohort, ...]
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]
    cautions: tuple[str, ...] = ()
    course: str | None = None
    year: str | None = None
    is_remembered: bool = False


def read_sheet(
    grid: Grid, answers: Answers, *, file_name: str, one_of_several: bool, recall: Recall = nothing_saved
) -> SheetReading:
    """`one_of_several` says that the workbook has other tables, so that this one needs a name of its own."""
    remarks = Remarks(f"{file_name}, sheet “{grid.name}”" if grid.name else file_name, notes=list(grid.notes))
    layout, given = propose_layout(grid, answers), answers
    usual = _usual_name(grid, layout, answers, file_name, one_of_several=one_of_several)
    course, year = (
        _only_value(grid, layout, role, each)
        for role, each in zip((Role.COURSE, Role.YEAR), usual, strict=True)
    )
    if layout and layout.own_format:  # It states everything, and must read back unchanged.
        recall = nothing_saved
    memory = None if course is None else recall(*answers.named(course, year or ""))
    if memory and not answers.afresh and memory.habits != Habits():
        answers = with_habits(answers, memory.habits, grid)
        layout = propose_layout(grid, answers)
        usual = _usual_name(grid, layout, answers, file_name, one_of_several=one_of_several)

    lack = (
        what_it_lacks(grid, layout, answers)
        if layout
        else "No row of headings was found, so this is no table."
    )
    cohorts = []
    if layout is None or lack:
        remarks.ask(Question.LAYOUT, "", lack)
    else:
        cohorts = _cohorts(
            grid,
            layout,
            answers,
            remarks,
            usual,
            nothing_saved if answers.afresh else recall,
            habits_in(given, grid, layout),
        )
        blame_the_header_row(grid, layout, given, remarks)
    sound = () if remarks.problems else tuple(cohorts)
    notes, cautions = tuple(remarks.notes), tuple(remarks.cautions)
    return SheetReading(
        remarks.source,
        layout,
        not lack,
        sound,
        tuple(remarks.problems),
        notes,
        cautions,
        course,
        year,
        memory is not None,
    )


def _usual_name(
    grid: Grid, layout: Layout | None, answers: Answers, file_name: str, *, one_of_several: bool
) -> tuple[str, str]:
    """The course and year of the rows that state none."""
    tab, year_in_tab = split_tab_name(grid.name)
    course, year_in_name = split_file_name(file_name)
    if one_of_several and not (year_in_tab and _SAYS_NOTHING.fullmatch(tab)):
        course = f"{course} - {tab}"
    own_course, own_year = (layout.course, layout.year) if layout else ("", "")
    return own_course or answers.course or course, own_year or year_in_tab or answers.year or year_in_name


def _only_value(grid: Grid, layout: Layout | None, role: Role, usual: str) -> str | None:
    """The one course or year of the sheet's rows; None if they have several."""
    if layout is None or (column := layout.first(role)) is None:
        return usual
    texts = grid.columns[column].distinct_texts(layout.rows) or [usual]
    return texts[0] if len(set(map(year_key if role is Role.YEAR else name_key, texts))) == 1 else None


def _cohorts(
    grid: Grid,
    layout: Layout,
    answers: Answers,
    remarks: Remarks,
    usual: tuple[str, str],
    recall: Recall,
    habits: Habits,
) -> list[Cohort]:
    check_shape(grid, layout, remarks)
    note_what_was_left_out(grid, layout, remarks)
    ask_about_doubts(grid, layout, remarks)
    if any(Role.COURSE in column.could_be for column in layout.columns):
        return []  # Until that is answered, every student would be a problem.
    try:
        cohorts = extract_cohorts(
            grid, layout, answers, remarks, course=usual[0], year=usual[1], recall=recall, habits=habits
        )
    except InputError as error:
        remarks.ask(Question.FILE, "", str(error))
        return []
    if not cohorts and not remarks.problems:
        remarks.ask(Question.LAYOUT, "", "None of its components is left to read.")
    return cohorts


def holds_a_table(grid: Grid, answers: Answers) -> bool:
    layout = propose_layout(grid, answers)
    return layout is not None and not what_it_lacks(grid, layout, answers)
