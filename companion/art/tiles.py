"""Characters and blocks. Each is drawn about the origin, facing north, on a field from -50 to 50.

The armies differ in lightness and in the shape of their arrow as well as in hue, so colour is never the only sign.
"""

from typing import NamedTuple

from companion.art.lettering import lettering
from companion.art.shapes import Colour, Drawing, box, disc, fill, line, placed, with_mirror

TILE_SIZE = 0.8  # of a square, which leaves a rim for the LED beneath to light
RANGES = {"soldier": 2, "jeep": 3, "tank": 4}
CHARACTERS = tuple(f"{side}-{kind}" for side in ("south", "north") for kind in RANGES)
BLOCKS = ("block", "block-live", "block-safe")

INK = (30, 28, 36)  # RGB, as is every colour here
WHITE = (250, 248, 240)


class Livery(NamedTuple):
    """An army's two colours."""

    ground: Colour
    figure: Colour


LIVERIES = {"south": Livery((22, 66, 148), WHITE), "north": Livery((246, 146, 30), (48, 24, 16))}


def tile(label: str, numeral: bool = False) -> Drawing:
    """Draw one of CHARACTERS, on its picture or its numeral side, or one of BLOCKS."""
    drawing = _BLOCK_FACES[label]() if label in BLOCKS else _character(label, numeral)
    return placed(drawing, scale=TILE_SIZE / 100)


def _blank(colour: Colour) -> Drawing:
    return [box(0, 0, 100, 100, INK, 9), box(0, 0, 93, 93, colour, 6)]


def _character(label: str, numeral: bool) -> Drawing:
    side, kind = label.split("-")
    ground, figure = livery = LIVERIES[side]
    if side == "south":
        arrow = [fill("0,46 38,25 -38,25", figure)]
    else:
        arrow = [fill("0,46 42,31 42,19 0,32 -42,19 -42,31", figure)]
    face = _numeral(RANGES[kind], livery) if numeral else _FIGURES[kind](figure, ground)
    return [*_blank(ground), *arrow, *placed(face, y=-12)]


def _numeral(reach: int, livery: Livery) -> Drawing:
    """A character's numeral side. Each has its own surround, since a small, blurred 2 is much like a 3."""
    ground, figure = livery
    if reach == 3:
        return [disc(0, 0, 32, figure), *lettering("3", 35, ground, 2.5)]
    tracks = with_mirror(*(box(35, y, 16, 11, figure, 2) for y in (-23, -8, 7, 22))) if reach == 4 else []
    return [*tracks, *lettering(str(reach), 45, figure, 2.3)]


def _soldier(figure: Colour, ground: Colour) -> Drawing:
    return [
        fill("-27,-31 ~-27,-13 -9,-11 9,-11 ~27,-13 27,-31", figure),
        line("-13,-12 9,-32", ground, 3.5),
        disc(0, 3, 15.5, ground),
        disc(0, 3, 12.5, figure),
        box(0, 7, 40, 7, ground),
        fill("-22,8 -18,13 ~-17,31 0,31 ~17,31 18,13 22,8", figure),
        fill("0,25 4,19 0,13 -4,19", ground),
    ]


def _jeep(figure: Colour, ground: Colour) -> Drawing:
    return [
        fill("-43,-15 -43,6 -17,6 -13,-1 6,-1 10,6 38,4 ~43,3 43,-3 43,-15", figure),
        line("11,5 4,23", figure, 5),
        line("-37,6 -35,23 4,23", figure, 4),
        line("-17,6 -17,23", figure, 3),
        disc(37, -2, 2.6, ground),
        *with_mirror(disc(24, -17, 15.5, ground), disc(24, -17, 12.5, figure), disc(24, -17, 4.5, ground)),
    ]


def _tank(figure: Colour, ground: Colour) -> Drawing:
    treads = [box(31, y, 12, 2.2, ground) for y in range(-23, 22, 9)]
    return [
        *with_mirror(box(31, -4, 19, 56, figure, 6), *treads),
        box(0, -8, 37, 44, figure, 3),
        disc(0, -10, 16, ground),
        box(0, 10, 14, 26, ground),
        disc(0, -10, 12, figure),
        box(0, 13, 7, 34, figure),
        box(0, 29, 12, 7, figure, 1.5),
        disc(0, -12, 4, ground),
    ]


def _face_down() -> Drawing:
    """A tank trap on concrete, the same from all four sides."""
    girder = [line("-27,-27 27,27", (44, 48, 54), 17)]
    shine = [line("-27,-27 27,27", (196, 200, 204), 6)]
    bolt = [disc(0, 36, 4, (44, 48, 54))]
    turns = [(girder, 0), (girder, 90), (shine, 0), (shine, 90), *((bolt, angle) for angle in range(0, 360, 90))]
    return [*_blank((112, 118, 124)), *(shape for part, angle in turns for shape in placed(part, angle=angle))]


def _live() -> Drawing:
    red = (186, 22, 40)
    knuckles = [disc(x, y, 5.5, WHITE) for x, y in [(35, -8), (31, -2), (35, -31), (31, -37)]]
    return [
        *_blank(red),
        *with_mirror(line("-31,-33 31,-6", WHITE, 8), *knuckles),
        disc(0, 14, 28, red),
        box(0, -8, 33, 22, red, 6),
        disc(0, 15, 24.5, WHITE),
        box(0, -7, 26, 18, WHITE, 4),
        *with_mirror(disc(10, 13, 7, INK), line("4.5,-9 4.5,-15", INK, 2)),
        fill("0,6 4,-2 -4,-2", INK),
    ]


def _safe() -> Drawing:
    green = (16, 132, 104)
    return [*_blank(green), box(0, 0, 72, 72, WHITE, 8), disc(0, 0, 20, green), disc(0, 0, 12, WHITE)]


_FIGURES = {"soldier": _soldier, "jeep": _jeep, "tank": _tank}
_BLOCK_FACES = {"block": _face_down, "block-live": _live, "block-safe": _safe}
