"""Files written by each released format must always open. Never write these fixtures again: add new ones."""

import hashlib
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from companion.matches import LogUnavailable, MatchLog, MatchWriter, json_text, repair_if_damaged, restore
from tests.matches.games import LOG_1, add, contents
from tests.matches.test_damage import full_disk

BACKUP_1 = Path(__file__).with_name("backup-format-1.zip")  # which holds a log of format 1, and its photos
BACKUP_2, BACKUP_3 = (BACKUP_1.with_name(f"backup-format-{version}.zip") for version in (2, 3))


def unpack(folder):
    with zipfile.ZipFile(BACKUP_1) as archive:
        archive.extractall(folder)


@pytest.mark.parametrize("obtain", [unpack, lambda folder: restore(folder, BACKUP_1, 10**6)], ids=["log", "backup"])
def test_format_1(tmp_path, obtain):
    obtain(tmp_path)
    log = MatchLog(tmp_path)
    match = log.match(1)
    assert (match.summary.title, match.summary.south, match.summary.result) == ("First battle", "Siân", "south")
    assert [(str(played.action), played.how) for played in match.record[-2:]] == [
        ("roll 2", "seen"),
        ("resign north", "entered"),
    ]
    (foul,) = (entry for entry, *_ in match.incidents() if entry.kind == "foul")
    assert log.photo(foul.data["photo"]).startswith(b"\xff\xd8")
    assert (log.war(1).name, log.war(1).points) == ("Winter", (20, 0))
    assert (log.statistics().players[0].fouls, log.statistics().die.rolls[2]) == (1, 1)
    assert repair_if_damaged(tmp_path) is None
    with closing(MatchWriter.resume(tmp_path, lambda _: True)) as writer:
        assert writer.game.final().tiles["c3"] == "south-soldier N"


@pytest.fixture
def old(tmp_path):
    """A data folder with a log of format 1."""
    shutil.copy(LOG_1, tmp_path / "matches.sqlite")
    return tmp_path


def as_first_exported(folder):
    """Whether an export holds all that the first release's did."""

    def comparable(match):
        incidents = [{key: it[key] for key in it if key not in ("overruled", "message")} for it in match["incidents"]]
        return match | {"started": datetime.fromisoformat(match["started"]), "incidents": incidents}

    texts = "".join(json_text(MatchLog(folder).each_match())), LOG_1.with_suffix(".json").read_text(encoding="utf-8")
    now, then = (list(map(comparable, json.loads(text)["matches"])) for text in texts)
    return now == then


def test_a_log_of_format_1_is_migrated_whole_after_a_safety_copy(old):
    (old / "matches.sqlite").chmod(0o600)
    assert as_first_exported(old)
    assert (old / "matches.format-1.sqlite").read_bytes() == LOG_1.read_bytes()
    assert {file.stat().st_mode for file in old.glob("*.sqlite")} == {(old / "matches.sqlite").stat().st_mode}
    log = MatchLog(old)
    assert log.war(1).wins == (1, 1)  # the first release said 2-0, since battle 2's players were renamed
    assert {player.name: player.fouls for player in log.statistics().players}["Cai"] == 1  # the other was overruled
    assert add(old, "resign north", south="Bob", north="SIÂN", date="2026-03-01", round="2") == 2  # between renames
    assert add(old, "block b2") == 7  # match 6 was deleted
    assert repair_if_damaged(old) is None


def test_the_old_log_adds_nothing_to_its_migrated_self_and_undoes_no_edit(old):
    MatchLog(old).rename_player("Cai", "Caio")
    before = contents(old)
    assert restore(old, old / "matches.format-1.sqlite", 0).merged.judged("present") == [1, 2, 3, 4, 5]
    assert contents(old) == before


def test_an_old_log_is_read_where_it_cannot_be_migrated(old):
    with full_disk():
        listed = MatchLog(old).matches()
    assert (len(listed), [file.read_bytes() for file in old.glob("*.sqlite")]) == (5, [LOG_1.read_bytes()])


