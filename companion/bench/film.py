"""The whole loop on a filmed battle: CPU for each frame, and frames from a hand's leaving to the verdict."""

from collections.abc import Iterator, Sequence, Set
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from companion.bench.figure import Figure
from companion.bench.jpeg import cpu_ms, decoded, encoded
from companion.devices.cameras import Frame
from companion.game.events import Actions, Event, FoulCalled
from companion.rules import Options, start
from companion.sim import Viewpoint
from companion.sim.devices import VirtualCamera
from companion.sim.players import FPS, Frames, Manner, Players
from companion.sim.room import TROUBLES, Room, Trouble
from companion.sim.virtual_table import DEMO_SEED, open_virtual_table
from companion.table import Snapshot
from companion.vision.profile import Profile
from companion.vision.trigger import QUIET

_MANNER = Manner(pause=1.0)  # brisk: a gesture about every two seconds
_IDLE, _PLAY = slice(2 * FPS, 7 * FPS), slice(7 * FPS, None)  # frames, after two seconds to warm up


class _TimedCamera(VirtualCamera):
    """A virtual camera that times each frame, from decoding its JPEG on. Drawing and encoding are left out.

    Like a real one, it does not decode a frame that would go unseen. The baseline decodes every one.
    """

    def frames(self) -> Iterator[Frame]:
        self.decoding: list[float] = []
        self.in_all: list[float] = []
        for t, picture in super().frames():
            assert picture is not None
            jpeg, began = encoded(picture), cpu_ms()
            frame = Frame(t, decoded(jpeg))
            self.decoding.append(cpu_ms() - began)
            spared = self.decoding[-1] if self.is_spare(t) else 0
            yield frame
            self.in_all.append(cpu_ms() - began - spared)


class _Delays:
    """Counts the frames from a hand's leaving the picture to the verdict on what it did."""

    def __init__(self) -> None:
        self.frames: list[int] = []
        self._since_hand: int | None = None

    def follow(self, scenes: Frames, viewpoint: Viewpoint) -> Frames:
        for scene in scenes:
            if any(viewpoint.shows((hand.x, hand.y)) for hand in scene.hands):
                self._since_hand = -1
            elif self._since_hand is not None:
                self._since_hand += 1
            yield scene

    def hear(self, _: Snapshot, events: Sequence[Event]) -> None:
        if self._since_hand is not None and any(isinstance(event, Actions | FoulCalled) for event in events):
            self.frames.append(max(self._since_hand, 0))
            self._since_hand = None


class _Filmed(NamedTuple):
    decoding: list[float]  # CPU milliseconds of each frame
    in_all: list[float]
    delays: list[int]  # frames


def film_figures(viewpoint: Viewpoint, profile: Profile, frames: int, log: Path) -> Iterator[Figure]:
    filmed, size = _film(viewpoint, profile, frames, log), _size(viewpoint)
    yield _frame_figure(f"frame_idle_{size}", f"CPU a frame, idle, {size}", filmed, _IDLE, 1.4)
    yield _frame_figure(f"frame_play_{size}", f"CPU a frame, in play, {size}", filmed, _PLAY, 1.4)


def worst_room_figure(viewpoint: Viewpoint, profile: Profile, frames: int, log: Path) -> Figure:
    filmed, title = _film(viewpoint, profile, frames, log, TROUBLES), f"CPU a frame, worst room, {_size(viewpoint)}"
    return _frame_figure("frame_worst_room", title, filmed, _PLAY, 2.2)


def verdict_figures(viewpoint: Viewpoint, profile: Profile, frames: int, log: Path) -> Iterator[Figure]:
    delays = _film(viewpoint, profile, frames, log, {"shake"}).delays
    for key, name, share, most in (("median", "median", 50, 3), ("p90", "90th percentile", 90, 5)):
        delay, title = float(np.percentile(delays, share)), f"Hand gone to verdict, shaking mast, {name}"
        yield Figure(f"verdict_{key}", title, delay, "frames", round(QUIET * FPS), "wait for stillness", most=most)


def _film(
    viewpoint: Viewpoint, profile: Profile, frames: int, log: Path, troubles: Set[Trouble] = frozenset()
) -> _Filmed:
    options, delays = Options(variant="first-five"), _Delays()
    with open_virtual_table(viewpoint, profile, options, log, camera_type=_TimedCamera) as (table, tabletop, camera, _):
        players = Players(tabletop, start(options), DEMO_SEED, _MANNER)
        players.set_up_unseen()
        battle = delays.follow(islice(players.play(), frames), viewpoint)
        camera.scenes, camera.room = chain(tabletop.rest(_IDLE.stop / FPS), battle), Room(viewpoint, troubles)
        table.listen(delays.hear)
        table.run()
    assert isinstance(camera, _TimedCamera)
    return _Filmed(camera.decoding, camera.in_all, delays.frames)


def _frame_figure(key: str, title: str, filmed: _Filmed, span: slice, most: float) -> Figure:
    cost, baseline = fmean(filmed.in_all[span]), fmean(filmed.decoding[span])
    return Figure(key, title, cost, "ms", baseline, "decoding alone", most_ratio=most)


def _size(viewpoint: Viewpoint) -> str:
    return "{}x{}".format(*viewpoint.size)
