"""Lessons on the real board."""

import pytest

from companion.devices.controls import Controls
from companion.game.inputs import Accept, Answer, ChangeMode, Enter, SetLesson, Undo
from companion.game.lessons import LESSONS
from companion.matches import MatchLog
from companion.rules import parse_action
from tests.table.scripted import Room, first_move, play, played

# What changes on the table, step by step. "" lifts a tile.
ANSWERS = {
    "moving": [{"f3": "", "f6": "south-jeep N"}, {"f6": "south-jeep E"}],
    "hit": [{"b7": "", "d7": "south-soldier E"}, {"f7": ""}],
    "crossfire": [{"c4": "", "c7": "south-jeep E"}, {"f7": ""}, {"e7": ""}],
    "blocks": [{"h6": "", "k6": "south-soldier E"}, {"g7": "block-live"}, {"g7": "", "f8": "", "h8": ""}],
    "pad": [{"d1": "south-tank N"}, {"d5": ""}],
}


def change(room, tiles):
    room.tiles = {square: tile for square, tile in (room.tiles | tiles).items() if tile}
    yield 3


def lay(room, tiles):
    room.tiles = dict(tiles)
    yield 3


def begun(room, table, name):
    table.tell(SetLesson(name))
    yield 1
    yield from lay(room, LESSONS[name].position.tiles)
    assert table.snapshot.lesson.step == "solving"


def test_all_five_are_laid_out_and_solved_and_no_match_comes_of_it(tmp_path):
    def script(room, table):
        table.tell(SetLesson("moving"))
        yield 1
        assert table.snapshot.lesson.view.cues.belongs == ("j6",)
        for name, steps in ANSWERS.items():
            assert table.snapshot.lesson[:2] == (name, "laying-out")
            yield from lay(room, LESSONS[name].position.tiles)
            room.throw(1)
            for step in steps:
                assert table.snapshot.lesson[:2] == (name, "solving")
                yield from change(room, step)
            assert table.snapshot.lesson[:2] == (name, "solved")
            table.tell(Answer(0))
            yield 1
        assert set(table.snapshot.lesson.view.cues.lift) == set(room.tiles)
        yield from lay(room, {})
        assert table.snapshot.lesson is None

    room = Room({})
    table = play(tmp_path, script, room)
    assert not table.snapshot.view.record and not MatchLog(tmp_path).matches()
    assert {type(event).__name__ for event in room.events} <= {"Lights"}


@pytest.mark.parametrize("last_steps", [[{"g7": "block-safe"}, {"g7": ""}], [{"g7": "", "f8": "", "h8": ""}]])
def test_the_block_may_prove_safe_or_go_unshown(tmp_path, last_steps):
    def script(room, table):
        yield from begun(room, table, "blocks")
        for step in (ANSWERS["blocks"][0], *last_steps):
            yield from change(room, step)

    assert play(tmp_path, script, Room({})).snapshot.lesson.step == "solved"


def test_a_foul_is_called_and_a_miss_is_guided_back(tmp_path):
    def script(room, table):
        yield from begun(room, table, "moving")
        yield from change(room, {"c6": "", "c2": "south-soldier E"})
        assert table.snapshot.lesson.view.foul.rule == "sideways"
        yield from lay(room, LESSONS["moving"].position.tiles)
        yield from change(room, {"j6": "", "f6": "south-tank W"})
        assert table.snapshot.lesson.missed and table.snapshot.lesson.view.cues.lift == ("f6",)
        yield from lay(room, LESSONS["moving"].position.tiles)
        yield from change(room, {"f3": "", "f6": "south-jeep E"})

    assert play(tmp_path, script, Room({})).snapshot.lesson.step == "solved"


@pytest.mark.parametrize("restart", [False, True])
def test_a_match_waits_unharmed_and_is_laid_out_again(tmp_path, restart):
    room, kept = Room(), {}

    def interrupted(room, table):
        yield from first_move(room, table)
        kept.update(tiles=dict(room.tiles), entries=MatchLog(tmp_path).match(1).entries)
        yield from begun(room, table, "hit")
        refusal = table.tell(Enter(parse_action("resign south")))
        table.tell(Undo())
        yield 1
        for step in ANSWERS["hit"]:
            yield from change(room, step)
        assert refusal.result().code == "lesson.under-way" and table.snapshot.lesson.step == "solved"
        assert MatchLog(tmp_path).match(1).entries == kept["entries"]
        if not restart:
            table.tell(SetLesson(None))
            yield from taken_up(room, table)

    def taken_up(room, table):
        yield 15
        assert (table.snapshot.state.phase == "laying-out") and table.snapshot.lesson is None
        yield from lay(room, kept["tiles"])
        room.throw(1)
        yield
        room.move("l12", "l11")
        yield 2

    table = play(tmp_path, interrupted, room)
    if restart:
        table = play(tmp_path, taken_up, Room(room.tiles))
    assert played(table.game) == ["roll 2", "move c1 c3", "roll 1", "move l12 l11"]
    assert len(MatchLog(tmp_path).matches()) == 1


def test_the_players_can_cut_laying_out_and_clearing_short(tmp_path):
    def script(room, table):
        table.tell(SetLesson("hit"))
        room.tiles = LESSONS["hit"].position.tiles
        del room.tiles["k10"]
        yield 2
        table.tell(Accept())
        yield 1
        assert table.snapshot.lesson.step == "solving"
        for _ in range(3):
            table.tell(SetLesson(None))
        yield 15

    table = play(tmp_path, script, Room({}))
    assert table.snapshot.lesson is None and not MatchLog(tmp_path).matches()


@pytest.mark.parametrize("button", ["yes", "no"])
def test_the_buttons_offer_no_opponent_and_no_house_rule_at_any_stage(tmp_path, button):
    offers = {}

    def press(table):
        controls, lesson = Controls(), table.snapshot.lesson
        controls.press(button, lesson.view, 0)
        offers[lesson.step] = controls.proposal(0)

    def script(room, table):
        table.tell(SetLesson("hit"))
        yield 1
        press(table)
        yield from lay(room, LESSONS["hit"].position.tiles)
        for step in ANSWERS["hit"]:
            press(table)
            yield from change(room, step)
        press(table)
        table.tell(SetLesson(None))
        yield 1
        press(table)

    play(tmp_path, script, Room({}))
    assert offers == dict.fromkeys(["laying-out", "solving", "solved", "clearing"])


def test_yes_gives_the_hint_of_an_unsolved_lesson(tmp_path):
    def script(room, table):
        yield from begun(room, table, "hit")
        (meant,) = Controls().press("yes", table.snapshot.lesson.view, 0)
        table.tell(meant)
        yield 1

    snapshot = play(tmp_path, script, Room({})).snapshot
    assert snapshot.lesson.step == "solving" and snapshot.calls()[-1].message.code == "screen.lesson.hit.hint"


def test_a_table_with_no_camera_refuses(tmp_path):
    def script(room, table):
        table.tell(ChangeMode("direct"))
        refused.append(table.tell(SetLesson("hit")))
        refused[0].add_done_callback(lambda _: table.stop())
        yield 1

    refused = []
    play(tmp_path, script)
    assert refused[0].result().code == "lesson.needs-table"
