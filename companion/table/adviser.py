"""The coach during a game: a hint when asked, and a warning after a move that throws away much."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from companion.game.controller import Controller
from companion.game.directions import direction_for, lights_for, open_position
from companion.game.events import Actions, Event, Refused, Reminder
from companion.game.inputs import Errand, Hint, Input, LetStand
from companion.game.seats import Seat
from companion.game.view import Cues, Foul, Record, View
from companion.message import Message
from companion.rules import Action, Position
from companion.rules.action import END, Launch, Move, Slide, Turn
from companion.table.engine_answers import Advice, Blunder, best_advice, blunder_in
from companion.table.overlay import Overlay
from companion.table.thinking import Thought

WARNING_SECONDS = 20.0  # at a real table, which may have no button to say that the move stands


class Adviser(Overlay):
    """`note_hint` is given the side and the action of each hint, for the log. `warns` is asked at every move."""

    def __init__(
        self,
        inner: Controller,
        computers: frozenset[str],
        note_hint: Callable[[str, Action], None],
        *,
        warns: Callable[[], bool],
        tiles: bool,
    ) -> None:
        super().__init__(inner)
        self._warns = warns
        self._computers, self._note_hint, self._tiles = computers, note_hint, tiles
        self._hint_for: Position | None = None
        self._seeking: Thought[Advice] | None = None
        self._hint: tuple[Cues, Message] | None = None
        self._judged: Record = ()  # up to the latest move
        self._judging: Thought[Blunder | None] | None = None
        self._warning: Foul | None = None
        self._warned_at = 0.0

    @property
    def judging(self) -> bool:
        """The latest move may yet get a warning."""
        return self._judging is not None

    def stop(self) -> None:
        self._drop_hint()
        self._drop_warning()

    def _obey(self, told: Input | Errand | Hint, t: float, seat: Seat) -> list[Event]:
        match told:
            case Hint():
                return self._seek_hint(t, seat)
            case LetStand() if self._warning and self._warning.side in seat and not self._inner.view.foul:
                self._drop_warning()
            case _:
                return self._inner.tell(told, t, seat)
        return []

    def _seek_hint(self, t: float, seat: Seat) -> list[Event]:
        position = None if self._warning else open_position(self._inner.view)
        if position is None or position.to_act not in seat - self._computers:
            return [Refused(t, Message("coach.no-hint"))]
        if self._hint_for is None:
            self._hint_for, self._seeking = position, Thought(partial(best_advice, position))
        return [Reminder(t, self._hint[1])] if self._hint else []

    def _follow(self, events: list[Event], t: float) -> list[Event]:
        if not self._warns():
            self._drop_warning()
        elif changes := [event for event in events if isinstance(event, Actions)]:
            self._judge_move(is_new=bool(changes[-1].entries))
        return [*self._give_hint(t), *self._give_warning(t)]

    def _give_hint(self, t: float) -> list[Event]:
        position = self._hint_for
        if position and position != open_position(self._inner.view):
            self._drop_hint()
        if not (position and self._seeking and self._seeking.done):
            return []
        (action, why), self._seeking = self._seeking.answer, None
        what = direction_for(position, action, tiles=self._tiles)
        said = Message("coach.hint", {"what": (what,), "why": (why,)}) if action.verb != "roll" else what
        self._hint = lights_for(position, action), said
        self._note_hint(position.to_act or "", action)
        return [Reminder(t, said)]

    def _judge_move(self, *, is_new: bool) -> None:
        record, position = self._inner.view.record, self._inner.view.position
        if record and record[-1][:2] == (END, "inferred"):
            record = record[:-1]
        if record == self._judged:
            return
        self._drop_warning()
        self._judged, last = record, record[-1].action if record else None
        if is_new and (last == END or isinstance(last, Move | Turn | Launch | Slide)) and not position.result:
            self._judging = Thought(partial(blunder_in, position.options, record, self._computers))

    def _give_warning(self, t: float) -> list[Event]:
        if self._warning and self._tiles and t - self._warned_at >= WARNING_SECONDS:
            self._drop_warning()
        if not (self._judging and self._judging.done):
            return []
        blunder, self._judging = self._judging.answer, None
        if blunder is None:
            return []
        values = {"before": round(100 * blunder.before), "now": round(100 * blunder.now)}
        said, cure = Message("coach.warning", values), Message("coach.think-again")
        self._warning, self._warned_at = Foul(said, cure, self._judged[-1].action.squares[-1:], side=blunder.side), t
        return [Reminder(t, said), Reminder(t, cure)]

    def _drawn_over(self, view: View) -> View:
        if (warning := self._warning) and not (view.foul or view.question or view.paused):
            return replace(view, foul=warning, prompt=warning.cure, cues=Cues(warning.side, differ=warning.wrong))
        return replace(view, cues=self._hint[0], prompt=self._hint[1], shots=()) if self._hint else view

    def _drop_hint(self) -> None:
        if self._seeking:
            self._seeking.stop()
        self._hint_for = self._seeking = self._hint = None

    def _drop_warning(self) -> None:
        if self._judging:
            self._judging.stop()
        self._judging = self._warning = None
