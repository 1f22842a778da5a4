"""Which groups are there, who is in them, and who may need help?"""

from dashboard.ui import show
from dashboard.ui.library import Library
from dashboard.views.students import clusters, early_warning, lists
from dashboard.wording import answer

_TABS = {"Clusters": clusters.view, "Lists to act on": lists.view, "Early warning": early_warning.view}


def view(library: Library) -> None:
    analysis = library.analysis()
    show.title(f"Students of {analysis.cohort.title}")
    if not len(analysis.table):
        show.headline(answer.why_no_result(analysis))
        return
    name, tab = show.tabs(list(_TABS), "students tab")
    with tab:
        _TABS[name](library, analysis)
