"""What the turn in a position could still do to the table, whatever is rolled if nothing has been."""

from collections.abc import Iterator
from functools import lru_cache

from companion.referee.observation import SLOTS_OF
from companion.rules import Position, Step
from companion.rules.action import END, PAD, ROLLS
from companion.rules.board import FILES, ahead, distance, neighbours
from companion.rules.effects import after
from companion.rules.legal import blast_area, launches, moves, set_off_by, shots, slides, turns
from companion.rules.pieces import FORWARD

_KEPT = 64  # positions: more than the hypotheses have between them


def next_to_move(position: Position) -> Position:
    """The position in which a tile is next moved."""
    return after(position, END) if position.step is Step.MOVED and not position.waiting else position


def is_roll_due(position: Position) -> bool:
    return position.step is Step.ROLL and not position.waiting and bool(position.squares_of(position.turn))


def _choices(position: Position) -> Iterator[Position]:
    """The position, or if a roll is due each that the roll could give."""
    if not is_roll_due(position):
        yield position
        return
    for roll in ROLLS:
        yield after(position, roll)
    if position.pads:
        yield from (after(after(after(position, ROLLS[0]), PAD), roll) for roll in ROLLS[1:])


@lru_cache(maxsize=_KEPT)
def stops(position: Position, home: str) -> dict[tuple[str, str], str]:
    """Each place and facing in which the tile from `home` could be let go on its way, and the kind of loose tile.

    For a pad, the place is its rail, and the file of its centre stands for the facing.
    """
    found: dict[tuple[str, str], str] = {}
    side = position.turn
    for then in () if position.waiting else _choices(position):
        if then.step is Step.MOVE and home in then.characters:
            facing = then.characters[home].facing
            for move in (move for move in moves(then) if move.start == home):
                last = move.facing or facing
                for square in ahead(home, facing)[: distance(home, move.end)]:
                    found = {(square, facing): "stepped", (square, last): "stepped", **found}
                found |= {(move.end, last): "tried", (home, last): "twisted"}
        elif then.step in (Step.ZERO, Step.ROLL):
            found |= {(home, it.facing): "twisted" for it in turns(then) if it.square == home}
            for launch in launches(then):
                if SLOTS_OF[side][then.pads[side].slot_before(launch.square) or 0] == home:
                    found[launch.square, FORWARD[side]] = "tried"
        elif then.step is Step.SLIDE and home == side:
            for slide in slides(then):
                west, east = sorted(map(FILES.index, (slide.centre, then.pads[side].centre)))
                found = {**{(side, file): "stepped" for file in FILES[west:east]}, **found, (side, slide.centre): "tried"}
    return found


@lru_cache(maxsize=_KEPT)
def at_risk(position: Position) -> frozenset[tuple[str, str]]:
    """Each square that the rest of this turn could clear, with the block that would have to be live, or else itself."""
    found = set(_in_reach(position))
    for then in () if position.waiting else _choices(position):
        plays = moves(then) if then.step is Step.MOVE else [*launches(then), *turns(then)]
        for play in plays if then.step in (Step.MOVE, Step.ZERO, Step.ROLL) else ():
            found.update(_in_reach(after(then, play)))
    return frozenset(found)


def _in_reach(position: Position) -> Iterator[tuple[str, str]]:
    """What the waiting blocks, or else the shots that are there now, could clear."""
    for then in [position] if position.waiting else (after(position, shot) for shot in shots(position)):
        yield from ((square, square) for square in position.characters.keys() - then.characters.keys())
        for block in then.waiting:
            yield from ((square, block.square) for square in blast_area(block))
            yield from ((square, other) for other in set_off_by(then, block) for square in neighbours(other))
