"""Rows that do not look like the students' rows. Each is shown by evidence to be something else, or is asked."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from data.formats.cells import Kind
from data.formats.grid import Grid
from data.language import vocabulary
from data.language.text import has_word, words
from data.layout.row_numbers import (
    adds_up_as_weights,
    could_be_maxima,
    has_numbers,
    is_count,
    is_statistic,
    numbers_in,
)
from data.layout.sheet_layout import IDENTITY_ROLES, KEY_ROLES, Role, SheetColumn, columns_having
from data.layout.sorted_rows import MAXIMA, SUMMARY, WEIGHTS, SortedRows
from engine.numeric.arrays import Flags, Floats, Ints

_NOTE = re.compile(r"[=:<>≥≤%]|^[*#]|^\W+$")
_MOST_ODD_ROWS, _ROWS_COMPARED, _WORDS_IN_A_NAME = 200, 5_000, 5
_MOST_PLACEHOLDERS = 4
_HEADING = "a sub-heading"
_TELLING_WORDS = {*vocabulary.SUMMARY_WORDS, *vocabulary.MAXIMUM_WORDS, *vocabulary.WEIGHT} - {
    *vocabulary.ALSO_GIVEN_NAMES
}


def settle_odd_rows(
    grid: Grid, rows: SortedRows, columns: list[SheetColumn], scores: list[int], header_row: int
) -> None:
    who = [column.index for column in columns_having(columns, *IDENTITY_ROLES)]
    if len(rows.students) < 2:
        return
    lacking = _lacking_a_key(grid, rows.students, columns)
    odd = _unlike_a_name(grid, rows.students, who, scores) if lacking is None else lacking
    usual = rows.students[~odd]
    if not len(usual):
        return
    scores = [each for each in scores if has_numbers(grid, usual, [each]).any()]
    judge = _Judge(grid, rows, usual, who, scores, has_keys=lacking is not None)
    for row in range(max(header_row - 3, 0), header_row):
        if row not in rows.skipped and (reason := judge.annotation(row)):
            rows.skip([row], reason)
    for row in rows.students[odd][:_MOST_ODD_ROWS].tolist():
        if reason := judge.reason_to_skip(row):
            rows.skip([row], reason)
            if reason == _HEADING:
                rows.subheadings[row] = judge.label(row)
        elif judge.is_doubtful(row):
            rows.doubtful.append(row)
    rows.doubtful += rows.students[np.isin(rows.students, usual, invert=True)][_MOST_ODD_ROWS:].tolist()


def _lacking_a_key(grid: Grid, students: Ints, columns: list[SheetColumn]) -> Flags | None:
    """Which rows have no ID, username or email like the others'; None if most have none."""
    has_key = np.zeros(len(students), dtype=bool)
    for column in columns_having(columns, *KEY_ROLES):
        cells = grid.columns[column.index]
        like_the_others = cells.map_text(lambda text: any(map(str.isalnum, text)), bool)[students]
        traits: list[Callable[[str], bool]] = [lambda text: " " not in text, lambda text: "@" in text]
        # A few IDs of letters alone are placeholders, such as TBC. Many are usernames.
        lettered = [text for text in cells.distinct_texts(students) if text.isalpha()]
        if column.role is Role.ID and len(lettered) <= _MOST_PLACEHOLDERS:
            traits.append(lambda text: any(map(str.isdigit, text)))
        for trait in traits:
            has_it = cells.map_text(trait, bool)[students] & like_the_others
            if 3 * has_it.sum() >= 2 * like_the_others.sum():
                like_the_others = has_it
        has_key |= like_the_others
    return ~has_key if 2 * has_key.sum() >= len(students) else None


def _unlike_a_name(grid: Grid, students: Ints, who: list[int], scores: list[int]) -> Flags:
    """Where names alone identify students: the rows at either end, and those that are not plainly a person."""
    odd = np.zeros(len(students), dtype=bool)
    odd[:2] = odd[-3:] = len(students) > 5
    named = np.zeros(len(students), dtype=bool)
    for column in who:
        named |= grid.columns[column].filled[students]
        odd |= grid.columns[column].map_text(_is_no_name, bool)[students]
    odd |= ~named if who else False
    after_a_gap = np.cumsum(np.diff(students, prepend=students[0]) > 1) > 0
    odd |= after_a_gap & ~has_numbers(grid, students, scores)
    odd[-1] |= after_a_gap[-1] or sum(map(bool, grid.row(int(students[-1])))) == 1
    return odd if odd.sum() <= _MOST_ODD_ROWS else np.zeros(len(students), dtype=bool)


def _is_no_name(text: str) -> bool:
    return bool(_NOTE.search(text)) or has_word(text, _TELLING_WORDS) or has_word(text, vocabulary.GROUP)


