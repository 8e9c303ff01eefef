"""What the turn in a position could still do to the table, whatever is rolled if nothing has been."""

from collections.abc import Iterator
from functools import lru_cache

from companion.referee.observation import SLOTS_OF
from companion.rules import Action, Position, Step
from companion.rules.action import ROLLS, Launch, Move, Reveal, Slide, Turn
from companion.rules.board import FILES, ahead, distance, neighbours
from companion.rules.effects import after
from companion.rules.legal import blast_area, launches, moves, set_off_by, shots, slides, turns
from companion.rules.pieces import FORWARD, RANGE

_KEPT = 128  # positions: more than the hypotheses have between them


@lru_cache(maxsize=_KEPT)
def _plays(position: Position) -> tuple[Action, ...]:
    """Each way in which a tile or the pad could be moved next."""
    step = None if position.waiting else position.step
    if step not in (Step.ZERO, Step.ROLL):
        return tuple(moves(position) if step is Step.MOVE else slides(position) if step is Step.SLIDE else ())
    rolls = [position._replace(step=Step.MOVE, roll=it.face) for it in ROLLS[1:] if position.squares_of(position.turn)]
    moving = (move for then in rolls if step is Step.ROLL for move in moves(then))
    sliding = (slide for then in rolls if position.pads for slide in slides(then))
    return *moving, *sliding, *launches(position), *turns(position)


@lru_cache(maxsize=_KEPT)
def stops(position: Position, home: str) -> dict[tuple[str, str], str]:
    """Each place and facing in which the tile from `home` could be let go on its way, and the kind of loose tile.

    For a pad, the place is its rail, and the file of its centre stands for the facing.
    """
    side, passed, ends = position.turn, set[tuple[str, str]](), dict[tuple[str, str], str]()
    for play in _plays(position):
        if isinstance(play, Move) and play.start == home:
            facings = position.characters[home].facing, play.facing or position.characters[home].facing
            path = ahead(home, facings[0])[: distance(home, play.end)]
            passed.update((square, facing) for square in path for facing in facings)
            ends = {(play.end, facings[0]): "unturned", **ends}
            ends |= {(play.end, facings[1]): "tried", (home, facings[1]): "twisted"}
        elif isinstance(play, Turn) and play.square == home:
            ends[home, play.facing] = "twisted"
        elif isinstance(play, Launch) and home == SLOTS_OF[side][position.pads[side].slot_before(play.square) or 0]:
            ends[play.square, FORWARD[side]] = "tried"
        elif isinstance(play, Slide) and home == side:
            west, east = sorted(map(FILES.index, (play.centre, position.pads[side].centre)))
            passed.update((side, file) for file in FILES[west:east])
            ends[side, play.centre] = "tried"
    return dict.fromkeys(passed, "stepped") | ends


@lru_cache(maxsize=_KEPT)
def at_risk(position: Position) -> frozenset[tuple[str, str]]:
    """What `in_reach` could be after the next play."""
    hitting = (play for play in _plays(position) if _may_hit(position, play))
    return frozenset(it for play in hitting for it in in_reach(after(position, play)))


def _may_hit(position: Position, play: Action) -> bool:
    """A quick test: whether the play lands on a block, or aims at a tile."""
    if not isinstance(play, Move | Turn):
        return isinstance(play, Launch)
    who, end = position.characters[play.squares[0]], play.squares[-1]
    target = ahead(end, play.facing or who.facing)[RANGE[who.kind] - 1 : RANGE[who.kind]]
    return end in position.blocks or not all(map(position.is_empty, target))


def in_reach(position: Position) -> Iterator[tuple[str, str]]:
    """Each square that the waiting blocks, or else the shots that are there now, could clear.

    With each comes the block that would have to be live, or else the square itself.
    """
    for then in [position] if position.waiting else (after(position, shot) for shot in shots(position)):
        yield from ((square, square) for square in position.characters.keys() - then.characters.keys())
        for block in then.waiting:
            yield from ((square, block.square) for square in blast_area(block))
            yield from ((square, other) for other in set_off_by(then, block) for square in neighbours(other))
            if block.square in then.characters:  # if the block is safe, the character on it may yet shoot
                yield from in_reach(after(then, Reveal(block.square, "safe")))
