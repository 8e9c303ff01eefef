"""Keeps a projector calibrated, and tells the camera where its light is.

The game's thread calls the `Projector`. Each `Screen` is used by a thread of its own, which reads only `showing`.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from calibration.find_projector import FLASHES, Beam, BeamFinder, Size
from companion.art import Box
from companion.devices.projector.caption import set_in
from companion.devices.projector.marks import rails
from companion.devices.projector.slide import BLANK, Slide
from companion.devices.projector.stage import Stage, outside
from companion.devices.worker import DeviceState
from companion.lights import Annotations, Display, FlashLimiter, colours
from companion.message import Message
from companion.photos import Array, Picture
from companion.reading import Reading
from companion.vision import Watcher
from companion.vision.board.geometry import project
from companion.vision.board.grid import Grid
from companion.vision.own_light import Beacons, Footprint, Projected, Target
from companion.words import say

# Seconds between flashes, once each kind has failed. One that the camera sees costs it frames, so then the rest grows.
_REST, _LONGEST_REST = 4.0, 64.0
_PATIENCE = 2.0  # seconds for which a flash waits for the hands to go
_FAINT = 0.06  # a contrast at which the lights are hard to see, and a knock may pass unnoticed
_UNMOVED = 0.1  # squares; a beam that is found again within this was not knocked
_TRUSTED = 30.0  # seconds for which lost beacons are then not heeded, since tiles may be piled on them
_HINT = Box(0, 0, 16, 9), (90, 90, 90)  # a picture in which a line is one high; and too dim to matter on the board


class Screen:
    def __init__(self, projector: "Projector", size: Size) -> None:
        self.size, self._projector, self._limiter = size, projector, FlashLimiter()
        self._made_from: object = None
        self._slide = BLANK

    def slide(self) -> Slide:
        """What to show now. It is the same object for as long as it looks the same."""
        t, (screen, showing) = self._projector.clock(), self._projector.showing
        if screen is not self or isinstance(showing, Slide):
            return showing if screen is self and isinstance(showing, Slide) else BLANK
        if isinstance(showing, BeamFinder):
            if (drawing := showing.drawing(t)) is not self._slide.drawing:
                self._made_from, self._slide = None, Slide(drawing) if drawing else BLANK
        elif (now := (showing, self._limiter.limit(colours(showing.display, t), t))) != self._made_from:
            self._made_from, self._slide = now, showing.slide(now[1])
        return self._slide


class Projector:
    def __init__(self, language: str, clock: Callable[[], float]) -> None:
        self.clock, self._language = clock, language
        self.screens: list[Screen] = []  # the newest has the projector
        self.showing: tuple[Screen | None, Slide | BeamFinder | Stage] = None, BLANK
        self.states: tuple[DeviceState, ...] = ()
        self.calibrations: list[Array] = []  # the grid's corners in the picture, for each that has yet to be told
        self.has_rails = False
        self._wanted = Display(), Annotations(), ""
        self._target: Target | None = None
        self._beam: Beam | None = None
        self._knocked: Beam | None = None  # the beam that was last found astray
        self._finder: BeamFinder | None = None
        self._failures, self._due, self._trusted_until = 0, -math.inf, -math.inf
        self._rest = _REST
        self._stray_until = -math.inf  # when the camera will have seen the last of the light that went astray
        self._footprints: list[tuple[Footprint, float]] = []  # each with when the camera will have seen the last of it
        self._checked_from = math.inf  # when the beacons will have come into the camera's view

    @contextmanager
    def attached(self, size: Size) -> Iterator[Screen]:
        """From any thread."""
        self.screens.append(screen := Screen(self, size))
        try:
            yield screen
        finally:
            self.screens.remove(screen)

    @property
    def in_use(self) -> bool:
        """Whether `watch` must have the camera's frames."""
        return bool(self.screens or self.states or self._footprints or self._finder)

    def show(self, display: Display, notes: Annotations, sentence: str) -> None:
        self._wanted = display, notes, sentence
        if isinstance(self.showing[1], Stage):
            self._put_on(self.showing[0], self.clock())

    def rest(self) -> None:
        """Say on the screen that there is no camera at work."""
        screen, self._target, self._finder = self._newest(), None, None
        self._failures, self._due = 0, self.clock()
        if screen is not self.showing[0] or self.states:
            self.showing = screen, self._hint(screen, "projector.no-camera") if screen else BLANK
            self.states, self._footprints = (), []

    def watch(self, watcher: Watcher, t: float, picture: Picture, lit: frozenset[str]) -> Reading | None:
        """As `Watcher.see`, with our light allowed for. A frame that may show a flash or stray light is passed over."""
        now, screen = self.clock(), self._newest()
        if screen and screen is not self.showing[0]:
            self._failures, self._due = 0, now
            self._beam = self._beam if self._beam and self._beam.size == screen.size else None
        reading = None
        if not (self._finder and self._flashes(self._finder, now, picture)) and now >= self._stray_until:
            self._footprints = [it for it in self._footprints if now < it[1]]
            footprints = tuple(it for it, _ in self._footprints)
            projected = Projected(footprints, now >= self._checked_from, now >= self._trusted_until)
            reading = watcher.see(t, picture, lit, projected)
            self._target = watcher.target or self._target
            if self._beam and watcher.beacons:
                self._check(self._beam, watcher.beacons, now)
        if screen and self._target and not (self._beam or self._finder):
            flash = FLASHES[self._failures % len(FLASHES)]
            if now >= self._due + _PATIENCE * watcher.stirred:
                self._finder = BeamFinder(screen.size, flash, now, picture, self._target.geometry, Grid())
        self._put_on(screen, now)
        return reading

    def _newest(self) -> Screen | None:
        return next(iter(self.screens[-1:]), None)

    def _check(self, beam: Beam, beacons: Beacons, now: float) -> None:
        if not beacons.lost:
            self._trusted_until = -math.inf
            if beam.contrast < _FAINT < beacons.contrast:  # the room has been dimmed
                self._beam = beam._replace(contrast=beacons.contrast)
        elif now >= self._trusted_until:
            self._beam, self._knocked, self._due, self._stray_until = None, beam, now, now + beam.lag

    def _flashes(self, finder: BeamFinder, now: float, picture: Picture) -> bool:
        """Follow a flash, and say whether this frame may show it."""
        before, dazzled = finder.beam, finder.see(now, picture)
        if finder.beam and not before and self._target and (screen := self._newest()) and screen.size == finder.size:
            self._beam, self._failures = finder.beam, 0
            from_grid, grid = finder.beam.from_grid(self._target.geometry), np.array(Grid().corners)
            self.calibrations.append(corners := project(from_grid, grid))
            was = self._knocked and project(np.linalg.inv(self._knocked.from_grid(self._target.geometry)), corners)
            if was is not None and np.abs(was - grid).max() < _UNMOVED:
                self._trusted_until = now + _TRUSTED
        if now >= finder.ends:
            self._finder, self._failures = None, self._failures + (finder.beam is None)
            rests = self._failures >= len(FLASHES)
            self._rest = min(2 * self._rest, _LONGEST_REST) if rests and finder.has_dazzled else _REST
            self._due = now + self._rest * rests
        return dazzled

    def _put_on(self, screen: Screen | None, now: float) -> None:
        """Choose what the screen shows, and note where that puts light."""
        (was_on, old), beam, target = self.showing, self._beam, self._target
        if screen and beam and target:
            if isinstance(old, Stage) and was_on is screen and old.is_of(beam, target, *self._wanted):
                return
            new: Slide | BeamFinder | Stage = Stage(beam, target, *self._wanted)
        elif screen and self._failures >= len(FLASHES) and not self._finder:
            new = old if isinstance(old, Slide) and old is not BLANK else self._hint(screen, "projector.aim")
        else:
            new = self._finder or BLANK
        if isinstance(old, Stage):
            self._footprints[-1] = old.footprint, now + old.beam.lag
        if isinstance(new, Stage):
            self._footprints.append((new.footprint, math.inf))
            self.has_rails = bool(new.beam.reaches(new.target.geometry, rails()).all())
            self._checked_from = self._checked_from if isinstance(old, Stage) else now + new.beam.lag
        else:
            self._checked_from = math.inf
        self.showing = screen, new
        problem = self._problem(new)
        self.states = (DeviceState("projector", isinstance(new, Stage) and not problem, problem),) if screen else ()

    def _problem(self, showing: Slide | BeamFinder | Stage) -> str | None:
        problem = None
        if not isinstance(showing, Stage):
            problem = Message("projector.unseen") if self._failures >= len(FLASHES) - 1 else None
        elif missed := outside(showing.beam, showing.target.geometry):
            problem = Message("projector.outside", {"square": missed[len(missed) // 2]})
        elif showing.beam.contrast < _FAINT:
            problem = Message("projector.faint")
        return say(problem, self._language) if problem else None

    def _hint(self, screen: Screen, code: str) -> Slide:
        (page, colour), (width, height) = _HINT, screen.size
        texts = [it._replace(colour=colour) for it in set_in(page.grown(-3), say(Message(code), self._language))]
        to_pixels = np.array([(width / page.east, 0, 0), (0, -height / page.north, height), (0, 0, 1)])
        return Slide([], texts).mapped(to_pixels)
