"""The players overrule the referee."""

from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from companion.game.events import Actions, Confirmed, Gap, Overruled, Refused, Result, Stood
from companion.game.inputs import (
    Accept,
    Answer,
    BackToTurn,
    ChangeRule,
    CorrectRoll,
    Enter,
    LetStand,
    Misread,
    Pause,
    Redo,
    Roll,
    SetHelp,
    Throw,
    Undo,
    UseTray,
)
from companion.game.view import Cues
from companion.reading import UNKNOWN, Sight
from companion.referee import Referee
from companion.rules import Options, game_text, parse_action, parse_game
from companion.table.state import TableState
from companion.words import say
from tests.referee.scenes import BLAST, PADS, table
from tests.referee.tabletop import Tabletop
from tests.referee.test_fouls import AGAINST_THE_ROLL, AGAINST_THE_TABLE
from tests.referee.test_set_up import ARMIES, BLOCKS, SET_UP_FOULS


def enter(text):
    return Enter(parse_action(text))


def test_undo_guides_the_tile_back_and_keeps_the_roll():
    played = table().do("3", "f2 f5")
    played.tell(Undo())
    played.look(seconds=5)
    assert (played.played, played.view.cues.lift, played.view.cues.belongs) == (["roll 3"], ("f5",), ("f2",))
    played.do("f5 -", "f2 = south-soldier N")
    assert played.view.cues.belongs == ()
    assert played.do("f2 f5").played == ["roll 3", "move f2 f5"]
    assert played.is_quiet


def test_undoing_twice_does_not_take_the_way_back_for_play():
    played = table().do("3", "c2 c5", "c8 -")
    played.tell(Undo())
    played.tell(Undo())
    assert played.do("c8 = north-soldier S").played == ["roll 3"]
    assert played.do("c5 c4 E").played == ["roll 3", "move c2 c4 E"]


def test_undo_takes_back_a_shot_at_a_block_whole():
    played = table(BLAST).do("h5 = block-live", "h5 -", "g4 - + i6 -")
    played.tell(Undo())
    assert (played.played, set(played.view.cues.belongs)) == ([], {"g4", "h5", "i6"})


def test_undo_in_the_set_up():
    played = Tabletop().do("a1 = block", "b2 = block")
    played.tell(Undo())
    played.look()
    assert (played.played, played.view.cues.lift) == (["block a1"], ("b2",))
    assert played.do("b2 c3").played == ["block a1", "block c3"]


def test_an_entered_roll_is_binding_and_can_be_changed():
    played = table(die=False)
    played.tell(Roll(2))
    assert played.do("f2 f5").fouls == ["distance"]
    played.tell(Roll(3))
    assert (played.view.foul, played.played) == (None, ["roll 3", "move f2 f5"])
    assert played.view.record[1].how == "entered"


def test_a_misread_zero_is_corrected():
    played = table(PADS).do("0")
    played.tell(CorrectRoll(1))
    assert played.do("f2 f3").played == ["roll 1", "move f2 f3"]


def test_a_die_reader_gives_seen_rolls():
    played = table(die=False)
    played.tell(Throw(2))
    assert (played.view.record[-1].how, "f4" in played.view.cues.move) == ("seen", True)
    played.tell(Throw(4))
    assert played.do("f2 f6").fouls == ["rolled-again"]


@pytest.mark.parametrize("told", [Roll(6), Throw(6)])
def test_a_6_counts_as_0(told):
    played = table(die=False)
    played.tell(told)
    assert played.played == ["roll 0"]


def test_an_entered_action_brings_what_must_come_before_it():
    played = table(PADS)
    played.tell(enter("move c2 c5"))
    assert played.view.cues.belongs == ("c5",)
    played.tell(enter("slide g"))
    assert played.played == ["roll 3", "move c2 c5", "roll 0", "pad", "roll 3", "slide g"]
    played.do("c2 c5", "north g", "1", "f2 f3")
    assert (played.played[-1], played.is_quiet) == ("move f2 f3", True)


def test_a_whole_game_can_be_entered_with_no_camera():
    referee = Referee(Options(variant="skirmish"))
    for text in ("table turn south blocks south Sc2N north Sc7S", "move c2 c5", "shoot c5 c7"):
        events = referee.tell(enter(text), 0)
    assert [event.result for event in events if isinstance(event, Result)] == ["south"]


