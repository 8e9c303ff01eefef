"""What a real room and a cheap camera do to the pictures. Most of it begins anew whenever a hand leaves."""

import math
from collections.abc import Set
from typing import Literal, get_args

import cv2
import numpy as np

from companion.photos import Picture
from companion.sim.scene import Scene
from companion.sim.viewpoint import Viewpoint

Trouble = Literal["shake", "flicker", "focus", "exposure"]
TROUBLES: frozenset[Trouble] = frozenset(get_args(Trouble))

_RING, _RING_HZ, _TREMOR = 0.08, 3.5, 0.005  # a tall mast's swing in squares, how fast, and what never dies away
_BANDS, _BAND_DEPTH, _CRAWL_HZ = 3, 0.2, 1.2  # a mains lamp under a rolling shutter: bands to a picture, and their dip
_HUNT, _HUNT_HZ = 0.045, 0.8  # a lens that seeks its focus: the worst blur in squares, and how fast it comes and goes
_SWING = 0.3  # the share by which automatic exposure overshoots
_SETTLING = 0.7  # seconds in which each of these dies down to a third


class Room:
    def __init__(self, viewpoint: Viewpoint, troubles: Set[Trouble] = frozenset(), seed: int = 0) -> None:
        self._viewpoint, self._troubles, self._chance = viewpoint, troubles, np.random.default_rng(seed)
        self._hand_at, self._luck = -math.inf, np.zeros(3)

    def film(self, t: float, scene: Scene, picture: Picture) -> Picture:
        if not self._troubles:
            return picture
        if any(self._viewpoint.shows((hand.x, hand.y)) for hand in scene.hands):
            self._hand_at, self._luck = t, self._chance.uniform(-1, 1, 3)
        since, square = min(t - self._hand_at, 60), self._viewpoint.scale
        left, light = math.exp(-since / _SETTLING), np.ones(len(picture))
        if "shake" in self._troubles:
            swing = _RING * left * math.cos(math.tau * _RING_HZ * since) * self._luck[:2]
            move = np.column_stack([np.eye(2), square * self._chance.normal(swing, _TREMOR)])
            picture = cv2.warpAffine(picture, move, self._viewpoint.size, borderMode=cv2.BORDER_REPLICATE)
        if "focus" in self._troubles:
            blur = square * _HUNT * left * abs(math.cos(math.tau * _HUNT_HZ * since))
            picture = cv2.GaussianBlur(picture, (0, 0), max(blur, 0.1))
        if "exposure" in self._troubles:
            light *= 1 + _SWING * left * self._luck[2]
        if "flicker" in self._troubles:
            phase = np.linspace(0, _BANDS, len(picture)) + _CRAWL_HZ * t
            light *= 1 - _BAND_DEPTH * np.sin(np.pi * phase) ** 2
        return cv2.convertScaleAbs(picture * light.astype(np.float32)[:, None, None])
