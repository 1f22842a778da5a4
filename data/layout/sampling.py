"""Judging a column by a sample of its cells."""

from data.formats.cells import Kind, read_cell
from engine.numeric.arrays import Ints

_SAMPLE_ROWS = 500


def sample_of(rows: Ints) -> Ints:
    return rows[:: len(rows) // _SAMPLE_ROWS + 1]


def mostly(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def is_number(text: str) -> bool:
    return read_cell(text)[0] in (Kind.NUMBER, Kind.PERCENT)
