"""Filled outlines and round-ended lines: all that a drawing is made of."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colour = tuple[int, int, int]  # red, green, blue
Points = NDArray[np.float64]  # n x 2


class Box(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    @property
    def corners(self) -> Points:
        """The four corners, anticlockwise from the south-west."""
        return np.array(
            [(self.west, self.south), (self.east, self.south), (self.east, self.north), (self.west, self.north)], float
        )

    def grown(self, margin: float) -> "Box":
        return Box(self.west - margin, self.south - margin, self.east + margin, self.north + margin)


class Shape(NamedTuple):
    points: Points
    colour: Colour
    width: float = 0  # of a line through the points; 0 fills their outline


Drawing = list[Shape]


def fill(outline: str | ArrayLike, colour: Colour) -> Shape:
    return Shape(_points(outline), colour)


def line(course: str | ArrayLike, colour: Colour, width: float) -> Shape:
    return Shape(_points(course), colour, width)


def dashed(start: ArrayLike, end: ArrayLike, colour: Colour, width: float, dash: float) -> Drawing:
    dashes = round(float(np.linalg.norm(np.subtract(end, start))) / dash / 2)
    points = np.linspace(_points(start), _points(end), 2 * dashes)
    return [line(ends, colour, width) for ends in points.reshape(-1, 2, 2)]


def disc(x: float, y: float, radius: float, colour: Colour) -> Shape:
    angles = np.linspace(0, math.tau, 40, endpoint=False)
    return Shape(np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)]), colour)


def box(x: float, y: float, width: float, height: float, colour: Colour, radius: float = 0) -> Shape:
    """A rectangle centred on (x, y), with corners rounded to `radius`."""
    points = []
    for quarter, (across, up) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
        for angle in np.linspace(quarter, quarter + 1, 7 if radius else 1) * math.pi / 2:
            points.append(
                (
                    x + across * (width / 2 - radius) + radius * math.cos(angle),
                    y + up * (height / 2 - radius) + radius * math.sin(angle),
                )
            )
    return Shape(np.array(points), colour)


def placed(drawing: Drawing, x: float = 0, y: float = 0, angle: float = 0, scale: float = 1) -> Drawing:
    """The drawing scaled, turned clockwise by `angle` degrees, then moved."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    turn = scale * np.array([[cos, -sin], [sin, cos]])
    return [Shape(shape.points @ turn + (x, y), shape.colour, shape.width * scale) for shape in drawing]


def with_mirror(*half: Shape) -> Drawing:
    """Each shape and its reflection from east to west."""
    return [both for shape in half for both in (shape, shape._replace(points=shape.points * (-1, 1)))]


def _points(path: str | ArrayLike) -> Points:
    """The points of a path such as "0,0 ~1,0 1,1". One marked ~ pulls a curve between its neighbours."""
    if not isinstance(path, str):
        return np.array(path, float)
    words = path.split()
    given = np.array([word.lstrip("~").split(",") for word in words], float)
    t = np.linspace(0, 1, 9)[1:-1, None]
    parts = [
        (1 - t) ** 2 * given[i - 1] + 2 * t * (1 - t) * given[i] + t**2 * given[i + 1] if word[0] == "~" else [given[i]]
        for i, word in enumerate(words)
    ]
    return np.concatenate(parts)
