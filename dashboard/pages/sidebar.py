"""The choices that follow the user from page to page."""

from functools import partial

import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.state.screen import Library
from dashboard.pages.state.visit import Visit, bound
from dashboard.presentation.kit.phrases import joined
from dashboard.presentation.what_if.scenario_sentences import cuts

_ADOPTED = "Adopted scenario"


def show_sidebar(library: Library) -> None:
    visit = library.visit
    with st.sidebar:
        _choose_cohort(library)
        _choose_settings(visit)
        st.toggle(
            "Hide names",
            help="Puts neutral labels in the place of names and IDs everywhere, downloads included.",
            **bound("hide_names", visit.hide_names, partial(setattr, visit, "hide_names")),
        )
        if library.has_own:
            st.toggle(
                "Show the sample",
                **bound("sample", visit.wants_sample, visit.show_sample),
            )


def _choose_cohort(library: Library) -> None:
    visit, (course_key, year_key) = library.visit, library.chosen_key
    courses = {key[0]: entry.course for key, entry in library.entries.items()}
    years = {library.entries[key].year or "No year": key for key in library.years_of(course_key)}

    def choose_course(name: str) -> None:
        own = library.years_of(name.casefold())
        visit.chosen = next((key for key in own if key[1] == year_key), own[-1])

    st.selectbox("Course", list(courses.values()), **bound("course", courses[course_key], choose_course))
    year = bound("year", library.chosen.year or "No year", lambda name: setattr(visit, "chosen", years[name]))
    st.selectbox("Year", list(years), **year)
    if not library.is_sample and not library.is_saved(library.chosen_key):
        show.caption("Not saved: here for this visit only.")


def _choose_settings(visit: Visit) -> None:
    named = visit.named_settings()
    name = visit.name_of_settings() or _ADOPTED
    options = {**named, name: visit.settings}
    st.selectbox(
        "Categories", list(options), **bound("categories", name, lambda new: visit.adopt(options[new]))
    )
    own = joined([name for name, _ in visit.settings.overrides], most=3)
    show.caption(f"Cuts at {cuts(visit.settings.binning)}." + f" Other cuts for {own}." * bool(own))
    pass_mark = bound("pass_mark", visit.settings.pass_mark, visit.set_pass_mark)
    st.number_input("Pass mark", 0.0, 100.0, step=1.0, format="%g", **pass_mark)
