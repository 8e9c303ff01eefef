import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import pytest
from typer.testing import CliRunner

from companion.cli.app import app
from companion.sim import Die, lay
from companion.sim.scene import TRAY_CENTRE
from tests import tables
from tests.calibration.boxes import tipped
from tests.tables import TILES

TEACH = ["--empty", "empty.png", "--teach", "teach.png", "teach.txt"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seeing")
    game = tables.renderer().draw(lay(TILES))
    for name, picture in (("empty", tables.empty()), ("teach", tables.teaching_photo().picture), ("game", game)):
        cv2.imwrite(str(folder / f"{name}.png"), picture)
    (folder / "teach.txt").write_text(
        "".join(f"{square} {tile}\n" for square, tile in tables.teaching_photo().layout.items())
    )
    (folder / "bad.txt").write_text("a1 block\nz99 block\n")
    film = cv2.VideoWriter(str(folder / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, tables.OVERHEAD.size)
    for picture in [tables.empty()] * 5 + [game] * 5:
        film.write(picture)
    film.release()
    done = island(folder, "calibrate", "--out", "p", "--preview", "preview.png", *TEACH)
    assert (done.returncode, done.stderr) == (0, "")
    return folder


def island(folder, *arguments):
    command = [Path(sys.executable).with_name("island"), *arguments]
    return subprocess.run(command, cwd=folder, env={"HOME": str(folder)}, capture_output=True, text=True)


def test_calibrate_draws_what_it_understood(folder):
    assert cv2.imread(str(folder / "preview.png")).std() > 20


def test_read_prints_a_line_for_each_photo(folder):
    lines = map(json.loads, island(folder, "read", "--profile", "p", "game.png", "empty.png").stdout.splitlines())
    assert [(it["photo"], it["tiles"], it["unsure"]) for it in lines] == [
        ("game.png", TILES, []),
        ("empty.png", {}, []),
    ]


def test_watch_prints_a_line_each_time_the_view_settles(folder):
    lines = map(json.loads, island(folder, "watch", "--profile", "p", "--camera", "film.avi").stdout.splitlines())
    assert [(it["t"], it["clear"], it["tiles"]) for it in lines] == [(0.0, True, {}), (0.8, True, TILES)]


def test_read_and_watch_say_why_they_are_blind(folder, monkeypatch):
    monkeypatch.chdir(folder)
    cv2.imwrite("black.png", black := tables.empty() * 0)
    film = cv2.VideoWriter("black.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, tables.OVERHEAD.size)
    for _ in range(20):
        film.write(black)
    film.release()
    read = CliRunner().invoke(app, ["read", "--profile", "p", "black.png"])
    assert (read.exit_code, json.loads(read.stdout)["blind"]) == (0, "dark")
    assert read.stderr.startswith("black.png: The referee cannot see the table: the picture is black.")
    watch = CliRunner().invoke(app, ["watch", "--profile", "p", "--camera", "black.avi"])
    assert json.loads(watch.stdout.splitlines()[0])["blind"] == "dark"


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["calibrate", "--teach", "teach.png"], "takes two values"),
        (["calibrate", "--forget", "--out", "."], "Is a directory"),
        (["calibrate"], "nothing to learn from"),
        (["calibrate", "--box", "game.png", *TEACH], "only one of them"),
        (["calibrate", "--empty", "empty.png", "--box", "game.png"], "shows 10 tiles, and a box has 30"),
        (["calibrate", "--teach", "teach.png", "bad.txt"], "bad.txt: line 2"),
        (["calibrate", "--teach", "teach.txt", "teach.png"], "not a whole picture"),
        (["calibrate", "--corners", "1,2 3,4", *TEACH], "not four points"),
        (["calibrate", "--out", "teach.png", *TEACH], "would be overwritten"),
        (["calibrate", "--die-face", "7", "game.png", *TEACH], "not a face"),
        (["read", "game.png"], "Make one with `island calibrate`"),
        (["watch", "--profile", "p", "--camera", "nowhere.mp4"], "nowhere.mp4"),
    ],
)
def test_bad_input_gets_one_clear_line_and_exit_2(folder, arguments, complaint):
    done = island(folder, *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert complaint in done.stderr


def test_a_misspelt_label_is_pointed_out(folder):
    (folder / "typo.txt").write_text((folder / "teach.txt").read_text().replace("south-tank", "south-tnak"))
    done = island(folder, "calibrate", "--out", "typo", *TEACH[:-1], "typo.txt")
    assert done.returncode == 0
    assert "also needs south-tank" in done.stderr
    assert "no tile called south-tnak" in done.stderr


def test_a_die_face_taught_to_calibrate_is_read_as_taught(folder):
    ((x, y),) = tables.OVERHEAD.to_picture([TRAY_CENTRE]).astype(int)
    for name, angle in (("face", 20), ("throw", 65)):
        picture = tables.renderer().draw(replace(lay({}), die=Die(5, angle=angle)))
        cv2.imwrite(str(folder / f"{name}.png"), picture[y - 60 : y + 60, x - 60 : x + 60])
    assert island(folder, "calibrate", "--out", "odd", "--die-face", "0", "face.png", *TEACH).returncode == 0
    assert json.loads(island(folder, "read-die", "--profile", "odd", "throw.png").stdout)["face"] == 0


def test_a_box_is_taught_and_a_slip_made_alike_in_both_armies_does_not_replace_it(folder):
    for name, scene in zip(("front", "back"), tipped(0).scenes(), strict=True):
        cv2.imwrite(str(folder / f"{name}.png"), tables.renderer().draw(scene))
    box = ["calibrate", "--out", "box", "--empty", "empty.png", "--box", "front.png"]
    assert island(folder, *box, "--box", "back.png").stderr == ""
    assert json.loads(island(folder, "read", "--profile", "box", "game.png").stdout)["tiles"] == TILES

    saved, text = (folder / "box").read_bytes(), (folder / "teach.txt").read_text()
    (folder / "swapped.txt").write_text(text.replace("jeep", "x").replace("tank", "jeep").replace("x", "tank"))
    swapped = ["calibrate", "--out", "box", *TEACH[:-1], "swapped.txt"]
    for arguments, complaint in ((swapped, "but the profile in use reads it as"), (box, "not taught block-live")):
        done = island(folder, *arguments)
        assert (done.returncode, (folder / "box").read_bytes()) == (2, saved) and complaint in done.stderr
    (folder / "box.learnt").write_text("")
    assert island(folder, *swapped, "--force").returncode == 0
    assert (folder / "box").read_bytes() != saved and not (folder / "box.learnt").exists()


def test_play_needs_no_profile_for_our_printed_set(tmp_path):
    film = cv2.VideoWriter(str(tmp_path / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, tables.OVERHEAD.size)
    for tiles in [{}] * 10 + [{"e5": "block"}] * 15 + [{"e5": "block", "g8": "block"}] * 15:
        film.write(tables.renderer().draw(lay(tiles)))
    film.release()
    done = island(tmp_path, "play", "--headless", "--camera", "film.avi", "--export", "game.txt")
    assert done.returncode == 0 and "block e5\nblock g8" in (tmp_path / "game.txt").read_text()
    assert not list(tmp_path.rglob("table.profile"))  # a video may be of somebody else's table


def test_one_photo_of_our_board_makes_a_profile_but_replaces_none_unasked(folder):
    assert island(folder, "calibrate", "--out", "printed", "--empty", "empty.png").returncode == 0
    assert json.loads(island(folder, "read", "--profile", "printed", "game.png").stdout)["tiles"] == TILES
    assert "would be replaced" in island(folder, "calibrate", "--out", "p", "--empty", "empty.png").stderr


def test_forget_deletes_only_what_play_has_taught(folder):
    (folder / "p.learnt").write_text("")
    assert [island(folder, "calibrate", "--out", "p", "--forget").stdout[:6] for _ in "12"] == ["Forgot", "Play h"]
    assert (folder / "p").exists()
