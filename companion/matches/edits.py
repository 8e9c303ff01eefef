"""Edits of names, wars and players. The caller holds the transaction."""

import time
import uuid
from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from companion.errors import BadInput
from companion.matches import details, rows
from companion.matches.match import Summary
from companion.matches.names import check_name, check_players, folded
from companion.matches.players import PlayerRow, merge_player, name_of, player_called, rows_of
from companion.matches.refusal import LogRefusal
from companion.matches.wars import War, WarKind, check_war


class NotInLog(BadInput):
    """No match, war or player is known by that number or name."""


def summary_of(database: Connection, match_id: int) -> Summary:
    summary = rows.find_summary(database, rows.storable(match_id))
    if summary is None:
        raise NotInLog(f"There is no match {match_id}. `island matches` lists them.")
    return summary


def war_of(database: Connection, war_id: int) -> War:
    war = rows.find_war(database, war_id)
    if war is None:
        raise NotInLog(f"There is no war {war_id}. `island wars` lists them.")
    return rows.with_battles(database, war)


def player_names(database: Connection) -> list[str]:
    """Every spelling that a match or a war goes by."""
    sat = (f"EXISTS (SELECT 1 FROM matches WHERE {side} = players.id AND NOT deleted)" for side in ("south", "north"))
    at_war = "id IN (SELECT one FROM wars UNION SELECT other FROM wars)"
    query = f"SELECT name FROM players WHERE {' OR '.join(sat)} OR {at_war}"
    return [name for (name,) in database.execute(query) if name.strip()]


def rename_match(database: Connection, match_id: int, title: str | None, south: str | None, north: str | None) -> None:
    """Change a match's title or players. In a war, it counts as before unless the two names are swapped."""
    match = summary_of(database, match_id)
    known = details.match_details(database, match_id)
    values: dict[str, object] = {} if title is None else {"title": title}
    check_name(title or "")
    names = (match.south if south is None else south, match.north if north is None else north)
    if names != (match.south, match.north):
        check_players(*names)
        values["players"] = _uids(database, names)
        if (war := rows.find_war(database, match.war)) and war.is_between(*names):
            values["war"] = (war.uid, war.seat_of_south(*names))
    _edit_match(database, match_id, known, **values)


def start_war(database: Connection, players: tuple[str, str], kind: WarKind, target: int, name: str) -> War:
    war = War(0, uuid.uuid4().hex, time.time(), name, players, kind, target)
    values = {"name": name, "players": _uids(database, players), "terms": (kind, target)}
    terms = {key: (details.UNEDITED, value) for key, value in values.items()}
    return replace(war, id=details.set_war_details(database, war.uid, war.started, terms, None))


def change_war(database: Connection, before: War, war: War) -> None:
    check_name(war.name)
    check_war(war.players, war.kind, war.target)
    players = {"players": _uids(database, war.players)} if war.players != before.players else {}
    changed = details.edited(
        details.war_details(database, war.id), name=war.name, terms=(war.kind, war.target), **players
    )
    details.set_war_details(database, war.uid, war.started, changed, None)


def add_to_war(database: Connection, war_id: int, match_ids: Sequence[int]) -> None:
    for match_id in match_ids:
        war, match = war_of(database, war_id), summary_of(database, match_id)
        if match.war == war_id:
            continue
        if not war.is_between(match.south, match.north):
            one, other = war.players
            raise BadInput(
                f"Nothing was added: match {match_id} is not between {one!r} and {other!r}. "
                f"If they played it, name them with `island matches rename {match_id}`."
            )
        seat = (war.uid, war.seat_of_south(match.south, match.north))
        _edit_match(database, match_id, details.match_details(database, match_id), war=seat)
        if war.over and match_id not in (battle.match for battle in war_of(database, war_id).battles):
            raise LogRefusal("log.war-over", war=war_id, match=match_id)


def remove_from_war(database: Connection, war_id: int, match_ids: Sequence[int]) -> None:
    for match_id in match_ids:
        if summary_of(database, match_id).war != war_id:
            raise BadInput(
                f"Nothing was removed: match {match_id} is not in war {war_id}. "
                f"`island wars show {war_id}` lists its battles."
            )
        _edit_match(database, match_id, details.match_details(database, match_id), war=())


def rename_player(database: Connection, name: str, new_name: str, *, merge: bool) -> None:
    """Rename a player everywhere. With `merge`, the new name is another player's, and the two become one."""
    check_name(new_name)
    known = {folded(spelling): spelling for spelling in player_names(database)}
    for player in (name, new_name) if merge else (name,):
        if folded(player) not in known:
            raise NotInLog(f"There is no player called {player!r}. `island players` lists them.")
    if not new_name.strip():
        raise LogRefusal("log.needs-name")
    ids = rows_of(database, name)
    if folded(new_name) != folded(name) and folded(new_name) in known:
        if not merge:
            raise LogRefusal("log.name-taken", name=new_name)
        _check_never_met(database, name, new_name)
    elif merge:
        raise LogRefusal("log.one-already", one=name, other=new_name)
    for row in ids:
        uid, renamed = database.execute("SELECT uid, renamed FROM players WHERE id = ?", (row,)).fetchone()
        merge_player(database, PlayerRow(uid, new_name, details.after(renamed)))


def _check_never_met(database: Connection, one: str, other: str) -> None:
    for what, sides, table in (
        ("match", ("south", "north"), "matches WHERE NOT deleted"),
        ("war", ("one", "other"), "wars"),
    ):
        for number, *names in database.execute(f"SELECT id, {', '.join(map(name_of, sides))} FROM {table}"):
            if set(map(folded, names)) == {folded(one), folded(other)}:
                raise LogRefusal(f"log.met-in-{what}", one=one, other=other, number=number)


def _uids(database: Connection, names: Sequence[str]) -> tuple[str, ...]:
    return tuple(player_called(database, name).uid for name in names)


def _edit_match(database: Connection, match_id: int, known: details.Details, **values: object) -> None:
    (origin,) = database.execute("SELECT origin FROM matches WHERE id = ?", (match_id,)).fetchone()
    details.set_match_details(database, origin, details.edited(known, **values))
