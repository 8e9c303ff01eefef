"""Events as things to say."""

import logging
from collections import Counter, deque
from collections.abc import Iterator

from companion.game.events import (
    Actions,
    Ask,
    Blind,
    Event,
    Fixed,
    FoulCalled,
    Gap,
    Overruled,
    Refused,
    Reminder,
    Result,
    Retracted,
    Sighted,
    Stood,
    Unsure,
)
from companion.game.narration import narrate
from companion.game.record import SILENT
from companion.game.view import Entry, View
from companion.message import Message
from companion.rules import Game, Position, apply
from companion.table.snapshot import Call, CallKind

_KEPT_CALLS = 40  # more than one reading can cause, so that no listener misses one
_KEPT_POSITIONS = 64  # an undo that goes further back replays the game
_TOLD_BY_ACTIONS = ("overruled.undo", "overruled.house-rule")  # the change to the record says the same

_logger = logging.getLogger(__name__)


class Caller:
    def __init__(self) -> None:
        self.calls: deque[Call] = deque(maxlen=_KEPT_CALLS)
        self._positions: deque[Position] = deque(maxlen=_KEPT_POSITIONS)
        self._record: list[Entry] = []

    def begin(self, view: View) -> None:
        self._positions.clear()
        self._positions.append(view.position)
        self._record = list(view.record)

    def say(self, kind: CallKind, message: Message) -> None:
        if kind == "notice":
            _logger.info("%s %s", message.code, dict(message.values))
        else:  # with no values, which may be players' names
            _logger.debug("%s: %s", kind, message.code)
        self.calls.append(Call(self.calls[-1].number + 1 if self.calls else 1, kind, message))

    def call(self, event: Event) -> None:
        match event:
            case Actions():
                for kind, message in self._narration(event):
                    self.say(kind, message)
            case FoulCalled(_, foul):
                self.say("foul", foul.message)
                self.say("cure", foul.cure)
            case Fixed():
                self.say("fixed", Message("table.fixed"))
            case Ask(_, question):
                self.say("ask", question.message)
            case Reminder(_, message) | Unsure(_, message):
                self.say("reminder", message)
            case Refused(_, message):
                self.say("refused", message)
            case Overruled(_, message) if message.code not in _TOLD_BY_ACTIONS:
                self.say("overruled", message)
            case Blind() | Sighted() | Gap() | Stood() | Retracted():
                self.say("notice", event.message)
            case Result(_, result, score):
                code = "table.drawn" if result == "draw" else "table.won"
                self.say("result", Message(code, {"side": result, "points": max(score.values())}))

    def _narration(self, event: Actions) -> Iterator[tuple[CallKind, Message]]:
        """Actions that are withdrawn only to come back in another order are not told again."""
        standing, options = len(self._record) - event.undo, self._positions[-1].options
        withdrawn = self._record[standing:]
        del self._record[standing:]
        for _ in range(min(event.undo, len(self._positions))):
            self._positions.pop()
        if not self._positions or self._positions[-1].options != event.position.options:
            self._positions.clear()
            self._positions.append(Game(event.position.options, tuple(it.action for it in self._record)).final())
        back = Counter(entry[:2] for entry in withdrawn) & Counter(entry[:2] for entry in event.entries)
        # The players will remember what was done to a tile, and a new roll plainly replaces an old one.
        gone = [it for it in withdrawn if not (back[it[:2]] or isinstance(it.action, SILENT))]
        if gone or (withdrawn and not event.entries):
            first = (gone or withdrawn)[0]
            earlier = tuple(it.action for it in (*self._record, *withdrawn[: withdrawn.index(first)]))
            told = narrate(Game(options, earlier).final(), first.action, first.how)
            yield "undo", Message("table.withdrawn-from" if gone[1:] else "table.withdrawn", {"actions": (told,)})
        for entry in event.entries:
            before = self._positions[-1]
            self._record.append(entry)
            self._positions.append(apply(before, entry.action))
            back[entry[:2]] -= 1
            if back[entry[:2]] < 0:
                yield "action", narrate(before, entry.action, entry.how)
