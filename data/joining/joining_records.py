"""Joining what two files record beside their scores."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from data.layout.answers import Duplicates
from engine.model.cohort import Cohort
from engine.model.records import Record
from engine.numeric.arrays import Flags


class JoinedRecords(NamedTuple):
    """`clashes` are resit or bonus marks that differ: the row, the record, and the earlier and later value.

    `updated` counts the students with another total, grade or result; `outdated`, those left with none.
    """

    records: tuple[Record, ...]
    clashes: list[tuple[int, Record, float, float]]
    filled: int
    updated: int
    outdated: int


def join_records(
    earlier: Cohort, later: Cohort, rows: Sequence[int], rescored: Flags, *, is_whole: bool, keep: Duplicates
) -> JoinedRecords:
    """`rows` places the later students in the joined cohort, in which some were `rescored`.

    The later totals are taken if its file `is_whole`, that is, has every component. Otherwise they are
    those of a part, and an earlier total is dropped once the student's marks have changed.
    """
    students = len(rescored)
    old = {each.key: _spread(each, range(len(earlier.students)), students) for each in earlier.records}
    new = {
        each.key: _spread(each, rows, students) for each in later.records if is_whole or each.kind.is_a_mark
    }
    described = {each.key: each for each in (*later.records, *earlier.records) if each.key in old | new}
    joined = {key: old.get(key, [None] * students).copy() for key in old | new}
    clashes, filled, changed = [], 0, rescored.copy()
    for key in (key for key in new if key[0].is_a_mark):
        for row, (before, after) in enumerate(zip(joined[key], new[key], strict=True)):
            if after is None or (before is not None and abs(before - after) <= 1e-6):
                continue
            filled += before is None
            if before is not None:
                clashes.append((row, described[key], before, after))
            if before is None or keep is Duplicates.LAST or (keep is Duplicates.HIGHEST and after > before):
                joined[key][row], changed[row] = after, True

    worked_out = [key for key in joined if not key[0].is_a_mark]
    updated = outdated = 0
    for row in range(students) if worked_out else ():
        before, after = (
            [each[key][row] if key in each else None for key in worked_out] for each in (old, new)
        )
        if not changed[row]:
            after = [was if now is None else now for was, now in zip(before, after, strict=True)]
        for key, value in zip(worked_out, after, strict=True):
            joined[key][row] = value
        if after != before and set(before) != {None}:
            outdated, updated = outdated + (set(after) == {None}), updated + (set(after) != {None})
    records = (replace(described[key], values=tuple(values)) for key, values in joined.items())
    return JoinedRecords(
        tuple(each for each in records if each.kind.is_a_mark or not each.is_empty),
        clashes,
        filled,
        updated,
        outdated,
    )


def without_totals_of(cohort: Cohort, students: Flags) -> Cohort:
    """The cohort with no total, grade or result for these students, who have marks that its file lacks."""
    if not students.any():
        return cohort
    records = (
        each
        if each.kind.is_a_mark
        else replace(
            each,
            values=tuple(None if goes else value for value, goes in zip(each.values, students, strict=True)),
        )
        for each in cohort.records
    )
    return replace(cohort, records=tuple(records))


def _spread(record: Record, rows: Iterable[int], students: int) -> list[Any]:
    values: list[Any] = [None] * students
    for row, value in zip(rows, record.values, strict=True):
        values[row] = value
    return values
