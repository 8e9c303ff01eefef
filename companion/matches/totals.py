"""The tallies of all finished matches, summed for each pair of players, so that statistics need not read each match."""

import json
from collections.abc import Iterator
from sqlite3 import Connection

from companion.matches.database import Unreadable, decoding
from companion.matches.players import name_of
from companion.matches.tally import Tally
from companion.rules import SIDES

PairTally = tuple[str, str, Tally]  # south's name, north's, and what they did in one match or in several

COUNTED = "state = 'finished' AND NOT deleted"
TALLY_COLUMNS = "result, south_points, north_points, tally"


def tally_from(text: str) -> dict[str, dict[str, int]]:
    with decoding():
        counts = json.loads(text)
        return {side: {name: int(count) for name, count in counts[side].items()} for side in SIDES}


def with_outcome(result: str, south_points: int, north_points: int, text: str) -> Tally:
    counts = tally_from(text)
    for side, points in zip(SIDES, (south_points, north_points), strict=True):
        outcome = "drawn" if result == "draw" else "won" if result == side else "lost"
        counts[side] |= {"played": 1, outcome: 1, "points": points}
    return counts


def count(database: Connection, match_id: int, sign: int) -> None:
    """Add a match's row to the totals, or with a sign of -1 take it out."""
    query = f"SELECT south, north, {TALLY_COLUMNS} FROM matches WHERE id = ? AND {COUNTED}"
    if (row := database.execute(query, (match_id,)).fetchone()) is None:
        return
    pair = row[:2]
    known = database.execute("SELECT tally FROM totals WHERE (south, north) = (?, ?)", pair).fetchone()
    database.execute("DELETE FROM totals WHERE (south, north) = (?, ?)", pair)
    total = _sum(tally_from(known[0]) if known else {}, with_outcome(*row[2:]), sign)
    if total["south"]:
        database.execute("INSERT INTO totals VALUES (?, ?, ?)", (*pair, json.dumps(total)))


def pair_tallies(database: Connection) -> Iterator[PairTally]:
    for south, north, text in database.execute(f"SELECT {name_of('south')}, {name_of('north')}, tally FROM totals"):
        if not (isinstance(south, str) and isinstance(north, str)):
            raise Unreadable
        yield south, north, tally_from(text)


def check_totals(database: Connection) -> None:
    sums: dict[tuple[int, int], Tally] = {}
    for south, north, *row in database.execute(f"SELECT south, north, {TALLY_COLUMNS} FROM matches WHERE {COUNTED}"):
        sums[south, north] = _sum(sums.get((south, north), {}), with_outcome(*row), 1)
    if sums != {(south, north): tally_from(text) for south, north, text in database.execute("SELECT * FROM totals")}:
        raise Unreadable


def _sum(total: Tally, more: Tally, sign: int) -> Tally:
    sums = {}
    for side in SIDES:
        counts = dict(total.get(side, {}))
        for name, number in more[side].items():
            counts[name] = counts.get(name, 0) + sign * number
        sums[side] = {name: number for name, number in counts.items() if number}
    return sums
