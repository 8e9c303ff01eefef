"""What honest players do. None of it is a foul, or leaves a wrong entry."""

import pytest

from companion.game.events import Actions, Reminder, Result
from companion.reading import UNKNOWN, DieReading, Sight
from tests.referee.scenes import BLAST, PADS, table

with_and_without_a_die = pytest.mark.parametrize("die", [True, False], ids=["die", "no die"])


@with_and_without_a_die
@pytest.mark.parametrize(
    ("gestures", "move"),
    [
        (["c2 c5"], "move c2 c5"),
        (["c2 -", "c2 = south-jeep N", "f2 f5"], "move f2 f5"),
        (["c2 -", "c5 = south-jeep N"], "move c2 c5"),
        (["c2 c4", "c4 c4 E"], "move c2 c4 E"),
        (["c2 c2 E", "c2 c4"], "move c2 c4 E"),
        (["c2 c4 E", "c4 c4 W"], "move c2 c4 W"),
        (["c2 c5", "c5 c2", "f2 f5"], "move f2 f5"),
        (["c2 c5", "c5 c2 + f2 f5"], "move f2 f5"),
        (["c2 c5", "c5 -", "c4 = south-jeep E"], "move c2 c4 E"),
    ],
)
def test_ways_of_making_a_move(die, gestures, move):
    played = table(die=die).do("3", *gestures, "1", "k11 k10")
    assert played.played == ["roll 3", move, "roll 1", "move k11 k10"]
    assert played.is_quiet
    assert played.logged(played.view.record[:1]) == played.view.record


@with_and_without_a_die
def test_counting_with_the_tile(die):
    played = table(die=die).do("4").do("f2 f3", "f3 f4", "f4 f5", "f5 f6", seconds=1.5)
    assert played.played == ["roll 4", "move f2 f6"]
    assert played.is_quiet


def test_a_resting_hand_changes_nothing():
    played = table().do("3", "c2 -")
    played.look(seconds=5, hidden=("c2", "c3", "c4", "c5"))
    assert played.played == ["roll 3"]
    assert played.is_quiet


@with_and_without_a_die
def test_two_players_between_readings(die):
    played = table(die=die).do("3", "f2 f5 + 1 + k11 k10")
    assert played.played == ["roll 3", "move f2 f5", "roll 1", "move k11 k10"]
    moves = [event.position.tiles for event in played.all(Actions)[-2:]]
    assert ["k11" in tiles for tiles in moves] == [True, False]


def test_a_change_of_mind_and_the_next_players_turn_on_the_spot_between_readings():
    played = table(die=False).do("f2 f5", "k11 k9 E", "k9 k9 W + f5 f5 E", "f5 g5")
    assert played.played[2:] == ["roll 3", "move k11 k9 W", "roll 0", "turn f5 E", "roll 1", "move f5 g5"]
    assert played.is_quiet


def test_no_gap_is_supposed_where_a_tile_was_counting_squares():
    played = table().do("5").do("f2 f3", "f3 f4", "f4 f5", seconds=1).do("f5 f6 W + 2", "k11 k8")
    assert played.played == ["roll 5", "move f2 f6 W", "roll 2"]
    assert played.fouls == ["distance"]


def test_a_nudge_that_is_counted_is_no_roll():
    played = table().do("3", "3", "f2 f5", "3", "1", "k11 k10")
    assert played.played == ["roll 3", "move f2 f5", "roll 1", "move k11 k10"]
    assert played.is_quiet


@pytest.mark.parametrize("counted", [True, False])
def test_the_same_number_twice_is_two_rolls(counted):
    played = table().do("3", "f2 f5")
    played.throw(3, counted)
    played.do("k11 k9", "k9 k9 E", "1")
    assert played.played[2:4] == ["roll 3", "move k11 k9 E"]
    assert played.view.record[4].how == ("seen" if counted else "inferred")
    assert played.is_quiet


def test_a_roll_is_inferred_while_the_die_cannot_be_read():
    played = table()
    played.die = DieReading(None, 0)
    played.do("f2 f6")
    assert [(str(entry.action), entry.how) for entry in played.view.record[1:3]] == [
        ("roll 4", "inferred"),
        ("move f2 f6", "seen"),
    ]


