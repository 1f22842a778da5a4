"""What surrounds every page: navigation, the sidebar, and what happens when something goes wrong."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import streamlit as st

from dashboard.pages import course, data_page, methods, overview, students, what_if
from dashboard.pages.kit import show
from dashboard.pages.sidebar import show_sidebar
from dashboard.pages.state import address
from dashboard.pages.state.screen import Library
from dashboard.pages.state.visit import Page, current_visit
from dashboard.presentation.kit import phrases
from dashboard.server.gate import stop_address_lookups
from data import limits
from engine.model.errors import InputError

VIEWS = {
    Page.OVERVIEW: overview.view,
    Page.COURSE: course.view,
    Page.STUDENTS: students.view,
    Page.WHAT_IF: what_if.view,
    Page.METHODS: methods.view,
    Page.DATA: data_page.view,
}
_UI = Path(__file__).with_name("kit")
_UNEXPECTED = (
    "Something went wrong in drawing this page. Your saved data is unharmed. Reload it to try again."
)


def show_site() -> None:
    stop_address_lookups()
    st.set_page_config("MDDS Dashboard", str(_UI / "icon.svg"), layout="wide", initial_sidebar_state=250)
    st.html(_UI / "style.css")
    visit = current_visit()

    def show_page(page: Page) -> None:
        with st.container(gap="xsmall"):
            if library.is_sample and page is not Page.DATA:
                show.note(phrases.SAMPLE, "sample")
            while visit.messages:
                show.note(*visit.messages.pop(0))
        VIEWS[page](library)

    pages = {
        page: st.Page(
            partial(show_page, page), title=page, url_path=page.lower(), default=page is Page.OVERVIEW
        )
        for page in Page
    }
    chosen = st.navigation(list(pages.values()))
    if wanted := visit.next_page:
        visit.next_page = None
        st.switch_page(pages[wanted])
    with _problems_as_sentences():
        address.read(visit)
        library = Library(visit)
        show_sidebar(library)  # Outside the page, or each page would get widgets of its own.
        address.write(visit, library.chosen.course, library.chosen.year)
        chosen.run()


@contextmanager
def _problems_as_sentences() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        show.note(str(error), "problem")
    except MemoryError:
        show.note(limits.OUT_OF_MEMORY, "problem")
    except Exception as error:
        # The error's own message may quote a student, so only its kind and place are logged.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger(__name__).error("%s\n%s", type(error).__name__, frames)
        show.note(_UNEXPECTED, "problem")
