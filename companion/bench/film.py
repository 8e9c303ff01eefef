"""The whole loop on a filmed battle: CPU for each frame, and frames from a hand's leaving to the verdict."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import fmean

import numpy as np

from companion.bench.figure import Figure
from companion.bench.jpeg import cpu_ms, decoded, encoded
from companion.devices.cameras import Frame
from companion.game.events import Actions, Event, FoulCalled
from companion.rules import Options, start
from companion.sim import Viewpoint
from companion.sim.devices import VirtualCamera
from companion.sim.players import FPS, Frames, Manner, Players
from companion.sim.virtual_table import DEMO_SEED, open_virtual_table
from companion.table import Snapshot
from companion.vision.profile import Profile
from companion.vision.trigger import QUIET

_MANNER = Manner(pause=1.0)  # brisk: a gesture about every two seconds
_WARM_UP, _IDLE = 2 * FPS, 5 * FPS  # frames


class _TimedCamera(VirtualCamera):
    """A virtual camera that times each frame, from decoding its JPEG on. Drawing and encoding are left out."""

    def frames(self) -> Iterator[Frame]:
        self.decoding: list[float] = []
        self.in_all: list[float] = []
        for t, picture in super().frames():
            assert picture is not None
            jpeg, began = encoded(picture), cpu_ms()
            frame = Frame(t, decoded(jpeg))
            self.decoding.append(cpu_ms() - began)
            yield frame
            self.in_all.append(cpu_ms() - began)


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


def film_figures(
    viewpoint: Viewpoint, profile: Profile, frames: int, log: Path, *, with_delays: bool
) -> Iterator[Figure]:
    options, delays = Options(variant="first-five"), _Delays()
    with open_virtual_table(viewpoint, profile, options, log, camera_type=_TimedCamera) as (table, tabletop, camera, _):
        players = Players(tabletop, start(options), DEMO_SEED, _MANNER)
        players.set_up_unseen()
        battle = delays.follow(islice(players.play(), frames), viewpoint)
        camera.scenes = chain(tabletop.rest((_WARM_UP + _IDLE) / FPS), battle)
        table.listen(delays.hear)
        table.run()
    assert isinstance(camera, _TimedCamera)
    size = "{}x{}".format(*viewpoint.size)
    for state, span in (("idle", slice(_WARM_UP, _WARM_UP + _IDLE)), ("in play", slice(_WARM_UP + _IDLE, None))):
        key, title = f"frame_{state.split()[-1]}_{size}", f"CPU a frame, {state}, {size}"
        cost, baseline = fmean(camera.in_all[span]), fmean(camera.decoding[span])
        yield Figure(key, title, cost, "ms", baseline, "decoding alone", most_ratio=2)
    if with_delays:
        for key, name, share, most in (("median", "median", 50, 3), ("p90", "90th percentile", 90, 5)):
            delay = float(np.percentile(delays.frames, share))
            title = f"Hand gone to verdict, {name}"
            yield Figure(f"verdict_{key}", title, delay, "frames", round(QUIET * FPS), "wait for stillness", most=most)
