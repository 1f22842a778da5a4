"""Joining two sets of scores for one cohort: separate files, or a later upload and what is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from data.joining.joining_records import join_records
from data.language.text import listed
from data.layout.sheet_layout import Duplicates
from engine.model.cohort import Absence, Cohort
from engine.model.component import Component, match_components
from engine.model.student import DETAILS, Roster, match_students
from engine.numeric.arrays import Floats, Ints


@dataclass(frozen=True, repr=False)
class Clash:
    """Each side is a score, or "excused"."""

    student: str
    component: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.student}, {self.component}: {self.old} → {self.new}"


@dataclass(frozen=True, repr=False)
class Merged:
    """The joined cohort, and how it differs from the earlier one. Unmatched students are kept."""

    cohort: Cohort
    clashes: tuple[Clash, ...] = ()
    filled: int = 0
    totals_updated: int = 0
    totals_dropped: int = 0
    new_components: tuple[str, ...] = ()
    only_earlier: tuple[str, ...] = ()
    only_later: tuple[str, ...] = ()


def can_join(earlier: Cohort, later: Cohort) -> bool:
    """Whether both identify their students. A row number says nothing about who a student is."""
    return not (earlier.students.is_numbered_by_row or later.students.is_numbered_by_row)


def merge(earlier: Cohort, later: Cohort, *, keep: Duplicates = Duplicates.LAST) -> Merged:
    """The earlier cohort with the later one's scores added. `keep` settles clashes.

    A blank never replaces a score, and an earlier weight or name is kept.
    """
    rows = _with_new_places(match_students(earlier.students.ids, later.students.ids), len(earlier.students))
    columns = _with_new_places(
        match_components(earlier.components, later.component_names), len(earlier.components)
    )
    students, components = (
        _joined_roster(earlier.students, later.students, rows),
        _joined_components(earlier, later, columns),
    )

    shape = len(students), len(components)
    old, old_absences = _spread(earlier, range(len(earlier.students)), range(len(earlier.components)), shape)
    new, new_absences = _spread(later, rows, columns, shape)
    was_excused, now_excused = old_absences == Absence.EXCUSED, new_absences == Absence.EXCUSED
    clashing = (np.abs(old - new) > 1e-6) | (was_excused & ~np.isnan(new)) | (now_excused & ~np.isnan(old))
    blank = np.isnan(old) & ~clashing
    later_wins = {
        Duplicates.FIRST: False,
        Duplicates.LAST: True,
        Duplicates.HIGHEST: (new > old) | was_excused,
    }[keep]
    scores = np.where(blank | (clashing & later_wins), new, old)
    rescored = ~np.isclose(scores, old, rtol=0, atol=1e-6, equal_nan=True).all(axis=1) | (
        now_excused & ~was_excused
    ).any(axis=1)
    is_whole = set(np.flatnonzero(~earlier.unmarked).tolist()) <= set(columns)
    records = join_records(earlier, later, rows, rescored, is_whole=is_whole, keep=keep)
    cohort = replace(
        earlier,
        records=records.records,
        rules=later.rules or earlier.rules,
        students=students,
        components=components,
        scores=scores,
        # An excuse outlasts a blank; but work that awaited a mark, and is blank now, was not handed in.
        absences=np.where(was_excused | (new_absences == Absence.NONE), old_absences, new_absences),
    )
    labels, matched = students.labels, set(rows)
    return Merged(
        cohort,
        clashes=tuple(
            Clash(labels[r], components[c].name, _in_words(old[r, c]), _in_words(new[r, c]))
            for r, c in np.argwhere(clashing).tolist()
        )
        + tuple(
            Clash(labels[row], record.name, _in_words(old), _in_words(new))
            for row, record, old, new in records.clashes
        ),
        totals_updated=records.updated,
        totals_dropped=records.outdated,
        filled=int((blank & ~np.isnan(new)).sum()) + records.filled,
        new_components=cohort.component_names[len(earlier.components) :],
        only_earlier=tuple(labels[row] for row in range(len(earlier.students)) if row not in matched),
        only_later=labels[len(earlier.students) :],
    )


def _with_new_places(matches: Sequence[int | None], first_free: int) -> list[int]:
    free = count(first_free)
    return [next(free) if place is None else place for place in matches]


def _spread(
    cohort: Cohort, rows: Sequence[int], columns: Sequence[int], shape: tuple[int, int]
) -> tuple[Floats, Ints]:
    """The cohort's scores and absences, in their places in the joined cohort."""
    scores, absences = np.full(shape, np.nan), np.zeros(shape, dtype=np.uint8)
    scores[np.ix_(rows, columns)], absences[np.ix_(rows, columns)] = cohort.scores, cohort.absences
    return scores, absences


def _joined_roster(earlier: Roster, later: Roster, rows: list[int]) -> Roster:
    joined: dict[str, Any] = {}
    for detail, blank in {"ids": "", **DETAILS}.items():
        values = [*getattr(earlier, detail), *[blank] * (max(rows) + 1 - len(earlier))]
        for row, value in zip(rows, getattr(later, detail), strict=True):
            values[row] = values[row] or value
        joined[detail] = tuple(values)
    return Roster(**joined)


def _joined_components(earlier: Cohort, later: Cohort, columns: list[int]) -> tuple[Component, ...]:
    components = list(earlier.components)
    for column, component in zip(columns, later.components, strict=True):
        if column == len(components):
            components.append(component)
            continue
        if components[column].weight is None:
            components[column] = replace(components[column], weight=component.weight)
        if np.isnan(earlier.scores[:, column]).all():
            components[column] = replace(components[column], maximum=component.maximum)
    return tuple(components)


def _in_words(clashing_score: float) -> str:
    return "excused" if np.isnan(clashing_score) else f"{clashing_score:.8g}"


def describe_unmatched(merged: Merged) -> list[str]:
    sides = (("earlier", merged.only_earlier), ("new", merged.only_later))
    return [f"Only in the {side} scores ({len(who)}): {listed(who, '; ')}" for side, who in sides if who]
