"""Sliders that stay in order, and answer during a drag. Streamlit's own wait until they are let go."""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st

from dashboard.pages.state.visit import current_visit, entered

_SCRIPT = Path(__file__).with_name("sliders.js").read_text(encoding="utf-8")


def live_sliders(label: str, values: Sequence[float], on_move: Callable[[list[float]], None]) -> None:
    key, seen, choices = f"sliders {label}", f"turn of {label}", current_visit().kept

    def moved() -> None:
        if move := entered(key).get("moved"):
            choices[seen] = move["turn"]
            on_move(move["values"])

    mount = st.components.v2.component(
        "sliders", html='<div class="mdds-sliders"></div>', js=_SCRIPT, isolate_styles=False
    )
    data = {"label": label, "values": list(values), "turn": choices.get(seen, 0)}
    mount(key=key, data=data, on_moved_change=moved)
