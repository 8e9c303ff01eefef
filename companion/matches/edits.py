"""Edits of matches, wars and players. Each states a fact and settles what follows. The caller holds the transaction."""

import uuid
from collections.abc import Collection, Sequence
from itertools import combinations
from sqlite3 import Connection

from companion.errors import BadInput
from companion.matches import duplicates, facts, players, rows, settling
from companion.matches.database import Row, select
from companion.matches.facts import FIRST, Fact
from companion.matches.match import COMPUTERS
from companion.matches.names import check_name, check_players, folded, is_one_player
from companion.matches.refusal import LogRefusal
from companion.matches.wars import War, WarKind, check_war


class NotInLog(BadInput):
    """No match, war or player is known by that number or name."""


def match_row(database: Connection, match_id: int) -> Row:
    row = rows.find(database, match_id)
    if row is None or row["hidden"] == rows.DUPLICATE:
        raise NotInLog(f"There is no match {match_id}. `island matches` lists them.")
    return row


def war_of(database: Connection, war_id: int) -> War:
    war = settling.find_war(database, war_id)
    if war is None:
        raise NotInLog(f"There is no war {war_id}. `island wars` lists them.")
    return settling.with_battles(database, war)


def rename_match(database: Connection, match_id: int, title: str | None, south: str | None, north: str | None) -> None:
    """Change a match's title or players. In a war, it counts as before unless the two players are swapped."""
    match = rows.summary_of(database, row := match_row(database, match_id))
    check_name(title or "")
    if title not in (None, match.title):
        facts.edit(database, "title", row["origin"], title)
    names = (match.south if south is None else south, match.north if north is None else north)
    if [*map(folded, names)] != [folded(match.south), folded(match.north)]:
        check_players(*names)
        facts.edit(database, "players", row["origin"], _entered(database, names))
        war = settling.find_war(database, match.war)
        if war and war.is_between(*names) and war.seat_of_south(*names) != row["south_in_war"]:
            settling.put_in_war(database, row, war.uid, war.seat_of_south(*names), row["place_in_war"])
    for name, before in zip(names, (match.south, match.north), strict=True):
        if name != before and is_one_player(name, before) and not _sits_elsewhere(database, name, row):
            rename_player(database, before, name)  # a new spelling, which changes no other match
    settling.settle_match(database, row["origin"])


def set_deleted(database: Connection, row: Row, *, deleted: bool) -> None:
    deletion = settling.deletion(row["fingerprint"], rows.read_entries(database, row), deleted=deleted)
    facts.edit(database, "deleted", row["origin"], deletion)
    settling.settle_match(database, row["origin"])


def erase_match(database: Connection, row: Row) -> list[Row]:
    """Remove a match and every name that only it held, keeping the fact that it was deleted. Returns other versions."""
    set_deleted(database, row, deleted=True)
    texts = duplicates.text_ids(database, row, duplicates.names_ever(database))
    for text in texts - {row["origin"]}:  # so that the deletion reaches imports of it
        if duplicates.same_matches(database, text) == [text] and not rows.versions_of(database, text):
            duplicates.link(database, row["origin"], text)
    rows.remove(database, row)
    origins = duplicates.same_matches(database, row["origin"])
    others = rows.versions_of(database, *origins)
    versions = [it for it in others if it["hidden"] != rows.DUPLICATE]
    if not versions:
        for duplicate in others:
            rows.remove(database, duplicate)
        facts.forget(database, origins, "order", "title", "players", "war", "text")
    _forget_unseated(database)
    return versions


def start_war(database: Connection, names: tuple[str, str], kind: WarKind, target: int, title: str) -> int:
    uid = uuid.uuid4().hex
    ids = _entered(database, names)
    facts.add(database, [Fact("players", uid, FIRST, ids), Fact("title", uid, FIRST, title)])
    facts.add(database, [Fact("terms", uid, FIRST, [kind, target])])
    facts.edit(database, "began", uid, facts.next_counter(database))
    return settling.number_war(database, uid)


def change_war(database: Connection, before: War, war: War) -> None:
    check_name(war.name)
    check_war(war.players, war.kind, war.target)
    if war.name != before.name:
        facts.edit(database, "title", war.uid, war.name)
    if (war.kind, war.target) != (before.kind, before.target):
        facts.edit(database, "terms", war.uid, [war.kind, war.target])
    if war.players != before.players:
        facts.edit(database, "players", war.uid, _entered(database, war.players))
    settling.settle_players(database)
    settling.note_decision(database, war_of(database, war.id))


