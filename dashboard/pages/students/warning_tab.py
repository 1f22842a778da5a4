"""Learn from a finished year who struggled, and list those like them in this one."""

import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.kit.downloads import list_with_download
from dashboard.pages.state.caches import remembered
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.pages.students.outcome_choice import choose_outcome
from dashboard.presentation.groups.tree_figures import warning_tree
from dashboard.presentation.kit.phrases import NO_YEAR, counted
from dashboard.presentation.warning import warning_sentences
from dashboard.presentation.warning.warning_tables import may_need_help, warning_against_a_guess
from engine.domination.analysis import Analysis
from engine.model.errors import InputError
from engine.model.identity import name_key
from engine.warning.decision_tree import CRITERIA, EarlyWarning, learn_warning

_CRITERION = "criterion"


def view(screen: Screen, analysis: Analysis) -> None:
    answer_place = st.container()
    try:
        past, warning, left_out = _learn(screen, analysis)
    except InputError as error:
        with answer_place:
            show.headline(str(error))
        return
    with answer_place:
        show.headline(warning_sentences.verdict(warning))
    if warning.beats_a_guess:
        _who(screen, analysis, past, warning)
    st.subheader("The tree", anchor=False)
    show.caption(warning_sentences.learned_from(past.cohort.title, warning.tree.students, left_out))
    show.chart(warning_tree(warning), "warning tree", "The decision tree")
    show.paragraphs(map(warning_sentences.leaf_sentence, warning.leaves))
    st.subheader("How far to trust it", anchor=False)
    show.table(warning_against_a_guess(warning))
    show.caption(warning_sentences.MEASURES)
    with st.expander("How this is worked out"):
        label = (
            "A tree asks the question that leaves its two sides least mixed. "
            "The two usual measures seldom differ:"
        )
        st.radio(
            label,
            list(CRITERIA),
            format_func=str.capitalize,
            horizontal=True,
            **kept(_CRITERION, next(iter(CRITERIA))),
        )


def _learn(screen: Screen, analysis: Analysis) -> tuple[Analysis, EarlyWarning, int]:
    years = {ref.year or NO_YEAR: ref for ref in screen.years_of(screen.chosen)}
    year_before = list(years)[max(list(years.values()).index(screen.chosen) - 1, 0)]
    left, middle = st.columns([1, 2])
    year = left.selectbox(
        "Learn from", list(years), **kept(f"learn from {analysis.cohort.id}", year_before, years)
    )
    past = screen.analysis(years[year])
    criterion = screen.visit.kept.get(_CRITERION, next(iter(CRITERIA)))
    outcome = choose_outcome(past, middle)

    # A component that this year has not reached yet would make every student look absent.
    now = {name_key(name) for name in analysis.table.names}
    names = [name for name in past.table.names if name_key(name) in now and (name,) != outcome.made_from]
    if not names:
        raise InputError(
            "No other component has scores in both years. If they were renamed, match them on the Data page."
        )
    in_progress = name_key(past.table.names[-1]) not in now
    so_far = names if in_progress else names[: max(len(past.table.names) // 3, 1)]
    inputs = st.multiselect(
        "Components known so far",
        names,
        **kept(f"inputs {past.cohort.id} {analysis.cohort.id}", so_far, names),
    )
    inputs = [name for name in names if name in inputs]
    warning = remembered(
        lambda: learn_warning(past.cohort, inputs, outcome, criterion=criterion),
        *("warning", past.cache_key, inputs, criterion, outcome.made_from),
        *(outcome.struggled.tobytes(), outcome.known.tobytes()),
    )
    return past, warning, int((~outcome.known).sum())


def _who(screen: Screen, analysis: Analysis, past: Analysis, warning: EarlyWarning) -> None:
    listing = may_need_help(analysis.cohort, warning)
    st.subheader(f"May need help: {counted(len(listing), 'student')}", anchor=False)
    same_year = (
        " These are the students that the tree learned from." if past.cohort.id == analysis.cohort.id else ""
    )
    show.caption(f"In {analysis.cohort.title}. {warning_sentences.CAUTION}{same_year}")
    list_with_download(screen, listing, "may need help")
