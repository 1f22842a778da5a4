"""What saving a cohort would do to the one already stored, worked out before anything is written."""

from dataclasses import dataclass, replace

from data.joining.merging import Merged, can_join, merge
from engine.model.cohort import Cohort
from engine.model.component import match_components
from engine.model.course import Course
from engine.model.identity import name_key
from engine.results.inheriting import Misfit


@dataclass(frozen=True)
class Change:
    """`result` is what would be stored. `merged` compares the two, where their students can be matched.

    With `swapped`, the stored cohort gives way whole; otherwise the new scores are added to it. A stored
    cohort that is damaged always gives way, and is not `stored` here.
    """

    result: Cohort
    stored: Cohort | None = None
    merged: Merged | None = None
    swapped: bool = False
    rules_misfit: Misfit | None = None  # Why a new cohort does not take the rules of the year before.

    @property
    def changes_nothing(self) -> bool:
        return self.stored is not None and self.stored.revision == self.result.revision

    @property
    def overwrites(self) -> bool:
        return not self.changes_nothing and (
            self.swapped or self.replaces_rules or bool(self.merged and self.merged.clashes)
        )

    @property
    def replaces_rules(self) -> bool:
        return bool(self.stored and self.stored.rules and self.stored.rules != self.result.rules)


def plan_change(stored: Cohort | None, new: Cohort, course: Course, *, swap: bool = False) -> Change:
    """What would come of saving `new` in the course, under the names that its components have been given."""
    known = match_components(stored.components if stored else (), new.component_names)
    usual = course.under_usual_names(new.components)
    if stored is None:
        return Change(replace(new, course=course.name, components=usual))

    components = list(usual)
    for position, column in enumerate(known):
        if column is not None:
            own, saved = new.components[position], stored.components[column]
            weight = saved.weight if own.weight is None else own.weight
            components[position] = replace(saved, maximum=own.maximum, weight=weight)
    if len({name_key(each.name) for each in components}) < len(components):
        components = list(new.components)
    new = replace(new, id=stored.id, course=stored.course, year=stored.year, components=tuple(components))
    if stored.rules and not new.rules and None not in match_components(new.components, stored.rules.counted):
        new = replace(new, rules=stored.rules)
    if not can_join(stored, new):
        return Change(new, stored, swapped=True)
    merged = merge(stored, new)
    return Change(new if swap else merged.cohort, stored, merged, swap)
