"""How the cohort did, and who is on a borderline."""

import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.kit.downloads import list_with_download
from dashboard.pages.kit.number_box import kept_number
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.presentation.groups import student_tables
from dashboard.presentation.kit.listing import Column
from dashboard.presentation.kit.phrases import counted
from dashboard.presentation.results import result_figures, result_tables
from dashboard.presentation.results.result_sentences import outcome, total_is_unofficial
from engine.domination.analysis import Analysis
from engine.results.statistics import Statistics, rows_by_section, summarise
from engine.results.totals import USUAL_MARGIN, Totals, borderlines, compute_totals

_MOST_GROUPS_DRAWN = 40


def view(screen: Screen, analysis: Analysis) -> None:
    totals, settings = compute_totals(analysis), analysis.settings
    each = summarise(analysis, totals)
    names = [result_tables.name_of(figures) for figures in each]
    show.note(outcome(each[-1], totals, settings.pass_mark), "strong")
    show.table(result_tables.statistics(each))
    show.caption("Rates and shares are over the whole class list. Absent includes excused.")

    st.subheader("Distributions", anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        show.chart(
            result_figures.distributions(each, names, settings.pass_mark), "boxes", "Each component's spread"
        )
    with right:
        chosen = each[_choose(names, "Look closer at", f"closer {analysis.cohort.id}")]
        drawn = result_figures.histogram(chosen.scores, chosen.binning, rounded=settings.round_scores)
        show.chart(drawn, "histogram", "The chosen component's scores")
    st.subheader("Share in each category", anchor=False)
    for sharing_cuts in result_tables.by_binning(each).values():
        show.table(result_tables.category_shares(sharing_cuts))
    _by_group(analysis, totals, names)


def _choose(names: list[str], label: str, key: str) -> int:
    position: int = st.selectbox(
        label,
        range(len(names)),
        format_func=names.__getitem__,
        **kept(key, len(names) - 1, range(len(names))),
    )
    return position


def _by_group(analysis: Analysis, totals: Totals, names: list[str]) -> None:
    if not (groups := rows_by_section(analysis.cohort)):
        return
    st.subheader("By section or group", anchor=False)
    position = _choose(names, "Compare the groups in", f"groups {analysis.cohort.id}")
    each: list[Statistics] = [summarise(analysis, totals, rows)[position] for rows in groups.values()]
    labels: Column = result_tables.group_names(groups)
    show.table(result_tables.statistics(each, labels))
    if len(groups) <= _MOST_GROUPS_DRAWN:
        drawn = result_figures.distributions(each, labels.texts, analysis.settings.pass_mark)
        show.chart(drawn, "group boxes", "Each group's spread")
    show.table(result_tables.category_shares(each, labels))


def view_borderlines(screen: Screen, analysis: Analysis) -> None:
    totals = compute_totals(analysis)
    label = "Points either side of the pass mark or a cut"
    margin = kept_number(label, USUAL_MARGIN, key="margin", width=320)
    near = borderlines(analysis, totals, margin)
    st.subheader(f"On a borderline: {counted(len({each.row for each in near}), 'student')}", anchor=False)
    show.caption(total_is_unofficial(totals, analysis.settings.pass_mark))
    list_with_download(screen, student_tables.borderlines(analysis, near), "borderlines")
    st.subheader(f"Incomplete: {counted(int(totals.incomplete.sum()), 'student')}", anchor=False)
    show.caption("They lack a score in a component that has weight, and so have no total.")
    list_with_download(screen, student_tables.incomplete(analysis, totals), "incomplete")
