"""The first look at a top view: what occupies each square of the grid and of a ring round it, and in what light."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import cv2
import numpy as np

from companion.photos import Array
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import SCALE, TopViewFrame, reduced
from companion.vision.squares.glare import board_veils, unveiled
from companion.vision.squares.light import colour_mixing, evened, overall_gain, square_gains, square_means
from companion.vision.squares.occupancy import BARE, PLAINLY, Occupancy, find_occupancy

_CONTEXT = np.ones((3, 3), np.uint8)  # the network judges a square by its neighbours too
_GRID_CELLS = (slice(SCALE // 4, -SCALE // 4),) * 2  # of the cells of the grid and its ring
_GLOW = 3.0  # log odds for a bare square where an LED is on, since a lit cell can look just like a blank tile
_VEILED = 0.1  # a veil on the board, as a share of white; taking off a fainter one does more harm than good
_SHIFTED, _DARK = 0.08, 30  # a change of colour that the network may not forgive, as a share of the light plus levels


class Survey(NamedTuple):
    """A top view with its light evened, and what occupies each of its squares."""

    top_view: Array  # in the bare board's light
    occupancy: Occupancy  # with poses in that top view's pixels


def place_of(square: str, grid: Grid) -> tuple[int, int]:
    """A square's row and column in a survey, whose first and last of each are the ring."""
    x, y = grid.centres[square]
    return grid.ranks - int(y), int(x) + 1


class Surveyor:
    """Surveys the top views of one board in turn, following changes of light and colour."""

    def __init__(self, bare: Array, grid: Grid) -> None:
        self._taught, self._frame = bare, TopViewFrame(grid)
        self.places = {square: place_of(square, grid) for square in grid.centres}
        self._area, self._taught_cells = self._frame.board(1), reduced(bare[self._frame.board(1)], 2)
        self._known = square_means(self._taught_cells)
        self.shape = self._known.shape[:2]
        self.forget()

    def forget(self) -> None:
        self.bare, self._mixing = self._taught, np.eye(3)  # the bare board is kept in the camera's present colours
        self._bare_cells = self._taught_cells
        self.last: Survey | None = None
        self.veiled = np.zeros(self.shape, bool)  # the squares that glare was last taken off

    def indices(self, squares: Iterable[str]) -> tuple[Array, Array]:
        """The rows and the columns of these squares in a survey."""
        rows, columns = np.array([self.places[square] for square in squares], int).reshape(-1, 2).T
        return rows, columns

    def mask(self, squares: Collection[str]) -> Array:
        """A mask of these squares. Any name that is not a square's, such as a pad's, is passed over."""
        mask = np.zeros(self.shape, bool)
        mask[self.indices(self.places.keys() & squares)] = True
        return mask

    def survey(self, top_view: Array, lit: Collection[str] = (), stale: Array | None = None) -> Survey:
        """Even the light and find what is occupied. `lit` squares have LEDs on; with `stale`, only those are redone."""
        area, glowing = self._area, self.mask(lit)
        gain = self._gain(cells := reduced(top_view[area], 2))
        occupancy = self._occupancy(top_view, gain, glowing, stale, self.last.occupancy if self.last else None)
        veils, colour = board_veils(cells, self._bare_cells, gain, _trust(occupancy, glowing))
        self.veiled = veiled = veils > _VEILED
        if veiled.any():
            top_view = top_view.copy()  # it keeps the camera's light, since a gain would burn the glare out
            left, top, width, height = cv2.boundingRect(cv2.dilate(veiled.view(np.uint8), _CONTEXT))
            part = top_view[area][top * SCALE : (top + height) * SCALE, left * SCALE : (left + width) * SCALE]
            part[:] = unveiled(part, veils[top : top + height, left : left + width], colour)
            gain = self._gain(cells := reduced(top_view[area], 2))
            occupancy = self._occupancy(top_view, gain, glowing, veiled if stale is None else veiled & stale, occupancy)
        means, trust = square_means(cells), _trust(occupancy, glowing)
        gains = square_gains(means, self._known, trust)
        shifted = self._recolour(colour_mixing(self._known, means * gains, trust))
        if (doubted := shifted & (occupancy.odds[..., BARE] < PLAINLY)).any():
            occupancy = self._occupancy(top_view, self._gain(cells), glowing, doubted, occupancy)
        # The margin takes the light of the ring. It is not a whole number of squares, but is one of quarters.
        down, across = (side.start * 4 // SCALE for side in area)
        light = cv2.copyMakeBorder(
            cv2.resize(gains, None, fx=4, fy=4), down, down, across, across, cv2.BORDER_REPLICATE
        )
        # A survey that follows on from the last takes over its memory too, which keeps the heap from splitting up.
        spare = self.last.top_view if self.last and stale is not None else None
        self.last = Survey(evened(top_view, light, spare), occupancy)
        return self.last

    def _recolour(self, mixing: Array) -> Array:
        """Give the bare board the camera's present colours if they have shifted. Returns the squares that have."""
        shifts = np.abs(self._known @ (mixing - self._mixing).T).max(axis=2) / (self._known.max(axis=2) + _DARK)
        shifted = _without_ring(shifts > _SHIFTED)
        if shifted.any():
            self.bare, self._mixing = cv2.transform(self._taught, mixing), mixing
            self._bare_cells = reduced(self.bare[self._area], 2)
        return shifted

    def gain(self, top_view: Array) -> Array:
        """What brings each of its channels into the bare board's light."""
        return self._gain(reduced(top_view[self._area], 2))

    def _gain(self, cells: Array) -> Array:
        return overall_gain(cells[_GRID_CELLS], self._bare_cells[_GRID_CELLS])

    def _occupancy(
        self, top_view: Array, gain: Array, glowing: Array, stale: Array | None, last: Occupancy | None
    ) -> Occupancy:
        if last is None or stale is None:
            return self._in_box(top_view, gain, glowing, (0, 0, self.shape[1], self.shape[0]))
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(stale.astype(np.uint8), _CONTEXT))
        for label, (left, top, width, height, _) in enumerate(boxes[1:].tolist(), 1):
            part = slice(top, top + height), slice(left, left + width)
            own = stale[part] & (labels[part] == label)
            found = self._in_box(top_view, gain, glowing, (left, top, width, height))
            for kept, new in zip(last, found, strict=True):
                kept[part][own] = new[own]
        return last

    def _in_box(self, top_view: Array, gain: Array, glowing: Array, box: tuple[int, int, int, int]) -> Occupancy:
        """The occupancy of a box of squares, given as its left, top, width and height."""
        favour = _GLOW * glowing[box[1] : box[1] + box[3], box[0] : box[0] + box[2]]
        (left, top, width, height), (rows, columns) = np.array(box) * SCALE, self._area
        left, top = left + columns.start, top + rows.start
        part = slice(top, top + height), slice(left, left + width)
        found = find_occupancy(top_view[part], self.bare[part], gain, favour)
        return found._replace(poses=found.poses + np.array([left, top, 0, 0]))


def _trust(occupancy: Occupancy, glowing: Array) -> Array:
    """How far each square of the grid shows the bare board in the room's light."""
    return _without_ring(np.exp(occupancy.odds[..., BARE]) * ~glowing)


def _without_ring(squares: Array) -> Array:
    inner = np.zeros_like(squares)
    inner[1:-1, 1:-1] = squares[1:-1, 1:-1]
    return inner
