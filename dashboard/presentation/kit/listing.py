"""Results laid out in columns, once, for page, terminal, report and download alike."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from dashboard.presentation.kit.phrases import formatted
from data.language.escaping import escape

Value = str | int | float | None

TEXT, COUNT, SCORE, FIGURE, SHARE = "", ",d", ".1f", ".2f", ".0%"
UNDEFINED = "–"


class Column:
    """`style` is a format specification. NaN becomes None; text among numbers stays text."""

    def __init__(self, heading: str, values: Iterable[Any], style: str = TEXT) -> None:
        self.heading, self.style = heading, style
        plain = values.tolist() if isinstance(values, np.ndarray) else values
        self.values: list[Value] = [None if value != value else value for value in plain]

    @property
    def texts(self) -> list[str]:
        return [
            UNDEFINED if value is None else value if isinstance(value, str) else formatted(value, self.style)
            for value in self.values
        ]


class Listing:
    """Unlike a data frame's, its headings may repeat: a component can be called "Student"."""

    def __init__(self, *columns: Column) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def headings(self) -> list[str]:
        return [column.heading for column in self.columns]

    def rows(self) -> Iterator[tuple[Value, ...]]:
        return zip(*(column.values for column in self.columns), strict=True)

    def text_rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*(column.texts for column in self.columns), strict=True)

    def to_csv(self) -> bytes:
        output = io.StringIO()
        for row in (self.headings, *self.rows()):
            csv.writer(output).writerow(escape(cell) if isinstance(cell, str) else cell for cell in row)
        return output.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def square(corner: str, names: Iterable[str], values: Any) -> Listing:
    names = list(names)
    return Listing(Column(corner, names), *(Column(n, values[:, i], FIGURE) for i, n in enumerate(names)))
