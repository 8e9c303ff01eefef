from random import Random

import pytest

from companion.game.caller import Caller, for_a_voice
from companion.game.direct import DirectController
from companion.game.inputs import Enter, Entry, Rewrite, SetHelp
from companion.game.narrator import Narrator
from companion.game.seats import BOTH
from companion.rules import Options, parse_action
from companion.words import say
from tests.table.scripted import Room, first_move, play

NAMES = {"south": "Ann", "north": "Bo"}
TABLE = "table turn south blocks g9 h10 south Tc2N Jg2N north Sc9S Sf9S Si11S Sl12S"


class Game:
    def __init__(self):
        options = Options(variant="skirmish", blocks="all-live", chain="full")
        self.controller = DirectController(options, Random(0), [Entry(parse_action(TABLE), "entered", 0)])
        self.caller, self.narrator = Caller(), Narrator()
        self.lines = self.caller.follow("match", self.controller.view, [])

    def tell(self, *told):
        for it in told:
            before = self.controller.view
            self.narrator.narrate(
                self.controller.tell(Enter(parse_action(it)) if isinstance(it, str) else it, 0), before
            )
            self.lines = self.caller.follow("match", self.controller.view, list(self.narrator.calls[BOTH]))
        return self.said()

    def said(self, level="everything"):
        return [say(line.message, "en", NAMES) for line in self.lines if line.is_said_at(level)]


def test_a_turn_is_called_by_name_and_each_line_goes_once_play_has_passed_it():
    game = Game()
    assert game.said() == ["Ann to roll."]
    assert game.tell("roll 3") == ["Ann: move 3."]
    assert game.tell("move c2 c5") == ["Ann can hit c9."]
    hit = ["Ann's tank on c5 hits c9.", "Losses: Ann 3, Bo 2."]
    assert game.tell("shoot c5 c9") == [*hit, "Bo to roll."]
    assert (game.said("matters"), game.said("fouls")) == (hit, [])
    numbers = [line.number for line in game.lines]
    assert game.tell("roll 1") == [*hit, "Bo: move 1."]
    assert [line.number for line in game.lines[:2]] == numbers[:2]  # so they are not said again
    assert game.tell("move l12 l11") == ["Ann to roll."]


def test_each_link_of_a_chain_is_called_and_then_the_score_and_an_undo_silences_them():
    game = Game()
    assert game.tell("roll 4", "move g2 g6", "shoot g6 g9")[:4] == [
        "Ann's jeep on g6 hits g9.",
        "The block on g9 is live.",
        "The block on h10 is live.",
        "Losses: Ann 3, Bo 3.",
    ]
    assert game.tell(Rewrite(3, ()))[1:] == ["Ann can hit g9."]


def test_an_undo_brings_back_no_old_hit_but_the_next_step_is_said_again():
    game = Game()
    game.tell("roll 3", "move c2 c5", "shoot c5 c9", "roll 1")
    length = len(game.controller.view.record)
    assert game.tell("move l12 l11", Rewrite(length, ()))[1:] == ["Bo: move 1."]
    game.tell(Rewrite(length - 1, ()))
    last = game.lines[-1].number
    assert game.tell("roll 1") == ["Bo: move 1."] and game.lines[0].number > last


def test_a_table_that_only_keeps_the_log_is_silent():
    assert Game().tell(SetHelp("south", "log"), SetHelp("north", "log"), "roll 3") == []


def test_a_foul_is_all_that_is_said_while_it_stands_and_is_not_said_once_it_is_put_right():
    heard = []

    def script(room, table):
        yield from first_move(room, table)
        room.throw(2)
        for start, end in (("e12", "f10"), ("f10", "e12")):
            room.move(start, end)
            yield 4
            heard.append([(line.level, line.message.code) for line in table.snapshot.lines[BOTH]])

    play(None, script, Room())
    assert heard[0] == [("fouls", "rule.diagonal"), ("fouls", heard[0][1][1])] and heard[0][1][1].startswith("cure.")
    assert heard[1] == [("fouls", "table.fixed"), ("everything", "prompt.move")]


@pytest.mark.parametrize(("written", "spoken"), [("Put a tank on a5, not l12.", "Put a tank on A5, not L12.")])
def test_a_square_is_spelt_for_a_voice(written, spoken):
    assert for_a_voice(written) == spoken
