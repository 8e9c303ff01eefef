"""Follows the die in its tray from frame to frame, and runs the networks only when it may have come to rest."""

from collections import deque
from collections.abc import Mapping

import cv2
import numpy as np
from numpy.typing import ArrayLike

from companion.reading import DieReading
from companion.vision.die.faces import FaceReader
from companion.vision.die.finding import LIKELY, Find, find_dice, sides_between
from companion.vision.die.network import NO_FACE, Array
from companion.vision.die.photo import FEWEST_PIXELS
from companion.vision.die.throws import Rest, was_thrown
from companion.vision.die.window import Place, Window

MARGIN = 0.2  # of the tray's width: a die's top can lean out over the rim
THUMBNAIL = 48  # pixels across the picture in which movement is noticed
STIR = 14  # levels by which a pixel of it must change
REST = 0.15  # seconds for which the die must lie still
THROW = 0.95  # seconds in which most throws are over
BUSY_LOOKS = 0.29  # seconds between looks after that, while something keeps moving in the tray
RETRIES = 0.3, 8.0  # seconds before an unreadable still tray is tried again: at first, and at most
KNOWN_BLANK = 12  # how much likelier a blank face is for looking like the die that was there
KEPT, KEPT_EVERY = 40, 0.06  # pictures of a throw, and seconds between them


class TrayWatcher:
    """`corners` go round the tray, in pixels. The face that shows when watching begins is no throw."""

    def __init__(
        self, corners: ArrayLike, taught_faces: Mapping[int, Array] | None = None, six_is_zero: bool = False
    ) -> None:
        self._faces, self._six_is_zero = FaceReader(taught_faces), six_is_zero
        self._reading = DieReading(None, 0)
        self._rest: Rest | None = None  # where the die was last read
        self._in_view = False  # and it lies there still
        self._began_empty = False
        self._recent: deque[tuple[float, Window]] = deque(maxlen=KEPT)
        self._thumbnail: Array | None = None
        self._stirred = self._looked = -np.inf
        self._retry = RETRIES[0]
        self.move_to(corners)

    def move_to(self, corners: ArrayLike) -> None:
        """Watch another part of the picture, as after the camera is knocked."""
        self._outline = cv2.convexHull(np.array(corners, np.float32))
        self._width = float(np.sqrt(cv2.contourArea(self._outline)))
        low, high = self._outline.min((0, 1)) - self._width * MARGIN, self._outline.max((0, 1)) + self._width * MARGIN
        self._box = [max(0, int(edge)) for edge in (*low, *high)]

    def see(self, t: float, frame: Array) -> DieReading:
        left, top, right, bottom = self._box
        part = frame[top:bottom, left:right]
        if min(part.shape[:2]) < FEWEST_PIXELS:
            return self._say(None)
        if t < self._stirred:  # a camera that was opened again has a new clock
            self._recent.clear()
            self._stirred, self._looked = t, -np.inf
        stirred = self._stirs(part)
        if stirred:
            self._stirred, self._retry = t, RETRIES[0]
        if self._in_view and self._rest:
            if not stirred or _unchanged(self._rest.window, Window(part, left, top), self._rest.place):
                return self._reading
            self._in_view, self._looked = False, t
        due = self._look_is_due(t)
        if due and self._rest and _unchanged(self._rest.window, Window(part, left, top), self._rest.place):
            self._in_view = True  # a hand or a shadow has passed
            self._recent.clear()
            return self._say(self._rest.face)
        if due or t - self._stirred <= REST:
            window = Window(part.copy(), left, top)
            if due:
                self._look(t, window)
            if not self._in_view and (not self._recent or t - self._recent[-1][0] >= KEPT_EVERY):
                self._recent.append((t, window))
        return self._say(self._rest.face if self._rest and self._in_view else None)

    def _say(self, face: int | None) -> DieReading:
        if face == 6:
            face = 0 if self._six_is_zero else None
        self._reading = DieReading(face, self._reading.throws)
        return self._reading

    def _stirs(self, part: Array) -> bool:
        """Whether the tray differs from when it last stirred, so that slow changes add up."""
        thumbnail = _reduce(part, THUMBNAIL)
        if self._thumbnail is not None and np.count_nonzero(cv2.absdiff(thumbnail, self._thumbnail) > STIR) < 4:
            return False
        self._thumbnail = thumbnail
        return True

    def _look_is_due(self, t: float) -> bool:
        if not self._recent or t - self._recent[0][0] < REST:
            return False
        if t - self._stirred < REST:
            return t - self._recent[0][0] >= THROW and t - self._looked >= BUSY_LOOKS
        return self._looked < self._stirred + REST or t - self._looked >= self._retry

    def _look(self, t: float, window: Window) -> None:
        self._looked, self._retry = t, min(self._retry * 2, RETRIES[1])
        still = t - self._stirred >= REST
        earlier = next(each for then, each in reversed(self._recent) if t - then >= REST)

        def at_rest(place: Place) -> bool:
            return self._in_tray(place) and (still or _unchanged(earlier, window, place))

        found = None
        if self._rest:
            finds = find_dice(window, [self._rest.place.side], 2, at_rest)
            found = self._faces.choose(window, [_knowing(self._rest, window, find) for find in finds])
        if not found and (still or not self._rest):  # the first die, or another one
            smallest = max(FEWEST_PIXELS, self._width / 16)
            finds = find_dice(window, sides_between(smallest, max(smallest, self._width / 2)), 3, at_rest)
            found = self._faces.choose(window, finds)
            self._began_empty |= still and not any(find.score > 0.5 for find in finds)
        if found:
            rest = Rest(*found, window)
            between = [each for then, each in self._recent if t - then > REST * 1.5]
            thrown = was_thrown(self._rest, rest, between, self._in_tray) if self._rest else self._began_empty
            self._rest, self._in_view = rest, True
            self._reading = DieReading(None, self._reading.throws + thrown)
            self._recent.clear()

    def _in_tray(self, place: Place) -> bool:
        inside = cv2.pointPolygonTest(self._outline, (float(place.x), float(place.y)), measureDist=True)
        return inside > -0.5 * place.side and place.side < self._width * 0.6


