"""A pair's letters, on the disk. Reading them again gives back the agreement, and all that has yet to be delivered.

The file holds the pair's secret, so it is for its owner only, and no backup has it. A letter is in it before it is sent
or acknowledged, so a table that is killed never goes back on its word.
"""

import json
import os
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Self

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import TypeAdapter

from companion.distant.draws import digest
from companion.distant.letters import Letter, Role, decoded, encoded
from companion.errors import BadInput, NewerFormat
from companion.files import MEGABYTE, read_bytes, write_whole
from companion.game.record import Refusal
from companion.game.stored import StoredOptions

FORMAT = 1
_WHAT = "journal of a distant match"
_LARGEST = 50 * MEGABYTE  # a battle takes about a tenth of one
_MARKS: dict[Role, bytes] = {"host": b"H", "guest": b"G"}  # before each letter, for its writer


@dataclass(frozen=True)
class Pair:
    """What this table knows from the meeting."""

    role: Role
    options: StoredOptions  # of the first battle
    secret: str  # by which the two find each other
    seed: str  # of this table's halves of the draws; the other never has it
    relay: str
    format: int = FORMAT

    @cached_property
    def id(self) -> str:
        """The same at both tables, and no secret."""
        return digest(self.secret, "id")[:32]


class Journal:
    """Only one program at a time has it open."""

    def __init__(self, path: Path, lock: BaseFileLock, pair: Pair, letters: list[tuple[Role, Letter]], size: int):
        self.pair, self.letters = pair, letters
        self._path, self._lock, self._size, self._saved = path, lock, size, len(letters)

    @classmethod
    def begin(cls, folder: Path, pair: Pair) -> Self:
        write_whole(_path(folder, pair.id), TypeAdapter(Pair).dump_json(pair) + b"\n", _WHAT, private=True)
        return cls.open(folder, pair.id)

    @classmethod
    def open(cls, folder: Path, pair_id: str) -> Self:
        """Raises BadInput if it is missing, damaged or in use. A last line that was cut short is left out."""
        path = _path(folder, pair_id)
        with ExitStack() as unless_opened:
            try:
                lock = _claim(path)
                unless_opened.callback(lock.release)
                data = read_bytes(path, _WHAT, _LARGEST)
                first, *lines, torn = data.split(b"\n")
                if (version := json.loads(first)["format"]) > FORMAT:
                    raise NewerFormat(f"{path} is in format {version}, and this Island reads {FORMAT}. Update Island.")
                journal = cls(path, lock, TypeAdapter(Pair).validate_json(first), [*map(_letter, lines)], len(data))
            except Timeout:
                raise BadInput("Another Island is playing this distant match. Stop it, or use that one.") from None
            except OSError as error:
                raise BadInput(f"Cannot open {path}: {error.strerror}. Check the folder.") from None
            except (ValueError, TypeError, KeyError, Refusal):
                raise BadInput(f"{path} is damaged. Invite the other table to a new match.") from None
            unless_opened.pop_all()
        journal._size -= len(torn)
        return journal

    def save(self) -> None:
        """Put the new `letters` on the disk, or raise OSError."""
        if data := b"".join(_MARKS[role] + encoded(letter) + b"\n" for role, letter in self.letters[self._saved :]):
            with self._path.open("rb+") as file:
                file.truncate(self._size)
                file.seek(self._size)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            self._size, self._saved = self._size + len(data), len(self.letters)

    def close(self) -> None:
        self._lock.release()


def pair_ids(folder: Path) -> list[str]:
    return [path.stem for path in _path(folder, "").parent.glob("*.journal")]


def days_untouched(folder: Path, pair_id: str) -> float:
    with suppress(OSError):
        return (time.time() - _path(folder, pair_id).stat().st_mtime) / timedelta(days=1).total_seconds()
    return 0.0


def forget_journal(folder: Path, pair_id: str) -> None:
    """Remove it, unless it is in use."""
    with suppress(OSError):
        (lock := _claim(path := _path(folder, pair_id))).release()
        path.unlink()
        Path(lock.lock_file).unlink()


def _path(folder: Path, pair_id: str) -> Path:
    return folder / "distant" / f"{pair_id}.journal"


def _claim(path: Path) -> BaseFileLock:
    lock = FileLock(path.with_suffix(".lock"), thread_local=False)
    lock.acquire(blocking=False)
    return lock


def _letter(line: bytes) -> tuple[Role, Letter]:
    role = next((role for role, mark in _MARKS.items() if line.startswith(mark)), None)
    if not (role and isinstance(letter := decoded(line[1:]), Letter)):
        raise ValueError("not a letter")
    return role, letter
