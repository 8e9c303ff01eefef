"""Memory and CPU over a very long game, in a process of its own so that its peak is its own."""

import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from companion.bench.figure import Figure
from companion.bench.jpeg import cpu_ms
from companion.files import MEGABYTE
from companion.rules import Options, start
from companion.sim import Viewpoint
from companion.sim.players import Frames, Manner, Players
from companion.sim.virtual_table import open_virtual_table
from companion.vision.profile import load_profile


class Checkpoint(NamedTuple):
    """The memory and CPU used by the end of one stretch of the game."""

    peak_mb: float
    cpu_ms: float  # so far, leaving out the drawing of the virtual frames
    frames: int


def endurance_figures(
    viewpoint: Viewpoint, profile_path: Path, log: Path, stretches: int, actions: int
) -> Iterator[Figure]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        checkpoints = process.submit(_long_game, viewpoint, profile_path, log, stretches, actions).result()
    first, *_, last = [
        (end.cpu_ms - begin.cpu_ms) / (end.frames - begin.frames) for begin, end in pairwise(checkpoints)
    ]
    game, usual = f"after {stretches * actions} actions", f"after {actions}"
    if checkpoints[-1].peak_mb:
        yield Figure(
            "memory", f"Peak memory, {game}", checkpoints[-1].peak_mb, "MB", checkpoints[1].peak_mb, usual, 200, 1.05
        )
    yield Figure("frame_late", f"CPU a frame, {game}", last, "ms", first, usual, most_ratio=1.5)


def _long_game(viewpoint: Viewpoint, profile_path: Path, log: Path, stretches: int, actions: int) -> list[Checkpoint]:
    """Play a long game, with a checkpoint after the set-up and after each stretch of so many actions."""
    checkpoints: list[Checkpoint] = []
    with open_virtual_table(viewpoint, load_profile(profile_path), Options(), log) as (table, tabletop, camera, _):
        players = Players(tabletop, start(), 0, Manner(truce=sys.maxsize))

        def scenes() -> Frames:
            players.set_up_unseen()
            yield from tabletop.rest(1)
            for stretch in range(stretches + 1):
                goal = len(players.played) + actions * bool(stretch)
                while len(players.played) < goal:
                    yield from players.act()
                spent = cpu_ms() - 1000 * camera.drawing_seconds
                checkpoints.append(Checkpoint(peak_mb(), spent, tabletop.frame))

        camera.scenes = scenes()
        table.run()
        if table.snapshot.view.position.tiles != players.position.tiles:
            print("The referee lost track of the long game, so its figures mean little.", file=sys.stderr)
    return checkpoints


def peak_mb() -> float:
    """This process's peak memory in megabytes; 0 on Windows, where Python cannot tell."""
    if sys.platform == "win32":
        return 0
    import resource

    status = Path("/proc/self/status")
    if status.exists():  # Linux's getrusage would report the parent's peak if that were higher
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / MEGABYTE
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE
