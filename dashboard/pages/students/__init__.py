"""Which groups are there, who is in them, and who may need help?"""

from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.students import clusters_tab, lists_tab, warning_tab
from dashboard.presentation.domination import headlines

_TABS = {"Groups": clusters_tab.view, "Lists to act on": lists_tab.view, "Early warning": warning_tab.view}


def view(screen: Screen) -> None:
    analysis = screen.analysis()
    show.title(f"Students of {analysis.cohort.title}")
    if not len(analysis.table):
        show.headline(headlines.why_no_result(analysis))
        return
    position, tab = show.tabs(list(_TABS), "students tab")
    with tab:
        list(_TABS.values())[position](screen, analysis)
