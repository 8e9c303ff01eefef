"""A program with a virtual table, and a person at it who does only what that table shows.

    python -m tests.distant.sitter FOLDER RELAY VARIANT|CODE SEED

It prints any code, and at the result a line of JSON that counts what happened.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from random import Random

from companion.game.events import Ask, FoulCalled, Invited
from companion.game.inputs import Confirm, Invite, Join
from companion.game.view import Choice, Tiles
from companion.rules import CHOICES, Options, start
from companion.rules.action import END, PAD, STUCK, Shoot
from companion.settings import Settings, changed
from companion.sim import Viewpoint
from companion.sim.players import Manner, Players
from companion.sim.players.strategy import choose
from companion.sim.virtual_table import calibrated, open_virtual_table
from companion.vision.trigger import LONGEST_WAIT

VIEWPOINT = Viewpoint(size=(960, 720))


def sit(virtual, seed, counts):
    table, tabletop, chance = virtual.table, virtual.tabletop, Random(seed)
    players = Players(tabletop, start(), seed, Manner(pause=0.4, habits=0.3, fouls=0))

    def make(position, action):
        players.position, before = position, table.snapshot.reading.tiles
        if action in (END, STUCK, PAD):
            table.tell(Confirm())
            return
        if isinstance(action, Shoot) and action.target in position.blocks:  # its underside will not count
            yield from tabletop.flip(position.turn, tabletop.piece_on(action.target))
        else:
            yield from players.act(action)
        yield from tabletop.leave(1)
        if table.snapshot.reading.tiles == before:  # lights can hide a hand as quick as this one, until the next look
            yield from tabletop.rest(LONGEST_WAIT)

    while not ((view := table.snapshot.view).position.result and view.confirmed == len(view.record)):
        if isinstance(view.waiting, Tiles) and view.proposal:
            counts["copied"] += 1
            yield from make(*view.proposal)
        elif isinstance(view.waiting, Tiles):
            counts["led" if view.waiting.found or view.waiting.pads else "faces"] += 1
            players.position = view.position
            yield from players.tidy()
            yield from tabletop.leave(4.5)
        elif isinstance(view.waiting, Choice) and table.snapshot.far:
            yield from make(view.waiting.position, choose(view.waiting.position, chance))
        yield from tabletop.rest(0.2)


def main(folder, relay, variant_or_code, seed):
    settings, counts = changed(Settings(), {"distant.relay": relay}), Counter(fouls=0, questions=0)

    def listen(_, events):
        for event in events:
            counts.update(fouls=isinstance(event, FoulCalled), questions=isinstance(event, Ask))
            if isinstance(event, Invited):
                print(event.code, flush=True)

    parts = {"settings": settings, "chance": Random(seed)}
    with open_virtual_table(VIEWPOINT, calibrated(VIEWPOINT), Options(), Path(folder), **parts) as virtual:
        is_host = variant_or_code in CHOICES["variant"]
        virtual.table.listen(listen)
        virtual.table.tell(
            Invite(Options(variant=variant_or_code), "Ann") if is_host else Join(variant_or_code, "Bo", {})
        )
        virtual.camera.scenes = sit(virtual, int(seed), counts)
        virtual.table.run()
    print(json.dumps(counts), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
