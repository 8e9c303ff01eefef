import io
import json
import os
import re
import shlex
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.main import get_command

from companion.cli import main
from companion.cli.app import app
from companion.cli.replay import display_of_action
from companion.lights import lit
from companion.matches import MatchLog
from companion.rules import game_text, start
from tests.devices.fakes import Spidev
from tests.devices.support import eventually
from tests.devices.test_game_devices import squares_alight
from tests.matches.games import AWKWARD_NAMES, LOG_1, add, random_game, record, won

GAME = random_game(1)


@pytest.fixture
def island(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder of its own, and gives its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ISLAND_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("ISLAND_SETTINGS", str(tmp_path / "settings.toml"))
    (tmp_path / "settings.toml").touch()

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["island", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def data(tmp_path):
    add(tmp_path / "data", GAME, south="Ann", north="Bo", date="2026-01-02")
    add(tmp_path / "data", "block a1", south="Bo", north="Cai", date="2026-03-04")
    return tmp_path / "data"


def test_no_help_shows_a_python_type(island):
    def walk(command, words):
        yield words
        for name, each in getattr(command, "commands", {}).items():
            yield from walk(each, [*words, name])

    commands = list(walk(get_command(app), []))
    assert ["wars", "new"] in commands
    for words in commands:
        status, text = island(*words, "--help")
        assert (status, re.findall(r"<[a-z]\S*", text)) == (0, []), words


def test_an_empty_log_says_so_and_is_not_made(island, tmp_path):
    assert [island(command)[0] for command in ("matches", "wars", "stats")] == [0, 0, 0]
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        ("", [2, 1]),
        ("--limit 1", [2]),
        ("--player cai", [2]),
        ("--player bo --against ann", [1]),
        ("--variant Skirmish", [1]),
        ("--result unfinished", [2]),
        ("--since 2026-01-03", [2]),
        ("--until 2026-01-02", [1]),
        ("--war 99999999999999999999", []),
    ],
)
def test_filters(island, data, flags, ids):
    assert [match["id"] for match in json.loads(island("matches", "--json", *flags.split())[1].split("\n")[0])] == ids


@pytest.mark.parametrize("name", [*AWKWARD_NAMES, "\x1b[2Jwiped"])
def test_a_name_keeps_to_its_line_and_is_not_obeyed(island, data, name):
    assert island("matches", "rename", 1, "--south", name)[0] == 0
    visible = name.replace("\n", r"\n").replace("\x1b", r"\x1b")
    assert all(visible in island(*command)[1] for command in (["matches"], ["matches", "show", 1], ["stats"]))


def test_the_data_folder_may_be_named_before_or_after_a_subcommand(island, data, monkeypatch):
    monkeypatch.setenv("ISLAND_DATA_DIR", "elsewhere")
    assert island("matches", "--data-dir", data, "show", 1) == island("matches", "show", 1, "--data-dir", data)
    assert island("matches", "show", 1)[0] == 2


def test_deleting_needs_a_yes(island, data):
    assert island("matches", "delete", 1)[0] == 2
    assert island("matches", "delete", 1, "--yes")[0] == 0
    assert island("matches", "show", 1) == (2, "island: There is no match 1. `island matches` lists them.\n")


def test_a_war_from_start_to_finish(island, data):
    assert island("wars", "new", "Bo", "Ann", "--battles", 1)[0] == 0
    winner = "Ann" if GAME.final().result == "south" else "Bo"
    assert f"{winner} won" in island("wars", "add", 1, 1)[1]
    assert json.loads(island("wars", "--json")[1])[0]["battles"] == [1]
    assert island("wars", "new", "Bo", "Ann", "--battles", 1, "--points", 5)[0] == 2


def test_exported_games_check_and_come_back_once(island, data, tmp_path):
    assert island("export")[0] == 2
    assert island("export", "--out", "games")[0] == 0
    assert island("check", "games/match-00001.txt")[0] == 0
    assert island("import", "games")[1].count("already in the log") == 2
    assert island("import", "games", "--data-dir", "other")[1].count("imported as") == 2
    island("export", "--out", "all.csv")
    assert (tmp_path / "all.csv").read_text(encoding="utf-8-sig").startswith("id,started,")


def test_import_prints_the_names_that_it_read(island, tmp_path):
    (tmp_path / "game.txt").write_bytes("south: Siân\r\nblock a1\r\n".encode("cp1252"))
    for outcome in ("imported as", "already in the log as"):
        assert island("import", "game.txt") == (0, f"game.txt: {outcome} match 1 (south: Siân, north: no name)\n")


