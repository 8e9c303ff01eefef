"""What a table keeps beside a match's record, so that a restart changes nothing that the players would notice."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from companion.game.controller import Mode
from companion.game.inputs import Help
from companion.table.corrections import MadeCorrection
from companion.table.saved import Begin


class TableState(BaseModel):
    model_config = ConfigDict(defer_build=True)

    mode: Mode = "camera"
    memory: dict[str, Any] | None = None  # of that mode's controller
    help: dict[str, Help] = {}  # only where it is not as in the settings, so that a change of those still counts
    corrections: list[MadeCorrection] = []
    warns: bool | None = None  # of a bad move; None leaves it to the settings

    def restored(self, begin: Begin, mode: Mode) -> Begin:
        levels = {side: self.help.get(side, level) for side, level in begin.help.items()}
        memory = self.memory | {"help": levels} if self.memory and mode == self.mode else None
        if memory and begin.first_is_known:
            memory["first_is_known"] = True
        return replace(begin, help=levels, memory=memory)


def table_state_of(stored: Mapping[str, Any]) -> TableState:
    """The record matters more, so a state that makes no sense is passed over."""
    try:
        return TableState.model_validate(stored)
    except ValidationError:
        logging.getLogger(__name__).warning("The table's saved state is damaged, and was passed over.")
        return TableState()
