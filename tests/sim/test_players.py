import random
from collections import Counter
from dataclasses import replace

import pytest

from companion.rules import CHOICES, Options, Step, start
from companion.sim import Die, Piece, lay
from companion.sim.players import Manner, Players, Tabletop
from companion.sim.scene import pieces_of


def seated(seed, options=None, manner=None):
    position = start(options or Options(variant="first-five"))
    table = Tabletop(replace(lay({}, None if position.pads else {}), die=Die(3)), random.Random(seed))
    return table, Players(table, position, seed, manner or Manner())


def assert_table_shows(table, position):
    wanted = pieces_of(position)
    assert len(table.scene.pieces) == len(wanted)
    assert all(any(piece.resembles(other) for piece in table.scene.pieces) for other in wanted)
    assert table.scene.tiles == position.tiles


@pytest.mark.parametrize("variant", CHOICES["variant"])
@pytest.mark.parametrize("seed", range(2))
def test_after_every_action_the_table_shows_the_position(variant, seed):
    table, players = seated(seed, Options(variant=variant), Manner(fouls=0.3))
    while players.position.step is not Step.OVER:
        frames_before = table.frame
        assert len(list(players.act())) == table.frame - frames_before
        assert not table.scene.hands
        assert_table_shows(table, players.position)


def test_the_manner_does_not_change_the_game():
    games = []
    for manner in (Manner(habits=0, fouls=0), Manner(pause=1.5, habits=1, fouls=0.5)):
        _, players = seated(3, manner=manner)
        list(players.play())
        games.append(players.played)
    assert games[0] == games[1]


def test_a_few_games_show_every_habit_and_foul():
    habits, fouls = Counter(), Counter()
    for seed in range(3):
        _, players = seated(seed, manner=Manner(habits=1, fouls=0.5))
        list(players.play())
        habits += players.habits.shown
        fouls.update(staged.foul.kind for staged in players.fouls)
    assert (len(habits), len(fouls)) == (10, 9)


def test_tidying_undoes_any_mess():
    table, players = seated(1)
    while len(players.played) < 50:
        list(players.act())
    first, second = table.scene.pieces[:2]
    list(table.flip("north", first))
    list(table.remove("north", second))
    list(table.bring("south", Piece("coin", 5, 5)))
    list(table.slide("south", 7.5))
    list(players.tidy())
    assert_table_shows(table, players.position)
