"""The island in its sea, with the corner markers, and the carrier pads."""

import math
import random

import cv2
import numpy as np

from companion.art.lettering import lettering
from companion.art.shapes import Box, Colour, Drawing, Shape, box, dashed, disc, fill, line, placed, with_mirror
from companion.art.tiles import INK, LIVERIES, WHITE

BOARD = Box(-2, -1.6, 14, 13.6)
_MARKERS = [(-1, 1), (13, 1), (13, 11), (-1, 11)]  # the centres of DICT_4X4_50's ids 0 to 3

# The squares are pale, so that LEDs shine through them and every tile stands out.
_SAND = [(244, 229, 188), (236, 218, 172)]
_GRASS = [(208, 225, 170), (194, 215, 154)]
_GRID = (112, 112, 80)  # RGB, as is every colour here
_SEA, _SHALLOWS, _FOAM = (104, 184, 204), (146, 210, 216), (222, 242, 240)
_NAVY = (18, 58, 88)


def island() -> Drawing:
    """The board without its markers and lettering."""
    return [*_sea(), *_squares()]


def board(*, lanes: bool = False) -> Drawing:
    """The whole board, with its origin at a1's outer corner. `lanes` show where the pads start and slide."""
    drawing = [*island(), *(_lanes() if lanes else []), *_coordinates(), *_titles()]
    for marker, (x, y) in enumerate(_MARKERS):
        drawing += placed(_marker(marker), x, y)
    return drawing


def pad(side: str) -> Drawing:
    """A launch pad: five slots long and one wide, about the origin, launching northwards."""
    deck, paint = (70, 78, 90), (206, 212, 218)
    drawing = [box(0, 0, 5, 1, INK, 0.16), box(0, 0, 4.95, 0.95, LIVERIES[side].ground, 0.14)]
    for x in range(-2, 3):
        drawing.append(box(x, 0, 0.88, 0.86, deck, 0.08))
        if x:
            drawing += placed([line("0,-0.26 0,-0.14", paint, 0.04), line("0,-0.04 0,0.08", paint, 0.04)], x)
            drawing += placed([line("-0.1,0.17 0,0.27 0.1,0.17", paint, 0.04)], x)
    missile = fill("0,0.33 ~0.08,0.24 0.08,0.1 0.08,-0.12 0.18,-0.24 0.18,-0.31 0.06,-0.25 -0.01,-0.25", paint)
    return [*drawing, *with_mirror(missile), disc(0, 0.08, 0.04, deck)]


def _sea() -> Drawing:
    drawing = [fill(BOARD.corners, _NAVY), fill(BOARD.grown(-0.06).corners, _SEA)]
    drawing += [_shore(0.62, 0.14, _SHALLOWS), _shore(0.3, 0.07, _FOAM), _shore(0.24, 0.07, _SAND[1])]
    ripple = [line("-0.24,0 ~-0.12,-0.12 0,0 ~0.12,-0.12 0.24,0", _FOAM, 0.03)]
    for x, y in [(-1.45, 2.3), (-1.15, 2.85), (-1.2, 9.25), (-1.5, 9.8), (-1.3, -0.7)]:
        drawing += placed(ripple, x, y) + placed(ripple, 12 - x, 12 - y)
    return drawing


def _shore(reach: float, swell: float, colour: Colour) -> Shape:
    """An outline that wanders round the grid, `reach` outside it."""
    corners = box(6, 6, 12 + 2 * reach, 12 + 2 * reach, colour, reach * 1.4).points
    ring = np.vstack([corners, corners[:1]])
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(ring, axis=0), axis=1))])
    steps = np.linspace(0, 1, 600)
    points = np.column_stack([np.interp(steps * along[-1], along, axis) for axis in ring.T])
    wander = 0.6 * np.sin(steps * math.tau * 23) + 0.4 * np.sin(steps * math.tau * 37 + 1)
    return Shape(points + (points - 6) / 6 * swell * wander[:, None], colour)


