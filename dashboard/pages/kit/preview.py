"""Results before and after a decision."""

import streamlit as st

from dashboard.pages.kit import show
from dashboard.presentation.decisions import decision_tables
from dashboard.presentation.results import mark_sheet_tables, result_figures
from engine.results.effect import Effect


def before_and_after(effect: Effect) -> None:
    before = effect.before
    after = effect.after
    left, middle, right = st.container(key="preview").columns([3, 3, 2], gap="medium")
    for column in effect.columns[:1] if effect.marks_changed > 1 else ():
        with left:
            old, new = (sheet.cohort.scores[:, column] for sheet in (before, after))
            title = f"{before.cohort.component_names[column]} (%)"
            show.chart(
                result_figures.before_and_after(old, new, title),
                "scaled scores",
                "The scores before and after",
            )
        if before.has_results:
            with middle:
                title = "Total, with the pass mark dashed"
                drawn = result_figures.before_and_after(before.totals, after.totals, title, before.pass_mark)
                show.chart(drawn, "scaled totals", "The totals before and after")
            with right:
                show.table(decision_tables.before_and_after(effect))
    if len(effect.changed):
        st.subheader("Who changes grade or result", anchor=False)
        rows = mark_sheet_tables.by_id(before.cohort, effect.changed)
        show.long_table(decision_tables.students_before_and_after(effect, rows))
