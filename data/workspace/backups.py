"""Restoring a backup, which is a copy of a workspace file in any format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from data.workspace.database import FileState, rebuilt, state_of
from data.workspace.ledger import Ledger
from data.workspace.schema import BrokenSealError, Store
from engine.model.errors import InputError


@contextmanager
def opened_backup(path: Path, name: str) -> Iterator[Ledger]:
    """What the backup holds, in the present format. The file itself is only read."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.execute("PRAGMA writable_schema = ON")
            state = state_of(database, name)
            if state is FileState.BLANK:
                raise InputError(f"{name} is empty, so there is nothing to restore.")
            fresh, _ = rebuilt(database, state)
    except (sqlite3.Error, BrokenSealError, UnicodeDecodeError) as error:
        raise InputError(f"{name} is not a backup of MDDS Dashboard, or cannot be read.") from error
    with closing(fresh):
        yield Ledger(fresh)


def restore_from(backup: Ledger, ledger: Ledger) -> None:
    """Make the ledger what the backup is. Its history stays, as does any cohort that the backup has lost."""
    lost = {entry.key for entry in backup.entries.all().values() if entry.revision is None}
    spared = {
        entry.key: ledger.cohort(entry)
        for entry in ledger.entries.all().values()
        if entry.revision and entry.key in lost
    }
    for store, drawer in ledger.drawers.items():
        for key in drawer.all() if store is not Store.EVENTS else ():
            drawer.remove(key)
        for key, value in backup.drawers[store].all().items():
            drawer.put(key, value)
    courses = ledger.courses.all()
    for entry in ledger.entries.all().values():
        if entry.key in spared:
            ledger.put_cohort(replace(spared[entry.key], id=entry.id), courses[entry.course_id])