def add_to_war(database: Connection, war_id: int, match_ids: Sequence[int]) -> None:
    found = [match_row(database, match_id) for match_id in match_ids]
    for row in sorted(found, key=lambda row: [row[column] for column in rows.ORDER]):
        war, match = war_of(database, war_id), rows.summary_of(database, row)
        if match.war == war_id:
            continue
        if not war.is_between(match.south, match.north):
            one, other = war.players
            raise BadInput(
                f"Nothing was added: match {match.id} is not between {one!r} and {other!r}. "
                f"If they played it, name them with `island matches rename {match.id}`."
            )
        settling.put_in_war(database, row, war.uid, war.seat_of_south(match.south, match.north))
        if war.over and match.id not in (battle.match for battle in war_of(database, war_id).battles):
            raise LogRefusal("log.war-over", war=war_id, match=match.id)
    settling.note_decision(database, war_of(database, war_id))


def remove_from_war(database: Connection, war_id: int, match_ids: Sequence[int]) -> None:
    for match_id in match_ids:
        if (row := match_row(database, match_id))["war"] != war_id:
            raise BadInput(
                f"Nothing was removed: match {match_id} is not in war {war_id}. "
                f"`island wars show {war_id}` lists its battles."
            )
        settling.put_in_war(database, row, None, 0)


def erase_war(database: Connection, war: War) -> None:
    facts.edit(database, "deleted", war.uid, True)
    facts.forget(database, [war.uid], "title", "players")
    for row in select(database, "matches", "war = ?", war.id):
        settling.settle_match(database, row["origin"])
    _forget_unseated(database)


def rename_player(database: Connection, name: str, new_name: str) -> None:
    check_name(new_name)
    ids = _person(database, name)
    if not folded(new_name):
        raise LogRefusal("log.needs-name")
    if players.id_called(database, new_name) not in (None, *ids):
        raise LogRefusal("log.name-taken", name=new_name)
    _name(database, ids, new_name)


def merge_players(database: Connection, name: str, into: str) -> None:
    """Make two players one, under the second's name."""
    ids, kept = _person(database, name), _person(database, into)
    if ids == kept:
        raise LogRefusal("log.one-already", one=name, other=into)
    if COMPUTERS.keys() & {*ids, *kept}:
        raise LogRefusal("log.computer-merged")
    between = "south IN ({0}) AND north IN ({1}) OR south IN ({1}) AND north IN ({0})"
    met = between.format(*(", ".join(map(str, person.values())) for person in (ids, kept)))
    for row in select(database, "matches", f"({met}) AND hidden != ? ORDER BY hidden, id LIMIT 1", rows.DUPLICATE):
        raise LogRefusal(f"log.met-in-{row['hidden'] or 'match'}", one=name, other=into, number=row["id"])
    for war in settling.find_wars(database):
        if war.is_between(name, into):
            raise LogRefusal("log.met-in-war", one=name, other=into, number=war.id)
    _set_same(database, min(ids), min(kept), same=True)
    if fact := players.name_fact(database, kept):
        _name(database, kept, fact.value)


def keep_rivals_apart(database: Connection) -> None:
    """Before an edit: part for good those whom only a meeting keeps apart. Or to delete that match would fuse them."""
    for pair in settling.settle_players(database):
        _set_same(database, *pair, same=False)


def part_player(database: Connection, name: str) -> list[str]:
    """Undo every join that made this player. Returns the ids of those that they were made of."""
    ids = list(_person(database, name))
    if len(ids) == 1:
        raise BadInput(
            f"{name!r} was never joined with another player, so there is nothing to part. "
            "`island matches rename` gives a match to somebody else."
        )
    for pair in combinations(ids, 2):
        _set_same(database, *pair, same=False)
    return ids


def _forget_unseated(database: Connection) -> None:
    """Remove the name of everyone who is left with no match or war."""
    settling.settle_players(database)
    seated = "SELECT south FROM matches UNION SELECT north FROM matches"
    database.execute(f"DELETE FROM players WHERE label IS NULL AND id NOT IN ({seated})")
    database.execute("DELETE FROM facts WHERE field = 'name' AND subject NOT IN (SELECT uid FROM players)")


def _person(database: Connection, name: str) -> dict[str, int]:
    if not (folded(name) and (ids := players.called(database, name))):
        raise NotInLog(f"There is no player called {name!r}. `island players` lists them.")
    return ids


def _sits_elsewhere(database: Connection, name: str, row: Row) -> bool:
    ids = ", ".join(map(str, _person(database, name).values()))
    return bool(select(database, "matches", f"(south IN ({ids}) OR north IN ({ids})) AND id != ? LIMIT 1", row["id"]))


def _name(database: Connection, ids: Collection[str], name: str) -> None:
    """Name a person. Only the id whose name they went by gets it, so that parting gives the others theirs back."""
    fact = players.name_fact(database, ids)
    facts.edit(database, "name", fact.subject if fact else min(ids), name)


def _set_same(database: Connection, one: str, other: str, *, same: bool) -> None:
    facts.add(database, [players.same_player(one, other, facts.next_counter(database), same=same)])


def _entered(database: Connection, names: Sequence[str]) -> list[str]:
    return [players.enter(database, name) for name in names]
