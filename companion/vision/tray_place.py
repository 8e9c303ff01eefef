"""Where the die tray is after a knock: it stays if the board moved, and shifts in the picture if the camera did."""

import cv2
import numpy as np

from calibration.geometry import Geometry
from calibration.photos import Array, size_of
from calibration.profile import Profile

_SIDE = 64
_WINDOW = np.array([(0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)], np.float32) * _SIDE  # with the rim round it


def place_tray(profile: Profile, last: Array, before: Geometry, now: Geometry, frame: Array) -> Array:
    """The tray's corners in `frame`, given that the board's geometry has gone from `before` to `now`."""
    assert profile.tray is not None
    small = cv2.resize(frame, size_of(profile.scene), interpolation=cv2.INTER_AREA)
    scale = small.shape[1] / frame.shape[1]
    taught = _cut(profile.scene, profile.tray * scale)
    places = last, now.to_picture(before.to_grid(last)), profile.tray
    return max(
        places, key=lambda place: cv2.matchTemplate(_cut(small, place * scale), taught, cv2.TM_CCOEFF_NORMED).max()
    )


def _cut(picture: Array, corners: Array) -> Array:
    return cv2.warpPerspective(
        picture, cv2.getPerspectiveTransform(corners.astype(np.float32), _WINDOW), (_SIDE, _SIDE)
    )
