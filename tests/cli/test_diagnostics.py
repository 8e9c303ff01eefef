import os
import subprocess
import sys
import zipfile
from pathlib import Path

ISLAND = Path(sys.executable).with_name("island")
PROFILE = Path(__file__).parents[1] / "vision/fixtures/format-1.profile"
SOURCE = "cam.invalid/user=ann&password=swordfish"  # with no scheme, so nothing is connected to


def run(folder, *command):
    home = {"XDG_CONFIG_HOME": str(folder), "ISLAND_DATA_DIR": str(folder)}
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | home, cwd=folder)
    return done.stdout + done.stderr


def test_a_fault_leaves_a_trail_and_no_output_holds_the_password(tmp_path):
    run(tmp_path, ISLAND, "settings", f"camera.source={SOURCE}")
    quiet = run(tmp_path, ISLAND, "play", "--headless", "--profile", PROFILE)
    assert quiet.count("\n") == 1
    shown = run(tmp_path, ISLAND, "settings", "--verbose") + run(tmp_path, ISLAND, "doctor", "--report", "report.zip")
    assert "DEBUG companion.files: Reading the settings file" in shown
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        assert "ERROR companion.cli: There is no camera or video file" in report.read("diagnostics.log").decode()
        reported = b"".join(map(report.read, report.namelist())).decode(errors="replace")
    assert "cam.invalid" in shown
    assert "swordfish" not in quiet + shown + reported


def test_the_file_stays_small_and_ends_with_a_crash(tmp_path):
    program = f"""
import logging, pathlib
from companion.cli.diagnostics import log_to_file, start_logging
start_logging(), log_to_file(pathlib.Path())
for _ in range(200):
    logging.getLogger("companion.table").info("words " * 1500)
raise RuntimeError("no answer from http://{SOURCE}")
"""
    said = run(tmp_path, sys.executable, "-c", program)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 1_000_000
    for text in (said, (tmp_path / "diagnostics.log").read_text()):
        assert text.endswith("RuntimeError: no answer from http://cam.invalid/...\n")
        assert "swordfish" not in text


def test_escape_codes_in_a_file_do_not_reach_the_terminal(tmp_path):
    (tmp_path / "game.txt").write_text("variant: \x1b[2Jmine\n" + "block e5\n" * 20)  # long enough to be text
    said = run(tmp_path, ISLAND, "check", "game.txt", "--verbose")
    assert ("\\x1b[2jmine" in said, "\x1b" in said) == (True, False)
