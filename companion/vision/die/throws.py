"""Tells a throw from a nudge when the die shows the same face before and after."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.die.finding import find_dice
from companion.vision.die.network import Array
from companion.vision.die.window import Place, Window, turn

UNTOUCHED = 0.08, 6  # sides moved and degrees turned
NUDGED = 0.75, 30
ASTRAY = 0.6  # sides from the straight way between the two places
PLAIN = 0.6  # a locator score that no knuckle or shadow gets
MOST_GLIMPSES = 12
ANGLES = range(-180, 180, 4)


@dataclass(frozen=True)
class Rest:
    """The die lying still."""

    face: int
    place: Place
    window: Window


def was_thrown(before: Rest, after: Rest, between: Sequence[Window], in_tray: Callable[[Place], bool]) -> bool:
    """`between` is what the camera saw from one rest to the next."""
    if before.face != after.face:
        return True
    moved = before.place.sides_from(after.place)
    turned = _degrees_turned(before, after) if moved < NUDGED[0] else np.inf
    if (moved < UNTOUCHED[0] and turned < UNTOUCHED[1]) or _all_moved(before, after):
        return False
    picks = np.unique(np.linspace(0, len(between) - 1, min(len(between), MOST_GLIMPSES)).round().astype(int))
    glimpses, sides = [between[i] for i in picks], [after.place.side]

    def astray(place: Place) -> bool:
        return in_tray(place) and _astray(place, before.place, after.place)

    if turned < NUDGED[1]:  # a throw can land there too, but is seen elsewhere on the way
        finds = (find for window in glimpses for find in find_dice(window, sides, 1, astray))
        return any(find.score > PLAIN for find in finds)
    faces = set()
    for window in glimpses:  # a die that showed one face all the way was slid
        faces.add(next((find.face for find in find_dice(window, sides, 1, in_tray)), None))
        if None in faces or len(faces) > 1:
            return True
    return len(glimpses) < 3


def _astray(place: Place, start: Place, end: Place) -> bool:
    way, offset = np.array([end.x - start.x, end.y - start.y]), np.array([place.x - start.x, place.y - start.y])
    along = np.clip(way @ offset / (way @ way + 1e-6), 0, 1)
    return bool(np.linalg.norm(offset - along * way) > ASTRAY * end.side)


def _degrees_turned(before: Rest, after: Rest) -> float:
    """The least turn that makes the die look as it did."""
    side = (before.place.side + after.place.side) / 2
    disc = np.hypot(*(np.mgrid[:24, :24] - 11.5)) < 12
    old = before.window.cut(Place(before.place.x, before.place.y, side), 24, 17)[disc]
    new = after.window.cuts(Place(after.place.x, after.place.y, side), 24, 17, [turn(each) for each in ANGLES])[:, disc]
    likeness = _unit(new) @ _unit(old[None])[0]
    peaks = (likeness >= np.maximum(np.roll(likeness, 1), np.roll(likeness, -1))) & (likeness > likeness.max() - 0.05)
    return float(np.abs(np.array(ANGLES)[peaks]).min())


def _unit(views: Array) -> Array:
    values = (views - views.mean(1, keepdims=True)).reshape(len(views), -1)
    return np.asarray(values / (np.linalg.norm(values, axis=1, keepdims=True) + 1e-6))


def _all_moved(before: Rest, after: Rest) -> bool:
    """Whether the die's surroundings went with it, as when the tray or the camera is knocked."""
    size, side = 64, 8
    old, new = before.place, Place(after.place.x, after.place.y, before.place.side)
    views = [(before.window, old), (after.window, old), (after.window, new)]
    seen = [Window(np.pad(np.ones(w.picture.shape[:2], np.uint8), 8), w.left - 8, w.top - 8) for w, _ in views]
    ground = np.min([mask.cut(place, size, side) for mask, (_, place) in zip(seen, views, strict=True)], 0)
    shift = np.array([new.x - old.x, new.y - old.y]) * side / old.side
    for centre in size / 2 + np.outer((-1, 0, 1), shift):
        cv2.circle(ground, centre.astype(int).tolist(), round(side * 1.5), 0, -1)
    if ground.sum() < size:
        return False
    was, in_place, followed = _unit(np.array([window.cut(place, size, side)[ground > 0] for window, place in views]))
    return bool(1 - was @ followed < min(0.3, (0.98 - was @ in_place) / 3))
