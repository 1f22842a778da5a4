"""A small decision tree that foretells who will struggle, and an honest measure of how well it does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.model.cohort import Cohort
from engine.model.component import match_components
from engine.model.errors import InputError
from engine.model.student import CohortRows
from engine.numeric.arrays import Flags, Floats, ratio
from engine.numeric.sampling import SEED, stratified_folds
from engine.warning.outcomes import Outcome, check_no_leak

STUDENTS_TO_LEARN_FROM = 30
WARNING_FOLDS = 5
DEPTH = 3
USEFUL_AUC = 0.6
ABSENT = -1.0  # Below every score, so that the tree can single it out.
# How much impurity, summed over the students, a split must remove to survive pruning.
CRITERIA = {"entropy": 2.0, "gini": 0.7}


@dataclass(frozen=True)
class Range:
    """Scores from `low` up to but not including `high`. Absences belong to it when `low` is `ABSENT`."""

    component: str
    low: float = ABSENT
    high: float = np.inf


@dataclass(frozen=True)
class Node:
    """Students with under `threshold` in `component`, or no score, go to the first of the two branches.

    A threshold of 0 thus parts those with no score from the rest.
    """

    students: int
    struggled: int
    component: str = ""
    threshold: float = 0.0
    branches: tuple["Node", ...] = ()

    @property
    def risk(self) -> float:
        return self.struggled / self.students

    def sides(self, ranges: dict[str, Range]) -> list[tuple[Range, "Node"]]:
        """Each branch with its scores, given the ranges on the way to this node."""
        so_far = ranges.get(self.component, Range(self.component))
        under, over = self.branches
        return [(replace(so_far, high=self.threshold), under), (replace(so_far, low=self.threshold), over)]


@dataclass(frozen=True)
class Leaf:
    ranges: tuple[Range, ...]
    node: Node
    flagged: bool

    def members(self, cohort: Cohort) -> CohortRows:
        values = _inputs(cohort, [each.component for each in self.ranges])
        lows, highs = [each.low for each in self.ranges], [each.high for each in self.ranges]
        return CohortRows(np.flatnonzero(((values >= lows) & (values < highs)).all(axis=1)))


@dataclass(frozen=True)
class EarlyWarning:
    """Precision, recall and AUC are cross-validated. Flagging everyone has a precision of `tree.risk`."""

    tree: Node
    precision: float
    recall: float
    auc: float
    beats_a_guess: bool

    @property
    def leaves(self) -> list[Leaf]:
        """The riskiest first."""
        found = [
            Leaf(ranges, node, self.beats_a_guess and bool(_is_flagged(node.risk, self.tree.risk)))
            for ranges, node in _paths(self.tree, {})
        ]
        return sorted(found, key=lambda leaf: -leaf.node.risk)


def learn_warning(cohort: Cohort, inputs: Sequence[str], outcome: Outcome, *, criterion: str) -> EarlyWarning:
    from sklearn.metrics import roc_auc_score

    if not inputs:
        raise InputError("Choose at least one component that is known so far.")
    check_no_leak(cohort, inputs, outcome)
    values, struggled = _inputs(cohort, inputs)[outcome.known], outcome.struggled[outcome.known]
    poor, fine = int(struggled.sum()), int((~struggled).sum())
    if poor + fine < STUDENTS_TO_LEARN_FROM or min(poor, fine) < WARNING_FOLDS:
        raise InputError(
            f"The cohort is too small to learn from: {poor} students struggled and {fine} did not. "
            f"It takes {STUDENTS_TO_LEARN_FROM} students, with at least {WARNING_FOLDS} of each."
        )

    fold_of, risks, aucs = stratified_folds(struggled, WARNING_FOLDS), np.empty(len(values)), []
    for fold in range(WARNING_FOLDS):
        held_out = fold_of == fold
        model = _fit(values[~held_out], struggled[~held_out], criterion)
        risks[held_out] = model.predict_proba(values[held_out])[:, 1]
        aucs.append(roc_auc_score(struggled[held_out], risks[held_out]))
    flagged, auc = _is_flagged(risks, poor / len(values)), float(np.mean(aucs))
    caught = (flagged & struggled).sum()
    by_chance = 0.5 + 2 * np.sqrt((poor + fine + 1) / (12 * poor * fine))  # Two standard errors of a guess.
    return EarlyWarning(
        tree=_as_node(_fit(values, struggled, criterion).tree_, 0, inputs, values),
        precision=float(ratio(caught, flagged.sum())),
        recall=float(caught / poor),
        auc=auc,
        beats_a_guess=bool(auc >= max(USEFUL_AUC, by_chance)),
    )


def _is_flagged(risk: Floats | float, usual: float) -> Flags:
    """Above the cohort's own rate, and either twice that rate or at least even odds."""
    return np.asarray((risk > usual + 0.01) & (risk >= min(2 * usual, 0.5)))


def _inputs(cohort: Cohort, names: Sequence[str]) -> Floats:
    columns = [column for column in match_components(cohort.components, names) if column is not None]
    return np.nan_to_num(cohort.scores[:, columns], nan=ABSENT).round(2)


def _fit(values: Floats, struggled: Flags, criterion: str) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(
        criterion=criterion,
        max_depth=DEPTH,
        min_samples_leaf=int(np.clip(len(values) // 10, 5, 15)),
        ccp_alpha=CRITERIA[criterion] / len(values),
        random_state=SEED,
    ).fit(values, struggled)


def _as_node(tree: Any, index: int, inputs: Sequence[str], values: Floats) -> Node:
    struggled = round(tree.value[index, 0, 1] * len(values))
    if (column := tree.feature[index]) < 0:
        return Node(len(values), struggled)
    low = values[:, column].astype(np.float32) <= tree.threshold[index]
    below, above = values[low, column].max(), values[~low, column].min()
    # The roundest number between the two sides is the one that a reader can use.
    middles = (float(np.ceil((below + above) / 2 * scale) / scale) for scale in (1, 10, 100))
    threshold = 0.0 if below == ABSENT else next((each for each in middles if each <= above), float(above))
    branches = (
        _as_node(tree, tree.children_left[index], inputs, values[low]),
        _as_node(tree, tree.children_right[index], inputs, values[~low]),
    )
    return Node(len(values), struggled, inputs[column], threshold, branches)


def _paths(node: Node, ranges: dict[str, Range]) -> Iterator[tuple[tuple[Range, ...], Node]]:
    if not node.branches:
        yield tuple(ranges.values()), node
        return
    for side, branch in node.sides(ranges):
        yield from _paths(branch, {**ranges, node.component: side})
