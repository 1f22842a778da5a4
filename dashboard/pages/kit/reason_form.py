"""A reason for the papers, and the buttons that act with it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

import streamlit as st

from dashboard.department import deciding, noting
from dashboard.department.desk import CohortRef
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import entered, kept
from dashboard.presentation.decisions.decision_sentences import what_it_does
from dashboard.presentation.findings.notes import signed
from dashboard.presentation.kit.phrases import sentences
from engine.model.decisions import Decision
from engine.results.effect import effect_of_new
from engine.results.mark_sheet import MarkSheet

# Each is given the reason, and says what it did.
Actions = Mapping[str, Callable[[str], str]]

_ENTER_PRESSES_THE_ONLY_BUTTON = """export default () => {
    const press = ({key, target, isComposing}) => {
        const form = target.closest?.('[class*="st-key-reason-form"]');
        const buttons = form?.querySelectorAll(".stButton button");
        if (key === "Enter" && !isComposing && target.matches("input") && buttons?.length === 1)
            setTimeout(() => form.querySelector(".stButton button")?.click(), 50);
    };
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
}"""


def reason_form(
    screen: Screen, topic: str, actions: Actions, *, label: str = "The reason, for the papers"
) -> None:
    """`topic` tells this form from others. The labels must be our own words."""
    if not actions:
        return
    key = f"reason {hash(topic)}"
    box = kept(key, "")

    def act(action: Callable[[str], str]) -> str:
        outcome = action(entered(box["key"]))
        screen.visit.kept.pop(key, None)
        return outcome

    # Not a form, which would lose a half-written reason on a change of tab.
    with st.container(key=f"reason-form {hash(topic)}", horizontal=True, vertical_alignment="bottom"):
        st.text_input(label, max_chars=noting.LONGEST_NOTE, **box)
        for name, action in actions.items():
            look: Literal["primary", "secondary"] = "primary" if name == "Apply" else "secondary"
            st.button(
                name, key=f"{name} {key}", type=look, on_click=screen.visit.action(partial(act, action))
            )
    if len(actions) == 1:
        st.components.v2.component("enter", js=_ENTER_PRESSES_THE_ONLY_BUTTON)(key=f"enter {key}", height=1)


def applying(screen: Screen, sheet: MarkSheet, decisions: Callable[[], Sequence[Decision]]) -> Actions:
    """`decisions` is asked only at the click, which may bring a last keystroke with it."""
    ref = screen.ref_of(sheet.cohort)

    def apply(reason: str) -> str:
        wanted = decisions()
        if not deciding.decide(screen.desk, ref, wanted, reason=reason, hide_names=screen.visit.hide_names):
            return "That has been decided already, so nothing changed."
        return sentences(f"Applied to {ref.title}.", what_it_does(effect_of_new(sheet, wanted)))

    return {"Apply": apply} if screen.may_change(ref) else {}


def setting_aside(screen: Screen, refs: Sequence[CohortRef], topic: str) -> Actions:
    """The action that sets a finding aside. If it has been, its note is shown instead."""
    note = screen.notes.get(topic)
    may_note = noting.may_note(screen.desk, refs)

    def write(reason: str) -> str:
        noting.write_note(screen.desk, refs, topic, about="Set aside:", text=reason)
        return "Noted. It will be in the papers."

    if note is None:
        return {"Set it aside": write} if may_note else {}
    show.note(sentences(note.about, signed(note)), "done")
    if may_note:
        remove_note_button(screen, refs, topic, "Put it back on the agenda")
    return {}


def remove_note_button(screen: Screen, refs: Sequence[CohortRef], topic: str, label: str) -> None:
    note = screen.notes[topic]

    def remove() -> str:
        noting.remove_note(screen.desk, refs, topic, note)
        return "The note is removed."

    st.button(label, key=f"remove note {hash(topic)}", on_click=screen.visit.action(remove))
