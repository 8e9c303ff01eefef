"""How far the wizard has come, and the tiles that it draws as an example."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from companion.message import Message
from companion.reading import Reading

Step = Literal["camera", "aim", "corners", "tray", "tiles", "back", "check", "leds"]
STEPS: tuple[Step, ...] = get_args(Step)
_FOR_TEACHING = "corners", "tiles", "back"  # the steps that our printed set does without
Corners = tuple[tuple[float, float], ...]

_ARMY = ["soldier"] * 3 + ["tank", "jeep", "soldier", "jeep", "tank", "soldier", "jeep"]
_SOUTH = "a4", "b1", "c3", "d5", "f2", "g4", "h1", "j3", "k5", "l2"
_NORTH = "l9", "k12", "j10", "i8", "g11", "f9", "e12", "c10", "b8", "a11"
_BLOCKS = "a6", "b7", "c6", "e7", "f6", "g7", "h6", "j7", "k7", "l6"
_CHARACTERS = {
    square: tile.format(kind)
    for squares, tile in ((_SOUTH, "south-{} N"), (_NORTH, "north-{} S"))
    for square, kind in zip(squares, _ARMY, strict=True)
}
# The box before and after it is turned over. Any squares in the same ranks do as well.
EXAMPLES: dict[Step, dict[str, str]] = {
    "tiles": _CHARACTERS | dict.fromkeys(_BLOCKS, "block"),
    "back": _CHARACTERS | dict.fromkeys(_BLOCKS, "block-live") | dict.fromkeys(_BLOCKS[1::2][:4], "block-safe"),
}


class GoodNews(Message):
    """Advice that asks for nothing."""


class Mark(NamedTuple):
    """A square, a pad's place or the grid, to be drawn on the picture."""

    name: str
    outline: Corners  # in shares of the picture's width and height
    good: bool = False  # nothing is wrong there


class Findings(NamedTuple):
    advice: tuple[Message, ...] = ()
    marks: tuple[Mark, ...] = ()  # what the advice speaks of


@dataclass(frozen=True)
class Progress:
    step: Step = "camera"
    cameras: Mapping[str, str] = field(default_factory=dict)
    source: str = ""
    problem: str | None = None  # the camera's
    seeing: bool = False
    findings: Findings = field(default_factory=Findings)
    own_board: bool = False  # the camera sees our printed board
    printed: bool = False  # the tiles are taken for ours too
    size: tuple[int, int] = (0, 0)  # of the photo of the empty table
    corners: Corners = ()
    tray: Corners | None = None  # kept when the owner says that there is none, in case they come back
    photos: tuple[Step, ...] = ()  # the steps whose photo is in hand, and need not be taken again
    reading: Reading | None = None
    sound: bool = False  # there is a new profile, and nothing is known that would spoil a game
    die_faces: tuple[int, ...] = ()  # that have been taught

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for step in STEPS if not (self.printed and step in _FOR_TEACHING))


def corners_of(points: ArrayLike) -> Corners:
    return tuple(map(tuple, np.asarray(points).tolist()))


def square_in(size: tuple[int, int], across: float, reach: float) -> Corners:
    """Corners for the owner to drag into place. `across` and `reach` are shares of the picture."""
    width, height = size
    half = reach * min(size)
    return tuple((across * width + x * half, height / 2 + y * half) for x, y in ((-1, 1), (1, 1), (1, -1), (-1, -1)))
