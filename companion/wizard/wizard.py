"""The wizard's steps. `run` watches the camera on the main thread; other threads call the rest, which raise Refusal."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from calibration.advice import CalibrationFailed
from calibration.box import calibrate_box
from calibration.calibrate import Calibration, TeachingPhoto
from calibration.checks import resized
from calibration.find_grid import find_corners
from calibration.printed import calibrate_printed
from companion.devices.cameras import Frame
from companion.errors import BadInput
from companion.game.record import Refusal
from companion.message import Message
from companion.photos import Array, size_of
from companion.settings import Settings, changed, save_changes
from companion.vision.board.geometry import checked_corners
from companion.vision.board.grid import Grid
from companion.vision.learnt import save_new_profile
from companion.vision.profile import Profile
from companion.wizard.aiming import judge_aim, not_empty
from companion.wizard.cameras import cameras, is_stream, live_frames
from companion.wizard.leds import PATTERN, LedTest
from companion.wizard.marks import findings, in_shares
from companion.wizard.progress import STEPS, Corners, Findings, GoodNews, Mark, Progress, Step, corners_of, square_in
from companion.wizard.teaching import Teaching

_ADVICE_SECONDS = 1.0  # between judgements of the picture: slow enough to read, and cheap
_GRID = Grid()


class Wizard:
    def __init__(
        self, settings: Settings, settings_file: Path, profile_file: Path, old: Profile | None, *, battle: bool = False
    ) -> None:
        self.settings = self._before = settings
        self.old = old  # the working profile, to go back to
        self.battle = battle  # one is under way, and goes on afterwards
        self.first_run = not profile_file.exists()  # not even a profile that cannot be used could be lost
        self.saved = self.skipped = False  # how it ended: with a new profile, or in favour of play with no camera
        self.progress = Progress(cameras=cameras(), source=settings.camera.source)
        self.picture: Array | None = None
        self.empty: Array | None = None
        self.leds = LedTest()
        self._settings_file, self._profile_file = settings_file, profile_file
        self._changes: dict[str, str] = {}
        self._box: list[Array] = []  # the photos of the tiles, and of them turned over
        self._ordered = False  # the owner has said which edge is south, so the corners begin at a1
        self._die_faces = old.die_faces if old else {}
        self._has_tray = self._camera_chosen = False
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

    def advise(self, source: str, picture: Array) -> None:
        """Judge the aim. On a first run, our own board moves the wizard on, and one of our tiles on it ends it."""
        looking = self.progress.step == "camera" and self.first_run and not self._camera_chosen
        if not (looking or self.progress.step == "aim"):
            return
        aim = judge_aim(picture)  # slow work for a Pi, so requests may go on meanwhile
        self._advice_due = time.monotonic() + _ADVICE_SECONDS
        with self._turn:
            if self.progress.source != source or self._done.is_set():
                return
            if self.progress.step == "camera" and aim.own_board and not self._camera_chosen:
                self._update(step="aim", own_board=True)  # the LEDs go dark, so the next picture can be trusted
            elif self.progress.step == "aim" and aim.ready and self.first_run and not self.progress.photos:
                self._take_printed(aim.ready, picture)
                self._save()
            elif self.progress.step == "aim":
                advice, marks = aim.findings
                self._update(findings=Findings((*self._resized(picture), *advice), marks), own_board=aim.own_board)

    def choose_camera(self, source: str) -> None:
        with self._at("camera"):
            if is_stream(source):  # a phone's keyboard writes Http://, which FFmpeg does not know
                scheme, _, rest = source.partition(":")
                source = f"{scheme.lower()}:{rest}"
            if source != self.progress.source and source not in cameras() and not is_stream(source):
                raise Refusal(Message("setup.not-a-camera"))
            if source != self.progress.source:
                self.picture = self._teaching = None
                self._update(source=source, seeing=False, problem=None, own_board=False, photos=(), sound=False)

    def go_to(self, step: Step) -> None:
        """Go back to any step, or on from one that only has to be looked at or whose photo is in hand."""
        with self._at(*STEPS):
            now, steps = self.progress.step, self.progress.steps
            if (now, step) == ("camera", "aim"):
                self._newest()
            elif (now, step) == ("check", "leds"):
                self._require_sound()
            elif step not in steps or steps.index(step) > steps.index(now) + (now in self.progress.photos):
                raise Refusal(Message("setup.other-step"))
            elif step == "check" and not self._teaching:
                self._learn(self._box)
            self._camera_chosen = True
            self.leds.close()
            self._enter(step)

    def photograph_empty(self) -> None:
        with self._at("aim"):
            picture, before = self._newest(), self.progress
            size, found = size_of(picture), find_corners(picture, _GRID)
            self._keep_empty(picture, printed=False)
            if found is None:
                kept = before.corners if size == before.size else ()
                self._update(corners=kept or square_in(size, 0.5, 0.35))
                self._enter("corners", Findings((Message("setup.corners-guessed"),)))
                return
            self._update(corners=corners_of(found))
            advice, marks = not_empty(picture, found)
            grid = Mark("", in_shares(found, size), good=True)
            self._enter("tray", Findings((GoodNews("setup.corners-found"), *advice), (grid, *marks)))

    def use_printed_set(self) -> None:
        with self._at("aim"):
            self._take_printed(calibrate_printed(picture := self._newest()), picture)
            self._enter("check")

    def set_corners(self, corners: Corners) -> None:
        with self._at("corners", "tray"):
            if self._checked(corners) != self.progress.corners:
                self._teaching, self._ordered = None, False
                self._update(corners=corners, printed=False)
            self._enter("tray")

    def set_tray(self, corners: Corners | None) -> None:
        with self._at("tray"):
            self._update(tray=self._checked(corners) if corners else self.progress.tray)
            self._has_tray = corners is not None
            if self._teaching:
                self._teaching.place_tray(corners)
            self._enter("check" if self.progress.printed else "tiles")

    def photograph_tiles(self) -> None:
        """Take the photo of the tiles, or of them turned over. Each is judged at once, while a slip is easy to mend."""
        with self._at("tiles", "back"):
            if self.progress.step == "back":
                self._learn([self._box[0], self._newest()])
                self._enter("check")
                return
            front = self._calibrated(box := [self._newest()])
            self._box, self._teaching = box, None
            self._update(photos=("aim", "tiles"), sound=False)
            grave = any(advice.grave for advice in front.warnings)
            self._enter("tiles" if grave else "back", findings(front.warnings, front.profile.geometry))

    def change_ends(self) -> None:
        """Make south the edge that was taken for north."""
        with self._at("check"):
            if self.progress.printed:
                raise Refusal(Message("setup.other-step"))
            assert self._teaching
            corners = self._teaching.profile.geometry.to_picture(_GRID.corners)
            self._ordered = True
            self._update(corners=corners_of(np.roll(corners, 2, axis=0)))
            self._learn(self._box)
            self._report()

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
            self._die_faces = self._teaching.profile.die_faces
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
            self._update(findings=Findings())

    def finish(self) -> None:
        with self._at("check", "leds"):
            self._require_sound()
            self._save()

    def skip(self) -> None:
        """Play with no camera instead."""
        self.skipped = True
        self.stop()

    def cancel(self) -> None:
        """Go back to the earlier profile."""
        if self.old is None:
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
                self._update(findings=findings(error.advice, error.geometry))
                raise Refusal(self.progress.findings.advice[0]) from None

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

    def _enter(self, step: Step, found: Findings = Findings()) -> None:  # noqa: B008 - it cannot be changed
        self._update(step=step, findings=found)
        self._report()

    def _keep_empty(self, picture: Array, *, printed: bool) -> None:
        """Begin again from this photo. The tray's frame stays where it last was, in this set-up or the one before."""
        before, size, tray = self.progress, size_of(picture), None
        if before.tray:
            tray = corners_of(np.multiply(before.tray, size) / before.size)
        elif self.old and self.old.tray is not None:
            tray = corners_of(self.old.tray * size / self.old.picture_size)
        self.empty, self._teaching, self._ordered = picture, None, False
        photos = () if printed else tuple({"aim", *before.photos})
        self._update(size=size, tray=tray, photos=photos, printed=printed, sound=False)

    def _take_printed(self, printed: Calibration, picture: Array) -> None:
        self._keep_empty(picture, printed=True)
        if printed.profile.tray is not None:
            self._update(tray=corners_of(printed.profile.tray))
        self._has_tray = self.progress.tray is not None
        self._teach(printed)

    def _calibrated(self, box: list[Array]) -> Calibration:
        photos = [TeachingPhoto(picture, name="The photo") for picture in box]
        return calibrate_box(photos, self.empty, self.progress.corners, ordered=self._ordered)

    def _learn(self, box: list[Array]) -> None:
        self._teach(self._calibrated(box))
        self._box = box
        self._update(photos=("aim", "tiles", "back"))

    def _teach(self, calibration: Calibration) -> None:
        tray = np.array(self.progress.tray) if self._has_tray else None
        profile = replace(calibration.profile, tray=tray, die_faces=self._die_faces)
        self._teaching = Teaching(calibration._replace(profile=profile), self.old, self.settings.game.six_is_zero)

    def _require_sound(self) -> None:
        assert self._teaching
        if not self._teaching.sound:
            raise Refusal(self._teaching.findings().advice[0])

    def _save(self) -> None:
        assert self._teaching
        save_changes(self._settings_file, self._changes | {"camera.source": self.progress.source})
        save_new_profile(self._teaching.profile, self._profile_file)
        self.settings, self.saved = self._with_camera(), True
        self._done.set()

    def _report(self) -> None:
        if teaching := self._teaching:
            die_faces = tuple(sorted(teaching.profile.die_faces))
            self._update(reading=teaching.reading, sound=teaching.sound, die_faces=die_faces)
            if self.progress.step == "check":
                self._update(findings=teaching.findings())

    def _with_camera(self) -> Settings:
        return changed(self.settings, {"camera.source": self.progress.source})

    def _watch(self, source: str) -> None:
        with closing(live_frames(source, self.settings.camera)) as frames:
            for frame, problem in frames:
                if self._done.is_set() or self._find_leds or not self.see(source, frame, problem):
                    return
                if frame.picture is not None and time.monotonic() >= self._advice_due:
                    self.advise(source, frame.picture)

    def _read(self, frame: Frame) -> None:
        t, picture = frame
        if self.progress.step not in ("check", "leds") or not self._teaching or picture is None:
            return
        if self._teaching.see(t, picture, frozenset(PATTERN if self.leds.state.lit else ())):
            self._report()

    def _resized(self, picture: Array) -> tuple[Message, ...]:
        changes = resized("", picture, self.progress.size) if "aim" in self.progress.photos else []
        return tuple(change.worded_for("setup") for change in changes)

    def _search_for_leds(self) -> None:
        assert self._teaching
        try:
            self.leds.find(self._with_camera(), self._teaching.profile)
        except BadInput as error:
            self._update(findings=Findings((Message("setup.other", {"text": str(error)}),)))
        self._find_leds = False
