"""Choosing matches. Every search walks an index in order, so the first screenful costs the same in any log."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import chain, groupby
from sqlite3 import Connection
from typing import Any

from companion.matches.database import storable
from companion.matches.names import folded
from companion.matches.players import called, label_of
from companion.matches.rows import BIN, ORDER
from companion.matches.schema import COUNTS, SUMS
from companion.rules import SIDES

# A match is listed later than it started if the clock was behind. The most that any is bounds a search by date.
_MOST_LAG = "(SELECT max(listed - started) FROM matches) + 1"


@dataclass(frozen=True)
class Filter:
    player: str | None = None
    against: str | None = None
    variant: str | None = None
    result: str | None = None  # south, north, draw or unfinished
    war: int | None = None
    since: date | None = None
    until: date | None = None
    deleted: bool = False  # those in the bin, and no others


EVERYTHING = Filter()


def in_order(database: Connection, columns: str, wanted: Filter, *, newest_first: bool) -> Iterator[tuple[Any, ...]]:
    where, values, seats = _conditions(database, wanted)
    keys, order = len(ORDER), ", ".join(f"{column} {'DESC' if newest_first else 'ASC'}" for column in ORDER)
    query = f"{columns} FROM matches WHERE {where} AND {{}} ORDER BY {order}"
    if len(seats) == 1:
        return database.execute(f"SELECT {query.format(*seats)}", values)
    query = f"SELECT {', '.join(ORDER)}, {query}"
    # Not bare cursors: merge would close the last one when it is dropped, which may be after the connection has gone.
    walks = [chain(database.execute(query.format(seat), values)) for seat in seats]
    merged = heapq.merge(*walks, key=lambda row: row[:keys], reverse=newest_first)
    return (row[keys:] for row, _ in groupby(merged))  # one who sat on both sides is met twice


def summed(database: Connection, wanted: Filter) -> list[tuple[Any, ...]]:
    """For each south and north who have finished a wanted match: their labels, then the sum of each of COUNTS."""
    labels = ", ".join(map(label_of, SIDES))
    if wanted == EVERYTHING:
        return database.execute(f"SELECT {labels}, {', '.join(COUNTS)} FROM totals WHERE played").fetchall()
    where, values, seats = _conditions(database, wanted)
    query = f"SELECT {labels}, {SUMS} FROM matches WHERE played AND {where} AND {_any(seats)} GROUP BY south, north"
    return database.execute(query, values).fetchall()


def _conditions(database: Connection, wanted: Filter) -> tuple[str, dict[str, Any], list[str]]:
    """The SQL condition and its values; and more conditions, of which one must hold, and each of which has an index."""
    conditions = {
        "hidden": ("hidden = :hidden", BIN if wanted.deleted else ""),
        "variant": ("variant = :variant", wanted.variant),
        "result": ("ifnull(result, 'unfinished') = :result", wanted.result),
        "war": ("war = :war", wanted.war if wanted.war is None else storable(wanted.war)),
        "since": ("started >= :since AND listed >= :since", wanted.since and _midnight(wanted.since, 0)),
        "until": (f"started < :until AND listed < :until + {_MOST_LAG}", wanted.until and _midnight(wanted.until, 1)),
    }
    given = {name: condition for name, condition in conditions.items() if condition[1] is not None}
    first, *others = [_seats(database, name) for name in (wanted.player, wanted.against) if name is not None] or [["1"]]
    where = " AND ".join([*(sql for sql, _ in given.values()), *map(_any, others)])
    return where, {name: value for name, (_, value) in given.items()}, first


def _any(conditions: list[str]) -> str:
    return f"({' OR '.join(conditions) or 0})"


def _seats(database: Connection, name: str) -> list[str]:
    """A condition for each way that the player can be in a match. A side with no name goes by the side's."""
    own = called(database, name).values()
    return [f"{side} = {row}" for side in SIDES for row in (*own, *[0] * (folded(name) == side))]


def _midnight(day: date, days_later: int) -> float:
    if not 1970 < day.year < 2999:  # beyond what every system's clock can express
        return -math.inf if day.year <= 1970 else math.inf
    return datetime.combine(day + timedelta(days_later), time()).timestamp()
