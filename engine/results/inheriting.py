"""Carrying a course's rules to another of its years."""

from enum import Enum, auto

from engine.model.cohort import Cohort
from engine.model.component import match_components
from engine.model.rules import Rules
from engine.results.find_rules import compare_with_file
from engine.results.find_weighting import LEAST_AGREEMENT
from engine.results.mark_sheet import by_the_rules


class Misfit(Enum):
    """What is different about the other year."""

    COMPONENTS = auto()
    TOTALS = auto()
    WEIGHTS = auto()


def why_rules_do_not_carry(
    rules: Rules, made_for: Cohort, cohort: Cohort, usual_pass_mark: float
) -> Misfit | None:
    """None if the rules of `made_for` can be put in force for `cohort` without anyone looking at them."""
    if None in match_components(cohort.components, rules.counted):
        return Misfit.COMPONENTS
    if agreement := compare_with_file(by_the_rules(cohort, rules, usual_pass_mark)):
        return None if agreement.explained >= LEAST_AGREEMENT else Misfit.TOTALS
    before = match_components(made_for.components, cohort.component_names)
    if None in before:
        return Misfit.COMPONENTS
    pairs = zip(
        cohort.components, (made_for.components[each] for each in before if each is not None), strict=True
    )
    return Misfit.WEIGHTS if any(new.weight not in (None, old.weight) for new, old in pairs) else None
