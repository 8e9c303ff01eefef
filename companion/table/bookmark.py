"""Where the players are between battles, which the log cannot say: at a result, or before the next first action."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from companion.errors import BadInput, NewerFormat
from companion.files import write_whole
from companion.game.inputs import Mode
from companion.game.stored import StoredOptions
from companion.matches import MatchInfo, MatchWriter
from companion.table.state import DistantBattle, TableState
from companion.versioned import load_versioned

FORMAT = 1
_NAME = "bookmark.json"

_logger = logging.getLogger(__name__)


class Bookmark(BaseModel):
    """The match that the players are at: its id in the log, or else all of one that is not there yet."""

    model_config = ConfigDict(defer_build=True)

    format: int = FORMAT
    mode: Mode
    match: int | None = None
    options: StoredOptions
    south: str
    north: str
    title: str
    war: int | None
    ids: dict[str, str] = {}  # of the players, by side, so that they are known after a rename
    notes: dict[str, str] = {}  # but for the date, which a restart gives afresh
    table_state: dict[str, Any]  # a `TableState`, as the log would hold it
    distant: DistantBattle | None = None

    @property
    def info(self) -> MatchInfo:
        return MatchInfo(self.options, self.south, self.north, self.title, self.notes, war=self.war, ids=self.ids)


def load_bookmark(folder: Path) -> Bookmark | None:
    """Read the bookmark. One that is missing or damaged costs only a new match, but a later release's is refused."""
    try:
        return load_versioned(folder / _NAME, Bookmark, "bookmark", FORMAT, "It is passed over.")
    except NewerFormat:
        raise
    except BadInput as error:
        _logger.log(logging.WARNING if (folder / _NAME).exists() else logging.DEBUG, "%s", error)
        return None


def forget_bookmark(folder: Path, match: int) -> None:
    """Remove the bookmark, which holds the players' names, unless it marks another match in the log."""
    with suppress(BadInput, OSError):
        if (bookmark := load_bookmark(folder)) and bookmark.match in (match, None):
            (folder / _NAME).unlink()


class BookmarkKeeper:
    def __init__(self, folder: Path) -> None:
        self._path = folder / _NAME
        self._kept: dict[str, Any] | None = None

    def keep(self, writer: MatchWriter, state: TableState, *, anyway: bool = False) -> None:
        """Mark the writer's match. A table at which nothing has been played or chosen leaves the mark as it was."""
        info, untouched = writer.info, self._kept is None and writer.id is None and not (state.distant or anyway)
        now: dict[str, Any] = {**info.names, "title": info.title, "war": info.war, "options": info.options.headers()}
        now |= {
            "ids": info.ids,
            "notes": {key: value for key, value in info.notes.items() if key != "date"},
            "mode": state.mode,
            "distant": state.distant,
            "match": writer.id,
            "table_state": {} if writer.id else writer.table_state,
        }
        if now != self._kept and not untouched:
            try:
                write_whole(self._path, Bookmark.model_validate(now).model_dump_json().encode(), "bookmark")
            except BadInput as error:  # the log meets the same trouble, and tells the players
                _logger.warning("%s", error)
        self._kept = now
