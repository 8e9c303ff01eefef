"""The players' last word. Each function gives what to believe now, changes only what it names, or raises Refusal."""

from contextlib import suppress

from companion.game.inputs import Entry, How
from companion.game.record import Refusal, entered
from companion.message import Message
from companion.reading import EMPTY
from companion.referee.hypothesis import Hypothesis
from companion.referee.observation import Observation, Tile, changed_places, layout
from companion.referee.tracker import CAUTION
from companion.rules import SET_UP, Action, Pad, Step, legal_actions, refusal, table_action
from companion.rules.action import Deploy, DieRoll, Move, Shoot, Take, Turn
from companion.rules.frozen import FrozenMap
from companion.rules.turn_progress import next_to_move


def with_action(believed: Hypothesis, action: Action, how: How, t: float) -> Hypothesis:
    return believed.replayed(entered(believed.position, action, t, how))._replace(early=(), spare=()).passed_on(t)


def with_roll(believed: Hypothesis, roll: Action, t: float) -> tuple[Hypothesis, Message]:
    """With its latest roll changed. What followed stays wherever it is still legal."""
    old = next(believed.rolls(), None)
    if not (old and isinstance(old.action, DieRoll) and isinstance(roll, DieRoll)):
        raise Refusal(Message("refused.no-roll"))
    said = Message("overruled.roll", {"side": old.before.turn, "old": old.action.face, "face": roll.face})
    return believed.revised(old, Entry(roll, "entered", t)), said


def with_tile(believed: Hypothesis, square: str, tile: Tile) -> Hypothesis:
    """With the one action changed, or dropped, through which a misread tile entered the record, if there is one."""
    at = square
    for played in believed.history() if layout(believed.position).get(square, EMPTY) != tile else ():
        action = played.action
        if at not in action.squares or not isinstance(action, Deploy | Move | Turn | Shoot | Take):
            continue
        alike = (it for it in legal_actions(played.before) if (type(it), it.squares) == (type(action), action.squares))
        for instead in (*([Entry(it, "entered", played.t)] for it in alike), []):
            result = believed.revised(played, *instead)
            whole = result.length >= believed.length - (not instead)
            changed = changed_places(result.position, believed.position)
            if whole and changed == {square} and layout(result.position).get(square, EMPTY) == tile:
                return result
        at = action.start if isinstance(action, Move) and action.end == at else at
    return believed


def as_set_up(believed: Hypothesis, seen: Observation, t: float) -> Hypothesis | None:
    """The table taken as a set-up, if it can be one. The pads' loads are then followed as usual."""
    table = seen.laid_over(believed.position)
    unloaded = FrozenMap({side: Pad(side, pad.centre) for side, pad in table.pads.items()})
    with suppress(Refusal):
        return believed.amended(table._replace(pads=unloaded), None, "entered", t)
    return None


def standing(believed: Hypothesis, seen: Observation, t: float) -> list[Hypothesis]:
    """Play goes on from a foul. It was the player's move, or left that still to make; what follows will tell."""
    position = next_to_move(believed.position)
    side, table = position.turn, seen.laid_over(position)
    if position.step in SET_UP:
        if reason := refusal(position, table_action(side, table.characters, table.blocks, table.pads)):
            raise Refusal(reason)
        return [as_set_up(believed, seen, t) or believed]  # one that cannot be written yet is followed once play starts
    ways = moved, both_moved, to_move = believed.gone_on(seen, "entered")
    came = any(who.side == side and position.characters.get(at) != who for at, who in table.characters.items())
    has_moved = came or table.pads.get(side) != position.pads.get(side) or position.step is Step.TAKE
    likely = to_move if not has_moved else both_moved if believed.of_kind(["out of turn"]) else moved
    return [likely, *(it._replace(cost=likely.cost + CAUTION) for it in ways if it is not likely)]
