"""Choosing how the students are grouped."""

import streamlit as st

from dashboard.pages.state.caches import remembered
from dashboard.pages.state.visit import kept
from dashboard.presentation.groups.grouping import Grouping, by_component, by_method, by_rules
from engine.domination.analysis import Analysis
from engine.groups.clusterers import CLUSTERERS, suggest_groups
from engine.groups.clustering import MOST_GROUPS
from engine.groups.comparison import RULE_TREE

_ANY = "Any component"
_USUAL_GROUPS = 4
_HELP = (
    "The first choices split on one component's categories. A rule tree splits again and again, into as many "
    "groups as you ask for. k-modes, k-means and EM are standard methods that use all components at once."
)


def choose_grouping(analysis: Analysis) -> Grouping:
    picks = {"MDDS pick": analysis.mdds.pick, "Best separator": analysis.separation.pick}
    picks = {name: component for name, component in picks.items() if component is not None}
    usual = next((name for name, component in picks.items() if component == analysis.split_on), _ANY)
    left, right = st.columns([3, 1], vertical_alignment="bottom")
    ways = [*picks, _ANY, RULE_TREE, *CLUSTERERS]
    way = left.segmented_control(
        "Split by", ways, default=usual, required=True, help=_HELP, **kept(f"split {analysis.digest}")
    )
    if way in picks:
        return by_component(analysis, picks[way])
    with right:
        if way == _ANY:
            names = analysis.table.names
            name = st.selectbox(
                "Component", names, analysis.split_on or 0, **kept(f"split on {analysis.digest}")
            )
            return by_component(analysis, None if analysis.split_on is None else names.index(name))
        if way == RULE_TREE:
            groups = st.number_input("Groups", 1, MOST_GROUPS, _USUAL_GROUPS, **kept("rule groups"))
            return remembered(lambda: by_rules(analysis, groups), RULE_TREE, analysis.digest, groups)
        suggested = remembered(lambda: suggest_groups(analysis.table), "suggested", analysis.digest)
        groups = choose_cluster_count(suggested, analysis.digest)
    return remembered(lambda: by_method(analysis, way, groups), way, analysis.digest, groups)


def choose_cluster_count(suggested: int, digest: str) -> int:
    label = f"Clusters ({suggested} suggested)"
    groups: int = st.number_input(label, 1, MOST_GROUPS, suggested, width=220, **kept(f"clusters {digest}"))
    return groups
