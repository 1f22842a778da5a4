"""The ranking, the matrix, and the categories of any pair."""

import streamlit as st

from dashboard.pages.course.pair import choose_pair
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.presentation.domination import domination_figures, explanation, headlines
from dashboard.presentation.kit.phrases import sentences
from engine.domination.analysis import Analysis
from engine.domination.mdds import inclusions


def view(screen: Screen, analysis: Analysis) -> None:
    if not headlines.why_no_result(analysis):
        _rankings(analysis)
        st.subheader("Domination matrix", anchor=False)
        show.caption(
            sentences(
                explanation.MATRIX,
                "" if analysis.mdds.pick is None else "The framed cell gives the pick its degree.",
            )
        )
        show.chart(domination_figures.matrix(analysis), "matrix", "The domination matrix")
        _pair(analysis)
    st.subheader("Students in each category", anchor=False)
    show.chart(
        domination_figures.students_per_category(analysis.table), "per category", "Students in each category"
    )
    with st.expander("How to read this"):
        show.paragraphs(explanation.HOW_TO_READ)


def _rankings(analysis: Analysis) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Ranked by degree", anchor=False)
        show.chart(
            domination_figures.degrees(analysis), "degrees", "Components ranked by degree, against chance"
        )
    with right:
        st.subheader("Ranked by separation", anchor=False)
        if analysis.separation.order:
            show.chart(
                domination_figures.separations(analysis), "separations", "Components ranked by separation"
            )
            show.paragraphs(explanation.passed_over(analysis), "caption")
        else:
            show.caption(headlines.best_separator(analysis))


def _pair(analysis: Analysis) -> None:
    st.subheader("Behind a cell of the matrix", anchor=False)
    inner, outer = choose_pair(analysis, "The category in", "settles the category in", key="pair")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        show.chart(
            domination_figures.pair(analysis.table, inner=inner, outer=outer),
            "pair",
            "Students by pair of categories",
        )
    with right:
        show.note(explanation.about_pair(analysis, inner=inner, outer=outer), "strong")
        found = inclusions(analysis.table, outer=outer, inner=inner)
        show.paragraphs(explanation.inclusion(analysis, each) for each in found)
        show.caption(explanation.cluster_sizes(analysis, outer))
        show.caption("A frame marks a column whose students all lie in one row.")
