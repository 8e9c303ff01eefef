"""The computer as a player. Each level has a name, and plays whichever side of a match bears that name.

So its seat goes wherever the players' names do: through a restart, into the next battle, and into the ratings.
"""

from collections.abc import Mapping
from typing import Literal, get_args

Level = Literal["beginner", "casual", "strong", "master"]
LEVELS: tuple[Level, ...] = get_args(Level)


def computer_name(level: str) -> str:
    return f"Island ({level})"


def computer_seats(names: Mapping[str, str]) -> dict[str, Level]:
    """The level of each side that the computer plays, given the players' names by side."""
    return {side: level for side, name in names.items() for level in LEVELS if name == computer_name(level)}


def seated(names: Mapping[str, str], levels: Mapping[str, Level]) -> dict[str, str]:
    """The names with the computer on these sides, and on no other."""
    people = {**names, **dict.fromkeys(computer_seats(names), "")}
    return people | {side: computer_name(level) for side, level in levels.items()}
