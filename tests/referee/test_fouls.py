"""Each foul is called once, by name and squares, and clears when it is put right."""

import pytest

from companion.game.events import Fixed, FoulCalled, event_json
from companion.game.view import Rail
from companion.rules import Options
from companion.words import LANGUAGES, say
from tests.referee.scenes import BLAST, OPEN, PADS, table

AGAINST_THE_TABLE = [
    (OPEN, ["2"], "c2 e2", "sideways", {"c2", "e2"}),
    (OPEN, ["1"], "c2 c1", "backwards", {"c2", "c1"}),
    (OPEN, ["1"], "c2 d3", "diagonal", {"c2", "d3"}),
    (OPEN, ["5"], "h1 h6", "jump", {"h1", "h6"}),
    (OPEN, ["3"], "c2 c4 S", "about-turn", {"c2", "c4"}),
    (OPEN, ["1"], "k11 k10", "opponents-tile", {"k11", "k10"}),
    (OPEN, ["1", "c2 c3"], "f2 f3", "moved-already", {"f2", "f3"}),
    (OPEN.replace("Sc8S", "Sc12S"), ["1"], "c12 -", "not-exact", {"c12"}),
    (OPEN, ["1"], "k11 -", "no-hit", {"k11"}),
    (OPEN, ["1"], "a7 = north-soldier S", "not-in-play", {"a7"}),
    (OPEN.replace("h5", "a5"), ["1"], "a5 a6", "block-fixed", {"a5", "a6"}),
    (OPEN.replace("h5", "a5"), ["1"], "a5 = block-safe", "no-hit", {"a5"}),
    ("turn south blocks c3 south Jc2N Sf2N north Sc5S Sk11S", ["1"], "c5 -", "shot-blocked", {"c5"}),
    ("turn south blocks south Jc2N north Sc4E Sk11S", ["2"], "c2 c4", "occupied", {"c2", "c4"}),
    ("turn south blocks south Jc2N Sc4N north Sk11S", ["2"], "c2 c4", "occupied", {"c2", "c4"}),
    (OPEN, ["1"], "c2 = south-soldier N + f2 = south-jeep N", "swapped", {"c2", "f2"}),
    (PADS, ["0"], "south SS.J. + g1 = south-tank N", "launch-square", {"g1"}),
    (PADS, ["0"], "south SS.J. + e1 = south-tank S", "launch-facing", {"e1"}),
    (PADS, ["1"], "north h", "out-of-turn", set()),
    (PADS, ["1"], "south S.SJT", "pad-order", set()),
]
AGAINST_THE_ROLL = [
    (OPEN, ["0", "c2 c2 E", "2"], "f2 f4", "named", {"f2", "f4"}),
    (OPEN, ["2"], "f2 f5", "distance", {"f2", "f5"}),
    (OPEN, ["2"], "f2 f4 E", "distance-with-turn", {"f2", "f4"}),
    (OPEN, ["1"], "f2 f2 E", "turn-needs-zero", {"f2"}),
    (PADS, ["1"], "south SS.J. + e1 = south-tank N", "launch-needs-zero", {"e1"}),
    (PADS, ["3", "c2 c5", "1"], "north S.JJT + i12 = north-soldier S", "launch-needs-zero", {"i12"}),
    (PADS, ["0", "3"], "south g", "pad-distance", set()),
    (PADS, ["1"], "south e", "pad-needs-zero", set()),
]


@pytest.mark.parametrize(
    ("die", "words", "before", "gesture", "rule", "squares"),
    [(True, *case) for case in AGAINST_THE_TABLE + AGAINST_THE_ROLL]
    + [(False, *case) for case in AGAINST_THE_TABLE]
    + [(False, OPEN, [], "f2 f8", "too-far", {"f2", "f8"}), (False, PADS, [], "south i", "pad-too-far", set())],
)
def test_a_foul_is_called_and_cleared(die, words, before, gesture, rule, squares):
    played = table(words, die).do(*before)
    tiles, pads, record, made = dict(played.tiles), dict(played.pads), played.played, played.t
    played.do(gesture, seconds=4)
    (call,) = played.all(FoulCalled)
    assert (call.foul.rule, set(call.foul.squares)) == (rule, squares)
    assert call.t - made <= 2
    assert {*played.view.cues.wrong, *played.view.cues.belongs} == squares
    assert len({event_json(call, lambda message, to=to: say(message, to))["message"] for to in LANGUAGES}) == 2
    played.tiles, played.pads = tiles, pads
    played.look()
    assert (len(played.all(Fixed)), played.view.foul, played.played) == (1, None, record)


