"""Matches and wars to and from the database's rows. The caller holds the transaction."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from companion.matches import totals
from companion.matches.database import Unreadable, decoding
from companion.matches.match import LogEntry, LoggedMatch, MatchInfo, State, Summary
from companion.matches.players import name_of, player_called, row_id
from companion.matches.record import RunningRecord
from companion.matches.tally import tally
from companion.matches.wars import Battle, War
from companion.rules import SIDES, Position, score

SUMMARY_COLUMNS = f"""id, uid, started, title, {name_of("south")}, {name_of("north")}, variant, war,
    state, result, south_points, north_points, actions, amended, deleted"""
WAR_COLUMNS = f"id, uid, started, name, {name_of('one')}, {name_of('other')}, kind, target"
# Of matches, oldest first. Ids differ from log to log, so they only break ties between versions of a match.
ORDER = ("started", "added", "origin", "fingerprint", "id")
_SUMMARY_TYPES = (int, str, float, str, str, str, str, int | None, str, str | None, int, int, int, int, int)
_LAST_DAY = 32e9  # the year 2984, in seconds
_LARGEST_ID = 2**63 - 1  # SQLite's largest integer


def storable(number: int) -> int:
    """The id itself, or 0, which no row has, if it is out of SQLite's range."""
    return number if 0 < number <= _LARGEST_ID else 0


def summary_from(row: Sequence[Any]) -> Summary:
    if not all(map(isinstance, row, _SUMMARY_TYPES)):
        raise Unreadable
    summary = Summary(*row[:-2], bool(row[-2]), bool(row[-1]))  # type: ignore[call-arg]
    known = summary.state in get_args(State) and summary.result in (None, "draw", *SIDES)
    if not (known and re.fullmatch("[0-9a-f]{32}", summary.uid) and 0 <= summary.started < _LAST_DAY):
        raise Unreadable
    return summary


def opening_summary(match_id: int, opening: LogEntry) -> Summary:
    """The summary of a match as it began, from its first entry."""
    began = opening.data
    names = (began["title"], began["south"], began["north"], began["options"]["variant"])
    return summary_from((match_id, began["uid"], opening.at, *names, None, "open", None, 0, 0, 0, 0, 0))


def entry_from(at: Any, kind: Any, data: Any) -> LogEntry:
    with decoding():
        entry = LogEntry(float(at), kind, dict(json.loads(data)))
        sayable = entry.message is None or isinstance(entry.message.values, dict)
    if not (sayable and isinstance(kind, str) and 0 <= entry.at < _LAST_DAY):
        raise Unreadable
    return entry


def table_state_from(text: str) -> dict[str, Any]:
    with decoding():
        return dict(json.loads(text))


def find_summary(database: sqlite3.Connection, key: int | str) -> Summary | None:
    """The summary of the match with this id or uid, or None."""
    column = "id" if isinstance(key, int) else "uid"
    row = database.execute(f"SELECT {SUMMARY_COLUMNS} FROM matches WHERE {column} = ?", (key,)).fetchone()
    return summary_from(row) if row else None


def read_entries(database: sqlite3.Connection, match_id: int) -> Iterator[LogEntry]:
    query = "SELECT number, at, kind, data FROM entries WHERE match = ? ORDER BY number"
    for expected, (number, *row) in enumerate(database.execute(query, (match_id,)), 1):
        if number != expected:
            raise Unreadable
        yield entry_from(*row)


def read_match(database: sqlite3.Connection, summary: Summary) -> LoggedMatch:
    match = LoggedMatch(summary, tuple(read_entries(database, summary.id)))
    (fingerprint,) = database.execute("SELECT fingerprint FROM matches WHERE id = ?", (summary.id,)).fetchone()
    with decoding():
        # SQLite cannot notice a changed byte inside a value.
        if RunningRecord(match.record).fingerprint(match.info) != fingerprint or len(match.record) != summary.actions:
            raise Unreadable
    return match


def add_match(
    database: sqlite3.Connection, uid: str, opening: LogEntry, info: MatchInfo, added: float, wanted_id: int | None
) -> int:
    """Add a row with no entries yet, for a match that is new to every log. Returns its id."""
    south, north = (row_id(database, player_called(database, name).uid) for name in (info.south, info.north))
    war = find_war(database, info.war)
    identity = {"uid": uid, "origin": opening.data["uid"], "started": opening.at, "added": added}
    names = {"variant": info.options.variant, "title": info.title, "south": south, "north": north}
    battle = {"war": war and war.id, "south_in_war": war.seat_of_south(info.south, info.north) if war else 0}
    return insert(database, wanted_id, identity | names | battle)


