"""The SQLite file: opening it, its generations, and what its errors mean to a person.

Invariants:
- `entries` is append-only, which triggers enforce. A row of `matches` only sums up its entries, and changes in the
  same transaction as they do.
- Every commit is synced to the disk before it returns.
- Every commit replaces a random token, and keeps the one before beside it. So a write-ahead file holds the token of
  the log that it goes on from, and one that lies beside another log is known by not holding it.
- A damaged file is never written, moved or removed. The log goes on in the next generation (matches-2.sqlite), because
  renaming a file that another program has open is itself a way to damage SQLite.
"""

import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from companion.errors import BadInput
from companion.files import replacing
from companion.matches.schema import APPLICATION_ID, FORMAT, PAGE_BYTES, REVISION_MARK, SCHEMAS

_PATIENCE_SECONDS = 10.0  # for another program's write to end
_TOKEN_BYTES = 16  # too many to occur in a file by chance
_AHEAD_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24  # as SQLite lays out a write-ahead file


class LogUnavailable(BadInput):
    """Raised when the log cannot be used just now: the disk is full, say, or another program holds it."""


class LogDamaged(LogUnavailable):
    def __init__(self, path: Path, how: str = "is damaged") -> None:
        super().__init__(
            f"The match log {path} {how}. `island matches repair` copies what can be read into a new log "
            "and leaves this file as it is."
        )
        self.path = path


class NewerFormat(BadInput):
    def __init__(self, path: Path, version: int) -> None:
        super().__init__(
            f"{path} is in match log format {version}, and this Island reads format {FORMAT}. Update Island."
        )
        self.version = version


class Unreadable(Exception):
    """Raised for a row that SQLite can read but that we could not have written."""


@contextmanager
def decoding() -> Iterator[None]:
    """Turn any error from parsing a stored value into Unreadable."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise Unreadable from error


def newest_generation(folder: Path) -> Path:
    """The folder's log, which may not exist yet. Any older ones were found damaged."""
    names = (re.fullmatch(r"matches-([0-9]{1,9})\.sqlite", path.name) for path in folder.glob("matches-*.sqlite"))
    newest = max(filter(None, names), key=lambda name: int(name[1]), default=None)
    return folder / (newest[0] if newest else "matches.sqlite")


def generation_after(log: Path) -> Path:
    return log.with_name(f"matches-{int(log.stem.partition('-')[2] or 1) + 1}.sqlite")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's and the system's errors into ones that name the cause and the cure."""
    try:
        yield
    except OSError as error:
        raise LogUnavailable(
            f"Cannot use the match log {path}: {error.strerror}. Free some space, or use another data folder."
        ) from None
    except (UnicodeDecodeError, Unreadable):
        raise LogDamaged(path) from None
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise LogDamaged(path) from None
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise LogUnavailable(f"Another program is holding the match log {path}. Let it finish.") from None
        raise LogUnavailable(
            f"Cannot use the match log {path}: {error}. Free some space, and check that you may write there."
        ) from None


def ahead_file(path: Path) -> Path:
    """The path of a log's write-ahead (WAL) file."""
    return path.with_name(f"{path.name}-wal")


def has_foreign_ahead_file(path: Path) -> bool:
    """Whether the write-ahead file is another log's, as when a copy is put back by hand. SQLite would mix the two."""
    return _seems_foreign(path) and _seems_foreign(path)  # twice, since a checkpoint can come between its two reads


def _seems_foreign(path: Path) -> bool:
    with suppress(OSError, sqlite3.DatabaseError, TypeError):  # no such file; or damage, which other checks report
        if not ahead_file(path).stat().st_size:
            return False
        token, ahead = _own_token(path), ahead_file(path).read_bytes()
        frame = _FRAME_HEADER_BYTES + PAGE_BYTES
        commits = any(any(ahead[at + 4 : at + 8]) for at in range(_AHEAD_HEADER_BYTES, len(ahead) - frame + 1, frame))
        return commits and (token not in ahead if token else REVISION_MARK in ahead)
    return False


def _own_token(path: Path) -> bytes:
    """The main file's revision token, ignoring the write-ahead file. Format 1 has none."""
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as alone:
        if format_of(alone) == 1:
            return b""
        return bytes(alone.execute("SELECT tokens FROM revision").fetchone()[0])[-_TOKEN_BYTES:]


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def open_to_read(path: Path) -> sqlite3.Connection:
    """A connection that cannot change the file, not even by a checkpoint when it closes."""
    if has_foreign_ahead_file(path):
        raise LogDamaged(path, f"was replaced, and {ahead_file(path).name} belongs to the log that was there before")
    try:
        return _checked(path, "mode=ro")
    except sqlite3.OperationalError:
        # A full or read-only disk has no room for the write-ahead index. With nothing written ahead, none is needed.
        ahead = ahead_file(path)
        if ahead.exists() and ahead.stat().st_size:
            raise
        return _checked(path, "immutable=1")


def open_to_write(path: Path) -> sqlite3.Connection:
    connection = _checked(path, "mode=rw")
    # With no size limit, old tokens would linger at the end of a write-ahead file that has started again.
    for pragma in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON", "journal_size_limit = 0"):
        connection.execute(f"PRAGMA {pragma}")
    return connection


def check_whole(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise LogDamaged(path)


def create(place: Path | str, version: int = FORMAT) -> sqlite3.Connection:
    connection = sqlite3.connect(place, isolation_level=None, check_same_thread=False)
    for pragma in (f"page_size = {PAGE_BYTES}", "synchronous = OFF", "foreign_keys = ON"):  # nobody sees it unfinished
        connection.execute(f"PRAGMA {pragma}")
    with transaction(connection, "DEFERRED"):
        for statement in SCHEMAS[version]:
            connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {version}")
    return connection


@contextmanager
def drafted(path: Path, like: Path | None = None) -> Iterator[sqlite3.Connection]:
    """Fill a new log, which appears at `path` whole or not at all."""
    with replacing(path, like) as draft, closing(create(draft)) as connection:
        connection.execute("PRAGMA journal_mode = MEMORY")
        yield connection
        connection.execute("PRAGMA journal_mode = WAL")  # so that no reader ever holds up the game


@contextmanager
def transaction(connection: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
    """Run a transaction: IMMEDIATE to write, which also replaces the revision token, or DEFERRED to read."""
    connection.execute(f"BEGIN {mode}")
    with connection:
        if mode == "IMMEDIATE":
            with decoding():
                last = bytes(connection.execute("SELECT tokens FROM revision").fetchone()[0])[-_TOKEN_BYTES:]
            tokens = REVISION_MARK + last + secrets.token_bytes(_TOKEN_BYTES)
            connection.execute("UPDATE revision SET tokens = ?", (tokens,))
        yield connection


def _checked(path: Path, how: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{path.absolute().as_uri()}?{how}",
        uri=True,
        timeout=_PATIENCE_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        application, version = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if application != APPLICATION_ID or version < 1:
            raise LogDamaged(path)
        if version > FORMAT:
            raise NewerFormat(path, version)
    except BaseException:
        connection.close()
        raise
    return connection
