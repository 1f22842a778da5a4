"""Copying a database to or from a stream, by way of a file that a killed program does not leave behind."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from data.private_files import create_private, draft_name, replacing


@contextmanager
def scratch_database(beside: Path) -> Iterator[tuple[sqlite3.Connection, BinaryIO]]:
    """An empty database, and its file. SQLite needs a name to open it by, which is then taken away."""
    name = draft_name(beside)
    try:
        with create_private(name) as file, closing(sqlite3.connect(name, isolation_level=None)) as database:
            database.execute("PRAGMA journal_mode = OFF")
            with suppress(PermissionError):  # Windows removes no file that is open.
                name.unlink()
            yield database, file
    finally:
        name.unlink(missing_ok=True)


def copy_database(database: sqlite3.Connection, target: Path) -> None:
    """Copy it page for page, damage included."""
    with replacing(target) as output, scratch_database(target) as (copy, file):
        database.backup(copy)
        shutil.copyfileobj(file, output)
