"""A person at this table, with their coach: a hint when they ask, and a warning after a move that throws away much."""

from collections.abc import Callable
from functools import partial

from companion.game.events import Hinted, Reminder, Warned
from companion.game.inputs import Enter, Hint, Input, LetStand
from companion.game.match import Match
from companion.game.seats import BOTH, Seat
from companion.game.view import Choice, Cues, MoveWarning, Overlay, Tiles
from companion.message import Message
from companion.players.coach import Advice, Blunder, best_advice, blunder_in
from companion.players.directions import direction_for, showing
from companion.players.player import Acts, Player
from companion.players.thinking import Thought
from companion.rules import Position
from companion.rules.action import END, End, Launch, Move, Slide, Turn

WARNING_SECONDS = 20.0  # at a real table, which may have no button to say that the move stands
_JUDGED = Move | Turn | Launch | Slide | End


class Person(Player):
    """A person. The coach speaks to their own seat, and to the table's screen only if they are playing from it."""

    is_here = True

    def __init__(self, side: str, match: Match, warns: Callable[[], bool]) -> None:
        super().__init__(side, match)
        self._warns = warns
        self._entered_on = self._moved_on = self._asked_on = BOTH  # the screens of an input, a move and a hint
        self._advice: Thought[Position, Advice] = Thought()
        self._hint_for: Position | None = None
        self._hint: Overlay | None = None
        self._asked_again = False
        self._record = self._judged = match.view.record  # as last seen; and as far as the latest move
        self._blunder: Thought[int, Blunder | None] = Thought()
        self._warning: Overlay | None = None
        self._warned_at = 0.0

    @property
    def holds_turn(self) -> bool:
        return bool(self._blunder.about or self._warning)

    def handle(self, told: Input, seat: Seat) -> bool:
        waiting = (self.overlay or self._match.view).waiting
        match told, waiting:
            case Enter(), Choice(position) if position.to_act == self.side:
                self._entered_on = seat
            case Hint(), Choice(position) if position.to_act == self.side:
                self._asked_on, self._hint_for, self._asked_again = seat, position, self._hint is not None
                return True
            case LetStand(), MoveWarning():
                self._warning = None
                return True
        return False

    def follow(self, t: float, *, may_act: bool) -> Acts:
        yield from self._give_hint(t)
        yield from self._give_warning(t)
        self.overlay = (self._warning or self._hint) if isinstance(self._match.view.waiting, Choice | Tiles) else None

    def stop(self) -> None:
        self._advice.stop()
        self._blunder.stop()

    def _give_hint(self, t: float) -> Acts:
        waiting, position, to = self._match.view.waiting, self._hint_for, (self._seat, self._asked_on)
        if not (position and isinstance(waiting, Choice) and waiting.position == position):
            self._hint_for = self._hint = None
            self._advice.stop()
        elif self._hint is None:
            self._advice.start(position, partial(best_advice, position))
            if advice := self._advice.answer:
                what = direction_for(position, advice.action, tiles=self._match.mode == "camera")
                said = Message("coach.hint", {"what": (what,), "why": (advice.why,)})
                said = what if advice.action.verb == "roll" else said
                self._hint = showing(position, advice.action, Choice(position), said)._replace(to=to)
                yield Hinted(t, said, self.side, to=to)
        elif self._asked_again:
            self._asked_again, self._hint = False, self._hint._replace(to=to)
            yield Reminder(t, self._hint.prompt, to=to)

    def _give_warning(self, t: float) -> Acts:
        if self._match.view.record is not self._record:
            self._judge_move()
        self._entered_on, to = BOTH, (self._seat, self._moved_on)
        lapsed = self._match.mode == "camera" and t - self._warned_at >= WARNING_SECONDS
        self._warning = None if lapsed or not self._warns() else self._warning
        if not self._blunder.done:
            return
        blunder = self._blunder.answer
        self._blunder.stop()
        if blunder:
            said = Message("coach.warning", {"before": round(100 * blunder.before), "now": round(100 * blunder.now)})
            warning = MoveWarning(said, Message("coach.think-again"), self._judged[-1].action.squares[-1:], self.side)
            self._warning = Overlay(warning, warning.cure, Cues(self.side, differ=warning.squares), to=to)
            self._warned_at = t
            yield from (Warned(t, message, to=to) for message in (warning.message, warning.cure))

    def _judge_move(self) -> None:
        """Drop the last warning, and have the engine judge any new move."""
        before, position = self._record, self._match.view.position
        self._record = record = self._match.view.record
        record = record[:-1] if record and record[-1][:2] == (END, "inferred") else record
        if record == self._judged:
            return
        self._judged, self._warning, is_new = record, None, record != before[: len(record)]
        self._blunder.stop()
        if is_new and self._warns() and not position.result and isinstance(record[-1].action, _JUDGED):
            self._moved_on = self._entered_on
            self._blunder.start(len(record), partial(blunder_in, position.options, record, self.side))
