"""Everything that decides what may happen next in a battle."""

from collections.abc import Hashable, Mapping
from enum import StrEnum
from typing import NamedTuple

from companion.rules.options import Options
from companion.rules.pieces import LIVE_BLOCKS, SAFE_BLOCKS, STARTING_PADS, Character, Pad, opponent


class Step(StrEnum):
    """What the turn is waiting for."""

    BLOCKS = "blocks"
    DEPLOY = "deploy"
    LOAD = "load"
    ROLL = "roll"
    MOVE = "move"
    ZERO = "zero"
    SLIDE = "slide"
    MOVED = "moved"
    TAKE = "take"
    OVER = "over"


SET_UP = (Step.BLOCKS, Step.DEPLOY, Step.LOAD)


class Activated(NamedTuple):
    """A block that waits to be turned over."""

    square: str
    spreads: bool
    crossfire: tuple[str, ...] = ()


class Position(NamedTuple):
    """A moment in a battle. Its mappings are shared between positions, so treat them as read-only."""

    options: Options
    step: Step
    turn: str
    characters: Mapping[str, Character]
    blocks: frozenset[str]
    pads: Mapping[str, Pad]
    lost: Mapping[str, int]
    waiting: tuple[Activated, ...] = ()
    live_left: int = LIVE_BLOCKS
    safe_left: int = SAFE_BLOCKS
    roll: int | None = None
    named: str | None = None
    nominated: bool = False
    result: str | None = None

    @property
    def to_act(self) -> str | None:
        if self.step is Step.OVER:
            return None
        return opponent(self.turn) if self.step is Step.TAKE else self.turn

    @property
    def tiles(self) -> dict[str, str]:
        """What a camera would see on each square: a character hides the block it stands on."""
        return dict.fromkeys(self.blocks, "block") | {square: str(who) for square, who in self.characters.items()}

    def squares_of(self, side: str) -> list[str]:
        return [square for square, who in self.characters.items() if who.side == side]

    def is_empty(self, square: str) -> bool:
        return square not in self.characters and square not in self.blocks

    def key(self) -> Hashable:
        """Equal for equal positions, and usable in a set."""
        return (
            *self[:3],
            frozenset(self.characters.items()),
            self.blocks,
            tuple(self.pads.values()),
            tuple(self.lost.values()),
            *self[7:],
        )


def start(options: Options | None = None) -> Position:
    """The empty island, before the first block."""
    options = options or Options()
    pads = STARTING_PADS if options.has_pads else {}
    return Position(options, Step.BLOCKS, options.first, {}, frozenset(), pads, {"south": 0, "north": 0})
