"""Reading a log's file in order to merge it. It may be of any format or damaged, and is never changed."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from companion.matches import rows
from companion.matches.database import Row, Unreadable, connect, format_of, is_sound
from companion.matches.earlier_formats import EarlierLog
from companion.matches.facts import Fact
from companion.matches.schema import FORMAT
from companion.matches.source import Source, StoredLog, Version

_MODE_OFFSET, _WRITE_AHEAD = 18, b"\2"  # the byte of SQLite's header that gives the journal's mode, and its value


class Log(StoredLog):
    """A log of today's format."""

    def facts(self) -> Iterator[Fact]:
        for row in self._sound("facts", "field, subject, counter, value"):
            if row["field"] == "order":
                self.origins.add(row["subject"])
            yield Fact(row["field"], row["subject"], row["counter"], json.loads(row["value"]))

    def numbering(self) -> Iterator[tuple[str, Row]]:
        yield from ((table, row) for table in ("players", "wars") for row in self._sound(table))
        yield from super().numbering()

    def versions(self) -> Iterator[Version]:
        for row in self._sound("matches"):
            with self.passing_over_damage():
                if not rows.is_uid(row["uid"]):
                    raise Unreadable
                columns = {name: row[name] for name in ("id", "uid", "origin", *rows.CARRIED)}
                yield Version(columns, rows.read_entries(self.database, row))

    def _sound(self, table: str, key: str = "id") -> list[Row]:
        found = self.scan(table, key)
        sound = [row for row in found if is_sound(tuple(row.values()))]
        self.damaged |= len(sound) < len(found)
        return sound


class _PlayAlone(Source):
    """The matches in a mixture of two logs. Each proves itself by its checksum, but no other table can be believed."""

    def __init__(self, mixture: Source) -> None:
        super().__init__()
        self._mixture = mixture

    def versions(self) -> Iterator[Version]:
        return (Version(version.columns, version.entries) for version in self._mixture.versions())


def beside(path: Path, ending: str) -> Path:
    """One of the files that SQLite keeps beside a log: `wal`, `shm` or `journal`."""
    return path.with_name(f"{path.name}-{ending}")


def has_beside(path: Path, ending: str) -> bool:
    with suppress(OSError):
        return beside(path, ending).stat().st_size > 0
    return False


def open_sources(path: Path, stack: ExitStack) -> list[Source]:
    """What a log's file holds, for as long as the stack is open.

    Earlier releases kept their latest play in a `-wal` file. SQLite applies one to any file that it lies beside, even
    a copy that was put back by hand. So the log is read both with and without it, unless it is known to belong.
    """
    with path.open("rb") as file:
        ahead = file.read(_MODE_OFFSET + 1)[_MODE_OFFSET:] == _WRITE_AHEAD
    if not has_beside(path, "wal"):
        if has_beside(path, "journal"):  # a write was cut short, and only a copy may be rolled back
            return [_read(_copied(path, "journal", stack), "mode=rw", stack)]
        return [_read(path, "immutable=1" if ahead else "mode=ro", stack)]  # either way SQLite makes no file beside it
    alone, both = _read(path, "immutable=1", stack), _read(_copied(path, "wal", stack), "mode=rw", stack)
    if not isinstance(alone, StoredLog):
        return [both]
    if not (isinstance(alone, EarlierLog) and isinstance(both, EarlierLog)):
        return [alone, _PlayAlone(both)]
    if token := alone.token():
        return [both] if token in beside(path, "wal").read_bytes() else [alone, _PlayAlone(both)]
    both.doubted = not both.goes_on_from(alone)
    return [alone, both] if both.doubted else [both, _PlayAlone(alone)]


def _copied(path: Path, ending: str, stack: ExitStack) -> Path:
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / path.name
    shutil.copyfile(path, copy)
    with suppress(FileNotFoundError):  # its program has just finished with it
        shutil.copyfile(beside(path, ending), beside(copy, ending))
    return copy


def _read(path: Path, how: str, stack: ExitStack) -> Source:
    nothing = Source()
    with nothing.passing_over_damage():
        database = stack.enter_context(closing(connect(path, how)))
        database.execute("PRAGMA writable_schema = ON")  # which lets SQLite read a file that was cut short
        version = format_of(database, path)
        return Log(database, version) if version == FORMAT else EarlierLog(database, version)
    return nothing
