"""The wizard's test of the LEDs: a pattern to compare with the page, and the camera's search for each LED."""

from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from calibration.led_map import save_led_map
from companion.devices.device_set import DeviceSet
from companion.devices.led_survey import survey_leds
from companion.devices.leds import wiring
from companion.lights import CELLS, DARK, Colour
from companion.rules.board import FILES, PLACE
from companion.settings import Settings
from companion.vision.profile import Profile

# A strip that is mirrored, turned or has its colours in another order shows something else.
PATTERN: dict[str, Colour] = {
    **{f"{file}1": (0, 60, 255) for file in FILES},
    **{f"a{rank}": (0, 220, 0) for rank in range(2, 13)},
    "l12": (255, 0, 0),
}


class LedState(NamedTuple):
    lit: bool = False
    finding: float | None = None  # the share of the search that is done
    found: int | None = None  # squares with an LED


class LedTest:
    def __init__(self) -> None:
        self.state = LedState()
        self._open = ExitStack()

    def light(self, settings: Settings) -> None:
        """Show the pattern until `close`, or raise BadInput if the LEDs do not answer."""
        self.close()
        if settings.leds.driver == "none":
            return
        by_cell = {CELLS[square]: colour for square, colour in PATTERN.items()}
        colours = [by_cell.get(cell, DARK) if cell else DARK for cell in wiring(settings.leds)]
        with ExitStack() as opening:
            device_set = opening.enter_context(DeviceSet(Settings(leds=settings.leds, pico=settings.pico)))
            for worker in device_set.workers:
                worker.require()
            assert device_set.leds
            device_set.leds.paint(lambda _: colours)
            self._open = opening.pop_all()
        self.state = LedState(lit=True)

    def find(self, settings: Settings, profile: Profile) -> None:
        """Light each LED before the camera, which must be free, and save where they are."""

        def advance() -> None:
            self.state = LedState(finding=min(1, (self.state.finding or 0) + 1 / settings.leds.count))

        self.close()
        self.state = LedState(finding=0)
        try:
            survey = survey_leds(settings, profile, advance)
        finally:
            self.state = LedState()
        save_led_map(survey.leds, Path(settings.leds.map))
        self.light(settings)
        self.state = LedState(lit=True, found=len(set(PLACE.values()) & set(survey.leds)))

    def close(self) -> None:
        self._open.close()
        self.state = LedState()
