"""A clustering together with its labels and the reason for it, however it was made."""

from dataclasses import dataclass
from functools import cached_property

from dashboard.presentation.groups import group_sentences
from dashboard.presentation.groups.group_names import name_groups
from engine.domination.analysis import Analysis
from engine.groups.clusterers import cluster
from engine.groups.clustering import Clustering, clusters_of
from engine.groups.rule_tree import grow_rule_tree
from engine.numeric.arrays import known_mean


@dataclass(frozen=True, eq=False, repr=False)
class Grouping:
    """`labels` are the groups' rules, or else numbers. `component` is set if they are its categories."""

    analysis: Analysis
    clustering: Clustering
    labels: tuple[str, ...]
    explanation: str
    component: int | None = None

    @cached_property
    def names(self) -> tuple[str, ...]:
        return name_groups(self.analysis, self.clustering)

    @property
    def has_rules(self) -> bool:
        return len(self.clustering.rules) > 1

    @property
    def descriptions(self) -> list[str]:
        scores, clustering = self.analysis.scores, self.clustering
        overall = known_mean(scores.values, axis=0)
        return [
            group_sentences.describe(
                self.analysis.table.names,
                profile - overall,
                int(clustering.sizes[each]),
                1 - float(scores.known[clustering.members(each)].mean()),
            )
            for each, profile in enumerate(clustering.profiles(scores))
        ]


def by_component(analysis: Analysis, component: int | None) -> Grouping:
    clustering = clusters_of(analysis.table, component)
    explanation = group_sentences.split_on(analysis, component, len(clustering))
    return Grouping(analysis, clustering, _rules(analysis, clustering), explanation, component)


def by_rules(analysis: Analysis, groups: int) -> Grouping:
    clustering = grow_rule_tree(analysis.table, groups)
    explanation = group_sentences.split_by_rules(analysis, groups, len(clustering))
    return Grouping(analysis, clustering, _rules(analysis, clustering), explanation)


def by_method(analysis: Analysis, method: str, groups: int) -> Grouping:
    clustering = cluster(analysis.table, method, groups)
    labels = tuple(f"Group {number + 1}" for number in range(len(clustering)))
    return Grouping(
        analysis, clustering, labels, group_sentences.split_by_method(method, groups, len(clustering))
    )


def usual_grouping(analysis: Analysis, groups: int | None = None) -> Grouping:
    return by_component(analysis, analysis.split_on) if groups is None else by_rules(analysis, groups)


def _rules(analysis: Analysis, clustering: Clustering) -> tuple[str, ...]:
    return tuple(group_sentences.rule(analysis, rule) for rule in clustering.rules)
