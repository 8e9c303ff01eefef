"""Counts the referee's faults in seeded games: `python -m tests.referee.survey FIRST_SEED GAMES TURNS`."""

import sys
from collections import Counter
from functools import partial
from multiprocessing import Pool

from companion.game.events import Ask
from tests.referee.family import Family
from tests.referee.tabletop import tables


def faults(family):
    """The ways in which the referee got a game wrong."""
    played, logged = family.game, family.table.view.game()
    rolls = [[action for action in game.actions if action.verb == "roll"] for game in (played, logged)]
    found = {
        "record": tables(logged) != tables(played) or family.table.view.position.result != family.position.result,
        "rolls": family.table.die is not None and rolls[0] != rolls[1],
        "missed foul": bool(family.missed),
        "false foul": len(family.table.fouls) > family.calls,
        "question": bool(family.table.all(Ask)),
        "events": family.table.logged() != family.table.view.record,
    }
    return [name for name, wrong in found.items() if wrong]


def outcome(seed, turns):
    family = Family(seed).play(turns)
    return faults(family), family.calls


def main(first, games, turns):
    seeds = range(first, first + games)
    with Pool() as pool:
        outcomes = pool.map(partial(outcome, turns=turns), seeds)
    for seed, (wrong, _) in zip(seeds, outcomes, strict=True):
        if wrong:
            print(f"seed {seed}: {', '.join(wrong)}")
    print(f"Games wrong: {dict(Counter(name for wrong, _ in outcomes for name in wrong))}.")
    print(f"{sum(not wrong for wrong, _ in outcomes)} games had no fault; {sum(n for _, n in outcomes)} fouls called.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
