from contextlib import closing

import pytest

from companion.errors import BadInput
from companion.matches import MatchLog, MatchWriter
from companion.rules import parse_game
from tests.matches.games import NOON, add, play_on, record, won

PLAYERS = ("Ann", "Bo")


def fight(folder, kind, target, winners):
    """A resignation before the first block is worth 10 points. The players change sides after each battle."""
    war = MatchLog(folder).start_war(PLAYERS, kind, target)
    for number, winner in enumerate(winners):
        south, north = PLAYERS[::-1] if number % 2 else PLAYERS
        text = "draw" if winner == "=" else f"resign {'north' if south[0] == winner else 'south'}"
        MatchLog(folder).add_to_war(war.id, add(folder, text, south=south, north=north, round=str(number)))
    return MatchLog(folder).war(war.id)


@pytest.mark.parametrize(
    ("kind", "target", "winners", "over", "winner", "points"),
    [
        ("best-of", 3, "AB", False, None, (10, 10)),
        ("best-of", 3, "BB", True, "Bo", (0, 20)),
        ("best-of", 3, "A=B", True, None, (15, 15)),
        ("best-of", 5, "AAB", False, None, (20, 10)),
        ("best-of", 5, "AABA", True, "Ann", (30, 10)),
        ("battles", 4, "AAA", False, None, (30, 0)),
        ("battles", 2, "=B", True, "Bo", (5, 15)),
        ("points", 20, "AB=", False, None, (15, 15)),
        ("points", 20, "AB==", False, None, (20, 20)),
        ("points", 20, "ABA", True, "Ann", (20, 10)),
    ],
)
def test_standings(tmp_path, kind, target, winners, over, winner, points):
    war = fight(tmp_path, kind, target, winners)
    assert (war.over, war.winner, war.points) == (over, winner, points)


def test_a_war_that_is_over_takes_no_more_battles(tmp_path):
    with pytest.raises(BadInput, match="is over"):
        fight(tmp_path, "best-of", 3, "AAB")


def test_other_players_cannot_fight_in_it(tmp_path):
    war = fight(tmp_path, "best-of", 3, "")
    with pytest.raises(BadInput, match="between 'Ann' and 'Bo'"):
        MatchLog(tmp_path).add_to_war(war.id, add(tmp_path, "draw", south="Ann", north="Cai"))


def test_deleting_a_battle_reopens_the_war_and_deleting_the_war_keeps_the_rest(tmp_path):
    war, log = fight(tmp_path, "best-of", 3, "AA"), MatchLog(tmp_path)
    log.delete(2)
    assert not log.war(war.id).over
    log.delete_war(war.id)
    assert ([match.war for match in log.matches()], log.wars()) == ([None], [])


@pytest.mark.parametrize(
    ("players", "kind", "target"), [(PLAYERS, "best-of", 4), (PLAYERS, "points", 0), (("Ann", "ann"), "battles", 2)]
)
def test_impossible_wars_are_refused(tmp_path, players, kind, target):
    with pytest.raises(BadInput):
        MatchLog(tmp_path).start_war(players, kind, target)


def test_a_battle_counts_though_the_clock_was_set_back(tmp_path):
    war = MatchLog(tmp_path).start_war(PLAYERS, "best-of", 3).id
    for hours, players in ((0, PLAYERS[::-1]), (-1, PLAYERS), (-2, PLAYERS)):
        won(tmp_path, *players, NOON + 3600 * hours, war=war)
    assert [battle.match for battle in MatchLog(tmp_path).war(war).battles] == [1, 2, 3]


@pytest.mark.parametrize(("target", "battles"), [(3, [1, 3, 4]), (5, [1, 3, 4, 2])])
def test_a_battle_counts_when_it_ends_and_so_cannot_turn_a_war_that_is_decided(tmp_path, target, battles):
    war, late = MatchLog(tmp_path).start_war(PLAYERS, "best-of", target).id, parse_game("block a1\nresign north")
    won(tmp_path, *PLAYERS, war=war)
    record(tmp_path, late, 1, south="Ann", north="Bo", war=war).close()
    won(tmp_path, *PLAYERS[::-1], war=war), won(tmp_path, *PLAYERS[::-1], war=war)
    with closing(MatchWriter.reopen(tmp_path, 2)) as writer:
        play_on(writer, late)
    assert [battle.match for battle in MatchLog(tmp_path).war(war).battles] == battles


def test_a_battle_that_decided_a_war_and_was_taken_out_is_late_when_it_comes_back(tmp_path):
    war, log = fight(tmp_path, "best-of", 3, "AA").id, MatchLog(tmp_path)
    log.remove_from_war(war, 2)
    won(tmp_path, "Bo", "Ann", war=war), won(tmp_path, "Bo", "Ann", war=war)
    with pytest.raises(BadInput, match="is over"):
        log.add_to_war(war, 2)
    assert log.war(war).winner == "Bo"
