"""The process that `workbook` starts: a workbook on standard input, pickled grids on standard output."""

import contextlib
import io
import pickle
import sys
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from data import limits
from data.formats.cells import Cell
from data.formats.grid import Grid, build_grid
from data.formats.xlsx import SheetDetails, inspect_archive
from engine.model.errors import InputError

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_PASSWORD = "The workbook is protected by a password. Open it in Excel and save a copy without one."
_DAMAGED = "It is damaged, cut short or not a workbook. Open it in Excel and save it again."


def read_sheets(content: bytes) -> list[Grid]:
    details: dict[str, SheetDetails] = {}
    if content.startswith(b"PK"):
        content, details = inspect_archive(content)
    elif _ENCRYPTED in content:
        raise InputError(_PASSWORD)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    grids, hidden, cells = [], [], 0
    for tab in workbook.sheets_metadata:
        if tab.visible != SheetVisibleEnum.Visible:
            hidden.append(f"The hidden sheet “{tab.name}” was not read. Unhide it if it holds grades.")
        elif tab.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(tab.name, load_merged_cells=False)
            if sheet.end is not None:
                cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
                limits.check(cells, limits.WORKBOOK_CELLS, "cells between the corners of its sheets")
                extra = details.get(tab.name, SheetDetails())
                grids.append(build_grid(_rows(sheet, extra), name=tab.name))
                grids[-1].notes += extra.notes
    if grids:
        grids[0].notes += hidden
    return grids


def _rows(sheet: CalamineSheet, details: SheetDetails) -> Iterator[list[Cell]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for index, row in enumerate(rows):
        cells = [cell if type(cell) in (float, str) else _plain(cell) for cell in row]
        details.apply(index, cells)
        yield cells


def _plain(cell: Any) -> Cell:
    """Dates, truth values and errors become text, so that none is taken for a score."""
    return float(cell) if type(cell) is int else str(getattr(cell, "value", cell))


def main() -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_AS, (limits.WORKBOOK_MEMORY, limits.WORKBOOK_MEMORY))
    outcome: list[Grid] | InputError
    try:
        outcome = read_sheets(sys.stdin.buffer.read())
    except InputError as error:
        outcome = error
    except PasswordError:
        outcome = InputError(_PASSWORD)
    except MemoryError:
        raise
    except Exception as error:  # The zip, XML and workbook libraries each have many ways to say "damaged".
        if "limit" in str(error):
            raise
        outcome = InputError(_DAMAGED)
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    main()
