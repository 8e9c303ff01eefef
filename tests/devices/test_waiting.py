import threading
from types import SimpleNamespace

import pytest

from companion.devices.leds import stated_wiring
from companion.devices.waiting import HOTSPOT, AddressCaller, WaitingLights, spoken_address
from companion.lights import WAITING, lit
from companion.network.addresses import local_name, short_name
from companion.rules.board import PLACE
from companion.settings import LedSettings, Settings, changed
from companion.wizard.host import Host
from tests.devices.support import eventually, stand_in

SETTINGS = Settings(leds=LedSettings(driver="spi"))
SQUARES = {cell: square for square, cell in PLACE.items()}


def alight(spi):
    frame = spi.wire[-1] if spi.wire else b""
    return {SQUARES[cell] for led, cell in enumerate(stated_wiring(SETTINGS.leds)) if any(frame[3 * led : 3 * led + 3])}


def test_the_leds_show_what_is_missing_and_go_dark_for_the_photos(spi):
    now = SimpleNamespace(wanted=True, seeing=False, address=local_name())
    with WaitingLights(SETTINGS, lambda: now.wanted, lambda: now.seeing, lambda: now.address):
        eventually(lambda: alight(spi) == lit(WAITING["network"]))
        now.address = HOTSPOT
        eventually(lambda: alight(spi) == lit(WAITING["camera"]))
        now.seeing = True
        eventually(lambda: alight(spi) == {"f6", "g6", "f7", "g7"})
        now.wanted = False
        eventually(lambda: not spi.is_open)
        assert not alight(spi)
        now.wanted = True
        eventually(lambda: alight(spi))
    assert not alight(spi) and len({lit(display) for display in WAITING.values()}) == 3


def test_a_first_boot_lights_the_table_before_anyone_opens_the_page(spi, tmp_path):
    settings, seen = changed(SETTINGS, {"camera.source": str(tmp_path / "no camera")}), []
    host = Host(settings, settings_file=tmp_path / "settings", profile_file=tmp_path / "profile", data_dir=tmp_path)

    def watch(wizard):
        try:
            seen.append(eventually(lambda: alight(spi)))
        finally:
            wizard.skip()

    def show(context):
        if seen or not hasattr(context, "skip"):
            raise KeyboardInterrupt
        threading.Thread(target=watch, args=[context]).start()

    with pytest.raises(KeyboardInterrupt):
        host.run(show)
    assert seen[0] in (lit(WAITING["camera"]), lit(WAITING["network"]))


def test_the_address_is_spoken_once_and_again_when_it_changes(tmp_path, monkeypatch):
    stand_in(tmp_path, "espeak-ng", f"print(open(sys.argv[-3]).read(), file=open('{tmp_path}/said', 'a'))")
    stand_in(tmp_path, "paplay", "")
    monkeypatch.setenv("PATH", str(tmp_path))
    (said := tmp_path / "said").touch()
    addresses = iter([local_name(), local_name(), "192.168.1.23"])
    with AddressCaller(Settings(), 8012, lambda: next(addresses, "192.168.1.23")):
        eventually(lambda: "192" in said.read_text())
    assert said.read_text().splitlines()[1:] == [
        "The table is on, and is looking for a network.",
        f"The table's page is at {short_name()} dot local, port 8 0 1 2. Its address is 192 dot 168 dot 1 dot 23.",
    ]


def test_on_its_hotspot_it_says_which_wifi_to_join():
    assert spoken_address(HOTSPOT, 8012, "en").startswith("Join the table's own Wi-Fi")
