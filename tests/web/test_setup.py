"""The wizard's side paths, through its routes. The browser tests walk its main one."""

import sys
import threading

import pytest

from calibration.led_map import load_led_map
from companion.matches import MatchLog
from companion.settings import Settings, changed, load_settings
from companion.vision.profile import load_profile, save_profile
from companion.web.context import PageContext
from companion.wizard import Wizard
from companion.wizard.cameras import cameras
from companion.wizard.host import Host
from tests.web.webcam import BACK, FRONT, PADS, TILES, VIEWPOINT, glowing, moved

STRIP = [(file, rank) for file in (3, 4) for rank in range(12)]  # not wired as the settings expect


@pytest.fixture
def owner(tmp_path, webcam, wled, visitors):
    wled.settimeout(30)
    webcam.use_retail_board()
    flags = {"camera.source": webcam.address, "leds.wled-port": wled.getsockname()[1], "leds.map": f"{tmp_path}/leds"}
    flags["leds.count"] = 24
    wizard = Wizard(changed(Settings(), flags), tmp_path / "settings.toml", tmp_path / "profile", None)
    loop = threading.Thread(target=wizard.run)
    loop.start()
    yield visitors(PageContext(MatchLog(tmp_path), wizard=wizard))[0]
    wizard.stop()
    loop.join()


def refusal(owner, path, **body):
    response = owner.post(path, json=body)
    assert response.status_code == 409, response.text
    return response.json()["detail"]


def show(owner, webcam, tiles, **options):
    """Lay the table, and wait until the wizard's camera has caught up."""
    before = owner.get("/picture").content
    webcam.show(tiles, **options)
    owner.until("setup", lambda _: owner.get("/picture").content != before)


@pytest.mark.slow
def test_the_wizard_refuses_what_cannot_work_and_saves_only_at_the_end(owner, webcam, wled, tmp_path):
    assert "not a camera" in refusal(owner, "/setup/camera", source=str(tmp_path / "film.mp4"))
    assert "another step" in refusal(owner, "/setup/finish")
    assert "another step" in refusal(owner, "/setup/step", step="leds")
    assert "wizard" in refusal(owner, "/undo")
    assert owner.delete("/setup").status_code == 409
    owner.do("/setup/camera", source=webcam.address.capitalize() + "?2")
    owner.until("setup", lambda setup: setup["seeing"])
    owner.do("/setup/step", step="aim")
    owner.do("/setup/empty")
    assert "no two sides cross" in refusal(owner, "/setup/corners", corners=VIEWPOINT.corners[[0, 2, 1, 3]].tolist())
    owner.do("/setup/corners", corners=(VIEWPOINT.corners + 3).tolist())
    owner.do("/setup/tray", corners=None)
    assert "shows 0 tiles, and a box has 30" in refusal(owner, "/setup/tiles")

    show(owner, webcam, FRONT)
    owner.do("/setup/tiles")
    assert "Turn every tile over" in refusal(owner, "/setup/tiles")
    show(owner, webcam, BACK, numerals=BACK)
    owner.do("/setup/tiles")
    owner.until("setup", lambda setup: setup["tiles"] == BACK)
    webcam.show(BACK | {"e5": "coin"}, numerals=BACK)
    owner.until("setup", lambda setup: setup["unsure"] == ["e5"])
    owner.do("/setup/correction", square="e5", tile="block")
    owner.do("/setup/step", step="leds")

    owner.do("/setup/leds", driver="wled", host="127.0.0.1")
    while not any(frame := wled.recv(2000)[10:]):
        pass
    first, last = frame[:3], frame[-3:]  # a serpentine strip has them under a1 and a2
    assert (first.index(max(first)), last.index(max(last))) == (2, 1)
    assert not list(tmp_path.iterdir())

    webcam.show({})
    with glowing(wled, webcam, STRIP):
        owner.do("/setup/leds/find")
        leds = owner.until("setup", lambda setup: setup["leds"]["found"] or setup["advice"])["leds"]
    assert leds["found"] == 24
    assert load_led_map(tmp_path / "leds")[:24] == tuple(STRIP)
    owner.do("/setup/finish")
    assert load_profile(tmp_path / "profile").looks[-1].corrects == "e5"
    assert load_settings(tmp_path / "settings.toml").leds.driver == "wled"


@pytest.mark.slow
def test_a_battle_waits_for_the_wizard_and_goes_on_once_its_tiles_are_back(tmp_path, webcam, profile, visitors):
    save_profile(profile, saved := tmp_path / "profile")
    settings, before = changed(Settings(), {"camera.source": webcam.address}), saved.read_bytes()
    host = Host(settings, settings_file=tmp_path / "settings.toml", profile_file=saved, data_dir=tmp_path)
    context = PageContext(MatchLog(tmp_path), set_up_again=host.set_up_again)
    owner, loop = visitors(context)[0], threading.Thread(target=host.run, args=(context.show,), daemon=True)
    webcam.show(TILES, PADS)
    loop.start()
    owner.until("game", lambda game: game["step"] == "roll")
    owner.do("/setup")
    assert owner.until("setup", lambda setup: setup["seeing"])["battle"]
    show(owner, webcam, {})
    for path, body in (("step", {"step": "aim"}), ("empty", {}), ("tray", {"corners": None})):
        owner.do(f"/setup/{path}", **body)
    for tiles, numerals in ((FRONT, ()), (BACK, BACK)):
        show(owner, webcam, tiles, numerals=numerals)
        owner.do("/setup/tiles")
    assert saved.read_bytes() == before
    owner.do("/setup/finish")
    owner.until("game", lambda game: "a4" in game["cues"]["lift"])
    webcam.show({})
    owner.until("game", lambda game: not game["cues"]["lift"])
    webcam.show(TILES, PADS)
    owner.until("game", lambda game: not game["cues"]["belongs"])
    webcam.show(moved("c2", "c5"), PADS)
    owner.until("game", lambda game: game["tiles"] == moved("c2", "c5"))
    context.table.stop()
    loop.join()
    assert len(MatchLog(tmp_path).matches()) == 1 and saved.read_bytes() != before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems offer numbers only")
def test_each_webcam_is_offered_once_and_a_pis_codecs_are_not(tmp_path):
    (listed := tmp_path / "class").mkdir()
    for number, (bus, index, name) in enumerate([("usb1", 0, "C920"), ("usb1", 1, "C920"), ("platform", 0, "codec")]):
        (device := tmp_path / bus / f"video{number}").mkdir(parents=True)
        (device / "index").write_text(f"{index}\n")
        (device / "name").write_text(f"{name}\n")
        (listed / device.name).symlink_to(device)
    assert {source: name for source, name in cameras(listed).items() if source != "pi"} == {
        "0": "C920",
        "phone": "Phone",
    }
