"""The order of the checks, and those of the camera, the profile and the picture."""

import time
from collections.abc import Iterator
from pathlib import Path

from calibration.checks import check_picture, check_profile, reads_enough
from calibration.find_grid import find_corners
from companion.devices.cameras import Camera, open_camera
from companion.doctor.devices import check_devices
from companion.doctor.finding import Finding, Grade
from companion.doctor.storage import check_storage
from companion.errors import BadInput
from companion.game.events import why_blind
from companion.photos import Array, Picture, size_of
from companion.reading import Reading
from companion.settings import Settings
from companion.table import check_for_play
from companion.vision import Watcher
from companion.vision.board.grid import Grid
from companion.vision.profile import Profile, load_profile
from companion.words import say

WATCH_SECONDS = 4.0  # long enough for a webcam to settle and be locked
_SLOWEST_FPS = 4.0  # frames a second; with fewer, the table takes over a second to be seen still
_STILL_TIMES = [tenth / 10 for tenth in range(30)]  # seconds; a watcher reads a still picture well within these
_NO_BOARD = "The board is not in the picture. Uncover the lens, add light and aim at the whole board."


class Examination:
    """One run of the doctor. It keeps the camera's picture for the report."""

    def __init__(self, settings: Settings, profile_path: Path, data_dir: Path) -> None:
        self.settings, self.profile_path, self.data_dir = settings, profile_path, data_dir
        self.picture: Picture | None = None
        self._profile: Profile | None = None

    def findings(self, *, hands_on: bool = False) -> Iterator[Finding]:
        """Try each part in turn. `hands_on` also waits for each button, and for the die in its socket."""
        profile = list(self._check_profile())  # first, as it says what size of picture to ask for
        yield from self._check_camera()
        yield from self._check_picture()
        yield from profile
        yield from check_devices(self.settings, hands_on)
        yield check_storage(self.data_dir)

    def _check_profile(self) -> Iterator[Finding]:
        try:
            if not self.profile_path.exists():
                raise BadInput(f"There is none at {self.profile_path}. Run `island` or `island calibrate` to make it.")
            self._profile = profile = load_profile(self.profile_path)
            check_for_play(profile)
        except (BadInput, OSError) as error:
            yield Finding("FAIL", "profile", str(error))
            return
        advice = check_profile(profile)
        for each in advice:
            yield Finding("FAIL" if each.grave else "warn", "profile", say(each.worded_for("doctor")))
        if any(each.grave for each in advice):
            return
        tray = "no die tray" if profile.tray is None else "a die tray"
        yield Finding("ok", "profile", f"{len(profile.looks)} looks and {tray}, in {self.profile_path}")

    def _check_camera(self) -> Iterator[Finding]:
        chosen, size = self.settings.camera, self._profile.picture_size if self._profile else None
        try:
            with open_camera(chosen.source, size, chosen) as camera:
                self.picture, fps = _watch(camera)
                locked = list(camera.locked)
        except BadInput as error:
            yield Finding("FAIL", "camera", str(error))
            return
        width, height = size_of(self.picture)
        if not camera.live:
            yield Finding("ok", "camera", f"A video file, {width} x {height}.")
            return
        held = f"{', '.join(locked)} locked" if locked else "focus, exposure and white balance are left to the camera"
        yield Finding("ok", "camera", f"{width} x {height} at {fps:.0f} pictures a second; {held}.")
        if fps < min(_SLOWEST_FPS, chosen.fps / 2):
            yield Finding("warn", "camera", "That is slow, so calls will be late. Add light, or use a smaller picture.")

    def _check_picture(self) -> Iterator[Finding]:
        if self.picture is None:
            yield Finding("-", "picture", "There is none to judge.")
            return
        try:
            corners, reading = _read(self._profile, self.picture) if self._profile else (_find_grid(self.picture), None)
        except BadInput as error:
            yield Finding("FAIL", "picture", str(error))
            return
        advice = check_picture(self.picture, corners, self._profile.grid if self._profile else Grid())
        yield from (Finding("warn", "picture", each.text) for each in advice)
        if not advice:
            yield Finding("ok", "picture", "The board is in view, well lit and sharp.")
        if reading:
            yield from _judge_reading(reading)


def _find_grid(picture: Picture) -> Array:
    if (corners := find_corners(picture, Grid())) is None:
        raise BadInput(_NO_BOARD)
    return corners


def _read(profile: Profile, picture: Picture) -> tuple[Array, Reading]:
    """The grid's corners and the reading, as a game would have them."""
    watcher = Watcher(profile)
    reading = next(filter(None, (watcher.see(t, picture) for t in _STILL_TIMES)), None)
    if reading is None:
        raise BadInput(_NO_BOARD)
    if reading.blind:
        raise BadInput(say(why_blind(reading.blind)))
    return watcher.geometry.to_picture(profile.grid.corners), reading


def _judge_reading(reading: Reading) -> Iterator[Finding]:
    unsure, tiles = reading.unsure, len(reading.tiles)
    if unsure:
        where = " ".join(unsure[:12]) + " and more" * (len(unsure) > 12)
        grade: Grade = "warn" if reads_enough(len(unsure), tiles + len(unsure)) else "FAIL"
        yield Finding(grade, "picture", f"Cannot read {where}. Move hands and strays away, or calibrate again.")
    elif tiles:
        yield Finding("ok", "picture", f"Every square is read; {tiles} hold a tile.")
    else:
        yield Finding("-", "picture", "No tile is on the board, so none was tried. Lay out a few and run this again.")
    for edge, pad in reading.pads.items():
        if pad.centre is None:
            yield Finding("warn", "picture", f"Cannot find the {edge} pad. Lay it along its edge, in view.")


def _watch(camera: Camera) -> tuple[Picture, float]:
    """A picture, and how many came each second."""
    newest, count, began = None, 0, time.monotonic()
    for _, picture in camera.frames():
        if picture is not None:
            newest, count = picture, count + 1
        if not camera.live or time.monotonic() - began >= WATCH_SECONDS:
            break
    if newest is None or camera.problem:
        raise BadInput(camera.problem or "The camera gave no picture. Plug it in again.")
    return newest, count / WATCH_SECONDS
