"""Which actions a position allows."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import permutations

from companion.rules.action import (
    END,
    PAD,
    ROLLS,
    STUCK,
    Action,
    Block,
    Deploy,
    Launch,
    Load,
    Move,
    Reveal,
    Shoot,
    Slide,
    Take,
    TakeSlot,
    Turn,
)
from companion.rules.board import FACINGS, FILES, SIZE, ahead, neighbours, quarter_turns
from companion.rules.pieces import ARMY, EMPTY_SLOT, HOME_RANKS, RANGE
from companion.rules.position import Activated, Position, Step

SHOOTING_STEPS = (Step.ROLL, Step.MOVE, Step.ZERO, Step.SLIDE, Step.MOVED)
_HOME = {side: [f"{file}{rank}" for file in FILES for rank in ranks] for side, ranks in HOME_RANKS.items()}
# A search lists the same few thousand actions over and over, so each is made once.
_block, _load, _move, _launch, _turn = cache(Block), cache(Load), cache(Move), cache(Launch), cache(Turn)
_slide, _shoot, _reveal, _take = cache(Slide), cache(Shoot), cache(Reveal), cache(Take)


def legal_actions(position: Position) -> list[Action]:
    """The legal actions, but for `resign`, `draw`, `house-rule`, `table` and `reveal … unseen`, which are unlisted."""
    if position.step is Step.OVER:
        return []
    if position.waiting:
        return [_reveal(block.square, face) for block in position.waiting for face in block_faces(position)]
    return [*_duties(position), *shots(position)]


def _duties(position: Position) -> Sequence[Action]:
    """The actions that the present step calls for, which is all but the optional shots."""
    match position.step:
        case Step.BLOCKS:
            return [_block(square) for square in block_places(position)]
        case Step.DEPLOY:
            return [
                action
                for kind in undeployed(position, position.turn)
                for square in deploy_places(position)
                for action in _deployments(kind, square)
            ]
        case Step.LOAD:
            orders = set(permutations(undeployed(position, position.turn).elements()))
            return [_load("".join(order)) for order in sorted(orders)]
        case Step.ROLL:
            return list(ROLLS) if position.squares_of(position.turn) else launches(position) or [STUCK]
        case Step.MOVE:
            return moves(position) or [STUCK]
        case Step.ZERO:
            return [*launches(position), *turns(position), *([PAD] if position.pads else [])]
        case Step.SLIDE:
            return slides(position)
        case Step.TAKE:
            return takes(position)
        case _:
            return [END]


def block_in_line(position: Position, square: str) -> str | None:
    """A block in the square's rank or file."""
    return next((block for block in sorted(position.blocks) if block[0] == square[0] or block[1:] == square[1:]), None)


def undeployed(position: Position, side: str) -> Counter[str]:
    return Counter(ARMY) - Counter(who.kind for who in position.characters.values() if who.side == side)


def block_places(position: Position) -> list[str]:
    files = sorted(set(FILES) - {block[0] for block in position.blocks})
    ranks = sorted(set(range(1, SIZE + 1)) - {int(block[1:]) for block in position.blocks})
    return [f"{file}{rank}" for file in files for rank in ranks]


def deploy_places(position: Position) -> list[str]:
    return list(filter(position.is_empty, _HOME[position.turn]))


@cache
def _deployments(kind: str, square: str) -> tuple[Deploy, ...]:
    return tuple(Deploy(kind, square, facing) for facing in FACINGS)


def moves_from(position: Position, square: str, roll: int) -> list[Move]:
    """The moves that use a whole roll for the character on a square."""
    facing = position.characters[square].facing
    path = ahead(square, facing)[:roll]
    if len(path) < roll - 1 or not all(map(position.is_empty, path[: roll - 1])):
        return []
    found = []
    if len(path) == roll and path[-1] not in position.characters:
        found.append(_move(square, path[-1]))
    if roll > 1:
        found += [_move(square, path[roll - 2], turn) for turn in quarter_turns(facing)]
    return found


def moves(position: Position) -> list[Move]:
    roll = position.roll or 0
    if position.named:
        own = moves_from(position, position.named, roll)
        if own or position.rules.after_zero == "strict":
            return own
    return [move for square in position.squares_of(position.turn) for move in moves_from(position, square, roll)]


def launches(position: Position) -> list[Launch]:
    pad = position.pads.get(position.turn)
    if pad is None:
        return []
    squares = (pad.launch_square(slot) for slot, kind in enumerate(pad.slots) if kind != EMPTY_SLOT)
    return [_launch(square) for square in squares if square and position.is_empty(square)]


def turns(position: Position) -> list[Turn]:
    return [
        _turn(square, facing)
        for square in position.squares_of(position.turn)
        for facing in quarter_turns(position.characters[square].facing)
    ]


def slides(position: Position) -> list[Slide]:
    centre, roll = FILES.index(position.pads[position.turn].centre), position.roll or 0
    return [_slide(FILES[file]) for file in (centre - roll, centre + roll) if 0 <= file < len(FILES)]


def takes(position: Position) -> list[Take | TakeSlot]:
    if on_island := position.squares_of(position.turn):
        return [_take(square) for square in on_island]
    slots = position.pads[position.turn].slots
    return [TakeSlot(number) for number, kind in enumerate(slots, 1) if kind != EMPTY_SLOT]


def target_of(position: Position, square: str) -> str | None:
    """The tile that the character on a square hits exactly, whoever's turn it is."""
    shooter = position.characters[square]
    reach = RANGE[shooter.kind]
    line = ahead(square, shooter.facing)[:reach]
    if len(line) < reach or position.is_empty(line[-1]) or not position.blocks.isdisjoint(line[:-1]):
        return None
    victim = position.characters.get(line[-1])
    if victim and victim.side == shooter.side and position.rules.own_targets == "off":
        return None
    return line[-1]


def shots(position: Position) -> list[Shoot]:
    if position.step not in SHOOTING_STEPS or position.waiting:
        return []
    aims = ((square, target_of(position, square)) for square in position.squares_of(position.turn))
    return [_shoot(square, target) for square, target in aims if target]


def block_faces(position: Position) -> list[str]:
    """What a block can still turn out to be."""
    if position.options.blocks == "all-live":
        return ["live"]
    return [face for face, left in (("live", position.live_left), ("safe", position.safe_left)) if left]


def blast_area(block: Activated) -> tuple[str, ...]:
    """The squares that a live block clears of characters."""
    return (block.square, *neighbours(block.square), *block.crossfire)


def set_off_by(position: Position, block: Activated) -> list[str]:
    """The blocks that this one activates if it is live."""
    if not block.spreads:
        return []
    waiting = {other.square for other in position.waiting}
    return [square for square in neighbours(block.square) if square in position.blocks and square not in waiting]


def is_harmless(position: Position, block: Activated) -> bool:
    """Whether live and safe come to the same, so that the block may leave unseen."""
    return position.characters.keys().isdisjoint(blast_area(block)) and not set_off_by(position, block)
