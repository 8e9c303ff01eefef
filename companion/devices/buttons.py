"""Push buttons, on a Pi's pins or the Pico's: from debounced counts to presses."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from companion.devices.permission import join_group
from companion.devices.worker import Worker
from companion.errors import BadInput
from firmware.debounce import SAMPLE_MS, Button

LONG_PRESS_SECONDS = 3.0  # too long to happen by accident


class Presses:
    """Names each press as it ends, or as "hold undo" and the like once it has become a long one."""

    def __init__(self, pressed: Callable[[str], None]) -> None:
        self._pressed = pressed
        self._counts: dict[str, int] = {}
        self._down_since: dict[str, float] = {}

    def update(self, counts: Mapping[str, int], t: float, *, first: bool = False) -> None:
        """Take each button's count of presses plus releases, a byte. The `first` of a connection gives no press."""
        if first:
            self._counts, self._down_since = dict(counts), {}
        for button, count in counts.items():
            while self._counts.setdefault(button, 0) != count:
                self._counts[button] = (self._counts[button] + 1) % 256
                if self._counts[button] % 2:
                    self._down_since[button] = t
                elif self._down_since.pop(button, None) is not None:
                    self._pressed(button)
            if t - self._down_since.get(button, t) >= LONG_PRESS_SECONDS:
                del self._down_since[button]
                self._pressed(f"hold {button}")


class GpioButtons(Worker):
    """Polls buttons on a Pi's pins, through RPi.GPIO or rpi-lgpio. Edge detection fails on current kernels."""

    def __init__(self, pins: Mapping[str, int], presses: Presses) -> None:
        super().__init__("buttons")
        self._pins = pins
        self._presses = presses

    def _serve(self) -> None:
        gpio = _open_pins(list(self._pins.values()))
        try:
            buttons = {name: Button(not gpio.input(pin)) for name, pin in self._pins.items()}
            first = True
            while not self._closing.is_set():
                for name, button in buttons.items():
                    button.sample(not gpio.input(self._pins[name]))
                self._presses.update({name: b.changes for name, b in buttons.items()}, time.monotonic(), first=first)
                first = False
                self._works()
                self._rest(SAMPLE_MS / 1000)
        finally:
            gpio.cleanup(list(self._pins.values()))


def _open_pins(pins: list[int]) -> Any:
    try:
        from RPi import GPIO
    except ImportError:
        raise BadInput("GPIO buttons need Island's `pi` extra, or `pi5` on a Pi 5. Install it.") from None
    except RuntimeError as error:
        raise BadInput(f"GPIO buttons need a Raspberry Pi ({error}). Elsewhere, set buttons.driver = pico.") from None
    try:
        GPIO.setmode(GPIO.BCM)
        for pin in pins:
            GPIO.setup(pin, GPIO.IN, pull_up_down=GPIO.PUD_UP)
    except Exception as error:  # rpi-lgpio raises its own kind
        cure = (
            "On a Pi 5, uninstall RPi.GPIO and install Island's `pi5` extra."
            if "SOC peripheral" in str(error)
            else f"{join_group('gpio')} If that does not help, stop other programs that use these pins."
        )
        raise BadInput(f"Cannot open the buttons' pins ({error}). {cure}") from None
    return GPIO
