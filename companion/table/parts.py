"""What the loop needs of the outside world. A test, or a virtual table, passes in its own."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Protocol, Self

from companion.devices.game_devices import NewGame, Quit
from companion.devices.worker import DeviceState
from companion.game.controller import Controller
from companion.game.events import Event
from companion.game.inputs import Help, Hint, Input
from companion.game.view import Record, View
from companion.message import Message
from companion.photos import Picture
from companion.reading import Reading
from companion.rules import Options
from companion.vision.board.geometry import Geometry
from companion.vision.profile import Profile

# Makes the controller of each match that has no camera. `DirectController` is the real one.
NewController = Callable[[Options, Random, Record, Mapping[str, Help]], Controller]


class ReadingSource(Protocol):
    """Where readings come from. `CameraSource` is the real one."""

    t: float  # seconds, at the newest frame
    picture: Picture | None
    profile: Profile | None
    problem: str | None  # why there is no picture, with the cure

    @property
    def live(self) -> bool:
        """Whether its clock keeps pace with the wall's."""

    @property
    def geometry(self) -> Geometry | None: ...

    def look(self, lit: frozenset[str]) -> Reading | None:
        """Wait for the next frame, and give its reading if that is news. Raises EOFError when no more will come."""

    def rest(self) -> None:
        """Nobody will look until `wake`."""

    def wake(self, t: float) -> None:
        """Run the clock on from `t`, and read the table afresh. A camera that fails shows in `problem`."""

    def open_camera(self, name: str, *, wait: bool) -> None: ...

    def use_profile(self, profile: Profile) -> None: ...

    def save_profile(self, path: Path | None = None) -> None:
        """By default where it came from."""

    def teach(self, square: str, tile: str | None) -> None: ...

    def close(self) -> None: ...


class Devices(Protocol):
    """The lights, with the sound and the buttons that go with them. `GameDevices` is the real one. Nothing waits."""

    @property
    def states(self) -> tuple[DeviceState, ...]: ...

    @property
    def lit(self) -> frozenset[str]:
        """The squares that a camera may see glow."""

    def show(self, view: View, *, blind: bool = False) -> None: ...

    def announce(self, events: Sequence[Event], names: Mapping[str, str]) -> None: ...

    def test_leds(self) -> None: ...

    def play_key(self) -> None: ...

    def poll(self) -> Sequence[Input | Hint | NewGame | Quit | Message]:
        """What the players have pressed since the last call, and news of the devices."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None: ...
