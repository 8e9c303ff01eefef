"""What the page is given to draw over a position."""

from random import Random

import pytest

from companion.engine import THROW
from companion.game.direct import DirectController
from companion.game.inputs import Entry
from companion.game.record import history
from companion.game.view import Choice
from companion.message import Message
from companion.players.directions import showing
from companion.rules import Options, parse_action
from companion.web.drawing import drawing_json, last_turn_json
from tests.matches.games import random_game

START = "table turn south blocks g7 south Jg2N Sb2N north Sb10S Tf8S Jh8W"


def view_after(*lines):
    record = [(parse_action(line), "entered", 0) for line in (START, *lines)]
    return DirectController(Options(variant="skirmish"), Random(0), map(Entry._make, record)).view


def test_the_last_turn_stays_until_the_next_plays_a_tile():
    turn = ("roll 2", "move g2 g4", "shoot g4 g7", "reveal g7 live", "end", "roll 1")
    last = last_turn_json(history(view_after(*turn)), {"south": "Ann"})
    assert [text["en"] for text in last["text"]] == ["Ann's jeep on g4 hits g7.", "The block on g7 is live."]
    assert [last["sketch"][key] for key in ("paths", "shots", "faces")] == [
        [("g2", "g4")],
        [("g4", "g7")],
        {"g7": "live"},
    ]
    assert last["roll"] == 1
    sketch = last_turn_json(history(view_after(*turn, "move b10 b9")), {})["sketch"]
    assert (sketch["paths"], sketch["shots"]) == ([("b10", "b9")], [])


def test_a_shot_is_told_with_the_move_after_it_and_a_resignation_alone():
    def told(*lines):
        return " ".join(text["en"] for text in last_turn_json(history(view_after(*lines)), {})["text"])

    turns = ("roll 2", "move g2 g4", "end", "roll 1", "move b10 b9", "end", "shoot g4 g7", "reveal g7 safe", "roll 1")
    assert told(*turns, "move b2 b3").startswith("South's jeep on g4 hits g7. The block on g7 is safe. South's soldier")
    assert told(*turns, "resign north") == "North resigns."


def test_an_amendment_is_no_move_and_hides_the_one_before_it():
    assert last_turn_json(history(view_after("roll 2", "move g2 g4", START)), {})["sketch"] is None


@pytest.mark.parametrize("seed", range(4))
def test_each_step_of_a_game_can_be_drawn_as_proposed_and_as_played(seed):
    game = random_game(seed)
    view = DirectController(game.options, Random(0), (Entry(it, "entered") for it in game.actions)).view
    past = history(view)
    for it in past:
        action = THROW if it.action.verb == "roll" else it.action
        proposed = drawing_json(showing(it.before, action, Choice(it.before), view.prompt).over(view))["proposal"]
        played = last_turn_json(past[: it.number + 1], {})["sketch"]
        assert proposed is None or all(played["placed"][square] == tile for square, tile in proposed["placed"].items())


def test_a_hint_is_drawn_as_a_move_and_borrows_no_mark():
    view = view_after("roll 2")
    hinted = showing(view.position, parse_action("move g2 g4"), Choice(view.position), Message("why.any")).over(view)
    drawn = drawing_json(hinted)
    assert hinted.cues.danger and {kind for kind, places in drawn["marks"].items() if places} == {"belongs"}
    assert drawn["proposal"]["placed"] == {"g4": "south-jeep N"}
