"""A camera and the profile that reads it. Either may be missing."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from companion.devices.cameras import Camera, is_phone, open_camera
from companion.devices.projector import Projector
from companion.errors import BadInput
from companion.game.view import View
from companion.message import Message
from companion.photos import Picture
from companion.reading import HIDDEN, LABELS, Reading
from companion.rules.board import SIZE, SQUARES
from companion.settings import Settings
from companion.table.learning import Learner
from companion.vision import Watcher
from companion.vision.board.geometry import Geometry
from companion.vision.learnt import NOTHING_LEARNT, delete_learnt, load_learnt, save_learnt
from companion.vision.profile import Profile, load_profile, save_profile

_IDLE_SECONDS = 0.1  # between looks while there is no camera; a usual frame
_SAVE_SECONDS = 300  # between saves of what play has taught, which spares a memory card
_ALL_HIDDEN = dict.fromkeys(SQUARES, HIDDEN)


class CameraSource:
    def __init__(
        self,
        settings: Settings,
        profile: Profile | None = None,
        profile_path: Path | None = None,
        *,
        camera: Camera | None = None,
        patient: bool = False,
        new_watcher: Callable[..., Watcher] = Watcher,
        save: Callable[[Profile, Path], None] = save_profile,
    ) -> None:
        """Open nothing until `wake`. By default the camera is the settings'.

        A `patient` source only reports one that is missing or has ended. Changes to the profile go to `profile_path`.
        """
        if profile:
            check_for_play(profile)
        self.t = 0.0  # seconds, at the newest frame; it runs on from one opening of the camera to the next
        self.picture: Picture | None = None
        self.profile = profile
        self.problem: str | None = None  # why there is no picture, with the cure
        self.name = None if camera else settings.camera.source  # None for a camera that we cannot open again
        self._camera, self._frames = camera, camera.frames() if camera else iter(())
        self._settings, self._profile_path, self._patient = settings, profile_path, patient
        self._new_watcher, self._save = new_watcher, save
        self._watcher: Watcher | None = None
        self._learner: Learner | None = None
        self.learnt = self._saved = NOTHING_LEARNT
        if profile and profile_path and settings.camera.learn:
            self.learnt = self._saved = load_learnt(profile, profile_path)
        self._save_due = 0.0
        self._camera_began = 0.0
        self._throws = self._earlier_throws = 0
        self._lost = False

    @property
    def live(self) -> bool:
        """Whether its clock keeps pace with the wall's."""
        return self._camera is not None and self._camera.live

    @property
    def geometry(self) -> Geometry | None:
        return self._watcher.geometry if self._watcher else None

    def rest(self) -> None:
        """Stop looking until `wake`. A webcam is let go, so that its lamp goes out. A video keeps its place."""
        if self.live and self.name:
            self.close()
        self.picture, self.problem, self._lost = None, None, False

    def wake(self, t: float, *, first: bool = False) -> None:
        """Run the clock on from `t`, and read the table afresh. Only at `first` can a missing camera be an error."""
        self._camera_began, self.t = self._camera_began + t - self.t, t
        settings, strict = self._settings, first and not self._patient
        if self._camera is None and self.name:
            # A table in a box may boot before its camera does, and a phone comes only once the table is there.
            late = (settings.leds.driver, settings.buttons.driver) != ("none", "none") or is_phone(self.name)
            size = self.profile.picture_size if self.profile else None
            try:
                self._camera = open_camera(self.name, size, settings.camera, wait=late or not strict)
                self._frames, self._camera_began = self._camera.frames(), t
            except BadInput as error:
                if strict:
                    raise
                self._patient, self.problem = True, str(error)  # the players can still go back to the page
        if self.profile:  # a watcher tells only what has changed, so take a new one
            self._watcher = self._new_watcher(self.profile, six_is_zero=settings.game.six_is_zero)
            self._watcher.go_back_to(self.learnt)
            self._earlier_throws = self._throws
            self.follow_new_match()

    def follow_new_match(self) -> None:
        """From now on the record is another match's, so going back in it takes back nothing that was learnt before."""
        self._learner = Learner(self._watcher, self._settings.camera.learn) if self._watcher else None

    def learn(self, view: View, reading: Reading) -> Message | None:
        """Let the match teach, after each reading that it has judged. Gives a warning if the profile seems wrong."""
        if not (self._watcher and self._learner):
            return None
        warning, self.learnt = self._learner.follow(view, reading), self._watcher.learnt
        if self.t >= self._save_due:
            self._save_learnt()
        return warning

    def forget_learnt(self) -> None:
        """Go back to the profile as it was taught. Raises BadInput if the file cannot be deleted."""
        if self._profile_path:
            delete_learnt(self._profile_path)
        self.learnt = self._saved = NOTHING_LEARNT
        if self._watcher:
            self._watcher.go_back_to(self.learnt)
        self.follow_new_match()

    def teach(self, square: str, tile: str | None) -> None:
        """Learn how the tile on a square looks, or with None forget what was last learnt there."""
        if self._watcher:
            self.profile = self._watcher.unteach(square) if tile is None else self._watcher.teach(square, tile)
            if self._profile_path:
                self._save(self.profile, self._profile_path)

    def save_copy(self, path: Path) -> None:
        """Save the profile and what play has taught elsewhere, so that a recording is read as it was played."""
        if self.profile:
            self._save(self.profile, path)
            if self.learnt is not NOTHING_LEARNT:
                save_learnt(self.learnt, self.profile, path)

    def look(self, lit: frozenset[str], projector: Projector) -> Reading | None:
        """Take the next frame. Raises EOFError at the end of a video."""
        # A video file cannot show a projector's light, and any frame of another camera may show its flash.
        watcher, began = self._watcher, self._camera_began
        is_projected = projector.in_use and (self.live or not self.name)
        if self._camera:
            self._camera.is_spare = lambda t: bool(watcher and not is_projected and watcher.rests_at(began + t))
        frame = next(self._frames, None)
        if frame is None:
            self._wait()
            return self._no_picture()
        self.t = self._camera_began + frame.t
        self.picture = picture = frame.picture
        if picture is None:
            self.problem = (self._camera and self._camera.problem) or "The camera has gone quiet. Check its cable."
            return self._no_picture()
        was_lost, self._lost, self.problem = self._lost, False, None
        if not self._watcher:  # nothing can be read yet, but the camera's return is news
            return Reading(self.t, _ALL_HIDDEN, clear=False) if was_lost else None
        if is_projected:
            reading = projector.watch(self._watcher, self.t, picture, lit)
        else:
            reading = self._watcher.see(self.t, picture, lit)
        if reading and reading.die:
            self._throws = self._earlier_throws + reading.die.throws  # a new watcher counts from nothing
            return replace(reading, die=replace(reading.die, throws=self._throws))
        return reading

    def close(self) -> None:
        self._save_learnt()
        if self._camera:
            self._camera.close()
        self._camera, self._frames = None, iter(())

    def _save_learnt(self) -> None:
        """A video may be of another room, so only a live camera's lessons are kept."""
        if self.learnt is not self._saved and self.live and self.profile and self._profile_path:
            self._saved, self._save_due = self.learnt, self.t + _SAVE_SECONDS
            try:
                save_learnt(self.learnt, self.profile, self._profile_path)
            except BadInput as error:  # it is no loss to the players, as the next game teaches it again
                logging.getLogger(__name__).warning("%s", error)

    def _wait(self) -> None:
        if self._camera and self._camera.problem:  # a damaged video
            self.problem = self._camera.problem
        if not self._patient:
            raise EOFError
        self.problem = self.problem or "The video has ended. Choose a camera."
        time.sleep(_IDLE_SECONDS)
        self.t += _IDLE_SECONDS

    def _no_picture(self) -> Reading | None:
        """Give a blind reading once when the camera is lost, so that it is told, saved and replayed like the others."""
        news, self._lost = not self._lost, True
        return Reading(self.t, _ALL_HIDDEN, clear=False, blind="no-picture") if news else None


def playable_profile(path: Path) -> Profile:
    profile = load_profile(path)
    check_for_play(profile)
    return profile


def check_for_play(profile: Profile) -> None:
    grid = profile.grid
    if (grid.files, grid.ranks) != (SIZE, SIZE):
        raise BadInput(
            f"The profile is for a {grid.files} x {grid.ranks} grid. Calibrate the island, which is 12 x 12."
        )
    if missing := [label for label in LABELS if label not in profile.labels]:
        raise BadInput(
            f"The profile was not taught {', '.join(missing)}. "
            "Run `island` to set the table up again, or `island calibrate` with both photos of the box."
        )
