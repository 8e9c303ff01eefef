"""The one guide, which asks a person to move tiles that are not theirs to choose.

It leads the table to a position, for an undo, a lesson or a game that is laid out. Or it asks for one action, for a
player with no hands at this table, and corrects whatever is done in its place. Or it has actions copied that were made
at another table.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from companion.game.events import Event, Instruction, Overruled
from companion.game.inputs import Confirm, Record
from companion.game.match import Match
from companion.game.record import SILENT, Past
from companion.game.seats import BOTH
from companion.game.view import Choice, Correction, Cues, Overlay, Tiles, View
from companion.message import Message
from companion.players.copying import Copying
from companion.players.directions import direction_for, lights_for, showing, victims
from companion.players.laying_out import misplaced, next_step
from companion.players.player import Acts
from companion.reading import EMPTY, Reading
from companion.rules import Action, Position
from companion.rules.action import Amend, DieRoll, HouseRule, Load, Shoot
from companion.rules.effects import after

SLIP_SECONDS = 1.0  # before a correction, since the tile may be on its way


class _Request(NamedTuple):
    position: Position
    action: Action
    record: Record  # when it was asked for

    @property
    def overlay(self) -> Overlay:
        plain = self.action.verb in ("roll", "load")
        what = {"what": (direction_for(self.position, self.action),)}
        prompt = Message(f"computer.{self.action.verb}") if plain else Message("computer.please", what)
        return showing(self.position, self.action, Tiles(), prompt)

    def followed_by(self, view: View) -> list[Action] | None:
        """The actions since it was made. None if the record before it has changed."""
        actions, length = [entry.action for entry in view.record], len(self.record)
        return actions[length:] if actions[:length] == [entry.action for entry in self.record] else None

    def is_met_by(self, made: Action) -> bool:
        """Whether this will do. A pad is loaded in any order, and a shot shows only as its victims are lifted."""
        if isinstance(made, Shoot) and isinstance(self.action, Shoot):
            return made.target in (self.action.target, *victims(self.position, self.action))
        return made == self.action or isinstance(self.action, Load)


class Guide:
    def __init__(self) -> None:
        self.overlay: Overlay | None = None  # what it shows just now
        self._step = ""  # of leading the table, as last said
        self._request: _Request | None = None
        self._copying = Copying()
        self._slipped_at: float | None = None  # when something else was done in the request's place

    @property
    def doubts(self) -> bool:
        """Whether something other than the request has been done, so that play should wait."""
        return self._slipped_at is not None

    def lay_out(self, position: Position, reading: Reading | None, t: float) -> list[Event]:
        """Lead the table to a position, from a bare one until there is a reading. When it matches, `overlay` goes."""
        if reading is None:
            self._lead(position, Tiles(dict.fromkeys(sorted(position.tiles), EMPTY)), t)
            self._step = ""
        elif reading.clear:
            self.overlay, tiles = None, misplaced(position, reading)
            return self._lead(position, tiles, t) if tiles else []
        return []

    def ask(self, match: Match, position: Position, action: Action, t: float) -> list[Event]:
        """Ask for an action, once the hands have left the table. Asking again for the same one does nothing."""
        if not match.is_clear or (self._request and self._request[:2] == (position, action)):
            return []
        self._request = _Request(position, action, match.view.record)
        self.overlay = self._request.overlay
        return [Instruction(t, self.overlay.prompt)]

    def copy(self, match: Match, steps: Iterable[Past] | None, t: float) -> Acts:
        """Have these entries of the record copied too. With None, only lead the tiles to where the record ends."""
        self._copying.forget() if steps is None else self._copying.add(steps)
        return self.follow(match, t)

    def let_stand(self, t: float) -> Event:
        """Give up the request, in favour of what was done."""
        self._request = None
        return Overruled(t, Message("computer.let-stand"))

    def follow(self, match: Match, t: float) -> Acts:
        """Lead the tiles after the players' word, and check what has become of the request."""
        view, request, shown = match.view, self._request, self.overlay
        self.overlay = self._copying.shown(match.reading, t)
        if self.overlay:
            self._step = ""
            yield from [Instruction(t, self.overlay.prompt)] * (shown is None or shown.prompt != self.overlay.prompt)
            return
        later = request.followed_by(view) if request else None
        if isinstance(view.waiting, Tiles) and (view.waiting.found or view.waiting.pads):
            self._request = self._slipped_at = None
            yield from self._lead(view.position, view.waiting, t, view.cues)
            return
        self._step = ""
        if request and later and (correction := _correction(view, request, later)):
            yield from self._correct(request, correction, shown, match.is_clear, t)
            return
        self._slipped_at = None
        if request and isinstance(view.waiting, Choice):
            if view.waiting.position == request.position:
                self.overlay = request.overlay
            elif match.is_clear and isinstance(request.action, Shoot) and request.action in (later or ()):
                self._request = None
                yield Confirm(), BOTH  # so that the next roll cannot make the victim look like a stuck player's loss
            elif later is None or any(isinstance(action, DieRoll) for action in later):
                self._request = None  # play has gone on, or back

    def _lead(self, position: Position, tiles: Tiles, t: float, in_play: Cues | None = None) -> list[Event]:
        """Show the next step towards the position, and say it once. A match that is `in_play` keeps some cues."""
        said, (self._step, cues, prompt) = self._step, next_step(position, tiles, at_once=in_play is not None)
        cues = replace(cues, turn=in_play.turn, unsure=in_play.unsure) if in_play else cues
        self.overlay = Overlay(tiles, prompt, cues)
        return [] if said == self._step else [Instruction(t, prompt)]

    def _correct(self, request: _Request, correction: Overlay, shown: Overlay | None, clear: bool, t: float) -> Acts:
        said = shown is not None and isinstance(shown.waiting, Correction)
        if self._slipped_at is None or not (said or clear):
            self._slipped_at = t
        self.overlay = correction if t - self._slipped_at >= SLIP_SECONDS else request.overlay
        if isinstance(waiting := self.overlay.waiting, Correction) and not said:
            yield from (Instruction(t, waiting.message), Instruction(t, waiting.cure))


def _correction(view: View, request: _Request, later: list[Action]) -> Overlay | None:
    """What to show if another action was made in the request's place. Once play goes on from that, the table wins."""
    made = [action for action in later if not isinstance(action, SILENT | HouseRule | Amend)]
    went_on = len(made) != 1 or any(action.verb == "roll" for action in (request.action, *later))
    if went_on or request.is_met_by(made[0]) or not isinstance(view.waiting, Choice | Tiles):
        return None
    position, wanted, _ = request
    should, does, lit = after(position, wanted).tiles, view.position.tiles, lights_for(position, wanted)
    wrong = tuple(sorted(square for square in does if does[square] != should.get(square)))
    belongs = tuple(sorted({*lit.belongs, *should.keys() - does.keys()}))
    cure = Message("computer.instead", {"what": (direction_for(position, wanted),)})
    waiting = Correction(Message("computer.not-mine"), cure, tuple(dict.fromkeys(wrong + belongs)))
    return Overlay(waiting, cure, replace(lit, differ=(), wrong=wrong, belongs=belongs), proposal=(position, wanted))
