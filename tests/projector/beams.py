"""The virtual table under a projector.

python -m tests.projector.beams placings FIRST COUNT   calibrates, and gives the worst corner's error in squares
python -m tests.projector.beams games FIRST COUNT      plays whole games, with a nudge and a knock in each
"""

import random
import sys
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

from companion.game.events import Blind, Calibrated, Unsure
from companion.rules import Options
from companion.sim import Renderer, Viewpoint, lay
from companion.sim.players import FPS, Manner
from companion.sim.projector import Placing
from companion.sim.virtual_table import calibrated, open_virtual_table
from companion.vision.board.geometry import project
from companion.vision.board.grid import Grid
from tests.web.webcam import TILES

VIEWPOINT = Viewpoint(size=(960, 720))
profile = cache(lambda: calibrated(VIEWPOINT))


class Room:
    def __init__(self, virtual, projector):
        self.virtual, self.table, self.tabletop, self.projector = virtual, virtual.table, virtual.tabletop, projector
        self.events = []
        self.table.listen(lambda _, events: self.events.extend(events))

    def heard(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def run(self, scenes):
        self.virtual.camera.scenes = scenes
        self.table.run()

    def nudge(self, right, down):
        """Move the board, and all that is on it, by so many of the camera's pixels."""
        self.virtual.camera.renderer = Renderer(replace(VIEWPOINT, shift=(right, down)))

    def knock(self, *move):
        self.projector.place(self.projector.placing.knocked(*move))

    def error(self, corners):
        """How far the worst of these pixels falls from its corner of the grid, in squares."""
        on_table = project(np.linalg.inv(self.projector.placing.to_pixels), corners)
        on_board = self.virtual.camera.renderer.viewpoint.to_table(VIEWPOINT.to_picture(on_table))
        return np.linalg.norm(on_board - Grid().corners, axis=1).max()

    @property
    def problem(self):
        return next(it.problem for it in self.table.snapshot.devices if it.name == "projector")


@contextmanager
def room_with(placing, variant="skirmish", tiles=TILES):
    with open_virtual_table(VIEWPOINT, profile(), Options(variant=variant)) as virtual:
        virtual.tabletop.scene = replace(virtual.tabletop.scene, pieces=lay(tiles).pieces)
        with virtual.under_beam(placing) as projector:
            yield Room(virtual, projector)


def calibration(seed):
    """The seconds that it took, and its error."""
    with room_with(Placing.seeded(seed)) as room:
        room.run(scene for _ in range(15 * FPS) if not room.heard(Calibrated) for scene in room.tabletop.rest(1 / FPS))
    return next(((event.t, room.error(event.corners)) for event in room.heard(Calibrated)), (np.inf, np.inf))


def game(seed):
    """What went wrong, if anything, in a skirmish or for an odd seed in first-five.

    The players wait for neither the nudge nor the knock.
    """
    chance = random.Random(seed)
    with room_with(Placing.seeded(seed), "first-five" if seed % 2 else "skirmish", {}) as room:
        room.tabletop.scene = replace(room.tabletop.scene, light=chance.uniform(0.7, 1))
        comparison = room.virtual.play_one_game(seed, Manner())
        play = room.virtual.camera.scenes
        mishaps = [
            lambda: room.nudge(*(chance.choice((-1, 1)) * chance.uniform(6, 20) for _ in range(2))),
            lambda: room.knock(
                *(chance.choice((-1, 1)) * chance.uniform(0.15, 0.7) for _ in range(2)), chance.gauss(0, 2)
            ),
        ]
        chance.shuffle(mishaps)

        def scenes():
            yield from room.tabletop.rest(2)
            yield from islice(play, 30 * FPS)
            for mishap in mishaps:
                yield from islice(play, chance.randrange(8 * FPS, 20 * FPS))
                mishap()
            yield from play
            yield from room.tabletop.rest(8)

        room.run(scenes())
        faults = {
            "record": not comparison.agrees_with(room.table.snapshot.view),
            "false fouls": [(round(it.t, 1), it.foul.rule, it.foul.squares) for it in comparison.false_fouls],
            "missed fouls": [(it.made / FPS, it.foul.kind) for it in comparison.missed_fouls],
            "questions": comparison.questions,
            "warnings": [(round(it.t, 1), it.message) for it in room.heard(Blind | Unsure)],
            "calibrations": len(times := [round(it.t, 1) for it in room.heard(Calibrated)]) != 2 and (times or "none"),
        }
        return {name: fault for name, fault in faults.items() if fault}


if __name__ == "__main__":
    first, count = map(int, sys.argv[2:])
    for seed in range(first, first + count):
        print(seed, {"placings": calibration, "games": game}[sys.argv[1]](seed), flush=True)
