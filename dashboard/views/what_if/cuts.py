"""Setting the scenario's cuts: by preset, by slider or typed."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import streamlit as st

from dashboard.ui import show
from dashboard.ui.visit import Visit, bound, kept
from dashboard.wording.settings import cuts as cuts_in_words
from data.reading.text import tidy
from engine.analysis import Analysis
from engine.binning import MOST_CATEGORIES, PRESETS, Binning, equal_frequency, equal_width, read_cuts
from engine.errors import InputError
from engine.settings import Settings

_EQUAL_WIDTH, _EQUAL_FREQUENCY = "Equal width", "Equal frequency"
_DRAFT = "invalid cuts"


@dataclass(frozen=True)
class _Draft:
    """What was entered, kept on screen with its `problem` while the last valid `scenario` stays in use."""

    scenario: Settings
    component: str | None
    cuts: str
    names: str
    problem: str = ""


def view(visit: Visit, scenario: Analysis) -> str | None:
    """Gives the component whose cuts are being set, or None for all."""
    left, right = st.columns(2)
    scope = kept(f"scope {scenario.cohort.digest}")
    component: str | None = right.selectbox(
        "For", scenario.table.names, None, placeholder="All components", **scope
    )
    binning = visit.scenario.binning_of(component)
    draft = st.session_state.get(_DRAFT)
    if draft is None or (draft.scenario, draft.component) != (visit.scenario, component):
        draft = _Draft(visit.scenario, component, cuts_in_words(binning), ", ".join(binning.names))

    def enter(cuts: str = draft.cuts, names: str | None = None) -> None:
        try:
            numbers = read_cuts(cuts)
            if names is None:  # Names outlast a moved cut, but not a change in the number of categories.
                names = draft.names if len(_names(draft.names)) == len(numbers) + 1 else ""
            use(Binning(numbers, _names(names)))
        except InputError as error:
            st.session_state[_DRAFT] = _Draft(visit.scenario, component, cuts, names or "", str(error))

    def use(new: Binning) -> None:
        visit.scenario = visit.scenario.with_binning(new, component=component)
        st.session_state.pop(_DRAFT, None)

    def start_from(name: str | None, categories: int = len(binning.cuts) + 1) -> None:
        columns = [n for n, each in enumerate(scenario.table.names) if component in (None, each)]
        with visit.reporting_problems():
            if name == _EQUAL_FREQUENCY:
                use(equal_frequency(scenario.scores.values[:, columns].ravel(), categories))
            elif name:
                use(PRESETS.get(name) or equal_width(categories))
        st.session_state["last preset"] = name, visit.scenario.binning_of(component)

    last_name, last_binning = st.session_state.get("last preset", (None, None))
    preset = (
        last_name if last_binning == binning else next((n for n, b in PRESETS.items() if b == binning), None)
    )
    presets = [*PRESETS, _EQUAL_WIDTH, _EQUAL_FREQUENCY]
    left.selectbox("Preset", presets, None, placeholder="Your own", **bound("preset", preset, start_from))
    _sliders(draft, binning, enter)
    if draft.problem:
        show.note(f"{draft.problem} Until then, the last valid cuts are used.", "problem")
    left, right = st.columns([3, 2])
    left.text_input("Cuts", help="A category starts at its cut.", **bound("typed cuts", draft.cuts, enter))
    spread = partial(start_from, _EQUAL_FREQUENCY if preset == _EQUAL_FREQUENCY else _EQUAL_WIDTH)
    right.selectbox(
        "How many", range(2, MOST_CATEGORIES + 1), **bound("count", len(binning.cuts) + 1, spread)
    )
    names = bound("typed names", draft.names, lambda text: enter(names=text))
    st.text_input("Names, lowest first", placeholder="Fail, Pass, Merit…", **names)
    if component in dict(visit.scenario.overrides):
        shared = visit.scenario.without_override(component)
        st.button("Use the shared cuts here", on_click=setattr, args=(visit, "scenario", shared))
    return component


def _names(text: str) -> tuple[str, ...]:
    return tuple(tidy(name) for name in re.split("[,;]", text) if tidy(name))


def _sliders(draft: _Draft, binning: Binning, enter: Callable[[str], None]) -> None:
    cuts = binning.cuts
    with suppress(InputError):
        typed = read_cuts(draft.cuts)
        cuts = typed if len(typed) == len(cuts) and all(0 <= cut <= 100 for cut in typed) else cuts

    def move(position: int, value: float) -> None:
        enter(", ".join(f"{value if n == position else cut:g}" for n, cut in enumerate(cuts)))

    with st.container(gap=None):
        for position, cut in enumerate(cuts):
            st.slider(
                f"Cut {position + 1}",
                *(0.0, 100.0),
                step=1.0 if cut.is_integer() else 0.1,
                format="%g",
                label_visibility="collapsed",
                **bound(f"cut {position}", cut, partial(move, position)),
            )
