"""Where inputs come from, and whom words are for.

A seat is the set of sides that one screen or player acts for. A phone, the computer or a distant table has one side.
The table's own screen, buttons, lights and voice have both, and a spectator has none.
"""

from collections.abc import Mapping
from typing import TypeVar

from companion.rules import SIDES, opponent

Value = TypeVar("Value")

Seat = frozenset[str]
Audience = tuple[Seat, ...]


def seat_of(side: str) -> Seat:
    return frozenset((side,))


def swapped(by_side: Mapping[str, Value]) -> dict[str, Value]:
    return {opponent(side): value for side, value in by_side.items()}


BOTH: Seat = frozenset(SIDES)
SPECTATOR: Seat = frozenset()
EVERYONE: Audience = (BOTH, *map(seat_of, SIDES), SPECTATOR)
