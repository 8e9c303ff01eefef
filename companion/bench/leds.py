"""From a verdict to the write that lights it, through the real LED thread and the WLED driver."""

import socket
import time
from collections.abc import Callable
from statistics import median

from companion.bench.figure import Figure
from companion.devices.game_devices import GameDevices
from companion.lights import Display
from companion.rules.board import FILES
from companion.settings import LedSettings, Settings
from companion.sim.players import FPS

_LOOPBACK = "127.0.0.1"
_HEADER = 10  # bytes of a DDP packet before its colours


def led_figure() -> Figure:
    """Time a verdict's way to the strip, which a local socket stands for. LEDs 1 to 12 lie under rank 1."""
    with socket.socket(type=socket.SOCK_DGRAM) as strip:
        strip.bind((_LOOPBACK, 0))
        strip.settimeout(10)
        address = strip.getsockname()
        wled = LedSettings(driver="wled", layout="serpentine", wled_host=_LOOPBACK, wled_port=address[1])

        def frames_until_lit(led: int, send: Callable[[], object]) -> float:
            began = time.perf_counter()
            send()
            while not any(strip.recv(2048)[_HEADER + 3 * led :][:3]):
                pass
            return (time.perf_counter() - began) * FPS

        def light(led: int) -> float:
            return frames_until_lit(led, lambda: devices.display(Display({"move": [f"{FILES[led]}1"]})))

        bare = median(frames_until_lit(0, lambda: strip.sendto(b"\xff" * 538, address)) for _ in FILES)
        with GameDevices(Settings(leds=wled)) as devices:
            strip.recv(2048)  # the driver has started
            delay = median(map(light, range(len(FILES))))
    return Figure("led_write", "Verdict to LED write, median", delay, "frames", bare, "the bare write", most=1)
