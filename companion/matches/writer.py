"""Writes a match as it is played, and never lets the disk stop the game.

The whole match stays in memory. Saving means "add whatever the log lacks", so the same step writes one action, catches
up after a full disk, and writes the match again into the log that replaces a damaged one.
"""

import json
import logging
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self

from filelock import BaseFileLock

from companion.errors import BadInput
from companion.game.inputs import Mode
from companion.matches import rows, store
from companion.matches.claims import claim_match, forget_claim
from companion.matches.database import LogDamaged, decoding, explained, transaction
from companion.matches.match import (
    LogEntry,
    LoggedAction,
    LoggedMatch,
    MatchInfo,
    Summary,
    actions_entry,
    mode_of,
    opening_entry,
)
from companion.matches.names import check_name, check_players
from companion.matches.photos import Photos, photo_name
from companion.matches.players import follow_names
from companion.matches.record import RunningRecord
from companion.matches.refusal import LogRefusal
from companion.matches.repair import repair
from companion.matches.salvage import CopyReport
from companion.matches.spares import SpareFile, spares_of
from companion.message import Message
from companion.rules import Action, Game, Position, start

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Patience:
    """How many seconds a writer waits for a log that is busy or failing."""

    first_try: float = 4.0  # for another program's write; the players are waiting too
    later_try: float = 0.1  # the players have waited once already
    between_tries: float = 5.0  # each holds up a frame


PATIENCE = Patience()


