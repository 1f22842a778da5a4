"""Summaries of many cohorts, each worked out once and then kept in the workspace."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.resources import files

import streamlit as st

from dashboard.pages.state.screen import Library
from engine.domination.analysis import analyse
from engine.findings.summary import Summary, summary_of
from engine.model.cohort import CohortKey
from engine.model.errors import InputError
from engine.model.settings import Settings

_SETTINGS_KEPT = 3
_STEPS = 40


def summaries(library: Library, settings: Settings, keys: Iterable[CohortKey] | None = None) -> list[Summary]:
    visit, workspace = library.visit, library.visit.workspace
    digests = {key: library.entries[key].digest for key in (library.entries if keys is None else keys)}
    current = {entry.digest for entry in library.entries.values()}
    known = {digest: each for digest, each in visit.summaries.pop(settings, {}).items() if digest in current}
    visit.summaries = dict([*visit.summaries.items(), (settings, known)][-_SETTINGS_KEPT:])

    method = hashlib.sha256(_engine_source() + settings.to_json().encode()).hexdigest()
    if workspace and not set(digests.values()) <= set(known):
        stored = workspace.results(method)
        known |= {
            digest: Summary.from_json(stored[digest]) for digest in digests.values() if digest in stored
        }

    missing = [key for key, digest in digests.items() if digest not in known]
    progress, step = st.empty(), max(len(missing) // _STEPS, 5)
    for done in range(0, len(missing), step):
        progress.progress(done / len(missing), f"Analysing cohorts: {done:,} of {len(missing):,}")
        batch = missing[done : done + step]
        known |= {digests[key]: summary_of(analyse(library.read_uncached(key), settings)) for key in batch}
        to_keep = {digests[key]: known[digests[key]].to_json() for key in batch if library.is_saved(key)}
        if workspace and to_keep:
            with suppress(InputError):  # A workspace that cannot be written to can still be looked at.
                workspace.keep_results(method, to_keep)
    progress.empty()
    return [known[digest] for digest in digests.values()]


@cache
def _engine_source() -> bytes:
    """Any change to the mathematics makes stored results stale, whether or not the version number moved."""
    sources = sorted((each.name, each.read_bytes()) for each in files("engine").iterdir() if each.is_file())
    return hashlib.sha256(b"".join(content for _, content in sources)).digest()