def test_a_misread_tile_is_overruled_until_that_is_taken_back():
    played = table()
    played.unsure["k11"] = Sight(("north-jeep N",))
    assert played.do("1").view.foul
    played.tell(Misread("k11", "north-jeep S"))
    assert played.do("f2 f3").view.foul is None
    played.tell(Misread("k11", None))
    played.look()
    assert played.view.foul


def test_a_misread_tile_corrects_a_move_made_some_time_ago():
    played = table().do("3", "f2 f4 E", "1", "k11 k10", "2")
    played.tell(Misread("f4", "south-soldier W"))
    assert played.played == ["roll 3", "move f2 f4 W", "roll 1", "move k11 k10", "roll 2"]


def test_an_accepted_table_is_played_on_and_round_trips():
    played = table().do("2", "c2 e2")
    played.tell(Accept())
    assert played.view.question.message.code == "ask.turn"
    played.tell(Answer(1))
    played.do("1", "k11 k10")
    assert (played.view.foul, played.view.question, played.played[-1]) == (None, None, "move k11 k10")
    game = parse_game(game_text(played.view.game()))
    assert game.amended
    assert game.final() == played.view.position


def test_a_set_up_foul_can_be_accepted():
    played = Tabletop().do("a1 = block", "a2 = block")
    played.tell(Accept())
    assert (played.do("c3 = block").view.foul, played.played[-1]) == (None, "block c3")


def test_a_pause_logs_no_turn():
    played = table()
    played.tell(Pause())
    played.do("4", "c2 e7", "e7 c3", seconds=15)
    assert (played.played, played.view.paused) == ([], True)
    played.tell(Pause(False))
    played.look(seconds=15)
    assert (played.played, played.view.cues.lift, played.view.cues.belongs) == ([], ("c3",), ("c2",))
    assert (played.do("c3 c2", "1", "f2 f3").played, played.is_quiet) == (["roll 1", "move f2 f3"], True)


@pytest.mark.parametrize(("text", "result"), [("resign south", "north"), ("draw", "draw")])
def test_resigning_and_agreeing_a_draw(text, result):
    played = table().do("2", "c2 e2")
    played.tell(enter(text))
    assert ([event.result for event in played.all(Result)], played.view.foul) == ([result], None)
    played.tell(Undo())
    assert played.view.position.result is None


@pytest.mark.parametrize(
    ("told", "words"),
    [
        (enter("move c2 e2"), "cannot go east"),
        (enter("move k11 k10"), "south's turn"),
        (Roll(7), "0 to 5"),
        (Throw(-1), "0 to 5"),
        (CorrectRoll(2), "no roll"),
        (LetStand(), "No foul"),
        (Redo(), "nothing to redo"),
        (BackToTurn("north"), "not had a turn"),
        (BackToTurn("east"), "south and north"),
        (ChangeRule("variant", "skirmish"), "house rules are"),
        (ChangeRule("crossfire", "full"), "house rules are"),
        (Answer(0), "not being asked"),
        (Misread("z9", ""), "a1 to l12"),
        (Misread("a1", "dragon"), "a1 to l12"),
        (Accept("east"), "south and north"),
        (SetHelp("south", "lots"), "fouls, moves, hits or danger"),
    ],
)
def test_a_refused_input_changes_nothing(told, words):
    played = table()
    view = played.view
    (event,) = played.tell(told)
    assert isinstance(event, Refused)
    assert words in say(event.message)
    assert played.view is view


@pytest.mark.parametrize("told", [Undo(), Accept("south"), Misread("a1", "block")])
def test_some_inputs_need_a_game_or_a_picture(told):
    assert isinstance(Tabletop().tell(told)[0], Refused)


def overrulings(played):
    return [event.message.code.removeprefix("overruled.") for event in played.all(Overruled)]


@pytest.mark.parametrize(
    ("die", "words", "before", "gesture", "rule", "squares"),
    [(True, *case) for case in AGAINST_THE_TABLE + AGAINST_THE_ROLL] + [(False, *case) for case in AGAINST_THE_TABLE],
)
def test_any_foul_can_be_let_stand(die, words, before, gesture, rule, squares):
    played = table(words, die).do(*before, gesture)
    played.tell(LetStand())
    played.look()
    view, in_play = played.view, {square: tile for square, tile in played.tiles.items() if tile != "block-safe"}
    assert (view.foul, view.position.tiles, view.position.pads) == (None, in_play, played.pads)
    assert (played.fouls, overrulings(played), view.game().final()) == ([rule], ["let-stand"], view.position)


