"""The cohorts that a visitor can see: their own, saved or not, or else the sample. The two never mix."""

from collections.abc import Callable, Sequence

from dashboard.pages.state.caches import analysis_of, saved_cohort
from dashboard.pages.state.visit import Visit
from data.workspace.store import Entry
from engine.domination.analysis import Analysis
from engine.model.cohort import Cohort, CohortKey, cohort_key
from engine.model.errors import InputError
from engine.model.years import year_order


class Library:
    """Made afresh for every redraw, so that it sees what was imported from elsewhere."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        saved = visit.workspace.entries() if visit.workspace else []
        self.has_own = bool(saved or visit.unsaved)
        self.is_sample = visit.wants_sample or not self.has_own
        self._in_memory = visit.sample if self.is_sample else visit.unsaved
        found = {} if self.is_sample else {cohort_key(each.course, each.year): each for each in saved}
        found |= {key: Entry(each.course, each.year, each.digest) for key, each in self._in_memory.items()}
        self.entries = {
            key: found[key] for key in sorted(found, key=lambda key: (key[0], year_order(key[1])))
        }
        self.own_entries = [*saved, *(Entry(c.course, c.year, c.digest) for c in visit.unsaved.values())]
        if visit.chosen not in self.entries:
            visit.chosen = next(iter(self.entries))
        self.chosen_key: CohortKey = visit.chosen
        self.chosen = self.entries[self.chosen_key]

    def years_of(self, course_key: str) -> list[CohortKey]:
        return [key for key in self.entries if key[0] == course_key]

    def scopes(self) -> dict[str, list[CohortKey]]:
        """What a report or a deletion can cover, starting from the chosen cohort."""
        return {
            "This cohort": [self.chosen_key],
            "Every year of this course": self.years_of(self.chosen_key[0]),
            "Everything": list(self.entries),
        }

    def is_saved(self, key: CohortKey) -> bool:
        return key not in self._in_memory

    def cohort(self, key: CohortKey) -> Cohort:
        if self.visit.workspace and self.is_saved(key):
            return saved_cohort(self.visit.workspace, self.entries[key].digest)
        return self._in_memory[key]

    def analysis(self, key: CohortKey | None = None) -> Analysis:
        return analysis_of(self.cohort(key or self.chosen_key), self.visit.settings)

    def loader(self, keys: Sequence[CohortKey]) -> Callable[[], list[Cohort]]:
        """For downloads, which are made on a click and outside the page's own thread."""
        return lambda: [self.read_uncached(key) for key in keys]

    def read_uncached(self, key: CohortKey) -> Cohort:
        workspace = self.visit.workspace
        return (
            workspace.load(self.entries[key].digest)
            if workspace and self.is_saved(key)
            else self._in_memory[key]
        )

    def edit(self, edits: Sequence[tuple[Cohort, Cohort]]) -> None:
        """Put the second of each pair in the place of the first, wherever that is kept."""
        others = set(self.entries) - {old.key for old, _ in edits}
        if taken := [new.title for _, new in edits if new.key in others]:
            raise InputError(f"There is already a cohort called {taken[0]}. Nothing was changed.")
        saved = [(old, new) for old, new in edits if self.is_saved(old.key)]
        in_memory = [(old, new) for old, new in edits if not self.is_saved(old.key)]
        if self.visit.workspace and saved:
            self.visit.workspace.edit(saved)
        for old, _ in in_memory:
            del self._in_memory[old.key]
        self._in_memory.update((new.key, new) for _, new in in_memory)
        self.visit.chosen = next(
            (new.key for old, new in edits if old.key == self.chosen_key), self.chosen_key
        )

    def delete(self, keys: Sequence[CohortKey]) -> None:
        saved = [self.entries[key].digest for key in keys if self.is_saved(key)]
        if self.visit.workspace and saved:
            self.visit.workspace.delete(saved)
        for key in keys:
            self._in_memory.pop(key, None)
