"""Finding the board again after it, or the camera, has been knocked."""

from itertools import product

import cv2
import numpy as np

from calibration.geometry import project
from calibration.grid import Grid
from calibration.photos import Array
from calibration.view import SCALE, Rectifier, ViewFrame, cut_patches, reduced, upright

_SKETCH = 4  # the wide search works on a view shrunk this many times
_REACH = 4 * SCALE // _SKETCH  # and looks up to four squares away
_TURNS = (0, -3, 3, -6, 6, -9, 9, -12, 12, -16, 16, -20, 20)  # degrees
_ZOOMS = ((1.0,), (0.94, 1.06), (0.88, 1.13))
_STILL = 0.5  # view pixels: a smaller move is not worth a new view
_WARP = 3  # view pixels
_ALIKE = 0.3
_FIRM, _FOUND = 0.55, 0.25  # shares of the grid's crossings that agree on one move


class Registrar:
    """Lines pictures up with the bare board. Tiles, hands and changes of light are outvoted."""

    def __init__(self, bare: Array, grid: Grid) -> None:
        self._frame = ViewFrame(grid)
        self._detail = _detail(bare)
        crossings = list(product(range(grid.files + 1), range(grid.ranks + 1)))
        self._crossings = self._frame.to_view(crossings).astype(np.float32)
        self._patches = _unit_patches(self._detail, self._crossings)
        rows, columns = (slice(side.start // _SKETCH, side.stop // _SKETCH) for side in self._frame.board(1))
        self._sketch, self._origin = _sketch(bare)[rows, columns], np.array([columns.start, rows.start])

    def locate(self, picture: Array, last: Rectifier, view: Array | None = None) -> tuple[Rectifier, Array] | None:
        """The rectifier that fits the picture (`last` if nothing moved) and its view; None if the board is not seen."""
        view = last(picture) if view is None else view
        sketch = _sketch(view)
        best = self._confirmed(picture, last, view, (11,), sketch)
        tried = self._search(sketch, 0, 1)[0] if 0 < best[0] < _FIRM else -np.inf
        for zooms in _ZOOMS:
            if best[0] >= _FIRM:
                break
            found = (self._search(sketch, turn, zoom) for turn in _TURNS for zoom in zooms)
            likeness, move = max(found, key=lambda pair: pair[0])
            if likeness > tried:
                tried, rough = likeness, self._moved(last, move)
                best = max(best, self._confirmed(picture, rough, rough(picture), (31, 21, 11)), key=lambda it: it[0])
        return best[1:] if best[0] >= _FOUND else None

    def _confirmed(
        self, picture: Array, start: Rectifier, view: Array, windows: tuple[int, ...], sketch: Array | None = None
    ) -> tuple[float, Rectifier, Array]:
        """A grid matches itself a whole square away, so a fit counts only if the board's larger features agree too."""
        share, rectify, settled = self._settle(picture, start, view, windows)
        _, move = self._search(_sketch(settled) if sketch is None else sketch, 0, 1)
        return share if np.abs(move[:2, 2]).max() < SCALE / 4 else 0.0, rectify, settled

    def _search(self, sketch: Array, turn: float, zoom: float) -> tuple[float, Array]:
        """The best shift for one turn and zoom: its likeness, and the move in view pixels."""
        middle = self._origin + (np.array(self._sketch.shape[1::-1]) - 1) / 2
        move = np.vstack([cv2.getRotationMatrix2D(tuple(middle), turn, zoom), (0, 0, 1)])
        window = move @ _shift(self._origin - _REACH)
        size = self._sketch.shape[1] + 2 * _REACH, self._sketch.shape[0] + 2 * _REACH
        around = cv2.warpAffine(sketch, window[:2], size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        _, likeness, _, place = cv2.minMaxLoc(cv2.matchTemplate(around, self._sketch, cv2.TM_CCORR))
        to_view = _shift(np.full(2, (_SKETCH - 1) / 2)) @ np.diag([_SKETCH, _SKETCH, 1])
        return likeness, to_view @ move @ _shift(np.array(place) - _REACH) @ np.linalg.inv(to_view)

    def _settle(
        self, picture: Array, rectify: Rectifier, view: Array, windows: tuple[int, ...]
    ) -> tuple[float, Rectifier, Array]:
        """Follow the crossings from a close start, in ever smaller windows. Returns the share that agree."""
        share = 0.0
        for window in windows:
            detail = _detail(view)
            seen, tracked, _ = cv2.calcOpticalFlowPyrLK(
                self._detail,
                detail,
                self._crossings,
                self._crossings.copy(),
                winSize=(window, window),
                maxLevel=int(window > 21),
                criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03),
            )
            # The tracker also reports success where there is nothing to see, as under a lens cap.
            alike = (self._patches * _unit_patches(detail, seen)).sum(axis=1) > _ALIKE
            kept = (tracked.ravel() > 0) & alike
            if kept.sum() < 6:
                return 0.0, rectify, view
            move, agree = cv2.findHomography(self._crossings[kept], seen[kept], cv2.RANSAC, window / 10, maxIters=200)
            drift = np.inf if move is None else np.abs(project(move, self._crossings) - self._crossings).max()
            if not drift < SCALE or agree.sum() < 6:
                return 0.0, rectify, view
            # Boards warp and lenses differ, so the last word goes to all the crossings that lie near.
            near = np.linalg.norm(project(move, self._crossings) - seen, axis=1) < _WARP
            move = cv2.findHomography(self._crossings[kept & near], seen[kept & near])[0]
            share = float(agree.sum() / len(kept))
            if move is not None and np.abs(project(move, self._crossings) - self._crossings).max() > _STILL:
                rectify = self._moved(rectify, move)
                view = rectify(picture)
        return share, rectify, view

    def _moved(self, rectify: Rectifier, move: Array) -> Rectifier:
        from_grid = self._frame.from_grid
        return Rectifier(rectify.geometry.moved(np.linalg.inv(from_grid) @ move @ from_grid), self._frame.grid)


def _shift(offset: Array) -> Array:
    return np.array([[1, 0, offset[0]], [0, 1, offset[1]], [0, 0, 1]], float)


def _detail(view: Array) -> Array:
    """Fine lines at an even contrast, whatever the light."""
    grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY).astype(np.int16) * np.int16(16)
    fine = cv2.subtract(cv2.blur(grey, (3, 3)), cv2.blur(grey, (9, 9)))
    even = cv2.divide(fine, cv2.blur(np.abs(fine), (15, 15)) + np.int16(8), scale=25)
    return np.asarray(np.clip(even + np.int16(128), 0, 255), np.uint8)


def _unit_patches(detail: Array, centres: Array) -> Array:
    patches = cut_patches(detail, upright(centres), 11).reshape(len(centres), -1) - np.float32(128)
    return np.asarray(patches / (np.linalg.norm(patches, axis=1, keepdims=True) + 1))


def _sketch(view: Array) -> Array:
    """The board's larger features in colour, clipped so that bold tiles count no more than pale print."""
    logs = cv2.GaussianBlur(np.log(reduced(view, 2).astype(np.float32) + 10), (0, 0), 0.7)
    return np.asarray(np.clip(logs - cv2.blur(logs, (9, 9)), -0.1, 0.1))