def insert(database: sqlite3.Connection, wanted_id: int | None, columns: Mapping[str, Any]) -> int:
    """Insert a match's row and return its id, which is `wanted_id` if that is free."""
    taken = database.execute("SELECT 1 FROM matches WHERE id = ?", (wanted_id,)).fetchone()
    row = {**columns, "id": None if taken else wanted_id}
    statement = f"INSERT INTO matches ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return database.execute(statement, tuple(row.values())).lastrowid or 0


def remove(database: sqlite3.Connection, match_id: int) -> str:
    """Delete a match with its entries, and return its origin."""
    totals.count(database, match_id, -1)
    (origin,) = database.execute("SELECT origin FROM matches WHERE id = ?", (match_id,)).fetchone()
    database.execute("DELETE FROM matches WHERE id = ?", (match_id,))
    return str(origin)


def count_entries(database: sqlite3.Connection, match_id: int) -> int:
    last = database.execute("SELECT max(number) FROM entries WHERE match = ?", (match_id,)).fetchone()[0]
    return int(last or 0)


def append(database: sqlite3.Connection, match_id: int, entries: Sequence[LogEntry]) -> None:
    """Add those of a match's entries that the database does not have yet."""
    stored = count_entries(database, match_id)
    database.executemany(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?)",
        [
            (match_id, number, entry.at, entry.kind, json.dumps(entry.data, separators=(",", ":")))
            for number, entry in enumerate(entries[stored:], stored + 1)
        ],
    )


def outcome(info: MatchInfo, record: RunningRecord, entries: Sequence[LogEntry], position: Position) -> dict[str, Any]:
    """The columns that sum up a match's entries."""
    points = score(position) or dict.fromkeys(SIDES, 0)
    return {
        "state": "finished" if position.result else "left" if entries[-1].kind == "left" else "open",
        "result": position.result,
        "south_points": points["south"],
        "north_points": points["north"],
        "actions": len(record.actions),
        "amended": record.amended,
        "fingerprint": record.fingerprint(info),
        "tally": json.dumps(tally(info.options, record.actions, entries)) if position.result else None,
    }


def update(database: sqlite3.Connection, match_id: int, columns: Mapping[str, Any]) -> None:
    """Change a match's row and keep the totals in step. Every change must come through here."""
    assignments = ", ".join(f"{column} = :{column}" for column in columns)
    totals.count(database, match_id, -1)
    database.execute(f"UPDATE matches SET {assignments} WHERE id = :id", {**columns, "id": match_id})
    totals.count(database, match_id, 1)


def war_from(row: Sequence[Any]) -> War:
    if not all(map(isinstance, row, (int, str, float, str, str, str, str, int))):
        raise Unreadable
    war_id, uid, started, name, one, other, kind, target = row
    return War(war_id, uid, started, name, (one, other), kind, target)


def find_war(database: sqlite3.Connection, war_id: int | None) -> War | None:
    """The war with this id, without its battles; or None."""
    row = database.execute(f"SELECT {WAR_COLUMNS} FROM wars WHERE id = ?", (storable(war_id or 0),)).fetchone()
    return war_from(row) if row else None


def with_battles(database: sqlite3.Connection, war: War) -> War:
    query = f"SELECT {SUMMARY_COLUMNS}, south_in_war FROM matches WHERE war = ? AND {totals.COUNTED}"
    found = database.execute(f"{query} ORDER BY {', '.join(ORDER)}", (war.id,))
    return replace(war, finished=tuple(_battle(war, summary_from(row[:-1]), row[-1]) for row in found))


def _battle(war: War, match: Summary, south_in_war: int) -> Battle:
    """A match as a battle of the war. Sides go by the players' names or, if those differ now, by `south_in_war`."""
    if war.is_between(match.south, match.north):
        south_in_war = war.seat_of_south(match.south, match.north)
    sides = SIDES[::-1] if south_in_war else SIDES
    points = {"south": match.south_points, "north": match.north_points}
    winner = sides.index(match.result) if match.result in sides else None
    return Battle(match.id, winner, (points[sides[0]], points[sides[1]]))
