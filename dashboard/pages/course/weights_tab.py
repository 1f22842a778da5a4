"""Intended against achieved weight, and typing in the intended ones."""

from dataclasses import replace

import streamlit as st

from dashboard.department import editing
from dashboard.department.typed_input import as_typed, typed_number
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import entered
from dashboard.presentation.results.result_figures import weights
from dashboard.presentation.results.result_sentences import ACHIEVED_WEIGHT, total_is_unofficial, weighs_most
from engine.domination.analysis import Analysis
from engine.results.totals import compute_totals


def view(screen: Screen, analysis: Analysis) -> None:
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
        _type_weights(screen, analysis)


def _type_weights(screen: Screen, analysis: Analysis) -> None:
    ref, components = screen.chosen, analysis.cohort.components
    keys = [f"weight {each.id} {ref.entry.revision}" for each in components]

    def save() -> None:
        typed = (typed_number(entered(key), "A weight") for key in keys)
        editing.edit(
            screen.desk,
            ref,
            components=[replace(each, weight=weight) for each, weight in zip(components, typed, strict=True)],
        )

    with st.form(f"weights {ref.id} {ref.entry.revision}"):
        st.caption("Intended weights, on any scale. Leave them all empty for equal weights.")
        for position, (component, key) in enumerate(zip(components, keys, strict=True), 1):
            name, box = st.columns(2, vertical_alignment="center")
            with name:
                show.note(component.name)
            box.text_input(
                f"Weight {position}", as_typed(component.weight), label_visibility="collapsed", key=key
            )
        st.form_submit_button("Save weights", on_click=screen.visit.action(save))
