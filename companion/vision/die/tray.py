"""Follows the die in its tray from frame to frame, and runs the networks only when it may have come to rest anew."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from companion.reading import DieReading
from companion.vision.die.faces import FaceReader
from companion.vision.die.finding import CERTAIN, LIKELY, PLAIN, DieCandidate, find_dice, look_closely, sides_between
from companion.vision.die.learning import example_of
from companion.vision.die.likeness import SAME, DieTemplate
from companion.vision.die.network import Array
from companion.vision.die.photo import FEWEST_PIXELS
from companion.vision.die.throws import RestingDie, was_thrown
from companion.vision.die.window import Place, Window

MARGIN = 0.25  # of the tray's width: a die's top can lean out over the rim, and the camera can slip
OVERHANG = 0.6  # sides by which the die's top may be outside the corners, for the same reasons
THUMBNAIL = 32  # pixels across the picture in which movement is noticed
INNER = (slice(2, -2),) * 2  # its pixels that count; at its edge, a ringing mast swings the rim in from nowhere
LIGHT, NOISE = 1.3, 8  # the factor and the levels by which a room alone changes a pixel of it
REST = 0.15  # seconds for which the die must lie still
STAYS = 0.6  # seconds of stillness after which a die of another size is looked for, which costs more
CLEARED = 0.5  # seconds of stillness which show that no sleeve is passing over the tray
THROW = 0.95  # seconds in which most throws are over
LONGEST_WAIT = 8.0  # seconds between looks at a tray in which no face can be read
KEPT, KEPT_EVERY = 10, 0.09  # pictures, and seconds between them: enough to hold a tumble
ROUGH_SIZE, FINE_SIZE = 1.4, 1.15  # factors by which the locator and the classifier may misjudge the die's size
DICE_ACROSS = 1.7, 16  # the narrowest tray and the widest
FEET = 9  # throws that are remembered, to show how a level die looks
TILT = 0.3  # sides by which a die's foot may be out: a tilt of about 17 degrees


class TrayWatcher:
    """Reads the die in a tray and counts its throws.

    `corners` go round the tray, in pixels. The face that shows when watching begins is no throw.
    """

    def __init__(
        self, corners: ArrayLike, taught_faces: Mapping[int, Array] | None = None, six_is_zero: bool = False
    ) -> None:
        self._faces, self._six = FaceReader(taught_faces), 0 if six_is_zero else None
        self._throws = 0
        self._rest: RestingDie | None = None  # how the die last lay
        self._in_view = False  # it has been judged, and lies so still
        self.is_still = False  # and had not slid in the last frame, so that the next need not be seen
        self._began_empty = False
        self._feet: deque[Array] = deque(maxlen=FEET)
        self._recent: deque[tuple[float, Window]] = deque(maxlen=KEPT)  # since the die was lost from view
        self._bounds: tuple[Array, Array] | None = None  # of each pixel of a thumbnail in which nothing has moved
        self._lost = self._stirred = self._looked = -np.inf
        self.move_to(corners)

    def move_to(self, corners: ArrayLike) -> None:
        """Watch another part of the picture, as after the camera is knocked."""
        self._outline = cv2.convexHull(np.array(corners, np.float32))
        (x, y), width = self._outline.mean((0, 1)).tolist(), float(np.sqrt(cv2.contourArea(self._outline)))
        self._tray = Place(x, y, width)
        low, high = self._outline.min((0, 1)) - width * MARGIN, self._outline.max((0, 1)) + width * MARGIN
        self._box = [max(0, int(edge)) for edge in (*low, *high)]

    @property
    def resting(self) -> Array | None:
        """A picture, `EXAMPLE_SIDE` pixels square, of how the latest throw came to rest. None if it is cocked."""
        rest = self._rest
        return example_of(rest.window, rest.place) if rest and self._throws and not rest.cocked else None

    def learn(self, examples: Sequence[tuple[int, Array]]) -> None:
        """Replace the learnt examples. Each is a face, 0-5, and a picture from `resting`; a few may be mislabelled."""
        self._faces.learnt.replace(examples)

    def see(self, t: float, frame: Array) -> DieReading:
        left, top, right, bottom = self._box
        window = Window(frame[top:bottom, left:right], left, top)
        if min(window.picture.shape[:2]) < FEWEST_PIXELS:
            return DieReading(None, self._throws)
        self.is_still = False
        if rest := self._rest:
            if self._in_view:
                was_at, self._in_view = rest.now, rest.follow(window)
                self.is_still = self._in_view and rest.now is was_at
            elif rest.judged:  # a hand may only have passed
                self._in_view = rest.likeness.at(window, rest.now) > SAME
        if not self._in_view:
            self._wait(t, window)
        if not (self._rest and self._in_view):
            return DieReading(None, self._throws)
        self._recent.clear()
        return DieReading(self._six if self._rest.face == 6 else self._rest.face, self._throws)

    def _wait(self, t: float, window: Window) -> None:
        if not self._recent or t < self._recent[-1][0]:  # a camera that was opened again has a new clock
            self._recent.clear()
            self._lost, self._stirred, self._looked, self._bounds = t, t, t, None
        if self._stirs(window.picture):
            if t - self._stirred > THROW:
                self._lost = t
            self._stirred = t
        if not self._recent or t - self._recent[-1][0] >= KEPT_EVERY:
            self._recent.append((t, Window(window.picture.copy(), window.left, window.top)))
        if self._look_is_due(t):
            self._looked = t
            self._look(t, Window(window.picture.copy(), window.left, window.top))

    def _stirs(self, picture: Array) -> bool:
        """Whether the tray holds something new. Shake and blur only mix a pixel with its neighbours."""
        rows, columns = (round(size * MARGIN / (1 + 2 * MARGIN)) for size in picture.shape[:2])
        thumbnail = cv2.pyrDown(cv2.resize(picture[rows:-rows, columns:-columns], (2 * THUMBNAIL, 2 * THUMBNAIL)))
        if self._bounds and np.count_nonzero(cv2.inRange(thumbnail, *self._bounds)[INNER] == 0) < 2:
            return False
        near = np.ones((3, 3), np.uint8)
        low = cv2.addWeighted(cv2.erode(thumbnail, near), 1 / LIGHT, thumbnail, 0, -NOISE)
        self._bounds = low, cv2.addWeighted(cv2.dilate(thumbnail, near), LIGHT, thumbnail, 0, NOISE)
        return True

    def _look_is_due(self, t: float) -> bool:
        """Whether to run the networks: as soon as the tray is still, then ever less often while they find nothing."""
        if t - self._stirred < REST:  # a hand may keep moving beside a die that has landed
            return t - self._lost >= THROW and t - self._looked >= min((t - self._lost) / 4, LONGEST_WAIT)
        still_for = self._looked - self._stirred
        return still_for < REST or t - self._looked >= min(still_for * (1 if still_for < STAYS else 4), LONGEST_WAIT)

    def _look(self, t: float, window: Window) -> None:
        earlier = [each for then, each in self._recent if t - then >= REST][-1:]
        still_for = t - self._stirred

        def at_rest(place: Place) -> bool:
            return self._in_tray(place) and any(DieTemplate(window, place).follow(each, place) for each in earlier)

        finds = self._find_again(self._rest.place, window, at_rest) if self._rest else []
        if not self._rest:
            finds = self._find_any(window, at_rest)
            self._began_empty |= still_for >= REST and not any(find.is_die or find.score > PLAIN for find in finds)
        elif still_for > STAYS and not any(find.is_die for find in finds):  # the players may have changed dice
            finds = [find for find in self._find_any(window, at_rest) if find.in_view > CERTAIN]
        if dice := [find for find in finds if find.is_plain or find.face is not None]:
            face, find = self._faces.choose(window, dice)
            if still_for >= CLEARED or not (self._rest and self._rest.may_be_half_hidden(face, find.place)):
                self._land(window, face, find)

    def _find_any(self, window: Window, at_rest: Callable[[Place], bool]) -> list[DieCandidate]:
        smallest = max(FEWEST_PIXELS, self._tray.side / DICE_ACROSS[1])
        sides = sides_between(smallest, max(smallest, self._tray.side / DICE_ACROSS[0]))
        return find_dice(window, sides, 3, at_rest, self._tray)

    def _find_again(self, last: Place, window: Window, at_rest: Callable[[Place], bool]) -> list[DieCandidate]:
        """Search for a die of the last one's size. The classifier may overrule the locator, which doubts blanks."""

        def allowed(place: Place) -> bool:
            return place.is_sized_as(last, ROUGH_SIZE) and at_rest(place)

        def trusted(find: DieCandidate) -> DieCandidate:
            plain = find.in_view > CERTAIN and find.place.is_sized_as(last, FINE_SIZE)
            return replace(find, score=max(find.score, LIKELY)) if plain else find

        finds = find_dice(window, [last.side], 2, allowed, self._tray)
        return [trusted(find) for find in finds if find.place.is_sized_as(last, ROUGH_SIZE)]

    def _land(self, window: Window, face: int | None, find: DieCandidate) -> None:
        before, rest = self._rest, RestingDie(face, find, window)
        if before and before.face not in (None, face) and self._faces.read(before.window, before.find) != before.face:
            before.shown = None  # it has since been learnt as another face, so the change proves no throw
        tumble = [each for then, each in self._recent if then <= self._stirred]
        thrown = was_thrown(before, rest, tumble, self._in_tray) if before else self._began_empty
        self._throws += thrown
        if thrown and before and before.shown is not None:
            self._feet.append(before.find.foot)  # a cocked die's too, so that a camera that was moved is learnt anew
        # At a glance, a dark blank side can pass for a shadow.
        rest.cocked = self._is_cocked(find) and self._is_cocked(look_closely(window, find))
        if thrown or not before or rest.face is not None:  # a poor look must not wipe out what is known of a throw
            self._rest, self._in_view = rest, rest.judged

    def _is_cocked(self, find: DieCandidate) -> bool:
        """Whether the die is tilted. From one camera, every level die has its foot at one offset from its top."""
        if not self._feet:
            return find.cocked
        return bool(np.linalg.norm(find.foot - np.median(self._feet, 0)) > TILT)

    def _in_tray(self, place: Place) -> bool:
        inside = cv2.pointPolygonTest(self._outline, (float(place.x), float(place.y)), measureDist=True)
        return inside > -OVERHANG * place.side and place.side < self._tray.side / DICE_ACROSS[0]
