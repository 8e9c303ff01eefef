"""Reading and editing the log: its matches, players, wars and statistics."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from sqlite3 import Connection

from companion.matches import edits, rows, store
from companion.matches.claims import claim_match, forget_claim
from companion.matches.database import check_whole, transaction
from companion.matches.edits import summary_of, war_of
from companion.matches.match import LoggedMatch, Summary
from companion.matches.names import best_spellings, check_name
from companion.matches.photos import Photos
from companion.matches.players import name_of
from companion.matches.ratings import Player, rated
from companion.matches.refusal import LogRefusal
from companion.matches.search import EVERYTHING, Filter, select
from companion.matches.statistics import Statistics, statistics
from companion.matches.totals import TALLY_COLUMNS, pair_tallies, with_outcome
from companion.matches.wars import War, WarKind, check_war

_NAMES = f"{name_of('south')}, {name_of('north')}"


class MatchLog:
    """The log in a data folder. Every call has its own connection, so any thread may make it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def matches(self, wanted: Filter = EVERYTHING, limit: int | None = None, skip: int = 0) -> list[Summary]:
        """The summaries of the wanted matches, newest first."""
        with store.reading(self.folder) as database:
            found = select(database, rows.SUMMARY_COLUMNS, wanted, newest_first=True)
            return [rows.summary_from(row) for row in islice(found, skip, None if limit is None else skip + limit)]

    def match(self, match_id: int) -> LoggedMatch:
        with store.reading(self.folder) as database:
            return rows.read_match(database, summary_of(database, match_id))

    def each_match(self, wanted: Filter = EVERYTHING) -> Iterator[LoggedMatch]:
        """Yield the wanted matches, oldest first, with one in memory at a time."""
        with store.reading(self.folder) as database:
            for row in select(database, rows.SUMMARY_COLUMNS, wanted, newest_first=False):
                yield rows.read_match(database, rows.summary_from(row))

    def check_whole(self) -> int:
        """Check every page of the log, changing nothing. Returns the number of matches, or raises LogDamaged."""
        with store.as_stored(self.folder) as database:
            check_whole(database, store.current(self.folder))
            return int(database.execute("SELECT count(*) FROM matches").fetchone()[0])

    def photo(self, name: str) -> bytes | None:
        """The JPEG that an entry names, unless it has made way for newer ones."""
        return Photos(self.folder).read(name)

    def statistics(self, wanted: Filter = EVERYTHING) -> Statistics:
        with store.reading(self.folder) as database:
            if wanted == EVERYTHING:
                return statistics(pair_tallies(database))
            found = select(database, f"{_NAMES}, {TALLY_COLUMNS}", wanted, newest_first=False)
            return statistics((south, north, with_outcome(*row)) for south, north, *row in found if row[0])

    def player_names(self) -> list[str]:
        """Every player's name, in alphabetical order."""
        with store.reading(self.folder) as database:
            return [name for _, name in sorted(best_spellings(edits.player_names(database)).items())]

    def players(self) -> list[Player]:
        """Every player with their rating, best first."""
        with store.reading(self.folder) as database:
            found = select(database, f"started, {_NAMES}, result", EVERYTHING, newest_first=False)
            return rated(edits.player_names(database), (row for row in found if row[-1]))

    def rename_player(self, name: str, new_name: str) -> None:
        """Rename a player in every match and war."""
        with self._editing() as database:
            edits.rename_player(database, name, new_name, merge=False)

    def merge_players(self, name: str, into: str) -> None:
        with self._editing() as database:
            edits.rename_player(database, name, into, merge=True)

    def rename(
        self, match_id: int, *, title: str | None = None, south: str | None = None, north: str | None = None
    ) -> None:
        """Give one match a title, or other players."""
        with self._editing() as database:
            edits.rename_match(database, match_id, title, south, north)

    def discard(self, match_id: int) -> None:
        """Put a match in the bin, where it counts for nothing until it is recovered."""
        with self._editing() as database, self._idle(summary_of(database, match_id)):
            rows.update(database, match_id, {"deleted": True})

    def recover(self, match_id: int) -> None:
        with self._editing() as database:
            rows.update(database, summary_of(database, match_id).id, {"deleted": False})

    def delete(self, match_id: int) -> None:
        """Remove a match for good, with its photos."""
        with self._editing() as database, self._idle(summary := summary_of(database, match_id)):
            origin = rows.remove(database, match_id)
            last = not database.execute("SELECT 1 FROM matches WHERE origin = ?", (origin,)).fetchone()
            if last:
                database.execute("DELETE FROM former_names WHERE origin = ?", (origin,))
        forget_claim(self.folder, summary.uid)
        for uid in {origin, summary.uid} if last else ():  # versions of a match share its early photos
            Photos(self.folder).forget(uid)

    def wars(self) -> list[War]:
        """Every war with its battles, newest first."""
        with store.reading(self.folder) as database:
            found = database.execute(f"SELECT {rows.WAR_COLUMNS} FROM wars ORDER BY started DESC, uid").fetchall()
            return [rows.with_battles(database, rows.war_from(row)) for row in found]

    def war(self, war_id: int) -> War:
        with store.reading(self.folder) as database:
            return war_of(database, war_id)

    def start_war(self, players: tuple[str, str], kind: WarKind, target: int, name: str = "") -> War:
        check_war(players, kind, target)
        check_name(name)
        with store.writing(self.folder) as database, transaction(database):
            return edits.start_war(database, players, kind, target, name)

    def change_war(
        self,
        war_id: int,
        *,
        name: str | None = None,
        players: tuple[str, str] | None = None,
        terms: tuple[WarKind, int] | None = None,
    ) -> None:
        with self._editing() as database:
            war = war_of(database, war_id)
            kind, target = terms or (war.kind, war.target)
            name, players = war.name if name is None else name, players or war.players
            edits.change_war(database, war, replace(war, name=name, players=players, kind=kind, target=target))

    def add_to_war(self, war_id: int, *match_ids: int) -> None:
        """Add all of these matches, or none. One that is in another war leaves it."""
        with self._editing() as database:
            edits.add_to_war(database, war_of(database, war_id).id, match_ids)

    def remove_from_war(self, war_id: int, *match_ids: int) -> None:
        with self._editing() as database:
            edits.remove_from_war(database, war_of(database, war_id).id, match_ids)

    def delete_war(self, war_id: int) -> None:
        """Remove a war. Its battles stay in the log."""
        with self._editing() as database:
            database.execute("DELETE FROM wars WHERE id = ?", (war_of(database, war_id).id,))

    @contextmanager
    def _editing(self) -> Iterator[Connection]:
        """A transaction for an edit. With no log it is on an empty one in memory, so a failed edit makes no file."""
        if store.current(self.folder).exists():
            with store.writing(self.folder) as database, transaction(database):
                yield database
        else:
            with store.reading(self.folder) as database:
                yield database

    @contextmanager
    def _idle(self, match: Summary) -> Iterator[None]:
        """Keep any table from taking the match up meanwhile; refuse if one is playing it."""
        if (claim := claim_match(self.folder, match.uid)) is None:
            raise LogRefusal("log.being-played", match=match.id)
        try:
            yield
        finally:
            claim.release()
