"""The linked views: select students anywhere, and the table, the profile and the download follow."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.kit.downloads import list_with_download
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.pages.students.selection import Selection
from dashboard.pages.students.splitting import choose_grouping
from dashboard.presentation.groups import group_figures, group_sentences, student_tables
from dashboard.presentation.groups.grouping import Grouping
from dashboard.presentation.groups.tree_figures import cluster_tree
from dashboard.presentation.kit.phrases import counted, sentences
from dashboard.presentation.results import mark_sheet_tables
from engine.domination.analysis import Analysis
from engine.domination.table import TableRows

_LEFT_OUT_NAMED = 5


def view(screen: Screen, analysis: Analysis) -> None:
    answer_place, selection = st.container(), Selection(screen, analysis)
    grouping = choose_grouping(analysis)
    with answer_place:
        show.headline(grouping.explanation)
    _groups(grouping, selection)

    left, middle, right = st.columns([2, 3, 2], vertical_alignment="bottom")
    tools = {True: "Lasso", False: "Click"}
    lasso = left.segmented_control(
        "Select dots by", list(tools), format_func=tools.__getitem__, required=True, **kept("lasso", True)
    )
    middle.text_input("Find a student", placeholder="Part of a name or ID", **kept(selection.search_key, ""))
    selected = selection.rows
    right.button("Clear selection", on_click=selection.clear, disabled=selected is None)
    _dots(grouping, selection, lasso=bool(lasso))
    _members(screen, grouping, selection)

    st.subheader("Each group's mean scores", anchor=False)
    show.chart(group_figures.profiles(grouping, selected), "profiles", "Each group's mean scores")
    st.subheader("How the groups arise", anchor=False)
    show.caption("Click a circle to select its students.")

    def select_branches(points: list[Any]) -> None:
        selection.select(
            np.flatnonzero(
                np.isin(grouping.clustering.membership, [each for point in points for each in point])
            )
        )

    tree = cluster_tree(grouping, _wholly_selected(grouping, selected))
    show.chart(tree, f"tree {_mark(selected)}", "The tree of groups", select_branches)
    st.subheader("Every score", anchor=False)
    sampled = len(analysis.table) > group_figures.MOST_IN_HEAT_MAP
    who = (
        f"each of {group_figures.MOST_IN_HEAT_MAP:,} students taken at random" if sampled else "each student"
    )
    show.caption(f"A row for {who}, by group and then from the lowest mean score down to the highest.")
    show.chart(group_figures.heat_map(grouping), "heat map", "Every student's scores")


def _wholly_selected(grouping: Grouping, selected: TableRows | None) -> list[int]:
    clustering = grouping.clustering
    return (
        []
        if selected is None
        else [each for each in range(len(clustering)) if np.isin(clustering.members(each), selected).all()]
    )


def _groups(grouping: Grouping, selection: Selection) -> None:
    marked = _wholly_selected(grouping, selection.rows)
    parts = zip(
        grouping.names,
        grouping.labels,
        group_figures.cluster_colours(grouping),
        grouping.clustering.sizes,
        grouping.descriptions,
        strict=True,
    )
    rows = [
        {
            "name": name,
            "rule": rule if grouping.has_rules else "",
            "colour": colour,
            "students": f"{size:,}",
            "description": description,
            "is_selected": number in marked,
        }
        for number, (name, rule, colour, size, description) in enumerate(parts)
    ]
    if (opened := show.links(show.fragment("groups", rows), "groups")) is not None:
        selection.select(grouping.clustering.members(int(opened)))
        st.rerun()
    show.caption(
        "Click a group to select its students. Hold Shift to add to a selection, here or in the charts."
    )


def _mark(selected: TableRows | None) -> int:
    """A part of a chart's key, so that it forgets its own selection and the same can be made again."""
    return 0 if selected is None else hash(selected.tobytes())


def _dots(grouping: Grouping, selection: Selection, *, lasso: bool) -> None:
    views, selected = (
        {
            "A dot for each student": group_figures.dots_by_cluster,
            "Map of the students": group_figures.student_map,
        },
        selection.rows,
    )
    for number, (column, (about, draw)) in enumerate(
        zip(st.columns([4, 3], gap="medium"), views.items(), strict=True)
    ):
        with column:
            drawn = draw(grouping, selected, lasso=lasso)
            show.chart(
                drawn,
                f"dots {number} {_mark(selected)}",
                about,
                lambda points: selection.select(np.array([point[0] for point in points])),
            )


def _members(screen: Screen, grouping: Grouping, selection: Selection) -> None:
    analysis, students, selected = grouping.analysis, selection.students, selection.rows
    everyone = len(analysis.table)
    rows = analysis.table.rows if selected is None else selected
    show.note(
        f"All {counted(everyone, 'student')}"
        if selected is None
        else f"{len(rows):,} of {everyone:,} selected",
        "strong",
    )
    left_out = [] if students is None else np.setdiff1d(students, analysis.participation.rows).tolist()
    show.paragraphs(
        sentences(
            group_sentences.why_left_out(analysis, row),
            mark_sheet_tables.one_students_result(screen.sheet(), row),
        )
        for row in left_out[:_LEFT_OUT_NAMED]
    )
    listing = student_tables.members(grouping, rows)
    list_with_download(
        screen, listing, "students", empty="Nobody in a group matches." if left_out else "No student matches."
    )
    if len(rows) == 1:
        with st.container(border=True):
            show.note(
                f"{listing.columns[0].values[0]}: {grouping.names[grouping.clustering.membership[rows[0]]]}",
                "strong",
            )
            show.note(mark_sheet_tables.one_students_result(screen.sheet(), analysis.cohort_rows(rows)[0]))
            show.table(student_tables.card(grouping, rows))
