"""Every page and tab on awkward cohorts, without a browser."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.simulation import university
from dashboard.department import summaries
from dashboard.pages.state.visit import Page, Visit
from dashboard.server.gate import is_private_visit
from data.workspace.store import Workspace
from engine.model.binning import Binning
from engine.model.settings import Missing, Settings
from tests.helpers import NAN, make_cohort

RNG = np.random.default_rng(0)
AWKWARD = {
    "one student": make_cohort([[70, 80]]),
    "one component": make_cohort([[70], [30], [90]]),
    "identical students": make_cohort([[70, 80, 90]] * 12),
    "no scores": make_cohort([[NAN, NAN]] * 3),
    "no overlap": make_cohort([[70, NAN], [NAN, 40], [20, NAN], [NAN, 90]], groups=["a", "b", "", "a"]),
    "names that the pages use": make_cohort(
        RNG.uniform(0, 115, (40, 4)), names=["Student", "Cluster", "1", "Total (unofficial)"]
    ),
}
TABS = {
    Page.COURSE: ["Domination", "Results", "Relationships", "Borderlines", "Weights", "Years", "Report"],
    Page.STUDENTS: ["Clusters", "Lists to act on", "Early warning"],
}


def script():
    import streamlit as st

    from dashboard.pages.shell import VIEWS
    from dashboard.pages.state.screen import Library

    VIEWS[st.session_state.page](Library(st.session_state.visit))


def draw(visit, page, tab=None):
    app = AppTest.from_function(script, default_timeout=60)
    app.session_state.visit, app.session_state.page = visit, page
    app.session_state[f"open {page.lower()} tab"] = tab
    app.session_state["who moves"] = app.session_state["more options"] = True
    app.run()
    assert not app.exception
    assert "mdds-headline" in "".join(each.proto.body for each in app.get("html"))
    return app


@pytest.mark.parametrize("case", AWKWARD)
def test_every_page_opens_with_a_sentence(case):
    cohort = AWKWARD[case]
    visit = Visit(None, {}, {cohort.key: cohort}, scenario=Settings(Binning((50,)), missing=Missing.DROP))
    for page in Page:
        for tab in TABS.get(page, [None]):
            draw(visit, page, tab)
    for way in ("Any component", "Rule tree", "k-modes", "k-means", "EM"):
        for control in draw(visit, Page.STUDENTS, "Clusters").segmented_control[:1]:
            assert not control.set_value(way).run().exception


def test_the_overview_is_computed_once_and_again_only_for_what_changed(tmp_path, monkeypatch):
    analysed, summary_of = [], summaries.summary_of
    monkeypatch.setattr(
        summaries, "summary_of", lambda each: analysed.append(each.cohort.year) or summary_of(each)
    )
    workspace = Workspace(tmp_path)
    workspace.save(university(3, students=20))
    for _ in range(2):
        draw(Visit(workspace, {}, {}), Page.OVERVIEW)
    assert analysed == ["2015", "2016", "2017"]
    workspace.save(university(1, students=21), overwrite=True)
    draw(Visit(workspace, {}, {}), Page.OVERVIEW)
    draw(Visit(workspace, {}, {}, settings=Settings(Binning((50,)))), Page.OVERVIEW)
    assert analysed[3:] == ["2015", "2015", "2016", "2017"]


@pytest.mark.parametrize(
    ("address", "headers", "private"),
    [
        ("127.0.0.1", {"Host": "localhost:8501"}, True),
        ("::1", {"Host": "[::1]:8501"}, True),
        ("127.0.0.1", {"Host": "localhost:8501", "Origin": "http://localhost:8501"}, True),
        ("127.0.0.1", {"Host": "localhost:8501", "Origin": "http://localhost:3000"}, False),
        ("0.0.0.0", {"Host": "localhost:8501"}, False),
        (None, {"Host": "localhost:8501"}, False),
        ("127.0.0.1", {"Host": "grades.example"}, False),
        ("127.0.0.1", {"Host": "localhost", "X-Forwarded-For": "127.0.0.1"}, False),
    ],
)
def test_who_sees_the_workspace(address, headers, private):
    assert is_private_visit(address, headers) == private


def test_a_components_own_cuts_follow_it_when_it_is_renamed(tmp_path):
    own = Settings().with_binning(Binning((35, 55)), component="Test")
    visit = Visit(Workspace(tmp_path), {}, {}, settings=own)
    visit.save_scenario("Ours", own)
    visit.follow_renaming("Test", "Midterm")
    assert visit.settings.binning_of("Midterm").cuts == (35, 55)
    assert visit.name_of_settings() == "Ours"
