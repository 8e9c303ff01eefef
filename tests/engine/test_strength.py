"""Floors that broken weights or a broken search would fall through. `training.engine.measure` gives figures."""

from random import Random

import numpy as np
import pytest

from companion.engine.network import trained
from training.engine.measure import calls
from training.engine.self_play import play

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("levels", [["master", "casual"], ["strong", "beginner"]])
def test_a_level_outplays_the_one_two_below_in_every_game_luck_aside(levels):
    games = [calls(levels, "skirmish", game, 0)[0] for game in range(8)]
    assert min(game.won_without_luck for game in games) > 0.5


def test_the_networks_chances_are_honest_in_every_tenth():
    """A game's result less its luck is the chance called, plus all that looking ahead corrected from then on."""
    called, errors = [], []
    for game in play(trained(), 120, Random("unseen")):
        _, judged, ahead = map(np.array, zip(*game, strict=True))
        called += list(judged)
        errors += list(np.cumsum((ahead - judged)[::-1])[::-1])
    tenths = np.minimum(np.array(called) * 10, 9).astype(int)
    assert np.bincount(tenths, errors) / np.bincount(tenths) == pytest.approx(np.zeros(10), abs=0.05)
