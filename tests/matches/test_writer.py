import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from companion.errors import BadInput
from companion.matches import MatchInfo, MatchLog, MatchWriter, said
from companion.message import Message
from companion.rules import act, apply, start
from tests.matches.games import NOON, add, play_on, random_game, record

GAME = random_game(1)


def anything(_):
    return True


def test_a_saved_action_can_be_read_by_another_program_at_once(tmp_path):
    with closing(record(tmp_path, GAME, 3, south="Ann")) as writer:
        match = MatchLog(tmp_path).match(writer.id)
    assert [tuple(played) for played in match.record] == [(GAME.actions[n], "seen", NOON + n + 1) for n in range(3)]
    assert (match.summary.south, match.summary.state) == ("Ann", "open")


def test_a_table_that_nobody_played_on_leaves_nothing(tmp_path):
    MatchWriter(tmp_path, MatchInfo(), NOON).close()
    assert MatchLog(tmp_path).matches() == []
    assert list(tmp_path.iterdir()) == []


def test_an_undo_changes_the_record_and_keeps_the_history(tmp_path):
    with closing(MatchWriter(tmp_path, MatchInfo(), NOON)) as writer:
        for undo, square in enumerate(("a1", "b2")):
            block = act("block", square)
            writer.played(NOON, undo, [(block, "entered")], apply(start(), block))
            writer.save()
    match = MatchLog(tmp_path).match(1)
    assert [str(played.action) for played in match.record] == ["block b2"]
    assert [entry.data["actions"] for entry in match.entries[1:]] == [
        [["block a1", "entered"]],
        [["block b2", "entered"]],
    ]


def test_a_result_can_be_taken_back(tmp_path):
    with closing(record(tmp_path, GAME)) as writer:
        assert MatchLog(tmp_path).statistics().matches == 1
        writer.played(NOON, 1, [], list(GAME.positions())[-2])
    assert MatchLog(tmp_path).match(1).summary.state == "open"
    assert MatchLog(tmp_path).statistics().matches == 0


def test_a_call_is_kept_so_that_it_can_be_said_in_any_language(tmp_path):
    with closing(record(tmp_path, GAME, 4)) as writer:
        writer.note(NOON, "foul", Message("rule.occupied", {"square": "c2"}), side="north")
    ((foul, standing, *_),) = MatchLog(tmp_path).match(1).incidents()
    assert standing == 4
    assert "c2" in said(foul)
    assert said(foul, "cy") != said(foul)


@pytest.mark.parametrize("statement", ["UPDATE entries SET at = 0", "DELETE FROM entries"])
def test_the_database_itself_refuses_to_rewrite_history(tmp_path, statement):
    record(tmp_path, GAME, 2).close()
    database = sqlite3.connect(tmp_path / "matches.sqlite")
    with closing(database), pytest.raises(sqlite3.IntegrityError, match="append-only"):
        database.execute(statement)


def test_an_unfinished_match_is_resumed_and_finished(tmp_path):
    record(tmp_path, GAME, 30, south="Ann").close()
    with closing(MatchWriter.resume(tmp_path, anything)) as writer:
        assert (writer.game.actions, writer.info.south) == (GAME.actions[:30], "Ann")
        play_on(writer, GAME)
    (summary,) = MatchLog(tmp_path).matches()
    assert summary.result == GAME.final().result
    assert MatchWriter.resume(tmp_path, anything) is None


def test_a_match_that_was_left_stays_so_until_it_is_asked_for(tmp_path):
    with closing(record(tmp_path, GAME, 30)) as writer:
        writer.leave(NOON)
    assert MatchWriter.resume(tmp_path, anything) is None
    with closing(MatchWriter.reopen(tmp_path, 1)) as writer:
        assert len(writer.record) == 30


def test_a_finished_match_cannot_be_reopened(tmp_path):
    with pytest.raises(BadInput, match="cannot be resumed"):
        MatchWriter.reopen(tmp_path, add(tmp_path, GAME))