class MatchWriter:
    """Writes one match. It enters the log with its first action, so a table that nobody plays on leaves no trace."""

    def __init__(self, folder: Path, info: MatchInfo, started: float, patience: Patience = PATIENCE) -> None:
        check_name(info.title)
        check_players(info.south, info.north)
        self.info = replace(info, notes={"date": date.fromtimestamp(started).isoformat(), **info.notes})
        self.id: int | None = None
        self.uid = uuid.uuid4().hex
        self.table_state: Mapping[str, Any] = {}  # as `keep_table_state` last had it, in this run or an earlier one
        self.problem: str | None = None  # why some of the match is only in memory
        self.repaired: tuple[Path, CopyReport] | None = None  # the damaged log that we last left, and what came of it
        self.spare = SpareFile(folder, self.uid)
        self._record = RunningRecord()
        self._folder = folder
        self._patience = patience
        self._photos = Photos(folder)
        self._entries = [opening_entry(self.uid, started, self.info)]
        self._position = start(info.options)
        self._player_uids: dict[int, str] = {}
        self._begun = False
        self._unsaved = True
        self._spared = 0  # entries in the spare copy
        self._retry_at = 0.0
        self._stamp: object = None
        self._claim: BaseFileLock | None = None
        self._log: store.OpenLog | None = None

    @classmethod
    def resume(cls, folder: Path, wanted: Callable[[LoggedMatch], bool]) -> Self | None:
        """Take up the newest open match that no other program is playing, if it is wanted."""
        with store.reading(folder) as database:
            query = "SELECT id FROM matches WHERE state = 'open' AND NOT deleted ORDER BY id DESC"
            ids = database.execute(query).fetchall()
        for (match_id,) in ids:
            if (taken := cls._take_up(folder, match_id)) is None:
                continue
            writer, match = taken
            if match.summary.state == "open" and wanted(match):
                return writer
            writer.close()
            break
        return None

    @classmethod
    def reopen(cls, folder: Path, match_id: int) -> Self:
        """Take up a chosen unfinished match, even one that was left or imported."""
        if (taken := cls._take_up(folder, match_id)) is None:
            raise LogRefusal("log.not-resumable", match=match_id)
        return taken[0]

    @classmethod
    def reopen_finished(cls, folder: Path, match_id: int) -> Self | None:
        """Take up a match at its result, which the players may still look at or undo."""
        taken = cls._take_up(folder, match_id, finished=True)
        return taken[0] if taken else None

    @classmethod
    def _take_up(cls, folder: Path, match_id: int, *, finished: bool = False) -> tuple[Self, LoggedMatch] | None:
        """Lock a match and load it; None unless it is there, free, and finished or not as asked."""
        with store.reading(folder) as database:
            summary = rows.find_summary(database, rows.storable(match_id))
            claim = summary and claim_match(folder, summary.uid)
        if not claim:
            return None
        with ExitStack() as unless_taken, store.reading(folder) as database, decoding():
            unless_taken.callback(claim.release)
            summary = rows.find_summary(database, match_id)  # afresh, now that nobody can add to it
            if summary is None or summary.deleted:
                return None
            match = rows.read_match(database, summary)
            (text,) = database.execute("SELECT table_state FROM matches WHERE id = ?", (match_id,)).fetchone()
            table_state, stored = rows.table_state_from(text), len(match.entries)
            for _, spare in spares_of(folder, summary.uid):  # which the log has not been able to take in
                ahead = spare.match.entries
                if len(ahead) > len(match.entries) and ahead[:stored] == match.entries[:stored]:
                    match, table_state = LoggedMatch(summary, ahead), dict(spare.table_state)
            if bool((position := match.game.final()).result) != finished:
                return None
            unless_taken.pop_all()
        writer = cls(folder, MatchInfo(), summary.started)
        writer.info, writer.id, writer.uid, writer._claim = match.info, match_id, summary.uid, claim
        writer._record, writer._entries, writer._position = RunningRecord(match.record), list(match.entries), position
        writer.spare, writer.table_state = SpareFile(folder, summary.uid), table_state
        writer._begun, writer._unsaved = True, False
        return writer, match

    @property
    def record(self) -> Sequence[LoggedAction]:
        return self._record.actions

    @property
    def game(self) -> Game:
        return self.info.game(played.action for played in self.record)

    @property
    def finished(self) -> bool:
        return self._position.result is not None

    @property
    def mode(self) -> Mode:
        return mode_of(self._entries)

    def played(self, at: float, undo: int, actions: Sequence[tuple[Action, str]], position: Position) -> None:
        """Withdraw `undo` actions, then add these, each with how it came to be known."""
        if position.options != self.info.options:
            self.info = replace(self.info, options=position.options)
            self.note(at, "options", options=position.options.headers())
        self._record.play(undo, [LoggedAction(action, how, at) for action, how in actions])
        self._entries.append(actions_entry(at, undo, actions))
        self._position, self._begun, self._unsaved = position, True, True

    def note(self, at: float, kind: str, message: Message | None = None, **data: Any) -> None:
        said: Mapping[str, Any] = {"message": {"code": message.code, "values": dict(message.values)}} if message else {}
        self._entries.append(LogEntry(at, kind, {**data, **said}))
        self._unsaved = True

    def keep_table_state(self, state: Mapping[str, Any]) -> None:
        """Keep what the table needs after a restart besides the record. It is JSON, and is saved with the entries."""
        if state != self.table_state:
            self.table_state, self._unsaved = json.loads(json.dumps(state)), True

    def keep_photo(self, at: float, jpeg: bytes, cap_bytes: int) -> str | None:
        """Save a photo and return its name, or None. None is saved while the log fails, to leave it the room."""
        name = photo_name(at, self.uid)
        return name if self._begun and not self.problem and self._photos.keep(name, jpeg, cap_bytes) else None

    def leave(self, at: float) -> None:
        """Give the match up for another, so that it is not resumed."""
        if not self.finished:
            self.note(at, "left")

    def check(self) -> None:
        """Pick up edits made to the log, such as a rename. It opens the log, which can be slow, so call it early."""
        if store.stamp(self._folder):
            self._attempt(self._look)

    def save(self, *, insist: bool = False) -> None:
        """Put everything on the disk, or set `problem` and keep a spare. A failing log is only tried now and then."""
        waiting = self.problem and not insist and time.monotonic() < self._retry_at
        if not (self._begun and self._unsaved):
            return
        if not waiting:
            self._attempt(self._write)
        if self.problem and (not waiting or self._spared != len(self._entries)):
            self.spare.write(self.info, self._entries, self.table_state)
            self._spared = len(self._entries)
        elif self._spared and not self.problem:
            self.spare.remove()
            self._spared = 0

    def close(self) -> None:
        self.save(insist=True)
        self._disconnect(trusted=self._unchanged())
        if self._claim:
            self._claim.release()
            if self.finished or self._entries[-1].kind == "left":
                forget_claim(self._folder, self.uid)

    def _unchanged(self) -> bool:
        return store.stamp(self._folder) == self._stamp

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            try:
                work()
            except LogDamaged:
                self._leave_damaged_log()
                work()
        except BadInput as error:
            self._disconnect()
            if str(error) != self.problem:
                _logger.warning("%s", error)
            self.problem, self._retry_at = str(error), time.monotonic() + self._patience.between_tries
        else:
            self.problem, self._stamp = None, store.stamp(self._folder)

    def _connect(self) -> store.OpenLog:
        if not self._unchanged():  # connecting again checks that it is still whole
            self._disconnect()
        self._log = self._log or store.OpenLog(self._folder)
        patience = self._patience.later_try if self.problem else self._patience.first_try
        self._log.database.execute(f"PRAGMA busy_timeout = {1000 * patience:.0f}")
        return self._log

    def _look(self) -> None:
        log = self._connect()
        with explained(log.path):
            self._follow_edits(log.database)

    def _follow_edits(self, database: Connection) -> Summary | None:
        """Take up any new names or war from the log. Returns the match's row, if it has one yet."""
        if row := rows.find_summary(database, self.uid):
            self.info = replace(self.info, south=row.south, north=row.north, title=row.title, war=row.war)
        else:
            south, north = follow_names(database, (self.info.south, self.info.north), self._player_uids)
            self.info = replace(self.info, south=south, north=north)
        return row

    def _write(self) -> None:
        log, opening = self._connect(), self._entries[0]
        with explained(log.path), transaction(log.database) as database:
            self._claim = self._claim or claim_match(self._folder, self.uid)
            row = self._follow_edits(database)
            match_id = row.id if row else rows.add_match(database, self.uid, opening, self.info, opening.at, self.id)
            rows.append(database, match_id, self._entries)
            columns = rows.outcome(self.info, self._record, self._entries, self._position)
            rows.update(database, match_id, columns | {"table_state": json.dumps(self.table_state)})
        self.id, self._unsaved = match_id, False

    def _leave_damaged_log(self) -> None:
        path = self._log.path if self._log else store.current(self._folder)
        self._disconnect()
        self.repaired = path, repair(self._folder, path)

    def _disconnect(self, *, trusted: bool = False) -> None:
        if self._log:
            self._log.close(trusted=trusted)
            self._log = None
