"""Full disks and damaged files."""

import random
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest

from companion.errors import BadInput
from companion.game_file import read_game
from companion.matches import (
    LogUnavailable,
    MatchInfo,
    MatchLog,
    MatchWriter,
    back_up,
    import_games,
    repair_if_damaged,
    restore,
    safeguard,
    take_in_spares,
)
from companion.matches.writer import Patience
from companion.rules import parse_game
from tests.matches.games import NOON, add, contents, play_on, random_game, record, won

GAME = random_game(1)
PAGE = 4096
MATCHES = 12


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    for seed in range(MATCHES):
        record(folder, random_game(seed % 3), started=NOON + seed, title=f"no. {seed}", south="Ann").close()
    safeguard(folder)
    MatchLog(folder).rename_player("Ann", "Nia")
    return folder / "matches.sqlite"


@pytest.fixture
def data(tmp_path, whole):
    """A data folder, with its copies."""
    return shutil.copytree(whole.parent, tmp_path / "data")


@contextmanager
def full_disk():
    """No file may grow, as far as this process can tell."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("saved_first", [0, 10])
def test_a_full_disk_is_reported_and_the_log_catches_up_once_there_is_room(tmp_path, saved_first):
    with closing(record(tmp_path, GAME, saved_first)) as writer:
        with full_disk():
            play_on(writer, GAME, 20)
        assert "Free some space" in writer.problem
        assert sum(summary.actions for summary in MatchLog(tmp_path).matches()) == saved_first
        play_on(writer, GAME)
        assert writer.problem is None
    assert MatchLog(tmp_path).match(1).game.actions == GAME.actions
    assert [path.name for path in tmp_path.glob("*.sqlite")] == ["matches.sqlite"]


def test_the_log_can_be_read_on_a_full_disk(tmp_path, whole):
    shutil.copy(whole, tmp_path)
    with full_disk():
        listed = MatchLog(tmp_path).matches()
    assert len(listed) == MATCHES


DAMAGE = {
    "header": lambda data: bytes(100) + data[100:],
    "first page": lambda data: b"\xff" * PAGE + data[PAGE:],
    "cut short": lambda data: data[: -3 * PAGE],
    "a page of entries": lambda data: data[: -9 * PAGE] + bytes(PAGE) + data[-8 * PAGE :],
    "a letter in an entry": lambda data: data.replace(b'"roll 1"', b'"roll 2"', 1),
    "a letter in a name": lambda data: data.replace(b"Nia", b"Mia"),
    "a result": lambda data: data.replace(b"finishedsouth", b"finishednorth"),
    "not a database": lambda data: b"my shopping list",
    "empty": lambda data: b"",
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_play_goes_on_with_a_damaged_log_and_nothing_is_lost(data, whole, kind):
    (data / "matches.sqlite").write_bytes(DAMAGE[kind](whole.read_bytes()))
    with closing(record(data, GAME, title="new")) as writer:
        assert writer.problem is None
    repair = safeguard(data) or writer.repaired
    assert (repair.complete, repair.kept) == (True, data / "matches.damaged.sqlite")
    assert MatchLog(data).match(MATCHES + 1).game.actions == GAME.actions
    MatchLog(data).delete(MATCHES + 1)
    assert contents(data) == contents(whole.parent)


def test_a_log_that_has_gone_is_not_taken_for_an_empty_one(data, whole):
    (data / "matches.sqlite").unlink()
    with pytest.raises(LogUnavailable, match=r"is missing\. `island matches repair`"):
        MatchLog(data).matches()
    assert repair_if_damaged(data).copied == MATCHES
    assert contents(data) == contents(whole.parent)


def test_damage_never_reaches_the_copies(data, whole):
    copies = {file: file.read_bytes() for file in data.glob("copies/*.sqlite")}
    (data / "matches.sqlite").write_bytes(DAMAGE["a letter in an entry"](whole.read_bytes()))
    with pytest.raises(LogUnavailable, match="damaged"):
        MatchLog(data).rename_player("Nia", "Non")
    assert (len(copies), {file: file.read_bytes() for file in data.glob("copies/*.sqlite")}) == (2, copies)


def test_the_match_that_a_power_cut_leaves_with_a_ruined_log_comes_back_from_its_spare_copy(data, tmp_path):
    with closing(record(data, GAME, 20, south="Nia", north="Bo")) as writer:
        play_on(writer, GAME, 30)
        before, cut = contents(data), shutil.copytree(data, tmp_path / "cut")
    (cut / "matches.sqlite").write_bytes(b"ruined")
    (spare,) = cut.glob("island-unsaved-*")
    spare.write_text(spare.read_text() + 'roll 3\n# For the match log: {"entr')
    assert repair_if_damaged(cut).complete
    assert [(it.id, it.south, it.actions, it.state) for it in MatchLog(cut).matches(limit=1)] == [
        (13, "Nia", 30, "open")
    ]
    assert (contents(cut)[0][:-1], contents(cut)[0][-1][1]) == (before[0][:-1], before[0][-1][1])


def test_a_spare_copy_is_game_text_at_every_step_and_goes_once_a_copy_holds_it(tmp_path):
    with closing(record(tmp_path, GAME, 1, south="Ann")) as writer:
        for upto in (20, 25):
            play_on(writer, GAME, upto)
            assert read_game(writer.spare.path) == writer.game
            writer.played(NOON, 2, [], list(GAME.positions())[upto - 3])
            writer.save()
            assert read_game(writer.spare.path) == writer.game
    safeguard(tmp_path)
    assert not writer.spare.path.exists()
    assert restore(tmp_path / "other", tmp_path / "copies/copy-1.sqlite", 0).merged.copied == 1


def test_a_log_that_is_removed_in_mid_game_is_written_again(tmp_path):
    with closing(record(tmp_path, GAME, 10)) as writer:
        for file in tmp_path.glob("matches.sqlite*"):
            file.unlink()
        play_on(writer, GAME)
    assert MatchLog(tmp_path).match(1).game.actions == GAME.actions


def test_damage_in_mid_game_loses_nothing_of_that_game(tmp_path, whole):
    log = tmp_path / "matches.sqlite"
    shutil.copy(whole, log)
    with closing(record(tmp_path, GAME, 10)) as writer:
        damaged = bytes(log.stat().st_size - PAGE)
        log.write_bytes(damaged)
        play_on(writer, GAME)
    assert MatchLog(tmp_path).match(writer.id).game.actions == GAME.actions
    assert writer.repaired.kept.read_bytes() == damaged


@pytest.mark.parametrize("seed", range(8))
def test_scribbles_anywhere_in_a_log_with_no_copies_give_a_repair_that_invents_nothing(tmp_path, whole, seed):
    chance, data = random.Random(seed), bytearray(whole.read_bytes())
    for _ in range(6):
        place = chance.randrange(100, len(data) - 30)
        data[place : place + 30] = chance.randbytes(30)
    (tmp_path / "matches.sqlite").write_bytes(data)
    assert repair_if_damaged(tmp_path).kept.read_bytes() == data
    assert repair_if_damaged(tmp_path) is None
    originals = [random_game(seed).actions for seed in range(3)]
    for match in MatchLog(tmp_path).each_match():
        assert match.game.actions in originals


def test_a_changed_letter_that_sqlite_cannot_notice_is_damage_too(tmp_path):
    record(tmp_path, GAME, 30).close()
    log, block = tmp_path / "matches.sqlite", str(GAME.actions[5]).encode()
    log.write_bytes(log.read_bytes().replace(block, block[:6] + bytes([block[6] ^ 1]) + block[7:]))
    with pytest.raises(LogUnavailable, match="damaged"):
        MatchLog(tmp_path).match(1)


def test_reading_a_damaged_log_names_the_cure(tmp_path):
    (tmp_path / "matches.sqlite").write_bytes(b"x" * 5000)
    with pytest.raises(LogUnavailable, match="island matches repair"):
        MatchLog(tmp_path).matches()


def test_a_newer_format_is_refused_by_name_and_not_touched(tmp_path, whole):
    log = tmp_path / "matches.sqlite"
    shutil.copy(whole, log)
    with closing(sqlite3.connect(log)) as database:
        database.execute("PRAGMA user_version = 7")
    newer = log.read_bytes()
    with pytest.raises(BadInput, match="match log format 7"):
        repair_if_damaged(tmp_path)
    with closing(record(tmp_path, GAME, 3)) as writer:
        assert "format 7" in writer.problem
    assert (log.read_bytes(), list(tmp_path.glob("*.sqlite"))) == (newer, [log])


def test_a_repair_owns_up_to_every_match_that_it_loses_whichever_page_is_gone(tmp_path):
    for number in range(60):  # enough for the list of matches to take several pages
        add(tmp_path, "block a1\nblock c3\ndraw", title=f"no. {number}")
    data, before = (tmp_path / "matches.sqlite").read_bytes(), list(MatchLog(tmp_path).each_match())
    for start in range(0, len(data), PAGE):
        (folder := tmp_path / str(start)).mkdir()
        (folder / "matches.sqlite").write_bytes(data[:start] + bytes(PAGE) + data[start + PAGE :])
        copied, after = repair_if_damaged(folder), list(MatchLog(folder).each_match())
        assert copied.lost == len(before) - len(after) or copied.uncounted, start
        assert {str(match.entries) for match in after} <= {str(match.entries) for match in before}, start


def test_a_repair_that_cannot_count_its_losses_says_so(tmp_path, whole):
    (tmp_path / "matches.sqlite").write_bytes(whole.read_bytes()[:PAGE])
    assert repair_if_damaged(tmp_path).uncounted


def test_a_version_that_is_put_back_by_hand_under_a_running_table_is_kept_beside_its_match(tmp_path):
    record(ours := tmp_path / "ours", GAME, 20).close()
    with closing(MatchWriter.reopen(theirs := shutil.copytree(ours, tmp_path / "theirs"), 1)) as writer:
        writer.played(NOON, 1, [], list(GAME.positions())[18])
    with closing(MatchWriter.reopen(ours, 1)) as writer:
        play_on(writer, GAME, 25)
        shutil.copy(theirs / "matches.sqlite", ours)
        play_on(writer, GAME, 30)
    assert sorted(len(match.record) for match in MatchLog(ours).each_match()) == [19, 30]


def test_nothing_of_a_deleted_match_stays_in_any_file(tmp_path):
    log = MatchLog(tmp_path)
    war = log.start_war(("Gwenllian", "Bo"), "best-of", 3, "Secret war").id
    won(tmp_path, "Gwenllian", "Bo", title="Secret match", war=war), won(tmp_path, "Bo", "Cai")
    log.rename_player("Gwenllian", "Myfanwy")
    log.change_war(log.start_war(("Myfanwy", "Bo"), "best-of", 3).id, players=("Cai", "Bo"))
    log.delete_war(war)
    assert log.delete(1) == []
    held = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert [word for word in (b"Gwenllian", b"Myfanwy", b"Secret", b"Cai") if word in held] == [b"Cai"]


def test_a_repair_says_that_edits_may_be_lost_if_there_was_no_room_to_copy_them(data):
    (data / "reserve").unlink()
    (data / "reserve").symlink_to(data / "no such disk/reserve")
    MatchLog(data).rename_player("Nia", "Non")
    assert MatchLog(data).copies_are_behind()
    (data / "matches.sqlite").write_bytes(b"ruined")
    assert repair_if_damaged(data).uncounted


@pytest.mark.parametrize("how", ["the next start", "an import", "a backup"])
def test_battles_that_only_spare_copies_hold_come_in_as_they_were_played(tmp_path, how):
    war = MatchLog(tmp_path).start_war(("Ann", "Bo"), "battles", 1).id
    with closing(sqlite3.connect(tmp_path / "matches.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        for hours, text in enumerate(["resign north", "block a1\nblock c3\nresign south", "resign south"]):
            info = MatchInfo(south="Ann", north="Bo", war=war)
            with closing(MatchWriter(tmp_path, info, NOON - 3600 * hours, Patience(0, 0))) as writer:
                play_on(writer, parse_game(text))
    if how == "a backup":
        back_up(tmp_path, tmp_path / "backup.zip")
        restore(tmp_path / "new", tmp_path / "backup.zip", 0)
    elif how == "an import":
        list(import_games(tmp_path, sorted(tmp_path.glob("*.txt"), key=lambda file: file.name[-12:])))
    else:
        assert take_in_spares(tmp_path) == [1, 2, 3]
    log = MatchLog(tmp_path / "new" if how == "a backup" else tmp_path)
    assert ([match.actions for match in log.matches()], log.war(war).winner) == ([1, 3, 1], "Ann")


def test_copies_that_were_removed_are_made_again(data):
    shutil.rmtree(data / "copies")
    MatchLog(data).rename_player("Nia", "Non")
    assert [file.name for file in (data / "copies").iterdir()] == ["copy-1.sqlite"]
