"""A new profile at work on the live picture, so that the owner sees what it reads before it is saved."""

from dataclasses import replace

import numpy as np

from calibration.advice import MOST_SAID, Advice
from calibration.calibrate import Calibration
from calibration.replacing import faults_beside
from companion.errors import BadInput
from companion.game.record import Refusal
from companion.message import Message
from companion.photos import Array
from companion.reading import Reading
from companion.vision import Watcher
from companion.vision.die import FaceReader, cut_out_die
from companion.vision.profile import Profile
from companion.wizard.marks import findings, marks_of
from companion.wizard.progress import Corners, Findings

_WALLS = 0.2  # of the way to the tray's middle is left out, since with its outline an empty tray looks like a blank die


class Teaching:
    def __init__(self, calibration: Calibration, old: Profile | None, six_is_zero: bool) -> None:
        self.reading: Reading | None = None
        self._six_is_zero, self.watcher = six_is_zero, Watcher(calibration.profile, six_is_zero)
        # Nobody is asked which corner is a1, so it is no news that the tiles put it elsewhere.
        self._warnings = [advice for advice in calibration.warnings if advice.code != "corners-reordered"]
        self._worse = faults_beside(old, calibration) if old else []

    @property
    def profile(self) -> Profile:
        return self.watcher.profile

    @property
    def sound(self) -> bool:
        """Whether nothing is known that would spoil a game, or make it worse than with the old profile."""
        return not any(map(self._bars_saving, self._warnings))

    def findings(self) -> Findings:
        """What to tell the owner, gravest first, and where on the live picture. a1 is always marked."""
        geometry, standing = self.watcher.geometry, sorted(self._warnings, key=self._bars_saving, reverse=True)
        said, marks = findings(standing[:MOST_SAID], geometry)
        return Findings(said, (*marks_of(["a1"], geometry, good=True), *marks))

    def see(self, t: float, picture: Array, lit: frozenset[str]) -> bool:
        """Read a frame, and say whether that gave a new reading."""
        reading = self.watcher.see(t, picture, lit)
        if reading and reading.clear:
            self.reading = reading
        return bool(reading and reading.clear)

    def correct(self, square: str, tile: str) -> None:
        """Say what an unread square holds, or that what seemed a tile in the empty photo is the board's print."""
        if not tile and (left := Advice("tile-left", {"square": square})) in self._warnings:
            self._warnings.remove(left)
        elif self.reading and square in self.reading.unsure:
            self.watcher.teach(square, tile)
            self._warnings = [
                advice for advice in self._warnings if self._bars_saving(advice) or advice.squares != [square]
            ]
        elif not self.reading or self.reading.tiles.get(square, "") != tile:
            raise Refusal(Message("setup.learnt-otherwise", {"square": square}))  # one look would have two names

    def place_tray(self, corners: Corners | None) -> None:
        self._use(replace(self.profile, tray=None if corners is None else np.array(corners)))

    def teach_die(self, face: int | None, picture: Array) -> None:
        """Learn that the die in the tray shows this face. With None, forget every face."""
        faces = {}
        if face is not None:
            try:
                die = cut_out_die(self._tray_in(picture))
                FaceReader({face: die})
            except BadInput:
                raise Refusal(Message("setup.no-die")) from None
            try:
                FaceReader(faces := {**self.profile.die_faces, face: die})
            except BadInput:
                raise Refusal(Message("setup.faces-alike", {"face": face})) from None
        self._use(replace(self.profile, die_faces=faces))

    def _bars_saving(self, advice: Advice) -> bool:
        return advice.grave or advice in self._worse

    def _use(self, profile: Profile) -> None:
        self.watcher = Watcher(profile, self._six_is_zero)

    def _tray_in(self, picture: Array) -> Array:
        if self.profile.tray is None:
            raise Refusal(Message("setup.no-tray"))
        corners = self.watcher.geometry.to_picture(self.profile.geometry.to_grid(self.profile.tray))
        corners = corners + _WALLS * (corners.mean(axis=0) - corners)
        (left, top), (right, bottom) = np.clip([corners.min(axis=0), corners.max(axis=0)], 0, None).astype(int)
        return picture[top:bottom, left:right]
