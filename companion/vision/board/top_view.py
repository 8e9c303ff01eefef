"""The top view: the grid and a margin round it as seen from straight above, with north at the top."""

from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from companion.photos import Array
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid

SCALE = 32  # pixels to a square
MARGIN = (2.5, 1.75)  # squares beyond the grid to the west and east, and to the south and north
_MESH = 8  # the map is exact every so many pixels, and straight in between


@dataclass(frozen=True)
class TopViewFrame:
    """Converts between grid units and the top view's pixels."""

    grid: Grid

    @property
    def size(self) -> tuple[int, int]:
        return round((self.grid.files + 2 * MARGIN[0]) * SCALE), round((self.grid.ranks + 2 * MARGIN[1]) * SCALE)

    @property
    def from_grid(self) -> Array:
        """The matrix from grid units to top-view pixels."""
        top = (self.grid.ranks + MARGIN[1]) * SCALE
        return np.array([[SCALE, 0, MARGIN[0] * SCALE - 0.5], [0, -SCALE, top - 0.5], [0, 0, 1]])

    def to_top_view(self, points: ArrayLike) -> Array:
        return np.asarray(np.asarray(points, float) * (SCALE, -SCALE) + self.from_grid[:2, 2])

    def to_grid(self, pixels: ArrayLike) -> Array:
        return np.asarray((np.asarray(pixels, float) - self.from_grid[:2, 2]) / (SCALE, -SCALE))

    @property
    def centres(self) -> Array:
        """The middle of every square, in the grid's order."""
        return self.to_top_view(list(self.grid.centres.values()))

    def area(self, west: float, south: float, east: float, north: float) -> tuple[slice, slice]:
        """The rows and columns of a box given in grid units."""
        (left, top), (right, bottom) = np.rint(self.to_top_view([(west, north), (east, south)]) + 0.5).astype(int)
        return slice(max(top, 0), bottom), slice(max(left, 0), right)

    def square(self, name: str) -> tuple[slice, slice]:
        x, y = self.grid.centres[name]
        return self.area(x - 0.5, y - 0.5, x + 0.5, y + 0.5)

    @cache  # noqa: B019 - a program has a frame or two
    def board(self, border: float = 0) -> tuple[slice, slice]:
        return self.area(-border, -border, self.grid.files + border, self.grid.ranks + border)


class Rectifier:
    """Makes top views from the pictures of one camera position."""

    def __init__(self, geometry: Geometry, grid: Grid) -> None:
        self.geometry, self.frame = geometry, TopViewFrame(grid)
        width, height = self.frame.size
        columns, rows = (np.arange(-1, side // _MESH + 1) * _MESH + (_MESH - 1) / 2 for side in (width, height))
        mesh = geometry.to_picture(self.frame.to_grid(np.stack(np.meshgrid(columns, rows), axis=-1)))
        inside = ((mesh >= 0) & (mesh <= np.array(geometry.picture_size) - 1)).all(axis=-1)[1:-1, 1:-1]
        self.visible: Array = cv2.resize(inside.astype(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST)
        # Sampling far fewer pixels than the picture has would alias, so a large picture is shrunk first.
        step = np.linalg.norm(np.diff(mesh[len(mesh) // 2], axis=0), axis=-1)
        self._shrink = max(1, int(np.median(step) / _MESH / 1.1))
        self._mesh = ((mesh + 0.5) / self._shrink - 0.5).astype(np.float32)

    def __call__(self, picture: Array) -> Array:
        if self._shrink > 1:
            picture = cv2.resize(picture, None, fx=1 / self._shrink, fy=1 / self._shrink, interpolation=cv2.INTER_AREA)
        return cv2.remap(picture, *self._maps(), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    @lru_cache(maxsize=1)  # noqa: B019 - the maps are large, and a search holds several rectifiers but uses one at a time
    def _maps(self) -> tuple[Array, Array]:
        Rectifier._maps.cache_clear()  # first, so that two are never held at once
        places = cv2.resize(self._mesh, None, fx=_MESH, fy=_MESH)[_MESH:-_MESH, _MESH:-_MESH]
        return cv2.convertMaps(places, np.empty(0, np.float32), cv2.CV_16SC2)


def softened(top_view: Array) -> Array:
    """The top view slightly blurred for comparing, so that focus and a fraction of a pixel matter less."""
    return cv2.GaussianBlur(top_view, (3, 3), 0.6)


def reduced(top_view: Array, halvings: int) -> Array:
    """Shrink by a power of two. OpenCV halves a picture several times faster than it scales by any other factor."""
    for _ in range(halvings):
        top_view = cv2.resize(top_view, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return top_view


def cut_patches(top_view: Array, poses: Array, side: int) -> Array:
    """A square patch for each pose (x, y, clockwise angle in radians, zoom), turned upright."""
    if not len(poses):
        return np.zeros((0, side, side, *top_view.shape[2:]), top_view.dtype)
    x, y, angle, zoom = poses.T
    cos, sin = zoom * np.cos(angle), zoom * np.sin(angle)
    columns, rows = (np.array(terms, np.float32).T @ _lattice(side) for terms in ((x, cos, -sin), (y, sin, cos)))
    patches = cv2.remap(top_view, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return patches.reshape(len(poses), side, side, *top_view.shape[2:])


@cache
def _lattice(side: int) -> Array:
    """For every pixel of a patch: 1, and its steps right and down from the middle."""
    down, right = np.indices((side, side), np.float32).reshape(2, -1) - (side - 1) / 2
    return np.array([np.ones_like(right), right, down])


def upright(centres: ArrayLike) -> Array:
    """Unturned poses at these top-view pixels."""
    points = np.asarray(centres, float).reshape(-1, 2)
    return np.column_stack([points, np.zeros(len(points)), np.ones(len(points))])
