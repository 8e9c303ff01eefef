"""Knowing game text as a match that the log has already.

Game text carries no id, so a text's id is a hash of what it says. A match answers to the id of every text that could
have been written of it, under any title and names that it has had.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from sqlite3 import Connection

from companion.game.computer import computer_name
from companion.matches import facts
from companion.matches.database import Row, select
from companion.matches.facts import FIRST, Fact
from companion.matches.match import COMPUTERS
from companion.matches.names import folded
from companion.matches.players import NOBODY, same_player


def text_id(fingerprint: str, title: str, south: str, north: str) -> str:
    return hashlib.sha256(json.dumps([fingerprint, *map(folded, (title, south, north))]).encode()).hexdigest()[:32]


def text_ids(database: Connection, row: Row) -> set[str]:
    origins = same_matches(database, row["origin"])
    titles = {fact.value for fact in facts.history(database, "title", *origins)}
    found = {fact.value for fact in facts.history(database, "text", *origins)}
    for fact in facts.history(database, "players", *origins):
        namings = product(titles, *(_names(database, uid) for uid in fact.value))
        found.update(text_id(row["fingerprint"], *naming) for naming in namings)
    return found


def same_matches(database: Connection, origin: str) -> list[str]:
    """The id, and every other that is known to be of the same match."""
    found = [origin]
    for known in found:
        found += {fact.value for fact in facts.history(database, "same match", known)} - {*found}
    return found


def link(database: Connection, one: str, other: str) -> None:
    facts.add(database, [Fact("same match", one, FIRST, other), Fact("same match", other, FIRST, one)])


def find_duplicates(database: Connection, logs: Sequence[set[str]]) -> None:
    """After a merge: link each imported match to the one that it is a text of, and join the players who sat there.

    `logs` are the matches that each log brought. Two that stood side by side in one are two, however alike.
    """
    twice = "SELECT fingerprint FROM matches GROUP BY 1 HAVING count(DISTINCT origin) > 1 AND max(imported)"
    with_text = defaultdict[str, set[str]](set)
    for row in select(database, "matches", f"fingerprint IN ({twice}) ORDER BY imported, origin"):
        origin, texts = row["origin"], text_ids(database, row)
        alike = set().union(*(with_text[text] for text in texts)) if row["imported"] else set()
        for other in sorted(alike.difference(*(log for log in logs if origin in log))):
            # Matches that were really played are never one, so a text is linked to only one of them.
            if not all(_is_played(database, same_matches(database, it)) for it in (origin, other)):
                link(database, origin, other)
        for text in texts:
            with_text[text].add(origin)
    _join_players(database)


def _is_played(database: Connection, origins: Iterable[str]) -> bool:
    return any(select(database, "matches", "origin = ? AND NOT imported", origin) for origin in origins)


def _join_players(database: Connection) -> None:
    """Two ids that began on the same side of one match or war, under one name, are one person."""
    seats = defaultdict(set)
    linked = {fact.subject for fact in facts.history(database, "same match")}
    for fact in facts.history(database, "players"):
        if fact.counter == FIRST:
            subject = min(same_matches(database, fact.subject)) if fact.subject in linked else fact.subject
            for side, uid in enumerate(fact.value):
                seats[subject, side].add(uid)
    for one, other in {pair for ids in seats.values() for pair in combinations(ids - {NOBODY, *COMPUTERS}, 2)}:
        if _names(database, one) & _names(database, other):
            subject, value = same_player(one, other)
            facts.add(database, [Fact("same player", subject, FIRST, value)])


def _names(database: Connection, uid: str) -> set[str]:
    """Every name and label that a person has had, folded."""
    rows = select(database, "players", "person = (SELECT person FROM players WHERE uid = ?)", uid)
    names = {fact.value for fact in facts.history(database, "name", uid, *(row["uid"] for row in rows))}
    names |= {row["label"] for row in rows if row["label"] is not None}
    return {folded(name) for name in names | ({computer_name(COMPUTERS[uid])} if uid in COMPUTERS else set())}
