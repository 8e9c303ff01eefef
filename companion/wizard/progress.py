"""How far the wizard has come, and the tiles that it asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from companion.message import Message
from companion.reading import Reading

Step = Literal["camera", "aim", "corners", "tray", "tiles", "check", "leds"]
STEPS: tuple[Step, ...] = get_args(Step)
Corners = tuple[tuple[float, float], ...]

# Both sides of every character, and each face of a block twice: one boxed set has them all. Turned or mirrored in any
# way, no more than three of its squares fall on one another, so it shows which edge is south.
_KINDS = {"a": "soldier", "d": "jeep", "g": "tank"}
_RANKS = {2: "south-{} N", 4: "south-{} N", 8: "north-{} S", 10: "north-{} S"}
LAYOUT = {f"{file}{rank}": tile.format(kind) for rank, tile in _RANKS.items() for file, kind in _KINDS.items()} | {
    **dict.fromkeys(("k2", "k10"), "block"),
    **dict.fromkeys(("k4", "k8"), "block-live"),
    **dict.fromkeys(("a6", "k6"), "block-safe"),
}
NUMERALS = tuple(f"{file}{rank}" for rank in (4, 8) for file in _KINDS)


class GoodNews(Message):
    """Advice that asks for nothing."""


class Mark(NamedTuple):
    """A square or a pad's place, to be drawn on the picture."""

    name: str
    outline: Corners  # in shares of the picture's width and height


class Task(NamedTuple):
    """A tile that the owner is to lay, as proof that it is read."""

    square: str
    tile: str
    numeral: bool
    done: bool = False


class Proof(NamedTuple):
    tasks: tuple[Task, ...] = ()
    thrown: bool | None = None  # whether a throw has been read; None with no tray
    sound: bool = False  # nothing is known that would spoil a game

    @property
    def done(self) -> bool:
        return self.sound and all(task.done for task in self.tasks) and self.thrown is not False


@dataclass(frozen=True)
class Progress:
    step: Step = "camera"
    cameras: Mapping[str, str] = field(default_factory=dict)
    source: str = ""
    problem: str | None = None  # the camera's
    seeing: bool = False
    advice: tuple[Message, ...] = ()
    marks: tuple[Mark, ...] = ()  # what the advice speaks of
    size: tuple[int, int] = (0, 0)  # of the photo of the empty table
    corners: Corners = ()
    tray: Corners | None = None
    photos: tuple[Step, ...] = ()  # the steps whose photo is in hand, and need not be taken again
    reading: Reading | None = None
    proof: Proof = field(default_factory=Proof)
    die_faces: tuple[int, ...] = ()  # that have been taught


def square_in(size: tuple[int, int], across: float, reach: float) -> Corners:
    """Corners for the owner to drag into place. `across` and `reach` are shares of the picture."""
    width, height = size
    half = reach * min(size)
    return tuple((across * width + x * half, height / 2 + y * half) for x, y in ((-1, 1), (1, 1), (1, -1), (-1, -1)))