def test_a_match_being_played_is_neither_resumed_nor_deleted_by_another(tmp_path):
    with closing(record(tmp_path, GAME, 5)):
        assert MatchWriter.resume(tmp_path, anything) is None
        with pytest.raises(BadInput, match="being played"):
            MatchLog(tmp_path).delete(1)


def test_programs_that_start_together_make_one_log(tmp_path):
    for folder in (tmp_path / str(number) for number in range(10)):
        with ThreadPoolExecutor(4) as programs:
            list(programs.map(lambda place: record(place, GAME, 1).close(), [folder] * 4))
        assert ([path.name for path in folder.glob("*.sqlite")], len(MatchLog(folder).matches())) == (
            ["matches.sqlite"],
            4,
        )


def test_a_rename_during_play_stands(tmp_path):
    with closing(record(tmp_path, GAME, 5, south="Ann")) as writer:
        MatchLog(tmp_path).rename(1, south="Anne")
        play_on(writer, GAME)
    assert MatchLog(tmp_path).match(1).summary.south == "Anne"


def test_the_oldest_photos_make_way_under_the_cap(tmp_path):
    with closing(record(tmp_path, GAME, 1)) as writer:
        names = [writer.keep_photo(NOON + number, bytes(8192), 50_000) for number in range(20)]
        assert writer.keep_photo(NOON, bytes(8192), 0) is None
    log = MatchLog(tmp_path)
    assert 30_000 < sum(photo.stat().st_size for photo in (tmp_path / "photos").iterdir()) <= 50_000
    assert (log.photo(names[0]), log.photo(names[-1])) == (None, bytes(8192))
    assert log.photo("../matches.sqlite") is None
    log.delete(1)
    assert list((tmp_path / "photos").iterdir()) == []


def test_a_new_photo_outlasts_the_old_ones_though_the_clock_is_behind(tmp_path):
    for at in (NOON, 0):
        with closing(record(tmp_path, GAME, 1)) as writer:
            names = [writer.keep_photo(at, bytes(8192), 50_000) for _ in range(5)]
    assert all(map(MatchLog(tmp_path).photo, names))


def test_the_state_of_the_table_outlives_a_restart(tmp_path):
    with closing(record(tmp_path, GAME, 5)) as writer:
        writer.keep_table_state({"paused": True, "help": {"south": "danger"}})
    with closing(MatchWriter.resume(tmp_path, anything)) as writer:
        assert writer.table_state == {"paused": True, "help": {"south": "danger"}}


@pytest.mark.parametrize(("then", "stands"), [("fixed", 1), ("stood", 1), ("retracted", 0), ("correction", 0)])
def test_a_foul_that_was_overruled_does_not_count(tmp_path, then, stands):
    with closing(record(tmp_path, GAME, 30)) as writer:
        writer.note(NOON, "foul", side="south")
        for kind in (then, "fixed", "correction"):
            writer.note(NOON, kind)
        play_on(writer, GAME)
    log = MatchLog(tmp_path)
    assert sum(player.fouls for player in log.statistics().players) == stands
    assert log.match(1).incidents()[0].overruled == (not stands)


def test_a_foul_that_an_older_release_never_ended_is_not_overruled_long_after(tmp_path):
    with closing(record(tmp_path, GAME, 30)) as writer:
        writer.note(NOON, "foul", side="south")
        writer.note(NOON, "resumed")
        play_on(writer, GAME)
        writer.note(NOON, "correction")
    assert not MatchLog(tmp_path).match(1).incidents()[0].overruled


def test_what_happened_after_an_action_that_was_undone_moves_back_with_it(tmp_path):
    with closing(record(tmp_path, GAME, 30)) as writer:
        writer.note(NOON, "photo")
        writer.played(NOON, 2, [], list(GAME.positions())[27])
        writer.note(NOON, "photo")
        play_on(writer, GAME)
    assert [(found.after, found.step) for found in MatchLog(tmp_path).match(1).incidents()] == [(30, 28), (28, 28)]