def _squares() -> Drawing:
    """The squares: beach on the home ranks, and grass between them."""
    scatter = random.Random(12)
    drawing = []
    for file in range(12):
        for rank in range(12):
            beach = rank < 2 or rank > 9
            drawing.append(box(file + 0.5, rank + 0.5, 1, 1, (_SAND if beach else _GRASS)[(file + rank + 1) % 2]))
            if scatter.random() < 0.45:
                x, y = file + scatter.uniform(0.28, 0.72), rank + scatter.uniform(0.28, 0.72)
                ornament = _pebbles() if beach else _palm() if scatter.random() < 0.3 else _tuft()
                drawing += placed(ornament, x, y, 180 * (rank > 5))
    for step in range(13):
        width = 0.06 if step in (0, 12) else 0.035
        drawing += [line([(step, 0), (step, 12)], _GRID, width), line([(0, step), (12, step)], _GRID, width)]
    return drawing


def _lanes() -> Drawing:
    """The pads' lanes. Their starting marks are faint, as the pads hide them in the empty photo."""
    lane = [box(6, -0.56, 15.88, 1.04, _SHALLOWS), line([(-1.92, -1.08), (13.92, -1.08)], _NAVY, 0.025)]
    lane += [line([(file + 0.5, -1.08), (file + 0.5, -1)], _NAVY, 0.025) for file in range(12)]
    start = Box(0.06, -0.96, 4.94, -0.12).corners
    lane += [dash for side in range(4) for dash in dashed(start[side - 1], start[side], _NAVY, 0.02, 0.1)]
    lane += placed([line("0,-0.24 0,0.22", _SEA, 0.07), line("-0.18,0.04 0,0.24 0.18,0.04", _SEA, 0.07)], 2.5, -0.54)
    return lane + placed(lane, 12, 12, 180)


def _pebbles() -> Drawing:
    return [
        disc(x, y, size, (220, 199, 150)) for x, y, size in [(0, 0, 0.035), (0.1, 0.05, 0.022), (0.07, -0.07, 0.018)]
    ]


def _tuft() -> Drawing:
    green = (168, 196, 128)
    return [line("0,-0.06 0,0.08", green, 0.022), *with_mirror(line("0.04,-0.06 ~0.05,0.01 0.1,0.05", green, 0.022))]


def _palm() -> Drawing:
    frond = [fill("0,0 ~0.09,0.12 0,0.22 ~-0.03,0.1 0,0", (168, 196, 128))]
    return [shape for angle in range(10, 370, 60) for shape in placed(frond, angle=angle)]


def _coordinates() -> Drawing:
    """The files' letters on each player's own edge, and the ranks' numbers on their left."""
    drawing = []
    for index, file in enumerate("abcdefghijkl"):
        letter, number = lettering(file, 0.24, _NAVY), lettering(str(index + 1), 0.17, _NAVY, 1.7, 7.5)
        drawing += placed(letter, index + 0.5, -1.28) + placed(letter, index + 0.5, 13.28, 180)
        drawing += placed(number, -0.2, index + 0.5) + placed(number, 12.2, index + 0.5, 180)
    return drawing


def _titles() -> Drawing:
    title = [
        *placed(lettering("ISLAND", 0.56, _NAVY, 3.8, 11), 0.02, -0.03),
        *lettering("ISLAND", 0.56, WHITE, 1.9, 11),
    ]
    drawing = placed(title, -1.3, 6, -90) + placed(title, 13.3, 6, 90)
    for side, x, y, angle in [("south", 13.2, -0.75, 0), ("north", -1.2, 12.75, 180)]:
        ground, figure = LIVERIES[side]
        badge = [disc(0, 0, 0.44, WHITE), disc(0, 0, 0.39, ground), *lettering(side[0].upper(), 0.36, figure, 2)]
        drawing += placed(badge, x, y, angle)
    return drawing


def _marker(marker: int) -> Drawing:
    cells = cv2.aruco.generateImageMarker(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50), marker, 6)
    white, size = (255, 255, 255), 1 / 6 + 0.002  # cells overlap a hair, so that no seam shows between them
    return [
        box(0, 0, 1.36, 1.36, white, 0.1),
        box(0, 0, 1, 1, (0, 0, 0)),
        *(box((column - 2.5) / 6, (2.5 - row) / 6, size, size, white) for row, column in np.argwhere(cells)),
    ]