def test_import_tells_an_illegal_game_from_a_bad_file(island, tmp_path):
    (tmp_path / "illegal.txt").write_text("block a1\nblock a2")
    (tmp_path / "good.txt").write_text(game_text(GAME))
    assert [island("import", name)[0] for name in ("good.txt", "illegal.txt", "missing.txt")] == [0, 1, 2]


def test_nothing_is_written_over_the_log(island, data):
    log = data / "matches.sqlite"
    assert [island(*command)[0] for command in (["backup", log], ["export", 1, "--out", log])] == [2, 2]
    assert island("backup", "b.zip")[0] == 0
    assert "Copied 2 matches whole" in island("restore", "b.zip", "--data-dir", "other")[1]


def test_replay_shows_every_action(island, data):
    status, text = island("replay", 1)
    assert status == 0
    assert all(f"{number}/{len(GAME.actions)}  {action}:" in text for number, action in enumerate(GAME.actions, 1))


def test_replay_shows_each_step_on_the_leds_too(island, data, monkeypatch):
    positions = [start(GAME.options), *GAME.positions()]
    displays = list(map(display_of_action, positions, GAME.actions, positions[1:]))
    move = next(index for index, action in enumerate(GAME.actions) if action.verb == "move")
    assert (displays[move].cues["move"], displays[-1].result) == (
        list(GAME.actions[move].words[:2]),
        GAME.final().result,
    )

    def shows(display):
        seen = set()

        def all_of_it():  # a result's wave lights its squares in turn
            seen.update(now := squares_alight(spi))
            return now <= lit(display) <= seen

        eventually(all_of_it)

    def keys():
        for index, key in [(0, ""), (1, move + 1), (move, len(displays)), (-1, "q")]:
            shows(displays[index])
            yield f"{key}\n"

    monkeypatch.setitem(sys.modules, "spidev", spi := Spidev())
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True, readline=partial(next, keys())))
    assert island("replay", 1, "--leds", "spi", "--set", "leds.layout=serpentine")[0] == 0


def test_replay_steps_by_keys(island, data, monkeypatch):
    keys = io.StringIO("\n20\nb\nq\n")
    keys.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", keys)
    steps = [line.partition("/")[0] for line in island("replay", 1)[1].splitlines() if f"/{len(GAME.actions)} " in line]
    assert steps == ["1", "2", "20", "19"]


@pytest.mark.parametrize("chosen", ["--player Ann --out games", "1 --out games/"])
def test_a_folder_is_a_folder_for_one_match_too(island, data, tmp_path, chosen):
    assert island("export", *chosen.split())[0] == 0
    assert [file.name for file in (tmp_path / "games").iterdir()] == ["match-00001.txt"]


def test_a_file_name_is_not_made_a_folder(island, data, tmp_path):
    assert island("export", "--out", "all.ods")[0] == 2
    assert not (tmp_path / "all.ods").exists()
    assert island("export", 1, "--out", "final")[0] == 0
    assert (tmp_path / "final").is_file()


@pytest.mark.parametrize("command", ["import", "check"])
def test_other_exports_are_not_taken_for_game_text(island, data, tmp_path, command):
    island("export", "--out", "all.json")
    island("export", "--out", "all.csv")
    island("backup", "all.zip")
    (tmp_path / "one.json").write_text(island("matches", "show", 1, "--json")[1])
    for name in ("all.json", "all.csv", "all.zip", "one.json"):
        status, text = island(command, name)
        assert status == 2
        assert "island restore" in text


def test_matches_join_a_war_together_or_not_at_all(island, data):
    island("wars", "new", "Ann", "Bo")
    status, text = island("wars", "add", 1, 1, 2)
    assert status == 2
    assert "match 2 is not between 'Ann' and 'Bo'" in text
    assert json.loads(island("wars", "--json")[1])[0]["battles"] == []


def test_a_battle_may_be_added_again_and_is_not_moved_unannounced(island, data):
    island("wars", "new", "Ann", "Bo", "--battles", 1)
    island("wars", "new", "Ann", "Bo")
    assert island("wars", "add", 1, 1) == island("wars", "add", 1, 1)
    assert "Match 1 no longer counts in war 1." in island("wars", "add", 2, 1)[1]


def test_a_mistyped_data_folder_is_named(island):
    assert "No matches yet in typo." in island("matches", "--data-dir", "typo")[1]


def test_a_backup_destroys_neither_the_last_one_nor_another_file(island, data, tmp_path):
    assert [island("backup", "kept/")[0], island("backup", "kept")[0]] == [0, 0]
    assert len(list(tmp_path.glob("kept/island-backup-*.zip"))) == 2
    (tmp_path / "game.txt").write_text("block a1")
    assert island("backup", "game.txt")[0] == 2
    assert (tmp_path / "game.txt").read_text() == "block a1"
    assert [island("backup", "b.zip")[0], island("backup", "b.zip")[0]] == [0, 0]


