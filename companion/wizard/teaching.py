"""Learning the tiles from the wizard's photos, then reading the table so that the owner can prove it."""

from collections import Counter
from dataclasses import replace

import numpy as np

from calibration.advice import MOST_SAID, Advice
from calibration.calibrate import TeachingPhoto, calibrate
from calibration.checks import reads_enough
from companion.errors import BadInput
from companion.game.record import Refusal
from companion.message import Message
from companion.photos import Array
from companion.reading import BLOCK_LABELS, CHARACTER_LABELS, Reading
from companion.vision import PhotoReader, Watcher
from companion.vision.die import FaceReader, cut_out_die
from companion.vision.profile import Profile
from companion.wizard.marks import marks_of
from companion.wizard.progress import LAYOUT, Corners, GoodNews, Mark, Proof
from companion.wizard.proof import advanced, failures, tasks_for

_NEEDED = Counter(CHARACTER_LABELS * 2 + BLOCK_LABELS)  # looks: both sides of a character


class Teaching:
    """A profile that is being learnt and proved. Raises CalibrationFailed if the photos make no profile."""

    reading: Reading | None
    _proof: Proof

    def __init__(
        self, empty: Array, corners: Corners, tray: Corners | None, photo: Array, six_is_zero: bool = False
    ) -> None:
        self._empty, self._corners, self._tray, self._photo = empty, corners, tray, photo
        self._six_is_zero = six_is_zero
        self._printed: set[str] = set()  # squares whose print was taken for a tile that had been left there
        self._learn(dict(LAYOUT), {})

    @property
    def profile(self) -> Profile:
        return self.watcher.profile

    @property
    def complete(self) -> bool:
        return Counter(look.label for look in self.profile.looks) >= _NEEDED

    @property
    def proof(self) -> Proof:
        strays = sum(advice.code == "tile-unlisted" for advice in self._warnings)
        faulty = any(advice.grave for advice in self._warnings) or not reads_enough(strays, len(LAYOUT))
        return self._proof._replace(sound=self.complete and not faulty)

    def findings(self) -> tuple[tuple[Message, ...], tuple[Mark, ...]]:
        """What to tell the owner, gravest first, and where on the live picture."""
        proof = self.proof
        standing = sorted(self._warnings, key=lambda advice: not advice.grave)
        if proof.done:  # the owner has shown that the tiles which the armies disagreed on are right
            standing = [advice for advice in standing if advice.code not in ("turned", "swapped", "other-army")]
        failed = dict(failures(proof, self.reading) if self.reading and proof.sound else ())
        said = [*failed.values(), *map(_worded, standing)][:MOST_SAID]
        places = [*failed, *(place for advice in standing for place in _places(advice))]
        if not self.complete:
            said.append(Message("setup.incomplete"))
        return tuple(said), marks_of(places, self.watcher.geometry)

    def see(self, t: float, picture: Array, lit: frozenset[str]) -> bool:
        """Read a frame, and say whether that gave a new reading."""
        reading = self.watcher.see(t, picture, lit)
        if not (reading and reading.clear):
            return False
        self.reading, self._proof = reading, advanced(self._proof, reading)
        return True

    def correct(self, square: str, tile: str) -> None:
        """Say what a square holds. If the tiles still lie as in the photo, learn from it again; if not, add a look."""
        tiles = self.reading.tiles if self.reading else {}
        if not tile and Advice("tile-left", {"square": square}) in self._warnings and square not in self._layout:
            self._printed.add(square)
            self._warnings.remove(Advice("tile-left", {"square": square}))
        elif tiles == PhotoReader(self.profile).read(self._photo).tiles:
            layout = {place: what for place, what in (self._layout | {square: tile}).items() if what}
            self._learn(layout, dict(self.profile.die_faces))
        elif tiles.get(square, tile) != tile and any(task.square == square for task in self._proof.tasks):
            # One look would then have two names.
            raise Refusal(Message("setup.learnt-otherwise", {"square": square}))
        else:
            self.watcher.teach(square, tile)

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
        self.watcher = Watcher(replace(self.profile, die_faces=faces), self._six_is_zero)
        self._proof = self._proof._replace(thrown=None if self._tray is None else False)

    def _tray_in(self, picture: Array) -> Array:
        if self.profile.tray is None:
            raise Refusal(Message("setup.no-tray"))
        corners = self.watcher.geometry.to_picture(self.profile.geometry.to_grid(self.profile.tray))
        (left, top), (right, bottom) = np.clip([corners.min(axis=0), corners.max(axis=0)], 0, None).astype(int)
        return picture[top:bottom, left:right]

    def _learn(self, layout: dict[str, str], die_faces: dict[int, Array]) -> None:
        teaching_photo = TeachingPhoto(self._photo, layout, "The photo")
        learnt = calibrate([teaching_photo], self._empty, self._corners, tray=self._tray, die_faces=die_faces)
        self.watcher = Watcher(learnt.profile, self._six_is_zero)
        beside = {source.listed: source.square for source in learnt.sources}
        self._layout = {beside.get(square, square): tile for square, tile in layout.items()}
        # Nobody is asked which corner is a1, so it is no news that the tiles put it elsewhere.
        no_news = [Advice("corners-reordered"), *(Advice("tile-left", {"square": it}) for it in self._printed)]
        self._warnings = [advice for advice in learnt.warnings if advice not in no_news]
        looks = zip(learnt.profile.looks, learnt.sources, strict=True)
        doubted = [source.listed for look, source in looks if look.facing and not source.confirmed]
        taken = [*self._layout, *(square for advice in self._warnings for square in advice.squares)]
        self._proof = Proof(tasks_for(doubted, taken), None if self._tray is None else False)
        self.reading = None


def _worded(advice: Advice) -> Message:
    said = advice.worded_for("setup")
    return GoodNews(said.code, said.values) if advice.code == "tile-beside" else said


def _places(advice: Advice) -> list[str]:
    return [str(advice.values["edge"])] if "edge" in advice.values else advice.squares