@dataclass
class _Judge:
    """Holds an odd row against the `usual` ones. Without keys, a row is odd on slighter grounds."""

    grid: Grid
    rows: SortedRows
    usual: Ints
    who: list[int]
    scores: list[int]
    has_keys: bool

    def label(self, row: int) -> str:
        columns = sorted(self.who) or range(len(self.grid.columns))
        texts = (self.grid.text(row, column) for column in columns if column not in self.scores)
        return " ".join(filter(None, texts))

    def reason_to_skip(self, row: int) -> str:
        """What the row is instead of a student; empty if nothing shows that."""
        if np.isnan(self._own(row)).all():
            return self._without_scores(row)
        if self.has_keys or not self.label(row) or _is_no_name(self.label(row)):
            return self.annotation(row) or self._summary(row) or self._legend(row)
        # Under what could be a name, only figures that no marker gives are evidence.
        return SUMMARY if (self._own(row) % 0.5 > 0).any() and self._is_statistic(row) else ""

    def is_doubtful(self, row: int) -> bool:
        if self.has_keys or not self.who:
            return self.has_keys
        own, label = self._own(row), self.label(row)
        if (
            not label
            or has_word(label, _TELLING_WORDS)
            or (np.isnan(own).all() and self._is_set_apart(row) and row == self.rows.students[-1])
        ):
            return True
        is_first, is_last = row < self.usual[0], row > self.usual[-1]
        is_full_marks = self._is_round(row) and could_be_maxima(own, self._others(row))
        states = (is_full_marks and self.rows.maxima_row is None and not (own == 100).all()) or (
            self._is_round(row) and adds_up_as_weights(own)
        )
        return bool((is_first and states) or (is_last and is_count(own, self._others(row))))

    def annotation(self, row: int) -> str:
        """MAXIMA or WEIGHTS, for a row outside the list whose numbers can only be that."""
        own, label = self._own(row), self.label(row)
        is_ahead = row < self.usual[0] or row <= self.rows.students[0]
        if not (is_ahead or row > self.usual[-1]) or np.isnan(own).all():
            return ""
        is_weights = adds_up_as_weights(own) and self.rows.weights_row is None
        if is_weights and has_word(label, vocabulary.WEIGHT):
            return WEIGHTS
        is_percent = any(self.grid.read(row, column)[0] is Kind.PERCENT for column in self.scores)
        # A student with no ID may have full marks, so a name needs more than that to be taken for a label.
        is_telling = is_ahead and (not label or (self._is_round(row) and len(set(own[own > 0])) > 1))
        if self.rows.maxima_row is None and could_be_maxima(own, self._others(row)) and not is_percent:
            is_top_score = not is_ahead and is_statistic(own, self._others(row))
            if is_telling or (
                has_word(label, set(vocabulary.MAXIMUM_WORDS) & _TELLING_WORDS) and not is_top_score
            ):
                return MAXIMA
        return WEIGHTS if is_weights and (is_telling or is_percent or np.nanmax(own) <= 1) else ""

    def _own(self, row: int) -> Floats:
        return np.asarray(numbers_in(self.grid, [row], self.scores)[0])

    def _students_but(self, row: int) -> Ints:
        students = (
            self.usual
            if self.has_keys
            else self.rows.students[self.rows.students <= max(row, self.usual[-1])]
        )
        return np.asarray(students[students != row][:_ROWS_COMPARED])

    def _others(self, row: int) -> Floats:
        return numbers_in(self.grid, self._students_but(row), self.scores)

    def _is_round(self, row: int) -> bool:
        own = self._own(row)
        return bool((own[~np.isnan(own)] % 5 == 0).all())

    def _is_set_apart(self, row: int) -> bool:
        """Whether an empty row lies between it and the last usual student."""
        filled, last = self.grid.filled_rows, self.usual[-1]
        return bool(row > last and ((filled > last) & (filled <= row)).sum() < row - last)

    def _is_signature(self, row: int) -> bool:
        """Whether a name with no marks, under the table, is someone other than a student who came late."""
        label = self.label(row)
        if self.has_keys and self.grid.text(row, self.who[0]) and " " in self.grid.text(row, self.who[0]):
            return True
        follows_a_note = any(self.usual[-1] < each < row for each in self.rows.skipped)
        is_staff = has_word(label, (*vocabulary.STAFF, *vocabulary.SIGNING))
        return is_staff or (self._is_set_apart(row) and (follows_a_note or len(words(label)) < 2))

    def _is_statistic(self, row: int) -> bool:
        """Of all the students, or of those since the last row that was skipped."""
        own, students = self._own(row), self._students_but(row)
        last_above = students[students < row].max(initial=0)
        start = max((each for each in self.rows.skipped if each < last_above), default=-1)
        groups = students, students[(students > start) & (students < row)]
        if (~np.isnan(own)).sum() < 2 and self.label(row):
            return False
        return any(is_statistic(own, numbers_in(self.grid, group, self.scores)) for group in groups)

    def _summary(self, row: int) -> str:
        is_called_so = has_word(self.label(row), set(vocabulary.SUMMARY_WORDS) & _TELLING_WORDS)
        if self._is_statistic(row) or is_count(self._own(row), self._others(row)):
            return SUMMARY
        return SUMMARY if is_called_so and row > self.usual[-1] and self.has_keys else ""

    def _legend(self, row: int) -> str:
        label = self.label(row)
        is_sparse = 2 * (~np.isnan(self._own(row))).sum() <= len(self.scores)
        is_no_person = _NOTE.search(label) or 0 < len(label) <= 2 or len(words(label)) > _WORDS_IN_A_NAME
        return "a note" if self._is_set_apart(row) and is_sparse and is_no_person else ""

    def _without_scores(self, row: int) -> str:
        label, cells = self.label(row), sum(map(bool, self.grid.row(row)))
        kinds = {self.grid.read(row, column)[0] for column in self.scores}
        if (
            kinds & {Kind.ABSENT, Kind.EXCUSED, Kind.AWAITING}
            and any(map(str.isalnum, label))
            and not _NOTE.search(label)
        ):
            return ""
        in_the_key_column = self.has_keys and cells == 1 and bool(self.grid.text(row, self.who[0]))
        is_no_person = (
            _is_no_name(label)
            or len(words(label)) > _WORDS_IN_A_NAME
            or in_the_key_column
            or (any(map(str.isdigit, label)) and self.has_keys)
        )
        if row > self.usual[-1]:
            return "a note" if is_no_person or not self.who or self._is_signature(row) else ""
        return "" if not is_no_person else _HEADING if cells == 1 else "a note"
