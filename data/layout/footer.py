"""Legends, signatures and summaries under the last student, whatever they are called."""

import re

import numpy as np

from data.formats.grid import Grid
from data.layout.row_numbers import has_numbers, is_statistic, numbers_in
from data.layout.sheet_layout import IDENTITY_ROLES, KEY_ROLES, SheetColumn, columns_having
from engine.numeric.arrays import Ints

FOOTER_ROWS = 40
_NOTE = re.compile(r"[=:]|^[*#]|^\W+$")


def find_footer(grid: Grid, students: Ints, columns: list[SheetColumn], scores: list[int]) -> dict[int, str]:
    """The rows to skip, each with the reason."""
    found: dict[int, str] = {}
    keys = [column.index for column in columns_having(columns, *KEY_ROLES)]
    who = [column.index for column in columns_having(columns, *IDENTITY_ROLES)]
    key_shapes = [
        {_shape(grid.text(row, key)) for row in students[: len(students) // 2 + 1][:200]} for key in keys
    ]

    def has_usual_key(row: int) -> bool:
        texts = (grid.text(row, key) for key in keys)
        return any(text and _shape(text) in shapes for text, shapes in zip(texts, key_shapes, strict=True))

    end = len(students)
    while end > max(len(students) - FOOTER_ROWS, 1) and not has_usual_key(students[end - 1]):
        end -= 1
    set_apart = False
    for position in range(end, len(students)):
        row = int(students[position])
        set_apart |= row - students[position - 1] > 1
        own = numbers_in(grid, [row], scores)[0]
        numbers = int((~np.isnan(own)).sum())
        named = any(grid.text(row, column) for column in who)
        is_note = any(_NOTE.search(grid.text(row, column)) for column in who)
        is_note |= bool(keys) and sum(map(bool, grid.row(row))) == 1 and " " in grid.text(row, keys[0])
        doubtful = set_apart or bool(keys) or (bool(who) and not named)
        others = np.setdiff1d(students[:position], list(found))
        sparse_aside = set_apart and (bool(keys) or is_note) and 2 * numbers < len(scores)
        wordy = not numbers and (is_note or (set_apart and not _scores_follow(grid, students, row, scores)))
        if doubtful and numbers > 1 - set_apart and is_statistic(own, numbers_in(grid, others, scores)):
            found[row] = "a summary"
        elif sparse_aside or wordy:
            found[row] = "a note"
    return found


def _scores_follow(grid: Grid, students: Ints, row: int, scores: list[int]) -> bool:
    """Whether the row is in a block, unbroken by empty rows, in which someone has scores."""
    blocks = np.cumsum(np.diff(students, prepend=students[0]) > 1)
    return bool(has_numbers(grid, students[blocks == blocks[students == row]], scores).any())


def _shape(key: str) -> tuple[bool, bool, bool]:
    return any(map(str.isdigit, key)), " " in key, len(key) > 2
