"""Tells a throw from a nudge when the die shows the same face before and after."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from companion.vision.die.finding import SCALE_STEP, DieCandidate, find_dice
from companion.vision.die.likeness import DieTemplate
from companion.vision.die.network import Array
from companion.vision.die.window import Place, Window, turn

UNTOUCHED = 0.16  # sides that the die may seem to move: one cell of its likeness, aslant
NUDGED = 0.75, 30  # sides moved and degrees turned
ASTRAY = 0.6  # sides from the straight way between the two places
FAINT = 1.0  # levels of contrast that are too few to match by, such as a glow round the die on a plain floor
ANGLES = range(-180, 180, 4)


class RestingDie:
    """The die lying still. `shown` is the face that is most in view, if that can be read."""

    def __init__(self, shown: int | None, find: DieCandidate, window: Window) -> None:
        self.shown, self.find, self.place, self.window = shown, find, find.place, window
        self.cocked = False
        self.likeness = DieTemplate(window, find.place)
        self.now = find.place  # where it has since been seen to slide, or the picture to carry it

    @property
    def face(self) -> int | None:
        return None if self.cocked else self.shown

    @property
    def judged(self) -> bool:
        """Whether it is read or cocked, so that looking again could only bring a misreading."""
        return self.shown is not None or self.cocked

    def follow(self, window: Window) -> bool:
        """Whether it still lies so in the next frame."""
        place = self.likeness.follow(window, self.now)
        self.now = place or self.now
        return place is not None

    def may_be_half_hidden(self, face: int | None, place: Place) -> bool:
        """Whether what is now seen could be this die with some pips covered. Few throws land on the spot."""
        fewer = face is not None and self.face is not None and face < self.face
        return fewer and self.now.sides_from(place) < NUDGED[0]


def was_thrown(
    before: RestingDie, after: RestingDie, tumble: Sequence[Window], in_tray: Callable[[Place], bool]
) -> bool:
    """Whether the die was thrown between two rests. `tumble` is what the camera saw just before the second."""
    if before.face is not None and after.shown not in (None, before.face):
        return True
    found = before.likeness.follow(after.window, before.now)
    if (found and found.sides_from(before.now) < UNTOUCHED) or _all_moved(before, after):
        return False
    if before.now.sides_from(after.place) > NUDGED[0]:
        return True
    if None not in (before.face, after.shown) and not found and _degrees_turned(before, after) > NUDGED[1]:
        return True

    def astray(place: Place) -> bool:
        return in_tray(place) and place.is_sized_as(after.place, SCALE_STEP) and _astray(place, before.now, after.place)

    # A throw can land where a nudge would, but is seen elsewhere on the way.
    return any(find.is_plain for window in tumble for find in find_dice(window, [after.place.side], 1, astray))


def _astray(place: Place, start: Place, end: Place) -> bool:
    way, offset = np.array([end.x - start.x, end.y - start.y]), np.array([place.x - start.x, place.y - start.y])
    along = np.clip(way @ offset / (way @ way + 1e-6), 0, 1)
    return bool(np.linalg.norm(offset - along * way) > ASTRAY * end.side)


def _degrees_turned(before: RestingDie, after: RestingDie) -> float:
    """The least turn that makes the die look as it did."""
    side = (before.place.side + after.place.side) / 2
    disc = np.hypot(*(np.mgrid[:24, :24] - 11.5)) < 12
    old = before.window.cut(Place(before.place.x, before.place.y, side), 24, 17)[disc]
    new = after.window.cuts(Place(after.place.x, after.place.y, side), 24, 17, [turn(each) for each in ANGLES])[:, disc]
    likeness = _unit(new) @ _unit(old[None])[0]
    peaks = (likeness >= np.maximum(np.roll(likeness, 1), np.roll(likeness, -1))) & (likeness > likeness.max() - 0.05)
    return float(np.abs(np.array(ANGLES)[peaks]).min())


def _unit(crops: Array) -> Array:
    values = (crops - crops.mean(1, keepdims=True)).reshape(len(crops), -1)
    spread = np.sqrt((values**2 + FAINT**2).sum(1, keepdims=True))
    return np.asarray(values / spread)


def _all_moved(before: RestingDie, after: RestingDie) -> bool:
    """Whether the die's surroundings went with it, as when the tray or the camera is knocked."""
    size, side = 64, 8
    old, new = before.place, Place(after.place.x, after.place.y, before.place.side)
    crops = [(before.window, old), (after.window, old), (after.window, new)]
    seen = [Window(np.pad(np.ones(w.picture.shape[:2], np.uint8), 8), w.left - 8, w.top - 8) for w, _ in crops]
    ground = np.min([mask.cut(place, size, side) for mask, (_, place) in zip(seen, crops, strict=True)], 0)
    shift = np.array([new.x - old.x, new.y - old.y]) * side / old.side
    for centre in size / 2 + np.outer((-1, 0, 1), shift):
        cv2.circle(ground, centre.astype(int).tolist(), round(side * 1.5), 0, -1)
    if ground.sum() < size:
        return False
    was, in_place, followed = _unit(np.array([window.cut(place, size, side)[ground > 0] for window, place in crops]))
    return bool(1 - was @ followed < min(0.3, (0.98 - was @ in_place) / 3))
