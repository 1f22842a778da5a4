"""What decides the final mark: each group's share of the differences between students' totals."""

from dataclasses import dataclass

import numpy as np

from engine.model.cohort import Cohort
from engine.model.rules import Rules
from engine.numeric.arrays import Floats, ratio
from engine.results.attempts import Result, attempt, columns_of
from engine.results.find_weighting import find_weighting
from engine.results.mark_sheet import rules_from_weights


@dataclass(frozen=True, eq=False)
class AchievedWeights:
    """For each group of the rules. Both kinds of weight sum to 1; `error` is the achieved one's."""

    names: tuple[str, ...]
    intended: Floats
    achieved: Floats
    error: Floats
    students: int

    @property
    def heaviest(self) -> int:
        return int(np.round(self.achieved, 9).argmax())


def working_rules(cohort: Cohort) -> Rules | None:
    """The rules in force, or else those that give the file's totals, or else its weights."""
    return cohort.rules or find_weighting(cohort) or rules_from_weights(cohort)


def achieved_weights(cohort: Cohort, rules: Rules | None = None) -> AchievedWeights | None:
    """cov(contribution, total) / var(total) over complete first attempts, without any bonus.

    None if nothing says how the total is made, or the totals do not vary.
    """
    if not (rules := rules or working_rules(cohort)):
        return None
    first, groups = attempt(cohort, rules, 0), [group for group in rules.group if group.weight]
    parts = first.parts[first.results != Result.INCOMPLETE]
    contributions = np.column_stack(
        [parts[:, columns_of(cohort, group.components)].sum(axis=1) for group in groups]
    )
    if len(parts) < 2 or np.ptp(contributions.sum(axis=1)) < 1e-9:
        return None
    # It is a regression slope, and has a slope's standard error.
    centred = contributions - contributions.mean(axis=0)
    total = centred.sum(axis=1)
    slopes = total @ centred / (total @ total)
    leftover = ((centred - np.outer(total, slopes)) ** 2).sum(axis=0)
    error = np.sqrt(ratio(leftover, (len(total) - 2) * (total @ total)))
    weights = np.array([group.weight for group in groups])
    return AchievedWeights(
        tuple(group.label for group in groups), weights / weights.sum(), slopes, error, len(total)
    )