def test_the_lights_show_where_the_tile_is_and_where_it_belongs():
    cues = table().do("2", "c2 e2").view.cues
    assert (cues.wrong, cues.belongs) == (("e2",), ("c2",))
    cues = table(PADS).do("0", "3", "south g").view.cues
    assert (cues.pad_wrong, cues.pad_belongs) == ((Rail("south", "g"),), (Rail("south", "c"),))


def test_making_a_legal_move_instead_is_a_cure():
    played = table().do("2", "c2 e2", "e2 c4")
    assert (played.view.foul, played.played) == (None, ["roll 2", "move c2 c4"])


@pytest.mark.parametrize(
    ("roll", "short", "cure"), [("3", "f2 f4", "f4 f5"), ("5", "f2 f4", "f4 f7"), ("3", "f2 -", "f5 = south-soldier N")]
)
def test_a_move_that_is_left_unfinished_is_called_only_when_the_next_player_moves(roll, short, cure):
    played = table().do(roll, short, "1", seconds=6)
    assert played.is_quiet
    assert (len(played.do("k11 k10").fouls), "f2" in played.view.foul.squares) == (1, True)
    assert played.view.foul.side != "north"
    played.do(cure, "2", "c2 c4")
    assert (played.played[2:4], played.endings) == (["roll 1", "move k11 k10"], [Fixed])


def test_a_throw_made_during_a_foul_may_be_made_again():
    played = table().do("2", "c2 e2", "4", "e2 c4", "1", "k11 k10")
    assert played.played == ["roll 2", "move c2 c4", "roll 1", "move k11 k10"]
    assert played.fouls == ["sideways"]


def test_throwing_again_is_no_foul_but_moving_by_the_second_throw_is():
    played = table().do("3", "5", seconds=12)
    assert played.is_quiet
    assert (played.do("f2 f7").fouls, played.view.foul.side) == (["rolled-again"], "south")
    played.do("f7 f5")
    assert (played.endings, played.played[:2]) == ([Fixed], ["roll 3", "move f2 f5"])


@pytest.mark.parametrize("die", [True, False])
def test_a_victim_left_standing_is_called_when_the_next_player_moves(die):
    played = table(BLAST, die).do("1", "c2 c3", "h5 = block-live", "h5 -", "i6 -", "2", seconds=5)
    assert played.is_quiet
    assert (played.do("k11 k9").fouls, played.view.foul.squares) == (["left-standing"], ("g4",))
    assert say(played.view.foul.cure) == "Lift south's soldier on g4."
    assert (played.do("g4 -", "3", "c3 c6").endings, played.played[-3]) == ([Fixed], "move k11 k9")


def test_a_chained_block_must_be_turned_over():
    played = table(OPEN.replace("h5", "h5 i6")).do("1", "c2 c3", "h5 = block-live", "h5 -", "2", "k11 k9")
    assert (played.fouls, played.view.foul.squares) == (["block-waits"], ("i6",))
    assert played.do("i6 = block-safe", "i6 -", "1", "f2 f3").played[-5:-2] == [
        "reveal i6 safe",
        "roll 2",
        "move k11 k9",
    ]


def test_own_targets_can_be_forbidden():
    options = Options(variant="skirmish", own_targets="off")
    played = table("turn south blocks south Sc2N Jc4E Sf2N north Sk11S", options=options)
    assert played.do("1", "c4 -", "f2 f3", "2", "k11 k9").view.foul.squares == ("c4",)


def test_a_move_cannot_be_swapped_once_the_next_player_has_moved():
    assert table().do("3", "f2 f5", "1", "k11 k10", "2", "f5 f4 E").view.foul.squares == ("f4", "f5")


def test_an_unfair_removal_that_a_move_could_have_led_to_is_called_when_another_move_is_made():
    played = table().do("3", "c8 -", seconds=6)
    assert played.is_quiet
    assert played.do("f2 f5").view.foul.squares == ("c8",)


@pytest.mark.parametrize("die", [True, False])
def test_a_released_move_can_be_made_final(die):
    assert table(die=die, released_move_is_final=True).do("3", "f2 f5", "f5 f4 E").fouls == ["move-final"]
    played = table(die=die, released_move_is_final=True).do("3", "f2 f4", "f4 f4 E")
    assert (played.fouls, played.played) == ([], ["roll 3", "move f2 f4 E"])


def test_a_glimpse_of_something_wrong_is_not_called():
    assert table().do("k11 k11 E", "k11 k11 S", seconds=0.5).is_quiet


def test_a_hand_over_a_foul_does_not_clear_it():
    played = table().do("2", "c2 e2")
    played.look(hidden=("e2", "e1"))
    assert played.view.foul


def test_play_is_followed_round_a_foul_that_stays():
    played = table().do("1", "k11 -", "c2 c3", "2", "c8 c6")
    assert (played.fouls, played.played[-1]) == (["no-hit"], "move c8 c6")
    assert played.do("k11 = north-jeep S").view.foul is None
