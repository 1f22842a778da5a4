"""Which groups are there, how is each student doing across courses, and who may need help?"""

from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.students import courses_tab, groups_tab, warning_tab
from dashboard.presentation.domination import headlines

TABS_KEY = "students tab"
_TABS = {"Groups": groups_tab.view, "Early warning": warning_tab.view}
ACROSS_COURSES = len(_TABS)


def view(screen: Screen) -> None:
    analysis = screen.analysis()
    is_across = screen.visit.kept.get(TABS_KEY, 0) >= ACROSS_COURSES
    show.title("Students across courses" if is_across else f"Students of {analysis.cohort.title}")
    position, tab = show.tabs([*_TABS, "Across courses"], TABS_KEY)
    with tab:
        if is_across:
            courses_tab.view(screen)
        elif len(analysis.table):
            list(_TABS.values())[position](screen, analysis)
        else:
            show.headline(headlines.why_no_result(analysis))
