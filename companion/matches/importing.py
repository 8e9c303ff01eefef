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
from companion.matches import edits, rows, settling, store
from companion.matches.database import select
from companion.matches.duplicates import names_ever, text_id, text_ids
from companion.matches.match import LogEntry, MatchInfo, actions_entry, opening_entry, record_of
from companion.matches.merging import merge_version
from companion.matches.names import check_name
from companion.matches.record import RunningRecord
from companion.matches.repair import keep_copy, merge_spare
from companion.matches.source import Version
from companion.matches.spares import read_spare
from companion.rules import Game, IllegalGame, Position

_DATE_FORMS = ("%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y")  # 01/02/2026 is two dates
_Known = dict[str, dict[str, int]]  # `_matches_by_text` by fingerprint, kept since a folder may hold many alike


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
    known: _Known = {}
    for file in files:
        if file.is_file() and (spare := read_spare(file)) and spare.exact:
            with store.writing(folder) as database:
                match_id, verdict = merge_spare(database, folder, spare, own=spare.is_for(folder, file))
                _recover(database, match_id)
            yield Imported(
                file,
                match_id,
                new=verdict in ("new", "longer", "diverged"),
                players=(spare.info.south, spare.info.north),
            )
            continue
        try:
            game = read_game(file)
            info, position = _match_info(game, file), game.final()
        except IllegalGame as error:
            yield Imported(file, problem=illegal_line(file, error), illegal=True)
        except BadInput as error:
            yield Imported(file, problem=str(error))
        else:
            yield _add(folder, file, info, game, position, known)
    if store.exists(folder):
        keep_copy(folder)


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


def _add(folder: Path, file: Path, info: MatchInfo, game: Game, position: Position, known: _Known) -> Imported:
    played = _when(info.notes.get("date", ""))
    at = played or time.time()
    actions = actions_entry(at, 0, [(action, "imported") for action in game.actions])
    record = RunningRecord(record_of([actions]))
    fingerprint = record.fingerprint(info)
    uid = text_id(fingerprint, info.title, info.south, info.north)  # so two tables that import one file have one match
    entries = [opening_entry(uid, at, info), actions, *([] if position.result else [LogEntry(at, "left", {})])]
    columns = rows.outcome(info, record, entries, position) | {"id": None, "uid": uid, "origin": uid}
    with store.writing(folder) as database:
        if fingerprint not in known:
            known[fingerprint] = _matches_by_text(database, fingerprint)
        match_id = known[fingerprint].get(uid) or known[fingerprint].get(info.text_hash(game.actions))
        if new := not (match_id and rows.find(database, match_id)):
            match_id, verdict = merge_version(database, folder, Version(columns, entries), own=False)
            settling.describe(database, uid, info, at, dated=played is not None)
            known[fingerprint][uid], new = match_id, verdict != "present"
        _recover(database, match_id or 0)
    undated = info.notes.get("date") if new and not played else None
    return Imported(file, match_id, new=new, players=(info.south, info.north), undated=undated)


def _recover(database: Connection, match_id: int) -> None:
    """Take a match out of the bin, since to import it is to want it."""
    if (row := rows.find(database, match_id)) and row["hidden"] == rows.BIN:
        edits.set_deleted(database, row, deleted=False)
        settling.settle_players(database)


def _matches_by_text(database: Connection, fingerprint: str) -> dict[str, int]:
    """The matches with this play, by the id of each text that could have been written of them."""
    found = select(
        database, "matches", "fingerprint = ? AND hidden != ? ORDER BY hidden DESC", fingerprint, rows.DUPLICATE
    )
    names = names_ever(database) if found else {}
    return {text: row["id"] for row in found for text in text_ids(database, row, names)}


def _when(text: str) -> float | None:
    moments = []
    with suppress(ValueError):
        moments.append(datetime.fromisoformat(text))
    for form in _DATE_FORMS:
        with suppress(ValueError):
            moments.append(datetime.strptime(text, form))
    return next((moment.timestamp() for moment in moments if 1970 < moment.year < 2900), None)
