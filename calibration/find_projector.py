"""Finds where a projector's pixels fall, from one flash of markers and then of their negative.

The sign of the difference between the two is the pattern alone, whatever the print, the tiles and the room's light.
Frames are paired until some show it, so the delay between projector and camera need not be known, and is measured.
"""

import math
from collections import deque
from functools import cache, lru_cache, partial
from typing import NamedTuple

import cv2
import numpy as np

from companion.art import Box, Drawing, fill
from companion.art.paint import paint
from companion.photos import Array, strongest
from companion.vision.board.geometry import Geometry, project
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import Rectifier, reduced
from companion.vision.own_light import contrast_of

Size = tuple[int, int]

_LONGEST_LAG = 2.5  # seconds from a slide to the frame that shows it; a phone's stream takes one or two
_SLACK = 0.35  # seconds by which that delay may vary
_CELLS = 8  # across a marker with its white border
_MOST_ALONG = 2.2  # times as many markers along a picture as across it, which keeps them within the dictionary
_FEWEST_CORNERS, _AGREEING = 16, 0.12  # that must agree on the beam's place, and within how many squares
_NOISE = 2  # levels
_THUMBNAIL, _BRIGHTER, _DAZZLING = (64, 48), 12, 0.015  # pixels; levels; the share of them that four squares fill
_SHADES = (0, 0, 0), (255, 255, 255)


class Flash(NamedTuple):
    rows: int  # of markers across the picture
    hold: float  # seconds for which each of the two patterns shows


# They are tried in turn: for a usual beam, a far wider or slower one, and a blurred one.
FLASHES = Flash(6, 0.5), Flash(10, 0.9), Flash(4, 1.3)


class Beam(NamedTuple):
    size: Size  # of the projector's picture
    from_camera: Array  # the pixels of the camera's ideal lens to the projector's
    lag: float  # seconds, at the most, for which a slide is seen after it has gone
    contrast: float  # the log of how much brighter it makes the board

    def from_grid(self, geometry: Geometry) -> Array:
        matrix = self.from_camera @ geometry.homography
        return np.asarray(matrix / matrix[2, 2])

    def reaches(self, geometry: Geometry, places: Array) -> Array:
        pixels = project(self.from_grid(geometry), places)
        return np.asarray(((pixels >= 0) & (pixels <= self.size)).all(axis=-1))


