"""Connections to a data folder's log. Each lasts for one transaction, so the file can be replaced between any two."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from companion.files import sweep
from companion.matches.claims import turn_at
from companion.matches.database import (
    PATIENCE_SECONDS,
    LogDamaged,
    connect,
    create,
    error_code,
    explained,
    format_of,
    is_damage,
    transaction,
)
from companion.matches.log_files import has_beside
from companion.matches.places import copies, current
from companion.matches.rebuilding import gather, rebuild
from companion.matches.schema import FORMAT

REBUILD_SECONDS = 600.0  # long enough for another program to migrate a very large log on a small computer
# EXTRA also syncs the journal's removal, which is the commit. secure_delete overwrites whatever is deleted.
_WRITING = ("synchronous = EXTRA", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON")


def exists(folder: Path) -> bool:
    """Whether the folder has a log, or has had one."""
    with explained(folder):
        return any(path.exists() for path in (current(folder), *copies(folder)))


@contextmanager
def reading(folder: Path, *, migrating: bool = True) -> Iterator[sqlite3.Connection]:
    """Read the log in one transaction. An older one is migrated: on the disk if it can be, and else in memory."""
    with explained(folder):
        path = current(folder)
    with explained(path):
        if (database := _open(path)) is None and migrating and exists(folder):
            with suppress(OSError, sqlite3.OperationalError), turn_at(folder, "writing", REBUILD_SECONDS):
                database = _migrated(folder)
        with closing(database or _in_memory(folder, path)) as found, transaction(found, "DEFERRED"):
            yield found


@contextmanager
def connection(folder: Path, patience: float = PATIENCE_SECONDS) -> Iterator[sqlite3.Connection]:
    """The log, made or migrated if need be, with the sole right to write it."""
    with explained(folder):
        path = current(folder)
    with explained(path), turn_at(folder, "writing", patience), closing(_migrated(folder, patience)) as database:
        sweep(folder)
        for pragma in _WRITING:
            database.execute(f"PRAGMA {pragma}")
        yield database


@contextmanager
def writing(folder: Path, patience: float = PATIENCE_SECONDS) -> Iterator[sqlite3.Connection]:
    """Write the log in one transaction, which is on the disk when it ends."""
    with connection(folder, patience) as database, transaction(database):
        yield database


def _open(path: Path, patience: float = PATIENCE_SECONDS) -> sqlite3.Connection | None:
    """The file as it is; None if it is missing or of an earlier format, or cannot be opened where it lies."""
    if not path.exists() or has_beside(path, "wal"):  # SQLite would mix that in, whichever log it belongs to
        return None
    database = connect(path, patience=patience)
    try:
        if format_of(database, path) == FORMAT:
            return database
    except BaseException as error:
        database.close()
        disk = isinstance(error, sqlite3.OperationalError) and not is_damage(error)
        if not disk or error_code(error) == sqlite3.SQLITE_BUSY:
            raise
    database.close()
    return None


def _migrated(folder: Path, patience: float = PATIENCE_SECONDS) -> sqlite3.Connection:
    if database := _open(path := current(folder), patience):
        return database
    _check_is_there(folder, path)
    rebuild(folder, repairing=False)
    return connect(current(folder), patience=patience)


def _in_memory(folder: Path, path: Path) -> sqlite3.Connection:
    _check_is_there(folder, path)
    database = create(":memory:")
    try:
        if path.exists() and not gather(folder, database)[0].complete:
            raise LogDamaged(path)
    except BaseException:
        database.close()
        raise
    return database


def _check_is_there(folder: Path, path: Path) -> None:
    if exists(folder) and not path.exists():
        raise LogDamaged(path, "is missing")
