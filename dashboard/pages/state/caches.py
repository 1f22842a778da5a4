"""Caches that are keyed on content, bounded, and each visitor's own.

Streamlit would hash only a sample of a large table, so it is given a digest and never the data.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from data.workspace.store import Workspace
from engine.domination.analysis import Analysis, analyse
from engine.model.cohort import Cohort
from engine.model.settings import Settings

Result = TypeVar("Result")


@st.cache_resource(scope="session", max_entries=12, show_spinner=False)
def saved_cohort(_workspace: Workspace, digest: str) -> Cohort:
    return _workspace.load(digest)


def analysis_of(cohort: Cohort, settings: Settings) -> Analysis:
    return _analysis(cohort, settings, f"{cohort.digest} {settings!r}")


@st.cache_resource(scope="session", max_entries=12, show_spinner="Analysing…")
def _analysis(_cohort: Cohort, _settings: Settings, key: str) -> Analysis:
    analysis = analyse(_cohort, _settings)
    _ = analysis.evidence, analysis.separation  # The slow parts, done while the spinner shows.
    return analysis


def remembered(compute: Callable[[], Result], *depends_on: object) -> Result:
    """`depends_on` must name the work and everything that its result depends on."""
    result: Result = _remembered(compute, repr(depends_on))
    return result


@st.cache_resource(scope="session", max_entries=24, show_spinner="Working it out…")
def _remembered(_compute: Callable[[], Any], key: str) -> Any:
    return _compute()
