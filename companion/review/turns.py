"""Picks the turns that a review shows: the one that lost the game, and the worst mistakes."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from companion.engine import THROW, Play, rank
from companion.rules import SIDES, Action, Position, legal_actions
from companion.rules.action import DieRoll, Resign, Shoot
from companion.rules.pieces import SOUTH

MOST_MISTAKES = 3
LEAST_MISTAKE = 0.01  # of the chance of winning; the engine cannot tell closer moves apart
FAIR_CHANCE = 1 / 3  # with less, the game was already slipping away
LEAST_BLAMED = 0.2  # the part of its chance that a choice must give away to have lost the game


class Moment(NamedTuple):
    """A run of actions that has one cause and lies within one turn."""

    turn: int  # counted from 1, over both sides
    step: int  # how many actions came before it
    cause: str
    position: Position
    played: tuple[Action, ...]
    end: Position
    before: float  # south's chance
    after: float
    best: Play | None = None  # set once the moment is known to be a mistake

    @property
    def side(self) -> str:
        return self.position.to_act or self.position.turn

    @property
    def had(self) -> float:
        """The side's chance with the best play."""
        return _for(self.side, self.before)

    @property
    def kept(self) -> float:
        """The side's chance after what was played."""
        return _for(self.side, self.after)

    @property
    def better(self) -> tuple[Action, ...] | None:
        """The better play, if this is a mistake. Empty if it was better to roll at once."""
        return tuple(action for action in self.best.actions if action != THROW) if self.best else None

    @property
    def missed_win(self) -> bool:
        return self.best is not None and self.best.end.result == self.side

    @property
    def kind(self) -> str:
        """The cause, as the loser is told it."""
        return "resign" if isinstance(self.played[-1], Resign) else "choices" if self.cause in SIDES else self.cause

    def cost(self, side: str) -> float:
        return _for(side, self.before) - _for(side, self.after)


class TurningPoint(NamedTuple):
    moment: Moment
    blow: Moment | None  # what lost the game from there; None if the choice itself did


def turning_point(moments: list[Moment], loser: str) -> TurningPoint | None:
    """The loser's worst mistake that left them behind for good, or else their last choice with a fair chance."""
    own = [it for it in moments if it.position.turn == it.position.to_act == loser and not it.position.waiting]

    def lasted(moment: Moment) -> bool:
        return all(_for(loser, it.after) < moment.had for it in moments if it.step >= moment.step)

    for mistake in _mistakes(it for it in own if it.had >= FAIR_CHANCE and lasted(it)):
        if mistake.missed_win or mistake.kept < min(0.5, (1 - LEAST_BLAMED) * mistake.had):
            return TurningPoint(mistake, None)
    # To resign before ever rolling is not to have had a turn.
    taken = [it for it in own if it.cause != "agreed" or _offers_choice(it.position)]
    if not taken:
        return None
    last = max(taken, key=lambda it: (_offers_choice(it.position), min(it.had, FAIR_CHANCE), it.step))
    return TurningPoint(next(_mistakes([last]), last), _blow([it for it in moments if it.step >= last.step], loser))


def worst_mistakes(moments: list[Moment], loser: str | None, point: TurningPoint | None) -> list[Moment]:
    """The turning point if it is a mistake, the loser's worst, and then the worst of other turns, in order of play."""
    turning = [point.moment] if point and point.moment.best else []
    shown = {it.step: it for it in chain(turning, islice(_mistakes(it for it in moments if it.cause == loser), 1))}
    others = (it for it in _mistakes(moments) if all(it.turn != other.turn for other in shown.values()))
    for mistake in islice(others, MOST_MISTAKES - len(shown)):
        shown[mistake.step] = mistake
    return [shown[step] for step in sorted(shown)]


def _mistakes(moments: Iterable[Moment]) -> Iterator[Moment]:
    """The mistakes among some moments, worst first. Where the engine would have played the same, it was no mistake."""
    suspects = [it for it in moments if it.cause in SIDES and it.cost(it.side) >= LEAST_MISTAKE]
    for suspect in sorted(suspects, key=lambda it: -it.cost(it.side)):
        best = rank(suspect.position)[0]
        if best.end != suspect.end:
            yield suspect._replace(best=best)


def _blow(moments: list[Moment], loser: str) -> Moment:
    """The worst moment of the kind that cost the loser most in all."""
    # The winner's choices are left out: their mistakes would hide the loser's.
    moments = [it for it in moments if it.cause == loser or it.cause not in SIDES]
    costs = {kind: sum(it.cost(loser) for it in moments if it.kind == kind) for kind in {it.kind for it in moments}}
    return max(moments, key=lambda it: (costs[it.kind], it.cost(loser)))


def _offers_choice(position: Position) -> bool:
    """Whether there is more than one way to go on, shots aside."""
    return sum(not isinstance(action, DieRoll | Shoot) for action in legal_actions(position)) > 1


def _for(side: str, souths: float) -> float:
    return souths if side == SOUTH else 1 - souths
