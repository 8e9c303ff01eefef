"""The computer in a seat. With no camera it plays its own actions. At a real table the guide has a person make them."""

from collections.abc import Callable
from functools import partial

from companion.game.events import Instruction
from companion.game.inputs import Enter, NewMatch, Reply, RollForMe
from companion.game.match import Match
from companion.game.record import SILENT
from companion.game.seats import BOTH
from companion.game.view import THINKING, Choice, Cues, Offer, Overlay
from companion.message import Message
from companion.players.coach import is_losing
from companion.players.directions import showing
from companion.players.guide import Guide
from companion.players.player import Acts, Player
from companion.players.thinking import Stop, Thought
from companion.rules import SET_UP, Action, Position, Step
from companion.rules.action import END, STUCK, DieRoll

Choose = Callable[[Position, Stop], Action]

PAGE_SECONDS = 0.8  # before each action on the page, so that the eye can follow
PAGE_SET_UP_SECONDS = 0.2  # there are up to sixteen steps, and little to see in each
TABLE_SECONDS = 2.0  # of a still table before a step with no gesture: time to read its roll, or to finish a move
SHOT_SECONDS = 20.0  # for which it waits on a person who has only an optional shot left


class Computer(Player):
    """The computer. With `own_die` it rolls for itself even where a thrown die could be read."""

    allows_undo_past_chance = True

    def __init__(self, side: str, match: Match, guide: Guide, choose: Choose, own_die: bool) -> None:
        super().__init__(side, match)
        self._guide, self._choose, self._own_die = guide, choose, own_die
        self._position: Position | None = None  # in which somebody has to choose
        self._since = 0.0  # when that arose, or a hand was last over the table
        self._action: Thought[Position, Action] = Thought()
        self._losing: Thought[Offer, bool] = Thought()

    def agrees_at_once(self, offer: Offer) -> bool:
        """Agree to anything but a draw, or a match between two people."""
        if isinstance(offer.wanted, NewMatch):
            return bool(offer.wanted.computer)
        return offer.kind != "draw"

    def follow(self, t: float, *, may_act: bool) -> Acts:
        yield from self._answer_offer()
        waiting, self.overlay = self._match.view.waiting, None
        position = waiting.position if isinstance(waiting, Choice) and may_act and not self._losing.about else None
        if position != self._position or not self._match.is_clear or (isinstance(waiting, Choice) and waiting.begun):
            self._position, self._since = position, t
        if position and position.to_act == self.side:
            yield from self._take_turn(position, t)
        else:
            self._action.stop()
            if position and self._match.mode == "camera" and t - self._since >= SHOT_SECONDS:
                yield from self._hurry(position)

    def stop(self) -> None:
        self._action.stop()
        self._losing.stop()

    def _answer_offer(self) -> Acts:
        view = self._match.view
        if view.offer is None or view.offer.side == self.side:
            self._losing.stop()
        elif view.offer.kind != "draw":
            yield Reply(False), self._seat
        else:
            self._losing.start(view.offer, partial(is_losing, view.position, self.side))
            if (losing := self._losing.answer) is not None:
                self._losing.stop()
                yield Reply(losing), self._seat

    def _take_turn(self, position: Position, t: float) -> Acts:
        self._action.start(position, partial(self._choose, position))
        action, tiles = self._action.answer, self._match.mode == "camera"
        said = Message("computer.thinking", {"side": self.side})
        thinking = Overlay(THINKING, said, Cues(self.side))
        self.overlay = showing(position, action, THINKING, said) if action else thinking
        if action is None:
            return
        pause = TABLE_SECONDS if tiles else PAGE_SET_UP_SECONDS if position.step in SET_UP else PAGE_SECONDS
        if tiles and (not self._rolls_itself if action.verb == "roll" else not isinstance(action, SILENT)):
            yield from self._guide.ask(self._match, position, action, t)
        elif t - self._since >= pause:
            yield RollForMe() if action.verb == "roll" else Enter(action), self._seat
            self._since, self.overlay = t, thinking if self._match.view.turn == self.side else None
            if tiles and isinstance(last := self._match.view.record[-1].action, DieRoll):
                yield Instruction(t, Message("computer.rolled", {"face": last.face}))
            elif tiles and action != END:
                yield Instruction(t, Message(f"computer.{action.verb}"))

    @property
    def _rolls_itself(self) -> bool:
        return self._own_die or not self._match.reads_die

    def _hurry(self, position: Position) -> Acts:
        """End the turn of a person who has let a shot pass. That has no gesture, so only a throw or time shows it."""
        if position.step is Step.MOVED and self._rolls_itself:
            yield Enter(END), BOTH
        elif STUCK in self._match.view.legal:
            yield Enter(STUCK), BOTH
