"""Across my courses and years, what dominates, and where should I look?"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard.department.summaries import summaries
from dashboard.pages import course, report_panel, upload_box
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Library
from dashboard.pages.state.visit import Page, kept
from dashboard.presentation.domination import explanation, headlines
from dashboard.presentation.kit.phrases import degree
from dashboard.presentation.results.result_sentences import NOTHING_STANDS_OUT, finding
from engine.domination.evidence import Strength
from engine.findings.observation import Finding, Kind
from engine.findings.summary import Summary, findings_across
from engine.model.cohort import CohortKey, cohort_key, cohort_title
from engine.model.years import year_key, year_order

_COURSES_ON_A_PAGE = 20
_FINDINGS_SHOWN, _MOST_FINDINGS = 5, 50
_ORDERS: dict[str, Callable[[list[Summary]], float]] = {
    "Course name": lambda years: 0,
    "Clearest evidence": lambda years: -sum(each.strength is Strength.CLEAR for each in years) / len(years),
    "Highest degree": lambda years: -max(each.degree or 0 for each in years),
    "Most students": lambda years: -max(each.students for each in years),
}
_EVIDENCE_TAB = {Kind.WEIGHT: "Weights", Kind.SHIFT: "Years", Kind.UNRELATED: "Relationships"}


def view(library: Library) -> None:
    show.title("Overview")
    if not library.has_own:
        upload_box.view(library.visit, "Bring your own grades: drop in the spreadsheets you already have")
    found = summaries(library, library.visit.settings)
    show.headline(headlines.across_cohorts(found))
    _grid(library, found)
    st.header("Worth a look", anchor=False)
    _findings(library, findings_across(found))
    with st.expander("How to read this"):
        show.paragraphs(explanation.HOW_TO_READ)
    with st.expander("Make a report of everything"):
        report_panel.view(library, list(library.entries))


def _grid(library: Library, found: list[Summary]) -> None:
    left, right = st.columns([2, 1])
    words = left.text_input("Search", placeholder="A course, year or component", live=True, **kept("search"))
    order = right.selectbox("Sort by", list(_ORDERS), **kept("order"))
    by_course: dict[str, list[Summary]] = {}
    for each in found:
        searched = f"{each.course} {each.year} {each.pick or ''} {each.best_separator or ''}".casefold()
        if all(word in searched for word in words.casefold().split()):
            by_course.setdefault(each.course.casefold(), []).append(each)
    if not by_course:
        show.caption("No cohort matches. Clear the search to see them all.")
        return

    courses, place = sorted(by_course.values(), key=_ORDERS[order]), st.container()
    pages = -(-len(courses) // _COURSES_ON_A_PAGE)
    page = st.pagination(pages, key=f"page of {pages}") if pages > 1 else 1
    courses = courses[(page - 1) * _COURSES_ON_A_PAGE : page * _COURSES_ON_A_PAGE]
    spelled = {year_key(each.year): each.year for own in courses for each in own}
    years = sorted(spelled, key=year_order)
    rows = [
        (own[0].course, list(map({year_key(each.year): _cell(library, each) for each in own}.get, years)))
        for own in courses
    ]
    with place:
        opened = show.links(
            show.fragment("grid", [spelled[year] or "No year" for year in years], rows), "grid"
        )
    if opened:
        _open(
            library,
            next((key for key, each in library.entries.items() if each.digest == opened), None),
            "Domination",
        )


def _cell(library: Library, summary: Summary) -> dict[str, Any]:
    lines = [headlines.evidence_in_brief(summary)] * bool(summary.pick)
    if summary.strength is not Strength.CLEAR:
        lines.append(f"Best separator: {summary.best_separator or 'none'}")
    return {
        "link": library.entries[cohort_key(summary.course, summary.year)].digest,
        "title": cohort_title(summary.course, summary.year),
        "strength": summary.strength,
        "pick": f"{summary.pick} · {degree(summary.degree)}{', tied' * summary.tied}"
        if summary.degree
        else "No pick",
        "lines": lines,
    }


def _findings(library: Library, found: list[Finding]) -> None:
    if not found:
        show.caption(NOTHING_STANDS_OUT)
        return
    place, more = st.container(), min(len(found), _MOST_FINDINGS) - _FINDINGS_SHOWN
    longer = more > 0 and st.toggle(f"Show {more} more", key="more findings")
    shown = found[: _MOST_FINDINGS if longer else _FINDINGS_SHOWN]
    items = [
        (n, cohort_title(each.course, each.year), finding(each.observation)) for n, each in enumerate(shown)
    ]
    with place:
        opened = show.links(show.fragment("findings", items), "findings")
    if opened and int(opened) < len(shown):
        chosen = shown[int(opened)]
        tab = _EVIDENCE_TAB.get(Kind(chosen.observation.kind), "Results")
        _open(library, cohort_key(chosen.course, chosen.year), tab)


def _open(library: Library, key: CohortKey | None, tab: str) -> None:
    library.visit.chosen = key
    show.open_tab(course.TABS_KEY, tab)
    library.visit.go_to(Page.COURSE)
