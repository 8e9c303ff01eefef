"""Making the log afresh from its file and its copies. That is how it is made, migrated and repaired."""

import errno
import filecmp
import logging
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path
from sqlite3 import Connection

from companion.errors import NewerFormat
from companion.files import copy_whole, replacing
from companion.matches.database import LogDamaged, create, transaction
from companion.matches.log_files import beside, has_beside, open_sources
from companion.matches.merging import MergeReport, merge
from companion.matches.places import COPIES, LOG, behind_mark, copies, current, numbered
from companion.matches.source import Source
from companion.matches.spares import Spares

_logger = logging.getLogger(__name__)


def gather(folder: Path, database: Connection) -> tuple[MergeReport, int | None]:
    """Merge the log's file and all its copies into an empty log. Also gives the file's format, if that can be read."""
    path = current(folder)
    with ExitStack() as stack, transaction(database):
        logged = open_sources(path, stack) if path.exists() else []
        copied: list[Source] = []
        for copy in copies(folder):
            with suppress(OSError, NewerFormat):  # there is none, or its header is damaged
                copied += open_sources(copy, stack)
        sources = [*logged, *copied]
        report = merge(database, None, [*sources, Spares(folder)] if sources else [])
    # The newest copy has every edit unless it is marked as behind, and the spare copies have all play since.
    enough = [logged, [] if behind_mark(folder).exists() else copied[:1]]
    report.uncounted = bool(sources) and not any(some and not any(it.damaged for it in some) for some in enough)
    return report, logged[0].format if logged else None


def rebuild(folder: Path, *, repairing: bool) -> MergeReport:
    """Put a new file in the log's place, whole or not at all, and keep the old. The caller holds the right to write.

    Unless `repairing`, any loss raises LogDamaged and changes nothing, so that somebody is told of it.
    """
    old, path = current(folder), folder / LOG
    before, earlier = _stamp(old), [] if (folder / COPIES).is_dir() else numbered(folder)
    with replacing(path, like=old) as draft:
        with closing(create(draft)) as database:
            report, version = gather(folder, database)
        if not (repairing or report.complete):
            raise LogDamaged(old)
        if _stamp(old) != before:
            raise OSError(errno.EBUSY, "an older Island has just written to it, so stop that first")
        kept = {
            it: _keep(it, "damaged" if repairing or it != old else f"format-{version}")
            for it in (*earlier, path)
            if it.exists()
        }
        beside(path, "journal").unlink(missing_ok=True)  # first, or SQLite would apply it to the new file
    (folder / COPIES).mkdir(exist_ok=True)
    for file in (*earlier, *(beside(it, ending) for it in (*earlier, path) for ending in ("wal", "shm"))):
        file.unlink(missing_ok=True)
    if kept:
        report.kept = kept.get(old)
        _logger.warning("Rebuilt %s with %s matches, and kept the old file as %s.", path, report.copied, report.kept)
        if not (first := copies(folder)[0]).exists():
            with suppress(OSError):
                copy_whole(path, first)
    return report


def _stamp(path: Path) -> list[tuple[int, int]]:
    found = (file.stat() for file in (path, beside(path, "wal")) if file.exists())
    return [(status.st_size, status.st_mtime_ns) for status in found if status.st_size]


def _keep(path: Path, why: str) -> Path:
    """Copy the log aside, unless an attempt that was cut short has done so."""
    names = (path.with_name(f"matches.{why}{f'-{n}' * (n > 1)}.sqlite") for n in count(1))
    kept = next(name for name in names if not name.exists() or filecmp.cmp(name, path, shallow=False))
    pairs = [(beside(path, it), beside(kept, it)) for it in ("wal", "journal") if has_beside(path, it)]
    for file, copy in [(path, kept), *pairs]:
        copy_whole(file, copy, like=path)
    return kept
