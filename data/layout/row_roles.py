"""Telling students from the other rows: maxima, weights, summaries, test students and footers."""

import re
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from data.formats.grid import Grid
from data.language import vocabulary
from data.language.text import squash
from data.layout.footer import FOOTER_ROWS, find_footer
from data.layout.row_numbers import has_numbers, is_statistic, numbers_in
from data.layout.sheet_layout import IDENTITY_ROLES, MARK_ROLES, Role, SheetColumn, columns_having
from engine.numeric.arrays import Flags, Ints

HEADINGS_AGAIN, MAXIMA, WEIGHTS = "the headings again", "the maxima", "the weights"
_LIKE_AN_ID = re.compile(r"[^\s(]*\d")
_BRACKETED = re.compile(r"\(.*\)")


class Label(IntEnum):
    NONE = 0
    SUMMARY = 1
    DATE = 2
    WEIGHT = 3
    MAXIMUM = 4


_LABELS = {
    term: label
    for label, terms in (
        (Label.SUMMARY, vocabulary.SUMMARY_ROWS),
        (Label.DATE, (*vocabulary.DATE, "manualposting", "muted")),
        (Label.WEIGHT, vocabulary.WEIGHT),
        (Label.MAXIMUM, vocabulary.MAXIMUM),
    )
    for term in terms
}
_REASONS = {
    Label.SUMMARY: "a summary",
    Label.DATE: "dates or posting details",
    Label.WEIGHT: WEIGHTS,
    Label.MAXIMUM: MAXIMA,
}


@dataclass
class SortedRows:
    students: Ints
    skipped: dict[int, str] = field(default_factory=dict)
    maxima_row: int | None = None
    weights_row: int | None = None

    def skip(self, rows: list[int], reason: str) -> None:
        if rows:
            self.skipped |= dict.fromkeys(rows, reason)
            self.students = self.students[~np.isin(self.students, rows)]


def row_label(text: str) -> Label:
    if len(text) > 40 or _LIKE_AN_ID.match(text):
        return Label.NONE
    return _LABELS.get(squash(_BRACKETED.sub("", text)), Label.NONE)


def sort_rows(
    grid: Grid, body: Ints, columns: list[SheetColumn], header_row: int, *, own_format: bool
) -> SortedRows:
    """Sort the filled rows under the headings. Columns whose role is still open count as scores."""
    rows = SortedRows(body)
    who = [column.index for column in columns_having(columns, *IDENTITY_ROLES)]
    components = [grid.columns[column.index].filled for column in columns_having(columns, Role.COMPONENT)]
    scores = [column.index for column in columns_having(columns, *MARK_ROLES, Role.SCORE)]
    _skip_repeated_headers(grid, rows, header_row)
    if own_format:
        # Any student may be called anything here, since a row with a component is a score.
        unnamed = rows.students[~components[0][rows.students]]
        rows.skip(
            [row for row in unnamed[:FOOTER_ROWS].tolist() if _is_remark(grid, row, scores)], "no score"
        )
        return rows
    _skip_labelled(grid, rows, who, scores, header_row)
    _skip_test_students(grid, rows, columns)
    if who:
        _take_unlabelled_annotations(grid, rows, who, scores)
        nobody = ~np.any([grid.columns[column].filled[rows.students] for column in who], axis=0)
        rows.skip(rows.students[nobody & ~has_numbers(grid, rows.students, scores)].tolist(), "no student")
    for row, reason in find_footer(grid, rows.students, columns, scores).items():
        rows.skip([row], reason)
    return rows


def _is_remark(grid: Grid, row: int, scores: list[int]) -> bool:
    return not has_numbers(grid, np.array([row]), scores)[0] or any(map(row_label, grid.row(row)))


def _skip_repeated_headers(grid: Grid, rows: SortedRows, header_row: int) -> None:
    same = rows.students
    for column in grid.columns:
        same = same[column.codes[same] == column.codes[header_row]]
    rows.skip(same.tolist(), HEADINGS_AGAIN)


