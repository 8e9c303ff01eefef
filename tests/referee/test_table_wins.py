"""Whatever went wrong, the referee makes one call at most, and follows players who go on for two turns."""

import pytest

from companion.game.events import Ask, Gap, Result, Stood, event_json
from companion.game.inputs import Pause, Undo
from companion.reading import Sight
from companion.rules import Options, game_text, parse_game
from companion.words import LANGUAGES, catalogue, say
from tests.referee.scenes import BLAST, PADS, table
from tests.referee.slips import SLIPS, Slipped
from tests.referee.tabletop import Tabletop
from tests.referee.test_set_up import ARMIES, BLOCKS, LOADS

NORTH_THEN_SOUTH = ("1", "k11 k10", "3", "h1 h4")


def is_followed(played):
    view = played.view
    ending = Stood if played.fouls else Gap
    return (view.position.tiles, view.foul, view.question, played.endings) == (played.tiles, None, None, [ending])


@pytest.mark.parametrize("seed", range(4 * len(SLIPS)))
def test_a_game_with_one_slip(seed):
    assert Slipped(seed).faults() == []


@pytest.mark.parametrize("die", [True, False])
@pytest.mark.parametrize("foul", ["c2 d3", "c2 c4 S", "e12 - + c2 d3", "c2 c4 + a7 = north-soldier S"])
def test_a_foul_that_nobody_repairs_is_called_once_and_then_followed(die, foul):
    words = "turn south blocks south Jc2N Sf2N Th1N north Sc8S Jk11S Te12S"
    played = table(words, die).do("4" if foul == "c2 c4 S" else "2", foul, *NORTH_THEN_SOUTH[:3])
    assert (played.view.foul is not None, played.endings) == (True, [])
    played.do(NORTH_THEN_SOUTH[3], seconds=21 if "+" in foul else 2)
    assert (is_followed(played), len(played.fouls), played.all(Ask)) == (True, 1, [])
    assert played.played[-4:] == ["roll 1", "move k11 k10", "roll 3", "move h1 h4"]
    game = parse_game(game_text(played.view.game()))
    assert (game.amended, game.final()) == (True, played.view.position)
    assert event_json(played.all(Stood)[0], say)["event"] == "stood"


def test_a_new_foul_after_a_gap_is_called_but_a_late_repair_is_not():
    played = table().do("2", "c2 d3", *NORTH_THEN_SOUTH)
    assert played.do("d3 c2").fouls == ["diagonal"]
    assert played.do("c2 d3", "2", "k10 i10").fouls == ["diagonal", "sideways"]


def test_a_foul_may_be_made_again_once_it_was_put_right():
    assert table().do("2", "c2 e2", "e2 c2", "c2 e2", "e2 c4", "1", "k11 j11").fouls == ["sideways"] * 3


def test_a_misread_roll_costs_one_call():
    played = table().do("4", "f2 f4", *NORTH_THEN_SOUTH)
    assert (is_followed(played), played.fouls) == (True, ["distance"])
    assert played.played[-4:] == ["roll 1", "move k11 k10", "roll 3", "move h1 h4"]


def test_a_tile_that_the_camera_lost_for_two_turns_comes_back_with_no_second_call():
    played = table()
    played.unsure["e12"] = Sight(("",))
    played.do("3", "c2 c5", *NORTH_THEN_SOUTH)
    assert "e12" not in played.view.position.tiles
    played.unsure.clear()
    played.do("1", "k10 k9", "1", "f2 f3")
    assert (played.view.position.tiles, played.fouls) == (played.tiles, ["no-hit"])


def test_a_question_that_nobody_answers_is_settled_by_play():
    played = table()
    played.cover()
    played.do("c2 d3 + e12 a9 + f2 g4", *NORTH_THEN_SOUTH)
    assert (is_followed(played), played.fouls, len(played.all(Ask))) == (True, [], 1)


@pytest.mark.parametrize("words", [Undo(), Pause()])
def test_players_who_ignore_the_lights_after_their_own_word_are_followed(words):
    played = table().do("2", "c2 c4")
    played.tell(words)
    played.do("c4 a6")
    played.tell(Pause(False))
    assert (is_followed(played.do(*NORTH_THEN_SOUTH)), played.fouls) == (True, [])


def test_a_set_up_foul_that_nobody_repairs_is_followed_into_the_battle():
    played = Tabletop(Options(variant="skirmish")).do(*BLOCKS[:9], "a12 = block", *ARMIES)
    played.do("1", "f2 f3", "2", "h11 h9")
    assert (is_followed(played), played.fouls, played.all(Ask)) == (True, ["block-in-line"], [])


def test_a_battle_that_ends_within_two_turns_of_a_gap_has_its_result():
    played = table("turn south blocks south Sc2N north Sd5S").do("1", "c2 d3", "d5 -", seconds=11)
    assert ([event.result for event in played.all(Result)], played.fouls) == (["south"], ["diagonal"])


