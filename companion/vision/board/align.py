"""Lining a picture up with the bare board, from a start that is within a few squares and degrees of the truth."""

from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from companion.photos import Array, size_of, strongest
from companion.vision.board.geometry import project
from companion.vision.board.top_view import SCALE, Rectifier, TopViewFrame, cut_patches, reduced, upright

_SKETCH = 4  # the wide search works on a top view shrunk this many times
_REACH = 4 * SCALE // _SKETCH  # and looks up to four squares away
# A plain grid fits almost as well a square away, so the nearer shift is preferred, by a twentieth for each square.
_NEARNESS = 1 - np.hypot(*np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1]) * _SKETCH / SCALE / 20
_TURNS = (0, -3, 3, -6, 6, -9, 9, -12, 12, -16, 16, -20, 20)  # degrees
_WINDOW = 11  # pixels round a crossing that are tracked, at half the top view's scale: two thirds of a square
_SHARPER = 4  # times: squares' middles may hold print, so they are tracked only if the corners have next to none
_ALIKE = 0.4  # the correlation at which a window shows its crossing, and not a piece or a hand
_AGREEING = 1.5  # top-view pixels within which crossings agree on a move; boards warp and lenses differ by as much
_STILL = 1.0  # top-view pixels: a smaller move is not worth a new top view
_MOST_PASSES = 4  # each finds crossings further from where the start was right
_FIRM, _FOUND = 0.4, 0.2  # shares of the crossings in view that agree: enough to stop looking, and the least of use
_SAME = 0.6  # the likeness that shows a board to be in its place even when pieces hide all its crossings
_STEADY = 0.9  # a slip of a whole square leaves less than this share of the likeness
_BOLD = 0.07  # the contrast beyond which a feature counts no more
_CELLS = SCALE // _SKETCH  # sketch pixels to a square
# The crossings fit just as well a whole square away, so a fit is weighed against each of these slips, right and down.
_SLIPS = [slip for slip in product((-1, 0, 1), repeat=2) if any(slip)]
_SURE = 2.5  # standard errors by which the print must favour one place over another; chance seldom gives as many
_CLEARLY = 0.08  # the likeness by which another way round must win, as many boards look alike all ways


class BoardFit(NamedTuple):
    """Where the board was found in one picture, and how well it fits."""

    rectify: Rectifier
    top_view: Array
    sketch: Array  # of the grid and its ring
    share: float  # of the crossings in view that lie where they should
    likeness: float  # of the board's larger features, which unlike its crossings do not repeat
    leads: Array  # standard errors by which those features favour this place over each of the slips
    stayed: bool  # it is within half a square of where it was expected

    @property
    def firm(self) -> bool:
        return self.found and self.share >= _FIRM

    @property
    def found(self) -> bool:
        """Whether the place is sure. A board that seems to have moved must prove it; one that has not need not."""
        seen = self.share >= _FOUND or (self.stayed and self.likeness > _SAME)
        return seen and bool(self.leads.min() > (-_SURE if self.stayed else _SURE))