@with_and_without_a_die
@pytest.mark.parametrize("order", [("h5 -", "g4 -", "i6 -"), ("i6 -", "h5 -", "g4 -"), ("g4 -", "i6 -", "h5 -")])
def test_victims_are_lifted_in_any_order(die, order):
    played = table(BLAST, die).do("h5 = block-live", *order, "1", "c2 c3")
    assert played.played == ["shoot h1 h5", "reveal h5 live", "roll 1", "move c2 c3"]
    assert played.is_quiet


@with_and_without_a_die
@pytest.mark.parametrize(("lifted", "face"), [(("i6 -", "g4 -"), "live"), ((), "safe")])
def test_an_unshown_block_is_judged_by_who_is_lifted(die, lifted, face):
    played = table(BLAST, die).do("h5 -", *lifted, "1", "c2 c3")
    assert played.played[:2] == ["shoot h1 h5", f"reveal h5 {face}"]
    assert played.view.record[2].how == "inferred"
    assert played.is_quiet


def test_an_unshown_block_that_cannot_matter_is_logged_unseen():
    assert table().do("h5 -").played == ["shoot h1 h5", "reveal h5 unseen"]


@with_and_without_a_die
@pytest.mark.parametrize(
    "gestures",
    [
        ("h5 = block", "h5 = block-safe", "h5 -", "h5 = south-tank N"),
        ("h5 g5 + h5 = block", "h5 = block-safe", "h5 -", "g5 h5"),
        ("h5 = block", "h5 -", "h5 = south-tank N"),
        (),
    ],
    ids=["shown", "parked beside it", "not shown", "all in one gesture"],
)
def test_a_character_is_set_aside_to_reach_a_safe_block(die, gestures):
    played = table(die=die).do("4", "h1 h5", *gestures, "1", "k11 k10")
    assert played.played == ["roll 4", "move h1 h5", "reveal h5 safe", "roll 1", "move k11 k10"]
    assert played.is_quiet


@with_and_without_a_die
def test_zeros_and_the_pad(die):
    played = table(PADS, die).do("0", "south SS.J. + e1 = south-tank N", "2", "e1 e3", "0", "3", "north g")
    assert played.played == ["roll 0", "launch e1", "roll 2", "move e1 e3", "roll 0", "pad", "roll 3", "slide g"]


@pytest.mark.parametrize("sight", [UNKNOWN, Sight(("block",)), Sight(("north-tank N", ""), "ambiguous")])
def test_a_stray_object_is_played_round(sight):
    played = table()
    played.unsure["a7"] = sight
    played.do("3", "f2 f5")
    assert played.played == ["roll 3", "move f2 f5"]
    assert played.is_quiet


def test_a_lifted_tile_is_not_a_shot_at_it_unless_it_stays_away():
    words = "turn south blocks south Sc2N Jc4E north Sk11S"
    assert table(words).do("1", "c4 -", "d4 = south-jeep E").played == ["roll 1", "move c4 d4"]
    assert "shoot c2 c4" in table(words).do("1", "c4 -", "c2 c3", "2", "k11 k9").played


def test_the_last_take_is_found_when_the_video_ends():
    played = table("turn south blocks south Sc1S north Sk11S", die=False).do("c1 -")
    assert played.played == []
    events = played.finish()
    assert played.played[1:] == ["stuck", "take c1"]
    assert [event.result for event in events if isinstance(event, Result)] == ["north"]


def test_a_result_is_withdrawn_when_the_victim_comes_back_into_play_but_not_by_clearing_the_table():
    played = table("turn south blocks a9 south Sc2N north Sc4S").do("c4 -", seconds=4)
    assert played.all(Result)[0].score == {"south": 12, "north": 0}
    assert played.do("c4 = north-soldier S", "2", "c2 c3 E").view.position.result is None
    played = table("turn south blocks a9 south Sc2N north Sc4S").do("c4 -", "a9 - + c2 f7")
    assert (played.view.position.result, played.is_quiet) == ("south", True)


def test_a_victim_lifted_before_a_later_shot_passes_its_square_was_shot_first():
    played = table("turn south blocks south Se5S Sa1N north Se3W Te1N Sk11S").do("1", "a1 a2", "e3 -", "2", "e5 -")
    assert played.played[2:] == ["shoot e5 e3", "roll 2", "shoot e1 e5"]


def test_something_half_done_gets_one_reminder():
    played = table().do("3", "c2 c4", seconds=25)
    assert [event.message.code for event in played.all(Reminder)] == ["prompt.finish-turn"]
    assert played.is_quiet
