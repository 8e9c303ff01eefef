import socket
import sqlite3
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from calibration.calibrate import TeachingPhoto, calibrate
from companion.cli.app import app
from companion.doctor.devices import check_devices
from companion.settings import Settings, changed
from companion.sim import Renderer, lay, teach_photo
from companion.vision.profile import save_profile
from tests.devices.fakes import Gpio, Spidev
from tests.devices.lit_table import VIEWPOINT, profile
from tests.devices.support import eventually
from tests.matches.games import add, random_game


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "settings.toml").touch()
    save_profile(profile(), tmp_path / "table.profile")

    def run(*flags, scene=None, spoil=lambda picture: picture):
        picture = spoil(Renderer(VIEWPOINT).draw(scene or lay({"c2": "south-tank N"})))
        writer = cv2.VideoWriter("film.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, picture.shape[1::-1])
        writer.write(picture)
        writer.release()
        usual = "--settings settings.toml --profile table.profile --data-dir data --camera film.avi"
        result = CliRunner().invoke(app, ["doctor", *usual.split(), *flags], catch_exceptions=False)
        return result.exit_code, " ".join(result.stdout.split())

    return run


def test_a_sound_table_passes_and_nothing_is_changed(doctor, tmp_path):
    code, said = doctor()
    assert code == 0 and "1 hold a tile" in said and "FAIL" not in said and "warn" not in said
    assert not (tmp_path / "data").exists()


def test_a_table_whose_tiles_cannot_be_read_is_not_ready(doctor):
    code, said = doctor(scene=lay({"c2": "south-tank N", "e5": "coin", "h8": "coin"}))
    assert code == 1 and "FAIL picture Cannot read e5 h8" in said


def test_a_profile_that_calibration_warns_of_fails(doctor, tmp_path):
    renderer = Renderer(VIEWPOINT)
    empty, teaching_photo = (
        renderer.draw(lay({}, {"south": ("f", "....."), "north": ("j", ".....")})),
        teach_photo(renderer),
    )
    slid = renderer.draw(lay(teaching_photo.layout, {"south": ("f", "....."), "north": ("j", ".....")}))
    result = calibrate([TeachingPhoto(slid, teaching_photo.layout)], empty)
    save_profile(result.profile, tmp_path / "table.profile")
    code, said = doctor()
    assert result.warnings[0].code == "pad-slid"
    assert code == 1 and f"FAIL profile {result.warnings[0].text}" in said


def test_no_camera_fails_and_the_rest_is_still_tried(doctor):
    code, said = doctor("--camera", "97")
    assert code == 1 and "FAIL camera No picture comes from camera 97" in said and "ok storage" in said


def test_a_dark_picture_is_a_warning(doctor):
    code, said = doctor(scene=replace(lay({}), light=0.2))
    assert code == 0 and "warn picture The picture is too dark" in said and "is ready" not in said


def test_a_black_picture_fails(doctor):
    code, said = doctor(spoil=lambda picture: picture * 0)
    assert code == 1 and "Uncover the lens" in said and "ok picture" not in said


def test_a_blind_reading_fails_with_its_cause(doctor):
    def elsewhere(picture):
        return cv2.resize(np.random.default_rng(0).integers(0, 255, (30, 40, 3), np.uint8), picture.shape[1::-1])

    code, said = doctor(spoil=elsewhere)
    assert code == 1 and "the board is not in the picture" in said and "ok picture" not in said


@pytest.mark.parametrize(
    ("file", "part"), [("table.profile", "profile"), ("data/matches.sqlite", "storage"), ("data", "storage")]
)
def test_a_damaged_file_fails_its_part_and_is_left_alone(doctor, tmp_path, file, part):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_bytes(b"junk" * 999)
    code, said = doctor("--camera", "97")
    assert code == 1 and f"FAIL {part}" in said and (tmp_path / file).read_bytes() == b"junk" * 999


def test_each_missing_device_is_named(doctor):
    code, said = doctor("--leds", "pico", "--set", "pico.port=none", "--set", "pico.die-reader=on")
    assert code == 1 and said.endswith("To cure: LEDs, die reader.")


def test_the_leds_are_shown_the_wiring_check_and_left_dark(monkeypatch):
    monkeypatch.setitem(sys.modules, "spidev", spi := Spidev())
    settings = changed(Settings(), {"leds.driver": "spi", "leds.count": 142})
    findings = check_devices(settings, hands_on=False, sleep=lambda _: eventually(lambda: any(spi.wire[-1])))
    said = {finding.grade: finding.text for finding in findings if finding.part == "LEDs"}
    assert list(said) == ["-", "ok", "warn"] and said["warn"].startswith("No LED is under a12 b12")
    assert not any(spi.wire[-1])


def test_hands_on_names_the_button_that_is_not_wired(monkeypatch):
    monkeypatch.setitem(sys.modules, "RPi", SimpleNamespace(GPIO=(gpio := Gpio())))
    findings = check_devices(changed(Settings(), {"buttons.driver": "gpio"}), hands_on=True, patience=0)
    next(finding for finding in findings if "Press each" in finding.text)
    for grounded in ({5, 6, 16, 20}, set()):
        gpio.grounded, reads = grounded, gpio.reads
        eventually(lambda reads=reads: gpio.reads > reads + 30)
    assert next(findings).text.startswith("No press of no.")
    findings.close()


def test_the_report_holds_the_evidence_and_no_password(doctor, tmp_path):
    doctor("--report")
    (bundle,) = tmp_path.glob("island-report-*.zip")
    with zipfile.ZipFile(bundle) as report:
        assert report.namelist() == ["findings.txt", "system.txt", "settings.toml", "picture.jpg", "table.profile"]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/video?key=hunter2"
        assert doctor("--report", "mine.zip", "--camera", url)[0] == 1
    with zipfile.ZipFile(tmp_path / "mine.zip") as report:
        assert not any(b"hunter2" in report.read(name) for name in report.namelist())


def test_damage_that_a_listing_never_meets_is_found(doctor, tmp_path):
    add(tmp_path / "data", random_game(1))
    log = tmp_path / "data" / "matches.sqlite"
    with closing(sqlite3.connect(log)) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'entries'").fetchone()
    with log.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"x" * 4096)
    code, said = doctor()
    assert code == 1 and "FAIL storage" in said and "island matches repair" in said
