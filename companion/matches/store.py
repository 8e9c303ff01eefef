"""Connections to whichever file is a data folder's log just now."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from companion.files import sweep
from companion.matches.claims import making_a_log
from companion.matches.database import (
    LogDamaged,
    LogUnavailable,
    check_whole,
    create,
    drafted,
    explained,
    format_of,
    newest_generation,
    open_to_read,
    open_to_write,
    transaction,
)
from companion.matches.migration import convert, migrate
from companion.matches.schema import FORMAT


def current(folder: Path) -> Path:
    """The log's file, which may not exist yet."""
    with explained(folder):
        return newest_generation(folder)


def stamp(folder: Path) -> object:
    """A value that changes when the log's file is replaced, removed or written to, but not on a mere commit."""
    with suppress(OSError, LogUnavailable):
        path = current(folder)
        status = path.stat()
        return path, status.st_ino, status.st_size, status.st_mtime_ns
    return None


@contextmanager
def as_stored(folder: Path) -> Iterator[sqlite3.Connection]:
    """Read the log in one transaction, in whatever format it has. A folder with no log reads as an empty one."""
    path = current(folder)
    with (
        explained(path),
        closing(open_to_read(path) if path.exists() else create(":memory:")) as database,
        transaction(database, "DEFERRED"),
    ):
        yield database


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """Read the log in today's format. An older one is migrated: on the disk if it can be, and else in memory."""
    with as_stored(folder) as database:
        if format_of(database) == FORMAT:
            yield database
            return
    path = current(folder)
    with suppress(LogUnavailable), explained(path):  # damage is met again below
        migrate(path)
    with explained(path), closing(open_to_read(path)) as database, closing(create(":memory:")) as converted:
        if old := format_of(database) != FORMAT:
            convert(database, converted, path)
        with transaction(converted if old else database, "DEFERRED") as view:
            yield view


class OpenLog:
    """The log, made or migrated if need be, and opened to write once it has proved to be whole."""

    def __init__(self, folder: Path) -> None:
        self.path = path = current(folder)
        with explained(path), ExitStack() as on_failure:
            if not path.exists():
                _make(folder, path)
            sweep(folder)
            with closing(open_to_read(path)) as database:
                version = format_of(database)
            if version != FORMAT:
                migrate(path)
            self._reader = on_failure.enter_context(closing(open_to_read(path)))
            check_whole(self._reader, path)
            self.database = open_to_write(path)
            on_failure.pop_all()

    def close(self, *, trusted: bool) -> None:
        """Close both connections. Unless `trusted`, the reader goes last, so that SQLite writes nothing to the file."""
        for connection in (self._reader, self.database) if trusted else (self.database, self._reader):
            connection.close()


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """A connection on which the caller makes transactions."""
    log, trusted = OpenLog(folder), True
    try:
        with explained(log.path):
            yield log.database
    except LogDamaged:
        trusted = False
        raise
    finally:
        log.close(trusted=trusted)


def _make(folder: Path, path: Path) -> None:
    with making_a_log(folder):
        if not path.exists():  # unless another program was quicker
            with drafted(path):
                pass
