"""Imports files of game text into the log, passing over games that it has already."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection

from companion.errors import BadInput
from companion.game_file import illegal_line, read_game
from companion.matches import rows, store
from companion.matches.database import transaction
from companion.matches.match import LogEntry, MatchInfo, actions_entry, opening_entry, record_of
from companion.matches.names import check_name
from companion.matches.players import name_of, names_text
from companion.matches.record import RunningRecord
from companion.matches.spares import merge_spare, read_spare
from companion.rules import Game, IllegalGame, Position

_DATE_FORMS = ("%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y")  # 01/02/2026 is two dates


@dataclass(frozen=True)
class Imported:
    """What became of one file."""

    file: Path
    match: int | None = None
    new: bool = False
    players: tuple[str, str] = ("", "")  # south's and north's names, as they were read from the file
    problem: str | None = None
    illegal: bool = False  # the problem is with the play, not with the file
    undated: str | None = None  # a `date` header that could not be understood


def import_games(folder: Path, files: Iterable[Path]) -> Iterator[Imported]:
    """Import each file, and yield what became of it. A bad one adds nothing and does not stop the others."""
    with store.writing(folder) as database:
        for file in files:
            if file.is_file() and (spare := read_spare(file)):
                with transaction(database):
                    match_id, verdict = merge_spare(database, folder, spare)
                players = spare.match.summary.south, spare.match.summary.north
                yield Imported(file, match_id, new=verdict != "present", players=players)
                continue
            try:
                game = read_game(file)
                info, position = _match_info(game, file), game.final()
            except IllegalGame as error:
                yield Imported(file, problem=illegal_line(file, error), illegal=True)
            except BadInput as error:
                yield Imported(file, problem=str(error))
            else:
                yield _add(database, file, info, game, position)


def _match_info(game: Game, file: Path) -> MatchInfo:
    if not game.actions:
        raise BadInput(f"{file} holds no actions, so there is no match in it. Check that it is the right file.")
    notes = dict(game.notes)
    south, north, title = (notes.pop(key, "") for key in ("south", "north", "title"))
    try:
        for name in (south, north, title):
            check_name(name)
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from None
    return MatchInfo(game.options, south, north, title, notes)


def _add(database: Connection, file: Path, info: MatchInfo, game: Game, position: Position) -> Imported:
    played, now = _when(info.notes.get("date", "")), time.time()
    uid, at = info.text_hash(game.actions), played or now  # so two tables that import one file have one match
    entries = [opening_entry(uid, at, info), actions_entry(at, 0, [(action, "imported") for action in game.actions])]
    if not position.result:
        entries.append(LogEntry(at, "left", {}))
    columns = rows.outcome(info, RunningRecord(record_of(entries)), entries, position)
    players = info.south, info.north
    with transaction(database):
        if known := _known(database, info, uid, columns["fingerprint"]):
            rows.update(database, known, {"deleted": False})
            return Imported(file, known, players=players)
        match_id = rows.add_match(database, uid, entries[0], info, now, None)
        rows.append(database, match_id, entries)
        rows.update(database, match_id, columns)
    return Imported(file, match_id, new=True, players=players, undated=None if played else info.notes.get("date"))


def _known(database: Connection, info: MatchInfo, text_hash: str, fingerprint: str) -> int | None:
    """The match that began as this text, or that has its play under these names, now or formerly."""
    names = (info.title, info.south, info.north)
    # Format 1 kept a hash of the whole text in place of the former names.
    query = f"""SELECT id FROM matches WHERE origin = ?1 OR fingerprint = ?2 AND (
        (title, {name_of("south")}, {name_of("north")}) = (?4, ?5, ?6)
        OR EXISTS (SELECT 1 FROM former_names WHERE origin = matches.origin AND names IN (?1, ?3))
    ) ORDER BY deleted, id"""
    row = database.execute(query, (text_hash, fingerprint, names_text(*names), *names)).fetchone()
    return int(row[0]) if row else None


def _when(text: str) -> float | None:
    moments = []
    with suppress(ValueError):
        moments.append(datetime.fromisoformat(text))
    for form in _DATE_FORMS:
        with suppress(ValueError):
            moments.append(datetime.strptime(text, form))
    return next((moment.timestamp() for moment in moments if 1970 < moment.year < 2900), None)
