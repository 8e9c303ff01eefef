"""Fitting a rough geometry, and the lens's distortion, to the lines or edges printed between the squares."""

import cv2
import numpy as np

from companion.photos import Array
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import SCALE, Rectifier

_REACHES = (0.35, 0.3, 0.2, 0.15, 0.12)  # how far from its expected place each pass looks for a line, in squares
_ON_LINE = 0.07  # squares
_MOST_DRAG = 0.45  # squares; at a half, lines through the squares' middles would pass for their sides
_MOST_DISTORTION = 0.25  # the lens's radial coefficient; a fit that wants more has gone astray


def fit_grid(picture: Array, rough: Geometry, grid: Grid, reaches: tuple[float, ...] = _REACHES) -> Geometry:
    """The geometry near `rough` that puts the most lines on the squares' sides."""
    geometry = rough
    for reach in reaches:
        points, axes, offsets = _line_offsets(Rectifier(geometry, grid), picture, reach)
        seen = geometry.to_picture(points + np.eye(2)[axes] * offsets[:, None])
        geometry = _fit(geometry, grid, seen, axes, points[np.arange(len(axes)), axes], reach / 3)
    return geometry


def refined(picture: Array, rough: Geometry, grid: Grid) -> Geometry | None:
    """The fit, if it only mends small errors in the corners; None if the picture has no lines where they say.

    A fit that drags a corner nearly half a square has caught other lines, such as those through the squares' middles.
    """
    fitted = fit_grid(picture, rough, grid)
    drag = np.abs(fitted.to_grid(rough.to_picture(grid.corners)) - grid.corners).max()
    return fitted if drag < _MOST_DRAG and share_of_lines(picture, fitted, grid) > 0.5 else None


def lines_seen(picture: Array, geometry: Geometry, grid: Grid) -> tuple[Array, Array]:
    """Which inner sides have a line: those between files as [line, rank], and those between ranks as [line, file]."""
    _, axes, offsets = _line_offsets(Rectifier(geometry, grid), picture, 0.4)
    seen = np.abs(offsets) < _ON_LINE
    return seen[axes == 0].reshape(-1, grid.ranks), seen[axes == 1].reshape(-1, grid.files)


def share_of_lines(picture: Array, geometry: Geometry, grid: Grid) -> float:
    return float(np.concatenate([seen.ravel() for seen in lines_seen(picture, geometry, grid)]).mean())


def _line_offsets(rectify: Rectifier, picture: Array, reach: float) -> tuple[Array, Array, Array]:
    """For each inner side of a square: its middle, the axis across it, and how far along that axis its line lies."""
    top_view, frame = rectify(picture).astype(np.float32), rectify.frame
    counts, span = (frame.grid.files, frame.grid.ranks), round(reach * SCALE)
    steps = np.arange(-span, span) + 0.5
    points, axes, offsets = [], [], []
    for axis in (0, 1):
        # Averaging along the line first lets a faint line outweigh print and grain. A line has an edge on each
        # side and a chequer has one; blurring the edges' strength gives both a single peak in the middle.
        along = cv2.blur(top_view, (1, SCALE * 3 // 4) if axis == 0 else (SCALE * 3 // 4, 1))
        edges = cv2.transform(np.abs(cv2.Sobel(along, cv2.CV_32F, 1 - axis, axis)), np.ones((1, 3)))
        strength = cv2.GaussianBlur(edges, (0, 0), SCALE / 14)
        places = np.array([(line, side + 0.5) for line in range(1, counts[axis]) for side in range(counts[1 - axis])])
        middles = places[:, ::-1] if axis else places
        probes = frame.to_top_view(middles[:, None] + np.eye(2)[axis] * steps[:, None] / SCALE).astype(np.float32)
        across = cv2.remap(strength, probes[..., 0], probes[..., 1], cv2.INTER_LINEAR)
        points.append(middles)
        axes.append(np.full(len(middles), axis))
        offsets.append((steps[0] + _peaks(across)) / SCALE)
    return np.concatenate(points), np.concatenate(axes), np.concatenate(offsets)


def _peaks(rows: Array) -> Array:
    """Where each row is highest, to a fraction of a step."""
    best = np.clip(rows.argmax(axis=1), 1, rows.shape[1] - 2)
    before, top, after = (rows[np.arange(len(rows)), best + step] for step in (-1, 0, 1))
    return np.asarray(best + np.clip((after - before) / np.maximum(4 * top - 2 * (before + after), 1e-6), -1, 1))


def _fit(start: Geometry, grid: Grid, seen: Array, axes: Array, lines: Array, slack: float) -> Geometry:
    """Robust least squares over the four corners and the distortion, so that each seen pixel falls on its line."""

    def geometry(values: Array) -> Geometry:
        distortion = float(np.clip(values[8] / 100, -_MOST_DISTORTION, _MOST_DISTORTION))
        return Geometry.from_corners(start.picture_size, values[:8].reshape(4, 2), grid, distortion)

    def misses(values: Array) -> Array:
        return np.asarray(geometry(values).to_grid(seen)[np.arange(len(axes)), axes] - lines)

    values = np.append(start.to_picture(grid.corners), start.distortion * 100)
    for _ in range(4):
        now = misses(values)
        slopes = np.column_stack([(misses(values + nudge / 4) - now) * 4 for nudge in np.eye(9)])
        weighted = slopes.T / (1 + (now / slack) ** 2) ** 2
        normal = weighted @ slopes
        values -= np.linalg.solve(normal + np.eye(9) * 1e-4 * np.trace(normal), weighted @ now)
    return geometry(values)
