"""What a projector can show and LEDs cannot: paths, facings, the lines of shots, and a sentence."""

from collections.abc import Collection
from typing import NamedTuple

from companion.game.sketch import sketch
from companion.game.view import Choice, View
from companion.message import Message
from companion.rules import SIDES, Step, opponent
from companion.rules.legal import moves

Pairs = tuple[tuple[str, str], ...]


class Annotations(NamedTuple):
    sentence: Message | None = None
    reader: str = SIDES[0]  # the side that the sentence is turned towards
    paths: Pairs = ()  # start and end
    facings: Pairs = ()  # a square, and how the tile is to lie there
    shots: Pairs = ()  # shooter and target


def annotations_of(view: View, absent: Collection[str] = ()) -> Annotations:
    """The `absent` sides have nobody at the table, so their words are for the other."""
    side = (view.foul and view.foul.side) or view.turn or view.position.turn
    notes = Annotations(view.prompt, opponent(side) if side in absent else side, shots=view.shots)
    if view.proposal:
        marks = sketch(view.proposal[0], view.proposal[1:])
        facings = tuple((square, tile[-1]) for square, tile in marks.placed.items() if " " in tile)
        return notes._replace(paths=tuple(marks.paths), facings=facings)
    if isinstance(view.waiting, Choice) and (position := view.waiting.position).step is Step.MOVE:
        lit = [move for move in moves(position) if move.end in view.cues.move]
        facings = tuple((move.end, move.facing or position.characters[move.start].facing) for move in lit)
        return notes._replace(paths=tuple(dict.fromkeys((move.start, move.end) for move in lit)), facings=facings)
    return notes
