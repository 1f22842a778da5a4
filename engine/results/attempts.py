"""Applying a course's rules: a first attempt, and then any resits."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from engine.model.binning import comparable
from engine.model.cohort import Absence, Cohort
from engine.model.component import match_components
from engine.model.errors import InputError
from engine.model.identity import name_key
from engine.model.records import RecordKind
from engine.model.rules import Resit, Rules
from engine.numeric.arrays import Flags, Floats, Ints, ratio
from engine.results.group_marks import mark_group, weights_within

NO_HURDLE = -1


class Result(IntEnum):
    UNKNOWN = 0  # There is nothing to say it from.
    PASS = 1
    FAIL = 2
    INCOMPLETE = 3


@dataclass(frozen=True, eq=False, repr=False)
class Attempt:
    """Every array has a row per student.

    `totals` are unrounded, and for an incomplete student are of the work so far. `parts` is what each of the
    cohort's components adds to the total. `hurdle` is the first group whose hurdle was missed.
    """

    totals: Floats
    results: Ints
    group_marks: Floats
    hurdle: Ints
    parts: Floats

    def replaced_by(self, other: "Attempt", students: Flags) -> "Attempt":
        """This attempt, with the other's rows for these students."""
        return Attempt(
            *(
                np.where(students, new.T, old.T).T
                for old, new in zip(vars(self).values(), vars(other).values(), strict=True)
            )
        )


def columns_of(cohort: Cohort, names: Sequence[str]) -> list[int]:
    """Where the named components are. A name that the cohort lacks is refused."""
    columns = match_components(cohort.components, names)
    if None in columns:
        raise InputError(
            f"The rules name {names[columns.index(None)]}, but {cohort.title} has no such component. "
            f"It has: {', '.join(cohort.component_names)}."
        )
    return [column for column in columns if column is not None]


def extra_marks(cohort: Cohort, name: str, *, in_points: bool) -> Floats | None:
    """A resit's percentages or a bonus's points, whether the column was read as such or as a component."""
    for record in cohort.records_of(RecordKind.RESIT, RecordKind.BONUS):
        if name_key(record.name) == name_key(name):
            return record.numbers * (record.maximum / 100 if in_points else 1)
    (column,) = match_components(cohort.components, [name])
    if column is None:
        return None
    return cohort.scores[:, column] * (cohort.components[column].maximum / 100 if in_points else 1)


def rounded_totals(totals: Floats, step: float | None) -> Floats:
    """The totals as they are held against the pass mark and the grades."""
    return comparable(totals) if step is None else comparable(comparable(totals / step, rounded=True) * step)


def absences_for_results(cohort: Cohort) -> Ints:
    """The cohort's absences, with a component that nobody has a score in taken to await its marks."""
    return np.where(cohort.unexcused & cohort.unmarked, Absence.AWAITING_A_MARK, cohort.absences)


def attempt(cohort: Cohort, rules: Rules, pass_mark: float, scores: Floats | None = None) -> Attempt:
    """The outcome of the cohort's scores, or of others in their place, before any resit."""
    scores = cohort.scores if scores is None else scores
    absences = np.where(np.isnan(scores), absences_for_results(cohort), Absence.NONE)
    columns = [columns_of(cohort, group.components) for group in rules.group]
    marked = [
        mark_group(
            scores[:, own],
            absences[:, own],
            weights_within([cohort.components[each] for each in own]),
            drops=group.drop_lowest,
            absent=rules.absent,
        )
        for group, own in zip(rules.group, columns, strict=True)
    ]
    marks = np.column_stack([each.marks for each in marked])
    weights = np.where(np.isnan(marks), 0, [group.weight for group in rules.group])
    shares = ratio(weights, weights.sum(axis=1, keepdims=True))
    parts = np.zeros(scores.shape)
    for position, (own, each) in enumerate(zip(columns, marked, strict=True)):
        parts[:, own] = shares[:, [position]] * np.nan_to_num(each.parts)
    bonuses = (extra_marks(cohort, name, in_points=True) for name in rules.bonus)
    totals = parts.sum(axis=1) + sum(np.nan_to_num(each) for each in bonuses if each is not None)

    needed = [
        each.incomplete
        for each, group in zip(marked, rules.group, strict=True)
        if group.weight or group.must_reach
    ]
    missed = comparable(marks) < [group.must_reach or 0 for group in rules.group]
    passed = (rounded_totals(totals, rules.round_to) >= pass_mark) & ~missed.any(axis=1)
    results = np.select(
        [np.any(needed, axis=0) | np.isnan(totals), passed], [Result.INCOMPLETE, Result.PASS], Result.FAIL
    )
    return Attempt(
        totals, results, marks, np.where(missed.any(axis=1), missed.argmax(axis=1), NO_HURDLE), parts
    )


def after_resits(
    cohort: Cohort, rules: Rules, pass_mark: float, first: Attempt
) -> tuple[Attempt, Flags, Flags]:
    """The attempt that stands for each student; whether that is a resit; and whether they sat one at all."""
    standing, scores = first, cohort.scores.copy()
    by_resit, sat_any = np.zeros((2, len(scores)), dtype=bool)
    caps = np.full(len(scores), np.inf)
    for sitting in _sittings(rules.resit):
        sat = np.zeros(len(scores), dtype=bool)
        for resit in sitting:
            if (marks := extra_marks(cohort, resit.column, in_points=False)) is None:
                continue
            counts = ~np.isnan(marks) & (standing.results != Result.PASS)
            held = marks if resit.cap_score is None else np.minimum(marks, resit.cap_score)
            scores[counts, columns_of(cohort, [resit.replaces])[0]] = held[counts]
            if resit.cap_total is not None:
                caps[counts] = np.minimum(caps[counts], resit.cap_total)
            sat |= counts
        again = attempt(cohort, rules, pass_mark, scores)
        # A total that rounds up to its cap is recorded as the cap, like any other pass by that resit.
        again = replace(
            again,
            totals=np.where(
                rounded_totals(again.totals, rules.round_to) >= caps, caps, np.minimum(again.totals, caps)
            ),
        )
        stands = sat & ((again.results == Result.PASS) | (standing.results == Result.INCOMPLETE))
        standing, by_resit, sat_any = standing.replaced_by(again, stands), by_resit | stands, sat_any | sat
    return standing, by_resit, sat_any


def _sittings(resits: Sequence[Resit]) -> list[list[Resit]]:
    """Each component's first resit, then each one's second, and so on."""
    sittings, seen = defaultdict(list), Counter[str]()
    for resit in resits:
        sittings[seen[name_key(resit.replaces)]].append(resit)
        seen[name_key(resit.replaces)] += 1
    return list(sittings.values())
