"""One match, camera or none: its controller, and all that is the same for both.

That is undo and redo, house rules, the offer that stands, and the program's die. A roll that the program drew is in the
record before anyone sees it. If it is withdrawn, the same roll comes back, so that nobody can draw again.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from random import Random

from companion.game import inputs
from companion.game.chance import rolled, set_up_step
from companion.game.controller import Controller
from companion.game.events import Actions, Event, Overruled
from companion.game.inputs import Enter, Entry, Input, Record, Rewrite
from companion.game.record import (
    Refusal,
    check_legal,
    entered,
    house_rule_of,
    kept_by_going_back,
    kept_by_undo,
    rolls_in,
)
from companion.game.seats import Seat
from companion.game.stored import StoredAction
from companion.game.view import Offer
from companion.message import Message
from companion.reading import Reading
from companion.rules import SET_UP, Position, refusal
from companion.rules.action import ROLLS
from companion.rules.effects import after


@dataclass(frozen=True)
class MatchMemory:
    """What a match knows beside its record, and would miss after a restart."""

    undone: tuple[tuple[int, Record], ...] = ()  # for each undo: how long it left the record, and what it withdrew
    drawn: Mapping[str, StoredAction] = field(default_factory=dict)  # withdrawn rolls, by their names in `rolls_in`
    set_up_for: Seat = frozenset()  # the sides that have left their set-up to the program
    offer: Offer | None = None
    real_die_agreed: bool = False  # so a seat may enter its own rolls


Keep = Callable[[float, Reading | Input | None], None]  # None: time passed


class Match:
    """Runs a match on readings, and on inputs that the seats have allowed. `keep` records both, with rolls drawn."""

    def __init__(
        self, controller: Controller, chance: Random, memory: MatchMemory | None = None, keep: Keep = lambda *_: None
    ) -> None:
        self.mode, self.memory = controller.mode, memory or MatchMemory()
        self.reading: Reading | None = None  # the latest
        self._has_die_reader = False
        self._controller, self._chance, self._keep = controller, chance, keep
        self.view = self._followed = controller.view
        self._remember(self.memory)

    @property
    def is_clear(self) -> bool:
        """Whether no hand is over the table."""
        return self.reading.clear if self.reading else self.mode == "direct"

    @property
    def reads_die(self) -> bool:
        """Whether a thrown die would be read, in the tray or by a die reader."""
        return self._has_die_reader or bool(self.reading and self.reading.die and self.view.uses_tray)

    def see(self, reading: Reading) -> list[Event]:
        self._keep(reading.t, reading)
        self.reading = reading
        return self._follow(self._controller.see(reading))

    def tick(self, t: float) -> list[Event]:
        self._keep(t, None)
        return self._follow(self._controller.tick(t))

    def finish(self, t: float) -> list[Event]:
        return self._follow(self._controller.finish(t))

    def tell(self, told: Input, t: float) -> list[Event]:
        """Carry out an input, or raise Refusal and change nothing."""
        told = Enter(self._next_roll(), "drawn") if isinstance(told, inputs.RollForMe) else told
        self._has_die_reader |= isinstance(told, inputs.Throw)
        events = self._obey(told, t)
        self._keep(t, told)
        return events + self._set_up(t, "inferred")

    def set_offer(self, offer: Offer | None, *, real_die: bool = False) -> None:
        """Make or end an offer. A `real_die`, once agreed, stays so."""
        self._remember(replace(self.memory, offer=offer, real_die_agreed=real_die or self.memory.real_die_agreed))

    def _obey(self, told: Input, t: float) -> list[Event]:
        view, undone = self.view, self.memory.undone
        match told:
            case inputs.Undo(keep):
                events, said = self._withdraw(kept_by_undo(view, self.mode) if keep is None else keep, t), "undo"
            case inputs.BackToTurn(side):
                events, said = self._withdraw(kept_by_going_back(view, self.mode, side), t), "back"
            case inputs.Redo():
                if not (undone and _fits(view.position, undone[-1][1])):
                    raise Refusal(Message("refused.nothing-to-redo"))
                events, said = self._edit(Rewrite(len(view.record), undone[-1][1]), t, undone[:-1]), "redo"
            case inputs.ChangeRule(name, value):
                events, said = self._edit(Enter(house_rule_of(name, value)), t, ()), "house-rule"
            case inputs.SetUpForMe(sides):
                if self.mode == "camera":
                    raise Refusal(Message("mode.use-the-tiles"))
                if view.position.step not in SET_UP:
                    raise Refusal(Message("rule.over" if view.position.result else "rule.set-up-over"))
                self._remember(replace(self.memory, set_up_for=self.memory.set_up_for | sides))
                return self._set_up(t, "entered")
            case _:
                return self._edit(told, t, undone)
        values = {name: value for name, value in vars(told).items() if isinstance(value, str)}
        return [Overruled(t, Message(f"overruled.{said}", values), said in ("undo", "house-rule")), *events]

    def _withdraw(self, keep: int, t: float) -> list[Event]:
        return self._edit(Rewrite(keep), t, (*self.memory.undone, (keep, self.view.record[keep:])))

    def _edit(self, told: Input, t: float, undone: tuple[tuple[int, Record], ...]) -> list[Event]:
        withdraws = isinstance(told, Rewrite) and told.keep < len(self.view.record)
        events, memory = self._controller.tell(told, t), replace(self.memory, undone=undone)
        if withdraws and self._controller.view.position.turn in memory.set_up_for:  # or it would only set up again
            memory = replace(memory, set_up_for=frozenset())
        self._remember(memory)
        return self._follow(events)

    def _set_up(self, t: float, first: inputs.How) -> list[Event]:
        """Make the steps that were left to the program. Only the `first` may count as a choice, for an undo."""
        position, entries = self.view.position, list[Entry]()
        while self.mode == "direct" and position.step in SET_UP and position.turn in self.memory.set_up_for:
            entries.append(Entry(set_up_step(position, self._chance), "inferred" if entries else first, t))
            position = after(position, entries[-1].action)
        return self._edit(Rewrite(len(self.view.record), tuple(entries)), t, ()) if entries else []

    def _next_roll(self) -> StoredAction:
        """The roll that was drawn for this turn before, or else a new one. A refusal draws nothing."""
        view = self.view
        if self.mode == "direct":
            check_legal(view.position, ROLLS[0])
        *_, (name, _) = rolls_in(replace(view, record=view.record + entered(view.position, ROLLS[0], 0)))
        return self.memory.drawn.get(name) or rolled(self._chance)

    def _follow(self, events: list[Event]) -> list[Event]:
        """Bring the memory and the view up to date with what the controller has just done."""
        memory, before, now = self.memory, self._followed, self._controller.view
        if changes := [event for event in events if isinstance(event, Actions)]:
            lost = before.record[max(len(before.record) - sum(change.undo for change in changes), 0) :]
            if any(entry.how == "drawn" for entry in lost):
                drawn = {name: it.action for name, it in rolls_in(before) if it.how == "drawn"}
                memory = replace(memory, drawn={**memory.drawn, **drawn})
            on_track = memory.undone and memory.undone[-1][0] == len(now.record)
            memory = replace(memory, offer=None, undone=memory.undone if on_track else ())
        if now is not before:
            self._followed = now
            self._remember(memory)
        return events

    def _remember(self, memory: MatchMemory) -> None:
        self.memory, self.view = memory, replace(self._followed, offer=memory.offer, can_redo=bool(memory.undone))


def _fits(position: Position, entries: Record) -> bool:
    """Whether the entries are legal play from here. Those of a damaged file might not be."""
    for action, *_ in entries:
        if refusal(position, action):
            return False
        position = after(position, action)
    return True
