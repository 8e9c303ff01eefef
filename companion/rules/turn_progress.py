"""What a turn waits for, skipping `end` and `stuck`, which move no tile and so cannot be seen."""

from functools import lru_cache

from companion.rules.action import END, STUCK
from companion.rules.effects import after
from companion.rules.legal import legal_actions, moves
from companion.rules.position import Position, Step

_KEPT = 128  # positions: more than a referee weighs at once


@lru_cache(maxsize=_KEPT)
def next_to_move(position: Position) -> Position:
    """The position in which a tile is next moved: after `end` if the player has had their move."""
    return after(position, END) if position.step is Step.MOVED and not position.waiting else position


def is_roll_due(position: Position) -> bool:
    return position.step is Step.ROLL and not position.waiting and bool(position.squares_of(position.turn))


@lru_cache(maxsize=_KEPT)
def is_stuck(position: Position) -> bool:
    return position.step is Step.TAKE or (position.step is Step.MOVE and not moves(position))


def past_stuck(position: Position) -> Position:
    """The position after `stuck` if nothing else is legal, and otherwise the same position."""
    only = position.step in (Step.ROLL, Step.MOVE) and legal_actions(position) == [STUCK]
    return after(position, STUCK) if only else position
