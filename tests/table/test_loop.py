import os
import signal
import threading

import cv2
import numpy as np
import pytest

from companion.cli.play_output import Commentary
from companion.game.events import Actions
from companion.game.inputs import Accept, Enter, Misread, NewMatch, Resume, SetHelp, Undo
from companion.matches import MatchInfo, MatchLog
from companion.rules import Options, act
from companion.settings import Settings, changed
from companion.words import say
from tests.table.scripted import SKIRMISH, Room, first_move, new_match, notices, play, played, table_in


def nothing(*_):
    yield


def test_an_action_is_in_the_log_before_anyone_hears_of_it(tmp_path):
    logged = []

    def hear(snapshot, events):
        if any(isinstance(event, Actions) for event in events):
            logged.append(MatchLog(tmp_path).match(snapshot.match).game.actions == snapshot.view.game().actions)

    def script(room, table):
        table.listen(hear)
        yield from first_move(room, table)

    table = play(tmp_path, script)
    assert logged == [True, True]
    assert played(table.game) == ["roll 2", "move c1 c3"]
    assert "South's soldier goes from c1 to c3." in [say(call.message) for call in table.snapshot.calls()]


def test_a_foul_and_each_turn_are_kept_with_a_photo(tmp_path):
    def script(room, table):
        room.throw(2)
        yield
        room.move("c1", "d2")
        yield 3
        assert table.snapshot.foul_photo
        room.move("d2", "c3")
        yield 1
        assert table.snapshot.foul_photo is None

    play(tmp_path, script)
    log = MatchLog(tmp_path)
    entries = [entry for entry, *_ in log.match(1).incidents()]
    (foul,) = (entry for entry in entries if entry.kind == "foul")
    assert (foul.data["side"], "d2" in foul.data["squares"]) == ("south", True)
    assert cv2.imdecode(np.frombuffer(log.photo(foul.data["photo"]), np.uint8), cv2.IMREAD_COLOR).shape == (48, 64, 3)
    assert sorted(entry.kind for entry in entries) == ["fixed", "foul", "photo", "photo"]


def test_a_foul_that_the_players_accept_is_overruled_in_the_log(tmp_path):
    def script(room, table):
        room.throw(2)
        yield
        room.move("c1", "d2")
        yield 3
        table.tell(Accept("north"))
        yield

    play(tmp_path, script)
    assert [it.overruled for it in MatchLog(tmp_path).match(1).incidents() if it.entry.kind == "foul"] == [True]


def test_a_match_that_was_packed_away_is_resumed_once_it_is_laid_out_again(tmp_path):
    def script(room, table):
        yield from first_move(room, table)
        as_it_lay, room.tiles = room.tiles, {}
        table.tell(NewMatch())
        yield 2
        resumed, missing = table.tell(Resume(1)), table.tell(Resume(99))
        yield 2
        assert (resumed.result(0), "cannot be resumed" in str(missing.exception(0))) == (None, True)
        assert table.snapshot.view.foul is None
        room.tiles = as_it_lay
        yield 2
        room.throw(1)
        yield
        room.move("l12", "l11")
        yield 1

    play(tmp_path, script)
    assert played(MatchLog(tmp_path).match(1).game) == ["roll 2", "move c1 c3", "roll 1", "move l12 l11"]


def test_no_photos_are_kept_when_they_have_no_room(tmp_path):
    play(tmp_path, first_move, settings=changed(Settings(), {"log.photo-megabytes": 0}))
    assert not (tmp_path / "photos").exists()


def test_the_last_word_is_obeyed_and_logged(tmp_path):
    def script(room, table):
        yield from first_move(room, table)
        undo, illegal = table.tell(Undo()), table.tell(Enter(act("move", "c1", "d2")))
        yield
        assert (undo.result(0), illegal.result(0).code[:5]) == (None, "rule.")
        room.move("c3", "l6")
        yield 1
        table.tell(Accept("north"))
        yield

    play(tmp_path, script)
    match = MatchLog(tmp_path).match(1)
    assert (match.summary.amended, match.game.final().tiles["l6"]) == (True, "south-soldier N")
    corrections = [entry.data["what"] for entry, *_ in match.incidents() if entry.kind == "correction"]
    assert corrections == ["The players take back the last action.", "The players accept the table as it lies."]


