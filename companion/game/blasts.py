"""What a live block clears."""

from typing import NamedTuple

from companion.game.record import latest_play
from companion.game.view import Squares, View
from companion.rules import Position
from companion.rules.action import Reveal
from companion.rules.legal import blast_area


class Blast(NamedTuple):
    square: str  # of the block
    area: Squares  # with any line of crossfire
    victims: Squares


def blast_of(before: Position, square: str) -> Blast:
    area = tuple(sorted(set(blast_area(next(block for block in before.waiting if block.square == square)))))
    return Blast(square, area, tuple(it for it in area if it in before.characters))


def latest_blasts(view: View) -> list[Blast]:
    """Each link of the chain, if no tile has been played since."""
    reveals = ((it.before, it.action) for it in latest_play(view) if isinstance(it.action, Reveal))
    return [blast_of(before, action.square) for before, action in reveals if action.shows == "live"]
