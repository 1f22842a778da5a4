"""Bringing two files' marks for one component onto one scale, when they differ on its maximum."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.model.cohort import Cohort
from engine.model.component import Component


def on_one_scale(
    earlier: Cohort, later: Cohort, rows: Sequence[int], columns: Sequence[int], *, corrects: bool
) -> tuple[Cohort, Cohort]:
    """Both cohorts, with a maximum that was only assumed giving way to the other's.

    If the later one `corrects` the earlier, so does a maximum under which it repeats the same marks.
    `rows` and `columns` place the later cohort in the earlier, and run past its end for what is new.
    """
    shared = [(old, new) for new, old in enumerate(rows) if old < len(earlier.students)]
    old_rows, new_rows = ([pair[side] for pair in shared] for side in (0, 1))
    for position, column in enumerate(columns):
        if column >= len(earlier.components):
            continue
        old, new = earlier.components[column], later.components[position]
        if old.maximum == new.maximum:
            continue
        before, after = earlier.scores[old_rows, column], later.scores[new_rows, position]
        both = (before > 0) & (after > 0)
        same_marks = np.isclose(before[both] * old.maximum, after[both] * new.maximum).sum()
        same_percentages = np.isclose(before[both], after[both], rtol=0, atol=0.51).sum()
        if same_percentages > same_marks:
            continue
        is_corrected = corrects and 2 * same_marks > both.sum()
        if new.maximum_is_assumed and _fits(later, position, old):
            later = _rescaled(later, position, old)
        elif (
            is_corrected
            or earlier.unmarked[column]
            or (old.maximum_is_assumed and _fits(earlier, column, new))
        ):
            earlier = _rescaled(earlier, column, new)
    return earlier, later


def _fits(cohort: Cohort, column: int, other: Component) -> bool:
    marks = cohort.scores[:, column] * cohort.components[column].maximum / 100
    return not (marks > other.maximum + 1e-6).any()


def _rescaled(cohort: Cohort, column: int, like: Component) -> Cohort:
    """The cohort with the same marks in this column, out of the other component's maximum."""
    components, scores = list(cohort.components), cohort.scores.copy()
    scores[:, column] = (scores[:, column] * components[column].maximum / like.maximum).round(10)
    components[column] = replace(
        components[column], maximum=like.maximum, maximum_is_assumed=like.maximum_is_assumed
    )
    return replace(cohort, components=tuple(components), scores=scores)
