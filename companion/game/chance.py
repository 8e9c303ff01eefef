"""What the program leaves to chance: the die, a block's face, and a set-up that nobody chose."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from companion.rules import Action, Position, Step, legal_actions
from companion.rules.action import ROLLS, Block, Deploy, DieRoll, Reveal
from companion.rules.board import PLACE, SIZE, ahead
from companion.rules.legal import block_faces
from companion.rules.pieces import FORWARD

_OPEN_SQUARES = 4  # ahead of a new character: enough for any roll, since a 5 may end in a turn


def rolled(chance: Random) -> DieRoll:
    return chance.choice(ROLLS)


def turned_over(position: Position, chance: Random, shown: Mapping[str, str]) -> Reveal:
    """Turn over the first waiting block. Its face is drawn only now, so that there is never a secret to keep.

    Blocks that left unseen still count as live or safe ones that are left, which gives the right odds. A face that
    was `shown` on a square before an undo comes again there, and so is not left for any other block.
    """
    square, faces = position.waiting[0].square, block_faces(position)
    if shown.get(square) in faces:  # it may not be, if the blocks have been placed afresh
        return Reveal(square, shown[square])
    held = Counter(face for block, face in shown.items() if block in position.blocks)
    left = Counter(live=position.live_left, safe=position.safe_left) - held
    return Reveal(square, chance.choices(faces, [left[face] for face in faces] if left and faces[1:] else None)[0])


def set_up_step(position: Position, chance: Random) -> Action:
    """A legal step of the set-up, and where it can be a sensible one."""
    assert position.step in (Step.BLOCKS, Step.DEPLOY, Step.LOAD)
    legal = legal_actions(position)
    merits = [_merit(position, action) for action in legal]
    best = max(merits)
    return chance.choice([action for action, merit in zip(legal, merits, strict=True) if merit == best])


def _merit(position: Position, action: Action) -> int:
    """Score a step: blocks keep off the launching ranks, and characters face the enemy with room, one to a file."""
    match action:
        case Block(square):
            return 0 < PLACE[square][1] < SIZE - 1
        case Deploy(_, square, facing) if facing == FORWARD[position.turn]:
            has_room = all(map(position.is_empty, ahead(square, facing)[:_OPEN_SQUARES]))
            return 1 + has_room + all(PLACE[own][0] != PLACE[square][0] for own in position.squares_of(position.turn))
    return 0
