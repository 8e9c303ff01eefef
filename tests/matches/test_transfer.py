"""Export, import, backup and restore."""

import csv
import io
import json
import shutil
import zipfile
from contextlib import closing
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from companion.errors import BadInput
from companion.matches import Filter, MatchLog, back_up, csv_text, import_games, json_text, restore, workbook
from companion.rules import game_text, parse_game
from tests.matches.games import AWKWARD_NAMES, NOON, add, play_on, random_game, record
from tests.matches.test_damage import full_disk

GAME = random_game(1)
CAP = 1_000_000


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_name_stays_that_text_in_every_form(tmp_path, name):
    record(tmp_path, GAME, 5, south=name).close()
    log = MatchLog(tmp_path)
    (summary,) = log.matches(Filter(player=name))
    assert parse_game(game_text(log.match(1).game)).notes["south"] == name
    assert json.loads("".join(json_text(log.each_match())))["matches"][0]["south"] == name
    (row,) = csv.DictReader(io.StringIO(csv_text([summary])))
    assert row["south"].removeprefix("'") == name
    assert not row["south"].startswith("=")


def test_an_export_is_not_imported_again_even_after_a_rename(tmp_path):
    record(tmp_path, GAME, south="Ann").close()
    log = MatchLog(tmp_path)
    before = log.match(1).game
    log.rename(1, south="Anne", title="Final")
    assert [add(tmp_path, game) for game in (before, log.match(1).game)] == [1, 1]


def test_the_same_moves_by_other_players_are_another_match(tmp_path):
    assert [add(tmp_path, GAME, south=name) for name in ("Ann", "Bo", "Ann")] == [1, 2, 1]


def test_the_same_game_saved_another_way_is_a_duplicate(tmp_path):
    add(tmp_path, GAME)
    file = tmp_path / "windows.txt"
    file.write_text(game_text(GAME).upper().replace(" ", "\t").replace("\n", "\r\n\r\n"), encoding="utf-16")
    assert [(done.match, done.new) for done in import_games(tmp_path, [file])] == [(1, False)]


def test_bad_files_add_nothing_and_do_not_stop_the_good(tmp_path):
    texts = ["block a1\nblock a2", "block a1\nblok b2", "", f"south: {'x' * 201}\ndraw", "block a1"]
    files = [tmp_path / f"{number}.txt" for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text)
    illegal, misspelt, empty, long, good = import_games(tmp_path, files)
    assert illegal.illegal and "line 2" in illegal.problem
    assert "line 2" in misspelt.problem and "block" in misspelt.problem
    assert "no actions" in empty.problem
    assert "at most 200" in long.problem
    assert [(summary.id, summary.state) for summary in MatchLog(tmp_path).matches()] == [(good.match, "left")]


@pytest.mark.parametrize("written", ["2020-03-04", "2020/03/04", "4 March 2020", "Mar 4, 2020", "2020-03-04 23:59"])
def test_an_imported_match_is_listed_under_its_date(tmp_path, written):
    add(tmp_path, "draw", date=written)
    day = date(2020, 3, 4)
    assert len(MatchLog(tmp_path).matches(Filter(since=day, until=day))) == 1
    assert MatchLog(tmp_path).matches(Filter(until=date(2020, 3, 3))) == []


def test_a_date_that_could_be_two_days_is_not_guessed(tmp_path):
    (tmp_path / "game.txt").write_text("date: 03/04/2020\ndraw")
    assert [done.undated for done in import_games(tmp_path, [tmp_path / "game.txt"])] == ["03/04/2020"]


def test_a_backup_taken_during_play_restores_matches_wars_and_photos(tmp_path):
    old, new, file = tmp_path / "old", tmp_path / "new", tmp_path / "backup.zip"
    war = MatchLog(old).start_war(("Ann", "Bo"), "best-of", 3)
    record(old, GAME, south="Ann", north="Bo", war=war.id).close()
    with closing(record(old, GAME, 20)) as writer:
        photo = writer.keep_photo(NOON, b"jpeg", CAP)
        assert back_up(old, file) == 2
    assert restore(new, file, CAP).merged.copied == 2
    assert list(MatchLog(new).each_match()) == list(MatchLog(old).each_match())
    assert (MatchLog(new).wars(), MatchLog(new).statistics()) == (MatchLog(old).wars(), MatchLog(old).statistics())
    assert MatchLog(new).photo(photo) == b"jpeg"


