"""Everything one visitor has brought and chosen. It outlives page changes, and no other visitor sees it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NoReturn

import streamlit as st

from dashboard.department.uploads import Upload
from dashboard.server.gate import is_private_visit
from dashboard.server.launcher import LAUNCH
from data.sample import sample_cohorts
from data.workspace.store import Workspace
from engine.findings.summary import Summary
from engine.model.binning import PRESETS
from engine.model.cohort import Cohort, CohortKey
from engine.model.errors import InputError
from engine.model.settings import Settings
from engine.numeric.arrays import Ints


class Page(StrEnum):
    OVERVIEW = "Overview"
    COURSE = "Course"
    STUDENTS = "Students"
    WHAT_IF = "What-if"
    METHODS = "Methods"
    DATA = "Data"


@dataclass
class Visit:
    """`workspace` is None when it must stay shut. `settings` are in force; `scenario` is being tried."""

    workspace: Workspace | None
    sample: dict[CohortKey, Cohort]
    unsaved: dict[CohortKey, Cohort]
    chosen: CohortKey | None = None
    chosen_before: CohortKey | None = None
    wants_sample: bool = False
    hide_names: bool = False
    settings: Settings = field(default_factory=Settings)
    scenario: Settings = field(default_factory=Settings)
    unsaved_scenarios: dict[str, Settings] = field(default_factory=dict)
    uploads: list[Upload] = field(default_factory=list)
    selections: dict[str, Ints] = field(default_factory=dict)
    summaries: dict[Settings, dict[str, Summary]] = field(default_factory=dict)
    messages: list[tuple[str, str]] = field(default_factory=list)
    next_page: Page | None = None
    address: dict[str, str] = field(default_factory=dict)

    def adopt(self, settings: Settings) -> None:
        self.settings = self.scenario = settings

    def show_sample(self, wanted: bool) -> None:
        self.wants_sample, self.chosen, self.chosen_before = wanted, self.chosen_before, self.chosen

    def follow_renaming(self, old: str, new: str) -> None:
        """Settings go by component name, so what they say of the old name must hold for the new one too."""
        self.settings, self.scenario = self.settings.also_for(old, new), self.scenario.also_for(old, new)
        for name, each in self.saved_scenarios().items():
            if each.also_for(old, new) != each:
                self.save_scenario(name, each.also_for(old, new))

    def save_scenario(self, name: str, settings: Settings) -> None:
        if self.workspace:
            self.workspace.save_scenario(name, settings)
        else:
            self.unsaved_scenarios[name] = settings

    def set_pass_mark(self, mark: float) -> None:
        self.settings, self.scenario = (
            replace(each, pass_mark=mark) for each in (self.settings, self.scenario)
        )

    def saved_scenarios(self) -> dict[str, Settings]:
        return self.workspace.scenarios() if self.workspace else self.unsaved_scenarios

    def named_settings(self) -> dict[str, Settings]:
        presets = {name: Settings(each, pass_mark=self.settings.pass_mark) for name, each in PRESETS.items()}
        return presets | self.saved_scenarios()

    def name_of_settings(self) -> str | None:
        named = self.named_settings().items()
        mark = self.settings.pass_mark
        return next((name for name, each in named if replace(each, pass_mark=mark) == self.settings), None)

    def go_to(self, page: Page) -> NoReturn:
        self.next_page = page
        st.rerun()

    @contextmanager
    def reporting_problems(self) -> Iterator[None]:
        """For callbacks, which run before there is a page to show a problem on."""
        try:
            yield
        except InputError as error:
            self.messages.append((str(error), "problem"))


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        private = is_private_visit(st.get_option("server.address"), st.context.headers)
        opened = {cohort.key: cohort for cohort in LAUNCH.cohorts} if private else {}
        st.session_state.visit = Visit(
            workspace=LAUNCH.workspace if private else None,
            sample={cohort.key: cohort for cohort in sample_cohorts()},
            unsaved=opened,
            chosen=next(iter(opened), None),
        )
    visit: Visit = st.session_state.visit
    return visit


def bound(key: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and hand any change to `store`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def kept(key: str) -> dict[str, Any]:
    """The arguments that make a widget keep its value when the user leaves the page and comes back."""
    return {"key": key, "persist_state": "session"}
