"""Spare copies of a match that the log cannot take, and taking them in once it can.

A spare is game text, with all the match's entries in a closing comment. Each run writes its own file, and only a log
that holds all of one may remove it.
"""

import json
import logging
import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from companion.errors import BadInput
from companion.files import MEGABYTE, read_bytes, write_whole
from companion.matches import rows, store
from companion.matches.claims import claim_match
from companion.matches.database import Unreadable, decoding, transaction
from companion.matches.details import GUESSED
from companion.matches.match import LogEntry, LoggedMatch, MatchInfo, record_of
from companion.matches.merging import MatchCopy, Merged, merge_match
from companion.matches.players import player_called
from companion.matches.record import RunningRecord
from companion.rules import game_text, parse_game

_COMMENT = "# For the match log: "
_LARGEST_BYTES = 50 * MEGABYTE  # hundreds of times a long match

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Spare:
    match: LoggedMatch
    table_state: Mapping[str, Any]
    folder: str  # the data folder that it is for, since tables may share the temporary folder


class SpareFile:
    """One run's spare copy of one match, wherever there is room for it."""

    def __init__(self, folder: Path, uid: str) -> None:
        self.path: Path | None = None  # None unless the last write succeeded
        self._folder, self._uid = folder, uid
        self._name = f"island-unsaved-{uid}-{secrets.token_hex(4)}.txt"

    def write(self, info: MatchInfo, entries: Sequence[LogEntry], table_state: Mapping[str, Any]) -> None:
        facts = {"folder": str(self._folder.absolute()), "uid": self._uid, "war": info.war}
        comment = _COMMENT + json.dumps(facts | {"table_state": table_state, "entries": entries})
        text = game_text(info.game(played.action for played in record_of(entries))) + comment + "\n"
        self.path = None
        for place in _places(self._folder):
            with suppress(BadInput):
                write_whole(place / self._name, text.encode(), "spare copy", private=True)
                self.path = place / self._name
                return

    def remove(self) -> None:
        self.path = None
        for place in _places(self._folder):
            with suppress(OSError):
                (place / self._name).unlink()


def read_spare(file: Path) -> Spare | None:
    """Read a spare copy; None for any other game text, and for a spare whose actions somebody has edited."""
    with suppress(BadInput, Unreadable), decoding():
        text, _, comment = read_bytes(file, "spare copy", _LARGEST_BYTES).decode().rpartition(f"\n{_COMMENT}")
        facts, game = json.loads(comment), parse_game(text)
        entries = tuple(rows.entry_from(at, kind, json.dumps(data)) for at, kind, data in facts["entries"])
        names = {key: game.notes.get(key, "") for key in ("title", "south", "north")}
        summary = replace(rows.opening_summary(0, entries[0]), uid=facts["uid"], war=facts["war"], **names)  # type: ignore[arg-type]
        match = LoggedMatch(rows.summary_from(tuple(vars(summary).values())), entries)
        if match.game.actions == game.actions and match.game.final().options == game.options:
            return Spare(match, dict(facts["table_state"]), facts["folder"])
    return None


def spares_of(folder: Path, uid: str = "*") -> Iterator[tuple[Path, Spare]]:
    for place in _places(folder):
        for file in sorted(place.glob(f"island-unsaved-{uid}-*.txt")):
            with suppress(OSError):
                ours = place == folder or not hasattr(os, "getuid") or file.stat().st_uid == os.getuid()
                if ours and (spare := read_spare(file)) and (place == folder or folder.samefile(spare.folder)):
                    yield file, spare


def take_in_spares(folder: Path) -> list[int]:
    """Add the spare copies that earlier runs left, and give their matches' ids. Raises if the log still fails."""
    taken = set()
    for file, spare in list(spares_of(folder)):
        with store.writing(folder) as database:
            if (claim := claim_match(folder, spare.match.summary.uid)) is None:  # its table is still running
                continue
            claim.release()
            with transaction(database):
                taken.add(merge_spare(database, folder, spare)[0])
        _logger.info("Took the spare copy %s into the log.", file)
        with suppress(OSError):
            file.unlink()
    return sorted(taken)


def merge_spare(database: Connection, folder: Path, spare: Spare) -> tuple[int, Merged]:
    match, summary = spare.match, spare.match.summary
    players = [player_called(database, name) for name in (summary.south, summary.north)]
    war = rows.find_war(database, summary.war)
    seat = (
        (war.uid, war.seat_of_south(summary.south, summary.north))
        if war and war.is_between(summary.south, summary.north)
        else ()
    )
    values = {"title": summary.title, "players": (players[0].uid, players[1].uid), "war": seat}
    columns = rows.outcome(match.info, RunningRecord(match.record), match.entries, match.game.final())
    columns["table_state"] = json.dumps(spare.table_state)
    details = {name: (GUESSED, value) for name, value in values.items()}
    copy = MatchCopy(match, match.entries[0].data["uid"], summary.started, columns, details, players)
    return merge_match(database, folder, copy)


def _places(folder: Path) -> Iterator[Path]:
    yield folder
    with suppress(OSError):  # raised if no temporary folder can be written to
        yield Path(tempfile.gettempdir())
