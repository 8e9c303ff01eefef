"""What can be said of the table before any tile is known, or which edge is south."""

from typing import NamedTuple

import numpy as np

from calibration.calibrate import Calibration
from calibration.checks import check_picture
from calibration.empty_table import pieces_on
from calibration.find_grid import find_corners, marked_corners
from calibration.printed import printed_set_in_use
from companion.message import Message
from companion.photos import Array, size_of
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import Rectifier
from companion.wizard.marks import marks_of
from companion.wizard.progress import Findings, GoodNews

_GRID = Grid()


class Aim(NamedTuple):
    findings: Findings
    own_board: bool = False
    ready: Calibration | None = None  # of our printed set, once one of its tiles lies on the board


def judge_aim(picture: Array) -> Aim:
    marked = marked_corners(picture)
    if (corners := find_corners(picture, _GRID) if marked is None else marked) is None:
        return Aim(Findings((Message("setup.no-grid"),)))
    # The pads' strips may be either pair of edges.
    faults = min((check_picture(picture, np.roll(corners, turn, axis=0), _GRID) for turn in (0, 1)), key=len)
    left, marks = not_empty(picture, corners)
    advice = (*(fault.worded_for("setup") for fault in faults), *left) or (GoodNews("setup.well-aimed"),)
    return Aim(
        Findings(advice, marks),
        marked is not None,
        printed_set_in_use(picture) if marks and marked is not None else None,
    )


def not_empty(picture: Array, corners: Array) -> Findings:
    geometry = Geometry.from_corners(size_of(picture), corners, _GRID)
    marks = marks_of(pieces_on(Rectifier(geometry, _GRID)(picture), _GRID), geometry, named=False)
    return Findings((Message("setup.not-empty"),) if marks else (), marks)
