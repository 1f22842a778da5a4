"""Course, year and named settings live in the URL, so that reloading works. Students never do."""

from contextlib import suppress

import streamlit as st

from dashboard.pages.state.visit import Visit
from engine.model.cohort import cohort_key
from engine.model.settings import Settings


def read(visit: Visit) -> None:
    """Follow the URL when the browser, not the page, has changed it."""
    given = st.query_params.to_dict()
    if not given or given == visit.address:
        return
    if "course" in given:
        visit.chosen = cohort_key(given["course"], given.get("year", ""))
    if not visit.address:
        visit.hide_names = "hide" in given
        visit.adopt(visit.named_settings().get(given.get("categories", ""), visit.settings))
        with suppress(KeyError, ValueError):
            visit.set_pass_mark(float(given["pass"]))


def write(visit: Visit, course: str, year: str) -> None:
    name, mark = visit.name_of_settings(), visit.settings.pass_mark
    parts = {
        "course": course,
        "year": year,
        "categories": name if name != "Default" else "",
        "hide": "names" if visit.hide_names else "",
        "pass": f"{mark:g}" if mark != Settings.pass_mark else "",
    }
    visit.address = {key: value for key, value in parts.items() if value}
    if st.query_params.to_dict() != visit.address:
        st.query_params.from_dict(visit.address)