@pytest.mark.parametrize(
    ("foul", "then", "actions"),
    [
        (["2", "c2 c5"], ["c8 -", "1", "k11 k10"], ["shoot c5 c8", "roll 1", "move k11 k10"]),
        (["2", "c2 e2"], ["1", "k11 k10"], ["roll 1", "move k11 k10"]),
        (["1", "k11 -"], ["c2 c3"], ["roll 1", "move c2 c3"]),
        (["1", "c2 c2 E"], ["f2 f3"], ["roll 1", "move f2 f3"]),
        (["3", "5", "f2 f7"], ["1", "k11 k10"], ["roll 1", "move k11 k10"]),
        (["3", "f2 f4", "1", "k11 k10"], ["2", "c2 c4"], ["roll 2", "move c2 c4"]),
    ],
)
def test_play_goes_on_from_a_foul_that_stands(foul, then, actions):
    played = table().do(*foul)
    played.tell(LetStand())
    assert (played.do(*then).played[-len(actions) :], len(played.fouls), played.endings) == (actions, 1, [Stood])


def test_a_victim_that_is_let_stand_is_in_play_again():
    played = table(BLAST).do("h5 = block-live", "h5 -", "i6 -", "1", "c2 c3", "2", "k11 k9")
    played.tell(LetStand())
    assert (played.do("1", "g4 h4").played[-1], played.fouls) == ("move g4 h4", ["left-standing"])


@pytest.mark.parametrize(("before", "gesture", "rule", "squares"), SET_UP_FOULS)
def test_a_set_up_foul_is_let_stand_or_the_reason_is_given(before, gesture, rule, squares):
    played = Tabletop().do(*before, gesture)
    event, *_ = played.tell(LetStand())
    played.look()
    impossible = rule in ("table-blocks", "none-left", "load-the-rest")  # no box holds those tiles
    assert (isinstance(event, Refused), played.view.foul is not None, played.fouls) == (impossible, impossible, [rule])


def test_back_to_my_last_turn_and_redo():
    played = table().do("3", "c2 c5", "c8 -", "1", "k11 k10", "2")
    record = played.view.record
    played.tell(BackToTurn("south"))
    assert (played.played, played.view.cues.belongs) == (["roll 3"], ("c2", "c8", "k11"))
    played.do("k10 k11", "c8 = north-soldier S").tell(Undo())
    played.tell(Redo())
    played.tell(Redo())
    assert (played.view.record, played.view.cues.lift) == (record, ("c8", "k11"))
    played.do("c8 -", "k11 k10", "f2 f4")
    assert (played.played[-1], played.is_quiet) == ("move f2 f4", True)
    assert overrulings(played) == ["back", "undo", "redo", "redo"]
    assert played.logged(record[:1]) == played.view.record


def test_there_is_nothing_to_redo_once_play_has_gone_another_way():
    played = table().do("3", "c2 c5")
    played.tell(Undo())
    assert isinstance(played.do("c5 c2", "f2 f5").tell(Redo())[0], Refused)


def test_a_tray_that_is_not_in_use_binds_nobody():
    played = table().do("1", "f2 f4")
    played.tell(UseTray(False))
    played.do("5", "3", "k11 k10")
    assert (played.played, played.view.foul) == (["roll 2", "move f2 f4", "roll 1", "move k11 k10"], None)
    played.tell(UseTray(True))
    assert played.do("3", "1", "c2 c6").fouls == ["distance", "distance"]
    assert overrulings(played) == ["tray-off", "tray-on"]


def test_a_house_rule_changes_what_follows_and_not_what_went_before():
    played = table("turn south blocks south Jc2N Jf2N north Sc4S Sc5S Sf4S Sf5S Tk11S").do("c5 -", "c4 -")
    played.tell(ChangeRule("crossfire", "off"))
    played.do("f5 -", "1", "c2 c3")
    assert played.played == ["shoot c2 c5", "house-rule crossfire off", "shoot f2 f5", "roll 1", "move c2 c3"]
    game = parse_game(game_text(played.view.game()))
    assert (game.options.crossfire, game.final().tiles, played.is_quiet) == ("line", played.tiles, True)
    assert overrulings(played) == ["house-rule"]


