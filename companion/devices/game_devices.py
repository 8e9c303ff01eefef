"""All the outputs and inputs of a table, as one object for the game's loop. No method waits for a device."""

import logging
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Self

from companion.devices.controls import Controls, PlayKey, Proposal, Quit
from companion.devices.device_set import DeviceSet
from companion.devices.leds import Canvas, stated_wiring, wiring
from companion.devices.projector import Projector
from companion.devices.projector.hdmi import Hdmi
from companion.devices.tones import tones_for
from companion.devices.worker import DeviceState
from companion.errors import BadInput
from companion.game.caller import Line, for_a_voice
from companion.game.events import Calibrated, Confirmed, Event, Notice
from companion.game.inputs import Input, Throw
from companion.game.view import View
from companion.lights import Annotations, Display, Example, Wave, Waves, annotations_of, display_of, example_at
from companion.message import Message
from companion.settings import Settings
from companion.words import say

__all__ = ["DeviceState", "GameDevices", "Quit"]


class GameDevices:
    """Use it in a `with`, from one thread; `states`, `play_key` and attaching a screen are safe from any."""

    def __init__(
        self, settings: Settings, *, terminal: bool = False, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._settings, self._clock = settings, clock
        self.projector = Projector(settings.game.language, clock)
        self._hdmi = Hdmi(self.projector) if settings.projector.hdmi else None
        self._device_set = DeviceSet(settings, terminal=terminal)
        self._controls = Controls()
        self._stack = ExitStack()
        self._bad_map: tuple[DeviceState, ...] = ()
        self._canvas = self._open_canvas() if self._device_set.leds else None
        self._view: View | None = None
        self._names: Mapping[str, str] = {}
        self._absent: Collection[str] = ()
        self._blasts = Waves()
        self._waves: tuple[Wave, ...] = ()  # that are being shown
        self._lines: Sequence[Line] = ()  # that are still worth hearing
        self._spoken = 0  # the number of the last line that the voice was given
        self._proposal: Proposal | None = None
        self._asked: Message | None = None  # what yes would agree to
        self._key_began: float | None = None
        self._example: Example | None = None  # of the key, while that plays
        self._blind = self._quit = False
        self._lost: set[str] = set()

    def __enter__(self) -> Self:
        self._stack.enter_context(self._device_set)
        if self._hdmi:
            self._stack.enter_context(self._hdmi)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        if self._quit and self._settings.buttons.power_off:
            _power_off()

    @property
    def has_buttons(self) -> bool:
        return self._settings.buttons.driver != "none"

    @property
    def states(self) -> tuple[DeviceState, ...]:
        hdmi = (self._hdmi.state,) if self._hdmi else ()
        return self._device_set.states + self._bad_map + hdmi + self.projector.states

    @property
    def lit(self) -> frozenset[str]:
        """The squares that the camera may see glow."""
        return self._canvas.lit(self._clock()) if self._canvas else frozenset()

    def seat(self, names: Mapping[str, str], absent: Collection[str] = ()) -> None:
        """Note the players' names by side, and the sides that have nobody at the table."""
        self._names, self._absent = names, absent

    def show(self, view: View, *, blind: bool = False) -> None:
        """Light the game as it stands; `blind` says that the table cannot be seen."""
        self._view, self._blind = view, blind
        self._blasts.follow(view, now := self._clock())
        self._waves = self._blasts.under_way(now)
        self.display(self._display_of(view, rails=self._canvas is None or self._canvas.has_rails))
        if self.projector.in_use:
            self._project(view)
        if self._device_set.terminal:
            self._device_set.terminal.show(view.position, self._display_of(view, rails=False))

    def display(self, display: Display) -> None:
        if self._canvas and self._device_set.leds:
            self._canvas.show(display, self._clock())
            self._device_set.leds.paint(self._canvas.paint)

    def play_key(self) -> None:
        """Show and say each light in turn, until something happens in the game or a button is pressed."""
        self._key_began = self._clock()

    def explain(self, example: Example) -> Message:
        """Show and say one light, and give its meaning."""
        meaning = Message(f"light.{example.name}")
        self.display(example.display)
        self._speak([meaning])
        return meaning

    def announce(self, events: Sequence[Event], lines: Sequence[Line]) -> None:
        """Sound the events, and say the caller's new lines. Any that it no longer has is broken off."""
        if not all(isinstance(event, Confirmed | Notice) for event in events):
            self._key_began = None
        if self._device_set.tones and (tones := tones_for(events)):
            self._device_set.tones.play(" ".join(tones))
        self._lines = lines
        for line in lines:
            if line.number > self._spoken and line.is_said_at(self._settings.sound.calls):
                self._speak([line.message], partial(lambda line: line in self._lines, line))
            self._spoken = max(self._spoken, line.number)

    def poll(self) -> list[Input | Quit | Message | Calibrated]:
        """What the players have done since the last call, and news of devices that were lost or are back."""
        news: list[Input | Quit | Message | Calibrated] = [*self._device_news()]
        while self.projector.calibrations:
            news.append(Calibrated(0, tuple(map(tuple, self.projector.calibrations.pop(0).round(1).tolist()))))
        while self._device_set.rolls:
            news.append(Throw(self._device_set.rolls.popleft()))
        if self._view is None:
            return news
        now = self._clock()
        # One press a call, since what the next one means depends on what this one does.
        meant = self._press(self._device_set.presses.popleft(), self._view, now) if self._device_set.presses else []
        news += meant
        if self.has_buttons and not meant:
            self._propose(self._view, now)
        if self._waves != self._blasts.under_way(now):
            self.show(self._view, blind=self._blind)
        began = self._key_began
        if (example := None if began is None else example_at(now - began)) is not self._example:
            self._example = example
            self.show(self._view, blind=self._blind)
            news += [self.explain(example)] if example else []
        return news

    def _press(self, button: str, view: View, now: float) -> list[Input | Quit]:
        """While the key plays, a press only stops it."""
        meant = [] if self._example else self._controls.press(button, view, now)
        self._key_began = now if PlayKey() in meant else None
        self._quit |= Quit() in meant
        return [it for it in meant if not isinstance(it, PlayKey)]

    def _propose(self, view: View, now: float) -> None:
        """Light and say what yes would agree to, whenever that changes."""
        self._proposal = proposal = self._controls.proposal(now)
        choice = view.question.choices[self._controls.choice(view)] if view.question else None
        if (asked := proposal.question if proposal else choice) != self._asked:
            self._asked = asked
            self.show(view, blind=self._blind)
            self._speak([asked, Message("call.yes-or-no")] if asked else [])

    def _display_of(self, view: View, rails: bool) -> Display:
        if self._example:
            return self._example.display
        choice, figure = self._controls.choice(view), self._proposal.figure if self._proposal else None
        display = display_of(view, rails=rails, blind=self._blind, choice=choice, proposal=figure)
        return replace(display, waves=self._waves) if self._waves else display

    def _project(self, view: View) -> None:
        display, notes = self._display_of(view, self.projector.has_rails), annotations_of(view, self._absent)
        if self._example or self._asked or self._blind:
            meaning = Message(f"light.{self._example.name}") if self._example else self._asked
            notes = Annotations(meaning or Message("light.blind"), notes.reader)
        elif view.proposal:  # an LED can only borrow these to show a path and a facing
            display = replace(display, cues={**display.cues, "place": (), "danger": ()})
        sentence = say(notes.sentence, self._settings.game.language, self._names) if notes.sentence else ""
        self.projector.show(display, notes, sentence)

    def _device_news(self) -> list[Message]:
        news = []
        for state in self.states:
            if state.problem and state.name not in self._lost:
                self._lost.add(state.name)
                news.append(Message("device.lost", {"device": state.name, "problem": state.problem}))
                self._speak([Message("device.lost-aloud", {"device": state.name})])
            elif state.working and state.name in self._lost:
                self._lost.remove(state.name)
                news.append(Message("device.back", {"device": state.name}))
                self._speak(news[-1:])
        return news

    def _speak(self, messages: Sequence[Message], wanted: Callable[[], bool] = lambda: True) -> None:
        if self._device_set.speech and messages:
            sentences = (say(message, self._settings.game.language, self._names) for message in messages)
            self._device_set.speech.play(for_a_voice("\n\n".join(sentences)), wanted)

    def _open_canvas(self) -> Canvas:
        leds = self._settings.leds
        try:
            return Canvas(wiring(leds)[: leds.count])
        except BadInput as error:
            self._bad_map = (DeviceState("led-map", False, str(error)),)
            return Canvas(stated_wiring(leds)[: leds.count])


def _power_off() -> None:
    try:
        subprocess.run(["systemctl", "--no-ask-password", "poweroff"], check=True, timeout=20)
    except (OSError, subprocess.SubprocessError):
        logging.getLogger(__name__).exception("Could not shut the computer down.")
        print("island: Could not shut the computer down. Run hardware/pi/install.sh to allow it.", file=sys.stderr)
