"""What can be done with a scenario: adopt it, save it, download it, or try it on every cohort."""

import streamlit as st

from dashboard.department.summaries import summaries
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Library
from dashboard.pages.state.visit import Visit
from dashboard.pages.what_if import cuts
from dashboard.presentation.domination.domination_tables import changed_answers
from dashboard.presentation.what_if.scenario_sentences import cohorts_changed
from data.language.text import tidy
from engine.model.binning import PRESETS
from engine.model.cohort import cohort_title
from engine.model.errors import InputError
from engine.model.settings import Settings


def adopt_or_reset(visit: Visit) -> None:
    unchanged = visit.scenario == visit.settings
    default = Settings(pass_mark=visit.settings.pass_mark)

    def reset() -> None:
        visit.adopt(default if unchanged else visit.settings)
        cuts.forget_invalid()

    with st.container(horizontal=True):
        st.button(
            "Adopt for every page",
            type="primary",
            disabled=unchanged,
            on_click=visit.adopt,
            args=(visit.scenario,),
        )
        st.button("Reset to default" if unchanged and visit.settings != default else "Reset", on_click=reset)
        saving = st.popover("Save by name", key="saving", on_change="rerun")
        if saving.open:
            with saving:
                _save(visit)
        show.download("Download the scenario", visit.scenario.to_json, "scenario.json")


def _save(visit: Visit) -> None:
    saved = visit.saved_scenarios()

    def save() -> None:
        name = tidy(st.session_state["scenario name"])
        with visit.reporting_problems():
            if not name or name in PRESETS or name in saved:
                raise InputError("Give the scenario a name that no preset or saved scenario has.")
            visit.save_scenario(name, visit.scenario)
            how_long = "" if visit.workspace else " for this visit"
            visit.messages.append((f"Saved “{name}”{how_long}. Choose it under Categories.", "done"))

    def delete(name: str) -> None:
        visit.unsaved_scenarios.pop(name, None)
        with visit.reporting_problems():
            if visit.workspace:
                visit.workspace.delete_scenario(name)

    with st.form("save scenario", border=False, clear_on_submit=True):
        st.text_input("Scenario name", max_chars=60, key="scenario name")
        st.form_submit_button("Save scenario", on_click=save)
    if saved:
        name = st.selectbox("Saved scenarios", list(saved))
        st.button("Delete that scenario", on_click=delete, args=(name,))


def apply_to_all(library: Library) -> None:
    visit = library.visit
    st.subheader("In every cohort", anchor=False)
    if not st.button("Apply the scenario to all cohorts", disabled=visit.scenario == visit.settings):
        return
    pairs = zip(summaries(library, visit.settings), summaries(library, visit.scenario), strict=True)
    changed = [(old, new) for old, new in pairs if old.answer != new.answer]
    show.note(
        cohorts_changed([cohort_title(old.course, old.year) for old, _ in changed], len(library.entries))
    )
    if changed:
        show.long_table(changed_answers(changed), file_name="changed-answers.csv")
