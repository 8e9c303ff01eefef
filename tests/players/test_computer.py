"""The computer's seat, before a perfect camera and with none."""

import subprocess
import sys
import threading
from functools import partial
from pathlib import Path
from random import Random

import pytest

from companion import engine
from companion.devices.controls import Controls
from companion.game.computer import LEVELS, computer_name
from companion.game.cues import hits
from companion.game.direct import DirectController
from companion.game.events import Hinted, Instruction, Warned
from companion.game.inputs import (
    Accept,
    ChangeRule,
    Enter,
    Entry,
    Hint,
    LetStand,
    NewMatch,
    RollForMe,
    SetUpForMe,
    SetWarning,
    Undo,
)
from companion.game.match import Match
from companion.game.record import Refusal
from companion.game.seats import BOTH
from companion.game.view import Choice, Correction
from companion.matches import MatchInfo, MatchLog, said
from companion.players.coach import chosen_action
from companion.players.computer import Computer
from companion.players.directions import direction_for
from companion.players.guide import Guide
from companion.players.person import Person
from companion.players.seats import Seats, seat_players
from companion.rules import SIDES, Character, Options, apply, legal_actions, parse_action, start, table_action
from companion.rules.action import END, STUCK, DieRoll, Reveal
from companion.rules.legal import block_faces
from companion.settings import Settings
from companion.sim.players.strategy import choose
from companion.table import Start, open_table
from companion.words import say
from tests.devices.support import eventually
from tests.referee.tabletop import Tabletop
from tests.table.scripted import SET_UP as SKIRMISH_SET_UP

AGAINST = MatchInfo(Options(variant="skirmish"), "Ann", computer_name("casual"))
RECORD = [Entry(action, "seen") for action in SKIRMISH_SET_UP.actions]


def real_table(options=AGAINST.options, record=RECORD, *, side="north", die=True, warns=False, choose=None):
    table, choose = Tabletop(options, record, die), choose or partial(chosen_action, "casual", 0)
    computer = Computer(side, table.match, table.guide, choose, own_die=False)
    table.seat(computer if it == side else Person(it, table.match, lambda: warns) for it in SIDES)
    table.look()
    return table


def let_it_think():
    for thread in threading.enumerate():
        if thread.name == "thinking":
            thread.join()


def wait(table, seconds=0.5):
    for _ in range(round(seconds / 0.5)):
        let_it_think()
        table.look(0.5)


def always(text):
    """An engine that asks for the die, makes this move, and ends its turn."""
    return lambda position, *_: {"roll": engine.THROW, "move": parse_action(text), "moved": END}[position.step]


def spoken(table):
    return [say(event.message) for event in table.all((Instruction, Hinted, Warned))]


def asked_for(table):
    """The action that the sentence asks for."""
    position = table.match.view.waiting.position
    (what,) = table.view.prompt.values["what"]
    (action,) = (it for it in legal_actions(position) if direction_for(position, it) == what)
    return action


@pytest.mark.parametrize("die", [True, False])
@pytest.mark.parametrize(
    ("variant", "side", "seed"),
    [("standard", "north", 1), ("first-five", "south", 2), ("all-out", "north", 3), ("skirmish", "south", 4)],
)
def test_a_person_who_does_as_asked_finishes_a_game_with_no_call(variant, side, seed, die):
    options, chance = Options(variant=variant), Random(seed)
    table, true = real_table(options, (), side=side, die=die), start(options)
    while not true.result:
        assert table.t < 900, (say(table.view.prompt), table.played[-6:], true.step, true.to_act)
        view = table.view
        if true.waiting:
            action = Reveal(true.waiting[0].square, chance.choice(block_faces(true)))
            table.do(f"{action.square} = block-{action.shows}")
        elif true.to_act != side:
            action = choose(true, chance)
        elif true.step == "moved" and not hits(true):
            action = END
        elif legal_actions(true) == [STUCK]:
            action = STUCK
        elif view.prompt.code == "computer.please":
            action = asked_for(table)
        elif view.prompt.code in ("computer.roll", "computer.load") or (die and view.prompt.code == "prompt.moved"):
            action = chance.choice([it for it in legal_actions(true) if it.verb in ("roll", "load")])
        else:
            length = len(view.record)
            wait(table)
            for entry in table.view.record[length:]:
                if entry.how in ("entered", "drawn") and true.to_act == side and entry.action in legal_actions(true):
                    true = apply(true, entry.action)
            continue
        true = apply(true, action)
        if isinstance(action, DieRoll):
            table.throw(action.face)
        if action == STUCK and true.turn != side and not die:  # nothing on the table shows it
            table.tell(Enter(STUCK))
        table.lay(true)
        wait(table)
    wait(table, 12)
    assert table.view.position.result == true.result and table.view.position.tiles == true.tiles
    assert table.fouls == [] and "That is not quite what I chose." not in spoken(table)
    assert ("Please throw the die for me." in spoken(table)) == die


