"""Choosing what early warning should predict."""

import re
from enum import Enum, auto

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.pages.kit.plain_file import upload_plain_file
from dashboard.pages.state.caches import remembered
from dashboard.pages.state.visit import kept
from data.tables.results_file import result_columns, results_for
from engine.domination.analysis import Analysis
from engine.model.errors import InputError
from engine.results.mark_sheet import Source, mark_sheet
from engine.warning.outcomes import Outcome, component_outcome, result_as_outcome, result_outcome

_SOUNDS_POOR = re.compile(r"fail|withdr|drop|gagal|tidak lulus|ajourn|nicht best|suspens|^f$", re.IGNORECASE)


class _Source(Enum):
    TOTAL = auto()
    FILE = auto()


def choose_outcome(analysis: Analysis, place: DeltaGenerator) -> Outcome:
    has_results = mark_sheet(analysis.cohort, analysis.settings.pass_mark).source is not Source.MEAN
    failing = "Failing the course" if has_results else "A mean under the pass mark"
    # The labels leave out the pass mark's value, so that changing it keeps the choice.
    labels: dict[_Source | str, str] = {
        _Source.TOTAL: failing,
        _Source.FILE: "A result in another file",
    }
    labels |= {name: f"Under the pass mark in {name}" for name in analysis.table.names}
    choice = place.selectbox(
        "Predict",
        list(labels),
        format_func=labels.__getitem__,
        **kept(f"outcome {analysis.cohort.id}", _Source.TOTAL, labels),
    )
    if isinstance(choice, str):
        return component_outcome(analysis, choice)
    return _from_file(analysis) if choice is _Source.FILE else result_as_outcome(analysis)


def _from_file(analysis: Analysis) -> Outcome:
    if analysis.cohort.students.is_anonymous:
        raise InputError("A file of results is joined on students' IDs. Switch off “Hide names” to use one.")
    uploaded = upload_plain_file("A file with each student's ID and result", key="results file")
    if uploaded is None:
        raise InputError("Upload a file that has each student's ID and their result, such as Pass or Fail.")
    upload, _, sheet = uploaded
    if not (columns := result_columns(sheet)):
        raise InputError("No column of that file holds results, such as Pass or Fail.")
    left, right = st.columns([1, 3])
    column = left.selectbox("Result column", columns, **kept(f"result column {upload}", columns[0]))
    results = remembered(
        lambda: results_for(analysis.cohort, sheet, column),
        "results",
        upload,
        column,
        analysis.cohort.revision,
    )
    found = sorted(set(results) - {""})
    usual = [result for result in found if _SOUNDS_POOR.search(result)]
    poor = right.multiselect(
        "Results that count as struggling",
        found,
        **kept(f"poor {upload} {columns.index(column)}", usual, found),
    )
    if not poor:
        raise InputError("Choose the results that count as struggling.")
    return result_outcome(results, poor)
