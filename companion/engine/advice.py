"""Whole turns in order of merit, with the facts that a coach needs to explain them."""

from random import Random
from typing import NamedTuple

from companion.engine.board import TURN, Board, board_of, is_over, squares_of
from companion.engine.fire import Prospect, losses, volley
from companion.engine.forks import by_roll
from companion.engine.lines import outcomes
from companion.engine.network import trained
from companion.engine.player import RatedLine, candidates, side_to_act, weighed
from companion.engine.search import Search, Stop, never
from companion.rules import SET_UP, SIDES, Action, Character, Position, Step
from companion.rules.action import END, Shoot, Take, Typed
from companion.rules.effects import after

Victims = tuple[tuple[str, Character], ...]  # each with the square that it is lifted from


class Play(NamedTuple):
    """One way to play until the turn passes, the die is needed or a block must be turned over."""

    actions: tuple[Action, ...]
    win: float  # the chance of the side that acts
    end: Position
    takes: Victims  # enemies that it surely removes
    loses: Victims  # and the player's own
    may_take: Victims  # further enemies, if the blocks that it activates are live
    may_lose: Victims
    under_fire: bool  # the enemy then has a paying shot with no need to roll
    hit_back: tuple[int, ...]  # the enemy's rolls that then give it a paying shot; a block is taken to be safe


def rank(position: Position, stop: Stop = never) -> list[Play]:
    """The sensible plays for the side to act, best first. Empty while a block waits, and after the result."""
    if position.waiting or position.step is Step.OVER:
        return []
    side, depth = side_to_act(position), 0 if position.step in SET_UP else 1
    options = weighed(Search(trained(), stop), candidates(position, Random(0)), side, depth)
    return [_explained(position, option, side) for option in options]


def _explained(position: Position, option: RatedLine, side: str) -> Play:
    end, sure = position, []
    for action in option.actions:
        if isinstance(action, Typed):
            before, end = end, after(end, action)
            sure += _removed(before, end) if isinstance(action, Shoot | Take) else []
    ends = [then for _, then in outcomes(end)]
    maybe = _removed(end, ends[0])
    takes, loses, may_take, may_lose = (
        tuple(victim for victim in victims if (victim[1].side == side) == own)
        for victims in (sure, maybe)
        for own in (False, True)
    )
    last = after(ends[-1], END) if ends[-1].step is Step.MOVED else ends[-1]
    board = board_of(last)
    enemy_rolls = last.step is Step.ROLL and position.step not in SET_UP and SIDES[board[TURN]] != side
    threats = _threats(board) if enemy_rolls else (False, ())
    return Play(option.actions, option.win, end, takes, loses, may_take, may_lose, *threats)


def _removed(before: Position, then: Position) -> list[tuple[str, Character]]:
    return [(square, who) for square, who in before.characters.items() if square not in then.characters]


def _threats(board: Board) -> tuple[bool, tuple[int, ...]]:
    side, fired = board[TURN], volley(board)
    rest = fired[-1][1]

    def pays(start: Board, prospect: Prospect) -> bool:
        return losses(start, prospect, 1 - side) > losses(start, prospect, side)

    if is_over(rest) or not squares_of(rest, side):
        return pays(board, fired), ()
    zero, *moves = by_roll(rest)
    choices = [[volley(prospect[0][1]) for prospect in zero], *moves]
    return pays(board, fired), tuple(roll for roll, found in enumerate(choices) if any(pays(rest, p) for p in found))
