import json
import stat
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from companion.cli.app import app
from companion.errors import BadInput
from companion.web import load_keys


def link(folder, *flags):
    (folder / "settings.toml").touch()
    result = CliRunner().invoke(app, ["link", f"--data-dir={folder}", f"--settings={folder}/settings.toml", *flags])
    assert result.exit_code == 0, result.output
    return result.stdout


def scanned(output):
    """What a phone reads from the block characters, on a terminal that writes light on dark."""
    halves = {" ": (0, 0), "▀": (255, 0), "▄": (0, 255), "█": (255, 255)}
    lines = [line for line in output.splitlines() if line and set(line) <= halves.keys()]
    picture = np.array([[halves[sign][half] for sign in line] for line in lines for half in (0, 1)], np.uint8)
    picture = np.pad(picture[:-1], 4, constant_values=255).repeat(8, 0).repeat(8, 1)
    return cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0]


def test_the_qr_code_holds_the_players_token_which_lasts_until_renewed(tmp_path):
    first = link(tmp_path)
    keys = load_keys(tmp_path)
    assert scanned(first).endswith(f":8012/?token={keys.player}")
    assert f"/?watch={keys.spectator}" in first
    assert link(tmp_path) == first
    renewed = link(tmp_path, "--renew")
    assert keys.player not in renewed and keys.spectator not in renewed


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_its_owner_can_read_the_key_file(tmp_path):
    load_keys(tmp_path)
    assert stat.S_IMODE((tmp_path / "page-keys.json").stat().st_mode) == 0o600


@pytest.mark.parametrize("text", ["", "[]", json.dumps({"format": 1, "player": "", "spectator": ""}), '{"format": 1}'])
def test_damaged_keys_are_refused_with_the_cure(tmp_path, text):
    (tmp_path / "page-keys.json").write_text(text)
    with pytest.raises(BadInput, match="island link --renew"):
        load_keys(tmp_path)


def test_a_flag_before_a_command_is_not_ignored(tmp_path):
    result = CliRunner().invoke(app, [f"--data-dir={tmp_path}", "matches"])
    assert "Put it after" in str(result.exception)


def test_the_cameras_code_holds_a_token_of_its_own_which_lasts_until_renewed(tmp_path):
    first = link(tmp_path, "--phone")
    token = (tmp_path / "phone-keys" / "token").read_text()
    assert scanned(first).startswith("https://") and scanned(first).endswith(f":8013/?token={token}")
    assert "Show Details" in first and token not in link(tmp_path, "--renew")
    assert link(tmp_path, "--phone") == first
    assert token not in link(tmp_path, "--phone", "--renew")


def test_keys_of_format_1_open_and_later_ones_are_refused(tmp_path):
    saved = Path(__file__).with_name("page-keys-format-1.json").read_text()
    (tmp_path / "page-keys.json").write_text(saved)
    assert load_keys(tmp_path).player == "players-token-for-a-test"
    (tmp_path / "page-keys.json").write_text(saved.replace("1", "2"))
    with pytest.raises(BadInput, match=r"format 2.*reads 1\. Update"):
        load_keys(tmp_path)
