import json
from pathlib import Path

import cv2
import pytest

from companion.errors import BadInput
from companion.game import events as happened
from companion.game import inputs as game
from companion.game.inputs import NewMatch
from companion.reading import HIDDEN, NOTHING, UNKNOWN, DieReading, PadReading, Reading, Sight
from companion.rules import Options, act
from companion.table.saved import FIRST_LINE, read_saved, saved_line
from tests.table.scripted import Room, first_move, play, played, replay

FORMAT_1 = Path(__file__).with_name("readings-format-1.jsonl")


def test_a_recording_makes_the_same_calls_again(tmp_path):
    def script(room, table):
        yield from first_move(room, table)
        room.throw(1)
        room.move("l12", "k10")
        yield 4
        table.tell(game.Accept("south"))
        table.tell(game.Enter(act("resign", "north")))
        yield 1
        table.tell(NewMatch())
        room.tiles = {"a1": "block"}
        yield 2

    room = Room()
    table = play(None, script, room, record=tmp_path)
    again, events = replay(tmp_path / "readings.jsonl")
    assert {happened.FoulCalled, happened.Result} <= {type(event) for event in events}
    assert again.game.actions == table.game.actions
    calls, again = (
        [it for it in each if not isinstance(it, happened.Notice | happened.Lights)] for each in (room.events, events)
    )
    assert again == calls


def test_the_video_keeps_the_readings_clock(tmp_path):
    table = play(None, lambda *_: [0.5], record=tmp_path)
    video = cv2.VideoCapture(str(tmp_path / "video.avi"))
    assert video.read()[1].shape == (48, 64, 3)
    assert video.get(cv2.CAP_PROP_FRAME_COUNT) / 10 == pytest.approx(table.snapshot.reading.t, abs=0.2)


def test_the_video_goes_on_when_the_picture_changes_shape(tmp_path):
    def script(room, _):
        room.size = (96, 192)
        yield 1

    play(None, script, record=tmp_path)
    video = cv2.VideoCapture(str(tmp_path / "video.avi"))
    frames = [video.read()[1] for _ in range(41)]
    assert frames[-1].shape == (48, 64, 3)
    assert [frames[-1][24, x].mean() for x in (8, 32, 56)] == pytest.approx([0, 128, 0], abs=10)


def test_a_recording_is_never_written_over(tmp_path):
    play(None, first_move, record=tmp_path)
    with pytest.raises(BadInput, match="already"):
        play(None, first_move, record=tmp_path)


def test_every_input_is_saved_and_read_back(tmp_path):
    inputs = [
        *(game.Undo(), game.Answer(1, 2), game.Roll(3), game.CorrectRoll(0), game.Throw(5)),
        *(game.Enter(act("move", "c2", "c4", "E")), game.Misread("c2", None), game.Accept("north")),
        *(game.Pause(False), game.SetHelp("south", "danger"), game.BackToTurn("north"), game.Redo()),
        *(game.LetStand(), game.Confirm(), game.UseTray(False), game.ChangeRule("crossfire", "off")),
        *(game.Rewrite(3, (game.Entry(act("end"), "inferred"),)), game.RollForMe(), game.SetUpForMe(), game.Hint()),
        *(game.UndoMisread(), game.SetWarning(True), game.Reply(False), game.Resume(2), game.ChangeMode("direct")),
        *(game.Retry(3, 40, "north", "strong"), game.Remit("north", rolls=True)),
        *(game.Invite(Options(), "A"), game.Join("7-guitar-tank", "B", {"chain": "full"}), game.Leave()),
        *(game.LayOut(), game.SetLesson("hit"), game.NewMatch({"south": "A"}, Options(), game.WarTerms("points", 9))),
    ]
    assert {type(told) for told in inputs} == set(game.Input.__subclasses__())
    file = tmp_path / "readings.jsonl"
    file.write_text("\n".join([FIRST_LINE, *(saved_line(1.5, told) for told in inputs), '{"reading": {"t": 2']))
    assert list(read_saved(file)) == [(1.5, told) for told in inputs]


def test_every_part_of_a_reading_is_saved_and_read_back(tmp_path):
    squares = {"c2": Sight(("south-tank N",)), "d4": Sight(("block", ""), "ambiguous"), "e5": HIDDEN}
    pads = {"south": PadReading("c", (NOTHING, UNKNOWN, *squares.values()))}
    reading = Reading(1.5, squares, pads, DieReading(None, 2), False, "dark")
    (file := tmp_path / "readings.jsonl").write_text(f"{FIRST_LINE}\n{saved_line(1.5, reading)}\n2\n")
    assert list(read_saved(file)) == [(1.5, reading), (2.0, None)]


def test_format_1_can_be_replayed():
    assert played(replay(FORMAT_1)[0].game) == ["roll 2", "move c1 c3", "resign north"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (['{"t": 1, "event": "fixed"}'], "does not hold saved readings"),
        ([json.dumps({"island": "readings", "format": 2})], "readings format 2"),
        ([FIRST_LINE, "0.1", '{"t": 1, "input": "Dance"}'], "line 3"),
        ([FIRST_LINE, "NaN"], "line 2"),
        ([FIRST_LINE, "[" * 100_000], "line 2"),
        ([FIRST_LINE, '{"t": 1, "input": "Roll", "face": "many"}'], "line 2"),
        ([FIRST_LINE, json.dumps({"reading": Reading(1, {}).to_json() | {"squares": {"c2": 7}}})], "line 2"),
        ([FIRST_LINE, json.dumps({"reading": Reading(1, {}).to_json() | {"blind": "foggy"}})], "line 2"),
        ([FIRST_LINE, '{"t": 1, "input": "Enter", "action": "fly"}'], "line 2"),
    ],
)
def test_other_files_are_refused(tmp_path, lines, cause):
    file = tmp_path / "other.jsonl"
    file.write_text("\n".join([*lines, ""]))
    with pytest.raises(BadInput, match=cause):
        replay(file)
