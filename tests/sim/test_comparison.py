"""The comparison must be able to fail."""

import random

from companion.game.events import Fixed, FoulCalled
from companion.game.inputs import Entry
from companion.game.view import Foul
from companion.referee import Referee
from companion.rules import Options, start
from companion.sim import lay
from companion.sim.comparison import Comparison
from companion.sim.players import FPS, Manner, Players, Tabletop


def tally_of(seed):
    players = Players(Tabletop(lay({}), random.Random(0)), start(Options(variant="first-five")), seed, Manner())
    list(players.play())
    return Comparison(players)


def view_of(players):
    return Referee(players.position.options, [Entry(action, "seen") for action in players.played]).view


def test_only_the_game_that_was_played_agrees():
    comparison = tally_of(19)
    assert comparison.agrees_with(view_of(comparison.players))
    assert not comparison.agrees_with(view_of(tally_of(2).players))


def test_a_foul_counts_only_when_called_in_time_on_its_square_and_cleared():
    comparison = tally_of(19)
    right, uncleared, misplaced, *_ = comparison.players.fouls

    def call(staged, square):
        return FoulCalled(staged.made / FPS + 1, Foul(None, None, wrong=(square,)))

    early = FoulCalled(0, Foul(None, None))
    comparison.hear(None, [early, call(right, right.foul.target), Fixed(right.repaired / FPS, None)])
    comparison.hear(
        None, [call(uncleared, uncleared.foul.target), call(misplaced, "z9"), Fixed(misplaced.repaired / FPS, None)]
    )
    assert comparison.missed_fouls == comparison.players.fouls[1:]
    assert comparison.false_fouls == [early]
