"""Checks of the LEDs, the buttons, the die reader and the sound."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from companion.devices.device_set import DeviceSet
from companion.devices.leds import Canvas, wiring
from companion.doctor.finding import Finding
from companion.errors import BadInput
from companion.lights import WIRING_CHECK_SECONDS
from companion.message import Message
from companion.rules.board import PLACE
from companion.settings import Settings
from companion.words import say
from firmware.protocol import BUTTONS

PATIENCE_SECONDS = 20.0  # time to press every button
SOUND_SECONDS = 2.5  # for the sample to end before the next check

Sleep = Callable[[float], None]


def check_devices(
    settings: Settings, hands_on: bool, patience: float = PATIENCE_SECONDS, sleep: Sleep = time.sleep
) -> Iterator[Finding]:
    """`patience` is the seconds to wait for the owner's hands, and `sleep` lets a show or a sound run its course."""
    with DeviceSet(settings) as device_set:
        for worker in device_set.workers:
            with suppress(BadInput):  # reported below, part by part
                worker.require()
        yield from _check_leds(settings, device_set, sleep)
        yield from _check_buttons(settings, device_set, hands_on, patience)
        yield from _check_die_reader(settings, device_set, hands_on, patience)
        yield from _check_sound(settings, device_set, sleep)


def _failure(device_set: DeviceSet, part: str, *devices: str) -> Finding | None:
    broken = next((state for state in device_set.states if state.name in devices and not state.working), None)
    return Finding("FAIL", part, broken.problem or "No answer. Check the cable and the power.") if broken else None


def _check_leds(settings: Settings, device_set: DeviceSet, sleep: Sleep) -> Iterator[Finding]:
    leds = settings.leds
    if device_set.leds is None:
        yield Finding("-", "LEDs", "None are set up (leds.driver).")
        return
    device = "pico" if leds.driver == "pico" else "leds"
    try:
        cells = wiring(leds)[: leds.count]
    except BadInput as error:
        yield Finding("FAIL", "LEDs", str(error))
        return
    if not _failure(device_set, "LEDs", device):
        yield Finding(
            "-", "LEDs", "Watch: red, green, blue, then a line from south to north and one from west to east."
        )
        (canvas := Canvas(cells)).begin_wiring_check(time.monotonic())
        device_set.leds.paint(canvas.paint)
        sleep(WIRING_CHECK_SECONDS)
    yield _failure(device_set, "LEDs", device) or Finding(
        "ok",
        "LEDs",
        f"Frames for {leds.count} LEDs went out through {leds.driver}. LEDs cannot answer, so if you saw anything "
        "else, run `island calibrate-leds`.",
    )
    if unlit := [square for square, cell in PLACE.items() if cell not in cells]:
        yield Finding("warn", "LEDs", f"No LED is under {' '.join(unlit)}. Check leds.count and the LED map.")


def _check_buttons(settings: Settings, device_set: DeviceSet, hands_on: bool, patience: float) -> Iterator[Finding]:
    driver = settings.buttons.driver
    if driver == "none":
        yield Finding("-", "buttons", "None are set up (buttons.driver).")
    elif failure := _failure(device_set, "buttons", "pico" if driver == "pico" else "buttons"):
        yield failure
    elif not hands_on:
        yield Finding("ok", "buttons", f"Their pins are read through {driver}. Add --hands-on to try each one.")
    else:
        fitted = list(BUTTONS if driver == "pico" else settings.buttons.pins)
        yield Finding("-", "buttons", f"Press each once: {', '.join(fitted)}.")
        _wait_for(lambda: set(fitted) <= set(device_set.presses.copy()), patience)
        if silent := [button for button in fitted if button not in device_set.presses.copy()]:
            yield Finding("FAIL", "buttons", f"No press of {', '.join(silent)}. Each must join its own pin to ground.")
        else:
            yield Finding("ok", "buttons", "Each one was pressed.")


def _check_die_reader(settings: Settings, device_set: DeviceSet, hands_on: bool, patience: float) -> Iterator[Finding]:
    if not settings.pico.die_reader:
        yield Finding("-", "die reader", "None is set up (pico.die-reader).")
    elif failure := _failure(device_set, "die reader", "pico", "die-reader"):
        yield failure
    elif not hands_on:
        yield Finding("ok", "die reader", "The Pico answers and knows your die. Add --hands-on to try it.")
    else:
        yield Finding("-", "die reader", "Lift the die and set it in the socket.")
        _wait_for(lambda: bool(device_set.rolls), patience)
        if device_set.rolls:
            yield Finding(
                "ok", "die reader", f"It read {device_set.rolls[-1]}. If that is wrong, run `island teach-socket`."
            )
        else:
            yield Finding("FAIL", "die reader", "It read no die. Check its wiring, then run `island teach-socket`.")


def _check_sound(settings: Settings, device_set: DeviceSet, sleep: Sleep) -> Iterator[Finding]:
    words = say(Message("call.trial"), settings.game.language)
    if not (device_set.tones or device_set.speech):
        yield Finding("-", "sound", "None is set up (sound.tones, sound.speech).")
    for part, sound, sample in (("tones", device_set.tones, "result"), ("speech", device_set.speech, words)):
        if sound and sound.state.working:
            sound.play(sample)
            sleep(SOUND_SECONDS)
        if sound:
            yield _failure(device_set, part, part) or Finding(
                "ok", part, "Played. If you heard nothing, raise the volume."
            )


def _wait_for(done: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not done() and time.monotonic() < deadline:
        time.sleep(0.05)
