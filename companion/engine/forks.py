"""What can happen next on the engine's board: each fall of the die, and the choices that it leaves.

Moves, launches, turns, slides and takes are exactly the rules'. Shots are simplified, since this is the look-ahead:
those that pay are fired before the roll, and after the move only the mover shoots.
"""

from typing import NamedTuple

from companion.engine.board import (
    BLOCK,
    CENTRE,
    EMPTY,
    HAS_PADS,
    LAUNCH_SQUARE,
    LENIENT,
    LIVES,
    LONGEST_ROLL,
    MOVED,
    NAMED,
    NOMINATED,
    PAD,
    RAY,
    SEA,
    SIDE_BIT,
    STUCK,
    TARGET,
    TO_ROLL,
    TURN,
    TURN_STEP,
    TURNED,
    Board,
    changed,
    is_over,
    passed,
    squares_of,
)
from companion.engine.fire import Prospect, losses, shot, turned_over, volley, without
from companion.rules.board import SIZE
from companion.rules.pieces import SLOTS

FACES = range(LONGEST_ROLL + 1)


class Fork(NamedTuple):
    """One way that chance can fall: its odds, the side that then chooses, and the prospects to choose from."""

    odds: float
    chooser: int
    prospects: list[Prospect]


def forks(board: Board) -> list[Fork]:
    """Everything that can happen before the die is next needed. The odds add up to 1."""
    if board[TURN_STEP] == STUCK:
        return [Fork(1.0, 1 - board[TURN], takes(board))]
    return [fork for odds, then in volley(board) for fork in _after_volley(then, odds)]


def _after_volley(board: Board, odds: float) -> list[Fork]:
    side, turn_step = board[TURN], board[TURN_STEP]
    if is_over(board) or turn_step == MOVED:
        return [Fork(odds, side, [[(1.0, passed(board))]])]
    choices = by_roll(board) if squares_of(board, side) else [launches(board)]
    if turn_step != TO_ROLL and len(choices) > 1:
        choices = [choices[turn_step]]
    odds /= len(choices)
    return [Fork(odds, side, found) if found else Fork(odds, 1 - side, takes(board)) for found in choices]


def by_roll(board: Board) -> list[list[Prospect]]:
    """The player's choices for each face of the die. With none, they are stuck."""
    own = squares_of(board, board[TURN])
    if board[NOMINATED]:
        choices = [_slides(board, roll) for roll in FACES]
    elif board[NAMED] == SEA:
        choices = _moves(board, own)
    else:
        choices = _moves(board, [board[NAMED]])
        if board[LENIENT]:
            choices = [named or others for named, others in zip(choices, _moves(board, own), strict=True)]
    choices[0] = _after_zero(board, own)
    return choices


def _moves(board: Board, movers: list[int]) -> list[list[Prospect]]:
    choices: list[list[Prospect]] = [[] for _ in FACES]
    scratch = bytearray(passed(board))
    worth_a_shot = SIDE_BIT[1 - board[TURN]] | BLOCK
    for start in movers:
        code, scratch[start] = board[start], EMPTY
        left, right = TURNED[code]
        for steps, end in enumerate(RAY[code][start], 1):
            if board[end] == BLOCK:
                choices[steps].append(_landing(changed(bytes(scratch), {end: code}), end))
            if board[end]:
                break
            for arrived, roll in ((code, steps), (left, steps + 1), (right, steps + 1)):
                if roll > LONGEST_ROLL:
                    break
                scratch[end] = arrived
                if scratch[TARGET[arrived][end]] & worth_a_shot:
                    choices[roll] += _with_shot(bytes(scratch), end, board[TURN])
                else:
                    choices[roll].append([(1.0, bytes(scratch))])
            scratch[end] = EMPTY
        scratch[start] = code
    return choices


def _with_shot(board: Board, square: int, side: int) -> list[Prospect]:
    """The choices with a shot from this square: to fire, and also to hold fire if firing costs a character."""
    fired, held = shot(board, square), [(1.0, board)]
    if not fired:
        return [held]
    return [fired, held] if losses(board, fired, side) else [fired]


def _landing(board: Board, square: int) -> Prospect:
    side = 1 - board[TURN]
    return [
        (odds * more, last)
        for odds, then in turned_over(board, [(square, True, ())])
        for more, last in (_with_shot(then, square, side)[-1] if then[square] else [(1.0, then)])
    ]


def _after_zero(board: Board, own: list[int]) -> list[Prospect]:
    changes = [{square: turned, NAMED: square, NOMINATED: False} for square in own for turned in TURNED[board[square]]]
    if board[HAS_PADS]:
        changes.append({NAMED: SEA, NOMINATED: True})
    return launches(board) + [[(1.0, changed(board, change | {TURN_STEP: TO_ROLL}))] for change in changes]


def launches(board: Board) -> list[Prospect]:
    side = board[TURN]
    return [
        [(1.0, changed(board, {square: board[slot], slot: EMPTY, NAMED: square, NOMINATED: False, TURN_STEP: TO_ROLL}))]
        for slot, square in enumerate(LAUNCH_SQUARE[side][board[CENTRE + side]], PAD + side * SLOTS)
        if board[slot] and not board[square]
    ]


def _slides(board: Board, roll: int) -> list[Prospect]:
    centre = CENTRE + board[TURN]
    files = (board[centre] - roll, board[centre] + roll)
    return [[(1.0, changed(passed(board), {centre: file}))] for file in files if 0 <= file < SIZE]


def takes(board: Board) -> list[Prospect]:
    """What the enemy may take from a stuck player."""
    side, then = board[TURN], passed(board)
    if own := squares_of(board, side):
        return [[(1.0, without(then, [square]))] for square in own]
    slots = [slot for slot in range(PAD + side * SLOTS, PAD + (side + 1) * SLOTS) if board[slot]]
    return [[(1.0, changed(then, {slot: EMPTY, LIVES + side: board[LIVES + side] - 1}))] for slot in slots]
