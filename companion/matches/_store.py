"""Connections to whichever file is a data folder's log just now."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from companion.matches import _database
from companion.matches._claims import making_a_log


def current(folder: Path) -> Path:
    """The log's file, which may not exist yet."""
    with _database.explained(folder):
        return (_database.generations(folder) or [_database.next_generation(folder)])[-1]


def stamp(folder: Path) -> object:
    """Changes when the log's file is replaced, removed or written to. Commits go to its write-ahead file."""
    path = current(folder)
    with suppress(OSError):
        status = path.stat()
        return path, status.st_ino, status.st_size, status.st_mtime_ns
    return None


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """One steady view of the log. A folder with no log reads as an empty one, and is left as it is."""
    path = current(folder)
    with (
        _database.explained(path),
        closing(_database.open_to_read(path) if path.exists() else _database.create(":memory:")) as database,
        _database.transaction(database, "DEFERRED"),
    ):
        yield database


def connect(folder: Path, patience: float = _database.PATIENCE_SECONDS) -> tuple[Path, sqlite3.Connection]:
    """Open the log to write, making it if there is none, once it has proved to be whole."""
    path = current(folder)
    with _database.explained(path):
        if not path.exists():
            with making_a_log(folder):
                if not path.exists():
                    with _database.drafted(path):
                        pass
        with closing(_database.open_to_read(path)) as database:
            _database.check_whole(database, path)
        return path, _database.open_to_write(path, patience)


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """A connection on which the caller makes transactions."""
    path, database = connect(folder)
    try:
        with _database.explained(path):
            yield database
    except _database.LogDamaged:
        _database.close_untouched(database, path)
        raise
    finally:
        database.close()
