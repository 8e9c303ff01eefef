"""The log and its photos in one zip file, and back. Restoring is a merge, so it also joins the logs of two tables."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from companion.errors import BadInput, NewerFormat
from companion.files import replacing, scratch
from companion.matches import places, store
from companion.matches.database import connect, explained, transaction
from companion.matches.log_files import open_sources
from companion.matches.merging import MergeReport, merge
from companion.matches.photos import LARGEST_BYTES, Photos, is_photo
from companion.matches.repair import check_whole, copy_log, keep_copy, merge_spare, repair_if_damaged
from companion.matches.source import Source
from companion.matches.spares import spares_of

LARGEST_LOG_BYTES = 4_000_000_000  # about 100,000 matches; more is a zip made to fill the disk
_NOT_A_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)

_PhotoReaders = Mapping[str, Callable[[int], bytes]]  # by name; each reads up to so many bytes


@dataclass
class Restored:
    """What a restore did."""

    merged: MergeReport
    repair: MergeReport | None  # of the log, if it had to be repaired first
    photos: int = 0  # that the backup holds
    photos_unreadable: int = 0
    photos_without_room: int = 0  # of the backup's or the log's own: over the cap, or on a full disk


def back_up(folder: Path, target: Path) -> int:
    """Write the backup, and return its number of matches. Safe while a match is being played."""
    if not store.exists(folder):
        raise BadInput(f"There is no match log in {folder} to back up. Check --data-dir.")
    try:
        if target.exists() and not _is_backup(target):
            raise BadInput(f"{target} is not a backup, and would be overwritten. Choose another name.")
        with replacing(target) as draft:
            with closing(connect(log := draft.with_name(f"{draft.name}.sqlite"), "mode=rwc")) as copy:
                copy_log(folder, copy, migrating=False)
                copy.execute("PRAGMA foreign_keys = ON")
                with explained(places.current(folder)), transaction(copy):
                    for *_, spare in spares_of(folder):  # which may hold play that the log could not take
                        merge_spare(copy, None, spare, own=True)
                    count = check_whole(copy)
            with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
                archive.write(log, places.LOG, zipfile.ZIP_DEFLATED)
                for photo in Photos(folder).all():
                    with suppress(FileNotFoundError):  # it has just made way for a newer one
                        archive.write(photo, f"photos/{photo.name}")
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", error)
        raise BadInput(
            f"Cannot write the backup {target}: {cause}. Free some space, or choose another place."
        ) from None
    return count


def restore(folder: Path, source: Path, photo_cap_bytes: int) -> Restored:
    """Merge a backup, a log's own file or a folder that holds one. A damaged log is repaired first."""
    with _opened(source) as (sources, readers):
        repair = repair_if_damaged(folder)
        with store.writing(folder) as database:
            restored = Restored(merge(database, folder, sources), repair, len(readers))
        _restore_photos(readers, Photos(folder), photo_cap_bytes, restored)
    keep_copy(folder)
    return restored


def _is_backup(file: Path) -> bool:
    """Whether the file holds nothing that a backup would not."""
    if not (file.is_file() and file.stat().st_size):
        return file.is_file()
    with suppress(*_NOT_A_ZIP), zipfile.ZipFile(file) as archive:
        return [name for name in archive.namelist() if not is_photo(name.removeprefix("photos/"))] == [places.LOG]
    return False


def _restore_photos(readers: _PhotoReaders, photos: Photos, cap_bytes: int, restored: Restored) -> None:
    wanted = {path.name for path in photos.all()}
    for name in sorted(readers.keys() - wanted):
        try:
            if len(jpeg := readers[name](LARGEST_BYTES + 1)) > LARGEST_BYTES:
                raise EOFError
        except (*_NOT_A_ZIP, OSError):
            restored.photos_unreadable += 1
        else:
            photos.keep(name, jpeg, cap_bytes)
            wanted.add(name)
    restored.photos_without_room = len(wanted - {path.name for path in photos.all()})


@contextmanager
def _opened(source: Path) -> Iterator[tuple[list[Source], _PhotoReaders]]:
    with ExitStack() as stack:
        try:
            log = places.current(source) if source.is_dir() else source
            if source.is_dir() and not log.exists():
                raise BadInput(
                    f"The folder {source} holds no match log. Give the backup's own file, or its own folder."
                )
            files: list[Path | zipfile.Path] = [*Photos(log.parent).all()]
            if zipfile.is_zipfile(log):
                archive = stack.enter_context(zipfile.ZipFile(source))
                log = _unpacked(archive, source, stack)
                files = [zipfile.Path(archive, name) for name in archive.namelist()]
            sources = open_sources(log, stack)
            if not any(it.format for it in sources):
                raise zipfile.BadZipFile
        except _NOT_A_ZIP:
            raise BadInput(f"{source} is not a whole backup. Give a file that `island backup` wrote.") from None
        except NewerFormat as error:
            raise NewerFormat(str(error).replace(str(log), str(source))) from None
        except (OSError, sqlite3.OperationalError) as error:
            cause = getattr(error, "strerror", error)
            raise BadInput(f"Cannot read the backup {log}: {cause}. Check the name and the folder.") from None
        yield sources, {file.name: partial(_start_of, file) for file in files if is_photo(file.name)}


def _unpacked(archive: zipfile.ZipFile, source: Path, stack: ExitStack) -> Path:
    """Unpack the log and the files beside it. They may be inside a folder, as when a backup was zipped again."""
    members = {PurePosixPath(member.filename): member for member in archive.infolist()}
    found = [path for path in members if places.log_among([path.name])]
    if not found:
        raise zipfile.BadZipFile
    inside = min(found, key=lambda path: len(path.parts)).parent
    migrated = any(inside / places.COPIES in path.parents for path in members)
    log = places.log_among(path.name for path in found if path.parent == inside and not migrated) or places.LOG
    wanted = {
        name: members[inside / name] for name in (log, f"{log}-wal", f"{log}-journal") if inside / name in members
    }
    if sum(member.file_size for member in wanted.values()) > LARGEST_LOG_BYTES:
        raise BadInput(f"The log in {source} is over 4 GB, too large. Check that it is the right file.")
    place = Path(tempfile.gettempdir())
    try:
        folder = stack.enter_context(scratch(place))
        for name, member in wanted.items():
            with archive.open(member) as packed, (folder / name).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
    except OSError as error:
        raise BadInput(f"Cannot unpack {source} into {place}: {error.strerror}. Free some space there.") from None
    return folder / log


def _start_of(file: Path | zipfile.Path, most_bytes: int) -> bytes:
    with file.open("rb") as opened:
        return opened.read(most_bytes)