def test_restoring_adds_what_is_missing_and_removes_nothing(tmp_path):
    old, new, early, late = (tmp_path / name for name in ("old", "new", "early.zip", "late.zip"))
    add(new, "draw")
    with closing(record(old, GAME, 20)) as writer:
        back_up(old, early)
        play_on(writer, GAME)
        back_up(old, late)
    assert [restore(new, file, CAP).merged.copied for file in (early, late, early, late)] == [1, 1, 0, 0]
    assert sorted(summary.actions for summary in MatchLog(new).matches()) == [1, len(GAME.actions)]


def test_a_backup_restores_over_a_ruined_log(tmp_path):
    add(tmp_path, GAME)
    back_up(tmp_path, tmp_path / "backup.zip")
    (tmp_path / "matches.sqlite").write_bytes(b"ruined")
    restore(tmp_path, tmp_path / "backup.zip", CAP)
    assert MatchLog(tmp_path).match(1).game.actions == GAME.actions
    assert (tmp_path / "matches.damaged.sqlite").read_bytes() == b"ruined"


@pytest.fixture
def with_photos(tmp_path):
    """A data folder with three photos, and its backup."""
    with closing(record(tmp_path / "old", GAME, 5)) as writer:
        for number in range(3):
            writer.keep_photo(NOON, b"photo %d" % number, CAP)
    back_up(tmp_path / "old", tmp_path / "backup.zip")
    return tmp_path / "old", tmp_path / "backup.zip"


def test_a_restore_counts_the_photos_that_are_damaged_or_find_no_room(tmp_path, with_photos):
    _, backup = with_photos
    backup.write_bytes(backup.read_bytes().replace(b"photo 1", b"photo X"))
    restored = restore(tmp_path / "new", backup, 5000)
    assert (restored.photos, restored.photos_unreadable, restored.photos_without_room) == (3, 1, 1)
    assert [file.read_bytes() for file in (tmp_path / "new/photos").iterdir()] == [b"photo 2"]


@pytest.mark.parametrize("form", ["unzipped", "zipped again by a Mac", "the log's own file", "a zipped data folder"])
def test_a_backup_is_restored_with_its_photos_in_any_form_that_it_gets(tmp_path, with_photos, form):
    folder, backup = with_photos
    shutil.unpack_archive(backup, source := tmp_path / "stick/island-backup")
    if form == "the log's own file":
        source = folder / "matches.sqlite"
    elif form == "a zipped data folder":
        source = Path(shutil.make_archive(tmp_path / "data", "zip", tmp_path, "old"))
    elif form != "unzipped":
        (marks := tmp_path / "stick/__MACOSX/island-backup").mkdir(parents=True)
        (marks / "._matches.sqlite").write_bytes(b"\0\5\x16\7")
        source = Path(shutil.make_archive(tmp_path / "again", "zip", tmp_path / "stick"))
    assert restore(tmp_path / "new", source, CAP).merged.copied == 1
    assert len(list((tmp_path / "new/photos").iterdir())) == 3


@pytest.mark.parametrize("members", [["holiday.jpg"], ["matches.sqlite", "notes.txt"], []])
def test_a_backup_replaces_only_a_backup(with_photos, members):
    folder, backup = with_photos
    assert back_up(folder, backup) == 1
    with zipfile.ZipFile(backup, "w") as archive:
        for member in members:
            archive.writestr(member, "mine")
    before = backup.read_bytes()
    with pytest.raises(BadInput, match="is not a backup"):
        back_up(folder, backup)
    assert backup.read_bytes() == before


def test_a_full_disk_is_named_as_the_one_that_is_being_written(with_photos):
    folder, backup = with_photos
    with full_disk(), pytest.raises(BadInput, match=r"Cannot write the backup .*backup\.zip"):
        back_up(folder, backup)
    with full_disk(), pytest.raises(BadInput, match=r"Cannot unpack .*backup\.zip into"):
        restore(folder, backup, CAP)


@pytest.mark.parametrize("member", [None, "notes.txt", "matches.sqlite"])
def test_other_files_are_not_restored(tmp_path, member):
    file = tmp_path / "other.zip"
    file.write_bytes(b"not a zip")
    if member:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(member, "hello")
    with pytest.raises(BadInput, match="not a whole backup"):
        restore(tmp_path / "data", file, CAP)
    assert not (tmp_path / "data").exists()


def test_a_name_comes_back_from_a_workbook_exactly_and_as_text(tmp_path):
    names = [*AWKWARD_NAMES, "+44", "007", "TRUE", " spaced ", "'quoted", "{=1}", "http://a.example", "<r>&</r>"]
    for name in names:
        add(tmp_path, "draw", south=name)
    header, *rows = openpyxl.load_workbook(io.BytesIO(workbook(MatchLog(tmp_path).matches()[::-1]))).active.rows
    column = [cell.value for cell in header].index("south")
    assert [(row[column].value, row[column].data_type) for row in rows] == [(name, "s") for name in names]
