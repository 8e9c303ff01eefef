"""Arms. Whatever their colour, they are thick, they are new, and they come in from outside the view."""

import cv2
import numpy as np

from calibration.evidence import BareBoard, lines_of
from calibration.photos import Array, size_of, strongest
from calibration.view import SCALE
from companion.vision.cells import CELL, in_cells

_SQUARE = SCALE // CELL
_CHANGED = 14
_BOLD, _TELLING, _FADED, _SMOOTH = 6, 0.5, 0.3, 0.55
_SMALLEST = 1.5 * _SQUARE**2
_ROUND = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))
_GAP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


class ArmFinder:
    def __init__(self, bare: BareBoard) -> None:
        self._bare, self._lines = in_cells(bare.soft), np.clip(bare.lines, -_BOLD, _BOLD)
        self._energy = in_cells(self._lines * self._lines)
        self.forget()

    def forget(self) -> None:
        self._table = self._bare.copy()  # as last seen with no arm over it

    def veils(self, soft: Array, free: Array) -> Array:
        """The cells round which the board's lines have gone. This finds a hand of the board's own colour."""
        seen = np.clip(lines_of(soft), -_BOLD, _BOLD)
        shown, busy, expected = (
            cv2.blur(cells * free, (_SQUARE + 1,) * 2)
            for cells in (in_cells(self._lines * seen), in_cells(seen * seen), self._energy)
        )
        telling = expected > _TELLING
        kept = shown / np.maximum(expected, _TELLING)
        focus = np.percentile(kept[telling][::7], 75) if telling.any() else 1  # blur fades all the lines alike
        # Lines that lie a little to one side, as on a warped board, match no better but are still there.
        return np.asarray(telling & (kept < _FADED * min(focus, 1)) & (busy < _SMOOTH * expected))

    def intruders(self, cells: Array, veils: Array, free: Array, visible: Array) -> Array:
        """A label for each cell, 0 or that of a large new shape that reaches the view's edge: an arm, or a shadow."""
        new = np.minimum(*(strongest(cv2.absdiff(cells, known)) for known in (self._table, self._bare))) > _CHANGED
        inside: Array = cv2.resize(visible, size_of(cells), interpolation=cv2.INTER_NEAREST)
        solid = cv2.morphologyEx((new | veils).astype(np.uint8) & inside & free, cv2.MORPH_CLOSE, _GAP)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(solid, cv2.MORPH_OPEN, _ROUND))
        rim = cv2.erode(inside, _GAP, borderType=cv2.BORDER_CONSTANT, borderValue=0) == 0
        reaches = np.bincount(labels[rim], minlength=len(stats)) > 0
        return np.asarray(labels * np.isin(labels, np.flatnonzero(reaches & (stats[:, cv2.CC_STAT_AREA] > _SMALLEST))))

    def remember(self, cells: Array, covered: Array) -> None:
        """Take all that is not covered as the table's own."""
        cv2.copyTo(cells, (~covered).astype(np.uint8), self._table)
