"""The only ways in which users' text reaches a page.

Streamlit reads labels, captions and alerts as Markdown, and fetches the images in them. So those hold
only this project's own words, and everything else goes through the templates here, which escape it.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pandas as pd
import streamlit as st
from jinja2 import Environment, PackageLoader, StrictUndefined

from dashboard.presentation.kit.listing import COUNT, SHARE, TEXT, UNDEFINED, Column, Listing
from dashboard.presentation.kit.plotting import Figure

_TEMPLATES = Environment(
    loader=PackageLoader("dashboard.pages.kit", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_ON_CLICK = """export default ({data, parentElement, setTriggerValue}) => {
    const root = parentElement.querySelector("div");
    root.innerHTML = data;
    root.onclick = (event) => {
        const button = event.target.closest("[data-link]");
        if (button) setTriggerValue("opened", button.dataset.link);
    };
}"""
_ROWS_IN_VIEW, _ROW_HEIGHT, _WIDEST = 10, 32, 560


def fragment(name: str, *arguments: Any) -> str:
    """The HTML of one macro in fragments.html."""
    return str(getattr(_TEMPLATES.get_template("fragments.html").module, name)(*arguments))


def title(text: str) -> None:
    st.html(fragment("title", text))


def note(text: str, kind: str = "plain") -> None:
    """`kind` is a class in style.css."""
    st.html(fragment("paragraphs", [text], kind))


def headline(text: str) -> None:
    note(text, "headline")


def caption(text: str) -> None:
    note(text, "caption")


def paragraphs(texts: Iterable[str], kind: str = "plain") -> None:
    if texts := list(texts):
        st.html(fragment("paragraphs", texts, kind))


def cards(each: Sequence[tuple[str, str, str]]) -> None:
    """Each has a question, a short answer and what that means."""
    st.html(fragment("cards", each))


def links(html: str, key: str) -> str | None:
    """Show a fragment, and give the `data-link` of any button clicked. A real link would end the visit."""
    component = st.components.v2.component("links", html="<div></div>", js=_ON_CLICK, isolate_styles=False)
    opened: str | None = component(key=key, data=html, on_opened_change=lambda: None).get("opened")
    return opened


def table(listing: Listing) -> None:
    """For a few rows, which are all shown, with their text wrapped."""
    st.html(fragment("table", listing))


def long_table(listing: Listing, *, file_name: str = "", empty: str = "Nobody.") -> None:
    """For many rows, which scroll and sort; with a download if it has a `file_name`."""
    if not len(listing):
        caption(empty)
        return
    columns = {str(position): column for position, column in enumerate(listing.columns)}
    st.dataframe(
        pd.DataFrame({key: _series(column) for key, column in columns.items()}),
        column_config={key: _appearance(column, pinned=key == "0") for key, column in columns.items()},
        hide_index=True,
        placeholder=UNDEFINED,
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(listing), _ROWS_IN_VIEW) + 36,
    )
    if file_name:
        download("Download this list", listing.to_csv, file_name)


def _series(column: Column) -> "pd.Series[Any]":
    if column.style == TEXT:
        return pd.Series(column.values, dtype=str)
    return pd.Series(column.values, dtype=float) * (100 if column.style == SHARE else 1)


def _appearance(column: Column, *, pinned: bool) -> Any:
    if column.style != TEXT:
        style = {COUNT: "%,d", SHARE: "%.0f%%"}.get(column.style, f"%{column.style}")
        return st.column_config.NumberColumn(column.heading, format=style)
    longest = max(len(str(text)) for text in (column.heading, *column.values))
    return st.column_config.TextColumn(column.heading, pinned=pinned, width=min(24 + 7 * longest, _WIDEST))


def download(label: str, make: Callable[[], bytes | str], file_name: str) -> None:
    """The file is made only on a click, so no grades wait on the server to be fetched."""
    st.download_button(
        label, make, file_name, key=f"download {file_name}", on_click="ignore", icon=":material/download:"
    )


def chart(figure: Figure, key: str, about: str, on_select: Callable[[list[Any]], None] | None = None) -> None:
    """`about` is for screen readers. `on_select` is given the `customdata` of each point selected."""

    def pass_on() -> None:
        points = st.session_state[key]["selection"]["points"]
        if on_select and (found := [point["customdata"] for point in points if "customdata" in point]):
            on_select(found)

    config = {"displayModeBar": False, "showTips": False}
    st.plotly_chart(figure, key=key, alt=about, config=config, on_select=pass_on if on_select else "ignore")


def tabs(names: Sequence[str], key: str) -> tuple[str, Any]:
    """The open tab and its container. Only that one is drawn, and it stays open across pages."""
    remembered = f"open {key}"
    wanted = st.session_state.get(remembered, names[0])
    if st.session_state.get(key) != wanted:
        st.session_state[key] = wanted

    def remember() -> None:
        st.session_state[remembered] = st.session_state[key]

    return wanted, st.tabs(names, key=key, on_change=remember)[names.index(wanted)]


def open_tab(key: str, name: str) -> None:
    st.session_state[f"open {key}"] = name
