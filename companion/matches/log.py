"""Reading and editing the log: its matches, players, wars and statistics."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from sqlite3 import Connection

from companion.files import copy_whole
from companion.matches import duplicates, edits, places, players, repair, rows, settling, store
from companion.matches.claims import claim_match, forget_claim
from companion.matches.database import LogUnavailable, Row, decoding
from companion.matches.edits import match_row, war_of
from companion.matches.match import COMPUTERS, LoggedMatch, MatchInfo, Summary
from companion.matches.names import check_name, folded
from companion.matches.photos import Photos
from companion.matches.ratings import Player, rated
from companion.matches.refusal import LogRefusal
from companion.matches.search import EVERYTHING, Filter, in_order, summed
from companion.matches.spares import spare_files
from companion.matches.statistics import Statistics, statistics
from companion.matches.wars import War, WarKind, check_war

_READ_AT_ONCE = 50  # matches, which take about a second on a Pi; a table that has to write waits meanwhile


class MatchLog:
    """The log in a data folder. Every call has its own connection, so any thread may make it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def matches(self, wanted: Filter = EVERYTHING, limit: int | None = None, skip: int = 0) -> list[Summary]:
        """The summaries of the wanted matches, newest first."""
        with store.reading(self.folder) as database:
            found = in_order(database, rows.SUMMARY_COLUMNS, wanted, newest_first=True)
            return [rows.summary_from(row) for row in islice(found, skip, None if limit is None else skip + limit)]

    def match(self, match_id: int) -> LoggedMatch:
        with store.reading(self.folder) as database:
            return rows.read_match(database, match_row(database, match_id))

    def each_match(self, wanted: Filter = EVERYTHING) -> Iterator[LoggedMatch]:
        """Yield the wanted matches, oldest first. The log is free between them, so that a table can write."""
        ids = [summary.id for summary in self.matches(wanted)]
        while ids:
            with store.reading(self.folder) as database:
                found = filter(None, (rows.find(database, ids.pop()) for _ in range(min(len(ids), _READ_AT_ONCE))))
                batch = [rows.read_match(database, row) for row in found]
            yield from batch

    def has_unfinished_with(self, word: str) -> bool:
        """Whether the table state of any unfinished match, even one in the bin, holds this word."""
        with store.reading(self.folder) as database:
            query = "SELECT 1 FROM matches WHERE state != 'finished' AND instr(table_state, ?)"
            return database.execute(query, (word,)).fetchone() is not None

    def check_whole(self) -> int:
        """Check all of the log, changing nothing. Returns the number of matches, or raises LogDamaged."""
        with store.reading(self.folder, migrating=False) as database:
            return repair.check_whole(database)

    def copies_are_behind(self) -> bool:
        """Whether there are edits that could not be copied."""
        return places.behind_mark(self.folder).exists()

    def photo(self, name: str) -> bytes | None:
        """The JPEG that an entry names, unless it has made way for newer ones."""
        return Photos(self.folder).read(name)

    def statistics(self, wanted: Filter = EVERYTHING) -> Statistics:
        with store.reading(self.folder) as database, decoding():
            return statistics(summed(database, wanted))

    def recognised(self, info: MatchInfo) -> MatchInfo:
        """The match with its players as the log knows them, or as far as they are known if the log is in trouble."""
        with suppress(LogUnavailable), store.reading(self.folder) as database:
            return players.recognised(database, info)
        return players.recognised(None, info)

    def player_names(self) -> list[str]:
        """Every player's label, in alphabetical order."""
        with store.reading(self.folder) as database:
            return sorted(_listed_players(database), key=folded)

    def players(self) -> list[Player]:
        """Every player with their rating, best first."""
        with store.reading(self.folder) as database, decoding():
            labels = dict(database.execute("SELECT id, label FROM players").fetchall())
            found = in_order(database, "played, started, south, north, result", EVERYTHING, newest_first=False)
            results = [
                (at, labels[south], labels[north], result) for counts, at, south, north, result in found if counts
            ]
            levels = {label: COMPUTERS.get(uid) for label, uid in _listed_players(database).items()}
        return rated(levels, results)

    def rename_player(self, name: str, new_name: str) -> None:
        """Rename a player in every match and war."""
        with self._editing() as database:
            edits.rename_player(database, name, new_name)

    def merge_players(self, name: str, into: str) -> None:
        with self._editing() as database:
            edits.merge_players(database, name, into)

    def part_player(self, name: str) -> list[str]:
        """Undo every merge that made this player, and return the labels of those that they were made of."""
        with self._editing() as database:
            ids = edits.part_player(database, name)
            settling.settle_players(database)
            return [label for uid in ids if (label := players.row_of(database, uid)["label"])]

    def rename(
        self, match_id: int, *, title: str | None = None, south: str | None = None, north: str | None = None
    ) -> None:
        """Give one match a title, or other players."""
        with self._editing() as database:
            edits.rename_match(database, match_id, title, south, north)

    def discard(self, match_id: int) -> None:
        """Put a match in the bin, where it counts for nothing until it is recovered."""
        with self._editing() as database, self._idle(row := match_row(database, match_id)):
            if row["hidden"] != rows.BIN:
                edits.set_deleted(database, row, deleted=True)

    def recover(self, match_id: int) -> None:
        with self._editing() as database:
            edits.set_deleted(database, match_row(database, match_id), deleted=False)

    def delete(self, match_id: int) -> list[Path]:
        """Remove a match for good, with its photos. Returns the files in the data folder that may still hold it."""
        with self._editing() as database, self._idle(row := match_row(database, match_id)):
            photos = {entry.data.get("photo") for entry in rows.read_entries(database, row)}
            versions = edits.erase_match(database, row)
            photos -= {entry.data.get("photo") for it in versions for entry in rows.read_entries(database, it)}
            for file in spare_files(self.folder, row["uid"]):
                file.unlink(missing_ok=True)
        forget_claim(self.folder, row["uid"])
        Photos(self.folder).forget(photos, () if versions else {row["uid"], row["origin"]})
        return self._wipe_traces()

    def wars(self) -> list[War]:
        """Every war with its battles, newest first."""
        with store.reading(self.folder) as database:
            return settling.all_wars(database)

    def war(self, war_id: int) -> War:
        with store.reading(self.folder) as database:
            return war_of(database, war_id)

    def start_war(self, players: tuple[str, str], kind: WarKind, target: int, name: str = "") -> War:
        check_war(players, kind, target)
        check_name(name)
        with self._editing(making=True) as database:
            war_id = edits.start_war(database, players, kind, target, name)
        return self.war(war_id)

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

    def delete_war(self, war_id: int) -> list[Path]:
        """Remove a war, but not its battles. Returns the files in the data folder that may still hold it."""
        with self._editing() as database:
            edits.erase_war(database, war_of(database, war_id))
        return self._wipe_traces()

    @contextmanager
    def _editing(self, *, making: bool = False) -> Iterator[Connection]:
        """A transaction for an edit. With no log it is on an empty one in memory, so a failed edit makes no file."""
        with (store.writing if making or store.exists(self.folder) else store.reading)(self.folder) as database:
            edits.keep_rivals_apart(database)
            yield database
            duplicates.keep_apart(database)
            settling.settle_players(database)
        repair.keep_copy(self.folder)

    def _wipe_traces(self) -> list[Path]:
        """Clear what was erased out of the log's unused bytes, and out of its copies. Returns where it may remain."""
        with suppress(LogUnavailable), store.connection(self.folder) as database:
            database.execute("VACUUM")
        replaced, (newest, older) = repair.keep_copy(self.folder), places.copies(self.folder)
        if replaced:
            older.unlink(missing_ok=True)
            with suppress(OSError):
                copy_whole(newest, older)
        return [*places.set_aside(self.folder), *(copy for copy in (newest, older) if not replaced and copy.exists())]

    @contextmanager
    def _idle(self, row: Row) -> Iterator[None]:
        """Keep any table from taking the match up meanwhile; refuse if one is playing it, and not only showing it."""
        if (claim := claim_match(self.folder, row["uid"])) is None and row["state"] != "finished":
            raise LogRefusal("log.being-played", match=row["id"])
        try:
            yield
        finally:
            if claim:
                claim.release()


def _listed_players(database: Connection) -> dict[str, str]:
    """An id by label for everyone who has a war, or a match that is not in the bin."""
    sat = (f"EXISTS (SELECT 1 FROM matches WHERE {side} = players.id AND hidden = '')" for side in ("south", "north"))
    at_war = {name for war in settling.find_wars(database) for name in war.players}
    found = database.execute(f"SELECT label, uid, {' OR '.join(sat)} FROM players WHERE label > ''")
    return {str(label): uid for label, uid, has_sat in found if has_sat or label in at_war}