def test_a_house_rule_can_clear_the_foul_that_is_being_called():
    options = Options(variant="skirmish", after_zero="strict")
    played = table("turn south blocks south Sa2N Sf2N north Sk11S", options=options).do("0", "a2 a2 W", "3", "f2 f5")
    played.tell(ChangeRule("after-zero", "lenient"))
    assert (played.fouls, played.view.foul, played.played[-1]) == (["named"], None, "move f2 f5")


def test_the_lowest_help_keeps_the_log_and_calls_nothing():
    played = table(help={"south": "log", "north": "log"}).do("2")
    played.unsure["a7"] = UNKNOWN
    played.do("c2 d3", "1", "k11 k10", "3", "h1 h3", "h3 h4", seconds=11)
    assert {type(event) for event in played.events} == {Actions, Confirmed, Gap}
    assert played.view.cues == Cues(played.view.turn)
    assert played.view.position.tiles == played.tiles


def test_a_second_roll_is_logged_as_an_overruling():
    played = table().do("3")
    played.tell(Roll(5))
    assert [say(event.message) for event in played.all(Overruled)] == ["The players change south's roll from 3 to 5."]


def test_correcting_a_roll_keeps_all_that_is_still_legal():
    played = table().do("3", "h5 -")
    played.tell(enter("resign north"))
    played.tell(CorrectRoll(4))
    assert played.played == ["roll 4", "shoot h1 h5", "reveal h5 unseen", "resign north"]
    assert (overrulings(played), len(played.all(Result))) == (["roll"], 1)


@pytest.mark.parametrize(("read", "moves"), [("south-soldier N", True), ("south-jeep E", False)])
def test_a_tile_that_was_misread_in_the_set_up_is_corrected_in_the_battle(read, moves):
    played = Tabletop(Options(variant="skirmish"))
    played.do(" + ".join([*BLOCKS, *ARMIES, f"h2 = {read}"]), "1", "h2 h3" if moves else "f2 f3", "2", "h11 h9")
    square = "h3" if moves else "h2"
    played.tell(Misread(square, "south-jeep N"))
    assert ("deploy J h2 N" in played.played, played.view.position.tiles[square]) == (True, "south-jeep N")
    assert (played.played[-1], played.is_quiet, overrulings(played)) == ("move h11 h9", True, ["misread"])


def restarted(played):
    """Another program at the same table, given the log and what the first had written down."""
    saved = TypeAdapter(TableState)
    state = saved.validate_json(saved.dump_json(TableState(match=played.match.memory, referee=played.referee.memory)))
    view = played.view
    again = Tabletop(view.position.options, view.record, match_memory=state.match, memory=state.referee, help=view.help)
    again.tiles, again.unsure, again.die = played.tiles, played.unsure, played.die
    again.look()
    return again


@pytest.mark.parametrize(
    "told",
    [Pause(), Undo(), BackToTurn("south"), enter("move f2 f3"), SetHelp("south", "danger"), Misread("e12", "block")],
    ids=lambda told: type(told).__name__,
)
def test_after_a_restart_the_players_find_all_as_they_left_it(told):
    played = table().do("3", "c2 c5", "1", "k11 k10")
    played.tell(told)
    played.look()
    again = restarted(played).view
    assert (again, again.confirmed >= played.view.confirmed) == (replace(played.view, confirmed=again.confirmed), True)


def test_redo_the_tray_and_taking_back_a_correction_all_outlive_a_restart():
    played = table().do("3", "c2 c5", "1", "k11 k10")
    played.unsure["e12"] = Sight(("north-tank N",))
    played.look(0.5)
    for told in (Misread("e12", "north-tank S"), UseTray(False), Undo(), Undo()):
        played.tell(told)
    again = restarted(played)
    again.tell(Redo())
    again.tell(Redo())
    again.do("4", "f2 f3")
    assert (again.played[2:], again.is_quiet) == (
        ["roll 1", "move k11 k10", "roll 1", "move f2 f3"],
        True,
    )
    again.tell(Misread("e12", None))
    again.look()
    assert again.view.foul.squares == ("e12",)


def test_a_hand_that_passes_after_an_undo_does_not_spoil_the_next_move():
    played = table().do("3", "c2 c5")
    played.tell(Undo())
    played.look(hidden=("a7",))
    assert played.do("c5 c4 E").played == ["roll 3", "move c2 c4 E"]
