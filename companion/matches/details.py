"""What people may change about a match or a war after it has begun.

Each detail carries the time of its last edit, and names players and wars by their uids. So two copies can be joined
detail by detail: the later edit wins, and of two at one time the greater value, whichever log takes in which.
"""

import json
import time
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any

from companion.matches.database import Unreadable, decoding
from companion.matches.players import remember_names, row_id, uid_of
from companion.matches.rows import update

Details = Mapping[str, tuple[float, Any]]  # by name: when it was edited, and its value

GUESSED = -1.0  # in place of a time, for a value that any log's own must outrank
UNEDITED = 0.0  # likewise, for a value as it first was
_TICK_SECONDS = 0.001  # any step will do that a float of seconds since 1970 can hold


def after(then: float) -> float:
    """The time for a new edit: now, or just after the last edit if the clock is behind it, as a Pi's may be."""
    return max(time.time(), then + _TICK_SECONDS)


def edited(details: Details, **values: Any) -> Details:
    changed = {name: (after(details[name][0]), value) for name, value in values.items() if value != details[name][1]}
    return {**details, **changed}


def joined(ours: Details, theirs: Details) -> Details:
    return {name: max(ours[name], theirs[name]) for name in ours}


def match_details(database: Connection, match_id: int) -> Details:
    """A match's title, players and war. `war` is empty, or the war's uid and which of its players sat south."""
    query = f"""SELECT edited, title, {uid_of("south")}, {uid_of("north")},
        (SELECT uid FROM wars WHERE id = war), south_in_war FROM matches WHERE id = ?"""
    with decoding():
        times, title, south, north, war, seat = database.execute(query, (match_id,)).fetchone()
    if seat not in (0, 1):
        raise Unreadable
    return _timed(times, title=title, players=(south, north), war=(war, seat) if war else ())


def set_match_details(database: Connection, origin: str, details: Details) -> None:
    """Store the details in every version of the match with this origin."""
    south, north = (row_id(database, uid) for uid in details["players"][1])
    war_uid, seat = details["war"][1] or (None, 0)
    (war,) = database.execute("SELECT max(id) FROM wars WHERE uid = ?", (war_uid,)).fetchone()
    columns = {"title": details["title"][1], "south": south, "north": north, "war": war, "south_in_war": seat}
    remember_names(database, "origin = ?", origin)
    for (match_id,) in database.execute("SELECT id FROM matches WHERE origin = ?", (origin,)).fetchall():
        update(database, match_id, columns | {"edited": _times(details)})


def war_details(database: Connection, war_id: int) -> Details:
    query = f"SELECT edited, name, {uid_of('one')}, {uid_of('other')}, kind, target FROM wars WHERE id = ?"
    with decoding():
        times, name, one, other, kind, target = database.execute(query, (war_id,)).fetchone()
    return _timed(times, name=name, players=(one, other), terms=(kind, target))


def set_war_details(database: Connection, uid: str, started: float, details: Details, wanted_id: int | None) -> int:
    """Add or update a war, and return its id. One that is new to the log gets `wanted_id`."""
    one, other = (row_id(database, player) for player in details["players"][1])
    values = (details["name"][1], one, other, *details["terms"][1], _times(details))
    if known := database.execute("SELECT id FROM wars WHERE uid = ?", (uid,)).fetchone():
        change = "UPDATE wars SET (name, one, other, kind, target, edited) = (?, ?, ?, ?, ?, ?) WHERE uid = ?"
        database.execute(change, (*values, uid))
        return int(known[0])
    row = (wanted_id, uid, started, *values)
    return database.execute("INSERT INTO wars VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0


def _timed(times: str, **values: Any) -> Details:
    with decoding():
        known = json.loads(times)
        return {name: (float(known.get(name, UNEDITED)), value) for name, value in values.items()}


def _times(details: Details) -> str:
    return json.dumps({name: at for name, (at, _) in details.items() if at != UNEDITED})