def test_what_an_old_log_had_only_written_ahead_is_migrated_too(old, tmp_path_factory):
    killed = tmp_path_factory.mktemp("killed")
    with closing(sqlite3.connect(old / "matches.sqlite", isolation_level=None)) as older_island:
        older_island.execute("UPDATE wars SET name = 'Summer'")
        shutil.copytree(old, killed, dirs_exist_ok=True)
    assert MatchLog(killed).war(1).name == "Summer"
    with closing(sqlite3.connect(killed / "matches.format-1.sqlite")) as kept:
        assert kept.execute("SELECT name FROM wars").fetchall() == [("Summer",)]


def test_a_damaged_old_log_is_left_as_it_is_until_a_repair_says_what_is_lost(old):
    (old / "matches.sqlite").write_bytes(damaged := LOG_1.read_bytes().replace(b'"roll 1"', b'"roll 9"', 1))
    with pytest.raises(LogUnavailable, match="matches repair"):
        MatchLog(old).matches()
    assert [file.read_bytes() for file in old.glob("*.sqlite")] == [damaged]
    report = repair_if_damaged(old)
    assert (report.copied, report.lost, report.kept.read_bytes()) == (4, 1, damaged)


def written_ahead(log, *statements):
    """The `-wal` file that an earlier release leaves if it is killed after these statements. They then take effect."""
    with closing(sqlite3.connect(log, isolation_level=None)) as older_island:
        for statement in statements:
            older_island.execute(statement)
        return log.with_name(f"{log.name}-wal").read_bytes()


@pytest.mark.parametrize("backup", [None, BACKUP_1, BACKUP_2, BACKUP_3], ids=["new", "1", "2", "3"])
def test_no_log_is_written_ahead_since_two_programs_could_then_corrupt_it_in_an_older_sqlite(tmp_path, backup):
    def journal_mode(statement=""):
        with closing(sqlite3.connect(tmp_path / "matches.sqlite")) as database:
            return database.execute(f"PRAGMA journal_mode {statement}").fetchone()[0]

    if backup:
        shutil.unpack_archive(backup, tmp_path)
    if backup in (BACKUP_1, BACKUP_2):
        assert journal_mode("= WAL") == "wal"  # as their releases kept them
    add(tmp_path, "draw")
    assert journal_mode() == "delete"


def test_a_stale_write_ahead_file_beside_a_log_of_format_1_loses_no_match(old):
    log = old / "matches.sqlite"
    ahead = written_ahead(log, "PRAGMA foreign_keys = ON", "DELETE FROM matches WHERE id = 4")
    shutil.copy(LOG_1, log)
    log.with_name("matches.sqlite-wal").write_bytes(ahead)
    assert as_first_exported(old)
    assert not log.with_name("matches.sqlite-wal").exists()


@pytest.mark.parametrize("own", [True, False], ids=["its own", "another log's"])
def test_a_write_ahead_file_of_format_2_counts_only_if_it_goes_on_from_the_log(tmp_path, own):
    shutil.unpack_archive(BACKUP_2, tmp_path)
    with closing(sqlite3.connect(log := tmp_path / "matches.sqlite")) as database:
        database.execute("PRAGMA journal_mode = WAL")
    before = log.read_bytes()
    tokens = f"UPDATE revision SET tokens = CAST({'tokens || ' * own}randomblob(32) AS BLOB)"
    ahead = written_ahead(log, tokens, "PRAGMA foreign_keys = ON", "DELETE FROM matches WHERE id = 4")
    log.write_bytes(before)
    log.with_name("matches.sqlite-wal").write_bytes(ahead)
    assert [match.id for match in MatchLog(tmp_path).matches()] == ([5, 2, 1] if own else [5, 4, 2, 1])


