"""The fouls that a family makes, each as gestures with the gestures that put it right."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.rules import Position, Step, opponent
from companion.rules.board import FILES, ahead
from companion.rules.frozen import FrozenMap
from companion.rules.legal import launches, moves, slides
from companion.rules.pieces import FORWARD, character_of
from companion.sim.family.gesture import Gesture, Place, Whim, shift, sliding, throw
from companion.sim.family.habits import slot_point
from companion.sim.players.fouls import possible_fouls
from companion.sim.scene import character


class Foul(NamedTuple):
    kind: str
    made: list[Gesture]
    cure: Gesture
    table: Position | None = None  # what it leaves, if the players could go on from that
    is_the_move: bool = True


def fouls_in(position: Position, whim: Whim, has_tray: bool) -> Iterator[Foul]:
    side, roll = position.turn, position.roll or 0
    for it in possible_fouls(position, has_tray):
        yield _shifted(position, it.kind, it.source, it.target, it.tile)
    if position.step is Step.SLIDE and has_tray:
        home = position.pads[side].centre
        wrong = whim.choice(
            [file for file in FILES if abs(FILES.index(file) - FILES.index(home)) > roll and slides(position)]
        )
        yield Foul("pad too far", [sliding(side, wrong)], sliding(side, home))
    if position.step is not Step.MOVE:
        return
    for square in position.squares_of(opponent(side)):
        yield _shifted(position, "no exact hit", square, None, "")._replace(is_the_move=False)
    for square in sorted(position.blocks)[:1]:
        yield Foul("peeping", [flipping(side, square, "block-live")], flipping(side, square, "block"))
    if not has_tray:
        return
    for face in range(roll + 1, 6):
        for move in moves(position._replace(roll=face)):
            if not move.facing and position.is_empty(move.end):
                foul = _shifted(position, "throwing again", move.start, move.end, position.tiles[move.start])
                yield foul._replace(made=[throw(side, face, "ordered"), *foul.made])
    for launch in launches(position):
        slot = position.pads[side].slot_before(launch.square) or 0
        tile = f"{character(side, position.pads[side].slots[slot])} {FORWARD[side]}"
        yield _shifted(position, "launch with no 0", slot_point(position, side, slot), launch.square, tile)
    for square in position.squares_of(side) if position.named else ():
        line = ahead(square, position.characters[square].facing)[:roll]
        if square != position.named and len(line) == roll and all(map(position.is_empty, line)) and moves(position):
            yield _shifted(position, "not the named character", square, line[-1], position.tiles[square])


def flipping(side: str, square: str, face: str) -> Gesture:
    return Gesture("ordered", side, frozenset([square]), lambda table: table.flip(side, table.piece_on(square), face))


def _shifted(position: Position, kind: str, start: Place | None, end: str | None, tile: str) -> Foul:
    side, table = position.turn, None
    if isinstance(start, str):
        characters = {square: who for square, who in position.characters.items() if square != start}
        characters |= {end: who} if end and (who := character_of(tile)) else {}
        table = position._replace(characters=FrozenMap(characters))
    was = position.tiles[start] if isinstance(start, str) else tile
    return Foul(kind, [shift("ordered", side, start, end, tile)], shift("ordered", side, end, start, was), table)
