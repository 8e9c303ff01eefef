"""What a projector costs, and how soon its page is sent the light for a reading."""

import json
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext, suppress
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from websockets import ConnectionClosed
from websockets.sync.client import connect

from companion.art import fill
from companion.bench.figure import Figure
from companion.bench.jpeg import cpu_ms
from companion.bench.piped_table import peak_mb
from companion.devices.cameras import Frame
from companion.devices.projector.painting import painted
from companion.devices.projector.slide import BLANK, Slide
from companion.game.events import Actions, Event
from companion.photos import Picture
from companion.rules import Options, start
from companion.sim import Viewpoint
from companion.sim.devices import VirtualCamera
from companion.sim.players import FPS, Frames, Manner, Players
from companion.sim.projector import Placing, VirtualProjector
from companion.sim.virtual_table import DEMO_SEED, VirtualTable, open_virtual_table
from companion.table import Snapshot
from companion.vision.profile import load_profile
from companion.words import say

_OPTIONS = Options(variant="first-five")
_PLACING = Placing((1280, 720), np.array([(42, 0, 388), (0, -42, 612), (0, 0, 1.0)]))  # with room for the sentence
_CALIBRATING = 3  # seconds


def projector_figures(viewpoint: Viewpoint, profile_path: Path, log: Path, frames: int) -> Iterator[Figure]:
    runs = []
    for projects in (True, False):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:  # so that each peak is its own
            runs.append(process.submit(_cost, viewpoint, profile_path, frames, projects).result())
    (cpu, memory), (plain_cpu, plain_memory) = runs
    yield Figure("projector_cpu", "CPU a frame with a projector, less decoding", cpu, "ms", plain_cpu, "with none")
    if memory:
        yield Figure("projector_memory", "Peak memory with a projector", memory, "MB", plain_memory, "with none")
    delays, readings = _delays(viewpoint, profile_path, log, min(frames, 30 * FPS))
    title, slowest = "Frame read to light sent, the slowest", max(delays)
    yield Figure("projector_delay", title, slowest, "s", readings[delays.index(slowest)], "the reading", most=0.15)


def _battle(virtual: VirtualTable, frames: int) -> Frames:
    players = Players(virtual.tabletop, start(_OPTIONS), DEMO_SEED, Manner(pause=1.0))
    players.set_up_unseen()
    virtual.devices.has_leds = False
    yield from virtual.tabletop.rest(_CALIBRATING)
    yield from islice(players.play(), frames)


def _cost(viewpoint: Viewpoint, profile_path: Path, frames: int, projects: bool) -> tuple[float, float]:
    """CPU for each frame, leaving out the virtual table's, and peak memory."""
    with (
        open_virtual_table(viewpoint, load_profile(profile_path), _OPTIONS) as virtual,
        virtual.under_beam(_PLACING) if projects else nullcontext(),
    ):
        if not projects:  # the virtual projector is still there, so that its own memory counts in both
            idle, black = VirtualProjector(_PLACING, viewpoint), painted(BLANK, _PLACING.size)
            virtual.camera.beam = lambda picture: idle.shine(black, picture)
        spent, sent = [], None

        def scenes() -> Frames:
            nonlocal sent
            for number, scene in enumerate(_battle(virtual, frames)):
                spent.append(cpu_ms() - 1000 * virtual.camera.drawing_seconds)
                virtual.devices.t = number / FPS
                for screen in virtual.devices.projector.screens:  # as the page's socket does
                    if (slide := screen.slide()) is not sent:
                        json.dumps((sent := slide).to_json())
                yield scene

        virtual.camera.scenes = scenes()
        virtual.table.run()
    return (spent[-1] - spent[-frames]) / frames, peak_mb()


def _delays(viewpoint: Viewpoint, profile_path: Path, log: Path, frames: int) -> tuple[list[float], list[float]]:
    """For each action, the seconds from its frame to the slide with the new sentence; and those that reading took."""
    from companion.web import serve_page  # here, or its libraries would count in every peak of memory

    projector, framed, verdicts = VirtualProjector(_PLACING, viewpoint), 0.0, []
    slides = [(0.0, BLANK.to_json())]

    def beam(picture: Picture) -> Picture:
        slide = Slide([fill(np.array(it["points"]), it["colour"]) for it in slides[-1][1]["shapes"]])
        return projector.shine(painted(slide, _PLACING.size), picture)

    class StampingCamera(VirtualCamera):
        def frames(self) -> Iterator[Frame]:
            nonlocal framed
            for frame in super().frames():
                framed = time.perf_counter()
                yield frame

    def hear(snapshot: Snapshot, events: Sequence[Event]) -> None:
        if snapshot.t > _CALIBRATING and any(isinstance(event, Actions) for event in events):
            verdicts.append((framed, time.perf_counter() - framed, say(snapshot.view.prompt)))

    def receive() -> None:
        with suppress(ConnectionClosed):
            slides.extend((time.perf_counter(), json.loads(text)) for text in socket if text != "{}")

    with (
        open_virtual_table(
            viewpoint, load_profile(profile_path), _OPTIONS, live=True, camera_type=StampingCamera
        ) as virtual,
        serve_page(virtual.table, data_dir=log, port=0) as address,
        connect("ws{}api/projector?width={}&height={}".format(address[4:], *_PLACING.size), proxy=None) as socket,
    ):
        threading.Thread(target=receive, daemon=True).start()
        virtual.camera.scenes, virtual.camera.beam = chain(_battle(virtual, frames), virtual.tabletop.rest(0.5)), beam
        virtual.table.listen(hear)
        virtual.table.run()
    said = [(t, " ".join(text["words"] for text in slide["texts"])) for t, slide in slides]
    delays = [next((t for t, it in said if t > began and it == words), np.inf) - began for began, _, words in verdicts]
    return delays, [reading for _, reading, _ in verdicts]
