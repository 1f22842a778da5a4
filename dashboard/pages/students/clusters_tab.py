"""The linked views: select students in any chart, and the table, the profile and the download follow."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard.department import browsing
from dashboard.department.typed_input import matching_labels
from dashboard.pages.kit import show
from dashboard.pages.kit.downloads import list_with_download
from dashboard.pages.state.caches import remembered
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.pages.students.splitting import choose_grouping
from dashboard.presentation.groups import group_figures, student_tables
from dashboard.presentation.groups.grouping import Grouping
from dashboard.presentation.groups.tree_figures import cluster_tree
from dashboard.presentation.kit.phrases import counted
from dashboard.presentation.results import mark_sheet_tables
from engine.domination.analysis import Analysis
from engine.domination.table import TableRows
from engine.model.student import CohortRows
from engine.numeric.arrays import Ints


def view(screen: Screen, analysis: Analysis) -> None:
    visit, answer_place = screen.visit, st.container()
    grouping = choose_grouping(analysis)
    with answer_place:
        show.headline(grouping.explanation)
    show.table(student_tables.clusters(grouping))

    st.subheader("Select students", anchor=False)
    left, middle, right = st.columns([2, 3, 2], vertical_alignment="bottom")
    lasso = left.segmented_control(
        "Select by",
        [True, False],
        format_func=lambda lasso: "Lasso" if lasso else "Click",
        required=True,
        **kept("lasso", True),
    )
    search_key = f"find {analysis.cohort.id} {visit.hide_names}"
    search = middle.text_input("Find a student", placeholder="Part of a name or ID", **kept(search_key, ""))
    # A selection is kept by neutral label, and so outlasts other settings, and names being hidden or shown.
    labels = remembered(
        lambda: np.array(browsing.neutral_labels(screen.desk, analysis.cohort)),
        "labels",
        analysis.cohort.id,
        analysis.cohort.revision,
    )
    selection_key, selected = f"selection {analysis.cohort.id}", None
    if search.strip():
        selected = TableRows(np.flatnonzero(matching_labels(analysis.student_labels, search)))
    elif (kept_labels := visit.kept.get(selection_key)) is not None:
        selected = analysis.table_rows(CohortRows(np.flatnonzero(np.isin(labels, kept_labels))))

    def select(rows: Ints | None) -> None:
        visit.kept[selection_key] = None if rows is None else labels[analysis.cohort_rows(TableRows(rows))]
        visit.kept[search_key] = ""

    right.button("Clear selection", on_click=select, args=(None,), disabled=selected is None)
    _dots(
        grouping,
        selected,
        lambda points: select(np.array([point[0] for point in points])),
        bool(lasso),
    )
    _members(screen, grouping, selected)

    st.subheader("Profiles", anchor=False)
    show.chart(group_figures.profiles(grouping, selected), "profiles", "Each cluster's mean scores")
    st.subheader("How the groups arise", anchor=False)
    show.caption("Click a circle to select its students.")

    def select_branches(points: list[Any]) -> None:
        chosen = [cluster for point in points for cluster in point]
        select(np.flatnonzero(np.isin(grouping.clustering.membership, chosen)))

    show.chart(cluster_tree(grouping), f"tree {_mark(selected)}", "The tree of groups", select_branches)
    st.subheader("Every score", anchor=False)
    sampled = len(analysis.table) > group_figures.MOST_IN_HEAT_MAP
    who = (
        f"each of {group_figures.MOST_IN_HEAT_MAP:,} students taken at random" if sampled else "each student"
    )
    show.caption(f"A row for {who}, by cluster and then from the lowest mean score down to the highest.")
    show.chart(group_figures.heat_map(grouping), "heat map", "Every student's scores")


def _mark(selected: TableRows | None) -> int:
    """A part of a chart's key, so that it forgets its own selection and the same can be made again."""
    return 0 if selected is None else hash(selected.tobytes())


def _dots(grouping: Grouping, selected: TableRows | None, on_select: Any, lasso: bool) -> None:
    views = {
        "A dot for each student": group_figures.dots_by_cluster,
        "Map of the students": group_figures.student_map,
    }
    for number, (column, (about, draw)) in enumerate(
        zip(st.columns(2, gap="medium"), views.items(), strict=True)
    ):
        with column:
            drawn = draw(grouping, selected, lasso=lasso)
            show.chart(drawn, f"dots {number} {_mark(selected)}", about, on_select)


def _members(screen: Screen, grouping: Grouping, selected: TableRows | None) -> None:
    everyone = len(grouping.analysis.table)
    rows = grouping.analysis.table.rows if selected is None else selected
    count = (
        f"All {counted(everyone, 'student')}"
        if selected is None
        else f"{len(rows):,} of {everyone:,} selected"
    )
    show.note(count, "strong")
    listing = student_tables.members(grouping, rows)
    list_with_download(screen, listing, "students", empty="No student matches.")
    if len(rows) == 1:
        with st.container(border=True):
            cluster = grouping.labels[grouping.clustering.membership[rows[0]]]
            show.note(f"{listing.columns[0].values[0]}, in {cluster}", "strong")
            show.note(
                mark_sheet_tables.one_students_result(screen.sheet(), grouping.analysis.cohort_rows(rows)[0])
            )
            show.table(student_tables.card(grouping, rows))
