"""From one picture to a reading, looking again only at what has changed since the last."""

from collections.abc import Collection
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
from companion.vision.arms import CELL, ArmFinder, at, in_cells, widened
from companion.vision.pads import find_pads
from companion.vision.squares import Found, SquareReader

_CHANGED = 11  # of 255, over a cell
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
        self._squares, self._arms = SquareReader(profile), ArmFinder(self.bare)
        self._areas = [self._frame.area(x - 0.5, y - 0.5, x + 0.5, y + 0.5) for x, y in profile.grid.centres.values()]
        board = np.zeros(profile.bare.shape[:2], bool)
        board[self._frame.board(0.2)] = True
        self._board_cells = board[CELL // 2 :: CELL, CELL // 2 :: CELL]
        self.forget()

    def forget(self) -> None:
        """Start afresh, as if no picture had been seen."""
        self.rectify = self._home
        self.view: Array | None = None  # the newest, evenly lit
        self._raw: Array | None = None
        self._arms.forget()
        self._kept = self.bare.soft.copy()  # each square as it was when last read
        self._found = [Found(HIDDEN)] * len(self._names)
        self._pad_readings: dict[str, PadReading] = {}

    def learn(self, profile: Profile) -> None:
        """Use the looks of a changed profile from the next picture on."""
        self._squares = SquareReader(profile)
        self._found = [it._replace(sight=HIDDEN) for it in self._found]
        self._pad_readings = {}

    def read(self, t: float, picture: Array, lit: Collection[str] = (), stirring: Array | None = None) -> Reading:
        """`stirring` marks the squares that something is moving over."""
        raw = self._register(picture)
        if raw is None:
            return Reading(t, dict.fromkeys(self._names, HIDDEN), dict.fromkeys(self._pads, _HIDDEN_PAD), clear=False)
        self.view = self._meter.evened(raw)
        soft = softened(self.view)
        changes = _changes(soft, self._kept)
        stale = self._per_square(changes) | [it.sight.doubt is not None or it.veiled for it in self._found]
        found = self._read_squares(soft, stale, lit)

        cells = in_cells(soft)
        intruders, arms = self._find_arms(soft, cells, found)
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
            self._kept[self._areas[index]] = soft[self._areas[index]]
        pads = {edge: self._read_pad(edge, soft, changes, intruders) for edge in self._pads}
        self._arms.remember(cells, widened(intruders, 0.25))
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

    def _read_squares(self, soft: Array, stale: Array, lit: Collection[str]) -> list[Found]:
        found = list(self._found)
        others = [it.pose for it, again in zip(found, stale, strict=True) if it.pose is not None and not again]
        fresh = self._squares.read(soft, self.bare, self._centres[stale], others)
        for index, it in zip(np.flatnonzero(stale), fresh, strict=True):
            # A lit cell of a light box has an outline too, so a blank tile cannot arrive on one from nowhere.
            glow = it.plain and self._names[index] in lit and found[index].sight is NOTHING
            found[index] = Found(NOTHING) if glow and it.sight.sure else it
        return found

    def _find_arms(self, soft: Array, cells: Array, found: list[Found]) -> tuple[Array, Array]:
        """All that reaches in from outside, and the part of it that hides the board. The rest is shadow or light."""
        free = np.ones(soft.shape[:2], np.uint8)
        self._squares.cover(free, (it.pose for it in found if it.pose is not None), 0)
        free = np.ascontiguousarray(free[CELL // 2 :: CELL, CELL // 2 :: CELL])
        veils = self._arms.veils(soft, free) & self._board_cells
        labels = self._arms.intruders(cells, veils, free, self.rectify.visible)
        blocked = np.array([it.sight is UNKNOWN and it.pose is None for it in found])
        over_unknown = at(cv2.dilate(labels.astype(np.uint16), np.ones((5, 5), np.uint8)), self._centres[blocked])
        over_lines = np.flatnonzero(np.bincount(labels[veils]) > (SCALE / CELL) ** 2)
        return labels > 0, np.isin(labels, np.append(over_unknown, over_lines)) & (labels > 0)

    def _read_pad(self, edge: str, soft: Array, changes: Array, intruders: Array) -> PadReading:
        finder, last = self._pads[edge], self._pad_readings.get(edge, _HIDDEN_PAD)
        if (
            not any(slot.doubt for slot in last.slots)
            and not changes[finder.rows.start // CELL + 3 : finder.rows.stop // CELL - 3].any()
        ):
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
        """For each square, whether any cell of it is marked."""
        grid, (rows, columns), side = self._frame.grid, self._frame.board(), SCALE // CELL
        marked = changes[rows.start // CELL : rows.stop // CELL, columns.start // CELL : columns.stop // CELL]
        return np.asarray(marked.reshape(grid.ranks, side, grid.files, side).any(axis=(1, 3))[::-1].T.ravel())


class PhotoReader:
    """Reads single photos, each with no memory of the others."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._table = profile, TableReader(profile)

    def read(self, picture: Array) -> Reading:
        self._profile.check_size(picture)
        self._table.forget()
        return self._table.read(0.0, picture)


def _changes(view: Array, before: Array) -> Array:
    return np.asarray(strongest(in_cells(cv2.absdiff(view, before))) > _CHANGED)


def _unturned(sight: Sight) -> Sight:
    """On a pad a facing means nothing, so doubt about it alone is no doubt."""
    labels = {split_tile(tile)[0] for tile in sight.candidates}
    return replace(sight, candidates=sight.candidates[:1], doubt=None) if len(labels) == 1 else sight
