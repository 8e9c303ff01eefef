"""Bringing a log of an earlier format up to date. The new file takes the old one's place whole, or not at all."""

import errno
import filecmp
import logging
import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from companion.files import replacing
from companion.matches.claims import making_a_log
from companion.matches.database import (
    LogDamaged,
    ahead_file,
    check_whole,
    drafted,
    format_of,
    open_to_read,
    open_to_write,
    transaction,
)
from companion.matches.salvage import copy_log, reader_of
from companion.matches.schema import FORMAT

_PATIENCE_MS = 1000  # for a program that only looks; an older Island that is playing holds the file for good

_logger = logging.getLogger(__name__)


def migrate(path: Path) -> None:
    with making_a_log(path.parent), closing(open_to_read(path)) as source:
        if (version := format_of(source)) == FORMAT:  # another program has just done so
            return
        before = _stamp(path)
        with drafted(path) as target:
            convert(source, target, path)
            source.close()
            _take_from_others(path, before)
            kept = _keep_safety_copy(path, version)
    _logger.info("Migrated %s from format %s. It is kept as it was in %s.", path, version, kept)


def convert(source: sqlite3.Connection, target: sqlite3.Connection, path: Path) -> None:
    """Copy the whole log into today's format, or raise LogDamaged: a migration must lose nothing."""
    with transaction(source, "DEFERRED"):
        check_whole(source, path)
        if not copy_log(reader_of(source), target, path.parent, keep_ids=True).complete:
            raise LogDamaged(path)
        for table, last in source.execute("SELECT name, seq FROM sqlite_sequence"):  # so no number is used again
            target.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
            target.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))


def _stamp(path: Path) -> list[tuple[int, int]]:
    found = (file.stat() for file in (path, ahead_file(path)) if file.exists())
    return [(status.st_size, status.st_mtime_ns) for status in found if status.st_size]


def _take_from_others(path: Path, before: object) -> None:
    """Prove that no program has the file open or has written to it. Closing then folds its write-ahead file in."""
    with closing(open_to_write(path)) as database:
        for statement in (
            f"PRAGMA busy_timeout = {_PATIENCE_MS}",
            "PRAGMA locking_mode = EXCLUSIVE",
            "BEGIN EXCLUSIVE",
        ):
            database.execute(statement)
        if _stamp(path) != before:
            raise OSError(errno.EBUSY, "an older Island has just written to it")


def _keep_safety_copy(path: Path, version: int) -> Path:
    names = (path.with_name(f"matches.format-{version}{f'-{n}' * (n > 1)}.sqlite") for n in count(1))
    kept = next(name for name in names if not name.exists() or filecmp.cmp(name, path, shallow=False))
    with replacing(kept, like=path) as draft:
        shutil.copyfile(path, draft)
    return kept
