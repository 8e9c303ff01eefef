"""The computer in a seat. With no camera it plays its own actions. At a real table it asks a person to make them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from companion.game.directions import direction_for, lights_for, open_position
from companion.game.events import Event, Overruled, Refused, Reminder
from companion.game.inputs import (
    Confirm,
    Enter,
    Errand,
    Hint,
    Input,
    LetStand,
    Roll,
    RollForMe,
    SetUpForMe,
    Throw,
    Undo,
)
from companion.game.record import SILENT
from companion.game.seats import BOTH, Seat, seat_of
from companion.game.slips import Request, Slip, slip_in
from companion.game.view import Cues, View
from companion.message import Message
from companion.reading import Reading
from companion.rules import SET_UP, Action, Position, Step, opponent
from companion.rules.action import END, STUCK, DieRoll, Draw, Shoot
from companion.table.adviser import Adviser
from companion.table.engine_answers import chosen_action
from companion.table.overlay import Overlay
from companion.table.thinking import Stop, Thought

Choose = Callable[[Position, str, int, Stop], Action]

PAGE_SECONDS = 0.8  # before each action on the page, so that the eye can follow
PAGE_SET_UP_SECONDS = 0.2  # there are up to sixteen steps, and little to see in each
TABLE_SECONDS = 2.0  # of a still table before a step with no gesture: time to read its roll, or to finish a move
SLIP_SECONDS = 1.0  # before a correction, since the tile may be on its way
SHOT_SECONDS = 20.0  # for which it waits on a person who has only an optional shot left
_IN_HAND = [f"prompt.{it}" for it in ("in-hand", "go-on", "finish-move", "finish-turn", "roll-first", "ahead")]


class Opponent(Overlay):
    """`levels` holds the sides that it plays, which may be none. `tiles` says that the table is a real one."""

    def __init__(
        self,
        adviser: Adviser,
        levels: Mapping[str, str],
        seed: int,
        *,
        tiles: bool,
        own_die: bool = False,
        choose: Choose = chosen_action,
    ) -> None:
        super().__init__(adviser)
        self._adviser = adviser
        self.levels, self._seed, self._tiles, self._own_die, self._choose = levels, seed, tiles, own_die, choose
        self._position: Position | None = None  # in which somebody has to choose
        self._since = 0.0  # when it arose, or a hand was last over the table
        self._thought: Thought[Action] | None = None
        self._action: Action | None = None  # its choice in that position
        self._request: Request | None = None  # the latest
        self._slip: Slip | None = None
        self._slipped_at: float | None = None
        self._supplied: set[int] = set()  # the record's length after each step that it entered itself
        self._clear = not tiles
        self._sees_die = self._has_die_reader = False

    def see(self, reading: Reading) -> list[Event]:
        self._since = self._since if self._clear else reading.t
        self._clear, self._sees_die = reading.clear, reading.die is not None
        return super().see(reading)

    def memory(self) -> dict[str, Any]:
        return super().memory() | ({"computer_seed": self._seed} if self.levels else {})

    def recall(self, memory: Mapping[str, Any], t: float) -> list[Event]:
        self._seed = int(memory.get("computer_seed", self._seed))
        return super().recall(memory, t)

    def stop(self) -> None:
        """End all thinking, since the match is being left."""
        self._consider(None, 0.0)
        self._adviser.stop()

    @property
    def _rolls_itself(self) -> bool:
        return self._own_die or not (self._has_die_reader or (self._sees_die and self._inner.view.uses_tray))

    def _obey(self, told: Input | Errand | Hint, t: float, seat: Seat) -> list[Event]:
        self._has_die_reader |= isinstance(told, Throw)
        if self._slip and isinstance(told, LetStand):
            self._request = None
            return [Overruled(t, Message("computer.let-stand"))]
        if self.levels and not self._tiles and _is_for_one_side(told):
            seat = seat.difference(self.levels)
            if not seat:
                return [Refused(t, Message("computer.seat-taken"))]
        if self.levels and isinstance(told, Undo):
            return self._undo(t, seat)
        return self._adviser.tell(told, t, seat)

    def _undo(self, t: float, seat: Seat) -> list[Event]:
        """Its own steps go too, or it would only make them again."""
        self._request = None
        events: list[Event] = []
        setting_up = not self._tiles and self._inner.view.position.step in SET_UP
        while True:
            own = len(self._inner.view.record) in self._supplied
            undone = self._inner.tell(Undo(), t, BOTH if setting_up else seat)
            if any(isinstance(event, Refused) for event in undone):
                return events or undone
            events = [event for event in events if not isinstance(event, Overruled)] + undone
            view = self._inner.view
            self._supplied = {length for length in self._supplied if length <= len(view.record)}
            if not (view.turn in self.levels if setting_up else own):
                return events

    def _follow(self, events: list[Event], t: float) -> list[Event]:
        if not self.levels:
            return []
        view = self._inner.view
        said = self._check_request(view, t) + self._confirm_shot(view, t)
        waits = self._slipped_at is not None or self._adviser.judging
        self._consider(None if waits else open_position(view), t)
        if (position := self._position) is None:
            return said
        if not self._clear or view.prompt.code in _IN_HAND:
            self._since = t
        if position.to_act not in self.levels:
            return self._hurry(position, t)
        if self._thought and self._thought.done:
            self._action, self._thought = self._thought.answer, None
            said += self._ask(position, self._action, t)
        if (action := self._action) and not self._needs_a_hand(action) and t - self._since >= self._pause(position):
            said += self._play(position, action, t)
        return said

    def _consider(self, position: Position | None, t: float) -> None:
        """Think about this position, and no longer about any other."""
        if position == self._position:
            return
        if self._thought:
            self._thought.stop()
        self._position, self._since, self._thought, self._action = position, t, None, None
        if position and (level := self.levels.get(position.to_act or "")):
            self._thought = Thought(partial(self._choose, position, level, self._seed))

    def _needs_a_hand(self, action: Action) -> bool:
        return self._tiles and (not self._rolls_itself if action.verb == "roll" else not isinstance(action, SILENT))

    def _pause(self, position: Position) -> float:
        return TABLE_SECONDS if self._tiles else PAGE_SET_UP_SECONDS if position.step in SET_UP else PAGE_SECONDS

    def _ask(self, position: Position, action: Action, t: float) -> list[Event]:
        if not self._needs_a_hand(action):
            return []
        if action.verb != "roll":
            self._request = Request(position, action, tuple(entry.action for entry in self._inner.view.record))
        return [Reminder(t, _request_for(position, action))]

    def _play(self, position: Position, action: Action, t: float) -> list[Event]:
        told = RollForMe() if action.verb == "roll" else Enter(action)
        events = self._inner.tell(told, t, BOTH if self._tiles else seat_of(position.to_act))
        record = self._inner.view.record
        self._consider(open_position(self._inner.view), t)
        self._since = t
        if self._tiles:
            self._supplied.add(len(record))
            if isinstance(last := record[-1].action, DieRoll):
                events.append(Reminder(t, Message("computer.rolled", {"face": last.face})))
            elif last.verb != "end":
                events.append(Reminder(t, Message(f"computer.{last.verb}")))
        return events

    def _hurry(self, position: Position, t: float) -> list[Event]:
        """A shot that is declined has no gesture. Only a throw of the die, or time, shows that the turn is over."""
        if not self._tiles or t - self._since < SHOT_SECONDS or opponent(position.turn) not in self.levels:
            return []
        if STUCK not in self._inner.view.legal and not (position.step is Step.MOVED and self._rolls_itself):
            return []
        self._since, events = t, self._inner.tell(Enter(END if position.step is Step.MOVED else STUCK), t)
        self._supplied.add(len(self._inner.view.record))
        return events

    def _check_request(self, view: View, t: float) -> list[Event]:
        slip = None if view.foul or view.paused or not self._request else slip_in(view, self._request)
        if slip is None:
            self._slip = self._slipped_at = None
        elif self._slipped_at is None or not (self._clear or self._slip):
            self._slipped_at = t
        elif t - self._slipped_at >= SLIP_SECONDS:
            is_news, self._slip = self._slip is None, slip
            return [Reminder(t, slip.correction.message), Reminder(t, slip.correction.cure)] if is_news else []
        return []

    def _confirm_shot(self, view: View, t: float) -> list[Event]:
        """Or else the next roll could make the referee take the victim for the tile of a stuck player."""
        request = self._request
        if not (request and isinstance(request.action, Shoot) and self._clear and open_position(view)):
            return []
        if request.action not in (entry.action for entry in view.record[len(request.played) :]):
            return []
        self._request = None
        return self._inner.tell(Confirm(), t)

    def _drawn_over(self, view: View) -> View:
        position, action = self._position, self._action
        if slip := self._slip:
            return replace(view, foul=slip.correction, prompt=slip.correction.cure, cues=slip.cues, shots=())
        if self._slipped_at is not None and self._request:
            position, action, _ = self._request
        if position is None or position.to_act not in self.levels:
            return view
        prompt = Message("computer.thinking", {"side": position.to_act or ""})
        if action is None:
            return replace(view, prompt=prompt, cues=Cues(position.to_act), shots=())
        prompt = _request_for(position, action) if self._needs_a_hand(action) else prompt
        shots = ((action.square, action.target),) if isinstance(action, Shoot) else ()
        return replace(view, prompt=prompt, cues=lights_for(position, action), shots=shots)


def _request_for(position: Position, action: Action) -> Message:
    if action.verb in ("roll", "load"):
        return Message(f"computer.{action.verb}")
    return Message("computer.please", {"what": (direction_for(position, action),)})


def _is_for_one_side(told: Input | Errand | Hint) -> bool:
    """A draw is left to whoever holds both seats, as a house rule is."""
    if isinstance(told, Enter):
        return not isinstance(told.action, Draw)
    return isinstance(told, Roll | Throw | RollForMe | SetUpForMe | Undo)
