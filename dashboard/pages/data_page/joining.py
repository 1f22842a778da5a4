"""Choosing how an upload is joined to what is saved."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from dashboard.department import importing
from dashboard.department.importing import Change, Matching
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from engine.model.cohort import Cohort

_MOST_PAIRED = 20
_WAYS = {False: "Add to what is saved", True: "Replace what is saved, whole"}


def choices(screen: Screen, cohorts: Sequence[Cohort], planned: Sequence[Change]) -> dict[str, Any]:
    """The user's choices, as arguments for planning and saving; empty if they are the usual ones."""
    if not any(change.stored for change in planned):
        return {}
    key = str(hash(tuple((change.stored and change.stored.revision, change.source) for change in planned)))
    choice = kept(f"swap {key}", False)
    if st.radio(
        "Some of this is already saved", list(_WAYS), format_func=_WAYS.__getitem__, horizontal=True, **choice
    ):
        return {"swap": True}
    how: dict[str, Any] = {}
    merges = [change.merged for change in planned if change.merged]
    if any(each.cleared for each in merges) and st.checkbox(
        "Keep the saved marks where the file is blank", **kept(f"keep {key}", False)
    ):
        how["keep_marks"] = True
    if not any(each.only_earlier and each.only_later for each in merges):
        return how
    by_name = st.checkbox("Match students by name, though their IDs differ", **kept(f"by name {key}", False))
    if by_name:
        planned = importing.plan(screen.desk, cohorts, matching=Matching(by_name=True))
    return how | {"matching": Matching(by_name, _pairs(planned, key))}


def _pairs(planned: Sequence[Change], key: str) -> dict[str, str]:
    """The saved ID that the user has picked for each of the files' unmatched students."""
    unmatched = [
        (student, label, dict(zip(merged.unmatched_earlier, merged.only_earlier, strict=True)))
        for merged in (change.merged for change in planned)
        if merged and merged.only_earlier
        for student, label in zip(merged.unmatched_later[: _MOST_PAIRED + 1], merged.only_later, strict=False)
    ]
    pairs = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for place, (student, label, saved) in enumerate(unmatched if len(unmatched) <= _MOST_PAIRED else ()):
            with st.container(width=260, gap="xxsmall"):
                show.caption(f"{label} is the same student as")
                choice = kept(f"pair {place} {hash(student)} {key}", None, saved)
                picked = st.selectbox(
                    "The same student",
                    list(saved),
                    None,
                    saved.__getitem__,
                    placeholder="Nobody who is saved",
                    label_visibility="collapsed",
                    **choice,
                )
            if picked:
                pairs[student] = picked
    return pairs
