"""The caller: what a voice should be saying now.

It keeps a list of the lines that are still worth hearing. A voice says each once, in order, and breaks off any that
leaves the list, so it never talks over play that has moved on.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from companion.call_levels import CALL_LEVELS, CallLevel
from companion.game.narration import narrate
from companion.game.narrator import Call
from companion.game.record import latest_play, play_began
from companion.game.view import Choice, Objection, Question, Tiles, View
from companion.message import Message
from companion.rules import Step
from companion.rules.action import Reveal, Shoot, Take, TakeSlot

# The kinds of call without which the referee cannot do its work.
_REFEREEING = {"foul", "cure", "fixed", "stood", "retracted", "gap", "ask", "unsure", "blind", "sighted", "refused"}
_REFEREEING |= {"presence", "ignored"}
_WHILE_IT_STANDS = ("foul", "cure", "ask", "warned")
_SQUARE = re.compile(r"\b[a-l](1[0-2]|[1-9])\b")


class Line(NamedTuple):
    number: int  # counts up for as long as the table runs
    level: CallLevel  # the quietest at which it is said
    message: Message

    def is_said_at(self, level: CallLevel) -> bool:
        return CALL_LEVELS.index(self.level) <= CALL_LEVELS.index(level)


class Caller:
    """Follows the view and the calls of one seat."""

    def __init__(self) -> None:
        self._numbers, self._match = count(1), ""
        self._old = 0  # entries that are no news, since play has gone past them or was taken up after them
        self._length = 0  # of the record
        self._heard = 0  # the number of the last call
        self._calls: list[tuple[Call, Hashable]] = []  # each with the moment that it belongs to
        self._lines: dict[tuple[int, Message], Line] = {}  # by the play that each came after, so that none repeats

    def follow(self, match: str, view: View, calls: Sequence[Call], *, tiles: bool = True) -> tuple[Line, ...]:
        """With no real `tiles` to watch, each action is said too."""
        if match != self._match:
            self._match, self._old, self._calls, self._lines = match, len(view.record), [], {}
        play, length = play_began(view.record), len(view.record)
        # After a halt or an undo, what went before is no news, but the next step is worth saying again.
        halted = isinstance(view.waiting, Objection | Question)
        afresh, self._length = halted or length < self._length, length
        self._old = length if halted else min(max(self._old, play), length)
        new = [it for it in calls if it.number > self._heard and (it.is_spoken or (it.kind == "action" and not tiles))]
        self._heard, outdated = calls[-1].number if calls else self._heard, set(map(_topic, new))
        self._calls = [it for it in self._calls if _topic(it[0]) not in outdated and it[1] == _moment(it[0], view)]
        standing = {call.message for call, _ in self._calls}
        self._calls += [(call, _moment(call, view)) for call in new]
        said = [(call.message, _level_of(call)) for call, _ in self._calls]
        if not (halted or view.in_lesson or view.only_logs):
            said = [*((message, "matters") for message in self._news(view)), *said, *_next_step(view)]
        again = {message for _, message in self._lines} - standing if afresh else {call.message for call in new}
        self._lines = {key: line for key, line in self._lines.items() if key[0] == play and key[1] not in again}
        for message, level in said:
            if (play, message) not in self._lines:
                self._lines[play, message] = Line(next(self._numbers), level, message)
        return tuple(sorted({self._lines[play, message] for message, _ in said}))

    def _news(self, view: View) -> Iterator[Message]:
        """Each hit and block of the latest play, and the score once its chain has ended."""
        play, position = [it for it in latest_play(view) if it.number >= self._old], view.position
        for _, before, action, how in play:
            if isinstance(action, Shoot | Take | TakeSlot) or (isinstance(action, Reveal) and action.shows != "unseen"):
                yield narrate(before, action, how)
        if play and play[0].before.lost != position.lost and not (position.waiting or position.result):
            yield Message("call.score", {"one": "south", "other": "north", **position.lost})


def for_a_voice(sentence: str) -> str:
    """With its squares in capitals, since a voice takes the a of "a5" for the article."""
    return _SQUARE.sub(lambda square: square[0].upper(), sentence)


def _next_step(view: View) -> Iterator[tuple[Message, CallLevel]]:
    """Whose turn it is and with what roll, or what a block leaves to do. Nothing while a tile is on its way."""
    match view.waiting:
        case Choice(position, False) if position.step is Step.MOVED and view.cues.hit:
            yield Message("call.can-hit", {"side": position.turn, "squares": ", ".join(view.cues.hit)}), "everything"
        case Choice(_, False):
            yield view.prompt, "everything"
        case Tiles() if view.cues.reveal or view.cues.lift:
            yield view.prompt, "matters"


def _level_of(call: Call) -> CallLevel:
    return "fouls" if call.kind in _REFEREEING else "everything" if call.kind == "action" else "matters"


def _topic(call: Call) -> str:
    """A call outdates the earlier ones on its topic."""
    return "blind" if call.kind == "sighted" else call.kind


def _moment(call: Call, view: View) -> Hashable:
    """A call is out of date once this has changed."""
    if call.kind in _WHILE_IT_STANDS:
        return view.waiting.message if isinstance(view.waiting, Objection | Question) else None
    return sum(entry.how != "inferred" for entry in view.record)
