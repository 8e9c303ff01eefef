"""All the outputs and inputs of a table, as one object for the game's loop. No method waits for a device."""

import logging
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Self

from companion.devices.controls import Controls, PlayKey, Proposal, Quit
from companion.devices.device_set import DeviceSet
from companion.devices.leds import Canvas, stated_wiring, wiring
from companion.devices.tones import tone_for
from companion.devices.worker import DeviceState
from companion.errors import BadInput
from companion.game.events import Confirmed, Event, Notice
from companion.game.inputs import Input, Throw
from companion.game.narrator import Call
from companion.game.view import View
from companion.lights import Display, Example, display_of, example_at
from companion.message import Message
from companion.settings import Settings
from companion.words import say

__all__ = ["DeviceState", "GameDevices", "Quit"]


class GameDevices:
    """Use it in a `with`, from one thread; `states` and `play_key` are safe from any."""

    def __init__(self, settings: Settings, *, terminal: bool = False) -> None:
        self._settings = settings
        self._device_set = DeviceSet(settings, terminal=terminal)
        self._controls = Controls()
        self._stack = ExitStack()
        self._bad_map: tuple[DeviceState, ...] = ()
        self._canvas = self._open_canvas() if self._device_set.leds else None
        self._view: View | None = None
        self._names: Mapping[str, str] = {}
        self._proposal: Proposal | None = None
        self._asked: Message | None = None  # what yes would agree to
        self._key_began: float | None = None
        self._example: Example | None = None  # of the key, while that plays
        self._blind = self._quit = False
        self._lost: set[str] = set()

    def __enter__(self) -> Self:
        self._stack.enter_context(self._device_set)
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
        return self._device_set.states + self._bad_map

    @property
    def lit(self) -> frozenset[str]:
        """The squares that the camera may see glow."""
        return self._canvas.lit(time.monotonic()) if self._canvas else frozenset()

    def show(self, view: View, *, blind: bool = False) -> None:
        """Light the game as it stands; `blind` says that the table cannot be seen."""
        self._view, self._blind = view, blind
        self.display(self._display_of(view, rails=self._canvas is None or self._canvas.has_rails))
        if self._device_set.terminal:
            self._device_set.terminal.show(view.position, self._display_of(view, rails=False))

    def display(self, display: Display) -> None:
        if self._canvas and self._device_set.leds:
            self._canvas.show(display, time.monotonic())
            self._device_set.leds.paint(self._canvas.paint)

    def play_key(self) -> None:
        """Show and say each light in turn, until something happens in the game or a button is pressed."""
        self._key_began = time.monotonic()

    def explain(self, example: Example) -> Message:
        """Show and say one light, and give its meaning."""
        meaning = Message(f"light.{example.name}")
        self.display(example.display)
        self._speak([meaning])
        return meaning

    def announce(self, events: Sequence[Event], calls: Sequence[Call], names: Mapping[str, str]) -> None:
        """Sound the events, and speak the narrator's new calls. `names` are the players', by side."""
        self._names = names
        if not all(isinstance(event, Confirmed | Notice) for event in events):
            self._key_began = None
        if self._device_set.tones and (tone := tone_for(events)):
            self._device_set.tones.play(tone)
        self._speak([call.message for call in calls if call.is_spoken])

    def poll(self) -> list[Input | Quit | Message]:
        """What the players have done since the last call, and news of devices that were lost or are back."""
        news: list[Input | Quit | Message] = [*self._device_news()]
        while self._device_set.rolls:
            news.append(Throw(self._device_set.rolls.popleft()))
        if self._view is None:
            return news
        now = time.monotonic()
        # One press a call, since what the next one means depends on what this one does.
        meant = self._press(self._device_set.presses.popleft(), self._view, now) if self._device_set.presses else []
        news += meant
        if self.has_buttons and not meant:
            self._propose(self._view, now)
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
        return display_of(view, rails=rails, blind=self._blind, choice=choice, proposal=figure)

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

    def _speak(self, messages: Sequence[Message]) -> None:
        if self._device_set.speech and messages:
            self._device_set.speech.play(
                "\n\n".join(say(message, self._settings.game.language, self._names) for message in messages)
            )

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
