"""What changes if the categories do, or if a component is scaled?"""

from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.what_if import categories_tab, scaling_tab

_TABS = {"Other categories": categories_tab.view, "Scale a component": scaling_tab.view}


TABS_KEY = "what-if tab"


def view(screen: Screen) -> None:
    show.title(f"What if, in {screen.chosen.title}")
    position, tab = show.tabs(list(_TABS), TABS_KEY)
    with tab:
        list(_TABS.values())[position](screen)
