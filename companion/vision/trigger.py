"""When to read the board: once it is still, at once if the whole picture has changed, and now and then besides."""

import numpy as np

from companion.photos import Array, size_of
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.motion import MotionSensor
from companion.vision.own_light import Projected
from companion.vision.reader import SquareActivity

# Seconds between checks for movement, however fast the camera. It matters more when a hand leaves than when it comes.
PACE, IDLE_PACE = 0.09, 0.19
QUIET = 0.18  # seconds of stillness before a reading
PATIENCE = 1.5  # seconds of ceaseless movement before the rest of the board is read anyway
# Seconds before a still board is read again, for what was out of focus and what LEDs hid from the motion sensor.
# The wait grows with the stillness, from the first of these if a square was in doubt and else from the second.
SECOND_LOOK, CHECK, LONGEST_WAIT = 0.4, 1.2, 4.0
AFTERGLOW = 1.0  # seconds for which an LED that went out may still show in late frames
_NEW_PICTURE = 0.3  # the share of the thumbnail that moves at once when it is the camera that has changed
_KNOCKED = 0.25  # squares that the board moves before the motion sensor is aimed again


class Trigger:
    def __init__(self, geometry: Geometry, grid: Grid) -> None:
        self.stirred = True  # the board has not been still since something moved
        self._grid, self._sensor = grid, MotionSensor(geometry, grid)
        self._lit_at: dict[str, float] = {}
        self._size = (0, 0)  # of the last frame
        self._anchor: Array | None = None  # the thumbnail when something last moved, so that slow moves add up
        self._moving: Array | None = None  # where something moved in the last thumbnail
        self._touched: Array | None = None  # and in any since the last reading
        self._checked_at = self._still_since = self._read_at = self._first_wait = 0.0

    @property
    def due(self) -> float:
        """When it will next check for movement."""
        return self._checked_at + (PACE if self.stirred else IDLE_PACE)

    def fires(self, t: float, frame: Array, lit: frozenset[str], projected: Projected) -> bool:
        """Whether to read this frame. `lit` squares have LEDs on."""
        self._lit_at = {square: at for square, at in self._lit_at.items() if 0 <= t - at < AFTERGLOW}
        self._lit_at |= dict.fromkeys(lit, t)
        if size_of(frame) != self._size or t < self._checked_at:  # a camera that was opened again has a new clock
            self._size, self._checked_at, self._still_since, self.stirred = size_of(frame), t, t, False
            return True
        if t < self.due:
            return False
        self._checked_at, waited = t, t - self._read_at
        if self._anchor is None:  # the board has not been found in a picture of this size
            return waited >= PATIENCE
        if (share := self._sense(frame, self._anchor, projected)) > 0:
            began, self._still_since, self.stirred = not self.stirred, t, True
            self._read_at = t if began else self._read_at
            return (share > _NEW_PICTURE and (began or waited >= SECOND_LOOK)) or t - self._read_at >= PATIENCE
        if self.stirred:
            self.stirred = t - self._still_since < QUIET
            return not self.stirred
        return waited >= min(self._first_wait + (t - self._still_since) / 2, LONGEST_WAIT)

    def activity(self) -> SquareActivity:
        moving, touched = (
            None if it is None else self._sensor.squares_under(it) for it in (self._moving, self._touched)
        )
        return SquareActivity(self._lit_at.keys(), moving or frozenset(), touched)

    def reset(self, t: float, frame: Array, geometry: Geometry, in_doubt: bool) -> None:
        """Note that this frame has been read, and that the board was last found with that geometry."""
        self._read_at, self._first_wait = t, SECOND_LOOK if in_doubt else CHECK
        self._moving = self._touched = None
        aimed = self._sensor.geometry
        if aimed.picture_size != geometry.picture_size or geometry.squares_from(aimed, self._grid) > _KNOCKED:
            self._sensor = MotionSensor(geometry, self._grid)
        self._anchor = self._sensor.thumbnail(frame) if size_of(frame) == geometry.picture_size else None

    def _sense(self, frame: Array, anchor: Array, projected: Projected) -> float:
        """Note what has moved, and give its share of the thumbnail."""
        self._sensor.ignore(self._lit_at, projected)
        thumbnail = self._sensor.thumbnail(frame)
        self._moving = moving = self._sensor.movement(thumbnail, anchor)
        if moving is None:
            return 0.0
        self._anchor, self._touched = thumbnail, moving if self._touched is None else self._touched | moving
        return np.count_nonzero(moving) / moving.size
