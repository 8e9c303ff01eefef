"""Writes a match as it is played, to the log and to a spare copy, and never lets the disk stop the game.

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
from companion.matches import facts, rows, settling, store
from companion.matches.claims import claim_match, forget_claim
from companion.matches.database import LogDamaged, Row, decoding
from companion.matches.match import (
    LogEntry,
    LoggedAction,
    LoggedMatch,
    MatchInfo,
    actions_entry,
    mode_of,
    opening_entry,
)
from companion.matches.merging import MergeReport
from companion.matches.names import check_name, check_players
from companion.matches.photos import Photos
from companion.matches.players import recognised
from companion.matches.record import RunningRecord
from companion.matches.refusal import LogRefusal
from companion.matches.repair import repair_if_damaged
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

    def __init__(
        self, folder: Path, info: MatchInfo, started: float, patience: Patience = PATIENCE, uid: str | None = None
    ) -> None:
        check_name(info.title)
        check_players(info.south, info.north)
        notes = {"date": date.fromtimestamp(started).isoformat(), **info.notes}
        self.info = recognised(None, replace(info, notes=notes))
        self.id: int | None = None
        self.uid = uid or uuid.uuid4().hex
        self.table_state: Mapping[str, Any] = {}  # as `keep_table_state` last had it, in this run or an earlier one
        self.problem: str | None = None  # why some of the match is only in memory
        self.repaired: MergeReport | None = None  # if we last found the log damaged
        self.deleted = False  # it was put in the bin or erased while the table showed its result
        self.spare = SpareFile(folder, self.uid)
        self._record = RunningRecord()
        self._folder = folder
        self._patience = patience
        self._photos = Photos(folder)
        self._entries = [opening_entry(self.uid, started, self.info)]
        self._position = start(info.options)
        self._begun = False
        self._unsaved = True
        self._unspared = False  # the spare copy lacks something
        self._stored = (0, 0)  # the number of entries that the log was last seen to have, and their checksum
        self._retry_at = 0.0
        self._claim: BaseFileLock | None = None

    @classmethod
    def resume(cls, folder: Path, wanted: Callable[[LoggedMatch], bool]) -> Self | None:
        """Take up the newest open match that no other program is playing, if it is wanted."""
        with store.reading(folder) as database:
            query = "SELECT id FROM matches WHERE state = 'open' AND hidden = '' ORDER BY id DESC"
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
            row = rows.find(database, match_id)
            claim = claim_match(folder, row["uid"]) if row else None
        if not claim:
            return None
        with ExitStack() as unless_taken, store.reading(folder) as database, decoding():
            unless_taken.callback(claim.release)
            row = rows.find(database, match_id)  # afresh, now that nobody can add to it
            if row is None or row["hidden"]:
                return None
            match, table_state = rows.read_match(database, row), dict(json.loads(row["table_state"]))
            summary, outgrown = match.summary, ""
            for file, _, spare in spares_of(folder, summary.uid):  # which the log may not have been able to take in
                if spare.entries[: len(match.entries)] == match.entries and spare.entries != match.entries:
                    match, table_state = replace(match, entries=spare.entries), dict(spare.table_state)
                if match.entries[: len(spare.entries)] == spare.entries:
                    outgrown = file.name
            if bool((position := match.game.final()).result) != finished:
                return None
            unless_taken.pop_all()
        writer = cls(folder, MatchInfo(), summary.started)
        writer.info, writer.id, writer.uid, writer._claim = match.info, match_id, summary.uid, claim
        writer._record, writer._entries, writer._position = RunningRecord(match.record), list(match.entries), position
        writer.spare, writer.table_state = SpareFile(folder, summary.uid, outgrown), table_state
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
    def changes(self) -> int:
        """How many times it has been `played` on."""
        return sum(entry.kind == "actions" for entry in self._entries)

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
        self._position, self._begun, self.deleted = position, True, False
        self._changed()

    def note(self, at: float, kind: str, message: Message | None = None, **data: Any) -> None:
        said: Mapping[str, Any] = {"message": {"code": message.code, "values": dict(message.values)}} if message else {}
        self._entries.append(LogEntry(at, kind, {**data, **said}))
        self._changed()

    def keep_table_state(self, state: Mapping[str, Any]) -> None:
        """Keep what the table needs after a restart besides the record. It is JSON, and is saved with the entries."""
        if state != self.table_state:
            self.table_state = json.loads(json.dumps(state))
            self._changed()

    def keep_photo(self, at: float, jpeg: bytes, cap_bytes: int) -> str | None:
        """Save a photo and return its name, or None. None is saved while the log fails, to leave it the room."""
        name = self._photos.next_name(at, self.uid)
        return name if self._begun and not self.problem and self._photos.keep(name, jpeg, cap_bytes) else None

    def leave(self, at: float) -> None:
        """Give the match up for another, so that it is not resumed."""
        if not self.finished:
            self.note(at, "left")

    def check(self) -> None:
        """Pick up edits made to the log, such as a rename. An older log is migrated, so call it early."""
        self._attempt(self._look)

    def save(self, *, insist: bool = False) -> None:
        """Put everything in the log and the spare copy. A failing log sets `problem`, and is tried less often."""
        if not self._begun:
            return
        if self._unsaved and (insist or not self.problem or time.monotonic() >= self._retry_at):
            self._attempt(self._write)
        if not self.deleted and (self._unspared or (insist and self._unsaved)):
            self.spare.write(self.info, self.id, self._entries, self.table_state, sync=self._unsaved)
            self._unspared = False

    def close(self) -> None:
        self.save(insist=True)
        if self._claim:
            self._claim.release()
            if self.finished or self._entries[-1].kind == "left":
                forget_claim(self._folder, self.uid)

    def _changed(self) -> None:
        self._unsaved = self._unspared = True

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            try:
                work()
            except LogDamaged:
                self.repaired = repair_if_damaged(self._folder)
                work()
        except BadInput as error:
            if str(error) != self.problem:
                _logger.warning("%s", error)
            self.problem, self._retry_at = str(error), time.monotonic() + self._patience.between_tries
        else:
            self.problem = self.problem if self._begun and self._unsaved else None  # reading proves nothing of writing

    def _look(self) -> None:
        with store.reading(self._folder) as database:
            self._follow_edits(database)

    def _follow_edits(self, database: Connection) -> Row | None:
        """Take up any new names, war or deletion from the log. Returns the match's row, if it has one yet."""
        if row := rows.find(database, self.uid):
            self.info = rows.summary_of(database, row).naming(self.info, rows.ids_of(database, row))
        else:
            self.info = recognised(database, self.info)
        said = (
            facts.holding(database, self._entries[0].data["uid"], "deleted").get("deleted") if self.finished else None
        )
        self.deleted = bool(said and said["deleted"] and said["fingerprint"] == self._record.fingerprint(self.info))
        return row

    def _write(self) -> None:
        patience = self._patience.later_try if self.problem else self._patience.first_try
        origin, started = self._entries[0].data["uid"], self._entries[0].at
        with store.writing(self._folder, patience) as database:
            before = self._follow_edits(database)
            if self.deleted and not before:  # it was erased, and to write it would bring it back
                self._unsaved = False
                return
            if before and not self._goes_on_from(before):  # another version has been put in its place, by hand
                before, self.uid, self._claim = None, uuid.uuid4().hex, None
            self._claim = self._claim or claim_match(self._folder, self.uid)
            columns = rows.outcome(self.info, self._record, self._entries, self._position)
            columns["table_state"] = json.dumps(self.table_state)
            if before:
                rows.extend(database, before, columns, self._entries)
            else:
                rows.add(database, columns | {"id": self.id, "uid": self.uid, "origin": origin}, self._entries)
            if not before or before["hidden"]:  # a merge may have put it in the bin, and play takes it out again
                settling.describe(database, origin, self.info, started)
                self._follow_edits(database)
            row = rows.find(database, self.uid)
            assert row
            if row["played"] and not (before and before["played"]):
                settling.count_in_war(database, row)
        self.id, self._unsaved, self._stored = row["id"], False, (row["entries"], row["entries_checksum"])

    def _goes_on_from(self, row: Row) -> bool:
        stored = row["entries"], row["entries_checksum"]
        return stored == self._stored or stored[1] == rows.checksum(self._entries[: stored[0]])
