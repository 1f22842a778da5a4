"""Summaries of many cohorts, each worked out once and then kept beside the workspace."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from dashboard.department import browsing
from dashboard.department.desk import CohortRef, Desk, Shelf
from data.workspace.summary_cache import SummaryCache
from engine.domination.analysis import analyse
from engine.findings.summary import Summary, summary_of
from engine.model.settings import Settings

_BATCHES, _SMALLEST_BATCH = 40, 5
_AS_JSON = TypeAdapter(list[Summary], config=ConfigDict(ser_json_inf_nan="constants"))


class Summaries:
    """One visitor's summaries under the settings that they used last."""

    SETTINGS_KEPT = 3

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._cache = SummaryCache(desk.saved.path) if desk.saved and desk.saved.path else None
        self._known: dict[Settings, dict[CohortRef, Summary]] = {}

    def lacking(self, refs: Sequence[CohortRef], settings: Settings) -> int:
        known = self._known.get(settings, {})
        return sum(ref not in known for ref in refs)

    def of(
        self, refs: Sequence[CohortRef], settings: Settings, on_progress: Callable[[int, int], object]
    ) -> list[Summary]:
        """A summary for each cohort. `on_progress` is told how many are done, and of how many."""
        known = self._known.pop(settings, {})
        self._known = dict([*self._known.items(), (settings, known)][-self.SETTINGS_KEPT :])
        method = hashlib.sha256(source_digest(Path(str(files("engine")))) + settings.to_json()).hexdigest()
        keys = {
            ref: f"{ref.entry.revision} {method}"
            for ref in refs
            if ref not in known and ref.shelf is Shelf.SAVED
        }
        if self._cache and keys:
            stored = self._cache.find(keys.values())
            known |= {
                ref: _AS_JSON.validate_json(stored[key])[0] for ref, key in keys.items() if key in stored
            }

        missing = [ref for ref in refs if ref not in known]
        step = max(len(missing) // _BATCHES, _SMALLEST_BATCH)
        for done in range(0, len(missing), step):
            on_progress(done, len(missing))
            batch = missing[done : done + step]
            for ref, cohort in zip(batch, browsing.load(self._desk, batch), strict=True):
                known[ref] = summary_of(analyse(cohort, settings))
            if self._cache and keys:
                self._cache.keep(
                    (ref.id, keys[ref], _AS_JSON.dump_json([known[ref]])) for ref in batch if ref in keys
                )
        return [known[ref] for ref in refs]


@cache
def source_digest(package: Path) -> bytes:
    """Changes with any module in any of the package's folders, whether or not the version number moved."""
    return hashlib.sha256(b"".join(each.read_bytes() for each in sorted(package.rglob("*.py")))).digest()
