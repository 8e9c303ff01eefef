"""Where the grid lies in the camera's picture: a perspective map followed by the lens's radial distortion."""

import re
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from companion.errors import BadInput
from companion.photos import Array
from companion.vision.board.grid import Grid


@dataclass(frozen=True, eq=False)
class Geometry:
    picture_size: tuple[int, int]
    homography: Array  # grid units to the pixels of an ideal lens
    distortion: float = 0.0  # how far the picture's corner is pushed out, as a share of its radius; barrel is negative

    @classmethod
    def from_corners(cls, picture_size: tuple[int, int], corners: ArrayLike, grid: Grid, distortion: float = 0) -> Self:
        ideal = cls(picture_size, np.eye(3), distortion).undistort(corners)
        homography = cv2.getPerspectiveTransform(np.array(grid.corners, np.float32), ideal.astype(np.float32))
        return cls(picture_size, homography, distortion)

    def to_picture(self, points: ArrayLike) -> Array:
        return self.distort(project(self.homography, points))

    def to_grid(self, pixels: ArrayLike) -> Array:
        return project(np.linalg.inv(self.homography), self.undistort(pixels))

    def distort(self, ideal: ArrayLike) -> Array:
        offset = np.asarray(ideal, float) - self._centre
        return np.asarray(self._centre + offset * self._stretch(offset))

    def undistort(self, pixels: ArrayLike) -> Array:
        seen = offset = np.asarray(pixels, float) - self._centre
        for _ in range(10):
            offset = seen / self._stretch(offset)
        return np.asarray(self._centre + offset)

    def moved(self, grid_to_grid: Array) -> Self:
        """The geometry of a board whose point p now lies where `grid_to_grid` of p lay."""
        return replace(self, homography=self.homography @ grid_to_grid)

    def squares_from(self, other: "Geometry", grid: Grid) -> float:
        """How far the grid's corners are from where another geometry of the same camera has them."""
        moved = project(np.linalg.solve(other.homography, self.homography), grid.corners)
        return float(np.abs(moved - grid.corners).max())

    def square_sizes(self, grid: Grid) -> Array:
        """The shorter side of every square, in pixels."""
        centres = np.array(list(grid.centres.values()))
        sides = [self.to_picture(centres + half) - self.to_picture(centres - half) for half in np.eye(2) / 2]
        return np.asarray(np.linalg.norm(sides, axis=-1).min(axis=0))

    @property
    def _centre(self) -> Array:
        return np.asarray((np.array(self.picture_size) - 1) / 2)

    def _stretch(self, offset: Array) -> Array:
        # Capped, or points far outside the picture would fold back into it.
        reach = np.minimum((offset**2).sum(axis=-1, keepdims=True) / (self._centre**2).sum(), 1.3)
        return np.asarray(1 + self.distortion * reach)


def project(homography: Array, points: ArrayLike) -> Array:
    mapped = np.asarray(points, float) @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def parse_corners(text: str, what: str) -> Array:
    """Four points typed as "x,y x,y x,y x,y"."""
    numbers = re.sub(r"[,;()\[\]]", " ", text).split()
    try:
        return np.array([float(number) for number in numbers]).reshape(4, 2)
    except ValueError:
        raise BadInput(f'The {what} are not four points. Give them in pixels, as "x,y x,y x,y x,y".') from None


def checked_corners(corners: ArrayLike, picture_size: tuple[int, int], what: str) -> Array:
    """The corners, if they go round an area of the picture."""
    points = np.asarray(corners, float)
    width, height = size = np.array(picture_size)
    if points.shape != (4, 2) or not (np.abs(points - size / 2) <= 0.6 * size).all():
        raise BadInput(f"The {what} are not four points in the {width} x {height} picture. Give its own pixels.")
    outline = points.astype(np.float32)
    if not cv2.isContourConvex(outline) or cv2.contourArea(outline) < 20 * 20:
        raise BadInput(f"The {what} do not enclose an area. Give four different corners, in order round the edge.")
    return points
