"""Learn from a finished year who struggled, and list those most at risk in this one."""

import streamlit as st

from dashboard.department import exporting
from dashboard.department.exporting import Download
from dashboard.department.warning import warn_every_course
from dashboard.pages.kit import show
from dashboard.pages.kit.downloads import download_button, list_with_download
from dashboard.pages.state.caches import remembered
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.pages.students.outcome_choice import choose_outcome
from dashboard.presentation.groups.tree_figures import warning_tree
from dashboard.presentation.kit.phrases import NO_YEAR, counted, sentences
from dashboard.presentation.warning import warning_sentences
from dashboard.presentation.warning.warning_tables import may_need_help, warning_against_a_guess
from engine.domination.analysis import Analysis
from engine.model.errors import InputError
from engine.warning.decision_tree import CRITERIA, explaining_tree
from engine.warning.known_work import known_so_far, shared_components
from engine.warning.outcomes import result_as_outcome
from engine.warning.risk import EarlyWarning, learn_warning

_CRITERION = "criterion"


def view(screen: Screen, analysis: Analysis) -> None:
    answer_place = st.container()
    if len(screen.of_the_year) > 1 and st.toggle(
        "One list for every course of this year", **kept("warn all", False)
    ):
        with answer_place:
            show.headline(
                "Each course learns from its year before, on the marks known so far, who fails or leaves."
            )
        _every_course(screen)
        return
    try:
        warning = _learn(screen)
    except InputError as error:
        with answer_place:
            show.headline(str(error))
        return
    with answer_place:
        show.headline(warning_sentences.verdict(warning.accuracy))
    if warning.accuracy.beats_a_guess:
        _who(screen, warning)
    _why(screen, warning)
    st.subheader("How far to trust it", anchor=False)
    show.table(warning_against_a_guess(warning.accuracy))
    show.caption(warning_sentences.MEASURES)


def _learn(screen: Screen) -> EarlyWarning:
    refs = screen.years_of(screen.chosen)
    years = [ref.year or NO_YEAR for ref in refs]
    left, middle = st.columns([1, 2])
    year_before = years[max(refs.index(screen.chosen) - 1, 0)]
    position = years.index(
        left.selectbox("Learn from", years, **kept(f"learn from {screen.chosen.id}", year_before, years))
    )
    outcome = choose_outcome(screen, refs[position], middle)
    past, now = screen.sheets([refs[position], screen.chosen])
    if not (names := shared_components(past.cohort, now.cohort)):
        raise InputError(
            "No component has scores in both years. If they were renamed, match them on the Data page."
        )
    chosen = st.multiselect(
        "Components known so far",
        names,
        **kept(f"inputs {past.cohort.id} {now.cohort.id}", known_so_far(past.cohort, now), names),
    )
    inputs = [name for name in names if name in chosen]
    return remembered(
        lambda: learn_warning(past, inputs, outcome.of, screen.sheets(refs[position + 1 :])),
        *("warning", inputs, outcome.key, *screen.depending_on(refs[position:])),
    )


def _who(screen: Screen, warning: EarlyWarning) -> None:
    (sheet,) = screen.sheets([screen.chosen])
    cohort = sheet.cohort
    risks = warning.risks_in(cohort)
    st.subheader(f"May need help: {counted(int(risks.flagged.sum()), 'student')}", anchor=False)
    same_year = (
        "These are the students that it learned from." if warning.learned_from.cohort.id == cohort.id else ""
    )
    show.caption(
        sentences(
            f"In {cohort.title}, the most urgent first.",
            warning_sentences.CAUTION,
            same_year,
            "" if sheet.progress.is_under_way else warning_sentences.ALREADY_MARKED,
            warning_sentences.still_being_marked(risks),
        )
    )
    everyone = st.toggle("List every student", **kept("warn everyone", False))
    list_with_download(screen, may_need_help([risks], everyone=everyone), "may need help")


def _why(screen: Screen, warning: EarlyWarning) -> None:
    st.subheader("Who struggled before", anchor=False)
    show.caption(warning_sentences.learned_from(warning))
    usual = next(iter(CRITERIA))
    tree = explaining_tree(warning.learned_from, warning.outcome, screen.visit.kept.get(_CRITERION, usual))
    show.chart(warning_tree(tree), "warning tree", "A tree of who struggled")
    with st.expander("How this is worked out"):
        st.radio(
            "A logistic regression gives the risks, and this tree explains them. "
            "It asks the question that leaves its two sides least mixed, by either of two usual measures:",
            list(CRITERIA),
            format_func=str.capitalize,
            horizontal=True,
            **kept(_CRITERION, usual),
        )


def _every_course(screen: Screen) -> None:
    refs = screen.of_the_year
    warnings = remembered(
        lambda: warn_every_course(screen.sheets(screen.refs), screen.chosen.year, result_as_outcome),
        *("warnings", screen.chosen.year, *screen.depending_on(screen.refs)),
    )
    listing = may_need_help([risks for _, risks in warnings.found])
    st.subheader(f"May need help: {counted(len(set(listing.columns[0].values)), 'student')}", anchor=False)
    show.caption(
        f"The most urgent first, with a row for each course in which they are flagged. "
        f"{warning_sentences.CAUTION}"
    )
    show.long_table(listing, rows_in_view=14)
    name = exporting.file_name(refs, "may need help.csv")
    download_button(
        "Download this list",
        lambda: Download(name, listing.to_csv()),
        key="warnings",
        disabled=not len(listing),
    )
    st.subheader("How far to trust it", anchor=False)
    verdicts = (
        sentences(
            f"{risks.work.cohort.title}:",
            warning_sentences.verdict(warning.accuracy),
            warning_sentences.still_being_marked(risks),
        )
        for warning, risks in warnings.found
    )
    show.paragraphs([*verdicts, *warnings.passed_over], "caption")
