"""What the lights are asked to show."""

import json

import pytest

from companion.game.events import event_json
from companion.game.inputs import SetHelp
from companion.game.narration import narrate
from companion.game.view import Rail
from companion.rules import start
from companion.words import LANGUAGES, say
from tests.referee.family import Family
from tests.referee.scenes import BLAST, PADS, table


def test_a_roll_lights_every_move_and_a_lifted_tile_narrows_them():
    played = table().do("2")
    assert played.view.cues.move == ("c3", "c4", "f3", "f4", "h2", "h3")
    assert played.do("f2 -").view.cues.move == ("f3", "f4")


def test_with_no_die_a_lifted_tile_lights_everywhere_it_could_go():
    played = table(die=False)
    assert played.view.cues.move == ()
    assert played.do("h1 -").view.cues.move == ("h2", "h3", "h4", "h5")


def test_hits_stay_lit_after_the_move_until_the_next_roll():
    played = table().do("3", "c2 c5")
    assert (played.view.turn, played.view.shots) == ("south", (("c5", "c8"), ("h1", "h5")))
    assert (played.do("1").view.turn, played.view.cues.hit) == ("north", ())


def test_the_turn_passes_at_once_when_there_is_nothing_to_shoot():
    assert table(PADS).do("1", "f2 f3").view.turn == "north"


def test_a_blast_is_lit_until_its_victims_are_lifted():
    played = table(BLAST).do("h5 = block-live")
    assert (len(played.view.cues.blast), played.view.cues.lift) == (9, ("g4", "h5", "i6"))
    assert played.do("h5 - + g4 -").view.cues.lift == ("i6",)
    assert played.do("i6 -").view.cues.blast == ()


def test_a_zero_lights_the_launches_and_the_next_roll_the_slides():
    played = table(PADS).do("0")
    assert played.view.cues.move == ("a1", "b1", "d1", "e1")
    assert played.do("1").view.cues.slide == (Rail("south", "b"), Rail("south", "d"))


def test_a_stuck_players_characters_are_offered_to_the_opponent():
    view = table("turn south blocks south Sc1S Ja5W north Sk11S").do("3").view
    assert (view.turn, view.cues.lift) == ("north", ("a5", "c1"))


@pytest.mark.parametrize(("level", "lit"), [("fouls", 0), ("moves", 1), ("hits", 2), ("danger", 3)])
def test_each_level_of_help_adds_a_cue_for_that_side_only(level, lit):
    played = table().do("2")
    played.tell(SetHelp("south", level))
    cues = played.view.cues
    assert [bool(cue) for cue in (cues.move, cues.hit, cues.danger)] == [True] * lit + [False] * (3 - lit)
    assert cues.turn == "south"
    cues = played.do("f2 f4", "1").view.cues
    assert (bool(cues.move), cues.danger) == (True, ())


def test_danger_is_where_the_opponent_can_hit_after_any_roll():
    played = table("turn south blocks a7 south Sl1N north Sa12S", help={"south": "danger"})
    assert set(played.view.cues.danger) == {"a10", "a9", "a8", "c12", "c11", "c10", "c9", "c8"}


def test_a_still_table_makes_no_events():
    played = table().do("2")
    view, count = played.view, len(played.events)
    played.look(seconds=60)
    assert (played.view is view, len(played.events)) == (True, count)


@pytest.mark.parametrize("language", LANGUAGES)
def test_everything_in_a_game_can_be_said(language):
    family = Family(2).play(turns=200)
    for event in family.table.events:
        assert json.loads(json.dumps(event_json(event, lambda message: say(message, language))))["t"] >= 0
    game = family.table.view.game()
    for before, action in zip((start(game.options), *game.positions()), game.actions, strict=False):
        assert say(narrate(before, action), language).endswith(".")
    assert len(family.table.events) > 20
