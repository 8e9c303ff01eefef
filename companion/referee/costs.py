"""The one measure of belief. A cost is minus the natural logarithm of a chance, so each 1 is about three times rarer.

The chances are fitted to what `training/referee` counts in the virtual table's games, and kept in `costs.toml`. That
answers a few questions, such as "what happens next?", with what each circumstance adds to the cost of each outcome. So
habits that were never seen together still get a fair price.
"""

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

Weights = Mapping[str, Mapping[str, Mapping[str, float]]]  # by question, outcome and circumstance
ALWAYS = "always"  # the circumstance that always holds

# Each question's outcomes, and in about how many ways each can happen on a table with five characters a side. A
# hypothesis claims one of those ways, so it gets that share of the chance.
WAYS: Mapping[str, Mapping[str, float]] = {
    "next": {
        "roll": 6, "unseen roll": 6, "early": 6, "idle": 6, "late": 1, "nudge": 1, "die gone": 1,
        "move": 10, "turn": 10, "launch": 3, "slide": 2, "take": 5, "pad": 1, "end": 1,
        "shot": 1, "block shot": 1, "own shot": 1, "last shot": 1, "shown": 2, "unshown": 2, "tidied": 1, "gone on": 3,
        "lifted": 5, "stepped": 5, "short": 8, "unturned": 4, "tried": 10, "twisted": 10, "ahead": 3, "tried shot": 1,
        "peeked": 6, "aside": 1, "parked": 50, "back": 2, "stray": 50, "misread": 30, "packed": 15, "shuffled": 300,
        "rearranged": 100, "overshot": 15, "rethrown": 8, "veered": 60, "slid": 10, "knocked": 100, "displaced": 500,
        "removed": 15, "upturned": 15, "added": 300, "out of turn": 50, "launched": 3,
    },
    "pace": {"apart": 1, "together": 1, "hidden": 1},  # whether the table was read since the gesture before
    "ambiguous": {"first": 1, "second": 1, "neither": 10},  # which of the reader's guesses was right
    "unknown": {"tile": 20, "empty": 120},  # what lay where the reader knew nothing
    "first": {"deployed first": 1, "deployed second": 1},  # the side that plays first
}  # fmt: skip


class Charge(NamedTuple):
    question: str
    circumstances: tuple[str, ...]
    outcome: str


class Costs:
    def __init__(self, weights: Weights) -> None:
        self._weights, self._costs = weights, cache(self._fitted)

    def of(self, charge: Charge, ways: float | None = None) -> float:
        """`ways` replaces the usual number, as when the tile is already known."""
        question, circumstances, outcome = charge
        return self._costs(question, circumstances)[outcome] + math.log(ways or WAYS[question][outcome])

    def _fitted(self, question: str, circumstances: tuple[str, ...]) -> dict[str, float]:
        rows = {outcome: self._weights.get(question, {}).get(outcome, {}) for outcome in WAYS[question]}
        sums = {outcome: sum(row.get(it, 0.0) for it in (ALWAYS, *circumstances)) for outcome, row in rows.items()}
        whole = math.log(sum(math.exp(-cost) for cost in sums.values()))  # the chances must add up to 1
        return {outcome: cost + whole for outcome, cost in sums.items()}


@cache
def counted_costs() -> Costs:
    return Costs(tomllib.loads((files(__package__) / "costs.toml").read_text(encoding="utf-8")))
