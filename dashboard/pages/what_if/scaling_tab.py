"""What changes if a component is scaled? Nothing does, until it is applied as a decision."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from typing import Any

import streamlit as st

from dashboard.department import exporting
from dashboard.department.exporting import Download
from dashboard.department.typed_input import as_typed, typed_number, typed_signed_number
from dashboard.pages.kit import show
from dashboard.pages.kit.downloads import download_button
from dashboard.pages.kit.preview import before_and_after
from dashboard.pages.kit.reason_form import applying, reason_form
from dashboard.pages.kit.typed_box import typed_box
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.presentation.decisions import decision_tables
from dashboard.presentation.decisions.decision_sentences import (
    scalings_in_force,
    what_it_does,
    what_was_decided,
)
from dashboard.presentation.kit.phrases import sentences
from dashboard.presentation.results.mark_sheet_tables import by_id
from dashboard.presentation.results.result_sentences import where_results_come_from
from engine.model.binning import read_cuts
from engine.model.decisions import ScaleDecision
from engine.model.errors import InputError
from engine.results.effect import effect_of_new, matching_earlier_years
from engine.results.mark_sheet import MarkSheet
from engine.results.statistics import rows_by_marker, rows_by_section

_HOW = "Scaled marks stay within 0 to 100, and are rounded as the component's were given."


class _Way(Enum):
    ADD = "Add points"
    MULTIPLY = "Multiply"
    MATCH = "Match earlier years"
    PIECEWISE = "Stretch between marks"


def view(screen: Screen) -> None:
    (sheet,) = screen.sheets([screen.chosen])
    cohort = sheet.cohort
    answer_place = st.container()
    names = [
        name for name, unmarked in zip(cohort.component_names, cohort.unmarked, strict=True) if not unmarked
    ]
    if not names:
        show.headline("There are no scores yet, so there is nothing to scale.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        component = st.selectbox(
            "Component", names, width=240, **kept(f"scaled {cohort.id}", names[-1], names)
        )
        way = st.segmented_control(
            "How", _Way, format_func=lambda way: way.value, required=True, **kept("scaling", _Way.ADD)
        )
    with st.container(horizontal=True):
        for_everyone = _scaling(screen, sheet, way or _Way.ADD, component)
        whose = _whose(sheet)

    def scaling() -> ScaleDecision:
        return replace(for_everyone(), **whose)

    in_force = scalings_in_force(sheet.uploaded, component)
    try:
        effect = effect_of_new(sheet, [scaling()])
    except InputError as error:
        with answer_place:
            show.headline(in_force or str(error))
            show.caption(str(error) if in_force else "")
        return
    with answer_place:
        show.headline(what_it_does(effect))
    notes = [
        in_force,
        f"Tried here: {what_was_decided(scaling(), cohort)}",
        _HOW,
        where_results_come_from(effect.before),
    ]
    show.caption(sentences(*notes))
    reason_form(screen, f"scaling {cohort.id}", applying(screen, sheet, lambda: [scaling()]))
    before_and_after(effect)

    def whole_sheet() -> Download:
        listing = decision_tables.students_before_and_after(effect, by_id(cohort, cohort.students.rows))
        return exporting.sheet(screen.chosen, "scaling tried", listing, [*notes, what_it_does(effect)])

    download_button("Download the marks as tried", whole_sheet, key="scaled")


def _whose(sheet: MarkSheet) -> dict[str, Any]:
    """The scaling's marker or section, if it is for one."""
    options: dict[str, dict[str, Any]] = {"Everyone": {}}
    options |= {f"Marked by {name}": {"marker": name} for name in rows_by_marker(sheet.cohort) if name}
    options |= {f"Section {name}": {"section": name} for name in rows_by_section(sheet.cohort) if name}
    if len(options) == 1:
        return {}
    return options[
        st.selectbox(
            "For", list(options), width=260, **kept(f"scaled for {sheet.cohort.id}", "Everyone", options)
        )
    ]


def _scaling(screen: Screen, sheet: MarkSheet, way: _Way, component: str) -> Callable[[], ScaleDecision]:
    """Once a scaling is applied, the boxes start again from no change."""
    is_scaled = bool(scalings_in_force(sheet.uploaded, component))

    def typed(label: str, default: str) -> Callable[[], str]:
        return typed_box(label, f"{label} {sheet.cohort.id} {len(sheet.uploaded.decisions)}", default)

    if way is _Way.ADD:
        points = typed("Percentage points to add", "0" if is_scaled else "5")
        return lambda: ScaleDecision(component=component, add=typed_signed_number(points(), "The points"))
    if way is _Way.MULTIPLY:
        factor = typed("Multiply by", "1" if is_scaled else "1.1")
        return lambda: ScaleDecision(
            component=component, multiply=typed_number(factor() or "1", "The factor") or 0
        )
    if way is _Way.MATCH:
        years = screen.years_of(screen.chosen)
        earlier = [screen.cohort(ref) for ref in years[: years.index(screen.chosen)]]
        return lambda: matching_earlier_years(sheet.cohort, earlier, component)
    starts = sorted({sheet.pass_mark or 0, *(start for _, start in sheet.ladder)} - {0, 100})
    usual = ", ".join(map(as_typed, starts or [50]))
    marks = typed("These percentages", usual)
    become = typed("become these", usual)
    return lambda: ScaleDecision(component=component, marks=read_cuts(marks()), become=read_cuts(become()))
