"""Follows the die tray in the picture. It stays if the board was knocked, and goes along if the camera was."""

import cv2
import numpy as np

from companion.photos import Array, size_of
from companion.reading import DieReading
from companion.vision.board.geometry import Geometry
from companion.vision.die import TrayWatcher
from companion.vision.profile import Profile

_SIDE = 64
_WINDOW = np.array([(0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)], np.float32) * _SIDE  # with the rim round it
# Both are shares of the tray's width: a move that is worth following, and a change of shape that is more than a knock.
_SHIFTED, _RESHAPED = 0.06, 0.3


class TrayFollower:
    def __init__(self, profile: Profile, six_is_zero: bool) -> None:
        assert profile.tray is not None
        self._home = self.place = profile.tray
        self._home_geometry = self._geometry = profile.geometry
        self._drawn, faces = profile.tray, profile.die_faces  # where the tray is redrawn, when it has to be
        if cv2.contourArea(profile.geometry.to_picture(profile.grid.corners).astype(np.float32), oriented=True) > 0:
            # The camera gives a mirror image, in which a 2 is like a 5.
            self._drawn = profile.tray * (-1, 1) + (2 * profile.tray[:, 0].mean(), 0)
            faces = {face: cv2.flip(picture, 1) for face, picture in faces.items()}
        self.watcher = TrayWatcher(profile.tray, faces, six_is_zero)
        self._taught = _cut(profile.scene, profile.tray * size_of(profile.scene)[0] / profile.picture_size[0])
        self._width = float(np.sqrt(cv2.contourArea(profile.tray.astype(np.float32))))
        self._canvas: Array | None = None
        self._aim()

    def see(self, t: float, frame: Array) -> DieReading:
        if self._canvas is None:
            return self.watcher.see(t, frame)
        # In a turned, mirrored or scaled picture the tray is redrawn as it was taught, so the die has not moved.
        low = np.maximum(self._drawn.min(axis=0) - self._width / 2, 0).astype(int)
        part = self._canvas[low[1] :, low[0] :]
        move = cv2.getPerspectiveTransform(self.place.astype(np.float32), (self._drawn - low).astype(np.float32))
        part[:] = cv2.warpPerspective(frame, move, size_of(part), borderMode=cv2.BORDER_REPLICATE)
        return self.watcher.see(t, self._canvas)

    def follow(self, geometry: Geometry, frame: Array) -> None:
        """Find the tray again, now that the board has this geometry."""
        carried = geometry.to_picture(self._geometry.to_grid(self.place))
        if np.abs(carried - self.place).max() < _SHIFTED * self._width:
            return
        places = self.place, carried, self._home, geometry.to_picture(self._home_geometry.to_grid(self._home))
        self._geometry = geometry
        self.place = max(places, key=lambda it: cv2.matchTemplate(_cut(frame, it), self._taught, cv2.TM_CCOEFF_NORMED))
        self._aim()

    def _aim(self) -> None:
        if np.ptp(self.place - self._drawn, axis=0).max() < _RESHAPED * self._width:
            self._canvas = None
        else:
            width, height = (self._drawn.max(axis=0) + self._width / 2).astype(int)
            self._canvas = np.zeros((height, width, 3), np.uint8)
        self.watcher.move_to(self.place if self._canvas is None else self._drawn)


def _cut(picture: Array, corners: Array) -> Array:
    move = cv2.getPerspectiveTransform(corners.astype(np.float32), _WINDOW)
    return cv2.blur(cv2.warpPerspective(picture, move, (_SIDE, _SIDE)), (3, 3))
