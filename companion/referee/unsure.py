"""Names the squares and pads that stay unreadable, so that the game never stalls in silence."""

import math
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from companion.game.events import Unsure
from companion.game.view import Rail, Squares
from companion.message import Message
from companion.referee.observation import SLOT, SLOTS_OF, Observation
from companion.referee.timing import PATIENCE
from companion.rules import Position, Step
from companion.rules.board import PLACE

_TOGETHER = 3.0  # seconds: places that went unreadable so soon after each other share one message
_MOST_LISTED = 4  # squares; a longer list is of no use when spoken


class _Trouble(NamedTuple):
    kind: Literal["unread", "hidden", "slot", "pad"]  # the name of its sentence
    side: str = ""
    square: str = ""
    slot: int = 0


class UnsurePlaces:
    def __init__(self) -> None:
        self._lasted: dict[_Trouble, float] = {}  # seconds, less any in which the place was out of sight
        self._running, self._named, self._shown = set[_Trouble](), set[_Trouble](), set[_Trouble]()
        self._t = 0.0

    @property
    def due(self) -> float:
        """When to watch again if nothing changes."""
        waits = (PATIENCE - self._lasted[trouble] for trouble in self._running - self._named)
        return self._t + min(waits, default=math.inf)

    @property
    def messages(self) -> tuple[Message, ...]:
        return tuple(_message(group) for group in _groups(self._shown))

    @property
    def squares(self) -> Squares:
        return _squares(self._shown)

    def rails(self, position: Position) -> tuple[Rail, ...]:
        sides = {trouble.side for trouble in self._shown}
        return tuple(Rail(side, pad.centre) for side, pad in position.pads.items() if side in sides)

    def rest(self, t: float) -> None:
        """Count no time and show nothing until the next `watch`."""
        for trouble in self._running:
            self._lasted[trouble] += t - self._t
        self._t, self._running, self._shown = t, set(), set()

    def watch(self, seen: Observation, position: Position, awaited: Collection[str], t: float) -> list[Unsure]:
        """`awaited` are the squares that the game cannot go on without."""
        self.rest(t)
        self._running = set(_troubles(seen, position, awaited))
        # A hand that passes over an unreadable place has not cured it.
        kept = self._running | {trouble for trouble in self._lasted if _is_under_cover(trouble, seen)}
        self._lasted = {trouble: self._lasted.get(trouble, 0.0) for trouble in kept}
        self._named &= kept
        new = {it for it in self._running - self._named if self.due <= t and self._lasted[it] >= PATIENCE - _TOGETHER}
        self._shown = self._named = self._named | new
        return [Unsure(t, _message(group), _squares(group)) for group in _groups(new)]


def _troubles(seen: Observation, position: Position, awaited: Collection[str]) -> Iterator[_Trouble]:
    for place in seen.unsure:
        if place in SLOT and place not in seen.hidden:
            yield _Trouble("slot", SLOT[place][0], slot=SLOT[place][1])
        elif place in seen.pads and place == position.turn and position.step in (Step.LOAD, Step.SLIDE):
            yield _Trouble("pad", place)
        elif place in PLACE and place not in seen.hidden:
            yield _Trouble("unread", square=place)
        elif place in PLACE and (seen.clear or place in awaited):  # with no hand about, it is outside the picture
            yield _Trouble("hidden", square=place)


def _is_under_cover(trouble: _Trouble, seen: Observation) -> bool:
    if trouble.kind == "slot":
        return SLOTS_OF[trouble.side][trouble.slot] in seen.hidden
    return trouble.square in seen.hidden and (trouble.kind == "unread" or not seen.clear)


def _groups(troubles: Iterable[_Trouble]) -> list[list[_Trouble]]:
    """Those that one sentence can name."""
    return [list(group) for _, group in groupby(sorted(troubles), key=lambda it: (it.kind, it.side))]


def _squares(troubles: Iterable[_Trouble]) -> Squares:
    return tuple(sorted({trouble.square for trouble in troubles if trouble.square}, key=PLACE.__getitem__))


def _message(group: list[_Trouble]) -> Message:
    kind, side, squares = group[0].kind, group[0].side, _squares(group)
    if side:
        return Message(f"unsure.{kind}", {"side": side, "slots": ", ".join(str(it.slot + 1) for it in group)})
    code = f"unsure.{kind}-many" if len(squares) > _MOST_LISTED else f"unsure.{kind}"
    return Message(code, {"squares": ", ".join(squares[:_MOST_LISTED]), "count": len(squares)})
