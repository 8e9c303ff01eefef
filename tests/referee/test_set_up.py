"""Following a set-up, or finding one on the table."""

from dataclasses import replace
from random import Random

import pytest

from companion.game.events import Fixed
from companion.game.inputs import Answer
from companion.reading import HIDDEN, UNKNOWN, PadReading, Sight
from companion.rules import Options, Pad, Step
from tests.referee.tabletop import Tabletop

BLOCKS = [f"{file}{rank} = block" for rank, file in enumerate("abcdefghij", 1)]
ARMIES = [
    f"{file}{rank} = {side}-{kind} {facing}"
    for kind, file in zip(("tank", "tank", "soldier", "soldier", "jeep"), "defgh", strict=True)
    for side, rank, facing in (("south", 2, "N"), ("north", 11, "S"))
]
LOADS = ["south SJ...", "south SJSJS", "north JJSSS"]


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("at_once", [False, True])
def test_a_set_up_is_followed_or_found(swapped, at_once):
    gestures = [*BLOCKS, *ARMIES, *LOADS]
    played = Tabletop(swapped=swapped).do(*([" + ".join(gestures)] if at_once else gestures), "1", "d2 d3 E")
    assert len(played.played) == 23
    assert played.played[-3:] == ["load SJSJS", "load JJSSS", "roll 1"]
    assert played.view.swapped == swapped
    assert played.view.swapped == swapped
    assert played.fouls == ["distance-with-turn"]


def test_rolling_for_who_is_first_is_no_roll():
    played = Tabletop().do("5", "3", *BLOCKS[:2])
    assert (played.played, played.is_quiet) == (["block a1", "block b2"], True)


@pytest.mark.parametrize("seed", range(5))
def test_the_tiles_may_go_down_in_any_order(seed):
    played = Tabletop().do(*Random(seed).sample(BLOCKS + ARMIES, 20), *LOADS, "1", "f2 f3")
    assert (played.view.position.tiles, played.played[-1], played.is_quiet) == (played.tiles, "move f2 f3", True)


@pytest.mark.parametrize("before", [("2", "5"), ("4", "4", "1", "2"), ("1",), ("5",)])
def test_throws_for_who_starts_are_no_rolls(before):
    played = Tabletop(first_is_known=False).do(" + ".join(BLOCKS + ARMIES + LOADS), *before, "3", "f11 f8")
    assert (played.played[22:], played.is_quiet) == (["roll 3", "move f11 f8"], True)


def test_a_tile_may_be_lifted_and_placed_again():
    played = Tabletop().do(*BLOCKS, *ARMIES[:2], "d11 -", "c12 = north-jeep E", "a1 -", "a1 = block")
    assert played.played[9:] == ["block j10", "deploy T d2 N", "deploy J c12 E"]
    assert played.is_quiet


def test_the_last_step_can_be_changed_until_play_starts():
    played = Tabletop(Options(variant="skirmish")).do(" + ".join(BLOCKS + ARMIES), "h11 -", "k12 = north-jeep S")
    assert (played.played[-1], played.is_quiet) == ("deploy J k12 S", True)
    assert Tabletop().do(" + ".join(BLOCKS + ARMIES + LOADS), "north SSSJJ").played[-1] == "load SSSJJ"


SET_UP_FOULS = [
    (BLOCKS[:2], "a7 = block", "block-in-line", ("a7",)),
    (BLOCKS, "k11 = block", "table-blocks", ("k11",)),
    (BLOCKS, "d3 = south-tank N", "home-ranks", ("d3",)),
    (BLOCKS + ARMIES[:4], "k1 = south-tank N", "none-left", ("k1",)),
    (BLOCKS + ARMIES, "k1 = south-jeep N", "too-many", ("k1",)),
    (BLOCKS + ARMIES, "south T....", "load-the-rest", ()),
    (BLOCKS + ARMIES, "south S.... + south f", "pad-start", ()),
]


@pytest.mark.parametrize(("before", "gesture", "rule", "squares"), SET_UP_FOULS)
def test_each_set_up_foul(before, gesture, rule, squares):
    played = Tabletop().do(*before)
    tiles, pads = dict(played.tiles), dict(played.pads)
    played.do(gesture)
    assert (played.fouls, played.view.foul.squares) == ([rule], squares)
    played.tiles, played.pads = tiles, pads
    played.look()
    assert len(played.all(Fixed)) == 1


def test_an_unsure_tile_in_a_finished_set_up_is_settled_later():
    played = Tabletop(Options(variant="skirmish"))
    played.unsure["h2"] = Sight(("south-jeep E", "south-jeep N"), "ambiguous")
    played.do(" + ".join(BLOCKS + ARMIES), "1", "f2 f3")
    del played.unsure["h2"]
    played.look()
    assert "deploy J h2 N" in played.played
    assert (played.played[-1], played.is_quiet) == ("move f2 f3", True)


@pytest.mark.parametrize("square", ["h2", "c3"])
def test_play_starts_though_one_tile_cannot_be_read(square):
    played = Tabletop(Options(variant="skirmish"))
    played.unsure[square] = UNKNOWN
    played.do(" + ".join(BLOCKS + ARMIES), "1", "f2 f3")
    del played.unsure[square]
    played.look()
    assert played.view.position.tiles == played.tiles
    assert (played.played[-1], played.is_quiet) == ("move f2 f3", True)


def test_more_unreadable_tiles_hold_the_set_up_without_blame():
    played = Tabletop(Options(variant="skirmish"))
    played.unsure |= {"h2": UNKNOWN, "g2": UNKNOWN}
    played.do(" + ".join(BLOCKS + ARMIES))
    assert played.is_quiet
    played.look(seconds=11)
    assert "h2" in played.view.cues.unsure
    played.unsure.clear()
    played.look()
    assert played.view.position.step is Step.ROLL


def test_a_game_is_joined_half_way():
    played = Tabletop().do(
        "c7 = south-tank N + f5 = north-jeep S + e9 = block + b3 = south-soldier E + south SS... + north ..T.."
    )
    assert (played.fouls, played.view.question.message.code) == ([], "ask.lost")
    played.tell(Answer(1))
    played.do("1", "f5 f4")
    assert played.played == ["roll 1", "move f5 f4"]
    assert played.view.game().amended


def test_the_last_game_can_be_cleared_away_in_peace():
    played = Tabletop().do("c7 = south-tank N + f5 = north-jeep S + e9 = block + b3 = south-soldier E")
    played.do("c7 -", "f5 -", "b3 -", "a1 = block")
    assert (played.fouls, played.view.question, len(played.played)) == ([], None, 2)


def test_play_may_begin_while_an_arm_hides_a_pad_that_has_just_been_loaded():
    played = Tabletop().do(*BLOCKS, *ARMIES)
    del played.pads["south"]
    whole = played.reading

    def reading(hidden=()):
        seen = whole(hidden)
        return replace(seen, pads={"south": PadReading(None, (HIDDEN,) * 5), **seen.pads})

    played.reading = reading
    played.do("north JJSSS", "1", "f2 f3", "2", "d11 d9", "1", "f3 f4")
    played.pads["south"] = Pad("south", "c", "SJSJS")
    played.do("2", "d9 d7")
    assert played.played[20:22] == ["load SJSJS", "load JJSSS"]
    assert (played.played[-1], played.is_quiet) == ("move d9 d7", True)
    assert played.view.confirmed > 22