@pytest.fixture
def asked():
    table = real_table(choose=always("move l12 l10 W")).do("2", "c1 c3")
    wait(table)
    table.do("3")
    wait(table)
    return table


def test_it_lights_the_tile_the_path_and_the_facing_and_says_so(asked):
    cues = asked.view.cues
    assert (cues.differ, cues.place, cues.belongs, cues.danger) == (("l12",), ("l11",), ("l10",), ("k10", "j10"))
    assert cues.move == ()
    assert spoken(asked) == [
        "Please throw the die for me.",
        "My turn. Move the soldier from l12 to l10, and turn it to face west.",
    ]


def test_another_move_is_corrected_until_it_is_put_right(asked):
    asked.do("c12 c9")
    assert isinstance(asked.view.waiting, Correction) and asked.fouls == []
    assert (asked.view.cues.wrong, set(asked.view.cues.belongs)) == (("c9", "l12"), {"c12", "l10"})
    asked.do("c9 c12", "l12 l10 W")
    assert isinstance(asked.view.waiting, Choice) and asked.played[-1] == "move l12 l10 W"
    assert spoken(asked).count("That is not quite what I chose.") == 1


@pytest.mark.parametrize("answer", [lambda table: table.tell(LetStand()), lambda table: table.do("1")])
def test_another_move_stands_if_they_say_so_or_play_on(asked, answer):
    answer(asked.do("c12 c9"))
    wait(asked, 3)
    assert isinstance(asked.view.waiting, Choice) and "move c12 c9" in asked.played and asked.view.turn == "south"


@pytest.mark.parametrize("gestures", [(), ("3",)], ids=["asking for the die", "asking for a move"])
@pytest.mark.parametrize("told", [ChangeRule("crossfire", "off"), Accept("north")])
def test_the_last_word_is_no_slip(gestures, told):
    table = real_table(choose=always("move l12 l10 W")).do("2", "c1 c3")
    wait(table)
    wait(table.do(*gestures))
    table.tell(told)
    wait(table, 3)
    assert not isinstance(table.view.waiting, Correction) and spoken(table)[-1].startswith(("Please", "My turn"))


def test_its_shot_is_not_taken_back_when_the_next_roll_would_explain_the_lifted_tile_too():
    tiles = dict.fromkeys(("a11", "e11"), Character("south", "S", "N")) | {"e6": Character("north", "T", "N")}
    table = real_table(record=[Entry(table_action("north", tiles, frozenset(), {}), "entered")])
    for gesture in ("1", "e6 e7", "e11 -", "5"):
        wait(table, 1)
        table.do(gesture, seconds=0.5)
    wait(table, 12)
    assert "shoot e7 e11" in table.played and table.view.prompt.values["what"][0].code == "direction.take"


def test_undo_takes_its_own_roll_back_with_the_persons_move():
    table = real_table(die=False, choose=always("move l12 l10 W")).do("c1 c3")
    wait(table, 3)
    assert table.view.position.roll is not None and f"I roll {table.view.position.roll}." in spoken(table)
    table.tell(Undo())
    assert len(table.view.record) == len(RECORD) and table.view.cues.belongs == ("c1",)


def test_it_does_not_roll_while_a_hand_is_over_the_table():
    table = real_table(die=False, choose=always("move l12 l10 W")).do("c1 c3", seconds=0.5)
    let_it_think()
    table.look(10, hidden=["a6"])
    assert table.played[-1] == "move c1 c3"


@pytest.mark.parametrize("end", [lambda table: table.tell(Undo()), lambda table: table.seats.stop()])
def test_thinking_stops_at_once(end):
    stopped = threading.Event()

    def for_ever(position, stop):
        while not stop():
            pass
        stopped.set()

    table = real_table(choose=for_ever).do("2", "c1 c3")
    assert table.view.prompt.code == "computer.thinking" and not stopped.is_set()
    end(table)
    assert stopped.wait(5)


