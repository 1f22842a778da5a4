"""How the cohort did."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from dashboard.pages.course import relationships, years
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.presentation.domination import explanation
from dashboard.presentation.kit.listing import Column
from dashboard.presentation.kit.palette import colours_under
from dashboard.presentation.kit.phrases import sentences
from dashboard.presentation.kit.rounding import as_mark
from dashboard.presentation.results import result_figures, result_tables
from dashboard.presentation.results.result_sentences import (
    ACHIEVED_WEIGHT,
    outcome,
    total_label,
    where_results_come_from,
)
from engine.domination.analysis import Analysis
from engine.model.settings import Settings
from engine.results.achieved_weight import AchievedWeights, achieved_weights
from engine.results.mark_sheet import MarkSheet
from engine.results.statistics import Tally, rows_by_section, summarise, tally_of

_MOST_GROUPS_DRAWN = 40
_RATES = "Pass rates are at {}. They count the absent, but not the excused or work that awaits a mark."


def view(screen: Screen, analysis: Analysis) -> None:
    sheet, settings = screen.sheet(), analysis.settings
    outcomes, each = tally_of(sheet), summarise(sheet, settings)
    names = result_tables.names_of(each, total_label(sheet))
    show.caption(sentences(outcome(outcomes), where_results_come_from(sheet)))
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
    details: dict[str, Callable[[], None]] = {}
    if rows_by_section(sheet.cohort):
        details["By section"] = partial(_by_section, sheet, settings, names)
    if len(screen.years_of(screen.chosen)) > 1:
        details["Year by year"] = partial(years.view, screen, analysis)
    if len(analysis.table.names) > 1:
        details["How the components go together"] = partial(relationships.view, analysis)
    for title, draw in details.items():
        if (panel := st.expander(title, key=title, on_change="rerun")).open:
            with panel:
                draw()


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
    sections = rows_by_section(sheet.cohort)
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
