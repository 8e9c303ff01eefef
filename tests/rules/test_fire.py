"""Shots, blocks, and the end of the battle."""

import pytest

from companion.rules import score
from tests.rules.diagrams import board, legal, play, refused, with_losses

CHAIN = """
    .  .  .  .  .  .  s^
    .  .  .  .  .  ## .
    .  .  .  .  ## s^ .
    J> .  .  ## .  .  .
"""


@pytest.mark.parametrize(("shooter", "target"), [("S>", "c1"), ("J>", "d1"), ("T>", "e1")])
def test_a_shot_hits_at_exactly_its_range(shooter, target):
    assert legal(board(f"{shooter} s^ s^ s^ s^ s^"), "shoot") == [f"shoot a1 {target}"]


@pytest.mark.parametrize(
    ("picture", "shot", "rule"),
    [
        ("J> . s^", "shoot a1 c1", "not-exact"),
        ("J^ . . s^", "shoot a1 d1", "not-exact"),
        ("J> ## . s^", "shoot a1 d1", "shot-blocked"),
        ("J>", "shoot a1 d1", "no-target"),
        ("S^ . s<", "shoot c1 a1", "opponents-tile"),
    ],
)
def test_a_refused_shot_names_its_rule(picture, shot, rule):
    assert refused(board(picture), shot) == rule


@pytest.mark.parametrize(("crossfire", "left"), [("line", {"a1", "f1"}), ("off", {"a1", "b1", "c1", "f1"})])
def test_r2_crossfire_takes_everyone_between(crossfire, left):
    assert set(play(board("T> S^ s^ . j^ s^", crossfire=crossfire), "shoot a1 e1").tiles) == left


@pytest.mark.parametrize(("face", "left"), [("live", {"a1"}), ("safe", {"a1", "b1"})])
def test_r10_crossfire_at_a_block_waits_for_its_face(face, left):
    shot = play(board("T> s^ . . ##"), "shoot a1 e1")
    assert set(shot.tiles) == {"a1", "b1", "e1"}
    assert refused(shot, "roll 1") == "block-waits"
    assert set(play(shot, f"reveal e1 {face}").tiles) == left


def test_r3_own_characters_are_targets_unless_forbidden():
    assert refused(board("S> . J^"), "shoot a1 c1") is None
    assert refused(board("S> . J^", own_targets="off"), "shoot a1 c1") == "own-target"
    assert set(play(board("S> J^ s^", own_targets="off"), "shoot a1 c1").tiles) == {"a1"}


@pytest.mark.parametrize("so_far", ["", "roll 1", "roll 0", "roll 0, pad", "roll 0, pad, roll 1", "roll 1, move e1 e2"])
def test_r4_shots_come_at_any_point_of_the_turn(so_far):
    assert legal(play(board("S> . s^ . J^"), so_far), "shoot") == ["shoot a1 c1"]


def test_r4_but_not_after_stuck():
    assert refused(play(board("S> s^ s^"), "roll 2, stuck"), "shoot a1 c1") == "step-take"


def test_a_live_block_clears_the_squares_round_it():
    position = board("""
        .  s^ .  .  s^
        S> .  ## J^ .
        .  t^ .  .  .
    """)
    assert set(play(position, "shoot a2 c2, reveal c2 live").tiles) == {"a2", "e3"}


def test_a_character_hides_the_block_it_lands_on_and_survives_a_safe_one():
    landed = play(board("J> ##"), "roll 1, move a1 b1")
    assert landed.tiles == {"b1": "south-jeep E"}
    assert legal(landed) == ["reveal b1 live", "reveal b1 safe"]
    safe = play(landed, "reveal b1 safe")
    assert (safe.tiles, safe.blocks) == ({"b1": "south-jeep E"}, frozenset())


def test_r1_a_chain_is_one_step_long():
    position = play(board(CHAIN), "shoot a1 d1, reveal d1 live, reveal e2 live")
    assert set(position.tiles) == {"a1", "f3", "g4"}
    assert not position.waiting


def test_r1_a_full_chain_runs_on():
    position = play(board(CHAIN, chain="full"), "shoot a1 d1, reveal d1 live, reveal e2 live, reveal f3 live")
    assert set(position.tiles) == {"a1"}


def test_a_safe_block_starts_no_chain():
    assert not play(board(CHAIN), "shoot a1 d1, reveal d1 safe").waiting


def test_r10_the_result_waits_for_every_block():
    position = with_losses(board(". . . . s^ \n . . . . ## \n J> . . ## s^"), 0, 9)
    position = play(position, "shoot a1 d1, reveal d1 live")
    assert position.result is None
    assert play(position, "reveal e2 safe").result == "south"


def test_r11_both_sides_beaten_at_once_is_a_draw():
    position = play(with_losses(board("S> ## s^"), 9, 9), "roll 1, move a1 b1, reveal b1 live")
    assert (position.result, score(position)) == ("draw", {"south": 5, "north": 5})
    assert (position.to_act, legal(position), refused(position, "draw")) == (None, [], "over")


def test_r12_there_are_six_live_blocks_and_four_safe():
    shot = play(board("S> . ##"), "shoot a1 c1")
    assert refused(shot._replace(live_left=0), "reveal c1 live") == "no-more-live"
    assert refused(shot._replace(safe_left=0), "reveal c1 safe") == "no-more-safe"
    assert legal(play(board("S> . ##", blocks="all-live"), "shoot a1 c1")._replace(live_left=0)) == ["reveal c1 live"]


def test_a_block_may_go_unseen_only_if_it_cannot_matter():
    unseen = play(board("S> . ##"), "shoot a1 c1, reveal c1 unseen")
    assert (unseen.live_left, unseen.safe_left) == (6, 4)
    assert refused(play(board("S> . ## s^"), "shoot a1 c1"), "reveal c1 unseen") == "must-be-seen"
    assert refused(play(board(CHAIN), "shoot a1 d1"), "reveal d1 unseen") == "must-be-seen"
    assert refused(board("S> . ##"), "reveal c1 live") == "not-activated"


@pytest.mark.parametrize(
    ("variant", "result"), [("standard", None), ("all-out", None), ("first-five", "south"), ("skirmish", "south")]
)
def test_five_losses_end_only_the_short_variants(variant, result):
    assert play(with_losses(board("S> . s^ s^", variant=variant), 0, 4), "shoot a1 c1").result == result


def test_the_best_standard_battle_scores_54():
    position = play(board("S^ S^ S^ S^ S^ s^", south_pad="cJJJTT"), "resign north")
    assert score(position) == {"south": 54, "north": 0}
