"""A copy of the data folder is all that a kill leaves, so these tests open one after every step."""

import json
import shutil
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from companion.cli.play_output import EventsFile
from companion.cli.typed import parse_input
from companion.game.events import FoulCalled
from companion.game.inputs import Accept, Enter, Misread, NewMatch, Pause, Redo, SetUpForMe, UndoMisread, WarTerms
from companion.game.seats import BOTH, seat_of
from companion.matches import MatchInfo, MatchLog, MatchWriter
from companion.matches.claims import turn_at
from companion.rules import parse_action
from companion.settings import Settings, changed
from companion.table import Start, mode_as_left, open_table
from companion.wizard import EXAMPLES
from companion.words import say
from tests.table.scripted import (
    MOST_TAUGHT,
    SKIRMISH,
    Room,
    ScriptedProfile,
    first_move,
    new_match,
    play,
    played,
    replay,
    table_in,
)


def live_room(tiles=None):
    room = Room(tiles)
    room.live, room.script = True, iter(lambda: 0.5, None)
    return room


def wait(table, seconds=3):
    for _ in range(2 * seconds):
        table.step()


def as_found(table):
    snapshot = table.snapshot
    view, info = snapshot.view, snapshot.info
    return {
        "match": (snapshot.match, snapshot.state.mode, info.options, snapshot.info.names, snapshot.war),
        "record": [entry[:2] for entry in view.record],
        "shown": (
            view.position,
            view.prompt,
            view.cues,
            view.foul and view.foul.rule,
            (snapshot.state.phase == "laying-out"),
        ),
        "chosen": (view.paused, dict(view.help), view.can_redo, view.uses_tray, view.offer),
    }


def killed(folder, copy):
    shutil.rmtree(copy, ignore_errors=True)
    with turn_at(folder, "copying", 60):  # a kill stops that thread too, and copytree could not follow it
        return shutil.copytree(folder, copy)


def test_a_restart_after_any_step_finds_all_as_it_was_left(tmp_path):
    room, folder = live_room({}), tmp_path / "data"
    steps = [
        lambda: table.tell(new_match(SKIRMISH, war=WarTerms("best-of", 3))),
        *("level north danger", "pause", "continue"),
        lambda: room.tiles.update(Room().tiles),
        "roll 2",
        lambda: room.move("c1", "c3"),
        "move l12 l10",
        lambda: room.move("l12", "l10"),
        *("undo", "undo", "redo", "redo", "back south", "redo", "tray off", "rule crossfire off", "pause"),
        lambda: room.tiles.clear(),
        "continue",
        lambda: room.tiles.update(table.snapshot.view.position.tiles),
        lambda: room.move("e1", "d2"),
        *("stand", "level south log", "resign north", "undo", "resign north"),
        lambda: (room.tiles.clear(), wait(table, 6)),
    ]
    with table_in(room, folder, info=MatchInfo()) as table:
        for number, step in enumerate(steps):
            answer = table.tell(parse_input(step)) if isinstance(step, str) else step()
            wait(table)
            assert not isinstance(step, str) or answer.result(0) is None, step
            with table_in(live_room(dict(room.tiles)), killed(folder, tmp_path / "copy"), info=MatchInfo()) as again:
                wait(again)
                assert as_found(again) == as_found(table), (number, step)
                if table.snapshot.view.can_redo:
                    again.tell(Redo())
                    wait(again, 1)
                    assert len(again.snapshot.view.record) > len(table.snapshot.view.record)
        assert (table.snapshot.view.record, table.snapshot.war.wins) == ((), (1, 0))
    said = [entry.message.code for entry in MatchLog(folder).match(1).entries if entry.kind == "correction"]
    assert {f"overruled.{name}" for name in ("undo", "redo", "back", "tray-off", "house-rule", "let-stand")} == {*said}


