"""Text files: CSV, TSV and the like, with any usual separator and encoding."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING

import chardet

from data import limits
from data.formats.cells import Kind, read_cell
from data.formats.grid import Grid, build_grid
from engine.model.errors import InputError

if TYPE_CHECKING:
    from _csv import Reader

NOT_A_TABLE = "This is not a spreadsheet that can be read. Use CSV, TSV, xlsx, xls or ods."

_SEPARATORS = "\t;|,"  # On a tie the earlier wins, because a comma is also a decimal mark.
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_SPACES_AFTER_QUOTE = re.compile(r'" +$', re.MULTILINE)  # Harmless, but the strict parser refuses them.
# Given any other code page to choose from, chardet takes the few accents of western names for its letters.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"),
    *("cp1252", "mac-roman", "cp1254", "cp1251", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030"),
)
_SAMPLE_LINES = 100
_LONGEST_LINE = 1 << 20


def read_text(content: bytes) -> list[Grid]:
    encoding = chardet.detect(
        content,
        max_bytes=limits.FILE_BYTES,
        prefer_superset=True,
        include_encodings=_ENCODINGS,
    )["encoding"]
    if encoding is None:
        raise InputError(NOT_A_TABLE)
    try:
        rows = _rows(content, encoding)
        return [build_grid(rows, separator=rows.dialect.delimiter)]
    except UnicodeError as error:
        raise InputError("Its text is damaged. Open it in Excel and save it as “CSV UTF-8”.") from error
    except csv.Error as error:
        raise InputError(
            f'Line {_last_sound_line(_rows(content, encoding)) + 1} has a quotation mark (") that is not '
            "closed where its cell ends, or a cell that is far too long. Correct that line, or save the "
            "file again from Excel."
        ) from error


def _rows(content: bytes, encoding: str) -> "Reader":
    lines = chain.from_iterable(_blocks(io.TextIOWrapper(io.BytesIO(content), encoding=encoding)))
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (stated := _STATED_SEPARATOR.fullmatch(sample[0])) and stated[1] in _SEPARATORS + ":":
        separator, sample[0] = stated[1], "\n"
    else:
        separator = _choose_separator(sample)
    return csv.reader(chain(sample, lines), delimiter=separator, skipinitialspace=True, strict=True)


def _blocks(text: io.TextIOWrapper) -> Iterator[Iterable[str]]:
    """Whole lines, many at a time, so that no Python code runs for each."""
    while start := text.read(_LONGEST_LINE):
        rest_of_line = text.readline(_LONGEST_LINE + 1)
        limits.check(len(rest_of_line), _LONGEST_LINE, "characters in one line")
        yield io.StringIO(_SPACES_AFTER_QUOTE.sub('"', start + rest_of_line))


def _last_sound_line(rows: "Reader") -> int:
    line = 0
    with suppress(csv.Error):
        for _ in rows:
            line = rows.line_num
    return line


def _choose_separator(sample: list[str]) -> str:
    """The one that sets most numbers free or, failing that, splits most lines."""

    def merit(separator: str) -> tuple[int, int]:
        try:
            rows = [row for row in csv.reader(sample, delimiter=separator) if len(row) > 1]
        except csv.Error:
            return 0, 0
        # A piece that still holds a tab or semicolon shows that the line was cut in the wrong place.
        clean = [row[:50] for row in rows if 2 * sum("\t" in c or ";" in c for c in row) < len(row)]
        numbers = sum(read_cell(cell)[0] in (Kind.NUMBER, Kind.PERCENT) for row in clean for cell in row)
        return numbers, len(rows)

    best = max(_SEPARATORS, key=merit)
    # Colons, which Moodle offers, also occur in times, so they are the last resort.
    return ":" if 2 * merit(best)[1] < merit(":")[1] else best
