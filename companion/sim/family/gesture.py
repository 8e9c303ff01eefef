"""One visit of a hand to the table, and the whims that choose between ways of making it."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from companion.rules import Position
from companion.rules.board import PLACE, SQUARES
from companion.sim.players.tabletop import Frames, Tabletop
from companion.sim.scene import ANGLES, Piece, Point, centre, file_x

Kind = Literal[
    "throw", "move", "lift", "fidget", "repair", "ordered"
]  # what may overtake it; nothing overtakes an ordered one
Place = str | Point  # a square, or a spot such as a pad's slot

# The chance of each thing at each opportunity, in a family of middling tidiness. They are guesses at real families.
CHANCES = {
    # The die.
    "throw for who starts": 0.3,
    "keep the winning throw": 0.15,
    "throw out of sight": 0.003,
    "throw on the floor": 0.02,
    "toy with the die": 0.07,
    # Order and pace.
    "throw early": 0.06,
    "move before throwing": 0.003,
    "lift before moving": 0.15,
    "lift late": 0.08,
    "lift in any order": 0.3,
    "throw before putting it back": 0.3,
    "move before putting it back": 0.1,
    "hurry": 0.1,
    # Moves.
    "step the tile along": 0.08,
    "hold the tile": 0.06,
    "turn in a second gesture": 0.2,
    "turn first": 0.06,
    "count the whole roll, then step back": 0.04,
    "play with the pad": 0.25,
    "launch straight on": 0.1,
    "turn and move at once": 0.04,
    "change the move": 0.05,
    "try another move": 0.04,
    "take a shot back": 0.02,
    "weigh up tiles": 0.04,
    "twist a tile": 0.025,
    "point": 0.05,
    "leave a coin": 0.01,
    "knock": 0.015,
    "nudge a pad": 0.01,
    # Shots and blocks.
    "pass up a shot": 0.12,
    "shoot after the move": 0.2,
    "take a poor shot": 0.005,
    "shoot a block for fun": 0.08,
    "shoot a block as well": 0.3,
    "look under the block first": 0.2,
    "keep the block to oneself": 0.2,
    "pick the block up to look": 0.1,
    "put it down on the board": 0.08,
    "keep a trophy on the pad": 0.03,
    # Beginnings and ends.
    "set up anyhow": 0.4,
    "think again in the set-up": 0.02,
    "leave the last victim": 0.5,
    "give up": 0.002,
    # Fouls.
    "foul": 0.05,
    "forget a victim or a block": 0.1,
    "throw while a foul stands": 0.15,
    "ignore the referee": 0.2,
}
_FAVOURITES = {"move before throwing": 0.5, "throw out of sight": 0.2}  # the chances in a family that favours them
_FAVOURS = 0.02  # the chance that a family favours each


class Whim(random.Random):
    """`untidiness` multiplies every chance. Habits that are `never` shown get none."""

    def __init__(self, seed: int, untidiness: float = 1.0, never: Collection[str] = ()) -> None:
        super().__init__(f"family {seed}")
        self._untidiness, self._never = untidiness, never
        self._chances = CHANCES | {habit: it for habit, it in _FAVOURITES.items() if self.random() < _FAVOURS}
        self.shown: Counter[str] = Counter()

    def to(self, habit: str) -> bool:
        happens = self.random() < self._chances[habit] * self._untidiness and habit not in self._never
        self.shown[habit] += happens
        return happens

    def empty_square(self, *positions: Position) -> str:
        return self.choice([square for square in SQUARES if all(it.is_empty(square) for it in positions)])


class Gesture(NamedTuple):
    kind: Kind
    side: str  # whose turn it is part of
    places: frozenset[Place]
    make: Callable[[Tabletop], Frames]
    rest: tuple[float, float] | None = None  # seconds for which the table then lies, at least and at most
    deserves: Literal["call", "foul", None] = None  # it may get one call until the next gesture is over, or must
    done: int | None = None  # with it, and all before it, the table shows so many actions of the game


def point_of(place: Place) -> Point:
    return centre(place) if isinstance(place, str) else place


def shift(kind: Kind, side: str, start: Place | None, end: Place | None, tile: str = "") -> Gesture:
    """Carry a tile, or bring it from off the table, or take it away. `tile` is how it comes to lie."""
    label, _, facing = tile.partition(" ")

    def make(table: Tabletop) -> Frames:
        if start is None:
            assert end is not None
            return table.bring(side, Piece(label, *point_of(end), ANGLES[facing or "N"]))
        piece = table.piece_at(point_of(start))
        return (
            table.remove(side, piece)
            if end is None
            else table.carry(side, piece, [point_of(end)], ANGLES[facing or "N"])
        )

    return Gesture(kind, side, frozenset(place for place in (start, end) if place), make)


def together(gestures: list[Gesture]) -> Gesture:
    """Several gestures in one visit."""

    def make(table: Tabletop) -> Frames:
        for gesture in gestures:
            yield from gesture.make(table)

    return gestures[-1]._replace(places=frozenset().union(*(it.places for it in gestures)), make=make)


def throw(side: str, face: int, kind: Kind = "throw") -> Gesture:
    return Gesture(kind, side, frozenset(), lambda table: table.throw(side, face))


def sliding(side: str, file: str) -> Gesture:
    return Gesture("move", side, frozenset([side]), lambda table: table.slide(side, file_x(file)))


def nearby(square: str) -> Iterator[str]:
    """The squares that share an edge with it."""
    x, y = PLACE[square]
    return (other for other, (a, b) in PLACE.items() if abs(a - x) + abs(b - y) == 1)
