"""Marks the referee in seeded family games: `python -m training.referee.measure FIRST_SEED GAMES [FAULTINESS]`.

Counting uses the seeds from 0 up, so measure on others. A faultiness of 0 is a perfect camera.
"""

import sys
from functools import partial
from multiprocessing import Pool
from typing import NamedTuple

from companion.game.events import Ask, Event, FoulCalled
from companion.referee import Referee
from companion.rules import Options
from companion.sim.comparison import tables
from companion.sim.family import Eye, Family


class Marks(NamedTuple):
    false_calls: list[float]  # the time of each, in seconds
    missed_fouls: list[float]
    fouls: int
    record: bool  # every table is right
    result: bool


def refereed(family: Family, eye: Eye) -> tuple[Referee, list[Event]]:
    referee, events, t = Referee(Options(variant=family.game.options.variant), first_is_known=False), [], 0.0
    for t, reading in eye.readings(family.play()):
        events += referee.see(reading) if reading else referee.tick(t)
    return referee, events + referee.finish(t)


def marks(family: Family, referee: Referee, events: list[Event]) -> Marks:
    calls = [event.t for event in events if isinstance(event, FoulCalled | Ask)]
    fair = [next((t for t in calls if lapse.began <= t <= lapse.ended), None) for lapse in family.lapses]
    fouls = [(lapse.began, t) for lapse, t in zip(family.lapses, fair, strict=True) if lapse.is_foul]
    logged = referee.view.game()
    return Marks(
        [t for t in calls if t not in fair],
        [began for began, t in fouls if t is None],
        len(fouls),
        tables(logged) == tables(family.game),
        logged.final().result == family.game.final().result,
    )


def marks_for(seed: int, faultiness: float) -> Marks:
    family = Family.at_random(seed)
    return marks(family, *refereed(family, Eye(family.tabletop, family.tray, seed, faultiness)))


def main(first: int, games: int, faultiness: float = 1.0) -> None:
    seeds = range(first, first + games)
    with Pool() as pool:
        found = pool.map(partial(marks_for, faultiness=faultiness), seeds, chunksize=2)
    for seed, it in zip(seeds, found, strict=True):
        if it.false_calls or it.missed_fouls or not (it.record and it.result):
            print(f"seed {seed}: {it}")
    fouls = sum(it.fouls for it in found)
    print(
        f"Of {games} games, {sum(not it.false_calls for it in found)} had no false call "
        f"({sum(len(it.false_calls) for it in found)} in all), {sum(it.record for it in found)} the right record and "
        f"{sum(it.result for it in found)} the right result. "
        f"{fouls - sum(len(it.missed_fouls) for it in found)} of {fouls} fouls were called."
    )


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), *map(float, sys.argv[3:]))
