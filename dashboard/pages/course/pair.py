"""Choosing two different components, starting from the pair behind the pick."""

import streamlit as st

from dashboard.pages.state.visit import kept
from engine.domination.analysis import Analysis
from engine.domination.mdds import partner


def choose_pair(
    analysis: Analysis, first_label: str, second_label: str, *, key: str, usual: tuple[int, int] | None = None
) -> tuple[int, int]:
    names = analysis.table.names
    usual_second = next(each for each in (analysis.mdds.pick, analysis.split_on, 1) if each is not None)
    usual_first = partner(analysis.table, usual_second)
    usual_first, usual_second = usual or (usual_first, usual_second)
    key = f"{key} {analysis.cohort.id}"
    left, right = st.columns(2)
    first = left.selectbox(first_label, names, **kept(f"{key} first", names[usual_first], names))
    others = [name for name in names if name != first]
    start = names[usual_second] if names[usual_second] in others else others[0]
    second = right.selectbox(second_label, others, **kept(f"{key} second", start, others))
    return names.index(first), names.index(second)
