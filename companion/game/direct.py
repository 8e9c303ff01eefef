"""The controller for play with no camera: the players say what they do, and the program does the rest.

It holds no secret, since a block's face is drawn only when the block is activated.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import takewhile
from random import Random

from companion.game.chance import turned_over
from companion.game.cues import cues_for, hits, prompt_for
from companion.game.events import Actions, Event, Result
from companion.game.inputs import (
    CorrectRoll,
    Enter,
    Entry,
    Help,
    Input,
    LetStand,
    Mode,
    Record,
    Rewrite,
    Roll,
    SetHelp,
    Throw,
)
from companion.game.record import Refusal, check_legal, help_of, only_step, position_after, roll_of
from companion.game.view import OVER, Choice, View
from companion.message import Message
from companion.reading import Reading
from companion.rules import SIDES, Action, Options, Position, Step, legal_actions, score
from companion.rules.action import Amend, Reveal
from companion.rules.board import neighbours
from companion.rules.effects import after


class DirectController:
    """Runs one battle. Give it a record to take one up; that raises IllegalGame if the record is not legal.

    With no `chance`, a block waits until it is told the face.
    """

    mode: Mode = "direct"

    def __init__(
        self,
        options: Options,
        chance: Random | None,
        record: Iterable[Entry] = (),
        help: Mapping[str, Help] | None = None,
        faces: Mapping[str, str] | None = None,
    ) -> None:
        self.faces = faces or {}  # by square, of the blocks whose turning over was withdrawn
        self._chance, record = chance, tuple(record)
        self._help: dict[str, Help] = {side: (help or {}).get(side, "hits") for side in SIDES}
        self.view = self._view(position_after(options, record), record)
        self._started = False

    def see(self, reading: Reading) -> list[Event]:
        return []

    def tell(self, told: Input, t: float) -> list[Event]:
        length = len(self.view.record)
        match told:
            case Roll(face) | Throw(face):
                return self.tell(Enter(roll_of(face), "seen" if isinstance(told, Throw) else "entered"), t)
            case Enter(Reveal()):
                raise Refusal(Message("direct.no-reveal"))
            case Enter(action, how) if not isinstance(action, Amend):
                check_legal(self.view.position, action)
                return self._play(length, (Entry(action, how, t),), t)
            case Rewrite(keep, entries):
                return self._play(keep, entries, t)
            case SetHelp(side, level):
                self._help[side] = help_of(side, level)
                return self._play(length, (), t)
            case LetStand():
                raise Refusal(Message("refused.no-foul"))
        raise Refusal(Message("direct.undo-the-roll" if isinstance(told, CorrectRoll) else "direct.needs-camera"))

    def tick(self, t: float) -> list[Event]:
        """Time changes nothing here, but a record that is taken up may end on a step that leaves no choice."""
        return [] if self._started else self._play(len(self.view.record), (), t)

    finish = tick

    def _play(self, keep: int, entries: Record, t: float) -> list[Event]:
        """Keep so many entries, add these, and supply every step until a player has a choice."""
        before, added = self.view, list(entries)
        undo, position = len(before.record) - keep, before.position
        if undo:
            position = position_after(position.options, before.record[:keep])
            withdrawn = (it.action for it in before.record[keep:] if isinstance(it.action, Reveal))
            self.faces = {**self.faces, **{block.square: block.shows for block in withdrawn}}
        for entry in entries:
            position = after(position, entry.action)
        while step := self._supplied(position):
            added.append(Entry(step, "drawn" if position.waiting else "inferred", t))
            position = after(position, step)
        self.view, self._started = self._view(position, (*before.record[:keep], *added)), True
        events: list[Event] = [Actions(t, undo, tuple(added), position)] if undo or added else []
        if position.result and not before.position.result:
            events.append(Result(t, position.result, score(position) or {}))
        return events

    def _supplied(self, position: Position) -> Action | None:
        if position.waiting and self._chance:
            return turned_over(position, self._chance, self.faces)
        return only_step(position)

    def _view(self, position: Position, record: Record) -> View:
        level, revealed = self._help[position.turn], _just_revealed(record)
        blast = {at for block in revealed if block.shows == "live" for at in (block.square, *neighbours(block.square))}
        cues = replace(cues_for(position, level), blast=tuple(sorted(blast)))
        legal, shots = () if position.waiting else tuple(legal_actions(position)), hits(position) if cues.hit else ()
        waiting, prompt = OVER if position.result else Choice(position), _prompt(position, level)
        return View(position, record, waiting, prompt, cues, dict(self._help), legal, shots, revealed=revealed)


def _just_revealed(record: Record) -> tuple[Reveal, ...]:
    """The blocks that have been turned over since a player last acted."""
    latest = takewhile(lambda entry: entry.how == "inferred" or isinstance(entry.action, Reveal), reversed(record))
    actions = (entry.action for entry in reversed(list(latest)))
    return tuple(action for action in actions if isinstance(action, Reveal) and action.shows != "unseen")


def _prompt(position: Position, level: Help) -> Message:
    """What to do next. Here the player chooses `pad` and `end`, which a camera infers from the next roll."""
    about = {"side": position.turn}
    if position.step is Step.ZERO and position.pads:
        return Message("direct.zero", about)
    if position.step is Step.ROLL and position.nominated:
        return Message("direct.roll-for-pad", about)
    if position.step is Step.MOVED:
        return Message("direct.moved", about)
    return prompt_for(position, level)
