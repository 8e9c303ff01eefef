"""Counts how often people and cameras do each thing: `python -m training.referee.count GAMES [ROUNDS]`.

The tracker follows each seeded game, and is allowed only hypotheses that agree with what was really played. What the
cheapest of those paid for is counted. Each round uses the counts of the round before, starting from none, and the last
is written to the referee's `counts.toml`.
"""

import sys
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from companion.game import Entry
from companion.referee import costs
from companion.referee.costs import Charge, Costs, Counts
from companion.referee.hypothesis import GESTURES, HARMLESS, Hypothesis, Played
from companion.referee.observation import layout
from companion.referee.observer import Observer
from companion.referee.tracker import Tracker
from companion.rules import SET_UP, Action, Options, Position, start
from companion.rules.action import Amend
from companion.rules.effects import after
from companion.sim.family import Eye, Family

COUNTS_FILE = Path(costs.__file__).with_name("counts.toml")
_HEADING = "# Written by `python -m training.referee.count {games} {rounds}`. For each question and circumstance, how often\n# each outcome came.\n"


class _Truth:
    """What was really played, as the tables that its gestures left."""

    def __init__(self, family: Family) -> None:
        self.game = Hypothesis(start(family.game.options)).replayed(Entry(it, "seen") for it in family.game.actions)
        played = list(self.game.history())[::-1]
        self._tables = [self._table(it.before, it.action) for it in played if self._counts(it)]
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
                count = count + 1 if self._tables[count : count + 1] == [self._table(played.before, played.action)] else None
            self._reached[played] = count
        return self._reached[played]

    def up_to(self, length: int) -> Hypothesis:
        played = next((it for it in self.game.history() if it.number == length), None)
        return self.game.rewound(played) if played else self.game


def charges(seed: int, counts: Counts) -> Counter[Charge]:
    """All that the true account of one game pays for. A turn that it cannot follow is left out."""
    family, prices = Family.at_random(seed), Costs(counts)
    truth, options = _Truth(family), family.game.options
    observer, found = Observer(options.has_pads), Counter[Charge]()

    def tracking(it: Hypothesis) -> Tracker:
        return Tracker(it, prices, first_is_known=False, oracle=lambda it: truth.reached(it.last) is not None)

    tracker, checked = tracking(Hypothesis(start(Options(variant=options.variant)))), None
    for _, reading in Eye(family.tabletop, family.tray, seed).readings(family.play()):
        if not reading:
            continue
        if seen := observer.see(reading, tracker.believed.position):
            tracker.observe(seen)
        true = truth.up_to(family.done) if family.done and family.done != checked and seen else None
        if true and seen and not seen.unsure and not seen.differences(true.position) - {it.at for it in tracker.believed.of_kind(HARMLESS)}:
            checked, wanted = family.done, truth.reached(true.last)
            level = [it for it in tracker.hypotheses if truth.reached(it.last) == wanted]
            if level:
                found.update(_paid(level[0]))
                tracker.hypotheses = [level[0]._replace(account=None, trial=None, cost=0.0)]
            elif not isinstance(family.game.actions[family.done - 2], Amend) and not isinstance(family.game.actions[family.done - 1], Amend):
                found[Charge("lost", (), "")] += 1
                tracker = tracking(true)
                tracker.hypotheses = [true]
    best = tracker.hypotheses[0]
    whole = [it for it in tracker.hypotheses if truth.reached(it.last) == truth.reached(truth.game.last)]
    return found + Counter(_paid(whole[0]) if whole and best.position.step not in SET_UP else ())


def _paid(hypothesis: Hypothesis) -> Iterator[Charge]:
    account = hypothesis.account
    while account:
        yield account.charge
        account = account.earlier


def counted(games: int, counts: Counts) -> Counts:
    rows: dict[str, dict[str, Counter[str]]] = {}
    with Pool() as pool:
        total = sum(pool.map(partial(charges, counts=counts), range(games), chunksize=4), Counter[Charge]())
    print(f"{total.total()} things counted; {total.pop(Charge('lost', (), ''), 0)} turns left out.", file=sys.stderr)
    for (question, circumstances, outcome), number in total.items():
        for circumstance in circumstances:
            rows.setdefault(question, {}).setdefault(circumstance, Counter())[outcome] += number
    return rows


def as_toml(counts: Counts) -> str:
    lines = []
    for question, rows in sorted(counts.items()):
        lines.append(f"\n[{question}]")
        for circumstance, row in sorted(rows.items()):
            cells = (f'"{outcome}" = {row[outcome]}' for outcome in sorted(row, key=lambda it: (-row[it], it)))
            lines.append(f'"{circumstance}" = {{ {", ".join(cells)} }}')
    return "\n".join(lines) + "\n"


def main(games: int, rounds: int = 3) -> None:
    counts: Counts = {}
    for left in reversed(range(rounds)):
        counts = counted(games // 4 if left else games, counts)
    COUNTS_FILE.write_text(_HEADING.format(games=games, rounds=rounds) + as_toml(counts), encoding="utf-8")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
