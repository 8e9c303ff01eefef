"""Players: who is one person with whom, and the label by which this log shows each.

A player is an id. Two ids are one person only where a fact says so, and never if they have played each other. Labels
are unique in a log, so a second person with one name is shown as "Ann (2)". They are the log's own, as numbers are.
"""

import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from sqlite3 import Connection

from companion.game.computer import LEVELS, computer_name
from companion.matches import facts
from companion.matches.database import Row, insert, select, update
from companion.matches.facts import FIRST, Fact
from companion.matches.match import COMPUTERS, MatchInfo, computer_id
from companion.matches.names import folded

NOBODY = ""  # the id of a side that nobody named
Pair = tuple[str, str]

_COMPUTER_CALLED = {folded(computer_name(level)): computer_id(level) for level in LEVELS}  # whatever its label is now
_NAMELESS = "?"  # for a player whose name was lost to damage


def label_of(column: str) -> str:
    """SQL for the label of the player in a column."""
    return f"(SELECT label FROM players WHERE id = {column})"


def row_of(database: Connection, uid: str) -> Row:
    """The player's row, made if there is none. It has no label until `label_players` is next called."""
    if not (found := select(database, "players", "uid = ?", uid)):
        found = select(database, "players", "id = ?", insert(database, "players", {"uid": uid}))
    return found[0]


def called(database: Connection, name: str) -> dict[str, int]:
    """The ids, each with its row's, of the person who has this label. It is empty if nobody has."""
    key, rows = folded(name), database.execute("SELECT uid, id, label FROM players WHERE label NOT NULL ORDER BY id")
    if key in _COMPUTER_CALLED:
        return {uid: row for uid, row, _ in rows if uid == _COMPUTER_CALLED[key]}
    return {uid: row for uid, row, label in rows if folded(str(label)) == key}


def id_called(database: Connection | None, name: str) -> str | None:
    if not folded(name):
        return NOBODY
    if database is None or folded(name) in _COMPUTER_CALLED:
        return _COMPUTER_CALLED.get(folded(name))
    if not (ids := called(database, name)):
        return None
    # Of ids that were joined, the one with this name of its own, so that parting leaves it the matches played as that.
    shared = _name(database, ids)
    return min(ids, key=lambda uid: facts.holding(database, uid, "name").get("name") != shared)


def recognised(database: Connection | None, info: MatchInfo) -> MatchInfo:
    """The match with the id and the present label of each player who is known. With no log, only the computer is."""
    ids = {side: uid for side, name in info.names.items() if (uid := info.ids.get(side) or id_called(database, name))}
    rows = {side: select(database, "players", "uid = ? AND label NOT NULL", ids[side]) for side in ids if database}
    names = info.names | {side: found[0]["label"] for side, found in rows.items() if found}
    return replace(info, ids=ids, south=names["south"], north=names["north"])


def enter(database: Connection, name: str, uid: str | None = None) -> str:
    """The id of the player with this id or else this label. Anybody else is a new player."""
    uid = uid or id_called(database, name)
    if uid is None:
        uid = uuid.uuid4().hex
        insert(database, "players", {"uid": uid, "person": uid, "label": name})
    if uid not in (NOBODY, *COMPUTERS) and not facts.history(database, "name", uid):
        facts.add(database, [Fact("name", uid, FIRST, name)])
    return uid


def name_fact(database: Connection, ids: Collection[str]) -> Fact | None:
    """A person's latest name. Of names that are as old, one in mixed case is best."""
    names = facts.history(database, "name", *ids)
    return max(names, key=lambda it: (it.counter, it.value not in (it.value.lower(), it.value.upper())), default=None)


def same_player(one: str, other: str, counter: int = FIRST, *, same: bool = True) -> Fact:
    """The fact that two ids are one person, or are not."""
    return Fact("same player", min(one, other), counter, [max(one, other), same])


def label_players(database: Connection, met: Iterable[Pair], binned: Iterable[Pair]) -> list[Pair]:
    """Work out who is who, and label all who sit in a match or a war. Returns the joins that cannot hold."""
    met = list(met)
    seated = {*chain(*met, *binned)}
    person, refused = _people(facts.history(database, "same player"), met)
    for uid in {*chain(*person.items())}:
        row_of(database, uid)
    members: dict[str, list[Row]] = defaultdict(list)
    for row in select(database, "players", "id > 0 ORDER BY id"):
        members[person.get(row["uid"]) or row["uid"]].append(row)
    shown = {uid: rows for uid, rows in members.items() if uid in COMPUTERS or seated & {row["uid"] for row in rows}}
    names = {
        uid: _name(database, [it["uid"] for it in rows], rows[0]["label"] or _NAMELESS) for uid, rows in shown.items()
    }
    labels = _labels(names, shown)
    for uid, rows in members.items():
        for row in rows:
            update(database, "players", row, {"person": uid, "label": labels.get(uid)})
    return refused


def _people(said: Sequence[Fact], met: Sequence[Pair]) -> tuple[dict[str, str], list[Pair]]:
    """The least id of each joined id's person, and the pairs of ids that only a meeting keeps apart."""
    person: dict[str, str] = {}
    parted: list[Pair] = []
    refused: list[Pair] = []

    def people(pair: Iterable[str]) -> Pair:
        one, other = sorted(person.get(uid, uid) for uid in pair)
        return one, other

    for fact in reversed(said):  # the latest has the last word
        pair = fact.subject, fact.value[0]
        one, other = both = people(pair)
        if not fact.value[1]:
            parted.append(pair)
        elif one == other or both in map(people, parted):
            continue
        elif both in map(people, met):
            refused.append(pair)
        else:
            person = {uid: one if whose == other else whose for uid, whose in person.items()} | {other: one}
    return person, refused


def _name(database: Connection, ids: Collection[str], otherwise: str = _NAMELESS) -> str:
    if fact := name_fact(database, ids):
        return str(fact.value)
    return next((computer_name(COMPUTERS[uid]) for uid in ids if uid in COMPUTERS), otherwise)


def _labels(names: Mapping[str, str], members: Mapping[str, Sequence[Row]]) -> dict[str, str]:
    """A label for each person. Whoever had one keeps it if they can, so that typing it goes on meaning them."""
    had = {uid: [row["label"] or "" for row in rows] for uid, rows in members.items()}
    labels: dict[str, str] = {}
    taken = set()
    for wishes in (
        lambda uid: [names[uid]] if folded(names[uid]) in map(folded, had[uid]) else [],  # the name that they had
        lambda uid: [names[uid]],  # a name that is free
        lambda uid: [label for label in had[uid] if label.startswith(f"{names[uid]} (")],  # the number that they had
        lambda uid: (f"{names[uid]} ({number})" for number in count(2)),  # a number that is free
    ):
        for uid in names:
            if uid not in labels and (label := next((it for it in wishes(uid) if folded(it) not in taken), None)):
                labels[uid] = label
                taken.add(folded(label))
    return labels
