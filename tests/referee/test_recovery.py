"""When the camera errs, or sees nothing."""

import pytest

from companion.game.events import Ask, Refused
from companion.game.inputs import Answer
from companion.reading import UNKNOWN, DieReading, Sight
from companion.referee import Referee
from companion.rules import IllegalGame, Options
from tests.referee.scenes import BLAST, PADS, table
from tests.referee.tabletop import Tabletop


@pytest.mark.parametrize("die", [True, False])
@pytest.mark.parametrize("covered", [True, False], ids=["covered", "unplugged"])
def test_two_whole_turns_are_caught_up(die, covered):
    played = table(die=die)
    if covered:
        played.cover()
    else:
        played.t += 60
    played.do("c2 c5 + c8 - + k11 j11 W")
    assert played.played == ["roll 3", "move c2 c5", "shoot c5 c8", "roll 0", "turn k11 W", "roll 1", "move k11 j11"]
    assert played.is_quiet
    assert played.view.turn == "south"


def test_more_than_that_gets_one_question_and_the_differences_lit():
    played = table()
    played.cover()
    played.do("c2 c3 + k11 k10 + f2 f4 + e12 e9", seconds=20)
    assert (len(played.all(Ask)), played.fouls) == (1, [])
    assert set(played.view.cues.differ) == {"c2", "c3", "k11", "k10", "f2", "f4", "e12", "e9"}
    played.tell(Answer(0))
    assert played.do("1", "f4 f5").played[-1] == "move f4 f5"
    assert played.view.question is None


def test_the_question_goes_when_the_tiles_are_put_back():
    played = table()
    played.cover()
    played.do("c2 d3 + k11 j10 + f2 g4")
    assert played.view.question
    assert played.do("d3 c2 + j10 k11 + g4 f2").view.question is None


def test_a_foul_made_under_cover_is_still_a_foul():
    played = table()
    played.cover()
    assert played.do("c2 d3").fouls == ["diagonal"]


def test_the_rules_settle_an_unsure_square():
    played = table().do("3")
    played.unsure["f5"] = Sight(("north-tank E", "south-soldier N"), "ambiguous")
    assert played.do("f2 -").played == ["roll 3", "move f2 f5"]


def test_two_stories_that_stay_level_get_a_question():
    played = table().do("3")
    played.unsure["f4"] = UNKNOWN
    played.do("f2 -", seconds=5)
    assert played.view.question is None
    played.look(seconds=6)
    question = played.view.question
    facings = [choice.values["facing"] for choice in question.choices]
    assert sorted(facings) == ["E", "W"]
    assert isinstance(played.tell(Answer(1, question.number + 1))[0], Refused)
    played.tell(Answer(facings.index("W"), question.number))
    played.look(seconds=20)
    assert (played.played[-1], len(played.all(Ask))) == ("move f2 f4 W", 1)


def test_later_play_settles_what_glare_hid():
    played = table().do("3")
    played.unsure["f4"] = UNKNOWN
    played.do("f2 -", "1", "k11 k10", "2", "d4 = south-soldier W")
    assert [action for action in played.played if "move f" in action] == ["move f2 f4 W", "move f4 d4"]
    assert (played.fouls, played.view.question) == ([], None)


def test_a_move_wholly_under_glare_is_no_foul():
    played = table().do("1")
    played.unsure |= {"f2": UNKNOWN, "f3": UNKNOWN}
    played.do("f2 f3", "4", "k11 k7")
    assert played.played == ["roll 1", "move f2 f3", "roll 4", "move k11 k7"]
    assert played.is_quiet


def test_a_shot_stands_when_its_square_becomes_unreadable():
    played = table().do("3", "c2 c5", "c8 -")
    played.unsure["c8"] = UNKNOWN
    assert "shoot c5 c8" in played.do("1", "k11 k10").played


def test_a_zero_that_was_neither_read_nor_counted_is_found_from_the_slide():
    played = table(PADS)
    played.die = DieReading(None, 0)
    played.look(seconds=3)
    assert played.do("1", "south d").played == ["roll 0", "pad", "roll 1", "slide d"]
    assert played.is_quiet


def test_a_tile_read_as_the_wrong_kind_still_plays():
    played = table().do("c2 = south-tank N", "2", "c2 c4")
    assert (played.played, played.is_quiet) == (["roll 2", "move c2 c4"], True)


@pytest.mark.parametrize("swapped", [False, True])
def test_a_resumed_game_carries_on_from_the_middle_of_a_blast(swapped):
    before = table(BLAST).do("h5 = block-live", "h5 -")
    resumed = Tabletop(Options(variant="skirmish"), before.view.record, swapped=swapped)
    resumed.tiles = before.tiles
    resumed.look()
    assert resumed.view.cues.lift == ("g4", "i6")
    resumed.do("g4 -", "i6 -", "1", "c2 c3")
    assert resumed.played == ["shoot h1 h5", "reveal h5 live", "roll 1", "move c2 c3"]
    assert resumed.logged(before.view.record) == resumed.view.record


def test_a_resumed_game_catches_up():
    before = table().do("3")
    resumed = Tabletop(Options(variant="skirmish"), before.view.record).do("f2 f5 + k11 k10")
    assert resumed.played == ["roll 3", "move f2 f5", "roll 1", "move k11 k10"]


def test_an_illegal_record_cannot_be_resumed():
    with pytest.raises(IllegalGame):
        Referee(Options(), table().view.record)


def test_a_slip_that_comes_with_a_throw_is_taken_back():
    played = table().do("0", "c2 c2 E")
    played.do("f2 f2 W + 3", seconds=0.5).do("f2 f2 N", "c2 e2 N")
    assert played.played == ["roll 0", "turn c2 E", "roll 3", "move c2 e2 N"]
    assert played.is_quiet


def test_a_victim_that_flickers_out_of_sight_is_still_to_be_lifted():
    played = table(BLAST).do("h5 = block-live", "g4 -")
    played.do("h5 - + i6 -", seconds=0.5).do("i6 = north-soldier S")
    assert (played.fouls, played.view.cues.lift) == ([], ("i6",))


def test_counting_with_the_tile_into_the_next_players_move_is_one_move():
    played = table(die=False).do("f2 f3", "f3 f4", seconds=1).do("f4 f5 + k11 k10")
    assert played.played == ["roll 3", "move f2 f5", "roll 1", "move k11 k10"]


def test_rolling_again_is_not_excused_by_doubting_the_shot_before_it():
    played = table("turn south blocks h5 south Jc2N Sf2N Sf7N north Jk11S Te12S Sa9S").do(
        "3", "f2 f5", "f7 -", "4", "5", "k11 k6"
    )
    assert played.fouls == ["rolled-again"]


def test_an_unshown_block_was_safe_if_nobody_turns_its_neighbour():
    played = table("turn south blocks h5 i6 south Jc2N Th1N north Jk11S Te12S").do("h5 -", seconds=12)
    assert played.played == ["shoot h1 h5", "reveal h5 safe"]
