"""Shots and blasts on the engine's board."""

from collections.abc import Iterable

from companion.engine.board import (
    BLOCK,
    CHARACTER,
    CROSSFIRE,
    EMPTY,
    FULL_CHAIN,
    LANE,
    LIVE,
    LIVES,
    NAMED,
    RING,
    SAFE,
    SEA,
    SIDE_BIT,
    TARGET,
    TURN,
    Board,
    changed,
    is_over,
    side_of,
    squares_of,
)

Prospect = list[tuple[float, Board]]  # the boards that one choice can lead to, each with its odds
Activated = tuple[int, bool, tuple[int, ...]]  # a block's square, whether it sets off others, and the crossfire


def without(board: Board, squares: Iterable[int]) -> Board:
    """The board once the characters on these squares are lost."""
    copy = bytearray(board)
    for square in squares:
        if copy[square] & CHARACTER:
            lives = LIVES + side_of(copy[square])
            copy[square], copy[lives] = EMPTY, max(copy[lives] - 1, 0)
            if copy[NAMED] == square:
                copy[NAMED] = SEA
    return bytes(copy)


def turned_over(board: Board, waiting: list[Activated]) -> Prospect:
    """How the waiting blocks can turn out. They have already left the board."""
    if not waiting:
        return [(1.0, board)]
    (square, spreads, crossfire), *others = waiting
    live, safe = board[LIVE], board[SAFE]
    faces = []
    if live:
        set_off = [near for near in RING[square] if board[near] == BLOCK] if spreads else []
        blasted = without(board, (square, *RING[square], *crossfire))
        blasted = changed(blasted, {LIVE: live - 1, **dict.fromkeys(set_off, EMPTY)})
        faces.append((live, turned_over(blasted, others + [(near, bool(board[FULL_CHAIN]), ()) for near in set_off])))
    if safe:
        faces.append((safe, turned_over(changed(board, {SAFE: safe - 1}), others)))
    return [(count / (live + safe) * odds, then) for count, prospect in faces for odds, then in prospect]


def shot(board: Board, square: int) -> Prospect:
    """How a character's shot at an enemy or a block turns out. Empty if it has no shot that could take an enemy."""
    code = board[square]
    side, target, lane = side_of(code), TARGET[code][square], LANE[code][square]
    enemy = SIDE_BIT[1 - side]
    if not board[target] & (enemy | BLOCK) or BLOCK in [board[over] for over in lane]:
        return []
    crossfire = lane if board[CROSSFIRE] else ()
    if board[target] != BLOCK:
        return [(1.0, without(board, (target, *crossfire)))]
    if not any(board[near] & (enemy | BLOCK) for near in RING[target] + crossfire):
        return []
    prospect = turned_over(changed(board, {target: EMPTY}), [(target, True, crossfire)])
    return prospect if losses(board, prospect, 1 - side) else []


def losses(board: Board, prospect: Prospect, side: int) -> float:
    """How many characters a side can expect to lose."""
    return sum(odds * (board[LIVES + side] - then[LIVES + side]) for odds, then in prospect)


def volley(board: Board) -> Prospect:
    """The board once the player has taken every shot that costs the enemy more than it costs them."""
    side = board[TURN]
    for square in [] if is_over(board) else squares_of(board, side):
        prospect = shot(board, square)
        if prospect and losses(board, prospect, 1 - side) > losses(board, prospect, side):
            return [(odds * more, last) for odds, then in prospect for more, last in volley(then)]
    return [(1.0, board)]
