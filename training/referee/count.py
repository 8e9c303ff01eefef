"""Counts how often people and cameras do each thing: `python -m training.referee.count GAMES [ROUNDS]`.

The tracker follows each seeded game, and is allowed only hypotheses that agree with what was really played. What the
cheapest of those paid for is counted. Each round uses the costs of the round before, starting from none, and the last
are written to the referee's `costs.toml`.
"""

import sys
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import takewhile
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

from companion.game.inputs import Entry
from companion.reading import Reading
from companion.referee import costs
from companion.referee.costs import Charge, Costs, Weights
from companion.referee.hypothesis import GESTURES, HARMLESS, MOVES, Hypothesis, Played
from companion.referee.observation import layout
from companion.referee.observer import Observer
from companion.referee.tracker import Tracker
from companion.rules import Action, Game, Options, Position, Step, start
from companion.rules.action import ROLLS, Amend, DieRoll, Reveal, Shoot
from companion.rules.effects import after
from companion.sim.family import Eye, Family
from training.referee.fit import as_toml, fitted

COSTS_FILE = Path(costs.__file__).with_name("costs.toml")
_LOST = Charge("a turn that could not be followed", (), "")
_LATE = 1.5  # added to the cost of a hypothesis for each action by which it lags, at each observation
_HEADING = "# What each circumstance adds to each cost. From `python -m training.referee.count {games} {rounds}`.\n"


class _Truth:
    """What was really played, as the tables that its gestures left."""

    def __init__(self, game: Game) -> None:
        self.game = Hypothesis(start(game.options)).replayed(Entry(it, "seen") for it in game.actions)
        played = list(self.game.history())[::-1]
        self._tables = [self._table(it.before, it.action) for it in played if self._counts(it)]
        self._rolls = list(_rolls_at_each_table(played))
        self._progress: dict[Played, int] = {}
        self._reached: dict[Played, int | None] = {}

    @staticmethod
    def _counts(played: Played) -> bool:
        return isinstance(played.action, GESTURES | Amend)

    @staticmethod
    def _table(before: Position, action: Action) -> Hashable:
        return None if isinstance(action, Amend) else before.turn, frozenset(layout(after(before, action)).items())

    def reached(self, played: Played | None) -> int | None:
        """How many of the true tables a record has gone through, or None if it has left them."""
        if played is None or not played.fought:
            return 0
        if played not in self._reached:
            count = self.reached(played.previous)
            if count is not None and self._counts(played):
                count = (
                    count + 1
                    if self._tables[count : count + 1] == [self._table(played.before, played.action)]
                    else None
                )
            elif count is not None and isinstance(played.action, DieRoll) and played.how == "seen":
                count = count if played.action in self._rolls[count] else None
            self._reached[played] = count
        return self._reached[played]

    def allows(self, it: Hypothesis) -> bool:
        """A second 0 changes no position, so the tracker would keep it as an idle throw if that were cheaper."""
        if (count := self.reached(it.last)) is None:
            return False
        if it.position.step is not Step.ZERO or 0 not in it.spare:
            return True
        since = takewhile(lambda played: not isinstance(played.action, MOVES | Amend), it.history())
        return sum(played.action == ROLLS[0] for played in since) >= self._rolls[count].count(ROLLS[0])

    def progress(self, played: Played | None) -> int:
        """How many gestures and seen rolls a record has."""
        if played is None:
            return 0
        if played not in self._progress:
            counts = self._counts(played) or (isinstance(played.action, DieRoll) and played.how == "seen")
            self._progress[played] = self.progress(played.previous) + counts
        return self._progress[played]

    def level_with(self, true: Hypothesis, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        return [it for it in hypotheses if self.reached(it.last) == self.reached(true.last)]

    def up_to(self, length: int) -> Hypothesis:
        played = next((it for it in self.game.history() if it.number == length), None)
        return self.game.rewound(played) if played else self.game


def _rolls_at_each_table(played: list[Played]) -> Iterator[list[Action]]:
    """The rolls that may be made after so many tables. Shots may come before or after them."""
    rolls: list[Action] = []
    tables = 1
    for it in played:
        if isinstance(it.action, DieRoll):
            rolls.append(it.action)
        elif isinstance(it.action, Shoot | Reveal):
            tables += 1
        elif isinstance(it.action, GESTURES | Amend):
            yield from [rolls] * tables
            rolls, tables = [], 1
    yield from [rolls] * tables


class Evening(NamedTuple):
    game: Game
    readings: list[tuple[Reading, int | None]]  # each with the family's `done`


def evening(seed: int) -> Evening:
    family = Family.at_random(seed)
    seen = Eye(family.tabletop, family.tray, seed).readings(family.play())
    return Evening(family.game, [(reading, family.done) for _, reading in seen if reading])


def charges(seed: int, weights: Weights) -> Counter[Charge]:
    """All that the true account of one game pays for. A turn that it cannot follow is left out."""
    (game, readings), prices = evening(seed), Costs(weights)
    truth, options = _Truth(game), game.options
    observer, found = Observer(options.has_pads), Counter[Charge]()

    def tracking(it: Hypothesis) -> Tracker:
        return Tracker(it, prices, first_is_known=False, oracle=truth.allows)

    tracker, checked = tracking(Hypothesis(start(Options(variant=options.variant)))), None
    level: list[Hypothesis] = []  # those that had caught up when the last turn ended
    for reading, done in readings:
        if not (seen := observer.see(reading, tracker.believed.position)):
            continue
        tracker.observe(seen)
        # Each action counts from when it first showed, and not from whenever is cheapest.
        ahead = max(truth.progress(it.last) for it in tracker.hypotheses)
        late = (it._replace(cost=it.cost + _LATE * (ahead - truth.progress(it.last))) for it in tracker.hypotheses)
        tracker.hypotheses = sorted(late, key=lambda it: it.cost)
        if done is None or done == checked or seen.unsure:
            continue
        checked, true = done, truth.up_to(done)
        harmless = {it.at for it in tracker.believed.of_kind(HARMLESS)}
        if seen.differences(true.position) - harmless or any(
            isinstance(it, Amend) for it in game.actions[done - 2 : done]
        ):
            continue
        if caught_up := truth.level_with(true, tracker.hypotheses):
            level = tracker.hypotheses = [it._replace(hidden_until=None) for it in caught_up]
        else:
            found.update([_LOST, *_paid(level)])
            tracker, level = tracking(true), []
            tracker.hypotheses = [true]
    return found + Counter(_paid(truth.level_with(truth.game, tracker.hypotheses) or level))


def _paid(hypotheses: list[Hypothesis]) -> Iterator[Charge]:
    """By the first, if there is one."""
    account = hypotheses[0].account if hypotheses else None
    while account:
        charge, account = account
        yield charge


def counted(games: int, weights: Weights) -> Counter[Charge]:
    with Pool() as pool:
        found = pool.map(partial(charges, weights=weights), range(games), chunksize=4)
    total = sum(found, Counter[Charge]())
    print(f"{total.pop(_LOST, 0)} turns left out; {total.total()} things counted.", file=sys.stderr)
    return total


def main(games: int, rounds: int = 3) -> None:
    weights: Weights = {}
    for left in reversed(range(rounds)):
        weights = fitted(counted(games // 8 if left else games, weights))
    COSTS_FILE.write_text(_HEADING.format(games=games, rounds=rounds) + as_toml(weights), encoding="utf-8")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
