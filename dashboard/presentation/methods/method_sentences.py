"""What the other methods say."""

from collections import defaultdict

import numpy as np

from dashboard.presentation.kit.phrases import agreeing, counted, joined
from dashboard.presentation.kit.rounding import as_figure
from engine.domination.selectors import NOT_INDEPENDENT
from engine.domination.table import Table
from engine.groups.associations import Association
from engine.groups.clustering import Condition
from engine.groups.comparison import ClustererResult, SelectorResult

WHAT_SELECTORS_MEASURE = {
    "MDDS": "The largest share of rows for which one other column tells you its category",
    "Separation": "How closely it follows the students' other work; it picks only a clear leader",
    "TR": "Total roughness: how well the others describe it, on average",
    "MMR": "Min-min roughness: how well the best other one describes it",
    "MDA": "MDDS under another name, so no second opinion",
    "NSS": "The shares that all the other columns tell you, added up",
    "MAR": "Has the category that contains most other categories",
}
RELATIVES = (
    "All but separation count the same overlaps between categories, so they often agree, even by chance."
)
MEASURES = (
    "Silhouette, from -1 to 1, is how much nearer rows are to their own cluster than to the next; it favours "
    "k-means. Agreement (the adjusted Rand index) is 1 for the same groups and about 0 for unrelated ones."
)
CLASS_MEASURES = (
    "Purity is the share of rows in their cluster's commonest class. Accuracy is the thesis's "
    "unweighted mean of the clusters' purities. Mixing (entropy, "
    "in bits) is 0 when each cluster holds one class."
)
CLASSIFICATION = "Classifying by clustering, measured on rows that were held out in ten folds:"
RULES = (
    "Support is the share of all rows that meet both sides, and confidence the share of the left side that "
    "meet the right. Lift is how many times likelier the right side becomes. Only rules that survive "
    "false-discovery control are shown."
)


def where_selectors_agree(table: Table, results: dict[str, SelectorResult]) -> str:
    by_pick = defaultdict(list)
    for name, result in results.items():
        if name not in NOT_INDEPENDENT:
            by_pick[result.ranking.pick].append(name)

    def verdict(pick: int | None, methods: list[str]) -> str:
        if pick is None:
            return f"{joined(methods)} {agreeing(len(methods), 'make')} no pick"
        return f"{joined(methods)} {agreeing(len(methods), 'pick')} {table.names[pick]}"

    verdicts = [verdict(*each) for each in sorted(by_pick.items(), key=lambda each: -len(each[1]))]
    agree = "agree" if len(by_pick) == 1 else "that make a pick agree"
    return f"The methods {agree if len(set(by_pick) - {None}) < 2 else 'differ'}: {'; '.join(verdicts)}."


def best_clusterer(results: dict[str, ClustererResult]) -> str:
    purities = {name: result.match.purity for name, result in results.items() if result.match}
    if purities:
        return (
            f"Closest to the known classes: {_best(purities)} (purity {as_figure(max(purities.values()))})."
        )
    widths = {name: result.silhouette for name, result in results.items() if not np.isnan(result.silhouette)}
    if not widths:
        return "There are too few different rows to compare groups."
    widest = max(widths.values())
    caution = " That is low: the groups shade into one another." if widest < 0.25 else ""
    return f"The most distinct groups: {_best(widths)} (silhouette {as_figure(widest)}).{caution}"


def _best(figures: dict[str, float]) -> str:
    return joined([name for name, figure in figures.items() if np.isclose(figure, max(figures.values()))])


def association(table: Table, rule: Association) -> str:
    def category(met: Condition) -> str:
        return f"{table.names[met.component]} {table.labels[met.component][met.codes[0]]}"

    return f"{' and '.join(map(category, rule.given))} → {category(rule.then)}"


def rules_found(count: int, shown: int) -> str:
    if not count:
        return "No rule between categories stands out from chance."
    surest = f" These are the {shown} surest." if count > shown else ""
    return f"{counted(count, 'rule')} {agreeing(count, 'stand')} out from chance.{surest}"
