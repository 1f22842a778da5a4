"""Every method on one table, side by side."""

from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from engine.domination.mdds import mdds
from engine.domination.ranking import Ranking
from engine.domination.scores import Scores
from engine.domination.selectors import SELECTORS, SEPARATION
from engine.domination.table import Table
from engine.groups.associations import Association, find_associations
from engine.groups.classification import Classification, classify_by_clustering
from engine.groups.clusterers import CLUSTERERS, cluster, suggest_groups
from engine.groups.clustering import MOST_GROUPS, Clustering, clusters_of
from engine.groups.quality import ClassMatch, agreement, match_with_classes, silhouette
from engine.groups.rule_tree import grow_rule_tree
from engine.numeric.arrays import Floats, Ints

MDDS_SPLIT, RULE_TREE = "MDDS split", "Rule tree"


@dataclass(frozen=True)
class SelectorResult:
    """`match` compares the pick's clusters with the known classes, where there are both."""

    ranking: Ranking
    seconds: float
    match: ClassMatch | None


@dataclass(frozen=True)
class ClustererResult:
    clustering: Clustering
    silhouette: float
    match: ClassMatch | None


@dataclass(frozen=True)
class Comparison:
    table: Table
    groups: int
    selectors: dict[str, SelectorResult]
    clusterers: dict[str, ClustererResult]
    classifications: list[Classification]
    associations: list[Association]


def compare_everything(table: Table, classes: Ints | None = None, *, groups: int | None = None) -> Comparison:
    groups = usual_groups(table, classes) if groups is None else groups
    return Comparison(
        table,
        groups,
        compare_selectors(table, classes),
        compare_clusterers(table, groups, classes),
        [] if classes is None else classify_by_clustering(table, classes, groups),
        find_associations(table),
    )


def compare_selectors(table: Table, classes: Ints | None = None) -> dict[str, SelectorResult]:
    results = {}
    for name, select in SELECTORS.items():
        if name == SEPARATION and table.scores is None:
            continue
        # A fresh copy, so that no method's time leaves out counting that another has already done.
        fresh = replace(table, scores=table.scores and Scores(table.scores.values))
        started = perf_counter()
        ranking = select(fresh)
        seconds = perf_counter() - started
        match = None if ranking.pick is None else _match(clusters_of(table, ranking.pick), classes)
        results[name] = SelectorResult(ranking, seconds, match)
    return results


def usual_groups(table: Table, classes: Ints | None = None) -> int:
    """As many as there are classes or, without them, the suggested number."""
    return suggest_groups(table) if classes is None else min(len(np.unique(classes)), MOST_GROUPS)


def compare_clusterers(table: Table, groups: int, classes: Ints | None = None) -> dict[str, ClustererResult]:
    pick = mdds(table).pick
    clusterings = {} if pick is None else {MDDS_SPLIT: clusters_of(table, pick)}
    clusterings[RULE_TREE] = grow_rule_tree(table, groups)
    clusterings |= {method: cluster(table, method, groups) for method in CLUSTERERS}
    return {
        name: ClustererResult(clustering, silhouette(table, clustering), _match(clustering, classes))
        for name, clustering in clusterings.items()
    }


def mutual_agreement(results: dict[str, ClustererResult]) -> Floats:
    memberships = [result.clustering.membership for result in results.values()]
    return np.array([[agreement(first, second) for second in memberships] for first in memberships])


def _match(clustering: Clustering, classes: Ints | None) -> ClassMatch | None:
    return None if classes is None else match_with_classes(clustering, classes)
