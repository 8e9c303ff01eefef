"""Facts: all that people have said about players, matches and wars. docs/formats.md lists the fields.

A fact never changes, so two logs merge by taking every fact of both. An edit is a new fact, with a counter above all
that its log knows. The highest counter holds, and of two that are equal the greater value. No clock has a say.
"""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

from companion.matches.database import checksum, select

Field = Literal[
    "name",
    "same player",
    "order",
    "title",
    "players",
    "war",
    "deleted",
    "text",
    "same match",
    "original",
    "began",
    "terms",
    "battles",
]
FIRST = 0  # the counter of a value as it first was, which any edit outranks


class Fact(NamedTuple):
    field: Field
    subject: str  # the id of a player, match or war
    counter: int
    value: Any  # which JSON can hold


def add(database: Connection, facts: Iterable[Fact]) -> set[str]:
    """Add facts, and return the subjects of those that the log did not have."""
    rows = [(*fact[:3], json.dumps(fact.value, ensure_ascii=False)) for fact in facts]
    statement = "INSERT OR IGNORE INTO facts VALUES (?, ?, ?, ?, ?)"
    return {row[1] for row in rows if database.execute(statement, (*row, checksum(row))).rowcount}


def edit(database: Connection, field: Field, subject: str, value: Any) -> None:
    """Add an edit, which outranks all that the log knows."""
    add(database, [Fact(field, subject, next_counter(database), value)])


def next_counter(database: Connection) -> int:
    found = select(database, "facts", "1 ORDER BY counter DESC LIMIT 1")
    return int(found[0]["counter"] if found else FIRST) + 1


def history(database: Connection, field: Field, *subjects: str) -> list[Fact]:
    """The facts in one field about these subjects, or with none given about all. The one that holds comes last."""
    about = f"AND subject IN ({', '.join('?' * len(subjects))})" if subjects else ""
    rows = select(database, "facts", f"field = ? {about} ORDER BY counter, value, subject", field, *subjects)
    return [Fact(field, row["subject"], row["counter"], json.loads(row["value"])) for row in rows]


def holding(database: Connection, subject: str, *fields: Field) -> dict[str, Any]:
    """The value that holds in each of these fields, unless it has none."""
    condition = f"field IN ({', '.join('?' * len(fields))}) AND subject = ? ORDER BY field, counter, value"
    return {row["field"]: json.loads(row["value"]) for row in select(database, "facts", condition, *fields, subject)}


def forget(database: Connection, subjects: Iterable[str], *fields: Field) -> None:
    """Remove facts from this log alone. A merge with one that has them brings them back."""
    pairs = [(field, subject) for subject in subjects for field in fields]
    database.executemany("DELETE FROM facts WHERE field = ? AND subject = ?", pairs)