def test_a_log_that_is_put_back_beside_an_old_write_ahead_file_is_not_mixed_with_it(old, tmp_path_factory):
    ahead = written_ahead(old / "matches.sqlite", "UPDATE wars SET name = 'Summer'", "PRAGMA user_version = 1")
    add(other := tmp_path_factory.mktemp("other"), "draw", south="Ann")
    shutil.copy(other / "matches.sqlite", old)
    (old / "matches.sqlite-wal").write_bytes(ahead)
    assert MatchLog(old).matches() == MatchLog(other).matches()


def test_a_restore_leaves_no_file_beside_an_old_log(old, tmp_path_factory):
    assert restore(tmp_path_factory.mktemp("data"), old / "matches.sqlite", 0).merged.copied == 5
    assert [(file.name, file.read_bytes()) for file in old.iterdir()] == [("matches.sqlite", LOG_1.read_bytes())]


def test_the_log_that_an_earlier_repair_went_on_in_is_the_one_that_is_migrated(old):
    (old / "matches.sqlite").rename(old / "matches-2.sqlite")
    (old / "matches.sqlite").write_bytes(b"ruined")
    assert as_first_exported(old)
    kept = {file.name: file.read_bytes() for file in old.glob("matches.*.sqlite")}
    assert kept == {"matches.damaged.sqlite": b"ruined", "matches.format-1.sqlite": LOG_1.read_bytes()}
    (old / "matches-2026.sqlite").write_bytes(b"somebody's own copy")
    assert as_first_exported(old)


def test_a_migrated_log_has_a_copy_at_once(old):
    before = contents(old)
    (old / "matches.sqlite").write_bytes(b"ruined")
    assert (repair_if_damaged(old).complete, contents(old)) == (True, before)


def test_old_logs_of_strangers_keep_their_namesakes_apart_and_those_of_one_table_do_not(old, tmp_path_factory):
    restore(old, BACKUP_2, 0)  # of the same table, later
    assert [name for name in MatchLog(old).player_names() if "(2)" in name] == []
    assert ("Siân (2)", "Siân") in restore(old, BACKUP_1, 0).merged.namesakes


def changed_format_2(folder, statement):
    shutil.unpack_archive(BACKUP_2, folder)
    with closing(sqlite3.connect(folder / "matches.sqlite", isolation_level=None)) as database:
        database.executescript(statement)
    return MatchLog(folder)


def test_a_computer_that_was_renamed_in_format_2_is_the_computer_again(tmp_path):
    uid = hashlib.sha256(b"Island (casual)").hexdigest()[:32]
    log = changed_format_2(tmp_path, f"UPDATE players SET uid = '{uid}' WHERE name = 'Caio'")
    assert (log.match(4).info.north, log.match(4).info.computer) == ("Caio", {"north": "casual"})


def test_rolls_that_the_program_drew_leave_the_statistics_of_an_old_log(tmp_path):
    before = changed_format_2(tmp_path / "before", "").statistics().die.rolls
    drawn = """DROP TRIGGER entries_never_change;
        UPDATE entries SET data = replace(data, '"roll 1","seen"', '"roll 1","drawn"')"""
    assert (before[1] > 0, changed_format_2(tmp_path / "after", drawn).statistics().die.rolls[1]) == (True, 0)


@pytest.mark.parametrize("restoring", [False, True], ids=["log", "backup"])
@pytest.mark.parametrize("backup", [BACKUP_2, BACKUP_3], ids=["2", "3"])
def test_later_formats(tmp_path, backup, restoring):
    restore(tmp_path, backup, 0) if restoring else shutil.unpack_archive(backup, tmp_path)
    log = MatchLog(tmp_path)
    assert [(match.id, match.north) for match in log.matches()] == [(5, ""), (4, "Caio"), (2, "Sian"), (1, "Bo")]
    assert (log.war(1).name, log.war(1).wins, log.match(3).summary.deleted) == ("Summer", (1, 1), True)
    assert repair_if_damaged(tmp_path) is None
    with closing(MatchWriter.reopen(tmp_path, 5)) as writer:
        assert writer.table_state == {"paused": True}
