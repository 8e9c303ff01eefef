"""The costs are counted in the virtual families' games."""

import math
import tomllib
from collections import Counter

import pytest

from companion.referee import Referee
from companion.referee.costs import WAYS, Charge, Costs, counted_costs
from companion.sim.family import Eye, Family, Whim
from training.referee.count import COSTS_FILE, charges, evening
from training.referee.fit import as_toml, fitted
from training.referee.measure import Marks, marks, refereed


def chance(costs, charge):
    return math.exp(-costs.of(charge, ways=1))


def test_a_cost_is_how_rarely_a_thing_was_counted():
    counts = {("calm", "apart"): 900, ("calm", "together"): 100, ("rush", "apart"): 300, ("rush", "together"): 700}
    weights = fitted(Counter({Charge("pace", (case,), outcome): n for (case, outcome), n in counts.items()}))
    costs = Costs(tomllib.loads(as_toml(weights)))
    for (case, outcome), n in counts.items():
        assert chance(costs, Charge("pace", (case,), outcome)) == pytest.approx(n / 1000, abs=0.03)
    assert 0 < chance(costs, Charge("pace", ("calm",), "hidden")) < 0.01


def test_everything_that_can_happen_next_has_been_counted():
    assert list(tomllib.loads(COSTS_FILE.read_text(encoding="utf-8"))["next"]) == list(WAYS["next"])


@pytest.mark.parametrize("question", WAYS)
def test_the_chances_add_up(question):
    assert sum(chance(counted_costs(), Charge(question, (), it)) for it in WAYS[question]) == pytest.approx(1)


def test_counting_a_game_finds_its_moves_and_is_repeatable():
    weights = tomllib.loads(COSTS_FILE.read_text(encoding="utf-8"))
    counts = charges(4, weights)
    assert counts == charges(4, weights)
    moves = sum(action.verb == "move" for action in evening(4).game.actions)
    assert sum(n for charge, n in counts.items() if charge.outcome == "move") == moves > 5


@pytest.mark.parametrize("seed", [10_001, 10_002])
def test_the_marks_tell_a_referee_that_is_right_from_one_that_saw_nothing(seed):
    family = Family.at_random(seed, Whim(seed, untidiness=0))
    referee, events = refereed(family, Eye(family.tabletop, family.tray, seed, faultiness=0))
    assert marks(family, referee, events) == Marks([], [], 0, record=True, result=True)
    assert marks(family, Referee(family.game.options), []) == Marks([], [], 0, record=False, result=False)
