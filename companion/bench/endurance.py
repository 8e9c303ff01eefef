"""Memory and CPU over a very long game, which is drawn here and refereed in a process of its own."""

import random
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path

from companion.bench.figure import Figure
from companion.bench.jpeg import encoded
from companion.bench.piped_table import CHECKPOINT, END, Checkpoint, follow
from companion.rules import start
from companion.sim import Die, Renderer, Viewpoint, lay
from companion.sim.players import Frames, Manner, Players, Tabletop

_MOST_MB = 157  # 150 MiB, which leaves room for the system and the camera in a Pi Zero 2 W's 512


def endurance_figures(
    viewpoint: Viewpoint, profile_path: Path, log: Path, stretches: int, actions: int
) -> Iterator[Figure]:
    context = get_context("spawn")
    pipe, far_end = context.Pipe()
    table = context.Process(target=follow, args=(far_end, profile_path, log), daemon=True)
    table.start()
    far_end.close()  # or its failure would leave us waiting
    with pipe:
        checkpoints = list(_long_game(pipe, viewpoint, stretches, actions))
    table.join()
    first, *_, last = [
        (end.cpu_ms - begin.cpu_ms) / (end.frames - begin.frames) for begin, end in pairwise(checkpoints)
    ]
    game, usual = f"after {stretches * actions} actions", f"after {actions}"
    if checkpoints[-1].peak_mb:
        peak, early = checkpoints[-1].peak_mb, checkpoints[1].peak_mb
        yield Figure("memory", f"Peak memory, {game}", peak, "MB", early, usual, _MOST_MB, 1.05)
    yield Figure("frame_late", f"CPU a frame, {game}", last, "ms", first, usual, most_ratio=1.5)


def _long_game(pipe: Connection, viewpoint: Viewpoint, stretches: int, actions: int) -> Iterator[Checkpoint]:
    """Film a long game, with a checkpoint after the set-up and after each stretch of so many actions."""
    renderer, tabletop = Renderer(viewpoint), Tabletop(replace(lay({}), die=Die(3)), random.Random(0))
    players = Players(tabletop, start(), 0, Manner(truce=sys.maxsize))

    def film(scenes: Frames) -> None:
        for scene in scenes:
            pipe.send_bytes(encoded(renderer.draw(scene)).tobytes())

    players.set_up_unseen()
    film(tabletop.rest(1))
    for stretch in range(stretches + 1):
        goal = len(players.played) + actions * bool(stretch)
        while len(players.played) < goal:
            film(players.act())
        pipe.send_bytes(CHECKPOINT)
        yield pipe.recv()
    pipe.send_bytes(END)
    if pipe.recv() != dict(players.position.tiles):
        print("The referee lost track of the long game, so its figures mean little.", file=sys.stderr)
