"""Players. A match or a war names a row of `players`, so one rename reaches them all.

A row's uid comes from the name that it began with, so two tables that never met still agree on who Ann is. Rows whose
names are now the same, but for case and spacing, are one player. A merge is therefore only a rename, and logs agree
on it in whatever order they meet.
"""

import hashlib
import json
import uuid
from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import NamedTuple

from companion.matches.database import Unreadable
from companion.matches.names import folded


class PlayerRow(NamedTuple):
    uid: str
    name: str  # empty for a side that nobody named
    renamed: float = 0.0  # seconds since 1970; the later name wins when logs are merged


def name_of(column: str) -> str:
    """SQL for the name of the player in a column."""
    return f"(SELECT name FROM players WHERE id = {column})"


def uid_of(column: str) -> str:
    return f"(SELECT uid FROM players WHERE id = {column})"


def first_called(name: str) -> PlayerRow:
    """The row of a player who began with this name. Its uid is the same in every log."""
    return PlayerRow(hashlib.sha256(name.encode()).hexdigest()[:32], name)


def player_from(row: Iterable[object]) -> PlayerRow:
    uid, name, renamed = row
    if not (isinstance(uid, str) and isinstance(name, str) and isinstance(renamed, float)):
        raise Unreadable
    return PlayerRow(uid, name, renamed)


def player_called(database: Connection, name: str) -> PlayerRow:
    """The row that has this very name now, made if there is none."""
    if row := database.execute(
        "SELECT uid, name, renamed FROM players WHERE name = ? ORDER BY uid", (name,)
    ).fetchone():
        return player_from(row)
    player = first_called(name)
    if row_id(database, player.uid):  # they have been renamed, so this is somebody else
        player = PlayerRow(uuid.uuid4().hex, name)
    merge_player(database, player)
    return player


def follow_names(database: Connection, names: Iterable[str], uids: dict[int, str]) -> Iterator[str]:
    """What these players are called now. `uids` remembers who each was, by their place, from one call to the next."""
    for place, name in enumerate(names):
        column, key = ("uid", uids[place]) if place in uids else ("name", name)
        if row := database.execute(f"SELECT uid, name FROM players WHERE {column} = ? ORDER BY uid", (key,)).fetchone():
            uids[place], name = row
        yield name


def row_id(database: Connection, uid: str) -> int | None:
    row = database.execute("SELECT id FROM players WHERE uid = ?", (uid,)).fetchone()
    return int(row[0]) if row else None


def rows_of(database: Connection, name: str) -> list[int]:
    """The ids of every row of the player who goes by this name."""
    wanted = folded(name)
    return [found for found, known in database.execute("SELECT id, name FROM players") if folded(known) == wanted]


def merge_player(database: Connection, player: PlayerRow) -> None:
    known = database.execute("SELECT id, renamed, name FROM players WHERE uid = ?", (player.uid,)).fetchone()
    if known is None:
        database.execute("INSERT INTO players (uid, name, renamed) VALUES (?, ?, ?)", player)
    elif (player.renamed, player.name) > known[1:]:
        remember_names(database, "?1 IN (south, north)", known[0])
        database.execute("UPDATE players SET name = ?2, renamed = ?3 WHERE uid = ?1", player)


def names_text(title: str, south: str, north: str) -> str:
    return json.dumps([title, south, north])


def remember_names(database: Connection, condition: str, value: object) -> None:
    """Record these matches' names before they change, so that an earlier export is still known as a duplicate."""
    query = f"SELECT origin, title, {name_of('south')}, {name_of('north')} FROM matches WHERE {condition}"
    for origin, *names in database.execute(query, (value,)).fetchall():
        add_former_names(database, origin, [names_text(*names)])


def add_former_names(database: Connection, origin: str, texts: Iterable[str]) -> None:
    database.executemany("INSERT OR IGNORE INTO former_names VALUES (?, ?)", [(origin, text) for text in texts])
