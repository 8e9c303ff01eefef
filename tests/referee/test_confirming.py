"""An action is confirmed once play has gone past it, and a foul is said to end as it really did."""

import pytest

from companion.game.events import Actions, Confirmed, Fixed, Retracted, Stood, event_json
from companion.game.inputs import LetStand, Misread, Pause, Undo
from companion.reading import UNKNOWN, Sight
from companion.words import say
from tests.referee.family import Family
from tests.referee.scenes import table
from tests.referee.test_last_word import restarted


def confirmed(played):
    return [str(entry.action) for event in played.all(Confirmed) for entry in event.entries if entry.action.squares]


def test_a_move_is_confirmed_once_the_next_player_has_moved():
    played = table().do("3", "f2 f5", "1", seconds=30)
    assert "move f2 f5" not in confirmed(played)
    played.do("k11 k10", "2")
    assert confirmed(played)[-1] == "move f2 f5"
    told = event_json(played.all(Confirmed)[-1], say)
    assert (told["event"], told["count"]) == ("confirmed", played.view.confirmed)


def test_a_move_that_could_not_be_read_waits_until_it_can():
    played = table().do("3")
    played.unsure["f4"] = UNKNOWN
    played.do("f2 f4 W", "1", "k11 k10", "2", "c2 c4", "1", "k10 k9")
    assert not [action for action in confirmed(played) if action.startswith("move")]
    played.unsure.clear()
    assert "move f2 f4 W" in confirmed(played.do("3"))


def test_the_last_shot_is_confirmed_when_the_game_is_packed_away():
    played = table("turn south blocks a9 south Sc2N north Sc4S").do("c4 -", seconds=12)
    assert "shoot c2 c4" not in confirmed(played)
    assert confirmed(played.do("a9 - + c2 -"))[-1] == "shoot c2 c4"


def test_the_players_can_take_back_what_was_confirmed():
    played = table().do("3", "f2 f5", "1", "k11 k10", "2")
    for _ in range(4):
        played.tell(Undo())
    assert (played.played, played.view.confirmed <= len(played.view.record)) == (["roll 3"], True)
    played.do("k10 k11 + f5 f2", "c2 c5", "1", "k11 k10", "2")
    assert confirmed(played)[-1] == "move c2 c5"


@pytest.mark.parametrize("seed", range(8))
def test_the_referee_never_withdraws_what_it_has_confirmed(seed):
    played, record, count = Family(seed).play(turns=15).table, [], 0
    for event in played.all(Actions | Confirmed):
        if isinstance(event, Actions):
            assert len(record) - event.undo >= count
            record[len(record) - event.undo :] = event.entries
        else:
            assert (tuple(record[count : event.count]), event.count > count) == (event.entries, True)
            count = event.count
    assert count > len(record) / 2


def test_a_foul_that_was_the_cameras_is_retracted_and_not_put_right():
    played = table().do("1")
    played.unsure["k11"] = Sight(("north-jeep N",))
    played.look()
    assert played.view.foul
    played.tell(Misread("k11", "north-jeep S"))
    assert played.endings == [Retracted]


def test_a_victim_that_nobody_lifts_after_the_call_is_a_foul_that_stands():
    played = table("turn south blocks h5 south Jc2N Sf2N Th1N north Ti6S Jk11S Te12S")
    played.do("1", "c2 c3", "h5 = block-live", "h5 -", "2", "k11 k9", "3", "f2 f5", "1", "k9 k8", "2", "c3 c5")
    assert (played.fouls, played.endings, played.view.position.tiles) == (["left-standing"], [Stood], played.tiles)


@pytest.mark.parametrize(("then", "ending"), [(("d3 c2",), Fixed), (("1", "k11 k10", "3", "h1 h4"), Stood)])
def test_a_foul_that_outlasts_restarts_is_called_once_and_ends_once(then, ending):
    played = table().do("3", "c2 d3")
    again = restarted(restarted(played))
    assert (again.fouls, again.view.foul) == ([], played.view.foul)
    assert (again.do(*then).endings, again.fouls) == ([ending], [])


def test_a_foul_that_is_put_right_while_the_program_is_off_is_fixed():
    played = table().do("3", "c2 d3")
    played.shift("d3", "c2")
    assert restarted(played).endings == [Fixed]


@pytest.mark.parametrize("restart", [True, False])
def test_a_foul_outlasts_a_pause(restart):
    played = table().do("3", "c2 d3")
    played.tell(Pause())
    played = restarted(played) if restart else played
    played.tell(Pause(False))
    played.look(5)
    assert played.endings == []
    assert played.do("d3 c2").endings == [Fixed]


def test_a_foul_that_is_played_round_across_restarts_stands_and_takes_no_fair_move_back():
    played = table().do("1", "f2 f3", "2", "k11 k9", "3", "c2 d3", "2", "k9 k7")
    first = restarted(played).do("1", "f3 f4")
    second = restarted(first).do("2", "k7 k5", "1", "f4 f5", "2", "k5 k3")
    assert (first.is_quiet, second.fouls, second.endings) == (True, [], [Stood])
    assert (second.played[3], second.view.position.tiles) == ("move k11 k9", second.tiles)


def test_a_foul_that_stood_may_be_put_right_late_even_after_a_restart():
    played = table().do("3", "c2 d3", "1", "k11 k10", "2", "f2 f4", "1", "k10 k9", "2", "f4 f6")
    assert restarted(played).do("d3 c2", seconds=5).is_quiet


def test_the_squares_of_a_foul_that_stood_excuse_no_other():
    played = table().do("3", "c2 c6")
    played.tell(LetStand())
    played.do("1", "k11 k10", "2", "f2 f4", "1", "k10 k9", "2", "c6 c6 S")
    assert played.fouls[1:] == ["turn-needs-zero"]
