"""Locks between programs that share a data folder. The system frees them when a program dies."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

_MAKING_SECONDS = 600.0  # long enough for another program to salvage a very large log on a small computer


def claim_match(folder: Path, match_uid: str) -> BaseFileLock | None:
    """The sole right to play a match, held until it is released; None if another program has it."""
    lock = _lock(folder, match_uid)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock


def forget_claim(folder: Path, match_uid: str) -> None:
    """Remove a match's lock file. Call it only for a match that nobody will claim next."""
    with suppress(OSError):
        (folder / "locks" / match_uid).unlink()


@contextmanager
def making_a_log(folder: Path) -> Iterator[None]:
    """Hold the lock under which a log is made, migrated or repaired."""
    try:
        with _lock(folder, "making").acquire(_MAKING_SECONDS):
            yield
    except Timeout:
        raise OSError(errno.EBUSY, "another program is still making it") from None


def _lock(folder: Path, name: str) -> BaseFileLock:
    return FileLock(folder / "locks" / name, thread_local=False)  # one thread may release what another claimed
