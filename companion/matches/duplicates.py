"""Knowing game text as a match that the log has already.

Game text carries no id, so a text's id is a hash of what it says. A match answers to the id of every text that could
have been written of it, under any title and names that it has had.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from sqlite3 import Connection

from companion.game.computer import computer_name
from companion.matches import facts, rows
from companion.matches.database import Row, select
from companion.matches.facts import FIRST, Fact
from companion.matches.match import COMPUTERS
from companion.matches.names import folded
from companion.matches.players import NOBODY, same_player

Names = dict[str, set[str]]  # by a player's id


def text_id(fingerprint: str, title: str, south: str, north: str) -> str:
    said = [fingerprint, folded(title), _name_in(south), _name_in(north)]
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()[:32]


def text_ids(database: Connection, row: Row, names: Names) -> set[str]:
    origins = same_matches(database, row["origin"])
    titles = {fact.value for fact in facts.history(database, "title", *origins)}
    found = {fact.value for fact in facts.history(database, "text", *origins)}
    for fact in facts.history(database, "players", *origins):
        namings = product(titles, *(names[uid] for uid in fact.value))
        found.update(text_id(row["fingerprint"], *naming) for naming in namings)
    return found


def names_ever(database: Connection) -> Names:
    """Every name that each player has gone by, with those of anyone that they were ever joined to."""
    names = defaultdict(set, {NOBODY: {""}} | {uid: {_name_in(computer_name(it))} for uid, it in COMPUTERS.items()})
    for fact in facts.history(database, "name"):
        names[fact.subject].add(_name_in(fact.value))
    joins = [(names[it.subject], names[it.value[0]]) for it in facts.history(database, "same player") if it.value[1]]
    while unequal := [(one, other) for one, other in joins if one != other]:
        for one, other in unequal:
            one |= other
            other |= one
    return names


def same_matches(database: Connection, origin: str) -> list[str]:
    """The id, and every other that is known to be of the same match."""
    found = [origin]
    for known in found:
        found += {fact.value for fact in facts.history(database, "same match", known)} - {*found}
    return found


def link(database: Connection, one: str, other: str) -> None:
    facts.add(database, [Fact("same match", one, FIRST, other), Fact("same match", other, FIRST, one)])


def find_duplicates(database: Connection) -> set[str]:
    """After a merge: link each import to the match that it is a text of, and join their players. Returns the linked."""
    changes, linked = None, set[str]()
    while changes != database.total_changes:  # a join gives players more names, which may show another duplicate
        changes = database.total_changes
        for pair in _alike(database):
            # Matches that were really played are never one, so a text is linked to only one of them.
            if not all(_was_played(database, origin) for origin in pair):
                link(database, *pair)
                linked.update(pair)
        _join_players(database)
    return linked


def keep_apart(database: Connection) -> None:
    """After an edit: matches that it has made alike were two before, so no merge may take them for one."""
    facts.add(database, [Fact("original", origin, FIRST, True) for origin, _ in _alike(database)])


def _alike(database: Connection) -> Iterator[tuple[str, str]]:
    """Each imported match, with any other that has one of its texts and is not yet known to be the same."""
    twice = "SELECT fingerprint FROM matches GROUP BY 1 HAVING count(DISTINCT origin) > 1 AND max(imported)"
    originals, names = {fact.subject for fact in facts.history(database, "original")}, names_ever(database)
    found = select(database, "matches", f"fingerprint IN ({twice})")
    with_text = defaultdict[str, set[str]](set)
    for row in sorted(found, key=lambda row: (row["imported"], row["origin"] not in originals, row["origin"])):
        origin, texts = row["origin"], text_ids(database, row, names)
        if row["imported"] and origin not in originals:
            others = set().union(*(with_text[text] for text in texts)) - {*same_matches(database, origin)}
            yield from ((origin, other) for other in sorted(others))
        for text in texts:
            with_text[text].add(origin)


def _was_played(database: Connection, origin: str) -> bool:
    return any(not row["imported"] for row in rows.versions_of(database, *same_matches(database, origin)))


def _join_players(database: Connection) -> None:
    """Two ids that began on the same side of one match or war are one person.

    If one sat there in a text of it, or by an edit that both logs have, a name must agree too.
    """
    seats, names = defaultdict(set), names_ever(database)
    linked = {fact.subject for fact in facts.history(database, "same match")}
    for fact in facts.history(database, "players"):
        match = min(same_matches(database, fact.subject)) if fact.subject in linked else fact.subject
        for side, uid in enumerate(fact.value):
            if uid not in (NOBODY, *COMPUTERS):
                seats[match, side, fact.counter].add((uid, fact.subject if fact.counter == FIRST else None))
    for (one, began), (other, also_began) in (pair for seat in seats.values() for pair in combinations(seat, 2)):
        if one != other and ((began and began == also_began) or names[one] & names[other]):
            facts.add(database, [same_player(one, other)])


def _name_in(label: str) -> str:
    """The folded name without a namesake's number, which is another in each log."""
    return re.sub(r" \([0-9]+\)$", "", folded(label))
