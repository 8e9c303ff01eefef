"""The virtual table's camera and LEDs, which stand where real ones would. The camera sees the LEDs glow."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from companion.art import Colour
from companion.devices.cameras import Camera, Frame
from companion.devices.game_devices import GameDevices
from companion.lights import CENTRES, Display, FlashLimiter, colours, lit
from companion.photos import Picture
from companion.settings import Settings
from companion.sim.players import FPS
from companion.sim.renderer import Renderer
from companion.sim.room import Room
from companion.sim.scene import Point, Scene


class VirtualDevices(GameDevices):
    """An LED under every square and along both rails, run on the camera's clock."""

    def __init__(self, settings: Settings, *, terminal: bool = False) -> None:
        super().__init__(settings, terminal=terminal, clock=lambda: self.t)
        self.t, self.has_leds = 0.0, True
        self._display, self._limiter = Display(), FlashLimiter()
        self._glowing: frozenset[str] = frozenset()

    @property
    def lit(self) -> frozenset[str]:
        return self._glowing

    def display(self, display: Display) -> None:
        super().display(display)
        if display != self._display and self.has_leds:
            self._display, self._glowing = display, lit(display)

    def glow(self) -> dict[Point, Colour]:
        shown = self._limiter.limit(colours(self._display, self.t), self.t)
        return {CENTRES[place]: colour for place, colour in shown.items()}


class VirtualCamera(Camera):
    """Films scenes, as fast as it is asked to or, when `live`, at their own pace."""

    def __init__(self, renderer: Renderer, devices: VirtualDevices, *, live: bool = False) -> None:
        self.live = live
        self.scenes: Iterable[Scene] = ()
        self.drawing_seconds = 0.0  # of CPU, which a real camera would not cost
        self.renderer, self._devices = renderer, devices
        self.beam: Callable[[Picture], Picture] = lambda picture: picture  # adds a projector's light
        self.room = Room(renderer.viewpoint)

    def frames(self) -> Iterator[Frame]:
        due, picture = time.monotonic(), None
        for number, scene in enumerate(self.scenes):
            t, began = number / FPS, time.process_time()
            self._devices.t = t
            if picture is None or not self.is_spare(t):
                picture = self.beam(self.renderer.draw(replace(scene, glow=self._devices.glow())))
                picture = self.room.film(t, scene, picture)
            self.drawing_seconds += time.process_time() - began
            if self.live:
                time.sleep(max(due - time.monotonic(), 0))
                due = max(due, time.monotonic() - 1 / FPS) + 1 / FPS  # a slow machine slows the play, and skips nothing
            yield Frame(t, picture)

    def close(self) -> None:
        self.scenes = ()
