"""How much the caller says. It stands apart so that the settings can offer the levels without loading the game."""

from typing import Literal, get_args

CallLevel = Literal["fouls", "matters", "everything"]
CALL_LEVELS: tuple[CallLevel, ...] = get_args(CallLevel)  # each has all that those before it have
