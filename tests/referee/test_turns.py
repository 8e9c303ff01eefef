"""A turn is a set of changes to the table, made in any order and at any pace. A throw is only evidence."""

import pytest

from companion.game.events import Actions, Reminder, Result
from companion.game.narration import narrate
from companion.rules.action import ROLLS
from companion.words import say
from tests.referee.scenes import BLAST, PADS, table

NORTHS_TURN = ["roll 1", "move k11 k10"]
ONE_LEFT = "turn south blocks a9 h5 south Jc2N Sf2N Th1N north Sc8S"


@pytest.mark.parametrize(
    "gestures",
    [
        ("3", "c2 c5", "c8 -", "1", "k11 k10"),
        ("3", "c8 -", "c2 c5", "1", "k11 k10"),
        ("3", "1", "c2 c5", "c8 -", "k11 k10"),
        ("3", "c2 c5", "1", "c8 -", "k11 k10"),
        ("3", "c8 -", "1", "c2 c5", "k11 k10"),
        ("3", "5", "4", "c2 c5", "c8 -", "1", "k11 k10"),
        ("c2 c5", "3", "c8 -", "1", "k11 k10"),
        ("3", "c2 c3", "c3 c4", "1", "c4 c5", "c8 -", "k11 k10"),
        ("3", "c2 c5 + c8 - + 1", "k11 k10"),
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("seconds", [1, 4, 15])
def test_one_turn_in_many_orders_and_at_any_pace(gestures, seconds):
    played = table().do(*gestures, seconds=seconds).do("2", "f2 f4")
    assert [it for it in played.played if "roll" not in it] == [
        "move c2 c5",
        "shoot c5 c8",
        "move k11 k10",
        "move f2 f4",
    ]
    assert played.is_quiet


def test_a_player_who_moves_and_then_throws_that_number_has_had_a_turn():
    played = table().do("f2 f5", "3", "1", "k11 k10")
    assert (played.played, played.is_quiet) == (["roll 3", "move f2 f5", *NORTHS_TURN], True)


def test_the_other_player_is_not_blamed_when_the_throw_does_not_fit_a_move_made_before_it():
    played = table().do("1", "c2 c3", "4", "k11 k7", "f2 f5", "1", "f5 f3", "2", "k7 k5")
    assert played.view.position.tiles == played.tiles
    assert played.fouls in ([], ["distance"])
    assert played.played[-4:] == ["roll 1", "move f2 f3", "roll 2", "move k7 k5"]


def test_a_tile_that_is_twisted_beside_the_tray_invents_no_0():
    played = table().do("1", "f2 f3", "k11 k11 E", seconds=5)
    assert played.played == ["roll 1", "move f2 f3"]
    assert (played.do("k11 k11 S", "1", "k11 k10").played[2:], played.is_quiet) == (NORTHS_TURN, True)


def test_a_roll_that_nobody_saw_is_told_as_a_guess():
    view = table(die=False).do("f2 f5").view
    before, (action, how, _) = next(view.game().positions()), view.record[1]
    assert say(narrate(before, action, how)) == "South seems to have rolled 3."
    assert say(narrate(before, action)) == "South rolls 3."


def test_a_move_on_to_a_block_may_be_taken_back_until_the_block_is_turned():
    played = table().do("4", "h1 h5", "h5 h1 + h5 = block", "f2 f6", "1", "k11 k10")
    assert (played.played, played.is_quiet) == (["roll 4", "move f2 f6", *NORTHS_TURN], True)


def test_a_victim_that_was_lifted_first_gets_a_reminder_that_blames_nobody():
    played = table().do("3", "c8 -", seconds=25)
    said = [say(event.message) for event in played.all(Reminder)]
    assert said == ["Finish the turn that takes north's soldier on c8, or put back what was lifted."]
    assert played.is_quiet


@pytest.mark.parametrize("die", [True, False])
@pytest.mark.parametrize("packing", [("c8 - + c5 - + a9 - + h5 - + f2 - + h1 -",), ("h1 -", "a9 -", "f2 - + c5 -")])
def test_packing_away_with_the_winning_shot_on_the_table_is_that_shot(die, packing):
    played = table(ONE_LEFT, die).do("3", "c2 c5", seconds=8).do(*packing, seconds=4)
    assert played.played == ["roll 3", "move c2 c5", "shoot c5 c8"]
    assert ([event.result for event in played.all(Result)], played.is_quiet) == (["south"], True)


def test_a_winning_shot_that_nobody_sees_wins_nothing():
    played = table(ONE_LEFT).do("3", "c2 c5", "1", "c8 c7", "2", "f2 f4")
    assert (played.all(Result), played.played[-1], played.is_quiet) == ([], "move f2 f4", True)


def test_turning_the_last_tile_in_the_line_of_fire_is_not_packing_away():
    played = table("turn south blocks south Sc2N north Tc7S", die=False).do("c2 c3", "c3 c3 E", seconds=12)
    assert (played.played, played.all(Result)) == (["roll 2", "move c2 c3 E"], [])


def test_a_game_that_is_packed_away_unfinished_says_so():
    played = table().do("3", "f2 f5", "c2 - + h1 - + k11 - + e12 - + h5 -", seconds=12)
    assert (played.view.prompt.code, played.all(Result), played.is_quiet) == ("prompt.packed", [], True)


@pytest.mark.parametrize("die", [True, False])
@pytest.mark.parametrize("handful", [1, 2, 7])
def test_packing_away_takes_nothing_from_the_record(die, handful):
    played, squares = table(die=die).do("3", "f2 f5", "1", "k11 k10"), ["k10", "f5", "h1", "e12", "c2", "c8", "h5"]
    record = played.played
    played.do(*(" + ".join(f"{it} -" for it in squares[n : n + handful]) for n in range(0, 7, handful)), seconds=1)
    assert (played.played, played.all(Result)) == (record, [])


def test_with_no_die_the_fair_move_after_a_foul_is_not_a_foul_too():
    played = table(die=False).do("f2 f4", "k11 j10", seconds=4)
    played.do("j10 k11", "k11 k9", "c2 c4", "e12 e10")
    assert (played.fouls, played.view.position.tiles) == (["diagonal"], played.tiles)


def test_with_no_die_a_forgotten_victim_is_called_and_not_the_fair_move_after_it():
    played = table(BLAST, die=False).do("h5 = block-live", "h5 -", "g4 -", "c2 c3", "k11 k9")
    assert (played.fouls, played.played[-1]) == (["left-standing"], "move k11 k9")


def test_a_tile_that_stays_twisted_while_its_owner_throws_invents_no_0():
    played = table().do("1", "f2 f3", "2", "k11 k9", "c2 c2 E", "3", "c2 c2 N", "f3 f6")
    assert [entry.action for event in played.all(Actions) for entry in event.entries].count(ROLLS[0]) == 0
    assert (played.played[-2:], played.is_quiet) == (["roll 3", "move f3 f6"], True)


def test_both_players_may_move_before_they_throw():
    played = table().do("1", "f2 f3", "2", "k11 k9", "f3 f4", "1", "k9 k6", "3", "2", "f4 f6")
    assert (played.played[4:8], played.is_quiet) == (["roll 1", "move f3 f4", "roll 3", "move k9 k6"], True)


def test_a_pad_that_is_nudged_and_left_costs_nobody_a_turn():
    played = table(PADS).do("1", "f2 f3", "2", "k11 k9", "south d", "3", "f3 f6", "4", "k9 k5", "1", "f6 f7")
    moves = [it for it in played.played if it.startswith(("move", "slide"))]
    assert moves == ["move f2 f3", "move k11 k9", "move f3 f6", "move k9 k5", "move f6 f7"]
    assert played.fouls == ["pad-needs-zero"]


def test_a_safe_block_may_be_left_lying_for_a_turn():
    played = table(BLAST).do("h5 = block-safe", "1", "c2 c3", "2", "k11 k9", "h5 -")
    assert (played.played[-1], played.is_quiet) == ("move k11 k9", True)


@pytest.mark.parametrize("die", [True, False])
def test_packing_away_from_the_last_tile_invents_no_winner(die):
    played = table("turn north blocks a9 h5 south Jc2N Sf2N Th1N north Sc12N", die)
    played.do("c12 -", "a9 -", "h5 -", "c2 -", "f2 -", "h1 -", seconds=1)
    assert (played.played, played.view.position.result) == ([], None)


@pytest.mark.parametrize("die", [True, False])
@pytest.mark.parametrize("seconds", [1, 2.9, 3.1])
def test_a_last_blast_that_takes_most_tiles_wins_however_briskly_they_are_lifted(die, seconds):
    played = table("turn north blocks f6 h10 i11 south Jd4E north Sh12S", die)
    played.do("h10 -", "i11 -", seconds=seconds).do("h12 -", seconds=12)
    assert (played.played[-2:], played.view.position.result) == (["reveal h10 live", "reveal i11 live"], "south")


@pytest.mark.parametrize("die", [True, False])
@pytest.mark.parametrize(("pause", "winners"), [(1, []), (2.5, []), (4, ["south"])])
def test_a_win_by_a_last_blast_is_announced_only_once_packing_away_cannot_undo_it(die, pause, winners):
    played = table("turn north blocks f6 h10 i11 south Jd4E north Sh12S", die)
    played.do("h10 -", "i11 -", seconds=1).do("h12 -", seconds=pause).do("f6 -", "d4 -", seconds=1).finish()
    assert [event.result for event in played.all(Result)] == winners
    assert played.view.position.result == next(iter(winners), None)


def test_a_second_throw_passes_if_the_first_could_have_been_toying():
    played = table().do("1", "2", "f2 f3", "4", "k11 k7")
    assert (played.played[-2:], played.is_quiet) == (["roll 4", "move k11 k7"], True)
