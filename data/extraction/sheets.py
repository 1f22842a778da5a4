"""Reading one sheet: what was understood, what was left out, and what must be asked."""

from collections.abc import Iterator
from dataclasses import dataclass

from data import progress
from data.extraction.accounting import ask_about_doubts, note_what_was_left_out
from data.extraction.cohorts import extract_cohorts
from data.extraction.header_checks import blame_the_header_row, what_it_lacks
from data.extraction.memory import Recall, habits_in, nothing_saved, with_habits
from data.extraction.problems import Problem, Question, Remarks
from data.extraction.shape import check_shape
from data.extraction.sheet_names import habits_for, only_value, usual_name
from data.formats.grid import Grid
from data.layout.answers import Answers
from data.layout.proposal import propose_layout
from data.layout.sheet_layout import Layout, Role
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.habits import Habits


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
    grid: Grid,
    answers: Answers,
    *,
    file_name: str,
    one_of_several: bool,
    recall: Recall = nothing_saved,
) -> SheetReading:
    """`one_of_several` says that the workbook has other tables, so that this one needs a name of its own."""
    remarks = Remarks(f"{file_name}, sheet “{grid.name}”" if grid.name else file_name, notes=list(grid.notes))
    with progress.stage("Finding the table"):
        layout, given = propose_layout(grid, answers), answers
    usual = usual_name(grid, layout, answers, file_name, one_of_several=one_of_several)
    course, year = (
        only_value(grid, layout, role, each)
        for role, each in zip((Role.COURSE, Role.YEAR), usual, strict=True)
    )
    if layout and layout.own_format:  # It states everything, and must read back unchanged.
        recall = nothing_saved
    habits = habits_for(grid, layout, answers, usual, recall, is_one_cohort=None not in (course, year))
    if habits and not answers.afresh and habits != Habits():
        answers = with_habits(answers, habits, grid)
        layout = propose_layout(grid, answers)
        usual = usual_name(grid, layout, answers, file_name, one_of_several=one_of_several)

    lack = (
        what_it_lacks(grid, layout, answers)
        if layout
        else "No row of headings was found, so this is no table."
    )
    cohorts: list[Cohort] = []
    if layout is None or lack:
        remarks.ask(Question.LAYOUT, "", lack)
    else:
        remembered = nothing_saved if answers.afresh else recall
        cohorts += _cohorts(grid, layout, answers, remarks, usual, remembered, habits_in(given, grid, layout))
        if not cohorts and not remarks.problems:
            remarks.ask(Question.LAYOUT, "", "None of its components is left to read.")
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
        habits is not None,
    )


def _cohorts(
    grid: Grid,
    layout: Layout,
    answers: Answers,
    remarks: Remarks,
    usual: tuple[str, str],
    recall: Recall,
    habits: Habits,
) -> Iterator[Cohort]:
    check_shape(grid, layout, remarks)
    note_what_was_left_out(grid, layout, remarks)
    ask_about_doubts(grid, layout, remarks)
    if any(Role.COURSE in column.could_be for column in layout.columns):
        return  # Until that is answered, every student would be a problem.
    try:
        yield from extract_cohorts(
            grid, layout, answers, remarks, course=usual[0], year=usual[1], recall=recall, habits=habits
        )
    except InputError as error:
        remarks.ask(Question.FILE, "", str(error))


def holds_a_table(grid: Grid, answers: Answers) -> bool:
    layout = propose_layout(grid, answers)
    return layout is not None and not what_it_lacks(grid, layout, answers)
