"""The ways to play from a position until the turn passes or chance steps in. These use the rules themselves."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.engine.board import board_of
from companion.engine.fire import Prospect
from companion.rules import Action, Position, Step, legal_actions, opponent
from companion.rules.action import STUCK, DieRoll, End, Reveal, Shoot, Slide, Stuck, Take, TakeSlot
from companion.rules.effects import after
from companion.rules.legal import block_faces

THROW = Action("roll")  # asks for the die; it is no action of the rules, which need the face


class Line(NamedTuple):
    """A run of actions within one turn, and the position that it ends in."""

    actions: tuple[Action, ...]
    end: Position


def outcomes(position: Position) -> list[tuple[float, Position]]:
    """Each way that the waiting blocks can turn out, with its odds. Live comes before safe."""
    if not position.waiting:
        return [(1.0, position)]
    faces, left = block_faces(position), {"live": position.live_left, "safe": position.safe_left}
    return [
        ((left[face] / sum(left.values()) if len(faces) > 1 else 1) * odds, then)
        for face in faces
        for odds, then in outcomes(after(position, Reveal(position.waiting[0].square, face)))
    ]


def prospect_of(position: Position) -> Prospect:
    return [(odds, board_of(then)) for odds, then in outcomes(position)]


def lines(position: Position) -> list[Line]:
    """Every sensible line, and one only for each position that it ends in."""
    found: dict[Position, Line] = {}
    for line in _lines(position, (), set()):
        found.setdefault(line.end, line)
    return list(found.values())


def _lines(position: Position, so_far: tuple[Action, ...], seen: set[Position]) -> Iterator[Line]:
    if position.waiting or position.step is Step.OVER:
        yield Line(so_far, position)
    elif position not in seen:
        seen.add(position)
        for action in _sensible(position):
            if action is THROW:
                yield Line((*so_far, action), position)
            elif isinstance(action, End | Slide | Stuck | Take | TakeSlot):
                yield Line((*so_far, action), after(position, action))
            else:
                yield from _lines(after(position, action), (*so_far, action), seen)


def _sensible(position: Position) -> list[Action]:
    """The actions worth searching. A sure, free shot at an enemy is fired at once; others wait for the die."""
    legal, side = legal_actions(position), position.turn
    duties: list[Action] = [action for action in legal if not isinstance(action, Shoot)]
    free, optional = [], []
    for shot in legal[len(duties) :]:
        fired = after(position, shot)
        worst = outcomes(fired)[0][1]
        taken, lost = (worst.lost[loser] - position.lost[loser] for loser in (opponent(side), side))
        if taken and not lost and not fired.waiting:
            free.append((taken, shot))
        elif taken or (STUCK in duties and not lost):  # a block that is shot away may open a move (R6)
            optional.append(shot)
    if free:
        return [max(free)[1]]
    return [THROW] if isinstance(duties[0], DieRoll) else duties + optional
