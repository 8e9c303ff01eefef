"""The order of the checks, and those of the camera, the profile and the picture."""

import time
from collections.abc import Iterator
from pathlib import Path

from calibration.checks import check_picture
from calibration.errors import BadInput
from calibration.find_grid import find_corners
from calibration.grid import Grid
from calibration.photos import Array, size_of
from calibration.profile import Profile, load_profile
from calibration.register import Registrar
from calibration.view import Rectifier
from companion.devices.cameras import Camera, Picture, open_camera
from companion.doctor._devices import check_devices
from companion.doctor._finding import Finding
from companion.doctor._storage import check_storage
from companion.settings import Settings
from companion.table import check_for_play
from companion.vision import PhotoReader

WATCH_SECONDS = 4.0  # long enough for a webcam to settle and be locked
_SLOWEST_FPS = 4.0


class Examination:
    def __init__(self, settings: Settings, profile_path: Path, data_dir: Path) -> None:
        self.settings, self.profile_path, self._data_dir = settings, profile_path, data_dir
        self.picture: Picture | None = None
        self._profile: Profile | None = None

    def findings(self, *, hands_on: bool = False) -> Iterator[Finding]:
        """`hands_on` also waits for each button to be pressed and for the die to be set in its socket."""
        profile = self._check_profile()  # first, as it says what size of picture to ask for
        yield from self._check_camera()
        yield from self._check_picture()
        yield profile
        yield from check_devices(self.settings, hands_on)
        yield check_storage(self._data_dir)

    def _check_profile(self) -> Finding:
        try:
            if not self.profile_path.exists():
                raise BadInput(f"There is none at {self.profile_path}. Run `island` or `island calibrate` to make it.")
            self._profile = profile = load_profile(self.profile_path)
            check_for_play(profile)
        except (BadInput, OSError) as error:
            return Finding("FAIL", "profile", str(error))
        tray = "no die tray" if profile.tray is None else "a die tray"
        return Finding("ok", "profile", f"{len(profile.looks)} looks and {tray}, in {self.profile_path}")

    def _check_camera(self) -> Iterator[Finding]:
        chosen, size = self.settings.camera, self._profile.picture_size if self._profile else None
        try:
            with open_camera(chosen.source, size, lock=chosen.lock, fps=chosen.fps) as camera:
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
            corners = self._find_board(self.picture)
        except BadInput as error:
            yield Finding("FAIL", "picture", str(error))
            return
        advice = check_picture(self.picture, corners, self._profile.grid if self._profile else Grid())
        yield from (Finding("warn", "picture", each.text) for each in advice)
        if not advice:
            yield Finding("ok", "picture", "The board is in view, well lit and sharp.")
        if self._profile:
            yield _try_reading(self._profile, self.picture)

    def _find_board(self, picture: Picture) -> Array:
        corners = None
        if (profile := self._profile) is None:
            corners = find_corners(picture, Grid())
        else:
            profile.check_size(picture)
            home = Rectifier(profile.geometry, profile.grid)
            if found := Registrar(profile.bare, profile.grid).locate(picture, home):
                corners = found[0].geometry.to_picture(profile.grid.corners)
        if corners is None:
            raise BadInput("The board is not in the picture. Uncover the lens, add light and aim at the whole board.")
        return corners


def _try_reading(profile: Profile, picture: Picture) -> Finding:
    reading = PhotoReader(profile).read(picture)
    unsure = reading.unsure
    if len(unsure) > len(profile.grid.centres) / 2:
        return Finding(
            "FAIL", "picture", "Most squares cannot be read. Uncover the lens, add light, or calibrate again."
        )
    if unsure:
        where = " ".join(unsure[:12]) + " and more" * (len(unsure) > 12)
        return Finding("warn", "picture", f"Cannot read {where}. Move hands and strays away, or calibrate again.")
    return Finding("ok", "picture", f"Every square is read; {len(reading.tiles)} hold a tile.")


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
