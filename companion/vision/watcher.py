"""From a camera's frames to readings: wait until the board is still, then read it."""

from dataclasses import replace

from calibration.errors import BadInput
from calibration.geometry import Geometry
from calibration.photos import Array
from calibration.profile import MOST_LOOKS, Profile
from calibration.teach import cut_look
from companion.reading import HIDDEN, DieReading, Reading
from companion.vision.die import TrayWatcher
from companion.vision.motion import MotionSensor
from companion.vision.reader import TableReader
from companion.vision.tray_place import place_tray

PACE = 0.09  # seconds between checks for movement, however fast the camera
QUIET = 0.18  # seconds of stillness before a reading
PATIENCE = 1.5  # seconds of ceaseless movement before the rest of the board is read anyway
SECOND_LOOK = 0.9  # seconds between checks of a still board for what LEDs or slow light kept from the motion sensor
LONGEST_WAIT = 4.0
REPEAT = 1.0  # seconds between repeats of a still board's reading, which show that the camera is alive
AFTERGLOW = 1.0  # seconds for which an LED that went out may still show in late frames


class Watcher:
    def __init__(self, profile: Profile, six_is_zero: bool = False, repeats: bool = True) -> None:
        self.profile, self._repeats = profile, repeats
        self._table = TableReader(profile)
        self._sensor = MotionSensor(profile.geometry, profile.grid)
        self._tray_corners = profile.tray
        self._tray = None if profile.tray is None else TrayWatcher(profile.tray, profile.die_faces, six_is_zero)
        self._die: DieReading | None = None
        self._lit_at: dict[str, float] = {}
        self._last: Reading | None = None
        self._previous: Array | None = None  # the thumbnail last checked for movement
        self._read: Array | None = None  # the thumbnail last read
        self._checked_at = self._still_since = self._looked_at = 0.0
        self._stirred = True

    @property
    def geometry(self) -> Geometry:
        """Where the board lies now, knocks included."""
        return self._table.rectify.geometry

    def see(self, t: float, frame: Array, lit: frozenset[str] = frozenset()) -> Reading | None:
        """Call with every frame. Gives a reading when the view settles or the die lands. `lit` squares have LEDs on."""
        self.profile.check_size(frame, "The camera's picture")
        self._lit_at = {square: at for square, at in self._lit_at.items() if 0 <= t - at < AFTERGLOW}
        self._lit_at |= dict.fromkeys(lit, t)
        self._sensor.ignore(self._lit_at)
        landed = self._watch_die(t, frame)
        if 0 <= t - self._checked_at < PACE and self._previous is not None and not landed:
            return None
        thumbnail = self._sensor.thumbnail(frame)
        if self._previous is None or t < self._checked_at:  # a camera that was opened again has a new clock
            self._previous, self._still_since, self._looked_at, self._stirred = thumbnail, t, t, True
        movement = self._sensor.movement(thumbnail, self._previous)
        self._previous, self._checked_at = thumbnail, t
        if movement is not None:
            if not self._stirred:
                self._looked_at = t
            self._still_since, self._stirred = t, True
        if not self._stirred:
            return self._look_again(t, frame, thumbnail, landed)
        if t - self._still_since >= QUIET:
            self._stirred = False
            return self._look(t, frame, thumbnail)
        if landed or t - self._looked_at >= PATIENCE:
            return self._look(t, frame, thumbnail, None if movement is None else self._sensor.squares_under(movement))
        return None

    def teach(self, square: str, tile: str) -> Profile:
        """Learn that what lies on a square now is this tile, or "" for nothing. Returns the profile to save."""
        view, centre = self._table.view, self.profile.grid.centres.get(square)
        if view is None or centre is None or self._last is None or self._last.squares.get(square) in (None, HIDDEN):
            raise BadInput(f"The camera sees no tile on {square}. Put it there, take your hand away and try again.")
        if len(self.profile.looks) >= MOST_LOOKS:
            raise BadInput(f"The profile holds {MOST_LOOKS} looks already. Run `island calibrate` to start afresh.")
        middle = self._table.rectify.frame.to_view(centre)
        look = cut_look(view, self._table.bare.soft, middle, tile, self.profile.tile_side)
        return self._use(replace(self.profile, looks=(*self.profile.looks, replace(look, corrects=square))))

    def unteach(self) -> Profile:
        """Forget the newest look that `teach` added."""
        if not self.profile.looks[-1].corrects:
            raise BadInput("There is no correction to take back.")
        return self._use(replace(self.profile, looks=self.profile.looks[:-1]))

    def _use(self, profile: Profile) -> Profile:
        self.profile, self._stirred = profile, True
        self._table.learn(profile)
        return profile

    def _watch_die(self, t: float, frame: Array) -> bool:
        before, self._die = self._die, self._tray.see(t, frame) if self._tray else None
        return self._die is not None and self._die.face is not None and self._die != before

    def _look_again(self, t: float, frame: Array, thumbnail: Array, landed: bool) -> Reading | None:
        last = self._last
        assert last is not None and self._read is not None
        reading = replace(last, die=self._die)
        # While LEDs pulse every check finds a change, so check less often the longer the board has lain still.
        if t - self._looked_at >= min(SECOND_LOOK + (t - self._still_since) / 2, LONGEST_WAIT):
            self._looked_at = t
            if self._sensor.movement(thumbnail, self._read, lit_too=True) is not None:
                reading = self._look(t, frame, thumbnail)
        news = landed or (reading.squares, reading.pads) != (last.squares, last.pads)
        self._last = replace(reading, t=t) if news or (self._repeats and t - last.t >= REPEAT) else last
        return None if self._last is last else self._last

    def _look(self, t: float, frame: Array, thumbnail: Array, stirring: Array | None = None) -> Reading:
        before = self.geometry
        self._last = replace(self._table.read(t, frame, self._lit_at, stirring), die=self._die)
        self._read, self._looked_at = thumbnail, t
        if self.geometry is not before:
            self._sensor = MotionSensor(self.geometry, self.profile.grid)
            self._read = self._previous = self._sensor.thumbnail(frame)
            if self._tray and self._tray_corners is not None:
                place = place_tray(self.profile, self._tray_corners, before, self.geometry, frame)
                if place is not self._tray_corners:
                    self._tray_corners = place
                    self._tray.move_to(place)
        return self._last
