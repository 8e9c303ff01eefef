"""The computer as a player: its levels, and the name that each has until somebody renames it."""

from typing import Literal, get_args

Level = Literal["beginner", "casual", "strong", "master"]
LEVELS: tuple[Level, ...] = get_args(Level)


def computer_name(level: str) -> str:
    return f"Island ({level})"
