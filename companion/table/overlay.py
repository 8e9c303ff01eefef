"""A controller round another, which passes everything on and may draw over its view."""

from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable

from companion.game.controller import Controller
from companion.game.events import Event, Lights
from companion.game.inputs import Errand, Hint, Input
from companion.game.seats import BOTH, Seat
from companion.game.view import View
from companion.reading import Reading


@runtime_checkable
class _Seeing(Protocol):
    def see(self, reading: Reading) -> list[Event]: ...


class Overlay:
    def __init__(self, inner: Controller) -> None:
        self._inner = inner
        self._covers = False
        self.view = inner.view

    def see(self, reading: Reading) -> list[Event]:
        return self._shown(self._inner.see(reading) if isinstance(self._inner, _Seeing) else [], reading.t)

    def tell(self, told: Input | Errand | Hint, t: float, seat: Seat = BOTH) -> list[Event]:
        return self._shown(self._obey(told, t, seat), t)

    def tick(self, t: float) -> list[Event]:
        return self._shown(self._inner.tick(t), t)

    def finish(self, t: float) -> list[Event]:
        return self._shown(self._inner.finish(t), t)

    def memory(self) -> dict[str, Any]:
        return self._inner.memory()

    def recall(self, memory: Mapping[str, Any], t: float) -> list[Event]:
        return self._shown(self._inner.recall(memory, t), t)

    def _obey(self, told: Input | Errand | Hint, t: float, seat: Seat) -> list[Event]:
        raise NotImplementedError

    def _follow(self, events: list[Event], t: float) -> list[Event]:
        """Take in what the inner controller has just done, and give any further events."""
        raise NotImplementedError

    def _drawn_over(self, view: View) -> View:
        """The view itself, if there is nothing to add."""
        raise NotImplementedError

    def _shown(self, events: list[Event], t: float) -> list[Event]:
        events = events + self._follow(events, t)
        view = self._drawn_over(self._inner.view)
        covered, self._covers = self._covers, view is not self._inner.view
        if covered or self._covers:
            events = [event for event in events if not isinstance(event, Lights)]
            events += [Lights(t, view.cues)] * (view.cues != self.view.cues)
        if not self._covers or view != self.view:
            self.view = view
        return events
