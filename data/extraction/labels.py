"""Who each row of a sheet is about, and which cohort it belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from data import limits
from data.extraction.problems import Question, Remarks, first_few
from data.formats.grid import Grid
from data.language.escaping import unescape
from data.layout.sheet_layout import KEY_ROLES, NAME_ROLES, Layout, Role
from engine.model.identity import name_key
from engine.model.student import Roster, row_id
from engine.model.years import year_key
from engine.numeric.arrays import Flags, Ints, Texts

_WHOLE_NUMBER_WITH_POINT = re.compile(r"(\d+)[.,]0+")
_MANGLED_BY_EXCEL = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Labels:
    """Text for each row of the grid: `texts[codes[row]]`. Spellings of one thing share `same[code]`."""

    texts: Texts
    codes: Ints
    same: Ints

    @classmethod
    def of(cls, texts: list[str], codes: Ints) -> "Labels":
        same = pd.factorize(np.array([name_key(text) for text in texts], dtype=object))[0]
        return cls(np.array(texts, dtype=object), codes, same)

    def at(self, rows: Ints) -> list[str]:
        texts: list[str] = self.texts[self.codes[rows]].tolist()
        return texts

    def blank(self, rows: Ints) -> Ints:
        is_blank: Flags = self.texts == ""
        return rows[is_blank[self.codes[rows]]]

    def number(self, rows: Ints) -> tuple[Ints, Ints]:
        """Number the distinct labels in order of appearance; also gives the row where each first appears."""
        numbers, distinct = pd.factorize(self.same[self.codes[rows]])
        first_rows = np.empty(len(distinct), dtype=np.intp)
        first_rows[numbers[::-1]] = rows[::-1]
        return numbers, first_rows


@dataclass(frozen=True, eq=False)
class People:
    """Who each row of the grid is about. `keys` is None when the sheet identifies nobody."""

    keys: Labels | None
    names: Labels
    emails: Labels
    sections: Labels
    markers: Labels

    def roster(self, rows: Ints) -> Roster:
        """The students in these rows."""
        ids = self.keys.at(rows) if self.keys else map(row_id, range(len(rows)))
        details = (tuple(each.at(rows)) for each in (self.names, self.emails, self.sections, self.markers))
        names, emails, sections, markers = details
        return Roster(tuple(ids), names, emails, sections, markers, tuple((rows + 1).tolist()))


def labels_in(grid: Grid, layout: Layout, column: int | None, *, is_key: bool = False) -> Labels:
    if column is None:
        return Labels.of([""], np.zeros(grid.height, dtype=np.uint8))
    texts = grid.columns[column].texts
    if is_key:
        texts = [text if text.isalnum() else _as_key(text, layout.platform.id_prefix) for text in texts]
    if layout.own_format:
        texts = [unescape(text) for text in texts]
    return Labels.of(texts, grid.columns[column].codes)


def _as_key(text: str, prefix: str) -> str:
    whole = _WHOLE_NUMBER_WITH_POINT.fullmatch(text)
    return whole[1] if whole else "" if text in ("-", "N/A", "n/a") else text.removeprefix(prefix)


def read_people(grid: Grid, layout: Layout, remarks: Remarks) -> People:
    names = _names(grid, layout)
    key_columns = layout.having(*KEY_ROLES)
    sources = [labels_in(grid, layout, column.index, is_key=True) for column in key_columns]
    if layout.having(*NAME_ROLES):
        sources.append(names)
    details = [
        labels_in(grid, layout, layout.first(role)) for role in (Role.EMAIL, Role.SECTION, Role.MARKER)
    ]
    if not sources:
        remarks.note("No column identifies the students, so they are called Row 1, Row 2 and so on.")
        return People(None, names, *details)

    keys = sources[0]
    for fallback in sources[1:]:
        if len(lacking := keys.blank(layout.rows)):
            if len(lacking) < len(layout.rows) and len(fallback.blank(lacking)) < len(lacking):
                remarks.note("Some students have no ID, and go by their username, email or name instead.")
            codes = keys.codes.astype(np.intp)
            codes[lacking] = len(keys.texts) + fallback.codes[lacking].astype(np.intp)
            keys = Labels.of([*keys.texts, *fallback.texts], codes)
    for row in first_few(keys.blank(layout.rows)):
        remarks.ask(
            Question.FILE, f"row {row + 1}", "This row has scores but no student. Add the ID or delete it."
        )
    if mangled := next(
        (text for text in keys.texts if "+" in text and _MANGLED_BY_EXCEL.fullmatch(text)), None
    ):
        message = (
            f"Excel has shortened the IDs to forms such as {mangled}. Format them as text and save again."
        )
        remarks.ask(Question.FILE, "", message)
    return People(keys, names, *details)


def _names(grid: Grid, layout: Layout) -> Labels:
    first, whole, last = (layout.first(role) for role in NAME_ROLES)
    # "Nom" beside "Prénom" is a last name, and "Nombre" beside "Apellidos" a first name.
    chosen = [first, last] if first is not None and last is not None else [first, whole, last]
    parts = [labels_in(grid, layout, column) for column in chosen if column is not None]
    if len(parts) < 2:
        return parts[0] if parts else labels_in(grid, layout, None)
    given, family = parts
    codes, pairs = pd.factorize(given.codes.astype(np.int64) * len(family.texts) + family.codes)
    texts = given.texts[pairs // len(family.texts)] + " " + family.texts[pairs % len(family.texts)]
    return Labels.of([text.strip() for text in texts], codes)


def rows_by_cohort(grid: Grid, layout: Layout, remarks: Remarks) -> Iterator[tuple[str, str, Ints]]:
    """The course, year and rows of each cohort, in order of appearance. Unstated ones are empty."""
    rows = layout.rows
    courses = labels_in(grid, layout, layout.first(Role.COURSE))
    years = labels_in(grid, layout, layout.first(Role.YEAR), is_key=True)
    if not layout.own_format:
        courses, years = _filled_down(courses, rows, remarks), _filled_down(years, rows, remarks)
    same_course = Labels.of([text.rstrip(".") for text in courses.texts], courses.codes).same
    same_year = pd.factorize(np.array([year_key(text) for text in years.texts], dtype=object))[0]
    numbers, distinct = pd.factorize(
        same_course[courses.codes[rows]] * len(same_year) + same_year[years.codes[rows]]
    )
    limits.check(len(distinct), limits.COHORTS, "cohorts")
    for own in np.split(rows[np.argsort(numbers, kind="stable")], np.cumsum(np.bincount(numbers))[:-1]):
        yield courses.at(own[:1])[0], years.at(own[:1])[0], own


def _filled_down(labels: Labels, rows: Ints, remarks: Remarks) -> Labels:
    """A course or year is often typed once, or merged, for a whole block of rows."""
    blank = np.isin(rows, labels.blank(rows))
    if blank.all() or not blank.any():
        return labels
    remarks.note("Rows with no course or year were given that of the row above.")
    codes = labels.codes.copy()
    codes[rows] = codes[rows[np.maximum.accumulate(np.where(blank, 0, np.arange(len(rows))))]]
    return Labels(labels.texts, codes, labels.same)
