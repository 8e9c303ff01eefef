"""The controller for play with no camera: the players say what they do, and the program does the rest.

Two things keep it fair. It holds no secret, since a block's face is drawn only when the block is activated. And
whatever chance has given stands: it is in the record before anyone sees it, and no undo reaches back past it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from companion.game.chance import rolled, set_up_step, turned_over
from companion.game.direct_view import direct_view
from companion.game.events import Actions, Event, Lights, Overruled, Refused, Reminder, Result
from companion.game.inputs import (
    ChangeRule,
    CorrectRoll,
    Enter,
    Errand,
    Help,
    Input,
    Redo,
    Roll,
    RollForMe,
    SetHelp,
    SetUpForMe,
    Throw,
    Undo,
)
from companion.game.record import Refusal, help_of, house_rule_of, record_from_json, record_json, roll_of
from companion.game.seats import BOTH, Seat, check_seat
from companion.game.view import Cues, Entry, How, Record, View
from companion.message import Message
from companion.rules import (
    SET_UP,
    SIDES,
    Action,
    Game,
    Options,
    Position,
    legal_actions,
    refusal,
    score,
    start,
)
from companion.rules.action import END, ROLLS, STUCK, Amend, Draw, HouseRule, Resign, Reveal
from companion.rules.effects import after


class DirectController:
    """Runs one battle. Give it a record to take one up; that raises IllegalGame if the record is not legal."""

    def __init__(
        self, options: Options, chance: Random, record: Iterable[Entry] = (), help: Mapping[str, Help] | None = None
    ) -> None:
        self._chance, self._record = chance, list(record)
        game = Game(options, tuple(entry.action for entry in self._record))
        self._positions = [start(options), *game.positions()]  # before each entry, and then the present one
        levels: dict[str, Help] = dict.fromkeys(SIDES, "hits")
        self._help = {**levels, **(help or {})}
        self._set_up_for: set[str] = set()  # the sides that have left their set-up to the program
        self._offer: str | None = None  # the side that has offered a draw
        self._undone: list[Record] = []  # what each undo withdrew, until something else is played
        self._lit: Cues | None = None
        self.view = self._view()

    def tell(self, told: Input | Errand, t: float, seat: Seat = BOTH) -> list[Event]:
        try:
            notices = self._obey(told, t, seat)
        except Refusal as refused:
            return [Refused(t, refused.message)]
        return [*self._announce(t), *notices]

    def tick(self, t: float) -> list[Event]:
        """Time changes nothing here, but a record that is taken up may end on a step that leaves no choice."""
        return self._announce(t) if self._lit is None else []

    def finish(self, t: float) -> list[Event]:
        return self.tick(t)

    def memory(self) -> dict[str, Any]:
        return {
            "help": dict(self._help),
            "offer": self._offer,
            "set_up_for": sorted(self._set_up_for),
            "undone": [record_json(gone) for gone in self._undone],
        }

    def recall(self, memory: Mapping[str, Any], t: float) -> list[Event]:
        self._help, self._offer, self._set_up_for = dict(memory["help"]), memory["offer"], set(memory["set_up_for"])
        self._undone = [record_from_json(gone) for gone in memory["undone"]]
        return self._announce(t)

    @property
    def _position(self) -> Position:
        return self._positions[-1]

    def _obey(self, told: Input | Errand, t: float, seat: Seat) -> list[Event]:
        match told:
            case RollForMe():
                self._check(ROLLS[0], seat)  # first, so that a refusal draws nothing
                self._play(rolled(self._chance), "drawn", t)
            case Roll(face) | Throw(face):
                self._check(roll_of(face), seat)
                self._play(roll_of(face), "seen" if isinstance(told, Throw) else "entered", t)
            case SetUpForMe():
                self._set_up(seat, t)
            case Enter(Draw()) if seat != BOTH and self._offer in (None, *seat) and not self._position.result:
                self._offer = min(seat)
                return [Reminder(t, Message("direct.draw-offered", {"side": self._offer}))]
            case Enter(action):
                self._check(action, seat)
                self._play(action, "entered", t)
            case ChangeRule(name, value):
                rule = house_rule_of(name, value)
                self._check(rule, seat)
                self._play(rule, "entered", t)
                return [Overruled(t, Message("overruled.house-rule", {"name": name, "value": value}))]
            case Undo():
                self._undo(seat)
                return [Overruled(t, Message("overruled.undo"))]
            case Redo():
                self._redo(seat, t)
                return [Overruled(t, Message("overruled.redo"))]
            case SetHelp(side, level):
                level = help_of(side, level)
                check_seat(seat, side)
                self._help[side] = level
            case CorrectRoll():
                raise Refusal(Message("direct.undo-the-roll"))
            case _:
                raise Refusal(Message("direct.needs-camera"))
        return []

    def _check(self, action: Action, seat: Seat) -> None:
        position = self._position
        if isinstance(action, Reveal):
            raise Refusal(Message("direct.no-reveal"))
        if isinstance(action, Amend):
            raise Refusal(Message("direct.needs-camera"))
        if isinstance(action, Resign):
            check_seat(seat, action.side)
        elif isinstance(action, HouseRule):
            check_seat(seat, None)
        elif position.to_act and not isinstance(action, Draw):
            check_seat(seat, position.to_act, "seat.not-your-turn")
        if reason := refusal(position, action):
            raise Refusal(reason)

    def _play(self, action: Action, how: How, t: float) -> None:
        self._positions.append(after(self._position, action))
        self._record.append(Entry(action, how, t))
        self._offer, self._undone = None, []

    def _set_up(self, seat: Seat, t: float) -> None:
        if self._position.step not in SET_UP:
            raise Refusal(Message("rule.over" if self._position.result else "rule.set-up-over"))
        check_seat(seat, self._position.turn, "seat.not-your-turn")
        self._set_up_for |= seat
        self._play(set_up_step(self._position, self._chance), "entered", t)

    def _undo(self, seat: Seat) -> None:
        """Withdraw the last thing that a player chose, with the steps that were supplied after it."""
        for index in reversed(range(len(self._record))):
            entry, before = self._record[index], self._positions[index]
            if isinstance(entry.action, Reveal):
                raise Refusal(Message("direct.block-stands"))
            if entry.how == "drawn":
                raise Refusal(Message("direct.roll-stands"))
            if entry.how != "inferred" and entry.action != _only_step(before):
                check_seat(seat, _author(before, entry.action), "seat.not-your-undo")
                self._undone.append(tuple(self._record[index:]))
                del self._record[index:], self._positions[index + 1 :]
                self._set_up_for -= seat
                self._offer = None
                return
        raise Refusal(Message("refused.nothing-to-undo"))

    def _redo(self, seat: Seat, t: float) -> None:
        if not self._undone:
            raise Refusal(Message("refused.nothing-to-redo"))
        *earlier, entries = self._undone
        check_seat(seat, _author(self._position, entries[0].action))
        for entry in entries:
            self._play(entry.action, entry.how, t)
        self._undone = earlier

    def _play_on(self, t: float) -> None:
        """Supply every step until a player has a choice."""
        while not (position := self._position).result:
            if position.waiting:
                self._play(turned_over(position, self._chance), "drawn", t)
            elif position.step in SET_UP and position.turn in self._set_up_for:
                self._play(set_up_step(position, self._chance), "inferred", t)
            elif step := _only_step(position):
                self._play(step, "inferred", t)
            else:
                return

    def _announce(self, t: float) -> list[Event]:
        self._play_on(t)
        before, view = self.view, self._view()
        events: list[Event] = []
        kept = min(len(before.record), len(view.record))  # one input either withdraws entries or adds them
        if before.record != view.record:
            events.append(Actions(t, len(before.record) - kept, view.record[kept:], view.position))
        if view.position.result and not before.position.result:
            events.append(Result(t, view.position.result, score(view.position) or {}))
        if view.cues != self._lit:
            events.append(Lights(t, view.cues))
        self.view, self._lit = before if view == before else view, view.cues
        return events

    def _view(self) -> View:
        view = direct_view(self._position, tuple(self._record), dict(self._help), self._offer)
        return replace(view, can_redo=bool(self._undone))


def _only_step(position: Position) -> Action | None:
    """`end` or `stuck`, where nothing else is legal. An only move is still the player's to make."""
    legal = legal_actions(position)
    return legal[0] if legal in ([END], [STUCK]) else None


def _author(before: Position, action: Action) -> str | None:
    """The side that chose an action; None if both did."""
    if isinstance(action, Draw | HouseRule | Amend):
        return None
    return action.side if isinstance(action, Resign) else before.to_act
