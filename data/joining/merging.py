"""Joining two sets of scores for one cohort: separate files, or a later upload and what is stored."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from data.extraction.labels import row_id
from data.extraction.problems import Problem, Question, ReadError
from data.language.text import identity, listed
from data.layout.sheet_layout import Duplicates
from engine.model.cohort import Cohort, CohortKey
from engine.model.errors import InputError

_ROW_ID = re.compile(row_id(0).replace("1", r"\d+"))
_MOST_LISTED = 10


@dataclass(frozen=True)
class Clash:
    """Each side is a score, or "excused"."""

    student: str
    component: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.student}, {self.component}: {self.old} → {self.new}"


@dataclass(frozen=True)
class Merged:
    """The joined cohort, and how it differs from the earlier one. Unmatched students are kept."""

    cohort: Cohort
    clashes: tuple[Clash, ...] = ()
    filled: int = 0
    new_components: tuple[str, ...] = ()
    only_earlier: tuple[str, ...] = ()
    only_later: tuple[str, ...] = ()


def is_numbered_by_row(cohort: Cohort) -> bool:
    return all(map(_ROW_ID.fullmatch, cohort.ids))


def can_join(earlier: Cohort, later: Cohort) -> bool:
    """A row number says nothing about who a student is, so it is never joined on."""
    return not (is_numbered_by_row(earlier) or is_numbered_by_row(later))


def merge(earlier: Cohort, later: Cohort, *, keep: Duplicates = Duplicates.LAST) -> Merged:
    """A blank never replaces a score, and an earlier weight or name is kept. `keep` settles clashes."""
    rows = _match_students(earlier, later)
    columns = _match_components(earlier, later)
    added_rows = [position for position, row in enumerate(rows) if row >= len(earlier.ids)]
    ids = earlier.ids + tuple(later.ids[position] for position in added_rows)

    components = list(earlier.components)
    for column, component in zip(columns, later.components, strict=True):
        if column == len(components):
            components.append(component)
            continue
        if components[column].weight is None:
            components[column] = replace(components[column], weight=component.weight)
        if np.isnan(earlier.scores[:, column]).all():
            components[column] = replace(components[column], maximum=component.maximum)

    growth = (0, len(added_rows)), (0, len(components) - len(earlier.components))
    old, was_excused = np.pad(earlier.scores, growth, constant_values=np.nan), np.pad(earlier.excused, growth)
    new, now_excused = np.full(old.shape, np.nan), np.zeros(old.shape, dtype=bool)
    new[np.ix_(rows, columns)], now_excused[np.ix_(rows, columns)] = later.scores, later.excused
    clashing = (np.abs(old - new) > 1e-6) | (was_excused & ~np.isnan(new)) | (now_excused & ~np.isnan(old))
    blank = np.isnan(old) & ~clashing
    later_wins = {
        Duplicates.FIRST: False,
        Duplicates.LAST: True,
        Duplicates.HIGHEST: (new > old) | was_excused,
    }[keep]
    scores = np.where(blank | (clashing & later_wins), new, old)

    def filled_in(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
        texts = [*first, *[""] * len(added_rows)]
        for row, text in zip(rows, second, strict=True):
            texts[row] = texts[row] or text
        return tuple(texts)

    cohort = Cohort(
        earlier.course,
        earlier.year,
        ids,
        filled_in(earlier.names, later.names),
        filled_in(earlier.groups, later.groups),
        tuple(components),
        scores,
        (was_excused | now_excused) & np.isnan(scores),
    )
    labels, matched = cohort.student_labels(hidden=False), set(rows)
    return Merged(
        cohort,
        clashes=tuple(
            Clash(labels[r], components[c].name, _in_words(old[r, c]), _in_words(new[r, c]))
            for r, c in np.argwhere(clashing).tolist()
        ),
        filled=int((blank & ~np.isnan(new)).sum()),
        new_components=cohort.component_names[len(earlier.components) :],
        only_earlier=tuple(labels[row] for row in range(len(earlier.ids)) if row not in matched),
        only_later=labels[len(earlier.ids) :],
    )


def _in_words(clashing_score: float) -> str:
    return "excused" if np.isnan(clashing_score) else f"{clashing_score:g}"


def _match_components(earlier: Cohort, later: Cohort) -> list[int]:
    """The column of each later component in the joined cohort."""
    names = [identity(name) for name in later.component_names]
    known = {identity(name): column for column, name in enumerate(earlier.component_names)}
    for column, component in enumerate(earlier.components):
        if component.name_in_file and identity(component.name) not in names:
            known.setdefault(identity(component.name_in_file), column)
    new_columns = count(len(earlier.components))
    return [known[name] if name in known else next(new_columns) for name in names]


def _match_students(earlier: Cohort, later: Cohort) -> list[int]:
    """The row of each later student in the joined cohort. Excel drops leading zeros, so 0042 can match 42."""
    exact = {identity(key): row for row, key in enumerate(earlier.ids)}
    rows = [exact.get(identity(key)) for key in later.ids]
    taken = set(rows)
    loose = {
        key.lstrip("0"): row for row, key in enumerate(earlier.ids) if key.isdecimal() and row not in taken
    }
    uses = Counter(key.lstrip("0") for key in earlier.ids + later.ids)
    next_row = len(earlier.ids)
    matched = []
    for key, row in zip(later.ids, rows, strict=True):
        if row is None and uses[key.lstrip("0")] == 2:
            row = loose.get(key.lstrip("0"))
        if row is None:
            row, next_row = next_row, next_row + 1
        matched.append(row)
    return matched


def describe_unmatched(merged: Merged) -> list[str]:
    sides = (("earlier", merged.only_earlier), ("new", merged.only_later))
    return [f"Only in the {side} scores ({len(who)}): {listed(who, '; ')}" for side, who in sides if who]


def combine(
    cohorts: Iterable[Cohort], *, duplicates: Duplicates | None
) -> tuple[tuple[Cohort, ...], list[str]]:
    """Join the cohorts that share a course and year. Also gives notes on who did not match."""
    joined: dict[CohortKey, Cohort] = {}
    notes = []
    for cohort in cohorts:
        earlier = joined.setdefault(cohort.key, cohort)
        if earlier is cohort or earlier.digest == cohort.digest:
            continue
        if not can_join(earlier, cohort):
            raise InputError(
                f"Two tables are both {cohort.title}, but one has no student IDs or names to join them on. "
                "Add an ID column, or give them different courses or years."
            )
        merged = merge(earlier, cohort, keep=duplicates or Duplicates.LAST)
        if merged.clashes and duplicates is None:
            messages = [
                f"Two tables give different scores for {clash}." for clash in merged.clashes[:_MOST_LISTED]
            ]
            raise ReadError(Problem(Question.DUPLICATE, cohort.title, "", message) for message in messages)
        joined[cohort.key] = merged.cohort
        notes += [
            f"{cohort.title}: {note}" for note in ["Two tables were joined.", *describe_unmatched(merged)]
        ]
    return tuple(joined.values()), notes
