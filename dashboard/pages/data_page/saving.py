"""Saving into the workspace, with what it would change shown first."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.pages.kit import show
from dashboard.pages.state.visit import Visit
from dashboard.presentation.keeping import saving_sentences
from dashboard.presentation.keeping.upload_tables import clashes
from dashboard.presentation.kit.phrases import counted, joined
from engine.model.cohort import Cohort
from engine.model.errors import InputError

_WAYS = ("Add to what is saved", "Replace what is saved, whole")
_CHANGES_SHOWN = 30


def offer(visit: Visit, cohorts: Sequence[Cohort], details: DeltaGenerator, buttons: DeltaGenerator) -> bool:
    """True once they are saved."""
    if not (workspace := visit.workspace):
        return False
    if undated := [cohort.title for cohort in cohorts if not cohort.year]:
        with details:
            show.caption(f"Saving needs a course and a year, and there is no year yet for {joined(undated)}.")
        buttons.button("Save", disabled=True)
        return False

    with details:
        planned = workspace.plan(cohorts)
        already = any(change.stored for change in planned)
        swap = already and st.radio("Some of this is already saved", _WAYS, horizontal=True) == _WAYS[1]
        planned = workspace.plan(cohorts, swap=True) if swap else planned
        to_see = sorted((each for each in planned if each.stored), key=lambda each: not each.overwrites)
        shown = max(_CHANGES_SHOWN, sum(each.overwrites for each in to_see))
        show.paragraphs(line for change in to_see[:shown] for line in saving_sentences.change(change))
        if len(changed_scores := clashes(planned)):
            show.long_table(changed_scores)
        overwrites = any(change.overwrites for change in planned)
        # The key changes with the plan, so agreement never carries over to a change that was not seen.
        seen = hash(tuple((each.stored.digest, each.result.digest) for each in to_see if each.stored))
        agreed = not overwrites or st.checkbox("Overwrite what is saved, as shown", key=f"agree {seen}")
    if not buttons.button("Save", type="primary", disabled=not agreed) or not agreed:
        return False
    try:
        workspace.save(cohorts, overwrite=overwrites, swap=swap, as_planned=planned)
    except InputError as error:
        with details:
            show.note(str(error), "problem")
        return False
    for cohort in cohorts:
        visit.unsaved.pop(cohort.key, None)
    visit.messages.append((f"Saved {counted(len(cohorts), 'cohort')}.", "done"))
    return True