def duel(**more):
    """South has rolled the 3 with which its last tank can take north's."""
    characters = {"c2": Character("south", "T", "N"), "c9": Character("north", "T", "S")}
    action = table_action("south", characters, frozenset(), SKIRMISH_SET_UP.final().pads)
    return real_table(record=[Entry(action, "entered")], **more).do("3")


def test_a_hint_is_lit_and_explained_until_the_move_is_made():
    table = duel()
    table.tell(Hint())
    wait(table)
    assert spoken(table) == ["Hint: Move the tank from c2 to c5. It takes the tank."]
    assert table.view.cues.belongs == ("c5",) and table.view.cues.move == ()
    assert table.do("c2 c5").view.cues.hit == ("c9",)


@pytest.mark.parametrize(("warns", "move", "warned"), [(True, "c2 c4 E", 1), (True, "c2 c5", 0), (False, "c2 c4 E", 0)])
def test_only_a_bad_move_is_warned_of_and_only_if_asked(warns, move, warned):
    table = duel(warns=warns, die=True).do(move, seconds=0.5)
    wait(table, 3)
    assert sum(line.startswith("Are you sure?") for line in spoken(table)) == warned
    if warned:
        assert table.view.turn == "south" and "Please throw the die for me." not in spoken(table)
        table.tell(LetStand())
        wait(table)
        assert spoken(table)[-1] == "Please throw the die for me."


def until(table, done):
    eventually(lambda: table.step() or done(table.snapshot.view), 30, pause=0)


def told(table, what):
    future = table.tell(what)
    table.step()
    return future.result()


def test_the_seat_the_warning_and_hints_outlast_a_restart(tmp_path):
    with open_table(Settings(), tmp_path, Start(mode="direct", info=AGAINST), chance=Random(1)) as table:
        table.tell(SetWarning(True))
        told(table, Hint())
        until(table, lambda view: view.prompt.code == "coach.hint")
        told(table, Enter(parse_action("block e5")))
        assert told(table, Enter(parse_action("block f6"))).code == "seat.not-your-turn"
        assert told(table, Hint()).code == "coach.no-hint"
    with open_table(Settings(), tmp_path, Start(mode="direct")) as table:
        until(table, lambda view: len(view.record) == 2)
        assert table.snapshot.warns
        told(table, Undo())
        assert table.snapshot.view.record == ()
        told(table, SetUpForMe())
    (hint,) = (entry for entry in MatchLog(tmp_path).match(1).entries if entry.kind == "hint")
    assert said(hint) == "South was given a hint."


def test_two_levels_play_each_other_with_no_camera():
    match, guide = Match(DirectController(Options(variant="first-five"), Random(3)), Random(3)), Guide()
    players = seat_players(match, guide, {"south": "beginner", "north": "strong"}, Settings().game, 0, lambda: False)
    seats = Seats(match, guide, players, {}, lambda told: match.tell(told, 0), list)
    with pytest.raises(Refusal, match="seat-taken"):
        seats.tell(RollForMe(), BOTH, 0)
    for t in range(5000):
        let_it_think()
        seats.follow(t)
    assert match.view.position.result


def test_the_buttons_choose_an_opponent_before_a_battle_and_give_hints_in_one(asked):
    controls, fresh = Controls(), real_table(side=None).view
    assert [controls.press(button, fresh, 0) for button in ("yes", "no", "yes")] == [
        [],
        [],
        [NewMatch(computer={"north": "casual"})],
    ]
    assert controls.press("yes", asked.view, 0) == [Hint()]


def test_every_level_of_the_engine_can_take_a_seat():
    assert tuple(engine.LEVELS) == LEVELS


@pytest.mark.parametrize(("flags", "loaded"), [([], False), (["--computer=beginner", "--computer-side=south"], True)])
def test_play_loads_the_engine_only_when_it_is_used(tmp_path, flags, loaded):
    (tmp_path / "settings.toml").touch()
    arguments = ["play", "--no-camera", "--headless", f"--data-dir={tmp_path}", f"--settings={tmp_path}/settings.toml"]
    command = [sys.executable, "-v", Path(sys.executable).with_name("island"), *arguments, *flags]
    lines = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        for line in process.stderr:
            lines.append(line)
            if "place a block" in line and (not loaded or "North" in line):
                process.stdin.close()
    assert process.returncode == 0
    assert any("import 'companion.engine'" in line for line in lines) == loaded
