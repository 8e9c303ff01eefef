"""Whether a square still shows the bare board. Light changes its colour, but only an object adds or hides edges."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.matching import softened
from calibration.photos import Array, strongest
from calibration.view import SCALE

_SIDE = SCALE + 8
_NOISE = 2.5
_TINTED, _EDGED, _LINED = 20.0, 0.45, 0.25


class Evidence(NamedTuple):
    """One entry for each square."""

    tinted: Array  # its middle has another colour
    marked: Array  # its middle has new edges
    fringed: Array  # there are new edges anywhere on it
    lined: Array  # the board's own lines and print show in it and round it
    unlined: Array  # they should show, and do not


def _box(share: float) -> Array:
    inside = np.abs(np.arange(_SIDE) - (_SIDE - 1) / 2) < share * SCALE / 2
    return np.outer(inside, inside).astype(np.float32).ravel()


_CORE, _MIDDLE, _WHOLE, _BORDERED = map(_box, (0.4, 0.62, 0.94, 1.12))
_SUM = np.ones((1, 3), np.float32)


class BareBoard:
    def __init__(self, view: Array) -> None:
        self.soft = softened(view)
        self._fine = fine_detail(self.soft)
        self._allowed = 1.3 * cv2.dilate(strongest(np.abs(self._fine)), np.ones((5, 5), np.uint8)) + _NOISE

    def weigh(self, soft: Array, centres: Array, free: Array) -> Evidence:
        """The evidence at each centre of a softened view, from the pixels where `free` is 1."""
        corners = np.rint(centres - (_SIDE - 1) / 2).astype(int).tolist()

        def stack(picture: Array) -> Array:
            return np.concatenate([picture[y : y + _SIDE, x : x + _SIDE] for x, y in corners])

        seen, board, usable = stack(soft), stack(self._fine), stack(free).reshape(len(corners), -1).astype(np.float32)

        def total(values: Array, box: Array) -> Array:
            return np.asarray((values.reshape(usable.shape) * usable) @ box)

        def mean(values: Array, box: Array) -> Array:
            return np.asarray(total(values, box) / (usable @ box + 0.15 * box.sum()))

        fine = fine_detail(seen)
        extra = np.maximum(strongest(np.abs(fine)) - stack(self._allowed), 0)
        expected = total(cv2.transform(board * board, _SUM), _BORDERED)
        shown = total(cv2.transform(board * fine, _SUM), _BORDERED) / (expected + 1)
        telling = expected > 1500
        return Evidence(
            tinted=mean(strongest(cv2.absdiff(seen, stack(self.soft))), _CORE) > _TINTED,
            marked=mean(extra, _MIDDLE) > _EDGED,
            fringed=mean(extra, _WHOLE) > _EDGED / 2,
            lined=telling & (shown > _LINED),
            unlined=telling & (shown <= _LINED),
        )


def fine_detail(soft: Array) -> Array:
    return cv2.subtract(soft, cv2.blur(soft, (5, 5)))