def test_packing_a_game_away_gives_no_result():
    played = table().do("1", "k11 -", "e12 -", "c8 -", "c2 -", "f2 -", "h1 -", seconds=11)
    played.finish()
    assert (played.all((Result, Gap)), len(played.fouls)) == ([], 1)


def test_setting_up_again_on_the_same_blocks_does_not_reopen_a_battle():
    played = table("turn south blocks south Sc2N north Sc4S").do("c4 -")
    played.do("h1 = south-tank N + k11 = north-jeep S + e12 = north-tank S", *NORTH_THEN_SOUTH, *("2", "e12 e10"))
    assert played.view.position.result == "south"


@pytest.mark.parametrize(
    ("words", "gestures", "actions"),
    [
        (BLAST, ["c2 c6"], ["roll 4", "move c2 c6"]),
        (BLAST, ["c2 c5", "c5 c5 E"], ["roll 4", "move c2 c5 E"]),
        (BLAST, ["c2 c2 E", "1", "c2 d2"], ["roll 0", "turn c2 E", "roll 1", "move c2 d2"]),
        (PADS, ["3", "south f"], ["roll 0", "pad", "roll 3", "slide f"]),
        (PADS, ["0", "south f"], ["roll 0", "pad", "roll 3", "slide f"]),
    ],
)
def test_an_old_face_in_the_tray_is_no_roll(words, gestures, actions):
    played = table(words).do(*gestures)
    assert (played.played, played.is_quiet) == (actions, True)


def test_a_tray_that_nobody_uses_binds_again_once_it_is_used():
    played = table().do("c2 c3", "k11 k10", "f2 f6", "k10 k9", "3", "c3 c7")
    assert played.fouls == ["distance"]


@pytest.mark.parametrize("die", [True, False])
@pytest.mark.parametrize("watched", [True, False])
@pytest.mark.parametrize("first", ["south", "north"])
def test_whoever_plays_first_is_first(die, watched, first):
    pairs = zip(ARMIES[::2], ARMIES[1::2], strict=True)
    armies = ARMIES if first == "south" else [gesture for pair in pairs for gesture in pair[::-1]]
    gestures, turns = [*BLOCKS, *armies, *LOADS], [("1", "f2 f3"), ("2", "h11 h9")]
    played = Tabletop(die=die, first_is_known=False).do(*(gestures if watched else [" + ".join(gestures)]), seconds=11)
    played.do(*(gesture for turn in (turns if first == "south" else turns[::-1]) for gesture in turn))
    game = parse_game(game_text(played.view.game()))
    assert (game.options.first, game.final().tiles, played.is_quiet) == (first, played.tiles, True)
    assert (game.amended, played.logged()) == (False, played.view.record)


def test_a_first_player_who_was_named_is_held_to_it():
    assert Tabletop().do(" + ".join(BLOCKS + ARMIES + LOADS), "2", "h11 h9").fouls == ["opponents-tile"]


@pytest.mark.parametrize("loads", [["north JJ... + south S....", LOADS[2], LOADS[1]], [LOADS[2], *LOADS[:2]]])
def test_the_pads_are_loaded_in_any_order(loads):
    played = Tabletop().do(*BLOCKS, *ARMIES, *loads)
    assert (played.played[-2:], played.is_quiet) == (["load SJSJS", "load JJSSS"], True)


@pytest.mark.parametrize("under", ["Jc4N", "Sc4N", "Jc4E"])
def test_a_tile_put_on_its_owners_own_is_not_blamed_on_the_opponent(under):
    played = table(f"turn south blocks south Jc2N {under} Sf2N north Sk11S Sc9S").do("2", "c2 c4", "1", "k11 k10")
    assert len(played.fouls) == 1
    assert played.view.foul.side != "north"
    assert "c2" in played.view.foul.squares


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_call_names_a_side_except_through_a_value(language):
    sentences = catalogue(language)
    sides = {sentences["side.south"], sentences["side.north"]}
    calls = ("foul.", "cure.", "prompt.", "action.", "overruled.", "choice.")
    named = [code for code in sentences if code.startswith(calls) and any(f" {it} " in sentences[code] for it in sides)]
    assert named == []


def test_a_tile_that_stays_away_while_its_owner_moves_another_is_not_in_the_hand():
    played = table().do("2", "c8 - + c2 c4", "1", "k11 k10", "3", "h1 h4")
    assert played.view.foul.squares == ("c8",)
    assert is_followed(played.do("1", "k10 k9", "1", "f2 f3"))


def test_a_foul_stays_lit_while_its_tile_is_in_the_hand():
    played = table().do("2", "c2 e2", "e2 -")
    assert played.view.cues.belongs == ("c2",)
    assert (played.do("c4 = south-jeep N").view.foul, played.fouls) == (None, ["sideways"])
