"""Spare copies: each match as game text, from its first action until a copy of the log holds it.

A spare is what is left of the latest play when the log is damaged or cannot be written. After each group of actions
comes a comment with their entries, as JSON.
"""

import json
import os
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import platformdirs

from companion.errors import BadInput
from companion.files import APP_NAME, MEGABYTE, read_bytes, write_whole
from companion.matches import rows
from companion.matches.database import Unreadable, decoding
from companion.matches.match import LogEntry, MatchInfo, info_of, record_of
from companion.matches.record import RunningRecord
from companion.matches.source import Source, Version
from companion.rules import game_text, parse_game

_COMMENT = "# For the match log: "
_LARGEST_BYTES = 50 * MEGABYTE  # hundreds of times a long match
_RESERVE, _RESERVE_BYTES = "reserve", MEGABYTE // 2  # room for an evening's spare copies


@dataclass(frozen=True)
class Spare:
    uid: str
    number: int | None  # of the match in its log
    info: MatchInfo
    entries: tuple[LogEntry, ...]
    table_state: Mapping[str, Any]
    folder: str  # the data folder that it is for
    exact: bool  # nothing follows its last comment, such as half a line or somebody's additions

    def is_for(self, folder: Path, file: Path) -> bool:
        """Whether it is this data folder's own, when found as that file."""
        return folder.resolve() in (file.parent.resolve(), Path(self.folder).resolve())

    def version(self) -> Version:
        record = RunningRecord(record_of(self.entries))
        position = self.info.game(played.action for played in record.actions).final()
        columns = rows.outcome(self.info, record, self.entries, position) | {"id": self.number, "uid": self.uid}
        columns |= {"origin": self.entries[0].data["uid"], "table_state": json.dumps(self.table_state)}
        return Version(columns, self.entries, info=self.info)


class SpareFile:
    """A match's spare copy, wherever there is room for it. It takes the place of an earlier run's with this `name`."""

    def __init__(self, folder: Path, uid: str, name: str = "") -> None:
        self.path: Path | None = None  # None unless the last write succeeded
        self._folder, self._uid = folder, uid
        self._name = name
        self._entries = 0  # in the file
        self._said: dict[str, Any] = {}  # all else that the file says
        self._info: MatchInfo | None = None

    def write(
        self, info: MatchInfo, number: int | None, entries: Sequence[LogEntry], state: Mapping[str, Any], *, sync: bool
    ) -> None:
        """Add what is new, or after an undo or a rename write it all again. `sync` waits for the disk."""
        new = entries[self._entries :]
        said: dict[str, Any] = {"folder": str(self._folder.absolute()), "uid": self._uid, "number": number}
        said |= {"war": info.war, "ids": info.ids, "table_state": state}
        changed = {key: value for key, value in said.items() if value != self._said.get(key)}
        appendable = info == self._info and not any(entry.data.get("undo") for entry in new)
        if not (appendable and self._append(new, changed, sync)):
            text = game_text(info.game(played.action for played in record_of(entries))) + _comment(entries, said)
            self._replace(text.encode())
        self._entries, self._said, self._info = len(entries), said, info

    def _append(self, entries: Sequence[LogEntry], said: Mapping[str, Any], sync: bool) -> bool:
        if self.path is None:
            return False
        lines = "".join(f"{played.action}\n" for played in record_of(entries))
        with suppress(OSError), self.path.open("r+b") as file:  # which fails if it has been removed
            file.seek(0, os.SEEK_END)
            file.write((lines + _comment(entries, said)).encode())
            file.flush()
            if sync:
                os.fsync(file.fileno())
            return True
        return False

    def _replace(self, text: bytes) -> None:
        """Write it in the data folder; failing that in the room reserved there; failing that in the user's own."""
        home, elsewhere = _places(self._folder)
        if not self._name:
            last = max(map(_number_of, spare_files(self._folder)), default=0)
            self._name = f"island-unsaved-{self._uid}-{last + 1:08x}.txt"
        self.path = None
        for place in (home, home, elsewhere):
            with suppress(BadInput):
                write_whole(place / self._name, text, "spare copy", private=True)
                self.path = place / self._name
                return
            with suppress(OSError):
                (home / _RESERVE).unlink()


def reserve_room(folder: Path) -> None:
    """Set room aside for the spare copies of a day when the disk is full. Raises OSError if it is full now."""
    if not (reserve := folder / _RESERVE).exists() or reserve.stat().st_size < _RESERVE_BYTES:
        reserve.write_bytes(secrets.token_bytes(_RESERVE_BYTES))  # which no file system can compress


def read_spare(file: Path) -> Spare | None:
    """Read a spare copy up to its last whole comment; None for other game text, or if its actions were edited."""
    with suppress(BadInput, Unreadable), decoding():
        lines = read_bytes(file, "spare copy", _LARGEST_BYTES).decode(errors="replace").split("\n")
        comments = [number for number, line in enumerate(lines[:-1]) if line.startswith(_COMMENT)]
        said: dict[str, Any] = {}
        entries: list[LogEntry] = []
        for number in comments:
            said |= json.loads(lines[number].removeprefix(_COMMENT))
            entries += (rows.entry_from(*entry) for entry in said["entries"])
        game = parse_game("\n".join(line for line in lines[: comments[-1]] if not line.startswith(_COMMENT)))
        names: dict[str, Any] = {key: game.notes.get(key, "") for key in ("title", "south", "north")}
        info = replace(info_of(entries), **names, war=said["war"], ids=dict(said.get("ids", {})))
        actions = tuple(played.action for played in record_of(entries))
        sound = rows.is_uid(said["uid"]) and rows.is_uid(entries[0].data["uid"])
        if sound and actions == game.actions and info.game(actions).final().options == game.options:
            exact = not "".join(lines[comments[-1] + 1 :]).strip()
            state = dict(said["table_state"])
            return Spare(said["uid"], said.get("number"), info, tuple(entries), state, str(said["folder"]), exact)
    return None


def spare_files(folder: Path, uid: str = "*") -> list[Path]:
    """The files that may be this folder's spare copies, in the order that they were begun."""
    with suppress(OSError):
        return sorted(
            (it for place in _places(folder) for it in place.glob(f"island-unsaved-{uid}-*.txt")), key=_number_of
        )
    return []


def spares_of(folder: Path, uid: str = "*") -> Iterator[tuple[Path, int, Spare]]:
    """Each spare copy's file, the size that it had before it was read, and what it holds."""
    for file in spare_files(folder, uid):
        with suppress(OSError):
            size, spare = file.stat().st_size, read_spare(file)
            if spare and spare.is_for(folder, file):
                yield file, size, spare


class Spares(Source):
    """A folder's spare copies, to be merged."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder

    def versions(self) -> Iterator[Version]:
        return (spare.version() for *_, spare in spares_of(self._folder))


def _number_of(file: Path) -> int:
    """A spare copy's counter, which ends its name in hexadecimal."""
    digits = re.search("-([0-9a-f]{8,16})$", file.stem)
    return int(digits[1], 16) if digits else 0


def _comment(entries: Sequence[LogEntry], said: Mapping[str, Any]) -> str:
    return f"{_COMMENT}{json.dumps({**said, 'entries': entries})}\n"


def _places(folder: Path) -> tuple[Path, Path]:
    """The data folder, and one that lasts if that fails. A service's temporary folder goes when the service stops."""
    return folder, platformdirs.user_state_path(APP_NAME) / "spares"
