"""A log as a merge sees it: facts, and versions of matches. It is not trusted, so what is unreadable is passed over."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from sqlite3 import Connection

from companion.matches.database import FAULTS, Row, is_damage
from companion.matches.facts import Fact
from companion.matches.match import LogEntry, MatchInfo


@dataclass(frozen=True)
class Version:
    """A match's play, apart from any log."""

    columns: Row  # `rows.CARRIED`, with its `origin`, and the `id` and `uid` that it had
    entries: Sequence[LogEntry]
    facts: Sequence[Fact] = ()  # any that come with it, and not with its source
    info: MatchInfo | None = None  # who plays, if no fact says; by default as its first entry has it


class Source:
    """A source of which nothing can be read."""

    def __init__(self) -> None:
        self.format: int | None = None
        self.damaged = False
        self.origins: set[str] = set()  # of the matches that it is known to have held, once it has been read

    def facts(self) -> Iterable[Fact]:
        return ()

    def versions(self) -> Iterable[Version]:
        return ()

    def numbering(self) -> Iterable[tuple[str, Row]]:
        """Its rows of `players`, `wars` and `sqlite_sequence`, each with its table's name."""
        return ()

    @contextmanager
    def passing_over_damage(self) -> Iterator[None]:
        try:
            yield
        except FAULTS as error:
            if not is_damage(error):
                raise
            self.damaged = True


class StoredLog(Source):
    def __init__(self, database: Connection, version: int) -> None:
        super().__init__()
        self.database, self.format = database, version
        with self.passing_over_damage():
            self.damaged = database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",)

    def numbering(self) -> Iterable[tuple[str, Row]]:
        found = self.scan("sqlite_sequence", "rowid")
        return [("sqlite_sequence", it) for it in found if it["name"] in ("matches", "wars") and _is_id(it["seq"])]

    def scan(self, table: str, key: str = "id") -> list[Row]:
        """A table's rows. A damaged page ends a scan, so then it is also read from the other end."""
        halves: list[list[tuple[object, ...]]] = [[], []]
        names: list[str] = []
        for half, order in zip(halves, (key, f"{key.replace(',', ' DESC,')} DESC"), strict=True):
            with self.passing_over_damage():
                found = self.database.execute(f"SELECT * FROM {table} ORDER BY {order}")
                names = [column[0] for column in found.description]
                half.extend(found)  # which keeps those before the damage
                break
        return [dict(zip(names, row, strict=True)) for row in dict.fromkeys(halves[0] + halves[1][::-1])]


def _is_id(value: object) -> bool:
    return isinstance(value, int) and 0 < value < 2**32  # a larger number is damage, and would leave none to give out
