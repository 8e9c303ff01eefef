from contextlib import closing

import pytest

from companion.matches import Filter, MatchInfo, MatchLog, MatchWriter
from companion.matches.statistics import die_statistics
from companion.rules import parse_game
from tests.matches.games import NOON, add, random_game, record

#   c6 jeep, c4 soldier: in line with south's tank on c2.  h5: a block that south's jeep on h2 can hit.
#   k4: in the sights of south's soldier on k2, who lets it go.
SKIRMISH = """variant: skirmish
table turn south blocks h5 south Tc2N Jh2N Sk2N Sg4W Sa1S north Jc6E Sc4E Si6N Sk4E Tl12N
shoot c2 c6
shoot h2 h5
reveal h5 live
roll 1
move c2 c3
end
roll 5
stuck
take l12
resign north
"""


def players(folder, **wanted):
    return {player.name: player for player in MatchLog(folder).statistics(Filter(**wanted)).players}


def test_hits_misses_and_losses_are_counted_by_cause(tmp_path):
    add(tmp_path, SKIRMISH, south="Ann", north="Bo")
    ann, bo = players(tmp_path).values()
    assert (ann.name, ann.won, ann.points, ann.hits, ann.missed) == ("Ann", 1, 10 + 4 + 3 + 2 + 2, 1, 1)
    assert ann.losses == {"shot": 0, "crossfire": 0, "blast": 1, "stuck": 0}
    assert (bo.lost, bo.points, bo.hits) == (1, 0, 0)
    assert bo.losses == {"shot": 1, "crossfire": 1, "blast": 1, "stuck": 1}
    assert ann.seconds_per_turn is None


@pytest.mark.parametrize("variant", ["standard", "first-five", "all-out", "skirmish"])
def test_every_loss_has_exactly_one_cause(tmp_path, variant):
    game = random_game(4, variant)
    add(tmp_path, game)
    assert {name.lower(): sum(it.losses.values()) for name, it in players(tmp_path).items()} == dict(game.final().lost)


def test_fouls_and_the_pace_come_from_play(tmp_path):
    with closing(record(tmp_path, parse_game(SKIRMISH))) as writer:
        writer.note(NOON, "foul", side="north")
    north = players(tmp_path)["North"]
    assert (north.fouls, north.seconds_per_turn) == (1, 3)


def test_inferred_rolls_say_nothing_about_the_die(tmp_path):
    game = parse_game(SKIRMISH)
    with closing(MatchWriter(tmp_path, MatchInfo(game.options), NOON)) as writer:
        hows = [(action, "inferred" if str(action) == "roll 5" else "seen") for action in game.actions]
        writer.played(NOON, 0, hows, game.final())
    assert MatchLog(tmp_path).statistics().die.rolls == (0, 1, 0, 0, 0, 0)


def test_head_to_head_follows_players_across_sides_and_spellings(tmp_path):
    add(tmp_path, "resign north", south="Siân", north="Bo")
    add(tmp_path, "resign south", south="bo", north="SIA\u0302N")
    add(tmp_path, "draw", south="Bo", north="Siân")
    add(tmp_path, "resign north", south="Cai", north="Bo")
    add(tmp_path, "block a1", south="Bo", north="Siân")
    found = MatchLog(tmp_path).statistics(Filter(player="siân"))
    (pair,) = found.head_to_head
    assert (found.matches, pair.players, pair.wins, pair.draws, pair.points) == (3, ("Bo", "Siân"), (0, 2), 1, (5, 25))


@pytest.mark.parametrize(
    ("rolls", "chance", "verdict"),
    [
        ((4, 4, 4, 4, 4, 4), None, "too few rolls"),
        ((10, 10, 10, 10, 10, 10), 1, "looks fair"),
        ((5, 8, 9, 8, 10, 20), 0.0199, "looks fair"),  # chi-squared 13.4
        ((5, 5, 10, 10, 5, 25), 0.0000147, "looks uneven"),  # chi-squared 30
    ],
)
def test_the_die_is_judged_by_chi_squared(rolls, chance, verdict):
    found = die_statistics(rolls)
    assert (found.chance, found.verdict) == (chance and pytest.approx(chance, rel=0.01), verdict)
