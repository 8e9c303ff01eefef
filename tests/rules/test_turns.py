"""Rolls, moves, zeros, pads and being stuck."""

import pytest

from tests.rules.diagrams import board, legal, play, refused

CROWD = """
    .  .  .  .  .
    .  .  .  ## .
    .  .  sv .  .
    .  .  .  .  .
    J^ .  S^ T^ S>
"""


def test_a_roll_goes_straight_or_one_fewer_and_turns():
    position = play(board("J^"), "roll 3")
    assert legal(position) == ["move a1 a3 E", "move a1 a3 W", "move a1 a4"]


def test_a_roll_of_one_cannot_turn():
    assert legal(play(board("J^"), "roll 1")) == ["move a1 a2"]


def test_r14_the_edge_is_a_wall():
    assert legal(play(board(". . J<"), "roll 3")) == ["move c1 a1 N", "move c1 a1 S"]


@pytest.mark.parametrize(
    ("roll", "action", "rule"),
    [
        (2, "move a1 b2", "diagonal"),
        (1, "move a1 b1", "sideways"),
        (3, "move e1 b1", "backwards"),
        (3, "move c1 c4", "jump"),
        (4, "move d1 d5", "jump"),
        (2, "move c1 c3", "occupied"),
        (4, "move d1 d4 E", "turn-on-block"),
        (3, "move a1 a3 S", "about-turn"),
        (3, "move a1 a3 N", "no-turn"),
        (3, "move a1 a3", "distance"),
        (3, "move a1 a4 E", "distance-with-turn"),
        (1, "move c3 c2", "opponents-tile"),
        (1, "move b1 b2", "nobody-there"),
        (1, "move d4 d5", "block-fixed"),
        (1, "turn a1 E", "turn-needs-zero"),
        (1, "launch b1", "launch-needs-zero"),
        (1, "slide d", "pad-needs-zero"),
        (1, "stuck", "not-stuck"),
        (1, "roll 2", "step-move"),
        (1, "end", "step-move"),
        (1, "take a1", "take-needs-stuck"),
        (1, "block l12", "set-up-over"),
    ],
)
def test_a_refusal_names_its_rule(roll, action, rule):
    assert refused(play(board(CROWD), f"roll {roll}"), action) == rule


def test_one_character_moves_in_a_turn():
    moved = play(board(CROWD), "roll 1, move a1 a2")
    assert refused(moved, "move d1 d2") == "step-moved"
    assert play(moved, "end").to_act == "north"


def test_a_zero_offers_launch_turn_or_pad():
    position = play(board("J^", south_pad="c..T.."), "roll 0")
    assert legal(position) == ["launch c1", "pad", "turn a1 E", "turn a1 W"]
    assert play(position, "launch c1").tiles["c1"] == "south-tank N"


def test_r7_a_block_or_an_overhang_bars_a_launch():
    position = play(board("## . . J^", south_pad="aSSSJT"), "roll 0")
    assert legal(position, "launch") == ["launch b1", "launch c1"]
    assert refused(position, "launch a1") == "occupied"
    assert refused(position, "launch e1") == "launch-square"


def test_only_the_named_character_takes_the_next_roll():
    position = play(board("J^ . S^"), "roll 0, turn c1 E, roll 1")
    assert legal(position) == ["move c1 d1"]
    assert refused(position, "move a1 a2") == "named"


def test_another_zero_frees_the_named_character_and_undoes_nothing():
    position = play(board("J^ . S^"), "roll 0, turn c1 E, roll 0, turn a1 E, roll 1")
    assert legal(position, "move") == ["move a1 b1"]
    assert position.tiles["c1"] == "south-soldier E"


@pytest.mark.parametrize(("after_zero", "allowed"), [("strict", ["stuck"]), ("lenient", ["move d1 d2"])])
def test_r5_a_named_character_that_cannot_move(after_zero, allowed):
    assert legal(play(board("J^ . . S^", after_zero=after_zero), "roll 0, turn a1 W, roll 1")) == allowed


def test_r5_anyone_may_shoot_and_a_destroyed_named_character_frees_the_roll():
    position = play(board("S> . J^"), "roll 0, turn c1 E, roll 1, shoot a1 c1")
    assert legal(position) == ["move a1 b1"]


def test_the_pad_slides_the_whole_roll_and_ends_the_turn():
    position = play(board("S> . s>"), "roll 0, pad, roll 2")
    assert legal(position, "slide") == ["slide a", "slide e"]
    assert refused(position, "slide d") == "pad-distance"
    slid = play(position, "slide e")
    assert (slid.to_act, slid.pads["south"].centre) == ("north", "e")


def test_r8_an_empty_pad_slides_but_its_centre_stays_beside_the_island():
    assert legal(play(board("J^"), "roll 0, pad, roll 3")) == ["slide f"]


def test_r13_a_zero_cancels_the_nomination():
    position = play(board("J^"), "roll 0, pad, roll 0")
    assert legal(position) == ["pad", "turn a1 E", "turn a1 W"]
    assert legal(play(position, "turn a1 E, roll 1")) == ["move a1 b1"]


def test_a_stuck_player_loses_any_character_the_opponent_chooses():
    position = play(board("J< Sv . . s^"), "roll 2, stuck")
    assert (position.to_act, legal(position)) == ("north", ["take a1", "take b1"])
    assert refused(position, "take e1") == "take-whom"
    taken = play(position, "take a1")
    assert (taken.turn, taken.lost["south"]) == ("north", 1)


def test_r6_a_shot_that_opens_a_move_makes_it_compulsory():
    position = play(board("S> s^ s^ . . . s^"), "roll 2")
    assert legal(position) == ["shoot a1 c1", "stuck"]
    assert legal(play(position, "shoot a1 c1")) == ["move a1 b1 N", "move a1 b1 S", "move a1 c1"]


def test_with_nobody_on_the_island_a_launch_needs_no_zero():
    position = board("s^", south_pad="c..T..")
    assert legal(position) == ["launch c1"]
    assert refused(position, "roll 1") == "must-launch"
    assert len(legal(play(position, "launch c1"), "roll")) == 6


def test_a_player_who_cannot_launch_loses_one_from_the_pad():
    position = play(board("s^ . ##", south_pad="c..T.."), "stuck")
    assert legal(position) == ["take slot 3"]
    assert play(position, "take slot 3").pads["south"].slots == "....."


def test_r9_losing_the_last_character_before_moving_lapses_the_roll():
    position = board(". . ##\n. . ##\n. . .\n. . S^", south_pad="cJ....")._replace(blocks=frozenset({"c3", "b2"}))
    position = play(position, "roll 4, shoot c1 c3, reveal c3 live, reveal b2 live")
    assert legal(position) == ["launch a1"]


def test_r9_after_moving_only_the_end_remains():
    assert legal(play(board("S> ##", south_pad="c..T.."), "roll 1, move a1 b1, reveal b1 live")) == ["end"]


@pytest.mark.parametrize("variant", ["all-out", "skirmish"])
def test_without_pads_a_zero_offers_only_the_turn(variant):
    position = play(board("J^", variant=variant), "roll 0")
    assert legal(position) == ["turn a1 E", "turn a1 W"]
    assert refused(position, "pad") == "no-pads"
