"""Finds which cell each LED lies under, by lighting one at a time while the camera watches.

One at a time is slower than a binary code, but it survives glow in neighbouring cells and names each dead LED.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.led_map import Cell, LedMap
from companion.errors import BadInput
from companion.photos import Array, Picture
from companion.vision.board.geometry import Geometry

Colour = tuple[int, int, int]

_DARK, _WHITE, _RED, _GREEN = (0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 255, 0)  # RGB
_LONGEST_LAG = 4.0  # seconds from the strip to the picture; a phone's stream takes one or two
_LEAST_RISE = 5.0  # in a cell's level, summed over its three colours
_LEAK = 0.15  # of the usual rise: a fainter one is light leaking from an LED that is under no cell
_FRESH_DARK_EVERY = 12  # LEDs, since the room's light drifts
_SPOT = np.stack(np.meshgrid(*[np.linspace(0.15, 0.85, 8)] * 2), axis=-1).reshape(-1, 2)  # sampled in each cell


@dataclass(frozen=True)
class FoundLeds:
    leds: LedMap
    seen_order: str | None  # how red, green and blue came out: "rgb" if the colour order is right


class LedFinder:
    """Maps a strip's LEDs to cells.

    `show` lights the strip with a colour for each LED; `frames` yields the camera's time and picture.
    """

    def __init__(
        self,
        show: Callable[[Sequence[Colour]], None],
        count: int,
        frames: Iterator[tuple[float, Picture | None]],
        geometry: Geometry,
        cells: Sequence[Cell],
    ) -> None:
        self._show, self._count, self._frames, self._cells = show, count, frames, cells
        self._spots = geometry.to_picture(np.array(cells)[:, None] + _SPOT).astype(np.float32)
        self._lag = _LONGEST_LAG

    def survey(self, progress: Callable[[], None] = lambda: None) -> FoundLeds:
        self._lag = self._measure_lag()
        found = self._find_each(range(self._count), progress)
        # Look again at whatever a passing hand or shadow could explain.
        found |= self._find_each(_doubtful(found), lambda: None)
        rises = [rise for cell, rise in found.values() if cell]
        if not rises:
            raise BadInput("No single LED shows in the picture. Dim the room, or raise leds.brightness.")
        faintest = _LEAK * float(np.median(rises))
        leds = tuple(cell if rise >= faintest else None for cell, rise in found.values())
        return FoundLeds(leds, self._colour_order(leds))

    def _measure_lag(self) -> float:
        dark = self._look({})
        self._show([_WHITE if led % 5 == 0 else _DARK for led in range(self._count)])
        start, levels = self._next()
        t = start
        while _rise(levels, dark).sum(axis=1).max() < 2 * _LEAST_RISE:
            t, levels = self._next()
            if t - start > _LONGEST_LAG:
                raise BadInput(
                    "The camera sees no LED light up. Check the strip's power and that data goes in at its DIN end, "
                    "then dim the room or raise leds.brightness."
                )
        return 1.25 * (t - start) + 0.15

    def _find_each(self, leds: Sequence[int], progress: Callable[[], None]) -> dict[int, tuple[Cell | None, float]]:
        found = {}
        for first in range(0, len(leds), _FRESH_DARK_EVERY):
            dark = self._look({})
            for led in leds[first : first + _FRESH_DARK_EVERY]:
                rises = _rise(self._look({led: _WHITE}), dark).sum(axis=1)
                best = float(rises.max())
                stands_out = best >= _LEAST_RISE and (rises > 0.7 * best).sum() <= 4
                found[led] = self._cells[int(rises.argmax())] if stands_out else None, best
                progress()
        return found

    def _colour_order(self, leds: LedMap) -> str | None:
        sample = {led: self._cells.index(cell) for led, cell in enumerate(leds) if cell}
        sample = dict(list(sample.items())[::7])
        dark = self._look({})
        order = ""
        for colour in (_RED, _GREEN):
            rises = _rise(self._look(dict.fromkeys(sample, colour)), dark)[list(sample.values())].mean(axis=0)
            if rises.max() < 1.3 * np.median(rises) + 1:
                return None
            order += "bgr"[int(rises.argmax())]
        return order + "".join(set("rgb") - set(order)) if order[0] != order[1] else None

    def _look(self, lit: dict[int, Colour]) -> Array:
        self._show([lit.get(led, _DARK) for led in range(self._count)])
        start, levels = self._next()
        t = start
        while t - start < self._lag:
            t, levels = self._next()
        return levels

    def _next(self) -> tuple[float, Array]:
        """The time, and each cell's mean blue, green and red."""
        t, picture = next(self._frames, (0.0, None))
        if picture is None:
            raise BadInput("The camera stopped before every LED was found. Check its cable, and try again.")
        return t, cv2.remap(picture, self._spots[..., 0], self._spots[..., 1], cv2.INTER_LINEAR).mean(axis=1)


def _rise(levels: Array, dark: Array) -> Array:
    """How much brighter each cell is, after allowing for a change of exposure."""
    return np.asarray(levels / np.median((levels + 1) / (dark + 1), axis=0) - dark)


def _doubtful(found: dict[int, tuple[Cell | None, float]]) -> list[int]:
    """LEDs that were not seen, or that share a cell with one that is not next to them on the strip."""
    sharing = defaultdict(list)
    for led, (cell, _) in found.items():
        sharing[cell].append(led)
    return sorted(led for cell, leds in sharing.items() if not cell or leds[-1] - leds[0] >= len(leds) for led in leds)
