"""Guarding the log against damage: checking all of it, keeping copies of it, and repairing it from those."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from companion.files import replacing, sweep
from companion.matches import rows, settling, store
from companion.matches.claims import turn_at
from companion.matches.database import LogDamaged, LogUnavailable, Unreadable, explained, select
from companion.matches.merging import Merged, MergeReport, merge_version
from companion.matches.places import behind_mark, copies, current
from companion.matches.rebuilding import rebuild
from companion.matches.schema import COUNTS, SUMS
from companion.matches.spares import Spare, reserve_room, spare_files, spares_of

_logger = logging.getLogger(__name__)


def check_whole(database: sqlite3.Connection) -> int:
    """Check every page and every checksum, and return the number of matches. Raises one of FAULTS on damage."""
    totals = f"SELECT south, north, {', '.join(COUNTS)} FROM totals WHERE played"
    sums = f"SELECT south, north, {SUMS} FROM matches WHERE played AND hidden = '' GROUP BY 1, 2"
    if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise Unreadable
    if set(database.execute(totals)) != set(database.execute(sums)):
        raise Unreadable
    for table in ("facts", "players", "wars"):
        select(database, table)
    ids = database.execute("SELECT id, hidden FROM matches").fetchall()
    for match_id, _ in ids:
        for row in select(database, "matches", "id = ?", match_id):
            rows.check_entries(database, row)
    return sum(hidden != rows.DUPLICATE for _, hidden in ids)


def copy_log(folder: Path, copy: sqlite3.Connection, *, migrating: bool = True) -> None:
    """Copy the log by SQLite's backup API. A failure to write raises SQLite's own error, as the log is not to blame."""
    copy.execute("PRAGMA synchronous = OFF")  # its caller syncs it, by which time the log is free again
    failure = None
    with store.reading(folder, migrating=migrating) as database:
        try:
            database.backup(copy)
        except sqlite3.OperationalError as error:
            failure = error
    if failure:
        raise failure


def keep_copy(folder: Path, *, edited: bool = True) -> bool:
    """Make the newest automatic copy, and remove the spare copies that it holds. False if the disk does not allow it.

    A damaged log raises LogDamaged, so damage never reaches the copies. `edited`: more has changed than play, which the
    spare copies hold.
    """
    newest, older = copies(folder)
    try:
        with explained(path := current(folder)), turn_at(folder, "copying", store.REBUILD_SECONDS):
            with store.connection(folder):  # which migrates an earlier format, as that can have no copies
                newest.parent.mkdir(exist_ok=True)
                if edited:
                    behind_mark(folder).touch()
            spares = {file: size for file, size, _ in _take_in(folder)}
            reserve_room(folder)  # first, so that a copy never takes the last of the disk
            with replacing(newest, like=path) as draft, closing(sqlite3.connect(draft)) as copy:
                copy_log(folder, copy)
                check_whole(copy)
                with suppress(FileNotFoundError):
                    newest.replace(older)
            behind_mark(folder).unlink(missing_ok=True)
            for file, size in spares.items():
                with suppress(OSError):
                    if file.stat().st_size == size:  # or its table has played on
                        file.unlink()
    except LogDamaged:
        raise
    except LogUnavailable as error:
        _logger.warning("No copy of the match log was made. %s", error)
        return False
    return True


def safeguard(folder: Path) -> MergeReport | None:
    """After play: copy the log if it has changed. If it proves to be damaged, repair it and say what came of that."""
    try:
        if spare_files(folder):
            keep_copy(folder, edited=False)
    except LogDamaged:
        return repair_if_damaged(folder)
    return None


def repair_if_damaged(folder: Path) -> MergeReport | None:
    """Check the whole log, and rebuild it if any of it is damaged; None if it is whole."""
    if not store.exists(folder):
        return None
    sweep(folder)
    with explained(current(folder)), turn_at(folder, "repairing", store.REBUILD_SECONDS):
        with suppress(LogDamaged), store.reading(folder) as database:
            check_whole(database)
            return None
        with turn_at(folder, "writing", store.REBUILD_SECONDS):
            report = rebuild(folder, repairing=True)
    keep_copy(folder)
    return report


def take_in_spares(folder: Path) -> list[int]:
    """Add to the log any play that only a spare copy has, and give those matches' ids. Raises if the log fails."""
    return sorted({match_id for *_, match_id in _take_in(folder) if match_id})


def merge_spare(database: sqlite3.Connection, folder: Path | None, spare: Spare, *, own: bool) -> tuple[int, Merged]:
    """Merge a spare copy. Only one that is this log's `own` knows its players' ids and its war's number here."""
    match_id, verdict = merge_version(database, folder, version := spare.version(), own=own)
    info = spare.info if own else replace(spare.info, war=None, ids={})
    settling.describe(database, version.columns["origin"], info, spare.entries[0].at)
    if verdict not in ("present", "busy") and (row := rows.find(database, match_id)) and row["played"]:
        settling.count_in_war(database, row)
    return match_id, verdict


def _take_in(folder: Path) -> Iterator[tuple[Path, int, int | None]]:
    """Each spare copy that the log now has all of: its file and size, and its match's id if the log gained by it."""
    for file, size, spare in list(spares_of(folder)):
        with store.reading(folder) as database:
            row = rows.find(database, spare.uid)
            held = row and rows.read_entries(database, row)[: len(spare.entries)] == spare.entries
        match_id, verdict = 0, "present"
        if not held:
            with store.writing(folder) as database:
                match_id, verdict = merge_spare(database, folder, spare, own=True)
        if verdict != "busy":
            yield file, size, None if verdict == "present" else match_id
