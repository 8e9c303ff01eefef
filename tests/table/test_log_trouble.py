"""The game goes on whatever happens to the log. The slow tests sit out a table's real patience with it."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from companion.errors import BadInput
from companion.game.inputs import Enter
from companion.game_file import read_game
from companion.matches import MatchInfo, MatchLog, MatchWriter, import_games
from companion.matches.writer import Patience
from companion.rules import act
from tests.devices.support import eventually
from tests.matches.games import NOON, play_on, random_game
from tests.matches.test_damage import full_disk
from tests.table.scripted import Room, first_move, notices, play, played, table_in

MOVED = ["roll 2", "move c1 c3"]


@contextmanager
def held(folder):
    """By another program, so that the log can be read but not written."""
    with closing(sqlite3.connect(folder / "matches.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize("trouble", [held, lambda _: full_disk()], ids=["held", "full"])
@pytest.mark.parametrize(("between_tries", "logged"), [(0, 5), (3600, 3)])
def test_a_writer_tries_a_failing_log_again_once_that_is_due(tmp_path, trouble, between_tries, logged):
    game, patience = random_game(1), Patience(first_try=0, between_tries=between_tries)
    with closing(MatchWriter(tmp_path, MatchInfo(game.options), NOON, patience)) as writer:
        play_on(writer, game, 3)
        with trouble(tmp_path):
            play_on(writer, game, 5)
        assert writer.problem
        writer.save()
        assert (len(MatchLog(tmp_path).match(1).record), writer.problem is None) == (logged, logged == 5)
    assert MatchLog(tmp_path).match(1).game.actions == game.actions[:5]


@pytest.mark.slow
def test_a_full_disk_is_told_once_and_the_log_catches_up_by_itself(tmp_path):
    def script(room, table):
        with full_disk():
            yield from first_move(room, table)
        assert (played(table.game), table.snapshot.devices[1].working) == (MOVED, False)
        with ThreadPoolExecutor() as watcher:
            back = watcher.submit(eventually, lambda: table.snapshot.devices[1].working)
            while not back.done():
                yield
        assert back.result() and played(MatchLog(tmp_path).match(1).game) == MOVED

    assert notices(play(tmp_path, script)) == ["table.log-failed", "table.log-back"]


@pytest.mark.slow
def test_a_program_that_holds_the_log_does_not_hold_the_game(tmp_path):
    def script(room, table):
        with held(tmp_path):
            yield from first_move(room, table)
            assert "Another program" in table.snapshot.devices[1].problem
        yield

    assert notices(play(tmp_path, script)) == ["table.log-failed", "table.log-back"]
    assert played(MatchLog(tmp_path).match(1).game) == MOVED


def test_a_match_that_the_log_cannot_take_is_kept_where_it_lasts(tmp_path, own_state_folder):
    (tmp_path / "file").touch()
    table = play(tmp_path / "file" / "data", first_move)
    assert notices(table) == ["table.log-failed", "table.spare-copy"]
    (done,) = import_games(tmp_path, own_state_folder.rglob("*.txt"))
    assert played(MatchLog(tmp_path).match(done.match).game) == MOVED


def test_with_no_room_anywhere_the_game_text_is_shown(tmp_path):
    with full_disk():
        table = play(tmp_path, first_move)
    assert "move c1 c3" in table.snapshot.calls()[-1].message.values["text"]


def test_a_match_is_resumed_out_of_a_damaged_log(tmp_path):
    play(tmp_path, lambda *_: ())
    log = tmp_path / "matches.sqlite"
    log.write_bytes(damaged := bytes(200) + log.read_bytes()[200:])
    table = play(tmp_path, first_move)
    assert notices(table) == ["table.log-repaired", "table.resumed"]
    assert played(MatchLog(tmp_path).match(1).game) == MOVED
    assert (tmp_path / "matches.damaged.sqlite").read_bytes() == damaged


def test_damage_that_play_never_met_is_found_and_repaired_afterwards(tmp_path):
    play(tmp_path, resign)
    log = tmp_path / "matches.sqlite"
    log.write_bytes(log.read_bytes().replace(b"resign north", b"resign south"))
    assert notices(play(tmp_path, first_move, resume=None)) == ["table.log-repaired"]
    assert str(MatchLog(tmp_path).match(1).game.actions[-1]) == "resign north"


def test_a_newer_log_is_refused_before_play(tmp_path):
    play(tmp_path, first_move)
    with closing(sqlite3.connect(tmp_path / "matches.sqlite")) as database:
        database.execute("PRAGMA user_version = 4")
    with pytest.raises(BadInput, match="match log format 4"):
        play(tmp_path, first_move)


def resign(_, table):
    table.tell(Enter(act("resign", "north")))
    yield 1


@pytest.mark.slow
@pytest.mark.parametrize("ending", [first_move, resign])
def test_a_spare_copy_outlives_every_start_until_the_log_has_all_of_it(tmp_path, ending):
    play(tmp_path, lambda *_: ())
    with held(tmp_path):
        room = Room()
        game = play(tmp_path, ending, room).game
        (spare,) = tmp_path.glob("island-unsaved-*")
        again = play(tmp_path, lambda *_: (), Room(room.tiles))
        assert ("table.resumed" in notices(again), played(read_game(spare))) == (ending is first_move, played(game))
    assert "log.spare-taken" in notices(play(tmp_path, lambda *_: (), Room(room.tiles)))
    assert played(MatchLog(tmp_path).match(1).game) == played(game) != []
    assert list(tmp_path.glob("island-unsaved-*")) == []


def test_a_table_that_never_runs_leaves_the_open_match_open(tmp_path):
    play(tmp_path, first_move)
    with table_in(Room(), tmp_path, resume=lambda _: False):
        pass
    assert MatchLog(tmp_path).match(1).summary.state == "open"
    assert notices(play(tmp_path, lambda *_: (), resume=lambda _: False)) == ["table.left"]
    assert MatchLog(tmp_path).match(1).summary.state == "left"
