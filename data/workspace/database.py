"""The workspace file: its schema, and how a cohort is laid out in it. See docs/architecture.md."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from engine.model.cohort import Cohort, Component
from engine.model.errors import InputError

FORMAT_VERSION = 1
APPLICATION_ID = 0x4D444453  # "MDDS"
COHORT_COLUMNS = "course, year, students, components, scores, excused"
_WAIT_SECONDS = 120
_SCHEMA = (
    """CREATE TABLE cohort (
        digest TEXT PRIMARY KEY, course TEXT NOT NULL, year TEXT NOT NULL,
        students TEXT NOT NULL, components TEXT NOT NULL, scores BLOB NOT NULL, excused BLOB NOT NULL)""",
    "CREATE INDEX cohort_list ON cohort (course, year, digest)",
    "CREATE TABLE setting (kind TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, name))",
    """CREATE TABLE result (
        digest TEXT REFERENCES cohort ON DELETE CASCADE, method TEXT, value TEXT NOT NULL,
        PRIMARY KEY (digest, method))""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


@contextmanager
def transaction(path: Path, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing. Reading a workspace that is not there yet finds it empty, and creates no file."""
    try:
        if writing:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
        with closing(_connect(path if path.exists() else ":memory:")) as database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            if not _is_blank(database, path):
                yield database
            elif writing:
                yield _with_schema(database)
            else:
                with closing(_connect(":memory:")) as empty:
                    yield _with_schema(empty)
            database.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        raise InputError(f"The workspace {path} cannot be used ({error}). Nothing was changed.") from error


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
    database.execute("PRAGMA foreign_keys = ON")
    database.execute("PRAGMA secure_delete = ON")  # Deleted grades are overwritten, not merely unlinked.
    return database


def _is_blank(database: sqlite3.Connection, path: Path) -> bool:
    if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        return True
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path} is not an MDDS Dashboard workspace. Choose another folder.")
    if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
        raise InputError(f"{path} was saved by a newer version of MDDS Dashboard. Upgrade to open it.")
    return False


def _with_schema(database: sqlite3.Connection) -> sqlite3.Connection:
    for statement in _SCHEMA:
        database.execute(statement)
    return database


def to_row(cohort: Cohort) -> tuple[Any, ...]:
    """The values of `COHORT_COLUMNS`."""
    return (
        cohort.course,
        cohort.year,
        json.dumps({"ids": cohort.ids, "names": cohort.names, "groups": cohort.groups}),
        json.dumps([asdict(component) for component in cohort.components]),
        cohort.scores.astype("<f8").tobytes(),
        cohort.excused.tobytes(),
    )


def from_row(row: tuple[Any, ...]) -> Cohort:
    course, year, students, components, scores, excused = row
    who = {field: tuple(texts) for field, texts in json.loads(students).items()}
    return Cohort(
        course=course,
        year=year,
        **who,
        components=tuple(Component(**fields) for fields in json.loads(components)),
        scores=np.frombuffer(scores, dtype="<f8").reshape(len(who["ids"]), -1),
        excused=np.frombuffer(excused, dtype=bool).reshape(len(who["ids"]), -1),
    )