def test_a_misread_tile_teaches_the_profile_and_can_be_taken_back(tmp_path):
    profile = tmp_path / "profile"

    def script(room, table):
        table.tell(Misread("c1", "south-soldier N"))
        yield
        assert profile.read_text() == "(('c1', 'south-soldier N'),)"
        table.tell(Misread("c1", None))
        yield

    play(None, script, profile_path=profile)
    assert profile.read_text() == "()"


def test_a_resumed_match_catches_up_with_what_was_played_meanwhile(tmp_path):
    room = Room()
    play(tmp_path, first_move, room)
    room.move("l12", "l9")
    room.move("h1", "h2")
    table = play(tmp_path, nothing, room, info=MatchInfo())
    assert (table.snapshot.match, table.snapshot.info.south, notices(table)) == (1, "Ann", ["table.resumed"])
    assert played(MatchLog(tmp_path).match(1).game)[2:] == ["roll 3", "move l12 l9", "roll 1", "move h1 h2"]


def test_a_resumed_match_lights_what_it_cannot_explain(tmp_path):
    room = Room()
    play(tmp_path, first_move, room)
    room.move("a3", "l4")
    cues = play(tmp_path, nothing, room).snapshot.view.cues
    assert {"a3", "l4"} <= {*cues.differ, *cues.wrong, *cues.belongs}
    assert played(MatchLog(tmp_path).match(1).game) == ["roll 2", "move c1 c3"]


@pytest.mark.parametrize(
    ("tiles", "matches"),
    [
        ({}, 1),
        ({"a3": "block", "b4": "block", "d5": "block"}, 1),
        ({"a3": "block", "c7": "block", "l5": "block"}, 2),
        ({f"{it[0]}{int(it[1:]) - 1}" if tile == "block" else it: tile for it, tile in Room().tiles.items()}, 2),
    ],
    ids=["packed away", "being laid out again", "other blocks", "another set-up"],
)
def test_an_unfinished_match_gives_way_only_to_another_games_blocks(tmp_path, tiles, matches):
    play(tmp_path, first_move)
    table = play(tmp_path, nothing, Room(tiles))
    assert table.snapshot.match == matches
    assert ("table.left" in notices(table)) == (matches == 2)
    assert played(MatchLog(tmp_path).match(1).game) == ["roll 2", "move c1 c3"]


def test_a_table_that_resumes_nothing_leaves_nothing_to_resume(tmp_path):
    play(tmp_path, first_move)
    play(tmp_path, first_move, resume=None)
    assert sorted((match.id, match.state) for match in MatchLog(tmp_path).matches()) == [(1, "open"), (2, "left")]


def test_clearing_the_island_after_a_result_starts_the_wars_next_battle(tmp_path):
    war = MatchLog(tmp_path).start_war(("Ann", "Bo"), "best-of", 3)

    def script(room, table):
        table.tell(SetHelp("north", "danger"))
        for wins in (1, 2):
            table.tell(Enter(act("resign", "north")))
            yield 8
            assert table.snapshot.war.wins == (wins, 0)
            room.tiles = {}
            yield 8
            assert (table.snapshot.view.record, table.game.final().result) == ((), "south")
            room.tiles = Room().tiles
            yield 3

    table = play(tmp_path, script, info=MatchInfo(SKIRMISH.options, war=war.id))
    assert [(match.south, match.war) for match in MatchLog(tmp_path).matches()] == [
        ("Ann", war) for war in (None, 1, 1)
    ]
    assert table.snapshot.view.help["north"] == "danger"


@pytest.mark.parametrize("blocks_stay", [True, False])
def test_a_new_set_up_after_a_game_is_abandoned_is_a_new_match(tmp_path, blocks_stay):
    blocks = {square: tile for square, tile in Room().tiles.items() if tile == "block"}
    armies = {f"{file}2": "south-soldier N" for file in "abcde"} | {f"{file}11": "north-soldier S" for file in "abcde"}

    def script(room, table):
        yield from first_move(room, table)
        room.throw(1)
        yield 2
        room.move("l12", "l11")
        yield 2
        room.tiles = dict(blocks) if blocks_stay else {}
        yield 8
        for square, tile in (armies | blocks).items():
            room.tiles[square] = tile
            yield 1
        room.throw(1)
        yield 2
        room.move("e2", "e3")
        yield 2

    play(tmp_path, script)
    games = [played(MatchLog(tmp_path).match(number).game) for number in (1, 2)]
    assert games == [["roll 2", "move c1 c3", "roll 1", "move l12 l11"], ["roll 1", "move e2 e3"]]


