"""Files that have been uploaded and are being checked, with what the user has said about each sheet."""

from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

from data import limits
from data.extraction.files import read_sheets, tables_among
from data.extraction.sheets import SheetReading
from data.formats.grid import Grid
from data.formats.readers import read_grids
from data.language.text import tidy
from data.layout.sheet_layout import Answers
from engine.model.cohort import Cohort
from engine.model.errors import InputError


@dataclass
class UploadedSheet:
    """`naming` holds a course or year typed over what the file gives. `key` is for its widgets."""

    grid: Grid
    reading: SheetReading
    wanted: bool
    answers: Answers = field(default_factory=Answers)
    naming: dict[str, str] = field(default_factory=dict)
    key: str = field(default_factory=lambda: uuid4().hex)

    @property
    def cohorts(self) -> list[Cohort]:
        typed: dict[str, Any] = {field: tidy(text) for field, text in self.naming.items() if tidy(text)}
        return [replace(cohort, **typed) if typed else cohort for cohort in self.reading.cohorts]

    def as_read(self, field: str) -> str | None:
        """The course or year that the sheet gives; None if it gives several, or cannot be read yet."""
        own = {getattr(cohort, field) for cohort in self.reading.cohorts}
        return own.pop() if len(own) == 1 else None


@dataclass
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
