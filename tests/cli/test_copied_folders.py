"""Folders as they come from a Mac or from Windows, with all that those systems leave in them."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import companion
from companion.cli.app import app
from companion.matches import MatchLog

APPLE_DOUBLE = b"\0\5\x16\7\0\2\0\0Mac OS X        ".ljust(4096, b"\xff")


@pytest.fixture
def stick(tmp_path):
    for folder in ("stick/old.txt", "stick/__MACOSX", "stick/.Trashes"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("._final.txt", ".DS_Store", "__MACOSX/._final.txt", "~$final.txt", "Thumbs.db"):
        (tmp_path / "stick" / name).write_bytes(APPLE_DOUBLE)
    (tmp_path / "stick/final.txt").write_text("south: Ann\nblock a1\n")
    (tmp_path / "stick/Sia\u0302n.TXT").write_text("south: Bo\nblock b2\n")
    return tmp_path / "stick"


def imported(folder, *paths):
    """The outcome of `island import`, and south's name in each match that the log then holds."""
    result = CliRunner().invoke(app, ["import", *map(str, paths), "--data-dir", str(folder)])
    return result, sorted(match.south for match in MatchLog(folder).matches())


@pytest.mark.parametrize("names", [["."], ["__MACOSX", "final.txt", "Sia\u0302n.TXT"]])
def test_only_the_games_are_imported(tmp_path, stick, names):
    result, souths = imported(tmp_path / "data", *(stick / name for name in names))
    assert (result.exit_code, souths) == (0, ["Ann", "Bo"])


def test_a_game_that_textedit_saved_as_rich_text_is_named(tmp_path, stick):
    (stick / "semi.rtf").write_text("{\\rtf1\\ansi block c3}")
    result, souths = imported(tmp_path / "data", stick)
    assert (result.exit_code, souths) == (2, ["Ann", "Bo"])
    assert "semi.rtf is rich text" in result.output


def test_a_folder_of_clutter_alone_holds_no_games(tmp_path, stick):
    result = CliRunner().invoke(app, ["import", str(stick / "__MACOSX"), "--data-dir", str(tmp_path / "data")])
    assert "holds no .txt files" in str(result.exception)


def test_island_itself_still_speaks_when_copied_from_a_mac(tmp_path):
    copy = shutil.copytree(Path(companion.__file__).parent, tmp_path / "companion")
    (copy / "words/en/._rules.toml").write_bytes(APPLE_DOUBLE)
    program = "from companion.words import catalogue; print(catalogue('en')['kind.tank'])"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True) == "tank\n"
