"""From one picture to a reading, looking again only at what has changed since the last."""

from collections.abc import Collection
from dataclasses import replace

import cv2
import numpy as np

from calibration.evidence import BareBoard
from calibration.light import LightMeter
from calibration.photos import Array
from calibration.profile import Profile
from calibration.register import Registrar
from calibration.teach import corrected_bare
from calibration.view import SCALE, Rectifier, softened
from companion.reading import HIDDEN, NOTHING, UNKNOWN, Reading
from companion.vision.arms import ArmFinder
from companion.vision.cells import CELL, at, cells_of, changes, in_cells, sampled, widened
from companion.vision.pad_reader import HIDDEN_PAD, PadReader
from companion.vision.pads import find_pads
from companion.vision.squares import Found, SquareReader

_KNOCKED = 8  # more changed squares than a move makes


class TableReader:
    """Reads the pictures of one camera in turn."""

    def __init__(self, profile: Profile) -> None:
        self._names = list(profile.grid.centres)
        self._registrar, self._meter = Registrar(profile.bare, profile.grid), LightMeter(profile.bare, profile.grid)
        self._home = Rectifier(profile.geometry, profile.grid)
        self._frame, self._centres = self._home.frame, self._home.frame.centres
        self._areas = [self._frame.square(name) for name in self._names]
        self._on_board = np.zeros(in_cells(profile.bare).shape[:2], bool)
        self._on_board[cells_of(self._frame.board())] = True
        self.rectify = self._home
        self.learn(profile)

    def learn(self, profile: Profile) -> None:
        """Use the looks of a changed profile from the next picture on."""
        self.bare = BareBoard(corrected_bare(profile))
        self._squares, self._arms = SquareReader(profile), ArmFinder(self.bare)
        finders = find_pads(self.bare.soft, self._frame)
        self._pads = {edge: PadReader(finder, self._squares) for edge, finder in finders.items()}
        self._forget_tiles()

    def forget(self) -> None:
        """Start afresh, as if no picture had been seen."""
        self.rectify = self._home
        self._forget_tiles()

    def _forget_tiles(self) -> None:
        self.view: Array | None = None  # the newest, evenly lit
        self._last: tuple[Array, Reading] | None = None  # with its view as the camera gave it
        self._kept = self.bare.soft.copy()  # each square as it was when last read
        self._found = [Found(HIDDEN)] * len(self._names)
        self._arms.forget()
        for pad in self._pads.values():
            pad.forget()

    def read(self, t: float, picture: Array, lit: Collection[str] = (), stirring: Array | None = None) -> Reading:
        """`lit` squares have LEDs on, and `stirring` marks the squares that something is moving over."""
        raw, glowing, moved = self.rectify(picture), self._glow(lit), _KNOCKED + 1
        if self._last:
            changed = changes(raw, self._last[0], glowing)
            if not (changed.any() or self._plain_in_glow(glowing).any()) and stirring is None and self._last[1].clear:
                return replace(self._last[1], t=t)
            moved = self._per_square(changed & ~glowing).sum()
        if moved > _KNOCKED:
            found = self._registrar.locate(picture, self.rectify, raw)
            if found is None and self.rectify is not self._home:
                found = self._registrar.locate(picture, self._home)
            if found is None:
                self._last = None
                return Reading(
                    t, dict.fromkeys(self._names, HIDDEN), dict.fromkeys(self._pads, HIDDEN_PAD), clear=False
                )
            self.rectify, raw = found
        self.view = self._meter.evened(raw)
        self._last = raw, self._read_view(t, softened(self.view), glowing, lit, stirring)
        return self._last[1]

    def _read_view(
        self, t: float, soft: Array, glowing: Array, lit: Collection[str], stirring: Array | None
    ) -> Reading:
        changed = changes(soft, self._kept, glowing) if self._last else np.ones_like(glowing)
        stale = self._per_square(changed) | [bool(it.sight.doubt or it.veiled) for it in self._found]
        stale |= self._plain_in_glow(glowing)
        found = self._read_squares(soft, stale, lit)
        intruders, arms = self._find_arms(soft, found)
        # Beside a hand, a tile may be in the fingers and an empty square may be a palm: only what is unchanged holds.
        doubtful = [
            bool(new.sight.doubt or new.veiled or (new.sight != old.sight and old.sight is not HIDDEN))
            for new, old in zip(found, self._found, strict=True)
        ]
        near = at(widened(arms, 0.75), self._centres) | (False if stirring is None else stirring)
        hidden = (near & doubtful) | (self._covered(soft, arms) & [it.sight is NOTHING for it in found])
        unseen = hidden | (at(sampled(self.rectify.visible), self._centres) == 0)
        for index in np.flatnonzero(stale & ~unseen):
            self._found[index] = found[index]
            self._kept[self._areas[index]] = soft[self._areas[index]]
        poses = [it.pose for it in found if it.pose is not None]
        pads = {edge: pad.read(soft, changed, intruders, poses) for edge, pad in self._pads.items()}
        for rows in (slice(self._frame.board()[0].start), slice(self._frame.board()[0].stop, None)):
            self._kept[rows] = soft[rows]
        sights = (HIDDEN if lost else it.sight for it, lost in zip(found, unseen, strict=True))
        squares = {name: sight for name, sight in zip(self._names, sights, strict=True) if sight is not NOTHING}
        return Reading(t, squares, pads, clear=not hidden.any())

    def _covered(self, soft: Array, arms: Array) -> Array:
        """The squares under an arm, less those under only its shadow, whose own lines still show."""
        under = at(arms, self._centres)
        covered = under.copy()
        if under.any():
            covered[under] = ~self.bare.weigh(soft, self._centres[under], np.ones(soft.shape[:2], np.uint8)).lined
        return covered

    def _plain_in_glow(self, glowing: Array) -> Array:
        """Lit squares with a tile that has no print, which could leave without a bold change of edges."""
        return np.asarray(at(glowing, self._centres) & [it.plain for it in self._found])

    def _glow(self, lit: Collection[str]) -> Array:
        """The cells that LEDs may colour: round lit squares, and the margin, where the pads have theirs."""
        glowing = np.zeros_like(self._on_board)
        for name, area in zip(self._names, self._areas, strict=True):
            if name in lit:
                glowing[cells_of(area)] = True
        return np.asarray(widened(glowing, 0.5) | ~self._on_board)

    def _read_squares(self, soft: Array, stale: Array, lit: Collection[str]) -> list[Found]:
        found = list(self._found)
        others = [it.pose for it, again in zip(found, stale, strict=True) if it.pose is not None and not again]
        # A lit cell of a light box has an outline too, so a blank tile cannot arrive on one from nowhere.
        glows = np.array([name in lit and it.sight is NOTHING for name, it in zip(self._names, found, strict=True)])
        fresh = self._squares.read(soft, self.bare, self._centres[stale], others, np.flatnonzero(glows[stale]).tolist())
        for index, it in zip(np.flatnonzero(stale), fresh, strict=True):
            if not _is_unmoved(found[index], it):
                found[index] = it
        return found

    def _find_arms(self, soft: Array, found: list[Found]) -> tuple[Array, Array]:
        """All that reaches in from outside, and the part of it that hides the board. The rest is shadow or light."""
        uncovered = np.ones(soft.shape[:2], np.uint8)
        self._squares.cover(uncovered, (it.pose for it in found if it.pose is not None))
        cells, free = in_cells(soft), sampled(uncovered)
        all_seen = not any(it.veiled or it.sight.doubt for it in found)
        veils = np.zeros_like(self._on_board) if all_seen else self._arms.veils(soft, free) & self._on_board
        labels = self._arms.intruders(cells, veils, free, self.rectify.visible)
        intruders = labels > 0
        self._arms.remember(cells, widened(intruders, 0.25))
        if self._last:  # a shape that was not there a moment ago needs less proof
            pairs = zip(found, self._found, strict=True)
            blocked = np.array([_is_obscured(new, old) for new, old in pairs])
        else:
            blocked = np.array([it.sight is UNKNOWN and it.pose is None for it in found])
        over_unknown = at(cv2.dilate(labels.astype(np.uint16), np.ones((5, 5), np.uint8)), self._centres[blocked])
        over_lines = labels[~widened(~(veils & intruders), 0.12 if self._last else 0.35)]
        return intruders, np.isin(labels, np.append(over_unknown, over_lines)) & intruders

    def _per_square(self, mask: Array) -> Array:
        """For each square, whether any cell of it is marked."""
        grid, side = self._frame.grid, SCALE // CELL
        marked = mask[cells_of(self._frame.board())].reshape(grid.ranks, side, grid.files, side)
        return np.asarray(marked.any(axis=(1, 3)))[::-1].T.ravel()


def _is_obscured(new: Found, old: Found) -> bool:
    """Whether a square that could be read now cannot, or has lost its tile without coming clean."""
    if new.sight.doubt or new.veiled:
        return old.sight is HIDDEN or not (old.sight.doubt or old.veiled)
    return bool(new.fringed and old.sight.sure)


def _is_unmoved(old: Found, new: Found) -> bool:
    """Whether a tile that is now hard to read, as in glare or a hard shadow, still shows just where it lay."""
    if not new.sight.doubt or new.hint is None or old.pose is None or old.sight.sure is None:
        return False
    likely = old.sight.sure in (new.hint.tile, *new.sight.candidates)
    return likely and bool(np.abs(new.hint.pose[:2] - old.pose[:2]).max() < 0.8)


class PhotoReader:
    """Reads single photos, each with no memory of the others."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._table = profile, TableReader(profile)

    def read(self, picture: Array) -> Reading:
        self._profile.check_size(picture)
        self._table.forget()
        return self._table.read(0.0, picture)
