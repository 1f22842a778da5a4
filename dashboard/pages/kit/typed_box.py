"""A box whose text is read when it is needed, so that a click which brings a last keystroke counts it."""

from collections.abc import Callable

import streamlit as st

from dashboard.pages.state.visit import current_visit, kept


def typed_box(label: str, key: str, default: str = "", *, width: int = 260) -> Callable[[], str]:
    choices = current_visit().kept
    st.text_input(label, live=True, width=width, **kept(key, default))
    return lambda: str(choices.get(key, default))
