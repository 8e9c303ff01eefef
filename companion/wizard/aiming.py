"""What can be said of the empty table before any tile is known, or which edge is south."""

import numpy as np

from calibration.checks import check_picture
from calibration.empty_table import pieces_on
from calibration.find_grid import find_corners
from companion.message import Message
from companion.photos import Array, size_of
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import Rectifier
from companion.wizard.marks import marks_of
from companion.wizard.progress import GoodNews, Mark

_GRID = Grid()


def aiming_advice(picture: Array) -> tuple[tuple[Message, ...], tuple[Mark, ...]]:
    if (corners := find_corners(picture, _GRID)) is None:
        return (Message("setup.no-grid"),), ()
    # The pads' strips may be either pair of edges.
    faults = min((check_picture(picture, np.roll(corners, turn, axis=0), _GRID) for turn in (0, 1)), key=len)
    advice, marks = not_empty(picture, corners)
    return (*(fault.worded_for("setup") for fault in faults), *advice) or (GoodNews("setup.well-aimed"),), marks


def not_empty(picture: Array, corners: Array) -> tuple[tuple[Message, ...], tuple[Mark, ...]]:
    geometry = Geometry.from_corners(size_of(picture), corners, _GRID)
    marks = marks_of(pieces_on(Rectifier(geometry, _GRID)(picture), _GRID), geometry, named=False)
    return (Message("setup.not-empty"),) if marks else (), marks
