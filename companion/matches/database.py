"""The SQLite file: opening it, rows that carry a checksum, and what its errors mean to a person.

It uses a rollback journal, not a write-ahead file. So the log is one file at rest, and is safe from the race between
two connections that can corrupt a write-ahead log in SQLite before 3.51.3.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from companion.errors import BadInput, NewerFormat
from companion.matches.schema import APPLICATION_ID, FORMAT, SCHEMA

Row = Mapping[str, Any]

PATIENCE_SECONDS = 10.0  # for another program's write to end
_LARGEST_ID = 2**63 - 1  # SQLite's largest integer


class LogUnavailable(BadInput):
    """Raised when the log cannot be used just now: the disk is full, say, or another program holds it."""


class LogDamaged(LogUnavailable):
    def __init__(self, path: Path, how: str = "is damaged") -> None:
        super().__init__(f"The match log {path} {how}. `island matches repair` rebuilds it from its copies.")


class Unreadable(Exception):
    """Raised for a row that SQLite can read but that we could not have written."""


FAULTS = (sqlite3.DatabaseError, UnicodeDecodeError, Unreadable)  # what reading a damaged file can raise


@contextmanager
def decoding() -> Iterator[None]:
    """Turn any error from parsing a stored value into Unreadable."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise Unreadable from error


def error_code(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)) & 0xFF


def is_damage(error: Exception) -> bool:
    """Whether one of FAULTS comes from what a file holds, and not from its disk or another program."""
    damage = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
    return error_code(error) in damage


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's and the system's errors into ones that name the cause and the cure."""
    try:
        yield
    except (OSError, *FAULTS) as error:
        if isinstance(error, TimeoutError) or error_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise LogUnavailable(f"Another program is holding the match log {path}. Let it finish.") from None
        if not isinstance(error, OSError) and is_damage(error):
            raise LogDamaged(path) from None
        raise LogUnavailable(
            f"Cannot use the match log {path}: {getattr(error, 'strerror', error)}. "
            "Free some space, and check that you may write there."
        ) from None


def connect(path: Path, how: str = "mode=rw", patience: float = PATIENCE_SECONDS) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?{how}", uri=True, timeout=patience, isolation_level=None)


def format_of(database: sqlite3.Connection, path: Path) -> int:
    """The log's format. Raises Unreadable if this is no log, and NewerFormat if a later release wrote it."""
    application, version = (database.execute(f"PRAGMA {it}").fetchone()[0] for it in ("application_id", "user_version"))
    if application != APPLICATION_ID or version < 1:
        raise Unreadable
    if version > FORMAT:
        raise NewerFormat(f"{path} is in match log format {version}, and this Island reads {FORMAT}. Update Island.")
    return int(version)


def create(place: Path | str) -> sqlite3.Connection:
    """A new log, which is quick and unsafe to write, since nobody sees it unfinished."""
    database = sqlite3.connect(place, isolation_level=None)
    try:
        database.executescript(f"PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON; BEGIN; {SCHEMA} COMMIT;")
        insert(database, "players", {"id": 0, "uid": "", "person": "", "label": ""})  # for a side that nobody named
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def transaction(database: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
    """Run a transaction: IMMEDIATE to write, or DEFERRED to read."""
    database.execute(f"BEGIN {mode}")
    with database:
        yield database


def storable(number: int | None) -> int:
    """The id itself, or 0, which no match or war has, if it is out of SQLite's range."""
    return number if number and 0 < number <= _LARGEST_ID else 0


def checksum(values: Iterable[object]) -> int:
    """A row's checksum. SQLite cannot notice a changed byte inside a value."""
    return zlib.crc32(ascii(tuple(values)).encode())


def is_sound(row: tuple[Any, ...]) -> bool:
    return bool(row[-1] == checksum(row[:-1]))


def select(database: sqlite3.Connection, table: str, condition: str = "1", *values: object) -> list[Row]:
    """Whole rows, by column. Raises Unreadable if one has changed since it was written."""
    found = database.execute(f"SELECT * FROM {table} WHERE {condition}", values)
    rows, names = found.fetchall(), [column[0] for column in found.description]
    if not all(map(is_sound, rows)):
        raise Unreadable
    return [dict(zip(names, row, strict=True)) for row in rows]


def insert(database: sqlite3.Connection, table: str, columns: Row) -> int:
    """Insert a row and return its id, which is the one in `columns` if that is free."""
    if database.execute(f"SELECT 1 FROM {table} WHERE id = ?", (columns.get("id"),)).fetchone():
        columns = {**columns, "id": None}
    statement = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    return _seal(database, table, database.execute(statement, tuple(columns.values())).lastrowid or 0)


def update(database: sqlite3.Connection, table: str, row: Row, columns: Row) -> None:
    """Change a row that `select` gave, and so has checked."""
    if changed := {name: value for name, value in columns.items() if row[name] != value}:
        assignments = ", ".join(f"{name} = ?" for name in changed)
        database.execute(f"UPDATE {table} SET {assignments} WHERE id = ?", (*changed.values(), row["id"]))
        _seal(database, table, row["id"])


def _seal(database: sqlite3.Connection, table: str, row_id: int) -> int:
    if (row := database.execute(f"SELECT * FROM {table} WHERE id = ?", (row_id,)).fetchone()) is None:
        raise Unreadable
    database.execute(f"UPDATE {table} SET checksum = ? WHERE id = ?", (checksum(row[:-1]), row_id))
    return row_id
