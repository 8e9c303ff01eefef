"""Copying one log into another, for a restore, a repair or a migration.

The source is not trusted, and may be of an earlier format. Whatever cannot be read is counted and passed over.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from companion.errors import BadInput
from companion.matches import rows
from companion.matches.database import Unreadable, decoding, format_of, transaction
from companion.matches.details import (
    GUESSED,
    UNEDITED,
    Details,
    joined,
    match_details,
    set_war_details,
    war_details,
)
from companion.matches.match import LogEntry, LoggedMatch, Summary
from companion.matches.merging import MatchCopy, Merged, merge_match
from companion.matches.players import PlayerRow, first_called, merge_player, player_from
from companion.matches.record import RunningRecord
from companion.matches.schema import PAGE_BYTES
from companion.matches.tally import standing_fouls
from companion.matches.totals import tally_from
from companion.matches.wars import War, check_terms

FAULTS = (sqlite3.DatabaseError, UnicodeDecodeError, Unreadable)
_IDS_A_PAGE = 10  # more rows than a page's share of any log holds, to allow for deleted matches
_MOST_UNLISTED = 50_000  # ids to try blindly, which bounds the time that a repair takes
_EDITED_ONCE = 1.0  # format 1 kept no times, so any edit of its own counts as older than any since
_SUMMED = ("state", "result", "south_points", "north_points", "actions", "amended")


@dataclass
class CopyReport:
    """How many matches and wars a restore, repair or migration copied, and how many it lost."""

    whole: int = 0
    partial: int = 0  # kept as far as they could be read
    present: int = 0  # the log had them already
    longer: int = 0  # of those copied: they took the place of a shorter record
    diverged: int = 0  # of those copied: they stand beside a record that went on differently
    lost: int = 0
    lost_wars: int = 0
    uncounted: bool = False  # the lists themselves were damaged, so more may be lost
    repair: "CopyReport | None" = None  # of the log that was copied into, if it had to be repaired first

    @property
    def complete(self) -> bool:
        return not (self.partial or self.lost or self.lost_wars or self.uncounted)

    def add(self, verdict: Merged, *, whole: bool) -> None:
        self.present += verdict == "present" and whole
        self.whole += verdict != "present" and whole
        self.partial += not whole
        self.longer += verdict == "longer"
        self.diverged += verdict == "diverged"


class LogReader:
    """Reads a log of today's format. Each method raises one of FAULTS if it meets damage."""

    summary_columns = rows.SUMMARY_COLUMNS
    war_columns = rows.WAR_COLUMNS
    counts: tuple[str, ...] = (
        "SELECT matches FROM census",
        "SELECT count(*) FROM matches INDEXED BY matches_by_time WHERE started >= 0",
    )

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def players(self) -> Iterator[PlayerRow]:
        return map(player_from, self.database.execute("SELECT uid, name, renamed FROM players"))

    def war(self, war_id: int) -> tuple[War, Details, list[PlayerRow]]:
        details = war_details(self.database, war_id)
        return self._war(war_id), details, self._players(details)

    def summary(self, match_id: int) -> Summary:
        return rows.summary_from(self._row(self.summary_columns, "matches", match_id))

    def whole(self, match_id: int) -> MatchCopy:
        match = rows.read_match(self.database, self.summary(match_id))
        fingerprint, tally, state = self._row("fingerprint, tally, table_state", "matches", match_id)
        rows.table_state_from(state)
        return self.described(match, _summed(match.summary, fingerprint, tally) | {"table_state": state})

    def described(self, match: LoggedMatch, columns: dict[str, Any]) -> MatchCopy:
        """A copy of the match, with its title, players and war as the log has them."""
        origin, added = self._row("origin, added", "matches", match.summary.id)
        if not (isinstance(origin, str) and isinstance(added, float)):
            raise Unreadable
        details = match_details(self.database, match.summary.id)
        former = self._texts("SELECT names FROM former_names WHERE origin = ?", origin)
        return MatchCopy(match, origin, added, columns, details, self._players(details), former)

    def _war(self, war_id: int) -> War:
        return rows.war_from(self._row(self.war_columns, "wars", war_id))

    def _players(self, details: Details) -> list[PlayerRow]:
        return [player_from(self._row("uid, name, renamed", "players", uid, "uid")) for uid in details["players"][1]]

    def _row(self, columns: str, table: str, key: object, by: str = "id") -> Any:
        if (row := self.database.execute(f"SELECT {columns} FROM {table} WHERE {by} = ?", (key,)).fetchone()) is None:
            raise Unreadable
        return row

    def _texts(self, query: str, key: object) -> list[str]:
        """The former names that a query finds, or none on damage: a match is whole without them."""
        with suppress(*FAULTS):
            return [text for (text,) in self.database.execute(query, (key,)) if isinstance(text, str)]
        return []