def test_a_blank_name_is_listed_as_the_side(island, data):
    assert "South against Bo" in island("matches", "rename", 1, "--south", " ")[1]


@pytest.mark.parametrize("command", ["import", "backup", "export --out", "settings --write --settings"])
def test_a_name_that_the_system_refuses_is_explained(island, data, command):
    status, text = island(*command.split(), "x" * 300)
    assert status == 2
    assert "too long" in text


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_explained(data):
    command = [sys.executable, "-c", "from companion.cli import main; main()", "export", "1", "--data-dir", data]
    with Path("/dev/full").open("w") as full:
        buffered = os.environ | {"PYTHONUNBUFFERED": ""}
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=buffered, check=False)
    assert ended.returncode == 2
    assert ended.stderr == "island: Cannot write the output: No space left on device. Free some space.\n"


def test_players_are_listed_renamed_and_merged(island, data):
    assert island("players", "rename", "Cai", "Annie \x1b[2J") == (0, "Cai is now Annie \\x1b[2J.\n")
    assert island("players", "merge", "Annie \x1b[2J", "Ann")[0] == 2  # it asks first
    assert island("players", "merge", "Annie \x1b[2J", "Ann", "--yes")[0] == 0
    assert {player["name"]: player["played"] for player in json.loads(island("players", "--json")[1])} == {
        "Ann": 1,
        "Bo": 1,
    }


def test_a_war_is_mended(island, data):
    for command in (("new", "Ann", "Bo"), ("add", 1, 1), ("change", 1, "--battles", 1, "--name", "Cup")):
        status, said = island("wars", *command)
    assert (status, "won" in said, "Cup" in said) == (0, True, True)
    assert "level" in island("wars", "remove", 1, 1)[1]


def test_a_match_is_exported_as_a_page_and_matches_as_a_workbook(island, data, tmp_path):
    assert [island("export", *words)[0] for words in (("--out", "a.html"), ("--format", "xlsx"))] == [2, 2]
    assert [island("export", *words)[0] for words in ((1, "--out", "a.html"), ("--out", "a.xlsx"))] == [0, 0]
    assert [(tmp_path / name).read_bytes()[:2] for name in ("a.html", "a.xlsx")] == [b"<!", b"PK"]


def test_a_start_that_fails_leaves_the_open_match_and_the_events_as_they_were(island, tmp_path):
    record(tmp_path / "data", GAME, 5).close()
    (tmp_path / "events").write_text("earlier")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, said = island("play", "--new", "--no-camera", "--events", "events", "--port", taken.getsockname()[1])
    assert (status, "in use" in said, (tmp_path / "events").read_text()) == (2, True, "earlier")
    assert MatchLog(tmp_path / "data").match(1).summary.state == "open"


def advised(said):
    """Each command that a message offers, as its arguments."""
    return [shlex.split(command) for command in re.findall(r"`island (.*?)`(?=[. ]|$)", said, re.MULTILINE)]


@pytest.mark.parametrize("name", ["Ann", 'O\'Neil "Tank"', "$HOME"])
def test_a_restore_offers_the_commands_that_join_and_part_namesakes(island, tmp_path, name):
    won(tmp_path / "data", name, "Bo"), won(tmp_path / "other", name, "Cai")
    (join,) = advised(island("restore", "other")[1])
    assert island(*join, "--yes")[0] == 0
    assert [player.played for player in MatchLog(tmp_path / "data").players() if name in player.name] == [2]
    (part,) = advised(island("restore", "data", "--data-dir", "other")[1])
    assert island(*part, "--data-dir", "other") == (0, f"{name} is now {name} and {name} (2).\n")


def test_a_restore_says_what_is_in_the_bin_and_what_waits(island, data, tmp_path):
    record(data, GAME, 5).close()
    island("backup", "before.zip")
    island("matches", "delete", 1, "--yes")
    assert advised(island("restore", "before.zip")[1]) == [["matches", "recover", "4"]]
    assert "Match 3 is unfinished, so `island play` goes on" in island("restore", "before.zip", "--data-dir", "new")[1]
    won(tmp_path / "other", "Dai", "Eli")
    assert ["play", "--resume", "4"] in advised(island("restore", "before.zip", "--data-dir", "other")[1])


def test_a_deletion_names_the_old_files_that_still_hold_the_match(island, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/matches.sqlite").write_bytes(LOG_1.read_bytes())
    assert "matches.format-1.sqlite may still hold it" in island("matches", "delete", 1, "--yes")[1]