def test_so_does_one_with_no_camera(tmp_path):
    folder, south = tmp_path / "data", seat_of("south")
    steps = [
        lambda: table.tell(new_match(SKIRMISH, war=WarTerms("best-of", 3))),
        *(("level north moves", BOTH), (SetUpForMe(), south), ("block l6", BOTH), (SetUpForMe(), BOTH)),
        *(
            ("roll", BOTH),
            ("rule chain full", BOTH),
            ("undo", BOTH),
            ("redo", BOTH),
            ("draw", south),
            ("resign north", BOTH),
        ),
        lambda: table.tell(NewMatch()),
    ]
    with open_table(Settings(), folder, Start(mode="direct"), chance=Random(1)) as table:
        for step in steps:
            told, seat = step if isinstance(step, tuple) else (None, None)
            answer = table.tell(parse_input(told) if isinstance(told, str) else told, seat) if told else step()
            table.step()
            assert answer.result(0) is None, step
            copy = killed(folder, tmp_path / "copy")
            with open_table(Settings(), copy, Start(mode=mode_as_left(copy))) as again:
                again.step()
                assert as_found(again) == as_found(table), step


def finish_a_battle(folder):
    with table_in(live_room(), folder) as table:
        wait(table)
        table.tell(Enter(parse_action("resign north")))
        wait(table, 1)


@pytest.mark.parametrize("why", ["a video", "other flags", "a damaged bookmark"])
def test_the_result_is_not_taken_up_by(tmp_path, why):
    finish_a_battle(tmp_path)
    if why == "a damaged bookmark":
        (tmp_path / "bookmark.json").write_text('{"format": 1, "mode": 3}')
    room = Room() if why == "a video" else live_room()
    with table_in(room, tmp_path, info=MatchInfo(), resume=lambda _: why != "other flags") as table:
        assert (table.snapshot.match, table.snapshot.info.south) == (None, "")


def test_a_table_that_was_cleared_meanwhile_goes_on_to_the_same_players_next_match(tmp_path):
    finish_a_battle(tmp_path)
    with table_in(live_room({}), tmp_path, info=MatchInfo()) as table:
        table.step()
        assert (table.snapshot.view.record, table.snapshot.info.south) == ((), "Ann")


def test_help_that_the_players_never_changed_follows_the_settings(tmp_path):
    play(tmp_path, first_move)
    with table_in(Room(), tmp_path, changed(Settings(), {"game.help-south": "fouls"})) as table:
        assert table.snapshot.view.help["south"] == "fouls"


@pytest.mark.parametrize("state", [{"help": 3}, {"memory": 3}, {"format": 2, "match": {"undone": 1}}])
def test_a_damaged_state_costs_nothing_of_the_record(tmp_path, state):
    play(tmp_path, first_move)
    with closing(MatchWriter.reopen(tmp_path, 1)) as writer:
        writer.keep_table_state(state)
    with table_in(Room(), tmp_path) as table:
        assert (played(table.game), table.snapshot.view.paused) == (["roll 2", "move c1 c3"], False)


def test_taking_back_a_misread_after_a_restart_forgets_its_own_look(tmp_path):
    def correct(_, table):
        table.tell(Misread("c1", "south-soldier N"))
        table.tell(Misread("e1", "south-soldier N"))
        table.tell(Misread("f1", "south-soldier N"))
        yield

    def take_back(_, table):
        table.tell(Misread("c1", None))
        table.tell(UndoMisread())
        yield

    profile = play(tmp_path, correct).source.profile
    assert play(tmp_path, take_back, profile=profile).source.profile.taught == (("e1", "south-soldier N"),)


def test_taking_back_a_misread_that_taught_nothing_forgets_nothing():
    def script(_, table):
        table.tell(Misread("c1", "block"))
        table.tell(UndoMisread())
        yield

    full = ScriptedProfile(taught=(("c1", "south-soldier N"),) * MOST_TAUGHT)
    assert play(None, script, profile=full).source.profile == full