def _skip_labelled(grid: Grid, rows: SortedRows, who: list[int], scores: list[int], header_row: int) -> None:
    """Rows such as "Average" or "Max marks", in which nothing else identifies a student."""
    labels = np.zeros(grid.height, dtype=np.uint8)
    labelled_in = np.zeros(grid.height, dtype=np.int16)
    nobody = np.ones(grid.height, dtype=bool)
    first_filled = next(index for index, column in enumerate(grid.columns) if column.filled.any())
    for index in reversed(range(len(grid.columns))) if who else [first_filled]:
        column = grid.columns[index]
        own = column.map_text(row_label, np.uint8)
        labels[own > 0], labelled_in[own > 0] = own[own > 0], index
        if index in who:
            nobody &= ~column.filled | (own > 0)
    # A totals row may add up the student numbers as well.
    nobody |= grid.columns[first_filled].map_text(lambda text: text.casefold() == "total", bool)

    labelled = (labels > 0) & nobody
    plain = rows.students[~labelled[rows.students]]
    above_header = [row for row in range(max(header_row - 3, 0), header_row) if labels[row] >= Label.WEIGHT]
    found: dict[Label, list[int]] = {label: [] for label in _REASONS}
    for row in above_header + rows.students[labelled[rows.students]].tolist():
        label, term = Label(labels[row]), squash(grid.text(row, labelled_in[row]))
        ahead = not len(plain) or row < plain[0]
        if (
            labelled_in[row] in who
            and term in vocabulary.ALSO_GIVEN_NAMES
            and _is_person(grid, row, plain, scores)
        ):
            continue
        if label is Label.MAXIMUM and not ahead and _gives_top_scores(grid, row, plain, scores, term):
            label = Label.SUMMARY
        found[label].append(row)
    for label, reason in _REASONS.items():
        rows.skip(found[label], reason)
    rows.maxima_row = next(iter(found[Label.MAXIMUM]), None)
    rows.weights_row = next(iter(found[Label.WEIGHT]), None)


def _is_person(grid: Grid, row: int, students: Ints, scores: list[int]) -> bool:
    """Max and Min are given names too. They label a row only outside the list, with figures to match."""
    if not len(students) or students[0] < row < students[-1]:
        return True
    own, others = numbers_in(grid, [row], scores)[0], numbers_in(grid, students, scores)
    if row_label(next(text for text in grid.row(row) if row_label(text))) is Label.MAXIMUM:
        return bool((own * (1.2 if row < students[0] and (own % 5 == 0).all() else 1) < others).any())
    return not is_statistic(own, others)


def _gives_top_scores(grid: Grid, row: int, students: Ints, scores: list[int], term: str) -> bool:
    own, top = numbers_in(grid, [row], scores)[0], np.fmax.reduce(numbers_in(grid, students, scores), axis=0)
    return term in vocabulary.TOP_SCORE_ROWS and not (own > top + 0.051).any()


def _skip_test_students(grid: Grid, rows: SortedRows, columns: list[SheetColumn]) -> None:
    def equal_to(role: Role, *terms: str) -> Flags:
        found = np.zeros(grid.height, dtype=bool)
        for column in columns_having(columns, role):
            found |= grid.columns[column.index].map_text(lambda text: squash(text) in terms, bool)
        return found

    tests = equal_to(Role.NAME, *vocabulary.TEST_STUDENTS)
    tests |= equal_to(Role.FIRST_NAME, "test", "demo") & equal_to(Role.LAST_NAME, "student")
    for column in columns_having(columns, Role.USERNAME, Role.LAST_NAME):
        tests |= grid.columns[column.index].map_text(lambda text: text.lower().endswith("_previewuser"), bool)
    rows.skip(rows.students[tests[rows.students]].tolist(), "a test student")


def _take_unlabelled_annotations(grid: Grid, rows: SortedRows, who: list[int], scores: list[int]) -> None:
    """Just under the headings, numbers without a student are maxima or weights if they can only be that."""
    for row in rows.students[:2].tolist():
        if any(grid.text(row, column) for column in who):
            return
        own, others = (
            numbers_in(grid, [row], scores)[0],
            numbers_in(grid, rows.students[rows.students > row], scores),
        )
        if np.isnan(own).all():
            continue
        if rows.maxima_row is None and not (own < others).any():
            rows.maxima_row = row
            rows.skip([row], MAXIMA)
        elif rows.weights_row is None and round(float(np.nansum(own)), 6) in (1, 100):
            rows.weights_row = row
            rows.skip([row], WEIGHTS)
