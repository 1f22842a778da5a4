"""The one reader, for the upload box and the command line alike."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from data import limits
from data.extraction.combining import combine
from data.extraction.memory import Recall, nothing_saved
from data.extraction.problems import Problem, Question, ReadError
from data.extraction.sheets import SheetReading, holds_a_table, read_sheet
from data.formats.grid import Grid
from data.formats.readers import read_grids
from data.layout.answers import Answers
from data.layout.headings import names_for
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.identity import name_key


@dataclass(frozen=True)
class Reading:
    cohorts: tuple[Cohort, ...]
    notes: tuple[str, ...]


def read_sheets(
    file_name: str,
    grids: Sequence[Grid],
    answers_for: Callable[[int], Answers],
    recall: Recall = nothing_saved,
) -> list[SheetReading]:
    """Every sheet of one file; `answers_for` is given the position of each."""
    several = len(grids) > 1 and sum(holds_a_table(grid, answers_for(n)) for n, grid in enumerate(grids)) > 1
    return [
        read_sheet(
            grid,
            answers_for(position),
            file_name=file_name,
            one_of_several=several,
            recall=recall,
        )
        for position, grid in enumerate(grids)
    ]


def tables_among(sheets: list[SheetReading]) -> list[SheetReading]:
    """Sheets of notes are passed over, unless there is nothing else; then their problems say why."""
    return [sheet for sheet in sheets if sheet.is_table] or sheets


def read_files(
    files: Iterable[tuple[str, bytes]],
    answers: Answers | None = None,
    recall: Recall = nothing_saved,
) -> Reading:
    """Read (name, content) pairs, joining the parts of any cohort. Raises all their problems together."""
    given = answers or Answers()
    cohorts: list[Cohort] = []
    notes: list[str] = []
    problems: list[Problem] = []
    headings: set[str] = set()
    tally = limits.Tally()
    for name, content in files:
        try:
            grids = read_grids(content)
            del content  # It may be hundreds of megabytes, and the next step needs the room.
            sheets = read_sheets(name, grids, lambda _: given, recall)
        except InputError as error:
            problems.append(Problem(Question.FILE, name, "", str(error)))
            continue
        tables = tables_among(sheets)
        notes += [
            f"{sheet.source}: Skipped, as it holds no table of scores."
            for sheet in sheets
            if sheet not in tables
        ]
        for sheet in tables:
            for cohort in sheet.cohorts:
                tally.add(*cohort.scores.shape)
            cohorts += sheet.cohorts
            headings |= _names_in(sheet)
            problems += sheet.problems
            notes += [f"{sheet.source}: {note}" for note in sheet.notes]
    if headings and (unknown := [name for name in given.named_roles if name not in headings]):
        raise InputError(f"No column is headed “{unknown[0]}”.")
    if problems:
        raise ReadError(problems)
    _check_names_were_found(given, cohorts)
    joined, joining_notes = combine(cohorts, duplicates=given.duplicates)
    return Reading(joined, (*notes, *_unused_answers(given, joined), *joining_notes))


def _names_in(sheet: SheetReading) -> set[str]:
    """The keys by which its columns can be named."""
    if (layout := sheet.layout) is None:
        return set()
    return {
        name_key(name) for column in layout.columns for name in names_for(column.heading, layout.platform)
    }


def _check_names_were_found(answers: Answers, cohorts: list[Cohort]) -> None:
    named = [*answers.maxima, *answers.weights]
    if not named and not answers.components:
        return
    found = {name_key(name): name for cohort in cohorts for name in cohort.component_names}
    unknown = [name for name in named if name_key(name) not in found]
    # A component may be named by its whole heading, which begins or ends with the name that is kept.
    unknown += [name for name in answers.components if not any(kept in name_key(name) for kept in found)]
    if unknown:
        quoted = ", ".join(f'"{name}"' if "," in name else name for name in found.values())
        raise InputError(
            f"No component is called {' or '.join(unknown)}. Those read are: {quoted}. "
            "In a list, a name that holds a comma goes in double quotes."
        )


def _unused_answers(answers: Answers, cohorts: tuple[Cohort, ...]) -> list[str]:
    given = (("course", answers.course), ("year", answers.year))
    return [
        f"The file states its own {field}, so “{value}” was not used."
        for field, value in given
        if value and all(getattr(cohort, field) != value for cohort in cohorts)
    ]
