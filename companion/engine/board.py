"""The engine's own board: a battle as a string of bytes, which is quick to copy and which NumPy reads in bulk.

The first 144 bytes are the squares, in the order of `rules.board.SQUARES`. The rest are named below. Sides are
0 (south) and 1 (north). Like a Position, a board holds only how many live and safe blocks are left, never which.
"""

import re

from companion.rules import SET_UP, SIDES, Position, Step
from companion.rules.board import FACINGS, FILES, SQUARES, ahead, neighbours
from companion.rules.pieces import BLOCKS, EMPTY_SLOT, FORWARD, RANGE, SLOTS, Pad

Board = bytes

SEA = len(SQUARES)  # stands for every square off the island, and for no square
TURN, TURN_STEP, NAMED, NOMINATED, LIVE, SAFE, HAS_PADS, CROSSFIRE, FULL_CHAIN, LENIENT = range(SEA + 1, SEA + 11)
LIVES = LENIENT + 1  # for each side, how many more losses end the battle
CENTRE = LIVES + 2  # for each side, the file of its pad's centre
PAD = CENTRE + 2  # for each side, five slots, each with its character as it would be launched
LENGTH = PAD + 2 * SLOTS

LONGEST_ROLL = 5
TO_ROLL, MOVED, STUCK = 6, 7, 8  # values of TURN_STEP; 0 to 5 are a roll that is still to be used

# What a square holds. A character is its side's bit, plus four times its kind, plus its facing.
EMPTY, BLOCK, WATER = 0, 64, 128
SIDE_BIT = (16, 32)
CHARACTER = SIDE_BIT[0] | SIDE_BIT[1]
KINDS = "".join(RANGE)
INDEX = {square: index for index, square in enumerate(SQUARES)}


def code_of(side: int, kind: str, facing: str) -> int:
    return SIDE_BIT[side] + 4 * KINDS.index(kind) + FACINGS.index(facing)


def side_of(code: int) -> int:
    return code >> 5


def kind_of(code: int) -> str:
    return KINDS[code >> 2 & 3]


def _ray(square: str, facing: str) -> tuple[int, ...]:
    return (*(INDEX[found] for found in ahead(square, facing)), *[SEA] * LONGEST_ROLL)[:LONGEST_ROLL]


CODES = [code_of(side, kind, facing) for side in (0, 1) for kind in KINDS for facing in FACINGS]
_OWN = [re.compile(b"[%s]" % re.escape(bytes(code for code in CODES if code & bit))) for bit in SIDE_BIT]
TURNED = {code: (code & ~3 | (code + 1) & 3, code & ~3 | (code - 1) & 3) for code in CODES}
_RAYS = [[_ray(square, facing) for square in SQUARES] for facing in FACINGS]
# By character and square: the five squares ahead, the square that it hits, and those that its shot passes over.
RAY = {code: _RAYS[code & 3] for code in CODES}
TARGET = {code: [ray[RANGE[kind_of(code)] - 1] for ray in RAY[code]] for code in CODES}
LANE = {code: [ray[: RANGE[kind_of(code)] - 1] for ray in RAY[code]] for code in CODES}
RING = [tuple(INDEX[found] for found in neighbours(square)) for square in SQUARES]
# By side, the pad's centre and slot.
LAUNCH_SQUARE = [
    [[INDEX.get(Pad(side, centre).launch_square(slot) or "", SEA) for slot in range(SLOTS)] for centre in FILES]
    for side in SIDES
]


def board_of(position: Position) -> Board:
    """The board for a position in which no block waits. In the set-up, the first player is to roll."""
    board, rules = bytearray(LENGTH), position.rules
    for square in position.blocks:
        board[INDEX[square]] = BLOCK
    for square, who in position.characters.items():
        board[INDEX[square]] = code_of(SIDES.index(who.side), who.kind, who.facing)
    for side, name in enumerate(SIDES):
        beaten = position.result not in (None, name)
        board[LIVES + side] = 0 if beaten else max(rules.losses_to_lose - position.lost[name], position.result == name)
        if pad := position.pads.get(name):
            board[CENTRE + side] = FILES.index(pad.centre)
            for slot, kind in enumerate(pad.slots, PAD + side * SLOTS):
                board[slot] = EMPTY if kind == EMPTY_SLOT else code_of(side, kind, FORWARD[name])
    all_live = rules.blocks == "all-live"
    blocks = BLOCKS if position.step is Step.BLOCKS else len(position.blocks)
    turn_step = {Step.MOVED: MOVED, Step.TAKE: STUCK}.get(position.step, TO_ROLL)
    board[SEA] = WATER
    board[TURN] = SIDES.index(rules.first if position.step in SET_UP else position.turn)
    board[TURN_STEP] = turn_step if position.roll is None else position.roll
    board[NAMED] = INDEX[position.named] if position.named else SEA
    board[NOMINATED] = position.nominated
    board[LIVE] = blocks if all_live else position.live_left
    board[SAFE] = 0 if all_live else position.safe_left
    board[HAS_PADS] = rules.has_pads
    board[CROSSFIRE] = rules.crossfire == "line"
    board[FULL_CHAIN] = rules.chain == "full"
    board[LENIENT] = rules.after_zero == "lenient"
    return bytes(board)


def squares_of(board: Board, side: int) -> list[int]:
    return [found.start() for found in _OWN[side].finditer(board, 0, SEA)]


def is_over(board: Board) -> bool:
    return not (board[LIVES] and board[LIVES + 1])


def changed(board: Board, changes: dict[int, int]) -> Board:
    copy = bytearray(board)
    for index, value in changes.items():
        copy[index] = value
    return bytes(copy)


def passed(board: Board) -> Board:
    """The board once the turn has passed to the other side."""
    return changed(board, {TURN: 1 - board[TURN], TURN_STEP: TO_ROLL, NAMED: SEA, NOMINATED: False})
