"""Files that have been uploaded and are being checked, with what the user has said about each sheet.

This is all that the pages see of the reader, so the terms in which it is answered are named here too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from data import limits
from data.extraction.combining import combine
from data.extraction.files import read_sheets, tables_among
from data.extraction.problems import Question as Question
from data.extraction.problems import ReadError
from data.extraction.sheets import SheetReading
from data.formats.grid import Grid, column_letters
from data.formats.readers import read_grids
from data.language.text import tidy
from data.layout.sheet_layout import Answers
from data.layout.sheet_layout import Duplicates as Duplicates
from data.layout.sheet_layout import OutOfRange as OutOfRange
from data.layout.sheet_layout import Role as Role
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.identity import new_id


@dataclass(repr=False)
class UploadedSheet:
    """`naming` holds a course or year typed over what the file gives. `key` is for its widgets."""

    grid: Grid
    reading: SheetReading
    wanted: bool
    answers: Answers = field(default_factory=Answers)
    naming: dict[str, str] = field(default_factory=dict)
    key: str = field(default_factory=new_id)

    @property
    def cohorts(self) -> list[Cohort]:
        typed: dict[str, Any] = {field: tidy(text) for field, text in self.naming.items() if tidy(text)}
        return [replace(cohort, **typed) if typed else cohort for cohort in self.reading.cohorts]

    def as_read(self, field: str) -> str | None:
        """The course or year that the sheet gives; None if it gives several, or cannot be read yet."""
        own = {getattr(cohort, field) for cohort in self.reading.cohorts}
        return own.pop() if len(own) == 1 else None


@dataclass(repr=False)
class Upload:
    name: str
    sheets: list[UploadedSheet]
    refusal: str = ""

    def rename(self, sheet: UploadedSheet, field: str, text: str) -> None:
        """The sheets that are other years of one course change its name together."""
        alike = [
            each for each in self.sheets if field == "course" and each.as_read(field) == sheet.as_read(field)
        ]
        for each in [sheet, *alike]:
            each.naming[field] = text

    def answer(self, sheet: UploadedSheet, **changes: Any) -> None:
        sheet.answers = replace(sheet.answers, **changes)
        readings = read_sheets(
            self.name, [each.grid for each in self.sheets], lambda n: self.sheets[n].answers
        )
        for each, reading in zip(self.sheets, readings, strict=True):
            each.reading = reading


def read_upload(name: str, content: bytes) -> Upload:
    try:
        grids = read_grids(content)
        readings = read_sheets(name, grids, lambda _: Answers())
    except InputError as error:
        return Upload(name, [], f"{name}: {error}")
    except MemoryError:
        return Upload(name, [], f"{name}: {limits.OUT_OF_MEMORY}")
    tables = tables_among(readings)
    return Upload(
        name, [UploadedSheet(grid, each, each in tables) for grid, each in zip(grids, readings, strict=True)]
    )


class ColumnChoice(NamedTuple):
    """How one column of a sheet is read. Only a column of scores has a `maximum` or a `weight`."""

    position: int
    label: str
    name: str
    role: Role
    maximum: float | None
    weight: float | None
    why_left_out: str


def column_choices(sheet: UploadedSheet) -> list[ColumnChoice]:
    answers, layout, found = sheet.answers, sheet.reading.layout, []
    for column in layout.columns if layout else ():
        if not sheet.grid.columns[column.index].filled.any():
            continue
        maximum = weight = None
        if column.role is Role.SCORES:
            maximum = answers.maximum_of(column.name) or column.maximum or answers.maximum
            weight = answers.weight_of(column.name, column.weight)
        label = f"{column_letters(column.index)}: {column.heading}"
        found.append(
            ColumnChoice(column.index, label, column.name, column.role, maximum, weight, column.reason)
        )
    return found


class Combined(NamedTuple):
    """An upload's cohorts; or none, and the `clashes` that a choice among duplicates would settle."""

    cohorts: tuple[Cohort, ...]
    notes: list[str]
    clashes: list[str]


def combine_sheets(sheets: Sequence[UploadedSheet], choice: Duplicates | None) -> Combined:
    cohorts = [cohort for sheet in sheets for cohort in sheet.cohorts]
    try:
        return Combined(*combine(cohorts, duplicates=None), [])
    except ReadError as error:
        joined, notes = combine(cohorts, duplicates=choice) if choice else ((), [])
        return Combined(joined, notes, [problem.message for problem in error.problems])