class BeamFinder:
    """One flash, which began at `t` with the table as in `picture`."""

    def __init__(self, size: Size, flash: Flash, t: float, picture: Array, geometry: Geometry, grid: Grid) -> None:
        self.size = size
        self.beam: Beam | None = None
        self.has_dazzled = False
        self.ends = t + 2 * flash.hold + _LONGEST_LAG  # from then on the camera cannot see it
        self._flash, self._began, self._rectify = flash, t, Rectifier(geometry, grid)
        self._before, self._seen = _thumbnail(picture), deque[tuple[float, Array]]()

    def drawing(self, t: float) -> Drawing:
        """What to project, in pixels."""
        step = (t - self._began) // self._flash.hold
        return _patterns(self.size, self._flash.rows)[step == 1] if step < 2 else []

    def see(self, t: float, picture: Array) -> bool:
        """Take a frame, and say whether the flash may be in it."""
        dazzled = bool((strongest(cv2.subtract(_thumbnail(picture), self._before)) > _BRIGHTER).mean() > _DAZZLING)
        self.has_dazzled |= dazzled
        if self.beam is None:
            self._seen.append((t, cv2.transform(self._rectify(picture), np.full((1, 3), 1 / 3))))
            since = t - self._flash.hold + 0.01  # a hair later, as a frame's time is not exact
            while len(self._seen) > 1 and self._seen[1][0] <= since:
                self._seen.popleft()
            if self._seen[0][0] <= since and (found := self._find(self._seen[0][1], self._seen[-1][1])):
                self.beam = Beam(self.size, found[0], since - self._began + _SLACK, found[1])
                self.ends = t + self.beam.lag
        return dazzled

    def _find(self, positive: Array, negative: Array) -> tuple[Array, float] | None:
        """The map from the camera's pixels to the projector's, and the beam's contrast."""
        difference = cv2.GaussianBlur(cv2.subtract(positive, negative, dtype=cv2.CV_32F), (3, 3), 0)
        strength = cv2.blur(np.abs(difference), (9, 9)) + _NOISE
        pattern = cv2.convertScaleAbs((difference / strength).clip(-1, 1), alpha=127, beta=128)
        fits = (self._fit(pattern, mirrored) for mirrored in (False, True))
        to_pixels, corners = max(fits, key=lambda fit: len(fit[1]))
        if len(corners) < _FEWEST_CORNERS:
            return None
        inside = cv2.fillConvexPoly(np.zeros_like(positive), cv2.convexHull(corners.astype(np.int32)), 1) > 0
        contrast = np.median(np.abs(contrast_of(positive[inside], negative[inside])))
        try:
            to_pixels = self._refined(to_pixels, pattern)
        except cv2.error:  # the two would not line up, so the markers were a chance likeness
            return None
        return to_pixels @ np.linalg.inv(self._rectify.geometry.homography), float(contrast)

    def _refined(self, to_pixels: Array, pattern: Array) -> Array:
        """Line the whole pattern up with what was seen. Tiles spoil many markers, and a few give only a rough fit."""
        to_top_view = self._rectify.frame.from_grid @ np.linalg.inv(to_pixels)
        expected = np.full((*pattern.shape, 3), 128, np.uint8)
        paint(expected, _patterns(self.size, self._flash.rows)[0], partial(project, to_top_view), 1)
        halving = np.array([(0.5, 0, -0.25), (0, 0.5, -0.25), (0, 0, 1)])
        seen, known = (
            reduced(it, 1) for it in (np.where(self._rectify.visible, pattern, 128), expected[..., 0].copy())
        )
        stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-4
        _, move = cv2.findTransformECC(known, seen, np.eye(3, dtype=np.float32), cv2.MOTION_HOMOGRAPHY, stop)
        to_top_view = np.linalg.inv(halving) @ move @ halving @ to_top_view
        return np.asarray(np.linalg.inv(to_top_view) @ self._rectify.frame.from_grid)

    def _fit(self, pattern: Array, mirrored: bool) -> tuple[Array, Array]:
        """The map from squares to the projector's pixels, and the corners in the top view that agree on it."""
        known = _markers(self.size, self._flash.rows)
        outlines, names, _ = _detector().detectMarkers(cv2.flip(pattern, 1) if mirrored else pattern)
        found = [(it, int(name)) for it, name in zip(outlines, np.ravel(names), strict=False) if name < len(known)]
        if 4 * len(found) < _FEWEST_CORNERS:
            return np.eye(3), np.empty((0, 2))
        seen = np.vstack([outline[0] for outline, _ in found])
        seen = seen * (-1, 1) + (pattern.shape[1] - 1, 0) if mirrored else seen
        pixels = np.vstack([known[name].corners for _, name in found])
        to_grid, agree = cv2.findHomography(pixels, self._rectify.frame.to_grid(seen), cv2.RANSAC, _AGREEING)
        return (np.eye(3), seen[:0]) if to_grid is None else (np.linalg.inv(to_grid), seen[agree.ravel() > 0])


def _markers(size: Size, rows: int) -> list[Box]:
    """Each marker's black square in pixels, so that the box's corners run clockwise from its top left."""
    pitch = max(min(size) / rows, max(size) / rows / _MOST_ALONG)
    across, down = ((np.arange(n := math.floor(side / pitch + 1e-6)) - n / 2) * pitch + side / 2 for side in size)
    return [Box(x, y, x + pitch, y + pitch).grown(-pitch / _CELLS) for y in down for x in across]


@lru_cache(maxsize=1)
def _patterns(size: Size, rows: int) -> tuple[Drawing, Drawing]:
    boxes = [(Box(0, 0, *size), 1)]
    for name, marker in enumerate(_markers(size, rows)):
        cell = (marker.east - marker.west) / (_CELLS - 2)
        whites = np.argwhere(cv2.aruco.generateImageMarker(_detector().getDictionary(), name, _CELLS - 2))
        boxes.append((marker, 0))
        boxes += [(Box(x, y, x + cell, y + cell), 1) for x, y in whites[:, ::-1] * cell + marker[:2]]
    positive, negative = ([fill(box.corners, _SHADES[white ^ flip]) for box, white in boxes] for flip in (0, 1))
    return positive, negative


@cache
def _detector() -> cv2.aruco.ArucoDetector:
    parameters = cv2.aruco.DetectorParameters()
    parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    return cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250), parameters)


def _thumbnail(picture: Array) -> Array:
    picked = cv2.resize(picture, tuple(4 * side for side in _THUMBNAIL), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(picked, _THUMBNAIL, interpolation=cv2.INTER_AREA)