class Format1Reader(LogReader):
    """Reads a log of format 1, which kept names as text in each match and war, and hashed them with the play."""

    summary_columns = f"id, uid, started, title, south, north, variant, war, {', '.join(_SUMMED)}, 0"
    war_columns = "*"
    counts = LogReader.counts[1:]

    def players(self) -> Iterator[PlayerRow]:
        return iter(())

    def war(self, war_id: int) -> tuple[War, Details, list[PlayerRow]]:
        war = self._war(war_id)
        players = [first_called(name) for name in war.players]
        values = {"name": war.name, "players": (players[0].uid, players[1].uid), "terms": (war.kind, war.target)}
        return war, {name: (UNEDITED, value) for name, value in values.items()}, players

    def whole(self, match_id: int) -> MatchCopy:
        match = LoggedMatch(self.summary(match_id), tuple(rows.read_entries(self.database, match_id)))
        text_hash, tally = self._row("fingerprint, tally", "matches", match_id)
        with decoding():
            if match.info.text_hash(match.game.actions) != text_hash:
                raise Unreadable
            if match.summary.state == "finished":  # format 1 counted overruled fouls too
                fouls = standing_fouls(match.entries)
                tally = json.dumps({side: own | {"fouls": fouls[side]} for side, own in tally_from(tally).items()})
            fingerprint = RunningRecord(match.record).fingerprint(match.info)
        return self.described(match, _summed(match.summary, fingerprint, tally))

    def described(self, match: LoggedMatch, columns: dict[str, Any]) -> MatchCopy:
        summary, began = match.summary, match.entries[0].data
        names, first_names = (summary.south, summary.north), (began.get("south", ""), began.get("north", ""))
        players = [first_called(name) for name in names]
        seat: tuple[object, ...] = ()
        with suppress(*FAULTS):  # a war that is lost is counted with the wars
            if summary.war is not None:
                war = self._war(summary.war)
                seat = (war.uid, war.seat_of_south(*(names if war.is_between(*names) else first_names)))
        details: Details = {
            "title": (UNEDITED if summary.title == began.get("title") else _EDITED_ONCE, summary.title),
            "players": (UNEDITED if names == first_names else _EDITED_ONCE, (players[0].uid, players[1].uid)),
            "war": (UNEDITED, seat),
        }
        former = self._texts("SELECT fingerprint FROM former_fingerprints WHERE match = ?", summary.id)
        return MatchCopy(match, summary.uid, float(summary.id), columns, details, players, former)


def reader_of(database: sqlite3.Connection) -> LogReader:
    with suppress(*FAULTS):  # then nothing can be read, which either reader will find
        if format_of(database) == 1:
            return Format1Reader(database)
    return LogReader(database)


def copy_log(source: LogReader, target: sqlite3.Connection, folder: Path, *, keep_ids: bool) -> CopyReport:
    """Merge all that can be read into the target. `folder` is the target's, which holds its matches' locks."""
    copied = CopyReport()
    players: list[PlayerRow] = []
    with suppress(*FAULTS):  # each match and war brings its own players too
        players.extend(source.players())
    with transaction(target):
        for player in players:
            merge_player(target, player)
        _copy_wars(source, target, copied, keep_ids)
    listed, unlisted = _ids(source.database, "matches")
    for match_id in sorted(listed | unlisted):
        if copy := _read(source, match_id):
            with transaction(target):  # one for each match, so that a game being played is not kept waiting
                copied.add(merge_match(target, folder, copy, keep_id=keep_ids)[1], whole=copy.whole)
            listed.add(match_id)
    counts = [count for query in source.counts if (count := _count(source.database, query)) is not None]
    copied.lost = max([len(listed), *counts]) - copied.whole - copied.partial - copied.present
    copied.uncounted |= bool(unlisted) and not counts
    return copied


