"""Across my courses and years, what dominates, and where should I look?"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard.pages import course, report_panel, upload_box
from dashboard.pages.course import CourseTab
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import Page, kept
from dashboard.presentation.domination import explanation, headlines
from dashboard.presentation.kit.rounding import as_degree
from dashboard.presentation.results.finding_sentences import NOTHING_STANDS_OUT, finding
from engine.domination.evidence import Strength
from engine.findings.agenda import findings_across
from engine.findings.observation import Finding, FindingKind
from engine.findings.summary import Summary
from engine.model.cohort import cohort_key, cohort_title
from engine.model.identity import CohortId
from engine.model.years import year_key, year_order

_COURSES_ON_A_PAGE = 20
_FINDINGS_SHOWN, _MOST_FINDINGS = 5, 50
_ORDERS: dict[str, Callable[[list[Summary]], float]] = {
    "Course name": lambda years: 0,
    "Clearest evidence": lambda years: -sum(each.strength is Strength.CLEAR for each in years) / len(years),
    "Highest degree": lambda years: -max(each.degree or 0 for each in years),
    "Most students": lambda years: -max(each.students for each in years),
}
_EVIDENCE_TAB = {
    FindingKind.WEIGHT: CourseTab.RESULTS,
    FindingKind.SHIFT: CourseTab.YEARS,
    FindingKind.UNRELATED: CourseTab.RELATIONSHIPS,
}


def view(screen: Screen) -> None:
    show.title("Overview")
    if not screen.own:
        upload_box.view(screen.visit, "Bring your own grades: drop in the spreadsheets you already have")
    found = screen.summaries(screen.refs)
    show.headline(headlines.across_cohorts(found))
    _grid(screen, found)
    st.header("Worth a look", anchor=False)
    _findings(screen, findings_across(found))
    with st.expander("How to read this"):
        show.paragraphs(explanation.HOW_TO_READ)
    with st.expander("Make a report of everything"):
        report_panel.view(screen, screen.refs)


def _grid(screen: Screen, found: list[Summary]) -> None:
    left, right = st.columns([2, 1])
    words = left.text_input(
        "Search", placeholder="A course, year or component", live=True, **kept("search", "")
    )
    order = right.selectbox("Sort by", list(_ORDERS), **kept("order", next(iter(_ORDERS))))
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
    ids = {ref.key: ref.id for ref in screen.refs}
    spelled = {year_key(each.year): each.year for own in courses for each in own}
    years = sorted(spelled, key=year_order)
    rows = [
        (
            own[0].course,
            list(
                map(
                    {
                        year_key(each.year): _cell(ids[cohort_key(each.course, each.year)], each)
                        for each in own
                    }.get,
                    years,
                )
            ),
        )
        for own in courses
    ]
    with place:
        opened = show.links(
            show.fragment("grid", [spelled[year] or "No year" for year in years], rows), "grid"
        )
    if opened:
        _open(screen, CohortId(opened), CourseTab.RESULTS)


def _cell(link: CohortId, summary: Summary) -> dict[str, Any]:
    lines = [headlines.evidence_in_brief(summary)] if summary.pick else []
    if summary.strength is not Strength.CLEAR:
        lines.append(f"Best separator: {summary.best_separator or 'none'}")
    return {
        "link": link,
        "title": cohort_title(summary.course, summary.year),
        "strength": summary.strength,
        "pick": f"{summary.pick} · {as_degree(summary.degree)}{', tied' if summary.tied else ''}"
        if summary.degree
        else "No pick",
        "lines": lines,
    }


def _findings(screen: Screen, found: list[Finding]) -> None:
    if not found:
        show.caption(NOTHING_STANDS_OUT)
        return
    place, more = st.container(), min(len(found), _MOST_FINDINGS) - _FINDINGS_SHOWN
    longer = more > 0 and st.toggle(f"Show {more} more", **kept("more findings", False))
    shown = found[: _MOST_FINDINGS if longer else _FINDINGS_SHOWN]
    items = [
        (n, cohort_title(each.course, each.year), finding(each.observation)) for n, each in enumerate(shown)
    ]
    with place:
        opened = show.links(show.fragment("findings", items), "findings")
    if opened and int(opened) < len(shown):
        chosen = shown[int(opened)]
        tab = _EVIDENCE_TAB.get(chosen.observation.kind, CourseTab.RESULTS)
        key = cohort_key(chosen.course, chosen.year)
        _open(screen, next(ref.id for ref in screen.refs if ref.key == key), tab)


def _open(screen: Screen, cohort: CohortId, tab: CourseTab) -> None:
    screen.visit.chosen = cohort
    screen.visit.kept[course.TABS_KEY] = tab
    screen.visit.go_to(Page.COURSE)
