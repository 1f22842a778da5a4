"""What saving a cohort would do to the one already stored, worked out before anything is written."""

from dataclasses import dataclass, replace

import numpy as np

from data.joining.merging import Merged, can_join, merge
from engine.model.cohort import Cohort


@dataclass(frozen=True)
class Change:
    """`result` is what would be stored. `merged` compares the two, where their students can be matched.

    With `swapped`, the stored cohort gives way whole; otherwise the new scores are added to it.
    """

    result: Cohort
    stored: Cohort | None = None
    merged: Merged | None = None
    swapped: bool = False

    @property
    def changes_nothing(self) -> bool:
        return self.stored is not None and self.stored.digest == self.result.digest

    @property
    def overwrites(self) -> bool:
        return not self.changes_nothing and (self.swapped or bool(self.merged and self.merged.clashes))


def plan_change(stored: Cohort | None, new: Cohort, *, swap: bool = False) -> Change:
    if stored is None:
        return Change(new)
    new = replace(new, course=stored.course, year=stored.year)
    if not can_join(stored, new):
        return Change(stored if _same_scores(stored, new) and not swap else new, stored, swapped=True)
    merged = merge(stored, new)
    return Change(new if swap else merged.cohort, stored, merged, swap)


def _same_scores(stored: Cohort, new: Cohort) -> bool:
    as_read = tuple(each.name_in_file or each.name for each in stored.components)
    same_places = stored.ids == new.ids and new.component_names in (as_read, stored.component_names)
    return same_places and np.array_equal(stored.scores, new.scores, equal_nan=True)
