"""How the cohort did."""

import numpy as np
import streamlit as st

from dashboard.pages.course import rules_tab
from dashboard.pages.kit import show
from dashboard.pages.kit.downloads import list_with_download
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.presentation.domination import explanation
from dashboard.presentation.kit.listing import Column
from dashboard.presentation.kit.palette import colours_under
from dashboard.presentation.kit.phrases import sentences
from dashboard.presentation.kit.rounding import as_mark
from dashboard.presentation.results import mark_sheet_tables, result_figures, result_tables
from dashboard.presentation.results.result_sentences import (
    ACHIEVED_WEIGHT,
    outcome,
    total_label,
    where_results_come_from,
)
from engine.domination.analysis import Analysis
from engine.model.settings import Settings
from engine.model.student import CohortRows
from engine.results.achieved_weight import AchievedWeights, achieved_weights
from engine.results.mark_sheet import MarkSheet, Source
from engine.results.offer import offer_for
from engine.results.statistics import Tally, rows_by_section, summarise, tally_of

_MOST_GROUPS_DRAWN = 40
_RATES = "Pass rates are at {}. They count the absent, but not the excused or work that awaits a mark."


def view(screen: Screen, analysis: Analysis) -> None:
    sheet, settings = screen.sheet(), analysis.settings
    outcomes, each = tally_of(sheet), summarise(sheet, settings)
    names = result_tables.names_of(each, total_label(sheet))
    show.caption(sentences(outcome(outcomes), where_results_come_from(sheet)))
    if (
        sheet.source is Source.MEAN
        and screen.may_change(screen.chosen)
        and not (sheet.cohort.rules or offer_for(sheet))
    ):
        rules_tab.offer_equal_weights(screen)
    _who_needs_a_look(screen, sheet)
    _grades_and_weights(outcomes, achieved_weights(sheet))

    st.subheader("Each component", anchor=False)
    show.table(result_tables.statistics(each, names))
    show.caption(
        sentences(
            "Scores are percentages.",
            "" if sheet.pass_mark is None else _RATES.format(as_mark(sheet.pass_mark)),
            explanation.who_took_part(analysis)[-1],
        )
    )
    left, right = st.columns(2, gap="medium", vertical_alignment="bottom")
    with left:
        show.chart(
            result_figures.distributions(each, names.texts, sheet.pass_mark),
            "boxes",
            "Each component's spread",
        )
    with right:
        chosen = each[_choose(names, "Look closer at", f"closer {analysis.cohort.id}")]
        drawn = result_figures.histogram(
            chosen.scores,
            chosen.binning,
            rounded=settings.round_scores,
            colours=colours_under(settings, chosen.name),
        )
        show.chart(drawn, "histogram", "The chosen component's scores")
    st.subheader("Share in each category", anchor=False)
    for sharing_cuts in result_tables.by_binning(each[:-1]).values():
        show.table(result_tables.category_shares(sharing_cuts, result_tables.names_of(sharing_cuts)))
    _by_section(sheet, settings, names)


def _who_needs_a_look(screen: Screen, sheet: MarkSheet) -> None:
    """In progress, those on course to fail; at the end, those whose result needs a decision."""
    rows = sheet.undecided
    title = "Results that need a decision"
    if sheet.progress.is_under_way:
        at_risk = np.flatnonzero(sheet.on_course_to_fail)
        rows = CohortRows(
            at_risk[np.argsort(-np.nan_to_num(sheet.needs[at_risk], nan=np.inf), kind="stable")]
        )
        title = "On course to fail"
    if len(rows):
        st.subheader(title, anchor=False)
        list_with_download(screen, mark_sheet_tables.outcomes(sheet, rows), title.lower())


def _grades_and_weights(outcomes: Tally, weights: AchievedWeights | None) -> None:
    if not (outcomes.grades or weights):
        return
    places = st.columns(2, gap="medium")
    if outcomes.grades:
        with places[0]:
            st.subheader("Grades", anchor=False)
            show.chart(result_figures.grade_bars(outcomes), "grades", "The students with each grade")
    if weights:
        with places[bool(outcomes.grades)]:
            st.subheader("What decides the total", anchor=False)
            show.chart(result_figures.weights(weights), "weights", "Intended against achieved weight")
            show.caption(ACHIEVED_WEIGHT)


def _choose(names: Column, label: str, key: str) -> int:
    texts = names.texts
    position: int = st.selectbox(
        label,
        range(len(texts)),
        format_func=texts.__getitem__,
        **kept(key, len(texts) - 1, range(len(texts))),
    )
    return position


def _by_section(sheet: MarkSheet, settings: Settings, names: Column) -> None:
    if not (sections := rows_by_section(sheet.cohort)):
        return
    st.subheader("By section", anchor=False)
    position = _choose(names, "Compare the sections in", f"groups {sheet.cohort.id}")
    each, labels = (
        [summarise(sheet, settings, rows)[position] for rows in sections.values()],
        result_tables.group_names(sections),
    )
    show.table(result_tables.statistics(each, labels))
    if len(sections) <= _MOST_GROUPS_DRAWN:
        show.chart(
            result_figures.distributions(each, labels.texts, sheet.pass_mark),
            "group boxes",
            "Each group's spread",
        )
    if each[0].name is not None:
        show.table(result_tables.category_shares(each, labels))
