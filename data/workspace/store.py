"""The cohorts and scenarios that the user keeps from year to year, in one SQLite file."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from data import limits
from data.joining.changes import Change, plan_change
from data.workspace.database import COHORT_COLUMNS, from_row, to_row, transaction
from engine.model.cohort import Cohort, cohort_key
from engine.model.errors import InputError
from engine.model.settings import Settings
from engine.model.years import year_key

FILE_NAME = "workspace.sqlite3"
RESULTS_KEPT = 4  # For each cohort: the settings most recently used.
_CHANGED_MEANWHILE = "The saved scores were changed from elsewhere meanwhile. Look again; nothing was saved."


class Entry(NamedTuple):
    course: str
    year: str
    digest: str


class NeedsAgreementError(InputError):
    def __init__(self, changes: list[Change]) -> None:
        super().__init__("This would overwrite saved scores, so nothing was saved.")
        self.changes = changes


class Workspace:
    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or user_data_path("mdds-dashboard", appauthor=False)) / FILE_NAME

    def entries(self) -> list[Entry]:
        with transaction(self.path) as database:
            return _entries(database)

    def load(self, digest: str) -> Cohort:
        with transaction(self.path) as database:
            return _load(database, digest)

    def cohorts(self) -> list[Cohort]:
        with transaction(self.path) as database:
            rows = database.execute(f"SELECT {COHORT_COLUMNS} FROM cohort ORDER BY rowid")
            return [from_row(row) for row in rows]

    def plan(self, cohorts: Sequence[Cohort], *, swap: bool = False) -> list[Change]:
        with transaction(self.path) as database:
            return _plan(database, cohorts, swap)

    def save(
        self,
        cohorts: Sequence[Cohort],
        *,
        overwrite: bool = False,
        swap: bool = False,
        as_planned: Sequence[Change] | None = None,
    ) -> list[Change]:
        """Save all of them or none. `as_planned` is what the user saw and agreed to."""
        for cohort in cohorts:
            _check_named(cohort)
        with transaction(self.path, writing=True) as database:
            changes = _plan(database, cohorts, swap)
            if as_planned is not None and _stored_digests(as_planned) != _stored_digests(changes):
                raise InputError(_CHANGED_MEANWHILE)
            if not overwrite and any(change.overwrites for change in changes):
                raise NeedsAgreementError(changes)
            _put(database, [(each.stored, each.result) for each in changes if not each.changes_nothing])
        return changes

    def edit(self, edits: Sequence[tuple[Cohort, Cohort]]) -> None:
        """Put the second of each pair in the place of the first."""
        with transaction(self.path, writing=True) as database:
            _put(database, edits)

    def delete(self, digests: Iterable[str]) -> None:
        with transaction(self.path, writing=True) as database:
            database.executemany("DELETE FROM cohort WHERE digest = ?", [(each,) for each in digests])
            database.execute("COMMIT")
            database.execute("VACUUM")  # Rebuilds the file, so that no index keeps a trace either.
            database.execute("BEGIN")

    def scenarios(self) -> dict[str, Settings]:
        with transaction(self.path) as database:
            rows = database.execute("SELECT name, value FROM setting WHERE kind = 'scenario' ORDER BY name")
            return {name: Settings.from_json(value) for name, value in rows}

    def save_scenario(self, name: str, settings: Settings) -> None:
        with transaction(self.path, writing=True) as database:
            database.execute("REPLACE INTO setting VALUES ('scenario', ?, ?)", (name, settings.to_json()))

    def delete_scenario(self, name: str) -> None:
        with transaction(self.path, writing=True) as database:
            database.execute("DELETE FROM setting WHERE kind = 'scenario' AND name = ?", (name,))

    def results(self, method: str) -> dict[str, str]:
        """Cached results by digest. `method` stands for everything else that they depend on."""
        with transaction(self.path) as database:
            return dict(database.execute("SELECT digest, value FROM result WHERE method = ?", (method,)))

    def keep_results(self, method: str, results: Mapping[str, str]) -> None:
        with transaction(self.path, writing=True) as database:
            for digest, value in results.items():
                database.execute(
                    "REPLACE INTO result SELECT digest, ?, ? FROM cohort WHERE digest = ?",
                    (method, value, digest),
                )
                database.execute(
                    """DELETE FROM result WHERE rowid IN (
                    SELECT rowid FROM result WHERE digest = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
                    (digest, RESULTS_KEPT),
                )


def _entries(database: sqlite3.Connection) -> list[Entry]:
    return list(map(Entry._make, database.execute("SELECT course, year, digest FROM cohort")))


def _load(database: sqlite3.Connection, digest: str) -> Cohort:
    row = database.execute(f"SELECT {COHORT_COLUMNS} FROM cohort WHERE digest = ?", (digest,)).fetchone()
    if row is None:
        raise InputError("That cohort has been changed or deleted from elsewhere. Reload the page.")
    return from_row(row)


def _plan(database: sqlite3.Connection, cohorts: Sequence[Cohort], swap: bool) -> list[Change]:
    """A course or year that is already there keeps its spelling."""
    entries = _entries(database)
    digests = {cohort_key(entry.course, entry.year): entry.digest for entry in entries}
    courses = {entry.course.casefold(): entry.course for entry in entries}
    years = {year_key(entry.year): entry.year for entry in entries}
    changes = []
    for cohort in cohorts:
        course, year = (
            courses.setdefault(cohort.key[0], cohort.course),
            years.setdefault(cohort.key[1], cohort.year),
        )
        stored = _load(database, digests[cohort.key]) if cohort.key in digests else None
        changes.append(plan_change(stored, replace(cohort, course=course, year=year), swap=swap))
    return changes


def _stored_digests(changes: Sequence[Change]) -> list[str | None]:
    return [change.stored.digest if change.stored else None for change in changes]


def _check_named(cohort: Cohort) -> None:
    if not (cohort.course and cohort.year):
        lacking = "year" if cohort.course else "course"
        raise InputError(f"Saving needs a course and a year, and {cohort.title} has no {lacking}.")


def _put(database: sqlite3.Connection, edits: Sequence[tuple[Cohort | None, Cohort]]) -> None:
    places = []
    for old, _ in edits:
        gone = old and database.execute("DELETE FROM cohort WHERE digest = ? RETURNING rowid", (old.digest,))
        places.append(gone.fetchone() if gone else (None,))
    if None in places:
        raise InputError(_CHANGED_MEANWHILE)
    taken = {cohort_key(entry.course, entry.year) for entry in _entries(database)}
    # Those that keep their place go first, or a new cohort could take it.
    for (place,), (_, new) in sorted(zip(places, edits, strict=True), key=lambda each: each[0][0] is None):
        _check_named(new)
        if new.key in taken:
            raise InputError(f"There is already a cohort called {new.title}. Nothing was changed.")
        taken.add(new.key)
        database.execute(
            f"INSERT INTO cohort (rowid, digest, {COHORT_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (place, new.digest, *to_row(new)),
        )
    limits.check(len(taken), limits.COHORTS, "cohorts in the workspace")
