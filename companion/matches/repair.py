"""Finds damage, and copies all that can be read into a new log."""

import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from companion.files import scratch, sweep
from companion.matches import store
from companion.matches.claims import making_a_log
from companion.matches.database import (
    LogDamaged,
    ahead_file,
    check_whole,
    create,
    drafted,
    explained,
    generation_after,
    has_foreign_ahead_file,
    newest_generation,
)
from companion.matches.salvage import FAULTS, CopyReport, copy_entries, copy_log, reader_of
from companion.matches.schema import APPLICATION_ID, PAGE_BYTES, SCHEMAS
from companion.matches.totals import check_totals

_logger = logging.getLogger(__name__)


def repair_if_damaged(folder: Path) -> CopyReport | None:
    """Read the whole log, and move on to a new one if any of it is damaged; None if it is whole."""
    path = store.current(folder)
    sweep(folder)
    try:
        with store.reading(folder) as database:
            check_whole(database, path)
            check_totals(database)
            reader = reader_of(database)
            for (war_id,) in database.execute("SELECT id FROM wars"):
                reader.war(war_id)
            for (match_id,) in database.execute("SELECT id FROM matches"):
                reader.whole(match_id)
    except LogDamaged:
        return repair(folder, path)
    return None


def repair(folder: Path, damaged: Path) -> CopyReport:
    """Make the next generation of the log from what can be read in a damaged one."""
    with explained(damaged), making_a_log(folder):
        if newest_generation(folder) != damaged:  # another program has just done so
            return CopyReport()
        foreign = has_foreign_ahead_file(damaged)
        with drafted(generation_after(damaged), like=damaged) as target:
            for version in _likely_formats(damaged):
                with _patched_copy(damaged, version, ahead=not foreign) as source:
                    copied = copy_log(reader_of(source), target, folder, keep_ids=True)
                if copied.whole or copied.partial:
                    break
            if foreign:  # it may still hold the only copy of the last matches of the log that it belonged to
                with _patched_copy(damaged, version, ahead=True) as source:
                    copied.partial += copy_entries(source, target, folder)
    _logger.warning("Repaired %s: %s", damaged, copied)
    return copied


def _likely_formats(damaged: Path) -> list[int]:
    """The formats to try: the one in the file's header, or all if the header is damaged."""
    with damaged.open("rb") as file:
        header = file.read(100)
    version, application = (int.from_bytes(header[at : at + 4]) for at in (60, 68))
    return [version] if application == APPLICATION_ID and version in SCHEMAS else sorted(SCHEMAS, reverse=True)


@contextmanager
def _patched_copy(damaged: Path, version: int, *, ahead: bool) -> Iterator[sqlite3.Connection]:
    """A copy with new pages for the schema. They are the same in every log, and SQLite reads nothing without them."""
    with scratch(damaged.parent) as folder:
        copy, fresh = folder / "copy", folder / "fresh"
        shutil.copyfile(damaged, copy)
        with closing(create(fresh, version)) as empty:
            roots = {page for (page,) in empty.execute("SELECT rootpage FROM sqlite_master")}
        pages = bytearray(fresh.read_bytes())
        pages[28:32] = bytes(4)  # the page count, which SQLite then takes from the file's size
        with copy.open("r+b") as file:
            for start in range(0, len(pages), PAGE_BYTES):
                if start // PAGE_BYTES + 1 not in roots:
                    file.seek(start)
                    file.write(pages[start : start + PAGE_BYTES])
        if ahead:
            with suppress(FileNotFoundError):
                shutil.copyfile(ahead_file(damaged), ahead_file(copy))
        with closing(sqlite3.connect(copy)) as source:
            with suppress(*FAULTS):
                source.execute("PRAGMA writable_schema = ON")  # tolerates a file that was cut short
            yield source
