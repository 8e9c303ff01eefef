"""Where the players are between battles, which the log cannot say: at a result, or before the next first action."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

from companion.errors import BadInput
from companion.files import write_whole
from companion.game.controller import Mode
from companion.matches import MatchInfo, MatchWriter
from companion.rules import Options
from companion.versioned import load_versioned

FORMAT = 1
_NAME = "bookmark.json"


class Bookmark(BaseModel):
    """It names a match in the log, or else holds all of one that is not there yet."""

    model_config = ConfigDict(defer_build=True)

    format: int = FORMAT
    mode: Mode
    match: int | None = None
    options: dict[str, str]
    south: str
    north: str
    title: str
    war: int | None
    table_state: dict[str, Any]

    @field_validator("options")
    @classmethod
    def _are_known(cls, options: dict[str, str]) -> dict[str, str]:
        return Options.from_headers(options).headers()

    @property
    def info(self) -> MatchInfo:
        return MatchInfo(Options.from_headers(self.options), self.south, self.north, self.title, war=self.war)


def load_bookmark(folder: Path) -> Bookmark | None:
    """One that is missing or damaged costs only a new match, so neither is an error."""
    with suppress(BadInput):
        return load_versioned(folder / _NAME, Bookmark, "bookmark", FORMAT, "Delete it.")
    return None


class BookmarkKeeper:
    def __init__(self, folder: Path) -> None:
        self._path = folder / _NAME
        self._kept: dict[str, Any] | None = None

    def keep(self, writer: MatchWriter) -> None:
        """A table at which nothing has been played or chosen leaves the bookmark as it was."""
        if not (state := writer.table_state):
            return
        info, untouched = writer.info, self._kept is None and writer.id is None
        fields = {"south": info.south, "north": info.north, "title": info.title, "war": info.war}
        now = fields | {"options": info.options.headers(), "mode": state.get("mode", writer.mode)}
        now |= {"match": writer.id, "table_state": {} if writer.id else state}
        if now != self._kept and not untouched:
            try:
                write_whole(self._path, Bookmark.model_validate(now).model_dump_json().encode(), "bookmark")
            except BadInput as error:  # the log meets the same trouble, and tells the players
                logging.getLogger(__name__).warning("%s", error)
        self._kept = now
