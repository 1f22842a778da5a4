"""How the components relate to one another."""

import numpy as np
import streamlit as st

from dashboard.figures.domination import square
from dashboard.figures.results import scatter
from dashboard.ui import show
from dashboard.ui.library import Library
from dashboard.ui.visit import kept
from dashboard.views.course.pair import choose_pair
from dashboard.wording.results import relationship
from engine.analysis import Analysis
from engine.results import correlations, rows_by_group


def view(library: Library, analysis: Analysis) -> None:
    if len(analysis.table.names) < 2:
        show.caption("It takes two components to relate them.")
        return
    rows = np.arange(len(analysis.table))
    if groups := rows_by_group(analysis):
        choice = kept(f"related group {analysis.digest}")
        group = st.selectbox(
            "Section or group", list(groups), None, placeholder="Everyone", width=320, **choice
        )
        rows = rows if group is None else np.flatnonzero(np.isin(analysis.participation.rows, groups[group]))
    names, related = analysis.table.names, correlations(analysis.scores.values[rows])
    st.subheader("Correlations", anchor=False)
    show.caption("Pearson's r, over the students who have both scores: 1 is in step, and 0 is unrelated.")
    show.chart(square(names, related), "correlations", "Correlations between components")
    st.subheader("Any pair", anchor=False)
    first, second = choose_pair(analysis, "Across", "Up", key="scatter")
    show.note(relationship(names[first], names[second], float(related[first, second])), "strong")
    drawn = scatter(analysis, rows, first, second, hidden=library.visit.hide_names)
    show.chart(drawn, "scatter", "A dot for each student's two scores")
