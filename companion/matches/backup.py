"""The log and its photos in one zip file, and back. Restoring never removes a match, so it also merges logs."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from companion.errors import BadInput
from companion.files import replacing, scratch
from companion.matches import store
from companion.matches.database import LogDamaged, NewerFormat, check_whole, open_to_read
from companion.matches.photos import LARGEST_BYTES, Photos
from companion.matches.repair import repair_if_damaged
from companion.matches.salvage import CopyReport, copy_log, reader_of

LARGEST_LOG_BYTES = 4_000_000_000  # about 100,000 matches; more is a zip made to fill the disk
_LOG = "matches.sqlite"
_NOT_A_ZIP = (zipfile.BadZipFile, KeyError, zlib.error, EOFError, NotImplementedError, RuntimeError)


def back_up(folder: Path, target: Path) -> int:
    """Write the backup, and return its number of matches. Safe while a match is being played."""
    if not store.current(folder).exists():
        raise BadInput(f"There is no match log in {folder} to back up. Check --data-dir.")
    try:
        if target.exists() and not (target.is_file() and (zipfile.is_zipfile(target) or not target.stat().st_size)):
            raise BadInput(f"{target} is not a backup, and would be overwritten. Choose another name.")
        with replacing(target) as draft:
            log = draft.with_name(f"{draft.name}.sqlite")
            with store.as_stored(folder) as database, closing(sqlite3.connect(log)) as copy:
                check_whole(database, store.current(folder))
                (count,) = database.execute("SELECT count(*) FROM matches").fetchone()
                database.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
                archive.write(log, _LOG, zipfile.ZIP_DEFLATED)
                for photo in Photos(folder).all():
                    with suppress(FileNotFoundError):  # it has just made way for a newer one
                        archive.write(photo, f"photos/{photo.name}")
    except OSError as error:
        raise BadInput(f"Cannot write the backup {target}: {error.strerror}. Choose another place.") from None
    return int(count)


def restore(folder: Path, source: Path, photo_cap_bytes: int) -> CopyReport:
    """Merge a backup, or a log's own file, into the log. A damaged log is repaired first."""
    with _opened(source) as (archive, backup):
        repair = repair_if_damaged(folder)
        with store.writing(folder) as database:
            empty = not database.execute("SELECT 1 FROM matches UNION ALL SELECT 1 FROM wars").fetchone()
            copied = copy_log(reader_of(backup), database, folder, keep_ids=empty)
        copied.repair = repair
        if archive:
            _restore_photos(archive, Photos(folder), photo_cap_bytes)
    return copied


def _restore_photos(archive: zipfile.ZipFile, photos: Photos, cap_bytes: int) -> None:
    for member in archive.infolist():
        name = member.filename.removeprefix("photos/")
        path = photos.path(name)
        if path and not path.exists() and member.file_size <= LARGEST_BYTES:
            with suppress(*_NOT_A_ZIP):
                photos.keep(name, archive.read(member), cap_bytes)


@contextmanager
def _opened(source: Path) -> Iterator[tuple[zipfile.ZipFile | None, sqlite3.Connection]]:
    refusal = f"{source} is not a whole backup. Give a file that `island backup` wrote."
    with ExitStack() as stack:
        try:
            archive, log = None, source
            if source.suffix.lower() != ".sqlite" or not source.is_file():
                archive = stack.enter_context(zipfile.ZipFile(source))
                if archive.getinfo(_LOG).file_size > LARGEST_LOG_BYTES:
                    raise BadInput(f"The log in {source} is over 4 GB, too large. Check that it is the right file.")
                log = stack.enter_context(scratch(Path(tempfile.gettempdir()))) / _LOG
                with archive.open(_LOG) as packed, log.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
            backup = stack.enter_context(closing(open_to_read(log)))
            backup.execute("BEGIN")  # one steady view, in case its table is playing
        except (*_NOT_A_ZIP, sqlite3.DatabaseError, LogDamaged):
            raise BadInput(refusal) from None
        except NewerFormat as error:
            raise NewerFormat(source, error.version) from None
        except OSError as error:
            raise BadInput(
                f"Cannot read the backup {source}: {error.strerror}. Check the name and the folder."
            ) from None
        yield archive, backup
