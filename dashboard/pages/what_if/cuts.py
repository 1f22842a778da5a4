"""Setting the scenario's cuts: by preset, by slider or typed."""

import re
from contextlib import suppress
from dataclasses import dataclass

import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.kit.sliders import live_sliders
from dashboard.pages.state.visit import Visit, bound
from dashboard.presentation.what_if.scenario_sentences import cuts_in_words
from data.language.text import tidy
from engine.domination.analysis import Analysis
from engine.model.binning import MOST_CATEGORIES, PRESETS, Binning, equal_frequency, equal_width, read_cuts
from engine.model.errors import InputError
from engine.model.settings import Settings

_EQUAL_WIDTH, _EQUAL_FREQUENCY = "Equal width", "Equal frequency"
_INVALID, _LAST_PRESET = "invalid cuts", "last preset"


@dataclass(frozen=True)
class _Entered:
    """What was entered. With a `problem`, it stays on screen while the last valid `scenario` stays in use."""

    scenario: Settings
    component: str | None
    cuts: str
    names: str
    problem: str = ""


def view(visit: Visit, scenario: Analysis, component: str | None) -> None:
    """`component` is the one whose cuts are being set, or None for all."""
    _presets(visit, scenario, component)
    _by_hand(visit, scenario.settings, component)
    if component in dict(scenario.settings.overrides):
        shared = scenario.settings.without_override(component)
        st.button("Use the shared cuts here", on_click=setattr, args=(visit, "trying", shared))


def forget_invalid(visit: Visit) -> None:
    visit.kept.pop(_INVALID, None)


def _use(visit: Visit, settings: Settings, component: str | None, binning: Binning) -> None:
    visit.trying = (visit.trying or settings).with_binning(binning, component=component)
    forget_invalid(visit)


def _presets(visit: Visit, scenario: Analysis, component: str | None) -> None:
    binning = scenario.settings.binning_of(component)
    last_name, last_binning = visit.kept.get(_LAST_PRESET, (None, None))
    preset = next((name for name, each in PRESETS.items() if each == binning), None)
    preset = last_name if last_binning == binning else preset

    def start_from(name: str | None, categories: int = len(binning.cuts) + 1) -> None:
        if name == _EQUAL_FREQUENCY:
            columns = [n for n, each in enumerate(scenario.table.names) if component in (None, each)]
            chosen = equal_frequency(scenario.scores.values[:, columns].ravel(), categories)
        else:
            chosen = (PRESETS.get(name) or equal_width(categories)) if name else binning
        _use(visit, scenario.settings, component, chosen)
        visit.kept[_LAST_PRESET] = name, chosen

    def spread(categories: int) -> None:
        start_from(_EQUAL_FREQUENCY if preset == _EQUAL_FREQUENCY else _EQUAL_WIDTH, categories)

    left, right = st.columns([3, 2])
    presets = [*PRESETS, _EQUAL_WIDTH, _EQUAL_FREQUENCY]
    left.selectbox(
        "Preset",
        presets,
        None,
        placeholder="Your own",
        **bound("preset", preset, start_from),
    )
    right.selectbox(
        "No. of categories", range(2, MOST_CATEGORIES + 1), **bound("count", len(binning.cuts) + 1, spread)
    )


def _by_hand(visit: Visit, settings: Settings, component: str | None) -> None:
    binning, typed_in = settings.binning_of(component), visit.kept.get(_INVALID)
    if typed_in is None or (typed_in.scenario, typed_in.component) != (settings, component):
        typed_in = _Entered(settings, component, cuts_in_words(binning), ", ".join(binning.names))

    def enter(cuts: str = typed_in.cuts, names: str | None = None) -> None:
        try:
            numbers = read_cuts(cuts)
            if names is None and len(_names(typed_in.names)) != len(numbers) + 1:
                names = ""  # Names outlast a moved cut, but not a change in the number of categories.
            _use(
                visit,
                settings,
                component,
                Binning(numbers, _names(typed_in.names if names is None else names)),
            )
        except InputError as error:
            kept_names = typed_in.names if names is None else names
            visit.kept[_INVALID] = _Entered(settings, component, cuts, kept_names, str(error))

    shown = binning.cuts
    with suppress(InputError):
        typed = read_cuts(typed_in.cuts)
        shown = typed if len(typed) == len(shown) and all(0 <= cut <= 100 for cut in typed) else shown
    live_sliders("Cut", shown, lambda values: enter(", ".join(f"{value:g}" for value in values)))
    with st.container():
        st.text_input(
            "Cuts",
            help="A category starts at its cut.",
            **bound("typed cuts", typed_in.cuts, enter),
        )
        if typed_in.problem:
            show.note(f"{typed_in.problem} Until then, the last valid cuts are used.", "problem")
    names = bound("typed names", typed_in.names, lambda text: enter(names=text))
    st.text_input("Names, lowest first", placeholder="Fail, Pass, Merit…", **names)


def _names(text: str) -> tuple[str, ...]:
    return tuple(tidy(name) for name in re.split("[,;]", text) if tidy(name))


def check_typed(visit: Visit, settings: Settings, component: str | None) -> None:
    """Refuses while the cuts on screen are invalid, since the scenario is then not the one that is seen."""
    typed = visit.kept.get(_INVALID)
    if typed and (typed.scenario, typed.component) == (settings, component):
        raise InputError(f"The typed cuts or names are not valid, so nothing was done. {typed.problem}")
