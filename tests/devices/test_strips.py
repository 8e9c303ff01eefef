import subprocess
import sys
import threading
from pathlib import Path
from pkgutil import resolve_name

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.devices.leds import Leds
from companion.devices.leds.output import open_strip
from companion.devices.leds.strip import Dimmer
from companion.errors import BadInput
from companion.led_drivers import LED_DRIVERS
from companion.settings import LedSettings
from tests.devices.fakes import Ws281x
from tests.devices.support import eventually

ORDERS = {"grb": b"GRB", "rgb": b"RGB", "brg": b"BRG", "rbg": b"RBG", "gbr": b"GBR", "bgr": b"BGR"}
LEVEL = st.integers(0, 255)


@pytest.mark.parametrize("driver", LED_DRIVERS, ids=lambda driver: driver.name)
def test_each_listed_driver_is_a_setting_and_has_a_strip(driver):
    assert LedSettings(driver=driver.name, wled_host="wled.invalid").driver == driver.name
    assert {"show", "close"} <= set(dir(resolve_name(f"companion.devices.leds.{driver.strip}")))


def test_gamma_comes_before_brightness():
    assert Dimmer(LedSettings(gamma=2, brightness=0.5)).frame([(255, 128, 0)]) == bytes([128, 32, 0])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(LEVEL, LEVEL, LEVEL), min_size=1, max_size=8), st.integers(1, 40), st.integers(350, 6000))
def test_no_frame_draws_more_than_the_cap(colours, repeats, cap):
    frame = Dimmer(LedSettings(brightness=1, gamma=1, max_milliamps=cap)).frame(colours * repeats)
    assert len(frame) / 3 + sum(frame) * 20 / 255 <= cap


def test_a_capped_frame_keeps_its_hue_and_uses_the_budget():
    frame = Dimmer(LedSettings(brightness=1, gamma=1, max_milliamps=2000)).frame([(240, 120, 0)] * 176)
    assert frame == bytes([88, 44, 0]) * 176


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("pin", [10, 13])
def test_ws281x_sends_the_colour_order(monkeypatch, order, pin):
    monkeypatch.setitem(sys.modules, "rpi_ws281x", library := Ws281x())
    strip = open_strip(LedSettings(driver="ws281x", count=2, colour_order=order, pin=pin), None)
    strip.show(b"RGB" * 2)
    strip.close()
    assert (library.wire, library.open_strips) == ([ORDERS[order] * 2], [])


@pytest.mark.parametrize(("code", "cure"), [(-3, "spi on a Pi 5"), (-5, "needs root"), (-13, "cannot open SPI")])
def test_a_ws281x_that_cannot_start_names_the_cure(monkeypatch, code, cure):
    monkeypatch.setitem(sys.modules, "rpi_ws281x", library := Ws281x(failure=code))
    with pytest.raises(BadInput, match=cure):
        open_strip(LedSettings(driver="ws281x"), None)
    assert library.open_strips == []


def test_a_ws281x_that_cannot_start_does_not_crash_the_program_as_it_ends():
    script = """
import sys
from companion.devices.leds.output import open_strip
from companion.settings import LedSettings
from tests.devices.fakes import Ws281x
sys.modules["rpi_ws281x"] = Ws281x(failure=-3)
open_strip(LedSettings(driver="ws281x"), None)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert "cannot start" in done.stderr and "segmentation fault" not in done.stderr


@pytest.mark.parametrize(("driver", "module"), [("ws281x", "rpi_ws281x"), ("spi", "spidev")])
def test_a_missing_library_names_its_extra(monkeypatch, driver, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(BadInput, match="extra"):
        open_strip(LedSettings(driver=driver), None)


@pytest.mark.parametrize("one", ["1100", "1110"])
@pytest.mark.parametrize("source_hertz", [250e6, 500e6, 200e6], ids=["Pi 3", "Pi 4", "Pi 5"])
def test_spi_sends_the_longest_strip_as_one_valid_waveform(spi, one, source_hertz):
    spi.source_hertz = source_hertz
    frame = (bytes(range(256)) * 4)[:960]
    open_strip(LedSettings(driver="spi", count=320, colour_order="rgb", spi_one=one), None).show(frame)
    assert spi.wire == [frame]


def test_spi_refuses_a_frame_that_would_be_split(spi):
    with pytest.raises(BadInput, match="one SPI transfer"):
        open_strip(LedSettings(driver="spi", count=320, spi_hertz=4_000_000), None)


def wled_settings(controller):
    return LedSettings(driver="wled", wled_host="127.0.0.1", wled_port=controller.getsockname()[1], brightness=1)


def test_wled_gets_whole_rgb_frames_numbered_1_to_15(wled):
    strip = open_strip(wled_settings(wled), None)
    for _ in range(15):
        strip.show(b"RGB" * 176)
    strip.close()
    packets = [wled.recv(2000) for _ in range(16)]
    assert packets[1] == bytes.fromhex("41 02 0B 01 00 00 00 00 02 10") + b"RGB" * 176
    assert [packet[1] for packet in packets] == [*range(1, 16), 1]


def test_an_unchanged_frame_is_sent_again_and_the_last_is_dark(wled):
    with Leds(wled_settings(wled)) as leds:
        leds.paint(lambda _: [(255, 0, 0)])
        for _ in range(2):
            eventually(lambda: wled.recv(2000)[10] == 255)
    eventually(lambda: wled.recv(2000)[10:] == bytes(528))


def test_a_wled_that_refuses_is_reported(wled):
    chosen = wled_settings(wled)
    wled.close()
    with Leds(chosen) as leds, pytest.raises(BadInput, match="Cannot reach WLED"):
        leds.require()


def test_a_strip_may_be_missing_at_first_then_come_go_and_return(spi):
    spi.missing = True
    with Leds(LedSettings(driver="spi", count=1, brightness=1)) as leds:
        leds.paint(lambda _: [(255, 0, 0)])
        assert "do_spi" in eventually(lambda: leds.state.problem)
        for _ in range(2):
            spi.wire.clear()
            spi.missing = False
            eventually(lambda: leds.state.working and spi.wire[-1:] == [b"\0\xff\0"])
            spi.missing = True
            eventually(lambda: leds.state.problem)
        spi.missing = False
        eventually(lambda: leds.state.working)
    assert (spi.wire[-1], spi.is_open) == (bytes(3), False)


def test_a_stuck_strip_holds_up_nobody_and_then_shows_only_the_newest(spi):
    stuck, freed, write = threading.Event(), threading.Event(), spi.writebytes2
    spi.writebytes2 = lambda data: (stuck.set(), freed.wait(20), write(data))
    with Leds(LedSettings(driver="spi", count=1, brightness=1, gamma=1)) as leds:
        stuck.wait(20)
        for level in range(1, 101):
            leds.paint(lambda _, level=level: [(0, 0, level)])
        assert not spi.wire
        freed.set()
        eventually(lambda: len(spi.wire) > 1)
    assert {frame[2] for frame in spi.wire} == {0, 100}
