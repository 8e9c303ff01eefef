"""A projector over the virtual table, with a real one's faults. Its light falls on board, tiles and hands alike."""

import math
import random
from collections import deque
from typing import NamedTuple, Self

import cv2
import numpy as np

from companion.art import Box
from companion.photos import Array, Picture
from companion.sim.renderer import places_in
from companion.sim.viewpoint import Viewpoint
from companion.vision.board.geometry import project

_GAMMA = 2.2
_UNIT = 128  # a gain of 1, as a byte
_COVERED = Box(-0.4, -0.4, 12.4, 12.4)  # what a placing's beam must reach
_LEVELS = np.arange(256) / 255


class Placing(NamedTuple):
    """Where a projector stands, and how good it is."""

    size: tuple[int, int]
    to_pixels: Array  # from places on the table
    strength: float = 1.2  # of its white, over the room's light
    black: float = 0.04  # the share of that which its black has
    bands: float = 0.4  # the share by which a colour wheel makes each colour swing, down a frame
    lag: int = 3  # frames
    blur: float = 0.03  # squares

    @classmethod
    def seeded(cls, seed: int) -> Self:
        """At a slant from any side, any way up, and one time in four through a mirror."""
        chance = random.Random(f"projector {seed}")
        size = chance.choice([(320, 240), (854, 480), (800, 600), (1280, 720)])
        bearing, slant = chance.uniform(0, math.tau), math.radians(chance.uniform(0, 35))
        pinhole = np.array([[1, 0, 0], [0, -math.cos(slant), 0], [0, math.sin(slant), chance.uniform(20, 40)]])
        roll = _turn(bearing + chance.randrange(4) * math.pi / 2 + chance.uniform(-0.2, 0.2))
        mirror = np.diag([-1 if chance.random() < 0.25 else 1, 1, 1])
        seen = mirror @ roll @ pinhole @ _turn(bearing) @ np.array([[1, 0, -6], [0, 1, -6], [0, 0, 1]])
        low, high = (end(project(seen, _COVERED.corners), axis=0) for end in (np.min, np.max))
        zoom = (size / (high - low)).min() * chance.uniform(0.7, 1)
        x, y = (size - zoom * (high - low)) * [chance.uniform(0.2, 0.8) for _ in size] - zoom * low
        return cls(
            size,
            np.array([[zoom, 0, x], [0, zoom, y], [0, 0, 1]]) @ seen,
            chance.uniform(0.6, 2),
            chance.uniform(0.02, 0.08),
            chance.uniform(0.2, 0.6),
            chance.randint(1, 5),
            chance.uniform(0.02, 0.05),
        )

    def knocked(self, east: float, north: float, degrees: float) -> Self:
        """With its picture moved over the table by so many squares, and turned."""
        middle, back = (np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) for x, y in ((-6 - east, -6 - north), (6, 6)))
        return self._replace(to_pixels=self.to_pixels @ back @ _turn(math.radians(degrees)) @ middle)


class VirtualProjector:
    """`viewpoint` is the camera's of the table itself, which a nudge of the board does not change."""

    def __init__(self, placing: Placing, viewpoint: Viewpoint) -> None:
        self._viewpoint, self._chance = viewpoint, np.random.default_rng(0)
        self._on_the_way = deque([np.zeros((*placing.size[::-1], 3), np.uint8)] * placing.lag)
        self.place(placing)

    def place(self, placing: Placing) -> None:
        self.placing = placing
        self._shown: Picture | None = None
        self._maps = cv2.split((project(placing.to_pixels, places_in(self._viewpoint)) - 0.5).astype(np.float32))
        light = placing.strength * (placing.black + (1 - placing.black) * _LEVELS**_GAMMA)
        self._gains = (((1 + light) ** (1 / _GAMMA) - 1) * _UNIT).astype(np.uint8)

    def shine(self, projected: Picture, picture: Picture) -> Picture:
        """The camera's next picture, while the projector is being sent `projected`."""
        self._on_the_way.append(projected)
        if (shown := self._on_the_way.popleft()) is not self._shown:
            gains = cv2.remap(cv2.LUT(shown, self._gains), self._maps[0], self._maps[1], cv2.INTER_LINEAR)
            self._shown, self._light = shown, cv2.GaussianBlur(gains, (0, 0), self.placing.blur * self._viewpoint.scale)
        height, width = picture.shape[:2]
        phases = np.linspace(0, 3 * math.tau, height)[:, None] + self._chance.uniform(0, math.tau) + (0, 2.1, 4.2)
        wheel = np.asarray(_UNIT * (1 + self.placing.bands * np.sin(phases)), np.uint8)[:, None]
        banded = cv2.multiply(self._light, cv2.repeat(wheel, 1, width), scale=1 / _UNIT)
        return cv2.add(picture, cv2.multiply(picture, banded, scale=1 / _UNIT))


def _turn(radians: float) -> Array:
    cos, sin = math.cos(radians), math.sin(radians)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
