"""Making the log afresh from its file and its copies. That is how it is made, migrated and repaired."""

import errno
import filecmp
import logging
import shutil
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path
from sqlite3 import Connection

from companion.errors import NewerFormat
from companion.files import replacing
from companion.matches.database import LogDamaged, create, transaction
from companion.matches.log_files import beside, has_beside, open_sources
from companion.matches.merging import MergeReport, merge
from companion.matches.places import copies, current
from companion.matches.source import Source
from companion.matches.spares import Spares

_logger = logging.getLogger(__name__)


def gather(folder: Path, database: Connection) -> tuple[MergeReport, int | None]:
    """Merge the log's file and all its copies into an empty log. Also gives the file's format, if that can be read."""
    path = current(folder)
    with ExitStack() as stack, transaction(database):
        own = open_sources(path, stack) if path.exists() else []
        copied: list[Source] = []
        for copy in copies(folder):
            with suppress(OSError, NewerFormat):  # there is none, or its header is damaged
                copied += open_sources(copy, stack)
        report = merge(database, None, [*own, *copied, *[Spares(folder)] * bool(own or copied)])
    # All that the log gained after the newest copy is in the spare copies, so either of the two leaves nothing unknown.
    whole = [bool(sources) and not any(it.damaged for it in sources) for sources in (own, copied[:1])]
    report.uncounted = bool(own or copied) and not any(whole)
    return report, own[0].format if own else None


def rebuild(folder: Path, *, repairing: bool) -> MergeReport:
    """Put a new file in the log's place, whole or not at all, and keep the old. The caller holds the right to write.

    Unless `repairing`, any loss raises LogDamaged and changes nothing, so that somebody is told of it.
    """
    path = current(folder)
    before = _stamp(path)
    with replacing(path) as draft:
        with closing(create(draft)) as database:
            report, version = gather(folder, database)
        if not (repairing or report.complete):
            raise LogDamaged(path)
        if _stamp(path) != before:
            raise OSError(errno.EBUSY, "an older Island has just written to it, so stop that first")
        if path.exists():
            report.kept = _keep(path, "damaged" if repairing else f"format-{version}")
        beside(path, "journal").unlink(missing_ok=True)  # first, or SQLite would apply it to the new file
    for ending in ("wal", "shm"):
        beside(path, ending).unlink(missing_ok=True)
    if report.kept:
        _logger.warning("Rebuilt %s, and kept the old file as %s: %s", path, report.kept, report.verdicts)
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
        with replacing(copy, like=path) as draft:
            shutil.copyfile(file, draft)
    return kept