def _knowing(rest: Rest, window: Window, find: Find) -> Find:
    """A blank face offers little proof of being a die, but the size and colour of the last one add to it."""
    old = rest.window.cut(rest.place, 14, 16).reshape(-1, 3) + 10.0
    tints = np.log((np.median(window.cut(find.place, 10, 14), (0, 1)) + 10) / old)
    same_colour = np.mean((np.ptp(tints, axis=1) < 0.3) & (np.abs(tints.mean(1)) < 0.5)) > 0.2  # the rest is marks
    if not same_colour or abs(np.log(find.place.side / rest.place.side)) > 0.35:
        return find
    chances = find.chances.copy()
    chances[0] *= KNOWN_BLANK if chances[0] > 3 * (chances[1:].sum() - chances[NO_FACE]) else 1
    return Find(find.place, max(find.score, LIKELY), chances / chances.sum())


def _unchanged(before: Window, after: Window, place: Place) -> bool:
    """Whether the die at that place looks the same in both, apart from the light."""
    old, new = _patch(before, place), _patch(after, place)
    level, spread = cv2.meanStdDev(old)
    new = cv2.transform(new, np.diag((level.ravel() + 1) / np.add(cv2.mean(new)[:3], 1)))
    limit = 6 + 0.4 * float(spread.max())
    alike = cv2.inRange(cv2.absdiff(old, new), np.zeros(3), np.full(3, limit))
    return alike.size - cv2.countNonZero(alike) < 8


def _patch(window: Window, place: Place) -> Array:
    size, centre = round(place.side * 1.3), (float(place.x - window.left), float(place.y - window.top))
    return _reduce(cv2.getRectSubPix(window.picture, (size, size), centre), 18)


def _reduce(picture: Array, size: int) -> Array:
    """A small square copy. Sampling and then halving is many times quicker than averaging every pixel."""
    sampled = cv2.resize(picture, (size * 2, size * 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(sampled, (size, size), interpolation=cv2.INTER_AREA)
