"""The wizard's steps. `run` watches the camera on the main thread; other threads call the rest, which raise Refusal."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from calibration.advice import CalibrationFailed
from calibration.checks import resized
from calibration.find_grid import find_corners
from companion.devices.cameras import Frame
from companion.errors import BadInput
from companion.game.record import Refusal
from companion.message import Message
from companion.photos import Array, size_of
from companion.settings import Settings, changed, save_changes
from companion.vision.board.geometry import checked_corners
from companion.vision.board.grid import Grid
from companion.vision.profile import save_profile
from companion.wizard.aiming import aiming_advice, not_empty
from companion.wizard.cameras import cameras, is_stream, live_frames
from companion.wizard.leds import PATTERN, LedTest
from companion.wizard.progress import STEPS, Corners, GoodNews, Progress, Step, square_in
from companion.wizard.teaching import Teaching

_ADVICE_SECONDS = 1.0  # between judgements of the picture: slow enough to read, and cheap
_GRID = Grid()


class Wizard:
    def __init__(
        self, settings: Settings, settings_file: Path, profile_file: Path, *, optional: bool, battle: bool = False
    ) -> None:
        self.settings = self._before = settings
        self.optional = optional  # there is a working profile to go back to
        self.battle = battle  # one is under way, and goes on afterwards
        self.saved = self.skipped = False  # how it ended: with a new profile, or in favour of play with no camera
        self.progress = Progress(cameras=cameras(), source=settings.camera.source)
        self.picture: Array | None = None
        self.empty: Array | None = None
        self.leds = LedTest()
        self._settings_file, self._profile_file = settings_file, profile_file
        self._changes: dict[str, str] = {}
        self._photo: Array | None = None  # of the tiles
        self._teaching: Teaching | None = None
        self._advice_due = 0.0
        self._find_leds = False
        self._turn = threading.Lock()
        self._done = threading.Event()

    def run(self) -> Settings:
        """Watch the camera until the owner finishes or gives up. Returns the settings to play with."""
        with closing(self.leds):
            while not self._done.is_set():
                if self._find_leds:
                    self._search_for_leds()
                self._watch(self.progress.source)
        return self.settings

    def see(self, source: str, frame: Frame, problem: str | None = None) -> bool:
        """Take in a frame, unless its camera is no longer the chosen one."""
        with self._turn:
            if self.progress.source != source:
                return False
            self.picture = frame.picture
            self._update(seeing=frame.picture is not None, problem=problem)
            self._read(frame)
        return True

    def choose_camera(self, source: str) -> None:
        with self._at("camera"):
            if is_stream(source):  # a phone's keyboard writes Http://, which FFmpeg does not know
                scheme, _, rest = source.partition(":")
                source = f"{scheme.lower()}:{rest}"
            if source != self.progress.source and source not in cameras() and not is_stream(source):
                raise Refusal(Message("setup.not-a-camera"))
            if source != self.progress.source:
                self.picture = self._teaching = None
                self._update(source=source, seeing=False, problem=None, photos=())

    def go_to(self, step: Step) -> None:
        """Go back to any step, or on from one that only has to be looked at or whose photo is in hand."""
        with self._at(*STEPS):
            now = self.progress.step
            if (now, step) == ("camera", "aim"):
                self._newest()
            elif (now, step) == ("check", "leds"):
                self._require_sound()
            elif STEPS.index(step) > STEPS.index(now) + (now in self.progress.photos):
                raise Refusal(Message("setup.other-step"))
            elif step == "check" and not self._teaching:
                self._learn(self._photo)
            self.leds.close()
            self._enter(step)

    def photograph_empty(self) -> None:
        with self._at("aim"):
            self.empty, self._teaching, before = self._newest(), None, self.progress
            size, found = size_of(self.empty), find_corners(self.empty, _GRID)
            corners, tray = (before.corners, before.tray) if size == before.size else (square_in(size, 0.5, 0.35), None)
            corners = corners if found is None else tuple(map(tuple, found.tolist()))
            self._update(size=size, corners=corners, tray=tray, photos=tuple({"aim", *before.photos}))
            self._enter("corners")
            advice, marks = ((), ()) if found is None else not_empty(self.empty, found)
            said = Message("setup.corners-guessed") if found is None else GoodNews("setup.corners-found")
            self._update(advice=(said, *advice), marks=marks)

    def set_corners(self, corners: Corners) -> None:
        with self._at("corners"):
            self._place(corners=self._checked(corners))
            self._enter("tray")

    def set_tray(self, corners: Corners | None) -> None:
        with self._at("tray"):
            self._place(tray=corners and self._checked(corners))
            self._enter("tiles")

    def photograph_tiles(self) -> None:
        with self._at("tiles", "check"):
            self._learn(self._newest())
            self._enter("check")

    def correct(self, square: str, tile: str) -> None:
        with self._at("check"):
            assert self._teaching
            self._teaching.correct(square, tile)
            self._report()

    def teach_die(self, face: int | None) -> None:
        """Learn that the die in the tray shows this face. With None, forget every face."""
        with self._at("check"):
            assert self._teaching
            self._teaching.teach_die(face, self._newest())
            self._report()

    def choose_leds(self, driver: str, host: str) -> None:
        with self._at("leds"):
            changes = {"leds.driver": driver, "leds.wled-host": host}
            settings = changed(self.settings, changes)
            self.leds.light(settings)
            self.settings, self._changes = settings, changes

    def find_leds(self) -> None:
        with self._at("leds"):
            if not self.leds.state.lit:
                raise Refusal(Message("setup.other-step"))
            self._find_leds = True
            self._update(advice=())

    def finish(self) -> None:
        with self._at("leds"):
            assert self._teaching
            save_changes(self._settings_file, self._changes | {"camera.source": self.progress.source})
            save_profile(self._teaching.profile, self._profile_file)
            self.settings, self.saved = self._with_camera(), True
            self._done.set()

    def skip(self) -> None:
        """Play with no camera instead."""
        self.skipped = True
        self.stop()

    def cancel(self) -> None:
        """Go back to the earlier profile."""
        if not self.optional:
            raise Refusal(Message("setup.needed"))
        self.stop()

    def stop(self) -> None:
        self.settings = self._before
        self._done.set()

    @contextmanager
    def _at(self, *steps: Step) -> Iterator[None]:
        if self._find_leds:
            raise Refusal(Message("setup.busy"))
        with self._turn:
            if self.progress.step not in steps or self._done.is_set():
                raise Refusal(Message("setup.other-step"))
            try:
                yield
            except CalibrationFailed as error:
                advice = tuple(each.worded_for("setup") for each in error.advice)
                self._update(advice=advice)
                raise Refusal(advice[0]) from None

    def _update(self, **changes: object) -> None:
        self.progress = replace(self.progress, **changes)  # type: ignore[arg-type]

    def _newest(self) -> Array:
        if (picture := self.picture) is None:
            raise Refusal(Message("setup.no-picture"))
        return picture

    def _checked(self, corners: Corners) -> Corners:
        try:
            checked_corners(np.array(corners), self.progress.size, "corners")
        except BadInput:
            raise Refusal(Message("setup.corners-crossed")) from None
        return corners

    def _enter(self, step: Step) -> None:
        self._update(step=step, advice=(), marks=())
        self._report()

    def _place(self, **outlines: Corners | None) -> None:
        """Set the grid's or the tray's corners. If they have moved, the tiles must be learnt again."""
        if replace(self.progress, **outlines) != self.progress:  # type: ignore[arg-type]
            self._teaching = None
            self._update(**outlines)

    def _learn(self, photo: Array | None) -> None:
        assert self.empty is not None and photo is not None
        progress = self.progress
        self._teaching = Teaching(self.empty, progress.corners, progress.tray, photo, self.settings.game.six_is_zero)
        self._photo = photo
        self._update(photos=("aim", "tiles"))

    def _require_sound(self) -> None:
        assert self._teaching
        if not self._teaching.proof.sound:
            raise Refusal(self._teaching.findings()[0][0] if self._teaching.complete else Message("setup.incomplete"))

    def _report(self) -> None:
        if teaching := self._teaching:
            die_faces = tuple(sorted(teaching.profile.die_faces))
            self._update(reading=teaching.reading, proof=teaching.proof, die_faces=die_faces)
            if self.progress.step == "check":
                advice, marks = teaching.findings()
                self._update(advice=advice, marks=marks)

    def _with_camera(self) -> Settings:
        return changed(self.settings, {"camera.source": self.progress.source})

    def _watch(self, source: str) -> None:
        with closing(live_frames(source, self.settings.camera)) as frames:
            for frame, problem in frames:
                if self._done.is_set() or self._find_leds or not self.see(source, frame, problem):
                    return
                if self.progress.step == "aim" and frame.picture is not None and time.monotonic() >= self._advice_due:
                    self._advise(frame.picture)

    def _read(self, frame: Frame) -> None:
        t, picture = frame
        if self.progress.step not in ("check", "leds") or not self._teaching or picture is None:
            return
        if self._teaching.see(t, picture, frozenset(PATTERN if self.leds.state.lit else ())):
            self._report()

    def _advise(self, picture: Array) -> None:
        advice, marks = aiming_advice(picture)  # slow work for a Pi, so requests may go on meanwhile
        self._advice_due = time.monotonic() + _ADVICE_SECONDS
        with self._turn:
            if self.progress.step == "aim":
                self._update(advice=(*self._resized(picture), *advice), marks=marks)

    def _resized(self, picture: Array) -> tuple[Message, ...]:
        changes = resized("", picture, self.progress.size) if "aim" in self.progress.photos else []
        return tuple(change.worded_for("setup") for change in changes)

    def _search_for_leds(self) -> None:
        assert self._teaching
        try:
            self.leds.find(self._with_camera(), self._teaching.profile)
        except BadInput as error:
            self._update(advice=(Message("setup.other", {"text": str(error)}),))
        self._find_leds = False
