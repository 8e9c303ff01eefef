"""Working out from the facts how each match and war stands. The same facts give the same, however they arrived."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from sqlite3 import Connection
from typing import Any

from companion.matches import facts, players, rows
from companion.matches.database import Row, decoding, insert, select, storable, update
from companion.matches.duplicates import same_matches
from companion.matches.facts import FIRST, Fact, Field
from companion.matches.match import LogEntry, MatchInfo, play_of
from companion.matches.players import NOBODY, Pair
from companion.matches.wars import Battle, War
from companion.rules import SIDES

_STEP_SECONDS = 0.001  # by which a match is listed after the last one, if the clock is behind that


def describe(database: Connection, origin: str, info: MatchInfo, started: float, *, dated: bool = False) -> None:
    """State whichever first facts a match lacks, and settle it.

    It is listed after every match that the log has, whatever the clock says. Only a `dated` text is put among them.
    """
    if not facts.history(database, "order", origin):
        (last,) = database.execute("SELECT ifnull(max(listed), 0) FROM matches").fetchone()
        with decoding():
            facts.edit(database, "order", origin, started if dated else max(started, last + _STEP_SECONDS))
    if not facts.history(database, "title", origin):
        facts.add(database, [Fact("title", origin, FIRST, info.title)])
    if not facts.history(database, "players", origin):
        ids = [players.enter(database, name, info.ids.get(side)) for side, name in info.names.items()]
        facts.add(database, [Fact("players", origin, FIRST, ids)])
        if war := find_war(database, info.war):
            seat = war.seat_of_south(info.south, info.north)
            facts.add(database, [Fact("war", origin, FIRST, [war.uid, seat, facts.next_counter(database)])])
    settle_match(database, origin)
    seated = facts.holding(database, origin, "players")["players"]
    if any(players.row_of(database, uid)["label"] is None for uid in seated):
        settle_players(database)


def settle_match(database: Connection, origin: str) -> None:
    """Give every version and duplicate of a match its place, title, players and war, and hide it or not."""
    origins = same_matches(database, origin)
    found = rows.versions_of(database, *origins)
    found.sort(key=lambda row: (row["imported"], row["origin"]))
    for number, row in enumerate(found):
        columns = _described(database, row, origins)
        if row["imported"] and any(it["actions"] >= row["actions"] for it in found[:number]):
            columns["hidden"] = rows.DUPLICATE
        update(database, "matches", row, columns)


def settle_players(database: Connection) -> list[Pair]:
    """Label everyone afresh. Returns the pairs of ids that a fact joins, but that have met."""
    uids = {row["id"]: row["uid"] for row in select(database, "players")}
    seats: dict[str, list[Pair]] = {"": [], rows.BIN: [], rows.DUPLICATE: []}
    with decoding():
        for hidden, south, north in database.execute("SELECT DISTINCT hidden, south, north FROM matches"):
            seats[hidden].append((uids[south], uids[north]))
    wars = [tuple(war["players"]) for row in select(database, "wars") if (war := _war_facts(database, row["uid"]))]
    for uid in chain(*wars):
        players.row_of(database, uid)
    return players.label_players(database, seats[""] + wars, seats[rows.BIN])


def settle(database: Connection, subjects: Collection[str]) -> None:
    """Settle all that new facts about these subjects can change."""
    for fact in facts.history(database, "began"):
        number_war(database, fact.subject)
    query = "SELECT origin, (SELECT uid FROM wars WHERE id = war) FROM matches"
    linked = {fact.value for fact in facts.history(database, "same match") if fact.subject in subjects}
    for origin, war in database.execute(query).fetchall():
        if origin in subjects or origin in linked or war in subjects:
            settle_match(database, origin)
    settle_players(database)


def deletion(fingerprint: str, entries: Sequence[LogEntry], *, deleted: bool) -> dict[str, Any]:
    """The fact that a match was deleted or recovered. It holds for this play or less, but not for play never seen."""
    return {"deleted": deleted, "fingerprint": fingerprint, "trail": _trail(entries)}


def number_war(database: Connection, uid: str) -> int:
    """The war's number in this log, which is given out if it has none yet."""
    found = select(database, "wars", "uid = ?", uid)
    return int(found[0]["id"]) if found else insert(database, "wars", {"uid": uid})


def find_wars(database: Connection, condition: str = "1", *values: object) -> list[War]:
    """The wars, without their battles, newest first."""
    labels = dict(database.execute("SELECT uid, label FROM players").fetchall())
    found = []
    for row in select(database, "wars", condition, *values):
        if war := _war_facts(database, row["uid"]):
            one, other = (labels.get(uid) or "" for uid in war["players"])
            made = War(row["id"], row["uid"], war.get("title", ""), (one, other), *war["terms"])
            found.append((war.get("began", 0), made.uid, made))
    return [war for *_, war in sorted(found, reverse=True)]


