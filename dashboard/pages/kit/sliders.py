"""Sliders that stay in order, and answer during a drag. Streamlit's own wait until they are let go."""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st

_SCRIPT = Path(__file__).with_name("sliders.js").read_text(encoding="utf-8")


def moves_so_far(label: str) -> int:
    """Put this in the keys of widgets that follow the sliders, or in a drag they may report an old value."""
    return int(st.session_state.get(f"turn of {label}", 0))


def live_sliders(label: str, values: Sequence[float], on_move: Callable[[list[float]], None]) -> None:
    key, seen = f"sliders {label}", f"turn of {label}"

    def moved() -> None:
        if move := st.session_state[key].get("moved"):
            st.session_state[seen] = move["turn"]
            on_move(move["values"])

    mount = st.components.v2.component(
        "sliders", html='<div class="mdds-sliders"></div>', js=_SCRIPT, isolate_styles=False
    )
    data = {"label": label, "values": list(values), "turn": moves_so_far(label)}
    mount(key=key, data=data, on_moved_change=moved)
