"""From one picture to a reading, looking again only at what has changed since the last."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.evidence import BareBoard
from calibration.layout import split_tile
from calibration.light import LightMeter
from calibration.matching import softened
from calibration.photos import Array, strongest
from calibration.profile import Profile
from calibration.register import Registrar
from calibration.view import SCALE, Rectifier
from companion.reading import HIDDEN, NOTHING, UNKNOWN, PadReading, Reading, Sight
from companion.rules.pieces import SLOTS
from companion.vision.arms import ArmFinder, at, in_cells, widened
from companion.vision.pads import find_pads
from companion.vision.squares import Found, SquareReader

_CHANGED = 14  # of 255, over a few pixels
_KNOCKED = 8  # changed squares
_HIDDEN_PAD = PadReading(None, (HIDDEN,) * SLOTS)


class TableReader:
    """Reads the pictures of one camera in turn."""

    def __init__(self, profile: Profile) -> None:
        self._names = list(profile.grid.centres)
        self._registrar, self._meter = Registrar(profile.bare, profile.grid), LightMeter(profile.bare, profile.grid)
        self._home = Rectifier(profile.geometry, profile.grid)
        self._frame, self._centres = self._home.frame, self._home.frame.centres
        self.bare = BareBoard(profile.bare)
        self._pads = find_pads(self.bare.soft, self._frame)
        self._squares = SquareReader(profile)
        self.forget()

    def forget(self) -> None:
        """Start afresh, as if no picture had been seen."""
        self.rectify = self._home
        self.view: Array | None = None  # the newest, evenly lit
        self._raw: Array | None = None
        self._arms = ArmFinder(self.bare.soft)
        self._kept = self.bare.soft.copy()  # each square as it was when last read
        self._found = [Found(HIDDEN)] * len(self._names)
        self._pad_readings: dict[str, PadReading] = {}

    def learn(self, profile: Profile) -> None:
        """Use the looks of a changed profile from the next picture on."""
        self._squares = SquareReader(profile)
        self._found = [it._replace(sight=HIDDEN) for it in self._found]
        self._pad_readings = {}

    def read(self, t: float, picture: Array, stirring: Array | None = None) -> Reading:
        """`stirring` marks the squares that something is moving over."""
        first = self._raw is None
        raw = self._register(picture)
        if raw is None:
            return Reading(t, dict.fromkeys(self._names, HIDDEN), dict.fromkeys(self._pads, _HIDDEN_PAD), clear=False)
        self.view = self._meter.evened(raw)
        soft = softened(self.view)
        changes = _changes(soft, self._kept)
        stale = self._per_square(changes) | [it.sight.doubt is not None or it.veiled for it in self._found]
        found = self._read_squares(soft, stale)

        cells = in_cells(soft)
        intruders = self._arms.intruders(cells, self.rectify.visible)
        arms = self._arms_among(intruders, found)
        near = at(widened(arms, 0.75), self._centres) | (False if stirring is None else stirring)
        # Beside a hand, a tile may be in the fingers and an empty square may be a palm: only what is unchanged holds.
        doubtful = [
            bool(new.sight.doubt or new.veiled or (new.sight != old.sight and old.sight is not HIDDEN))
            for new, old in zip(found, self._found, strict=True)
        ]
        hidden = near & doubtful
        unseen = hidden | (self.rectify.visible[tuple(self._centres.astype(int).T[::-1])] == 0)
        for index in np.flatnonzero(stale & ~unseen):
            self._found[index] = found[index]
            area = self._area(index)
            self._kept[area] = soft[area]
        pads = {edge: self._read_pad(edge, soft, changes, intruders > 0) for edge in self._pads}
        self._arms.remember(cells, widened(intruders > 0, 0.25) if hidden.any() or not first else arms)
        sights = (HIDDEN if lost else it.sight for it, lost in zip(found, unseen, strict=True))
        squares = {name: sight for name, sight in zip(self._names, sights, strict=True) if sight != NOTHING}
        return Reading(t, squares, pads, clear=not hidden.any())

    def _register(self, picture: Array) -> Array | None:
        raw = self.rectify(picture)
        if self._raw is None or self._per_square(_changes(raw, self._raw)).sum() > _KNOCKED:
            found = self._registrar.locate(picture, self.rectify)
            if found is None and self.rectify is not self._home:
                found = self._registrar.locate(picture, self._home)
            if found is None:
                return None
            self.rectify, self._raw = found
            return self._raw
        return raw

    def _read_squares(self, soft: Array, stale: Array) -> list[Found]:
        found = list(self._found)
        others = [it.pose for it, again in zip(found, stale, strict=True) if it.pose is not None and not again]
        fresh = self._squares.read(soft, self.bare, self._centres[stale], others)
        for index, it in zip(np.flatnonzero(stale), fresh, strict=True):
            found[index] = it
        return found

    def _arms_among(self, intruders: Array, found: list[Found]) -> Array:
        """The intruders that lie over a square that cannot be read. The rest are shadows and changes of light."""
        blocked = np.array([it.sight is UNKNOWN for it in found])
        reach = cv2.dilate(intruders.astype(np.uint16), np.ones((5, 5), np.uint8))
        return np.asarray(np.isin(intruders, at(reach, self._centres[blocked])) & (intruders > 0))

    def _read_pad(self, edge: str, soft: Array, changes: Array, intruders: Array) -> PadReading:
        finder, last = self._pads[edge], self._pad_readings.get(edge, _HIDDEN_PAD)
        if not any(slot.doubt for slot in last.slots) and not changes[finder.rows][8:-8].any():
            return last
        place, reading = finder.locate(soft), _HIDDEN_PAD
        if place is not None:
            others = [it.pose for it in self._found if it.pose is not None]
            found = self._squares.read(soft, place.bare, place.slots, others)
            near = at(widened(intruders, 0.5), place.slots)
            slots = [
                HIDDEN if close and (it.sight.doubt or it.veiled) else _unturned(it.sight)
                for it, close in zip(found, near, strict=True)
            ]
            reading = PadReading(None if HIDDEN in slots else place.centre, tuple(slots))
            if reading.centre is None:
                reading = _HIDDEN_PAD
        beyond = np.ones(len(soft), bool)
        beyond[self._frame.board()[0]] = False
        self._kept[finder.rows][beyond[finder.rows]] = soft[finder.rows][beyond[finder.rows]]
        self._pad_readings[edge] = reading
        return reading

    def _per_square(self, changes: Array) -> Array:
        """For each square, whether any pixel of it is marked."""
        grid = self._frame.grid
        marked = changes[self._frame.board()].reshape(grid.ranks, SCALE, grid.files, SCALE)
        return np.asarray(marked.max(axis=1).max(axis=2)[::-1].T.ravel() > 0)

    def _area(self, index: int) -> tuple[slice, slice]:
        x, y = self._frame.grid.centres[self._names[index]]
        return self._frame.area(x - 0.5, y - 0.5, x + 0.5, y + 0.5)


class PhotoReader:
    """Reads single photos, each with no memory of the others."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._table = profile, TableReader(profile)

    def read(self, picture: Array) -> Reading:
        self._profile.check_size(picture)
        self._table.forget()
        return self._table.read(0.0, picture)


def _changes(view: Array, before: Array) -> Array:
    return np.asarray(cv2.blur(strongest(cv2.absdiff(view, before)), (4, 4)) > _CHANGED)


def _unturned(sight: Sight) -> Sight:
    """On a pad a facing means nothing, so doubt about it alone is no doubt."""
    labels = {split_tile(tile)[0] for tile in sight.candidates}
    return replace(sight, candidates=sight.candidates[:1], doubt=None) if len(labels) == 1 else sight