def copy_entries(source: sqlite3.Connection, target: sqlite3.Connection, folder: Path) -> int:
    """Copy matches from their entries alone, as the file's other tables are suspect. Returns how many gained play."""
    gained = 0
    for match_id in sorted(set.union(*_ids(source, "matches"))):
        if copy := _from_entries(source, match_id):
            with transaction(target):
                gained += merge_match(target, folder, copy)[1] != "present"
    return gained


def _copy_wars(source: LogReader, target: sqlite3.Connection, copied: CopyReport, keep_ids: bool) -> None:
    listed, unlisted = _ids(source.database, "wars")
    copied.uncounted |= bool(unlisted)
    for war_id in sorted(listed | unlisted):
        try:
            war, details, players = source.war(war_id)
            check_terms(war.kind, war.target)
        except (*FAULTS, BadInput):
            copied.lost_wars += war_id in listed
            continue
        for player in players:
            merge_player(target, player)
        if known := target.execute("SELECT id FROM wars WHERE uid = ?", (war.uid,)).fetchone():
            details = joined(details, war_details(target, known[0]))
        set_war_details(target, war.uid, war.started, details, war_id if keep_ids else None)


def _ids(source: sqlite3.Connection, table: str) -> tuple[set[int], set[int]]:
    """The ids that the table is known to hold, and if it cannot be read to its end, those that it may."""
    listed: set[int] = set()
    try:
        for (row_id,) in source.execute(f"SELECT id FROM {table} NOT INDEXED"):
            listed.add(row_id)
    except FAULTS:
        pages = 0
        with suppress(*FAULTS):
            pages = Path(source.execute("PRAGMA database_list").fetchone()[2]).stat().st_size // PAGE_BYTES
        return listed, set(range(1, min(pages * _IDS_A_PAGE, len(listed) + _MOST_UNLISTED) + 2))
    # A page can be damaged so that it seems to hold fewer rows, which only the index then knows of.
    with suppress(*FAULTS):
        listed.update(row_id for (row_id,) in source.execute(f"SELECT id FROM {table} WHERE uid > '' ORDER BY uid"))
    return {row_id for row_id in listed if isinstance(row_id, int)}, set()


def _count(source: sqlite3.Connection, query: str) -> int | None:
    with suppress(*FAULTS), decoding():
        return int(source.execute(query).fetchone()[0])
    return None


def _summed(summary: Summary, fingerprint: str, tally: str | None) -> dict[str, Any]:
    if summary.state == "finished":
        tally_from(tally or "")
    return {column: getattr(summary, column) for column in _SUMMED} | {"fingerprint": fingerprint, "tally": tally}


def _read(source: LogReader, match_id: int) -> MatchCopy | None:
    with suppress(*FAULTS):
        return source.whole(match_id)
    with suppress(*FAULTS), decoding():
        return replace(source.described(*_playable(source.database, match_id, source.summary(match_id))), whole=False)
    return _from_entries(source.database, match_id)


def _playable(source: sqlite3.Connection, match_id: int, summary: Summary | None) -> tuple[LoggedMatch, dict[str, Any]]:
    """A match from as many of its entries as can be read and played, and the columns that sum them up."""
    entries: list[LogEntry] = []
    with suppress(*FAULTS):
        entries.extend(rows.read_entries(source, match_id))  # keeps those before the damage
    with decoding():
        summary = summary or rows.opening_summary(match_id, entries[0])
    while len(entries) > 1:
        match = LoggedMatch(summary, tuple(entries))
        with suppress(Unreadable), decoding():
            columns = rows.outcome(match.info, RunningRecord(match.record), match.entries, match.game.final())
            if columns["state"] == "open" and summary.state != "open":  # its end is missing, so it is not to be resumed
                columns["state"] = "left"
            return match, columns
        entries.pop()
    raise Unreadable


def _from_entries(source: sqlite3.Connection, match_id: int) -> MatchCopy | None:
    """Rebuild a match from its entries, with the title and the players that it began with; or None."""
    try:
        match, columns = _playable(source, match_id, None)
    except FAULTS:
        return None
    summary = match.summary
    players = [first_called(summary.south), first_called(summary.north)]
    values = {"title": summary.title, "players": (players[0].uid, players[1].uid), "war": ()}
    details = {name: (GUESSED, value) for name, value in values.items()}
    return MatchCopy(match, summary.uid, summary.started, columns, details, players, whole=False)
