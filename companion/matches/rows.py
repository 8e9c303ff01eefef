"""Matches to and from the database's rows. The caller holds the transaction."""

import json
import re
import zlib
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Any, get_args

from companion.matches.database import Row, Unreadable, decoding, insert, select, storable, update
from companion.matches.match import LogEntry, LoggedMatch, MatchInfo, State, Summary
from companion.matches.players import label_of
from companion.matches.record import RunningRecord
from companion.matches.schema import COUNTS
from companion.matches.tally import tally
from companion.rules import SIDES, Position, score

# Values of `hidden`: why a match counts for nothing. A duplicate is imported text of a match that the log has already.
BIN, DUPLICATE = "bin", "duplicate"

SUMMARY_COLUMNS = f"""id, uid, started, title, {label_of("south")}, {label_of("north")}, variant, war,
    state, result, south_points, north_points, actions, amended, hidden = '{BIN}'"""
# Of matches, oldest first. Ids differ from log to log, so they only break ties between versions of a match.
ORDER = ("listed", "counter", "origin", "fingerprint", "id")
# The columns that go with a match's entries from log to log. The others are worked out from the facts.
CARRIED = ("variant", "state", "result", "actions", "amended", "imported", "fingerprint", *COUNTS, "table_state")
_SUMMARY_TYPES = (int, str, float, str, str, str, str, int | None, str, str | None, int, int, int, int, int)
_UID, _STATES = re.compile("[0-9a-f]{32}"), get_args(State)
_LAST_DAY = 32e9  # the year 2984, in seconds


def summary_from(row: Sequence[Any]) -> Summary:
    if not all(map(isinstance, row, _SUMMARY_TYPES)):
        raise Unreadable
    summary = Summary(*row[:-2], bool(row[-2]), bool(row[-1]))  # type: ignore[call-arg]
    known = summary.state in _STATES and summary.result in (None, "draw", *SIDES)
    if not (known and is_uid(summary.uid) and 0 <= summary.started < _LAST_DAY):
        raise Unreadable
    return summary


def is_uid(value: object) -> bool:
    """Whether this can be a match's id, which names files."""
    return isinstance(value, str) and bool(_UID.fullmatch(value))


def entry_from(at: Any, kind: Any, data: Any) -> LogEntry:
    with decoding():
        entry = LogEntry(float(at), kind, dict(data))
        sayable = entry.message is None or isinstance(entry.message.values, dict)
    if not (sayable and isinstance(kind, str) and 0 <= entry.at < _LAST_DAY):
        raise Unreadable
    return entry


def find(database: Connection, key: int | str) -> Row | None:
    """The row of the match with this id or uid, or None."""
    column, value = ("id", storable(key)) if isinstance(key, int) else ("uid", key)
    return next(iter(select(database, "matches", f"{column} = ?", value)), None)


def versions_of(database: Connection, *origins: str) -> list[Row]:
    """The rows of every version of these matches."""
    return select(database, "matches", f"origin IN ({', '.join('?' * len(origins))})", *origins)


def summary_of(database: Connection, row: Row) -> Summary:
    return summary_from(
        database.execute(f"SELECT {SUMMARY_COLUMNS} FROM matches WHERE id = ?", (row["id"],)).fetchone()
    )


def ids_of(database: Connection, row: Row) -> dict[str, str]:
    """The players' ids, by side."""
    with decoding():
        return {side: select(database, "players", "id = ?", row[side])[0]["uid"] for side in SIDES}


def read_match(database: Connection, row: Row) -> LoggedMatch:
    return LoggedMatch(summary_of(database, row), read_entries(database, row), ids_of(database, row))


def read_entries(database: Connection, row: Row) -> tuple[LogEntry, ...]:
    check_entries(database, row)
    return unchecked_entries(database, row["id"])


def unchecked_entries(database: Connection, match_id: int) -> tuple[LogEntry, ...]:
    found = database.execute("SELECT at, kind, data FROM entries WHERE match = ? ORDER BY number", (match_id,))
    with decoding():
        return tuple(entry_from(at, kind, json.loads(data)) for at, kind, data in found)


def check_entries(database: Connection, row: Row) -> None:
    """Raise Unreadable unless the match's entries are as they were written. SQL joins them, as `checksum` does."""
    query = """SELECT CAST(group_concat(CAST(at * 1000 AS INTEGER) || kind || data, '') AS BLOB), max(number)
        FROM (SELECT * FROM entries WHERE match = ? ORDER BY number)"""
    text, last = database.execute(query, (row["id"],)).fetchone()
    if (zlib.crc32(text or b""), last) != (row["entries_checksum"], row["entries"]):
        raise Unreadable


def checksum(entries: Sequence[LogEntry], before: int = 0) -> int:
    """The checksum of these entries, after others whose checksum was `before`."""
    return zlib.crc32("".join(f"{int(it.at * 1000)}{it.kind}{_text(it.data)}" for it in entries).encode(), before)


def add(database: Connection, columns: Row, entries: Sequence[LogEntry]) -> int:
    """Add a version of a match, and return its id. It has no title, players or place until it is settled."""
    sums = {"started": entries[0].at, "entries": len(entries), "entries_checksum": checksum(entries)}
    match_id = insert(database, "matches", {**columns, **sums})
    _add_entries(database, match_id, entries, 0)
    return match_id


def extend(database: Connection, row: Row, columns: Row, entries: Sequence[LogEntry]) -> None:
    """Add those of a match's entries that the log does not have yet, and the columns that sum them all up."""
    stored = row["entries"]
    _add_entries(database, row["id"], entries, stored)
    sums = {"entries": len(entries), "entries_checksum": checksum(entries[stored:], row["entries_checksum"])}
    update(database, "matches", row, {**columns, **sums})


def remove(database: Connection, row: Row) -> None:
    database.execute("DELETE FROM matches WHERE id = ?", (row["id"],))


def outcome(info: MatchInfo, record: RunningRecord, entries: Sequence[LogEntry], position: Position) -> dict[str, Any]:
    """The columns that sum up a match's entries."""
    if position.result and info.copied is not None:  # practice has its score, but is not counted as played
        points = {f"{side}_points": count for side, count in (score(position) or {}).items()}
        return untallied(info, record, position.result) | points
    if position.result:
        return untallied(info, record, position.result) | tally(info.options, record.actions, entries)
    return untallied(info, record, None, left=entries[-1].kind == "left")


def untallied(info: MatchInfo, record: RunningRecord, result: str | None, *, left: bool = False) -> dict[str, Any]:
    """The columns of `outcome`, with every count at 0."""
    return {
        "variant": info.options.variant,
        "state": "finished" if result else "left" if left else "open",
        "result": result,
        "actions": len(record.actions),
        "amended": record.amended,
        "imported": record.imported,
        "fingerprint": record.fingerprint(info),
        **dict.fromkeys(COUNTS, 0),
    }


def _add_entries(database: Connection, match_id: int, entries: Sequence[LogEntry], stored: int) -> None:
    new = enumerate(entries[stored:], stored + 1)
    database.executemany(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?)", [(match_id, n, it.at, it.kind, _text(it.data)) for n, it in new]
    )


def _text(data: Mapping[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"))
