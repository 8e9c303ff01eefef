"""Where on the picture the squares and pads lie that the wizard speaks of."""

from collections.abc import Iterable

import numpy as np

from companion.rules.pieces import SLOTS
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.pads import STARTS
from companion.wizard.progress import Mark

_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_CENTRES = Grid().centres


def marks_of(places: Iterable[str], geometry: Geometry, *, named: bool = True) -> tuple[Mark, ...]:
    """The outline of each place: a square, or a side, whose pad is marked where it starts."""
    marks = []
    for place in dict.fromkeys(places):
        outline = _SQUARE * (SLOTS, 1) + STARTS[place] if place in STARTS else _SQUARE + _CENTRES[place]
        shares = (geometry.to_picture(outline) / geometry.picture_size).round(3)
        marks.append(Mark(place if named and place in _CENTRES else "", tuple(map(tuple, shares.tolist()))))
    return tuple(marks)
