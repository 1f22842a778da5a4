"""Choosing what early warning should foretell."""

import re

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.pages.kit.plain_file import upload_plain_sheet
from dashboard.pages.state.caches import remembered
from dashboard.pages.state.visit import kept
from data.tables.results_file import result_columns, results_for
from engine.domination.analysis import Analysis
from engine.model.errors import InputError
from engine.warning.outcomes import Outcome, component_outcome, result_outcome, total_outcome

_SOUNDS_POOR = re.compile(r"fail|withdr|drop|gagal|tidak lulus|ajourn|nicht best|suspens|^f$", re.IGNORECASE)


def choose_outcome(analysis: Analysis, place: DeltaGenerator) -> Outcome:
    names, mark = analysis.table.names, f"{analysis.settings.pass_mark:g}"
    labels = [
        f"A total under {mark}",
        "A result in another file",
        *(f"Under {mark} in {name}" for name in names),
    ]
    choice = place.selectbox(
        "Foretell", range(len(labels)), 0, labels.__getitem__, **kept(f"outcome {analysis.digest}")
    )
    if choice == 1:
        return _from_file(analysis)
    return component_outcome(analysis, names[choice - 2]) if choice else total_outcome(analysis)


def _from_file(analysis: Analysis) -> Outcome:
    uploaded = upload_plain_sheet("A file with each student's ID and result", key="results file")
    if uploaded is None:
        raise InputError("Upload a file that has each student's ID and their result, such as Pass or Fail.")
    digest, sheet = uploaded
    if not (columns := result_columns(sheet)):
        raise InputError("No column of that file holds results, such as Pass or Fail.")
    left, right = st.columns([1, 3])
    column = left.selectbox("Result column", columns, **kept(f"result column {digest}"))
    results = remembered(
        lambda: results_for(analysis.cohort, sheet, column), "results", digest, column, analysis.digest
    )
    found = sorted(set(results) - {""})
    usual = [result for result in found if _SOUNDS_POOR.search(result)]
    poor = right.multiselect(
        "Results that count as struggling", found, usual, **kept(f"poor {digest} {columns.index(column)}")
    )
    if not poor:
        raise InputError("Choose the results that count as struggling.")
    return result_outcome(results, poor)
