"""Blocks, deployment and loading.

The network judges only battles, so an unfinished set-up is judged by finishing it at random a few times.
"""

from random import Random

from companion.engine.board import (
    BLOCK,
    EMPTY,
    HAS_PADS,
    INDEX,
    PAD,
    SEA,
    Board,
    board_of,
    changed,
    code_of,
    kind_of,
    squares_of,
)
from companion.engine.fire import Prospect
from companion.rules import SIDES, Action, Position, Step, legal_actions
from companion.rules.action import Block, Deploy
from companion.rules.board import FILES, SIZE, rank_of
from companion.rules.legal import block_places, deploy_places, undeployed
from companion.rules.pieces import ARMY, BLOCKS, FORWARD, HOME_RANKS, SLOTS

SAMPLES = 3  # random finishes by which each deployment is judged
_HOME = [[INDEX[f"{file}{rank}"] for file in FILES for rank in HOME_RANKS[side]] for side in SIDES]


def finished(board: Board, deployed: int, rng: Random) -> Board:
    """The board with the rest of the set-up done at random. Characters face forward or, less often, sideways."""
    cells = bytearray(board)
    blocks = [square for square in range(SEA) if cells[square] == BLOCK]
    if not squares_of(board, 0) + squares_of(board, 1):
        files = sorted(set(range(SIZE)) - {square // SIZE for square in blocks})
        ranks = sorted(set(range(SIZE)) - {square % SIZE for square in blocks})
        missing = BLOCKS - len(blocks)
        for file, rank in zip(rng.sample(files, missing), rng.sample(ranks, missing), strict=True):
            cells[file * SIZE + rank] = BLOCK
    for side, name in enumerate(SIDES):
        placed = [kind_of(board[square]) for square in squares_of(board, side)]
        spare = [kind for kind, count in ARMY.items() for _ in range(count - placed.count(kind))]
        rng.shuffle(spare)
        for square in rng.sample([square for square in _HOME[side] if not cells[square]], deployed - len(placed)):
            cells[square] = code_of(side, spare.pop(), rng.choice(FORWARD[name] * 6 + "EW"))
        pad = PAD + side * SLOTS
        if board[HAS_PADS] and not board[pad]:
            cells[pad : pad + SLOTS] = [code_of(side, kind, FORWARD[name]) for kind in spare]
    return bytes(cells)


def sample_battles(position: Position, rng: Random) -> Prospect:
    """Some battles that this set-up could lead to."""
    board, count = board_of(position), SAMPLES**2
    return [(1 / count, finished(board, position.options.deployed, rng)) for _ in range(count)]


def choices(position: Position, rng: Random) -> dict[Action, Prospect]:
    """The actions worth weighing, and the battles that each could lead to.

    Where a block lies and how the pad is loaded matter too little to judge, so one is drawn at random.
    """
    if position.step is Step.DEPLOY:
        return _deployments(position, rng)
    actions = legal_actions(position)
    if position.step is Step.BLOCKS:
        away = [square for square in block_places(position) if rank_of(square) not in HOME_RANKS[position.turn]]
        actions = [Block(square) for square in away] or actions
    return {rng.choice(actions): sample_battles(position, rng)}


def _deployments(position: Position, rng: Random) -> dict[Action, Prospect]:
    """Each deployment with its prospect. One kind's squares share the same random finishes, to cancel luck."""
    side, squares = SIDES.index(position.turn), deploy_places(position)
    board, held, seeds = board_of(position), INDEX[squares[0]], [rng.random() for _ in range(SAMPLES)]
    found: dict[Action, Prospect] = {}
    for kind in undeployed(position, position.turn):
        holding = changed(board, {held: code_of(side, kind, "N")})
        finishes = [
            changed(finished(holding, position.options.deployed, Random(seed)), {held: EMPTY}) for seed in seeds
        ]
        for square in squares:
            for facing in FORWARD[position.turn] + "EW":
                place, code = INDEX[square], code_of(side, kind, facing)
                boards = [changed(finish, {held: finish[place], place: code}) for finish in finishes]
                found[Deploy(kind, square, facing)] = [(1 / SAMPLES, then) for then in boards]
    return found
