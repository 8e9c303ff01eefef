"""The carrier pads, which slide along the south and north edges. The empty photo shows each at its starting place."""

from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from companion.photos import Array, strongest
from companion.rules.board import FILES
from companion.rules.pieces import SLOTS, STARTING_PADS
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import SCALE, TopViewFrame, softened

_OUT = 0.55  # squares from the island's edge to the middle of a pad
_ASTRAY = 0.375  # squares that the empty photo may have it from there
_PLAY = 10  # top-view pixels that a pad may lie nearer or further
_UNLIKE = 26  # a difference of colour that says all there is to say
_LEAD = 0.04
_SURROUND = (SLOTS + 2) * SCALE, 3 * SCALE  # top-view pixels
_STRIDE = 8  # top-view pixels between the columns that show a tint: a few to each square
# The middle of each pad at its starting place, in grid units.
STARTS = {
    edge: (FILES.index(pad.centre) + 0.5, -_OUT if edge == "south" else len(FILES) + _OUT)
    for edge, pad in STARTING_PADS.items()
}


class PadPlace(NamedTuple):
    centre: str
    middle: float  # the column of the top view
    seen: Array  # the pad and a ring of squares, as the network takes a board
    bare: Array  # the same, with the unloaded pad drawn there


class PadFinder:
    def __init__(self, edge: str, bare: Array, frame: TopViewFrame) -> None:
        self._bare, self._start = bare, FILES.index(STARTING_PADS[edge].centre)
        x, y = _true_place(bare, frame, *STARTS[edge])
        self._middle = frame.to_top_view((x, y))
        self._box = rows, columns = frame.area(x - SLOTS / 2 - 0.1, y - 0.6, x + SLOTS / 2 + 0.1, y + 0.6)
        self.rows = slice(rows.start - _PLAY, rows.stop + _PLAY)

        # What the pad hides in the empty photo is taken to be like the rest of its strip.
        strip, along = bare[self.rows], np.zeros(bare.shape[1], bool)
        along[frame.board()[1]] = True
        along[columns] = False
        self._top = max(0, self.rows.start - SCALE)
        self._around = bare[self._top : self.rows.stop + SCALE].copy()
        self._ground = self._around[self.rows.start - self._top :][: len(strip)]
        self._ground[:, columns] = np.median(strip[:, along], axis=1, keepdims=True)
        self._detail = _clipped_detail(softened(bare[self._box]))
        face = bare[self._box][6:-6, 6:-6]
        self._palette = [np.floor([*colour, 0]) for colour in _palette(face)]  # as OpenCV's scalars of four
        ground = self._ground[_PLAY + 6 : -_PLAY - 6, columns][:, 6:-6]
        self.present = bool(np.median(strongest(cv2.absdiff(face, ground))) > 0.7 * _UNLIKE)

    def locate(self, top_view: Array) -> PadPlace | None:
        """Where the pad lies in an evenly lit top view, or None if that is not plain."""
        strip, (height, width) = softened(top_view[self.rows]), self._detail.shape[:2]
        # A rail's lights tint its whole length, and the pad covers less than half of that.
        shifts = np.sort(cv2.subtract(strip[:, ::_STRIDE], self._ground[:, ::_STRIDE], dtype=cv2.CV_16S), axis=1)
        tint = cv2.repeat(shifts[:, shifts.shape[1] // 2, None], 1, strip.shape[1])
        ground = cv2.add(self._ground, tint, dtype=cv2.CV_8U)
        not_ground = np.minimum(strongest(cv2.absdiff(strip, ground)), _UNLIKE)
        not_pad = np.minimum(reduce(cv2.min, (strongest(cv2.absdiff(strip, it)) for it in self._palette)), _UNLIKE)
        pad_like = cv2.addWeighted(not_ground, 1 / _UNLIKE, not_pad, -0.6 / _UNLIKE, 0, dtype=cv2.CV_32F)
        # Colour finds the pad even when it is full of tiles; its edges and print place it, even in glare.
        by_print = cv2.matchTemplate(_clipped_detail(strip), self._detail, cv2.TM_CCORR) / np.square(self._detail).sum()
        by_colour = cv2.blur(pad_like, (SLOTS * SCALE, SCALE))[height // 2 :, width // 2 :]
        scores = by_print + by_colour[: by_print.shape[0], : by_print.shape[1]]
        _, best, _, (left, top) = cv2.minMaxLoc(scores)
        rivals = np.abs(np.arange(scores.shape[1]) - left) > 0.7 * SCALE
        right, down = left - self._box[1].start, top - _PLAY
        file = self._start + round(right / SCALE)
        in_view = 2 < left < scores.shape[1] - 3
        if best < 0.5 or best - scores[:, rivals].max() < _LEAD or not (in_view and 0 <= file < len(FILES)):
            return None
        (x, y), pad, around = self._middle.tolist(), self._bare[self._box], self._around.copy()
        around[self.rows.start - self._top + top :, left:][: pad.shape[0], : pad.shape[1]] = pad
        seen = cv2.getRectSubPix(top_view, _SURROUND, (x + right, y + down))
        bare = cv2.getRectSubPix(around, _SURROUND, (x + right, y + down - self._top))
        return PadPlace(FILES[file], x + right, seen, bare)


def find_pads(bare: Array, frame: TopViewFrame) -> dict[str, PadFinder]:
    """A finder for each edge, or none if the bare table has no pads."""
    if frame.grid != Grid():
        return {}
    finders = {edge: PadFinder(edge, bare, frame) for edge in STARTING_PADS}
    return finders if all(finder.present for finder in finders.values()) else {}


def _true_place(bare: Array, frame: TopViewFrame, x: float, y: float) -> tuple[float, float]:
    """The middle of a pad that was laid a little away from (x, y): where its colour best fills its shape."""
    inner = bare[frame.area(x - 2, y - 0.2, x + 2, y + 0.2)]
    around = bare[frame.area(x - SLOTS / 2 - _ASTRAY, y - 0.5 - _ASTRAY, x + SLOTS / 2 + _ASTRAY, y + 0.5 + _ASTRAY)]
    unlike = np.minimum(np.abs(around - np.median(inner, axis=(0, 1))).max(axis=2), _UNLIKE).astype(np.float32)
    fill = cv2.matchTemplate(unlike, np.ones((SCALE, SLOTS * SCALE), np.float32), cv2.TM_CCORR)
    # A pad smaller than its shape fills it equally well over a few pixels, so take the middle of those.
    down, right = np.argwhere(fill <= fill.min() + 0.05 * np.ptp(fill)).mean(axis=0) / SCALE - _ASTRAY
    return x + right, y - np.clip(down, -_ASTRAY / 2, _ASTRAY / 2)  # any further out would leave the top view


def _clipped_detail(top_view: Array) -> Array:
    grey = cv2.cvtColor(top_view, cv2.COLOR_BGR2GRAY)
    return np.clip(cv2.subtract(grey, cv2.blur(grey, (5, 5)), dtype=cv2.CV_32F), -3, 3)


def _palette(face: Array) -> list[Array]:
    """The pad's main colours: the middle one of each third of its pixels, from dark to light."""
    pixels = face.reshape(-1, 3)
    return [np.median(third, axis=0) for third in np.array_split(pixels[pixels.sum(axis=1).argsort()], 3)]
