"""Reading files as people save them, and writing files so that a power cut leaves the old or the new one."""

import logging
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from companion.errors import BadInput

APP_NAME = "island-referee"  # of the package, and of its folders on each system
MEGABYTE = 1_000_000  # bytes
DIAGNOSTICS_FILE = "diagnostics.log"  # in the data folder
_SCRATCH_NAMES = ".writing-" + "[0-9a-f]" * 8  # a glob for the folders that `scratch` makes
_LINE_END = re.compile(r"\r{0,2}\n|[\r\v\u2028\u2029]")  # the last three are line breaks from Word and TextEdit

_logger = logging.getLogger(__name__)


def read_bytes(path: Path, what: str, limit: int) -> bytes:
    """The whole file. `what` names it in errors; one over `limit` bytes is refused without reading the rest."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise BadInput(f"There is no {what} at {path}. Check the name and the folder.") from None
    except OSError as error:
        raise BadInput(f"Cannot read the {what} {path}: {error.strerror}. Give a file that you may read.") from None
    if len(data) > limit:
        raise BadInput(
            f"{path} is over {limit / MEGABYTE:g} MB, too large for a {what}. Check that it is the right file."
        )
    return data


def read_text(path: Path, what: str, limit: int = 5 * MEGABYTE) -> str:
    """The file's text, in the encoding that chardet finds, with every line end made a line feed."""
    import chardet  # here, since it takes a tenth of a second to load its tables

    data = read_bytes(path, what, limit)
    encoding = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=limit)["encoding"]
    _logger.debug("Reading the %s %s as %s.", what, path, encoding)
    try:
        if encoding is None or "\0" in (text := data.decode(encoding)):
            raise BadInput(f"{path} is not text, so it cannot be a {what}. Save it as plain text, in UTF-8.")
    except UnicodeDecodeError as error:
        raise BadInput(
            f"The {what} {path} looks like {encoding} text, but part of it cannot be decoded ({error.reason}). "
            "Open it in an editor, check its accented letters, and save it as UTF-8."
        ) from None
    if text.startswith(r"{\rtf"):
        raise BadInput(
            f"{path} is rich text (RTF), so it cannot be a {what}. "
            "Save it as plain text: in TextEdit, choose Format > Make Plain Text."
        )
    return _LINE_END.sub("\n", text)


def is_clutter(name: str) -> bool:
    """Whether a system or an editor put this in a folder unasked: `._game.txt`, `__MACOSX`, Word's `~$game.txt`."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def write_whole(path: Path, data: bytes, what: str, *, private: bool = False) -> None:
    """Replace the file in one step, making its folder if need be. A new `private` file is for its owner only."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            path.write_bytes(data)
            return
        with replacing(path) as draft:
            draft.touch(0o600 if private else 0o666)
            draft.write_bytes(data)
    except (FileExistsError, NotADirectoryError):
        raise BadInput(f"Cannot write the {what} {path}: one of its folders is a file. Choose another place.") from None
    except OSError as error:
        raise BadInput(f"Cannot write the {what} {path}: {error.strerror}. Choose another place.") from None


def copy_whole(source: Path, target: Path, like: Path | None = None) -> None:
    """Copy a file in one step, with its mode and owner or those of `like`. Raises OSError."""
    with replacing(target, like or source) as draft:
        shutil.copyfile(source, draft)


@contextmanager
def replacing(path: Path, like: Path | None = None) -> Iterator[Path]:
    """A draft to write, which then takes the file's place whole, with its mode and owner or those of `like`."""
    target = path.resolve()
    with scratch(target.parent) as folder:
        yield (draft := folder / target.name)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # a new file; a disk with no modes; an owner that only root may give
            before = (like or target).stat()
            draft.chmod(before.st_mode)
            if sys.platform != "win32":
                os.chown(draft, before.st_uid, before.st_gid)
        draft.replace(target)
    with suppress(OSError), ExitStack() as stack:  # Windows cannot sync a folder
        stack.callback(os.close, handle := os.open(target.parent, os.O_RDONLY))
        os.fsync(handle)


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """A private folder for drafts, inside `folder`. It is locked while in use, so a killed program's can be told."""
    folder.mkdir(parents=True, exist_ok=True)
    sweep(folder)
    place = folder / f".writing-{secrets.token_hex(4)}"
    with _held(place):
        place.mkdir(0o700)
        yield place


@cache  # once a run: a folder may hold many thousands of files
def sweep(folder: Path) -> None:
    """Remove the drafts that killed programs left."""
    with suppress(OSError):
        locked = (lock.with_suffix("") for lock in folder.glob(f"{_SCRATCH_NAMES}.lock"))
        for place in {*folder.glob(_SCRATCH_NAMES), *locked}:
            with suppress(OSError), _held(place, seconds=0):
                _logger.info("Removing %s, left by a write that was cut short.", place)


@contextmanager
def _held(place: Path, seconds: float = -1) -> Iterator[None]:
    """Lock a scratch folder's name, and remove the folder afterwards."""
    from filelock import FileLock  # here, since a command that only reads need not load it

    lock = place.with_name(f"{place.name}.lock")
    with FileLock(lock, seconds):
        try:
            yield
        finally:
            shutil.rmtree(place, ignore_errors=True)
            with suppress(OSError):
                lock.unlink()
