"""A table as the rest of the program sees it. What other threads ask of it is handed to the loop's thread."""

from concurrent.futures import Future

from companion.game.controller import Mode
from companion.game.inputs import Errand, Hint, Input, Misread
from companion.game.lessons import Lesson
from companion.game.seats import BOTH, Seat
from companion.matches import MatchInfo
from companion.message import Message
from companion.photos import Picture
from companion.rules import Game
from companion.table.current_match import CurrentMatch, Listener
from companion.table.log_keeper import WarTerms
from companion.table.loop import Loop
from companion.table.match_changes import MatchChanges
from companion.table.parts import Devices, ReadingSource
from companion.table.snapshot import Snapshot
from companion.vision.board.geometry import Geometry
from companion.vision.profile import Profile


class Table:
    def __init__(
        self, match: CurrentMatch, changes: MatchChanges, loop: Loop, source: ReadingSource, devices: Devices
    ) -> None:
        self.settings, self._source, self._devices = match.settings, source, devices
        self._match, self._changes, self._loop, self._requests = match, changes, loop, loop.requests

    @property
    def snapshot(self) -> Snapshot:
        return self._match.snapshot

    @property
    def picture(self) -> Picture | None:
        """The newest frame. Do not draw on it."""
        return self._source.picture

    @property
    def geometry(self) -> Geometry | None:
        """Where the grid lies in that frame."""
        return self._source.geometry

    @property
    def profile(self) -> Profile | None:
        return self._source.profile

    @property
    def game(self) -> Game:
        """This match, or the one before until this has an action."""
        return self._changes.game

    @property
    def warns(self) -> bool:
        """Whether a move that throws away much gets a warning."""
        return self._match.warns

    def set_warning(self, on: bool) -> Future[None]:
        return self._requests.add(lambda: self._match.set_warning(on))

    def listen(self, listener: Listener) -> None:
        """It is called on the loop's thread after every change, so it must be quick."""
        self._match.listen(listener)

    def tell(self, told: Input | Errand | Hint, seat: Seat = BOTH) -> Future[Message | None]:
        """The Future gives the reason for refusing, or None. A Misread also teaches the profile."""
        return self._requests.add(lambda: self._match.tell(told, seat))

    def take_back_correction(self) -> Future[Message | None]:
        def take_back() -> Message | None:
            made = self._match.corrections.made
            return self._match.tell(Misread(made[-1].square, None), BOTH) if made else Message("page.no-correction")

        return self._requests.add(take_back)

    def new_game(
        self, info: MatchInfo | None = None, mode: Mode | None = None, seat: Seat = BOTH, war: WarTerms | None = None
    ) -> Future[None]:
        """By default as the last one was played. This Future and those below may raise BadInput or Refusal."""
        return self._requests.add(lambda: self._changes.new_game(info, mode, seat, war))

    def resume(self, match: int) -> Future[None]:
        """Leave this match for an unfinished one in the log."""
        return self._requests.add(lambda: self._changes.resume(match))

    def follow_log(self) -> Future[None]:
        """Show the names and the war as the log has them, after an edit."""
        return self._requests.add(self._changes.follow_log)

    def change_mode(self, mode: Mode) -> Future[None]:
        """Go on with this match with no camera, or before it once the tiles have been laid out."""
        return self._requests.add(lambda: self._changes.change_mode(mode))

    def lay_out(self) -> Future[Message | None]:
        """Guide the tiles back on to the table. The Future gives the reason for refusing, or None."""
        return self._requests.add(self._changes.lay_out)

    def begin_lesson(self, lesson: Lesson) -> Future[None]:
        """On the real board. A match under way is laid out again afterwards."""
        return self._requests.add(lambda: self._match.begin_lesson(lesson))

    def leave_lesson(self) -> Future[None]:
        return self._requests.add(self._match.leave_lesson)

    def use_camera(self, source: str) -> Future[None]:
        """A live camera that is missing shows in the snapshot's devices, and is waited for."""
        return self._requests.add(lambda: self._source.open_camera(source, wait=True))

    def use_profile(self, profile: Profile) -> Future[None]:
        """Read the table with it from now on, and save it as this table's."""
        return self._requests.add(lambda: self._match.use_profile(profile))

    def test_leds(self) -> None:
        self._devices.test_leds()

    def play_key(self) -> None:
        """Play each light on the LEDs. Its meaning comes as a call."""
        self._devices.play_key()

    def stop(self) -> None:
        self._loop.stop()

    def run(self) -> None:
        """Until the video ends, `stop` is called, or the program is asked to end."""
        self._loop.run()

    def close(self) -> None:
        self._match.close()

    def step(self) -> None:
        """One pass of the loop: a frame or a short wait, then the buttons and the requests."""
        self._loop.step()
