"""A chosen number of groups, each defined by a rule that a person can read."""

import numpy as np

from engine.domination.analysis import TableAnalysis
from engine.domination.table import Table, TableRows
from engine.groups.clustering import Clustering, Condition, Rule, check_group_count


def grow_rule_tree(table: Table, groups: int) -> Clustering:
    """Split the largest divisible group in two until there are `groups` of them.

    There are fewer only when the students of every group share all their categories.
    """
    check_group_count(groups)
    leaves: list[tuple[Rule, TableRows]] = [((), table.rows)] if len(table) else []
    while len(leaves) < groups:
        sizes = [len(rows) if np.ptp(table.codes[rows], axis=0).any() else 0 for _, rows in leaves]
        if not any(sizes):
            break
        largest = sizes.index(max(sizes))
        rule, rows = leaves[largest]
        leaves[largest : largest + 1] = [
            ((*rule, side), TableRows(rows[np.isin(table.codes[rows, side.component], side.codes)]))
            for side in _best_split(table, rule, rows)
        ]

    membership = np.empty(len(table), dtype=np.intp)
    for cluster, (_, rows) in enumerate(leaves):
        membership[rows] = cluster
    return Clustering(membership, tuple(rule for rule, _ in leaves))


def _best_split(table: Table, rule: Rule, rows: TableRows) -> tuple[Condition, Condition]:
    """Cut the group's most telling component where the two sides differ most over all components.

    "No score" is the neighbour of the lowest category. Categories with no order split one from the rest.
    """
    group = table.take(rows)
    component = TableAnalysis(group).split_on
    assert component is not None
    every_code = tuple(range(len(table.labels[component])))
    allowed = next((each.codes for each in reversed(rule) if each.component == component), every_code)
    column = group.codes[:, component]
    occupied = np.unique(column).tolist()
    if table.ordered[component]:
        choices = [tuple(code for code in allowed if code <= top) for top in occupied[:-1]]
    else:
        choices = [(code,) for code in occupied]

    points = table.features[rows]
    centred = points - points.mean(axis=0)

    def between_sum_of_squares(codes: tuple[int, ...]) -> float:
        side = np.isin(column, codes)
        offset = side @ centred
        return round(float(offset @ offset * len(rows) / (side.sum() * (~side).sum())), 6)

    first = max(choices, key=between_sum_of_squares)
    return Condition(component, first), Condition(component, tuple(c for c in allowed if c not in first))