def test_a_game_that_is_packed_away_and_laid_out_again_goes_on(tmp_path):
    def script(room, table):
        yield from first_move(room, table)
        as_it_lay, room.tiles = room.tiles, {}
        yield 8
        room.tiles = as_it_lay
        yield 3
        room.throw(1)
        yield 2
        room.move("l12", "l11")
        yield 2

    table = play(tmp_path, script)
    assert (table.snapshot.match, played(table.game)) == (1, ["roll 2", "move c1 c3", "roll 1", "move l12 l11"])


def test_a_new_game_takes_new_rules_and_a_bad_one_changes_nothing(tmp_path):
    def script(room, table):
        refused = table.tell(new_match(MatchInfo(war=9)))
        yield from first_move(room, table)
        assert "no war 9" in str(refused.exception(0))
        table.tell(new_match(MatchInfo(Options(variant="skirmish", first="north"), "Cai")))
        room.tiles = {"a1": "block"}
        yield 3

    play(tmp_path, script)
    new, old = MatchLog(tmp_path).matches()
    assert (old.state, played(MatchLog(tmp_path).match(old.id).game)) == ("left", ["roll 2", "move c1 c3"])
    assert (new.south, MatchLog(tmp_path).match(new.id).info.options.first) == ("Cai", "north")


def test_play_and_foul_photos_go_on_when_the_picture_changes_shape():
    def script(room, table):
        room.size = (720, 1280)
        yield from first_move(room, table)
        room.move("l12", "k11")
        yield 3

    table = play(None, script)
    assert (played(table.game), notices(table)) == (["roll 2", "move c1 c3"], [])
    assert cv2.imdecode(np.frombuffer(table.snapshot.foul_photo, np.uint8), cv2.IMREAD_COLOR).shape == (1280, 720, 3)


def test_a_service_manager_can_stop_it_and_late_requests_are_answered(tmp_path):
    def script(*_):
        os.kill(os.getpid(), signal.SIGTERM)
        yield 2
        pytest.fail("it went on")

    before = signal.getsignal(signal.SIGTERM)
    table = play(tmp_path, script)
    assert signal.getsignal(signal.SIGTERM) is before
    assert "stopped" in str(table.tell(Undo()).exception(0))


def test_requests_from_many_threads_are_all_served():
    room, answers = Room(), []
    threads = [
        threading.Thread(
            target=lambda: answers.extend(table.tell(SetHelp("south", "moves")).result() for _ in range(5))
        )
        for _ in range(4)
    ]
    room.script = iter(lambda: any(thread.is_alive() for thread in threads), False)
    with table_in(room, None) as table:
        for thread in threads:
            thread.start()
        table.run()
    assert answers == [None] * 20


def test_a_foul_that_is_ignored_is_logged_as_standing_and_counts(tmp_path):
    def script(room, _):
        for start, end in (("h1", "j3"), ("l12", "l10"), ("e1", "e3"), ("b12", "b10"), ("f1", "f3")):
            room.throw(2)
            yield
            room.move(start, end)
            yield 4

    play(tmp_path, script, room := Room())
    match = MatchLog(tmp_path).match(1)
    assert [entry.kind for entry in match.entries if entry.kind in ("foul", "gap", "fixed", "stood")] == [
        "foul",
        "stood",
    ]
    assert not any(incident.overruled for incident in match.incidents())
    assert match.game.final().tiles == room.tiles


def test_the_terminal_adds_the_command_that_resumes_a_match_that_was_left(tmp_path, capsys):
    def script(room, table):
        table.listen(Commentary("en", prompts=False))
        yield from first_move(room, table)
        table.tell(NewMatch())
        yield 1

    play(tmp_path, script)
    assert "History screen.\n`island play --resume 1`" in capsys.readouterr().err