def test_a_game_that_was_packed_away_is_laid_out_one_kind_at_a_time(tmp_path):
    room = Room()
    room.tiles |= {"c1": "south-tank E", "l12": "north-jeep S"}
    wanted = dict(room.tiles)
    play(tmp_path, lambda *_: (), room)
    room, asked = live_room({"a9": "south-tank N"}), []
    with table_in(room, tmp_path) as table, closing(EventsFile(tmp_path / "events", "en")) as events:
        table.listen(events)
        wait(table)
        while table.snapshot.state.phase == "laying-out":
            view = table.snapshot.view
            asked.append(say(view.prompt, names=table.snapshot.info.names))
            assert len({wanted[square].split()[0] for square in view.cues.belongs}) <= 1
            room.tiles = {at: tile for at, tile in room.tiles.items() if at not in view.cues.lift}
            room.tiles |= {square: wanted[square] for square in view.cues.belongs}
            wait(table)
        room.move("e1", "e3")
        wait(table)
        assert played(table.game) == ["roll 2", "move e1 e3"]
    assert [line.partition(":")[0][:21] for line in asked] == [
        *("Lift Ann's tank on a9", "Lay blocks face down ", "Lay Ann's tank on c1 ", "Lay Ann's soldiers"),
        *("Lay Bo's jeep on l12 ", "Lay Bo's soldiers"),
    ]
    assert asked[2] == "Lay Ann's tank on c1 facing east."
    assert not any(isinstance(event, FoulCalled) for event in room.events)
    lines = [json.loads(line) for line in (tmp_path / "events").read_text().splitlines()]
    assert {*asked, "Bo to roll."} <= {line["message"] for line in lines if line["event"] == "prompt"}
    assert any("Shuffle 6 live and 4 safe" in line["message"] for line in lines if line["event"] == "notice")


def test_an_undo_is_told_in_words(tmp_path):
    def script(room, table):
        yield from first_move(room, table)
        table.tell(parse_input("undo"))
        yield

    snapshot = play(None, script).snapshot
    (call,) = (call for call in snapshot.calls() if call.kind == "undo")
    assert say(call.message, names=snapshot.info.names) == "Taken back: Ann's soldier goes from c1 to c3."


def test_a_bookmark_of_format_1_opens(tmp_path):
    shutil.copy(Path(__file__).with_name("bookmark-format-1.json"), tmp_path / "bookmark.json")
    with open_table(Settings(), tmp_path, Start(mode=mode_as_left(tmp_path))) as table:
        found = table.snapshot
    assert (found.state.mode, found.info.options.variant, found.info.names["north"]) == ("direct", "skirmish", "Bo")
    assert found.view.help["north"] == "log"


def test_a_recording_that_begins_at_a_restart_replays_what_was_recalled(tmp_path):
    def undo(room, table):
        yield from first_move(room, table)
        table.tell(parse_input("undo"))
        yield

    def redo(_, table):
        for told in (Redo(), parse_input("undo"), parse_input("undo"), Redo(), Redo()):
            table.tell(told)
            yield

    play(tmp_path, undo, room := Room())
    table = play(tmp_path, redo, room, record=tmp_path / "kept")
    assert played(replay(tmp_path / "kept/readings.jsonl")[0].game) == played(table.game) == ["roll 2", "move c1 c3"]


@pytest.mark.parametrize("laid_by", ["the guide", "accepting"])
def test_a_paused_battle_outlasts_a_second_set_up_with_a_restart_in_it(tmp_path, laid_by):
    def set_up_again(room, table):
        yield from first_move(room, table)
        table.tell(Pause())
        table.set_aside()
        yield

    wanted = play(tmp_path, set_up_again).snapshot.view.position.tiles
    box = EXAMPLES["tiles"]
    for tiles in (box, {square: tile for square, tile in box.items() if tile == "block"}):
        with table_in(live_room(tiles), tmp_path) as table:
            wait(table)
            assert (table.snapshot.match, table.snapshot.state.phase) == (1, "laying-out")
    with table_in(room := live_room(dict(wanted) | {"a9": "south-soldier N"}), tmp_path) as table:
        wait(table)
        if laid_by == "the guide":
            del room.tiles["a9"]
        else:
            del room.tiles["a9"], room.tiles["k12"]
            wait(table)
            table.tell(Accept("north"))
        wait(table)
        assert (table.snapshot.state.phase, table.snapshot.view.paused) == ("playing", True)
        assert not table.snapshot.state.set_aside
