"""The choices that follow the user from page to page."""

from functools import partial

import streamlit as st

from dashboard.department import choosing
from dashboard.department.desk import Shelf
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import bound
from dashboard.presentation.keeping.access_sentences import ONLY_READING
from dashboard.presentation.kit.phrases import NO_YEAR, sentences
from dashboard.presentation.what_if.scenario_sentences import beyond_the_cuts, cuts_in_words
from engine.model.binning import PRESETS

_SOURCES = {"Your grades": None, "Example programme": Shelf.PROGRAMME, "The thesis's sample": Shelf.THESIS}


def show_sidebar(screen: Screen) -> None:
    visit = screen.visit

    def hide_names(hidden: bool) -> None:
        visit.hide_names = hidden
        choosing.hide_names(visit.desk, hidden)

    with st.sidebar:
        _choose_cohort(screen)
        _choose_categories(screen)
        is_fixed = not screen.rights.teaches_anything
        st.toggle(
            "Hide names",
            disabled=is_fixed,
            help="Puts neutral labels in the place of names and IDs in every open tab, and in downloads.",
            **bound("hide names", visit.hide_names or is_fixed, hide_names),
        )
        _choose_sample(screen)


def _choose_sample(screen: Screen) -> None:
    options = {name: shelf for name, shelf in _SOURCES.items() if shelf or screen.own}
    shown = next(name for name, shelf in _SOURCES.items() if shelf is screen.sample)
    st.selectbox(
        "Show", list(options), **bound("sample", shown, lambda name: screen.visit.show_sample(options[name]))
    )


def _choose_cohort(screen: Screen) -> None:
    visit, chosen = screen.visit, screen.chosen
    courses = {ref.course: ref for ref in screen.refs}
    years = {ref.year or NO_YEAR: ref.id for ref in screen.years_of(chosen)}

    def choose_course(name: str) -> None:
        own = screen.years_of(courses[name])
        visit.chosen = next((ref for ref in own if ref.key.year == chosen.key.year), own[-1]).id

    st.selectbox("Course", list(courses), **bound("course", chosen.course, choose_course))
    year = bound("year", chosen.year or NO_YEAR, lambda name: setattr(visit, "chosen", years[name]))
    st.selectbox("Year", list(years), **year)
    if chosen.is_read_only:
        show.caption(ONLY_READING)
    elif chosen.shelf is Shelf.UNSAVED and screen.desk.person:
        show.caption("Not saved: only you see it, until you sign out.")
    elif chosen.shelf is Shelf.UNSAVED:
        show.caption(
            "Not saved: here until the dashboard stops." if screen.desk.saved else "Here for this visit only."
        )


def _choose_categories(screen: Screen) -> None:
    in_force, desk = screen.in_force, screen.desk
    options = {name: partial(choosing.choose_preset, desk, name) for name in PRESETS}
    options |= {name: partial(choosing.choose_scenario, desk, name) for name in in_force.scenarios}
    label = _name_of_categories(screen)
    if desk.person:
        options = {_whose_categories(screen): partial(choosing.drop_own_settings, desk), **options}

    def choose(name: str) -> None:
        if name in options:
            options[name]()
            screen.visit.trying = None

    st.selectbox(
        "Categories",
        list(dict.fromkeys([*options, label])),
        help="The bands of scores that MDDS compares, and that groups are made from. They change no result.",
        **bound("categories", label, choose),
    )
    show.caption(
        sentences(
            f"Split at {cuts_in_words(screen.settings.binning)}.",
            beyond_the_cuts(screen.settings),
            "Only you see these." if in_force.has_own else "",
        )
    )


def _name_of_categories(screen: Screen) -> str:
    in_force = screen.in_force
    if not in_force.has_own and (screen.desk.person or screen.course_has_settings):
        return _whose_categories(screen)
    return in_force.scenario or screen.settings.preset or "Your own"


def _whose_categories(screen: Screen) -> str:
    return "This course's" if screen.course_has_settings else "The department's"
