"""Locks between programs that share a data folder. The system frees them when a program dies."""

from contextlib import AbstractContextManager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

_POLL_SECONDS = 0.005  # about as long as one write takes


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


def turn_at(folder: Path, job: str, seconds: float) -> AbstractContextManager[object]:
    """Wait for the sole right to do a job in this folder, or raise TimeoutError."""
    return _lock(folder, job).acquire(seconds, _POLL_SECONDS)


def _lock(folder: Path, name: str) -> BaseFileLock:
    return FileLock(folder / "locks" / name, thread_local=False)  # one thread may release what another claimed
