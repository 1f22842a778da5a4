"""Intended against achieved weight, and typing in the intended ones."""

from dataclasses import replace

import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.state.screen import Library
from dashboard.presentation.results.result_figures import weights
from dashboard.presentation.results.result_sentences import ACHIEVED_WEIGHT, total_is_unofficial, weighs_most
from engine.domination.analysis import Analysis
from engine.results.totals import compute_totals


def view(library: Library, analysis: Analysis) -> None:
    totals = compute_totals(analysis)
    left, right = st.columns([2, 1], gap="medium")
    with left:
        show.note(weighs_most(totals) if totals.heaviest is None else ACHIEVED_WEIGHT)
        show.chart(weights(analysis.table.names, totals), "weights", "Intended against achieved weight")
        if totals.left_out:
            show.caption(total_is_unofficial(totals, analysis.settings.pass_mark))
        cohort_weights = [analysis.cohort.components[each].weight for each in analysis.participation.columns]
        if totals.weights_stated and None in cohort_weights:
            show.caption("A component with no stated weight counts for nothing in the total.")
    with right:
        _type_weights(library, analysis)


def _type_weights(library: Library, analysis: Analysis) -> None:
    cohort = analysis.cohort
    with st.form(f"weights {cohort.digest}"):
        st.caption("Intended weights, on any scale. Leave them all empty for equal weights.")
        typed = []
        for position, component in enumerate(cohort.components):
            name, box = st.columns(2, vertical_alignment="center")
            with name:
                show.note(component.name)
            weight = box.number_input(
                f"Weight {position + 1}",
                min_value=0.0,
                value=None if component.weight is None else float(component.weight),
                step=5.0,
                format="%g",
                label_visibility="collapsed",
                key=f"weight {position} {cohort.digest}",
            )
            typed.append(replace(component, weight=weight))
        is_saved = library.is_saved(cohort.key)
        if st.form_submit_button("Save weights" if is_saved else "Use for this visit"):
            library.edit([(cohort, replace(cohort, components=tuple(typed)))])
            st.rerun()
