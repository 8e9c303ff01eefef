"""From a camera's frames to readings: wait until the board is still, then read it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from companion.errors import BadInput
from companion.photos import Array
from companion.reading import HIDDEN, DieReading, Reading
from companion.vision.board.geometry import Geometry
from companion.vision.learnt import NOTHING_LEARNT, Learnt
from companion.vision.own_light import NOTHING_PROJECTED, Beacons, Projected, Target
from companion.vision.profile import MOST_LOOKS, Profile
from companion.vision.reader import TableReader
from companion.vision.studying import Sighting, Student, with_throw
from companion.vision.teach import cut_look
from companion.vision.tray_follower import TrayFollower
from companion.vision.trigger import Trigger

REPEAT = 1.0  # seconds between repeats of a still board's reading, which show that the camera is alive


class Watcher:
    def __init__(self, profile: Profile, six_is_zero: bool = False, repeats: bool = True) -> None:
        self.profile, self._repeats = profile, repeats
        self._table, self._trigger = TableReader(profile), Trigger(profile.geometry, profile.grid)
        self._tray = None if profile.tray is None else TrayFollower(profile, six_is_zero)
        self.learnt, self._student = NOTHING_LEARNT, Student(profile)
        self._unlit: set[str] = set()  # the squares that had no LED on in the last reading
        self._studied: dict[str, str] = {}  # the tile on each square that has given a sighting, while it lies there
        self._die: DieReading | None = None
        self._last = Reading(0.0, {}, clear=False)  # that was given out
        self._projected, self._rest = NOTHING_PROJECTED, (0.0, 0.0)
        self._sighted: Reading | None = None  # the last reading that showed the board
        self.beacons: Beacons | None = None  # the projector's, if the last frame was read

    @property
    def geometry(self) -> Geometry:
        """Where the board was last found, knocks included."""
        return self._table.locator.rectify.geometry

    @cached_property
    def target(self) -> Target | None:
        """For a projector, once the board has been found."""
        if self._sighted is None:
            return None
        centres, tray = self.profile.grid.centres, self._tray.place if self._tray else np.empty((0, 2))
        faces = [*(centres[square] for square in self._sighted.squares), *self._table.middles()]
        return Target(self.geometry, _rounded(faces), _rounded(self.geometry.to_grid(tray)))

    @property
    def resting_die(self) -> Array | None:
        return self._tray.watcher.resting if self._tray else None

    @property
    def stirred(self) -> bool:
        """Whether something has moved over the board, which has not been still since."""
        return self._trigger.stirred

    def rests_at(self, t: float) -> bool:
        """Whether a frame of this time would not be looked at, as nothing is happening. It need not be decoded."""
        return self._rest[0] < t < self._rest[1]

    def see(
        self,
        t: float,
        frame: Array,
        lit: frozenset[str] = frozenset(),
        projected: Projected = NOTHING_PROJECTED,
    ) -> Reading | None:
        """Take each frame, and give a reading when the board is still or the die lands. `lit` squares have LEDs on."""
        self._projected, self.beacons = projected, None
        trigger, last, was_stirred = self._trigger, self._last, self._trigger.stirred
        # The board comes first, since it says whether the tray is where it was.
        board = self._read(t, frame) if trigger.fires(t, frame, lit, projected) else last
        landed = not (board.blind or (board is last and self.rests_at(t))) and self._watch_die(t, frame)
        # A throw must not be told with an old board, and our own light can hide a quick move from the trigger.
        if landed and (trigger.stirred or lit or projected.footprints) and board is last:
            board = self._read(t, frame)
        is_calm = not trigger.stirred and (self._tray is None or self._tray.watcher.is_still)
        self._rest = t, trigger.due if is_calm else t
        settled = board is not last and (was_stirred or trigger.stirred)
        news = (board.squares, board.pads, board.blind) != (last.squares, last.pads, last.blind)
        if not (landed or settled or news or (self._repeats and not trigger.stirred and t - last.t >= REPEAT)):
            return None
        self._last = replace(board, t=t, die=self._die)
        return self._last

    def teach(self, square: str, tile: str) -> Profile:
        """Learn that what lies on a square now is this tile, or "" for nothing. Returns the profile to save."""
        survey = self._table.surveyor.last
        if survey is None or self._last.squares.get(square) in (None, HIDDEN):
            raise BadInput(f"The camera sees no tile on {square}. Put it there, take your hand away and try again.")
        if len(self.profile.looks) >= MOST_LOOKS:
            raise BadInput(f"The profile holds {MOST_LOOKS} looks already. Set the table up again.")
        look = cut_look(survey, self.profile.grid, square, tile)
        return self._change_to(replace(self.profile, looks=(*self.profile.looks, replace(look, corrects=square))))

    def unteach(self, square: str) -> Profile:
        """Forget the look that `teach` last took from this square."""
        looks = self.profile.looks
        taught = next((look for look in reversed(looks) if look.corrects == square), None)
        if taught is None:
            raise BadInput(f"There is no correction of {square} to take back.")
        return self._change_to(replace(self.profile, looks=tuple(look for look in looks if look is not taught)))

    def sightings(self, tiles: Mapping[str, str]) -> list[Sighting]:
        """Those of these tiles, by square, that the last reading could learn from. Each that is read gives only one."""
        survey, grid, unsure = self._table.surveyor.last, self.profile.grid, self._last.unsure
        if survey is None:  # the profile has been corrected since
            return []
        self._studied = dict(self._studied.items() & tiles.items())
        new = {
            it: tile for it, tile in tiles.items() if it in self._unlit and (it in unsure or it not in self._studied)
        }
        self._studied |= new
        return [
            Sighting(it, cut_look(survey, grid, it, new[it]), it in unsure) for it in new if self._table.worth_study(it)
        ]

    def study(self, sightings: Sequence[Sighting]) -> None:
        """Learn from tiles whose names are now sure."""
        self._use(self._student.study(self.learnt, self._table.matcher.gallery, sightings))

    def study_throw(self, face: int, picture: Array) -> None:
        self._use(with_throw(self.learnt, face, picture))

    def go_back_to(self, learnt: Learnt) -> None:
        """Know only this of all that play has taught."""
        self._student, self._studied = Student(self.profile), {}
        self._use(learnt)

    def _use(self, learnt: Learnt) -> None:
        if self._tray and learnt.throws is not self.learnt.throws:
            self._tray.watcher.learn(learnt.throws)
        self.learnt = learnt
        self._table.use(learnt)

    def _change_to(self, profile: Profile) -> Profile:
        self.profile, self._trigger.stirred, self._rest = profile, True, (0.0, 0.0)
        self._table.learn(profile, self.learnt)
        return profile

    def _watch_die(self, t: float, frame: Array) -> bool:
        """Whether a throw has ended, or a face has come into view."""
        before, self._die = self._die, self._tray.see(t, frame) if self._tray else None
        if self._die is None or before is None:
            return False
        return self._die.throws > before.throws or self._die.face not in (None, before.face)

    def _read(self, t: float, frame: Array) -> Reading:
        activity = self._trigger.activity()._replace(projected=self._projected)
        before, reading = self.geometry, self._table.read(t, frame, activity)
        self._unlit = self.profile.grid.centres.keys() - activity.lit - self._projected.squares
        self._trigger.reset(t, frame, self.geometry, in_doubt=bool(reading.unsure))
        if self._tray and self.geometry is not before:
            self._tray.follow(self.geometry, frame)
        self.beacons = self._table.beacons
        if not reading.blind:
            self._sighted = reading
            vars(self).pop("target", None)
        return reading


def _rounded(places: ArrayLike) -> tuple[tuple[float, float], ...]:
    """To a twentieth of a square, so that a picture's noise does not redraw the slide."""
    return tuple((x, y) for x, y in (np.rint(np.multiply(places, 20)) / 20).tolist())
