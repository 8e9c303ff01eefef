"""The wizard's wording of calibration's advice, and where on the picture the squares and pads lie that it names."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from calibration.advice import Advice
from companion.message import Message
from companion.rules.pieces import SLOTS
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.pads import STARTS
from companion.wizard.progress import Corners, Findings, GoodNews, Mark, corners_of

_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_CENTRES = Grid().centres
_HARMLESS = "box-turned"


def findings(advice: Sequence[Advice], geometry: Geometry | None) -> Findings:
    marks = (mark for it in advice if geometry for mark in marks_of(_places(it), geometry, good=it.code == _HARMLESS))
    return Findings(tuple(map(_worded, advice)), tuple(dict.fromkeys(marks)))


def marks_of(places: Iterable[str], geometry: Geometry, *, named: bool = True, good: bool = False) -> tuple[Mark, ...]:
    """The outline of each place: a square, or a side, whose pad is marked where it starts."""
    marks = []
    for place in dict.fromkeys(places):
        outline = _SQUARE * (SLOTS, 1) + STARTS[place] if place in STARTS else _SQUARE + _CENTRES[place]
        shares = in_shares(geometry.to_picture(outline), geometry.picture_size)
        marks.append(Mark(place if named and place in _CENTRES else "", shares, good))
    return tuple(marks)


def in_shares(pixels: ArrayLike, size: tuple[int, int]) -> Corners:
    return corners_of(np.divide(pixels, size).round(3))


def _worded(advice: Advice) -> Message:
    said = advice.worded_for("setup")
    return GoodNews(said.code, said.values) if advice.code == _HARMLESS else said


def _places(advice: Advice) -> list[str]:
    return [str(advice.values["edge"])] if "edge" in advice.values else advice.squares
