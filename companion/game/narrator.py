"""The one narrator. It turns events into numbered calls, for the terminal, the voice and the page alike."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from companion.game import events
from companion.game.events import Actions, Event
from companion.game.inputs import Record
from companion.game.narration import narrate
from companion.game.record import SILENT, position_after
from companion.game.seats import EVERYONE
from companion.game.view import View
from companion.message import Message
from companion.rules import Position
from companion.rules.action import END, PAD, STUCK, HouseRule
from companion.rules.effects import after

_KEPT_CALLS = 80  # more than a whole set-up causes at once, so that no listener misses one


class Call(NamedTuple):
    """One sentence for the players."""

    number: int  # counts up, for each seat apart, for as long as the table runs
    kind: str  # action, undo, foul, cure, ask or result; or else the name of its event, such as reminder
    message: Message

    @property
    def is_spoken(self) -> bool:
        """Whether a voice at the table says it. The players can see their own actions, and a notice is to be read."""
        return self.kind not in ("action", "notice")


class Narrator:
    def __init__(self) -> None:
        self.calls = {seat: deque[Call](maxlen=_KEPT_CALLS) for seat in EVERYONE}
        self._numbers = {seat: count(1) for seat in EVERYONE}

    def forget(self) -> None:
        """Drop the calls so far, since they would be worded with the next match's names."""
        for calls in self.calls.values():
            calls.clear()

    def narrate(self, happened: Sequence[Event], before: View) -> None:
        """Add the calls for some events. `before` is the match as it stood before them."""
        record, position = before.record, before.position
        for event in happened:
            said = _actions(event, record, position) if isinstance(event, Actions) else _sentences(event)
            for (kind, message), seat in product(said, set(event.to)):
                self.calls[seat].append(Call(next(self._numbers[seat]), kind, message))
            if isinstance(event, Actions):
                record, position = record[: len(record) - event.undo] + event.entries, event.position


def _sentences(event: Event) -> list[tuple[str, Message]]:
    match event:
        case events.FoulCalled(_, foul):
            return [("foul", foul.message), ("cure", foul.cure)]
        case events.Ask(_, question):
            return [("ask", question.message)]
        case events.Result(_, result, score):
            code = "table.drawn" if result == "draw" else "table.won"
            return [("result", Message(code, {"side": result, "points": max(score.values())}))]
        case events.Overruled(evident=True):
            pass
        case events.Said(_, message):
            return [(event.kind, message)]
    return []


def _actions(event: Actions, record: Record, position: Position) -> Iterator[tuple[str, Message]]:
    """Tell a change to the record. Actions that are withdrawn only to come back in another order are not told again."""
    standing, withdrawn = record[: len(record) - event.undo], record[len(record) - event.undo :]
    back = Counter(entry[:2] for entry in withdrawn) & Counter(entry[:2] for entry in event.entries)
    # The players will remember what was done to a tile, and a new roll plainly replaces an old one.
    gone = [it for it in withdrawn if not (back[it[:2]] or isinstance(it.action, SILENT))]
    if not event.entries and withdrawn and withdrawn[0].how == "entered" and withdrawn[0].action in (END, PAD, STUCK):
        gone.insert(0, withdrawn[0])  # no tile showed it, but it is the choice that was taken back
    if gone or (withdrawn and not event.entries):
        first = (gone or withdrawn)[0]
        earlier = standing + withdrawn[: withdrawn.index(first)]
        told = narrate(position_after(position.options, earlier), first.action, first.how)
        yield "undo", Message("table.withdrawn-from" if gone[1:] else "table.withdrawn", {"actions": (told,)})
    if withdrawn or position.options != event.position.options:
        position = position_after(event.position.options, standing)
    for entry in event.entries:
        back[entry[:2]] -= 1
        if back[entry[:2]] < 0:
            kind = "overruled" if isinstance(entry.action, HouseRule) else "action"
            yield kind, narrate(position, entry.action, entry.how)
        position = after(position, entry.action)
