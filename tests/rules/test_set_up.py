"""The set-up, and tables that the players accept in its place."""

import pytest

from companion.rules import Options, Step, score, start
from tests.rules.diagrams import legal, play, refused

BLOCKS = ", ".join(f"block {file}{rank}" for rank, file in enumerate("abcdefghij", 1))
ARMIES = ", ".join(
    f"deploy {kind} {file}2 N, deploy {kind} {file}11 S" for kind, file in zip("TTSSJ", "defgh", strict=True)
)


def test_no_two_blocks_share_a_rank_or_file():
    position = play(start(), "block c3")
    assert len(legal(position)) == 11 * 11
    assert [refused(position, f"block {square}") for square in ("c9", "h3", "c3")] == ["block-in-line"] * 2 + [
        "occupied"
    ]
    assert refused(position, "deploy S a1 N") == "step-blocks"


def test_characters_go_on_empty_squares_of_their_home_ranks():
    position = play(start(), BLOCKS)
    assert len(legal(position)) == 3 * 22 * 4
    assert refused(position, "deploy S a1 N") == "occupied"
    assert refused(position, "deploy S a3 N") == "home-ranks"


def test_an_army_has_two_tanks():
    position = play(start(), ", ".join([BLOCKS, *ARMIES.split(", ")[:4]]))
    assert refused(position, "deploy T l1 N") == "none-left"


def test_r14_the_first_player_loads_first_with_what_is_left():
    position = play(start(), f"{BLOCKS}, {ARMIES}")
    assert (position.to_act, len(legal(position))) == ("south", 10)
    assert refused(position, "load SSSJT") == "load-the-rest"
    loaded = play(position, "load SJSJS, load SSSJJ")
    assert (loaded.step, loaded.to_act, loaded.pads["north"].centre) == (Step.ROLL, "south", "j")


@pytest.mark.parametrize(
    ("variant", "step"), [("skirmish", Step.ROLL), ("all-out", Step.DEPLOY), ("first-five", Step.LOAD)]
)
def test_what_follows_five_characters_each(variant, step):
    assert play(start(Options(variant=variant)), f"{BLOCKS}, {ARMIES}").step is step


def test_characters_not_yet_placed_score_nothing():
    assert score(play(start(), f"{BLOCKS}, deploy T d2 N, resign north")) == {"south": 14, "north": 0}


def test_an_accepted_table_counts_the_missing_as_lost():
    position = play(start(), "table turn north blocks e5 south Tc2N pad c SS.J. north Jc9W pad f .....")
    assert position.tiles == {"e5": "block", "c2": "south-tank N", "c9": "north-jeep W"}
    assert (position.to_act, position.lost) == ("north", {"south": 6, "north": 9})


def test_an_accepted_set_up_carries_on():
    position = play(start(), "table set-up blocks a1 a2 a3 south pad c ..... north pad j .....")
    assert (position.step, position.to_act) == (Step.BLOCKS, "north")


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("turn south blocks c2 south Tc2N north Jc9W", "occupied"),
        ("turn south blocks south Ta1N Ta2N Ta3N north Jc9W", "none-left"),
        ("turn south blocks south Sa1N Sa2N Sa3N Sa4N Sa5N Ja6N north Jc9W", "table-army"),
        ("turn south blocks south Tc2N pad c ..... north Jc9W", "no-pads"),
        ("turn south blocks a1 a2 a3 a4 a5 a6 a7 a8 a9 a10 a11 south Tc2N north Jc9W", "table-blocks"),
        ("set-up blocks south Ta1N Ta2N north", "table-set-up"),
    ],
)
def test_a_table_that_no_game_could_have_is_refused(words, rule):
    assert refused(start(Options(variant="skirmish")), f"table {words}") == rule