def find_war(database: Connection, war_id: int | None) -> War | None:
    return next(iter(find_wars(database, "id = ?", storable(war_id)) if war_id else ()), None)


def all_wars(database: Connection) -> list[War]:
    return [with_battles(database, war) for war in find_wars(database)]


def with_battles(database: Connection, war: War) -> War:
    """The war with its finished battles: first those that decided it, then the rest as they came to count.

    A battle that has since been taken back or out, and counted again, has another place, and so comes after them.
    """
    deciding = (tuple(key) for fact in facts.history(database, "battles", war.uid) for key in fact.value)
    ranks = {key: rank for rank, key in enumerate(dict.fromkeys(deciding))}
    query = f"""SELECT id, origin, place_in_war, south_in_war, {", ".join(map(players.label_of, SIDES))},
        result, south_points, north_points FROM matches
        WHERE war = ? AND played AND hidden = '' ORDER BY place_in_war, {", ".join(rows.ORDER)}"""
    with decoding():
        battles = {row[1]: _battle(war, row) for row in database.execute(query, (war.id,))}  # one version of each

    def rank(battle: Battle) -> int:
        origin, place = battle.key
        origins = same_matches(database, origin) if ranks and battle.key not in ranks else [origin]
        return min(ranks.get((it, place), len(ranks)) for it in origins)

    return replace(war, finished=tuple(sorted(battles.values(), key=rank)))


def put_in_war(database: Connection, row: Row, uid: str | None, seat: int, place: int | None = None) -> None:
    """Make a match a battle of a war, or of none. With no `place`, it counts after all the others."""
    facts.edit(database, "war", row["origin"], [uid, seat, facts.next_counter(database) if place is None else place])
    settle_match(database, row["origin"])


def count_in_war(database: Connection, row: Row) -> None:
    """Count a match that has just finished as its war's latest battle, however long ago it began."""
    if war := find_war(database, row["war"]):
        put_in_war(database, row, war.uid, row["south_in_war"])
        note_decision(database, war)


def note_decision(database: Connection, war: War) -> None:
    """If a war is over, state which battles decided it, so that none from another table can come before them."""
    war = with_battles(database, war)
    keys = [list(battle.key) for battle in war.battles]
    if war.over and keys != facts.holding(database, war.uid, "battles").get("battles"):
        facts.edit(database, "battles", war.uid, keys)


def _described(database: Connection, row: Row, origins: Sequence[str]) -> dict[str, Any]:
    def said(field: Field) -> list[Fact]:
        """Its own facts, and any edits that were made to a duplicate."""
        found = facts.history(database, field, *origins)
        return [fact for fact in found if fact.subject == row["origin"] or fact.counter != FIRST]

    def latest(found: Sequence[Fact], default: Any) -> tuple[int, Any]:
        return found[-1][2:] if found else (FIRST, default)

    counter, listed = latest(facts.history(database, "order", row["origin"]), 0.0)
    ids = latest(said("players"), (NOBODY, NOBODY))[1]
    war, seat, place = latest(said("war"), (None, 0, 0))[1]
    trail = _trail(rows.read_entries(database, row)) if (deletions := said("deleted")) else ""
    covering = [
        it for it in deletions if it.value["fingerprint"] == row["fingerprint"] or it.value["trail"].startswith(trail)
    ]
    return {
        "listed": listed,
        "counter": counter,
        "title": latest(said("title"), "")[1],
        **{side: players.row_of(database, uid)["id"] for side, uid in zip(SIDES, ids, strict=True)},
        "war": number_war(database, war) if war and _war_facts(database, war) else None,
        "south_in_war": seat,
        "place_in_war": place,
        "hidden": rows.BIN if covering and covering[-1].value["deleted"] else "",
    }


def _trail(entries: Sequence[LogEntry]) -> str:
    """A running checksum at each step of play. So a shorter record's trail is the start of a longer one's."""
    sums = accumulate(play_of(entries), lambda before, step: zlib.crc32(step.encode(), before), initial=0)
    return "".join(f"{it:08x}" for it in sums)


def _war_facts(database: Connection, uid: str) -> dict[str, Any]:
    """What holds of a war; nothing if it has been deleted."""
    war = facts.holding(database, uid, "began", "title", "players", "terms", "deleted")
    return war if "players" in war and "terms" in war and "deleted" not in war else {}


def _battle(war: War, row: Sequence[Any]) -> Battle:
    """A match as a battle of the war. Sides go by who sits there or, if those are others now, by `south_in_war`."""
    match_id, origin, place, south_in_war, south, north, result, *points = row
    if war.is_between(south, north):
        south_in_war = war.seat_of_south(south, north)
    order = -1 if south_in_war else 1
    one, other = map(int, points[::order])
    return Battle(match_id, (origin, place), None if result == "draw" else SIDES[::order].index(result), (one, other))
