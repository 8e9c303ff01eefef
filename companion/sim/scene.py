"""What lies on the virtual table at one instant. Places are in squares from a1's outer corner, x east and y north."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.sim.art import Box, Colour

Point = tuple[float, float]

FILES = "abcdefghijkl"
SQUARES = tuple(f"{file}{rank}" for rank in range(1, 13) for file in FILES)
ANGLES = {"N": 0, "E": 90, "S": 180, "W": 270}  # clockwise, in degrees
PAD_Y = {"south": -0.54, "north": 12.54}
PAD_STARTS = {"south": "c", "north": "j"}
TRAY = Box(14.6, 4.5, 17.6, 7.5)  # its felt
TRAY_CENTRE = (16.1, 6.0)


@dataclass(frozen=True)
class Piece:
    label: str  # the face that is up: "south-tank", "block", "block-live"; any other word is a stray coin
    x: float
    y: float
    angle: float = 0
    numeral: bool = False


@dataclass(frozen=True)
class Pad:
    side: str
    x: float  # of its centre


@dataclass(frozen=True)
class Die:
    face: int
    x: float = TRAY_CENTRE[0]
    y: float = TRAY_CENTRE[1]
    angle: float = 20


@dataclass(frozen=True)
class Hand:
    """Fingertips at (x, y), on an arm that comes from beyond the picture's edge on that player's side."""

    x: float
    y: float
    side: str = "south"


@dataclass(frozen=True)
class Scene:
    pieces: tuple[Piece, ...] = ()  # lowest first
    pads: tuple[Pad, ...] = ()
    die: Die | None = None
    hands: tuple[Hand, ...] = ()
    glow: Mapping[Point, Colour] = field(default_factory=dict)  # lit LEDs, by where they are
    light: float = 1  # the room's brightness


def centre(square: str) -> Point:
    return file_x(square[0]), int(square[1:]) - 0.5


def file_x(file: str) -> float:
    return FILES.index(file) + 0.5


def lay(
    tiles: Mapping[str, str],
    pads: Mapping[str, tuple[str, str]] | None = None,
    *,
    numerals: frozenset[str] = frozenset(),
    untidiness: float = 0.04,
    seed: int = 0,
) -> Scene:
    """A scene from tiles such as {"c2": "south-tank N"} and pads such as {"south": ("c", "SS.JT")}.

    Without `pads`, both lie unloaded at their starting places. Tiles on the squares in `numerals` show that side.
    Each tile lies up to `untidiness` squares off centre, and askew to match; the same square always alike.
    """
    if pads is None:
        pads = {side: (file, ".....") for side, file in PAD_STARTS.items()}
    pieces = []
    for square, tile in tiles.items():
        label, _, facing = tile.partition(" ")
        piece = Piece(label, *centre(square), ANGLES[facing or "N"], square in numerals)
        pieces.append(askew(piece, untidiness, random.Random(f"{seed} {square}")))
    for side, (file, slots) in pads.items():
        pieces += [
            Piece(character(side, letter), file_x(file) + index - 2, PAD_Y[side], 180 * (side == "north"))
            for index, letter in enumerate(slots)
            if letter != "."
        ]
    return Scene(tuple(pieces), tuple(Pad(side, file_x(file)) for side, (file, _) in pads.items()))


def character(side: str, letter: str) -> str:
    return f"{side}-{ {'S': 'soldier', 'J': 'jeep', 'T': 'tank'}[letter] }"


def askew(piece: Piece, untidiness: float, chance: random.Random) -> Piece:
    dx, dy, turn = (chance.uniform(-untidiness, untidiness) for _ in range(3))
    return Piece(piece.label, piece.x + dx, piece.y + dy, piece.angle + 80 * turn, piece.numeral)
