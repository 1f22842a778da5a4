"""Students and scores that someone may want to act on."""

import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.state.screen import Library
from dashboard.pages.state.visit import kept
from dashboard.presentation.groups import student_tables
from dashboard.presentation.groups.group_sentences import to_act_on
from dashboard.presentation.results.result_sentences import total_is_unofficial
from engine.domination.analysis import Analysis
from engine.findings.single_scores import just_under_a_cut, surprising_scores
from engine.results.totals import compute_totals


def view(library: Library, analysis: Analysis) -> None:
    hidden, answer_place = library.visit.hide_names, st.container()
    absent, surprising = student_tables.absences(analysis, hidden=hidden), surprising_scores(analysis)
    totals = compute_totals(analysis)
    failing = student_tables.under_the_pass_mark(analysis, totals, hidden=hidden)
    st.subheader("Under the pass mark", anchor=False)
    show.caption(total_is_unofficial(totals, analysis.settings.pass_mark))
    show.long_table(failing, file_name="under-the-pass-mark.csv")

    st.subheader("Absent scores", anchor=False)
    show.long_table(absent, file_name="absent-scores.csv")

    st.subheader("Scores out of character", anchor=False)
    show.caption("Far from what the student's other scores suggest: an entry error, perhaps, or a bad day.")
    listing = student_tables.flagged_scores(analysis, surprising, "Expected", hidden=hidden)
    show.long_table(listing, file_name="surprising-scores.csv")

    st.subheader("Just under a cut", anchor=False)
    margin = st.number_input("Points under the cut", 0.5, 10.0, 1.0, 0.5, "%g", width=220, **kept("under"))
    near = just_under_a_cut(analysis, margin)
    show.long_table(
        student_tables.flagged_scores(analysis, near, "Cut", hidden=hidden), file_name="under-a-cut.csv"
    )
    with answer_place:
        show.headline(to_act_on(len(failing), len(absent), len(surprising), len(near)))