class BoardAligner:
    """Lines pictures up with the bare board by its grid's crossings, which outvote pieces, hands and light."""

    def __init__(self, bare: Array, taken_by: Rectifier) -> None:
        self._frame, self._detail = taken_by.frame, _detail(bare)
        self._crossings = _crossings(bare, self._frame)
        self._patches = _unit_patches(self._detail, _halved(self._crossings))
        self._area = tuple(slice(side.start // _SKETCH, side.stop // _SKETCH) for side in self._frame.board(1))
        sketch, known = _sketch(bare), taken_by.visible[::_SKETCH, ::_SKETCH]
        self._sketch = sketch[self._area].copy()
        # What repeats from square to square cancels here, which leaves only the print that tells the places apart.
        telling = [(sketch - _slipped(sketch, slip)) * (known & _slipped(known, slip))[..., None] for slip in _SLIPS]
        self._telling = np.stack([self._by_square(each) for each in telling], axis=1)

    def follow(self, picture: Array, last: Rectifier, likeness: float) -> BoardFit | None:
        """Track a board that has barely moved since the last picture, which is quick; None if it has moved more."""
        fit = self._tracked(picture, last, last(picture), last)
        return fit if fit.firm and fit.likeness > _STEADY * likeness else None

    def search(self, picture: Array, start: Rectifier) -> BoardFit:
        """The best fit near the start, which may be none that is `found`."""
        top_view = start(picture)
        best = self._tracked(picture, start, top_view, start)
        if best.rectify is start and best.firm and best.likeness > _SAME and best.leads.min() > _SURE:  # as is usual
            return self._right_way_round(picture, best)
        sketch, fits = _sketch(top_view), []
        for turns in (_TURNS[:1], _TURNS[1:]):
            _, move = max((self._best_shift(sketch, turn) for turn in turns), key=lambda pair: pair[0])
            rough = start if np.allclose(move, np.eye(3)) else self._moved(start, move)
            fits.append(self._tracked(picture, rough, top_view if rough is start else rough(picture), start))
            if fits[-1].firm:
                break
        best = max(fits, key=lambda fit: (fit.found, fit.share))
        if best.share < _FOUND:
            return best
        best = self._right_way_round(picture, best)
        for _ in range(_MOST_PASSES):
            if best.found or best.leads.min() > 0:
                break
            slipped = self._moved(best.rectify, _shift(np.array(_SLIPS[best.leads.argmin()]) * SCALE))
            best = self._tracked(picture, slipped, slipped(picture), start)
        return best

    def _best_shift(self, sketch: Array, turn: float) -> tuple[float, Array]:
        """For one turn: the likeness at the best shift, and the move in top-view pixels."""
        origin, size = np.array([side.start for side in self._area[::-1]]), np.array(self._sketch.shape[1::-1])
        move = np.vstack([cv2.getRotationMatrix2D(tuple(origin + (size - 1) / 2), turn, 1), (0, 0, 1)])
        window, flags = move @ _shift(origin - _REACH), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        around = cv2.warpAffine(sketch, window[:2], (size + 2 * _REACH).tolist(), flags=flags)
        _, likeness, _, place = cv2.minMaxLoc(cv2.matchTemplate(around, self._sketch, cv2.TM_CCORR) * _NEARNESS)
        to_top_view = _shift(np.full(2, (_SKETCH - 1) / 2)) @ np.diag([_SKETCH, _SKETCH, 1])
        return likeness, to_top_view @ move @ _shift(np.array(place) - _REACH) @ np.linalg.inv(to_top_view)

    def _tracked(self, picture: Array, rectify: Rectifier, top_view: Array, expected: Rectifier) -> BoardFit:
        share = 0.0
        for _ in range(_MOST_PASSES):
            move, share = self._move_of_crossings(top_view, rectify.visible)
            if np.abs(project(move, self._crossings) - self._crossings).max() < _STILL:
                break
            rectify = self._moved(rectify, move)
            top_view = rectify(picture)
        sketch = _sketch(top_view)
        in_view, seen = cv2.copyTo(sketch, rectify.visible[::_SKETCH, ::_SKETCH]), sketch[self._area].copy()
        votes = (self._telling @ self._by_square(in_view)[..., None])[..., 0]  # of each square, on each slip
        leads = votes.sum(axis=0) / np.sqrt((votes**2).sum(axis=0) + 1e-9)
        stayed = rectify.geometry.squares_from(expected.geometry, self._frame.grid) < 0.5
        likeness = _correlation(seen, self._sketch)
        return BoardFit(rectify, top_view, seen, share, likeness, leads, stayed)

    def _by_square(self, sketch: Array) -> Array:
        """A row of values for each square of the grid and its ring."""
        part = sketch[self._area]
        return part.reshape(len(part) // _CELLS, _CELLS, -1, 3 * _CELLS).swapaxes(1, 2).reshape(-1, 3 * _CELLS**2)

    def _move_of_crossings(self, top_view: Array, visible: Array) -> tuple[Array, float]:
        """The move that most crossings agree on, and their share."""
        detail, starts = _detail(top_view), _halved(self._crossings)
        stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.05
        ends, tracked, _ = cv2.calcOpticalFlowPyrLK(
            self._detail, detail, starts, starts.copy(), winSize=(_WINDOW, _WINDOW), maxLevel=0, criteria=stop
        )
        # The tracker also reports success where there is nothing to see, as under a lens cap.
        kept = (tracked.ravel() > 0) & ((self._patches * _unit_patches(detail, ends)).sum(axis=1) > _ALIKE)
        if kept.sum() < 6:
            return np.eye(3), 0.0
        known, seen = self._crossings[kept], ends[kept] * 2 + 0.5
        move, agree = cv2.findHomography(known, seen, cv2.RANSAC, _AGREEING, maxIters=200)
        if move is None or not np.abs(project(move, self._crossings) - self._crossings).max() < SCALE:
            return np.eye(3), 0.0
        columns, rows = self._crossings.astype(int).T
        return move, float(agree.sum() / max(visible[rows, columns].sum(), len(kept) / 2))

    def _right_way_round(self, picture: Array, fit: BoardFit) -> BoardFit:
        """Turn or mirror the fit if the board's print then matches clearly better. The grid alone fits every way."""
        grid, ways = self._frame.grid, []
        corners = np.array(grid.corners, np.float32)[[[3, 2], [0, 1]]]  # as they lie in the top view
        for sketch, places in ((fit.sketch, corners), (cv2.transpose(fit.sketch), cv2.transpose(corners))):
            for _ in range(4):
                if sketch.shape == fit.sketch.shape:
                    ways.append((_correlation(sketch, self._sketch), places.reshape(4, 2)))
                sketch, places = (cv2.rotate(it, cv2.ROTATE_90_COUNTERCLOCKWISE) for it in (sketch, places))
        likeness, places = max(ways, key=lambda way: way[0])
        if likeness < ways[0][0] + _CLEARLY:
            return fit
        turned = Rectifier(fit.rectify.geometry.moved(cv2.getPerspectiveTransform(ways[0][1], places)), grid)
        return self._tracked(picture, turned, turned(picture), turned)

    def _moved(self, rectify: Rectifier, move: Array) -> Rectifier:
        from_grid = self._frame.from_grid
        return Rectifier(rectify.geometry.moved(np.linalg.inv(from_grid) @ move @ from_grid), self._frame.grid)


def _crossings(bare: Array, frame: TopViewFrame) -> Array:
    """Where the printed lines cross: at the squares' corners, or at their middles if pieces stand on the crossings."""
    corners = frame.to_top_view(list(product(range(frame.grid.files + 1), range(frame.grid.ranks + 1))))
    sharpness = cv2.cornerMinEigenVal(cv2.cvtColor(bare, cv2.COLOR_BGR2GRAY), _WINDOW)
    at_corners, at_middles = (np.median(cut_patches(sharpness, upright(it), 1)) for it in (corners, frame.centres))
    return frame.centres if at_middles > _SHARPER * at_corners else corners


def _shift(offset: Array) -> Array:
    return np.array([[1, 0, offset[0]], [0, 1, offset[1]], [0, 0, 1]], float)


def _slipped(sketch: Array, slip: tuple[int, ...]) -> Array:
    return cv2.warpAffine(sketch, _shift(np.array(slip) * _CELLS)[:2], size_of(sketch), flags=cv2.INTER_NEAREST)


def _halved(pixels: Array) -> Array:
    return ((pixels - 0.5) / 2).astype(np.float32)


def _detail(top_view: Array) -> Array:
    """Fine lines at half scale and at an even contrast, whatever the light."""
    grey = cv2.cvtColor(reduced(top_view, 1), cv2.COLOR_BGR2GRAY).astype(np.int16) * np.int16(16)
    fine = cv2.subtract(cv2.GaussianBlur(grey, (3, 3), 0), cv2.blur(grey, (7, 7)))
    return cv2.add(cv2.divide(fine, cv2.blur(np.abs(fine), (9, 9)) + np.int16(8), scale=25), 128, dtype=cv2.CV_8U)


def _unit_patches(detail: Array, centres: Array) -> Array:
    patches = cut_patches(detail, upright(centres), _WINDOW - 2).reshape(len(centres), -1) - np.float32(128)
    return np.asarray(patches / (np.linalg.norm(patches, axis=1, keepdims=True) + 1))


def _sketch(top_view: Array) -> Array:
    """The board's larger features in colour, clipped so that bold pieces count no more than pale print."""
    cells = cv2.GaussianBlur(reduced(top_view, 2).astype(np.float32), (3, 3), 0)
    around = cv2.blur(cells, (9, 9))
    # Against the strongest channel, since on a board of one strong colour the others are mostly noise.
    return np.asarray(np.clip((cells - around) / cv2.merge([strongest(around) + 10] * 3), -_BOLD, _BOLD))


def _correlation(first: Array, second: Array) -> float:
    return float(np.vdot(first, second) / np.sqrt(np.vdot(first, first) * np.vdot(second, second) + 1e-9))
