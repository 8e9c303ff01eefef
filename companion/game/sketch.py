"""A play as marks on the board that it starts from."""

from collections.abc import Iterable
from typing import NamedTuple

from companion.game.blasts import Blast, blast_of
from companion.game.view import Rail
from companion.rules import Action, Position
from companion.rules.action import Block, Deploy, Launch, Move, Reveal, Shoot, Slide, Take, Turn
from companion.rules.effects import after


class Sketch(NamedTuple):
    paths: list[tuple[str, str]]  # the start and end of each move
    placed: dict[str, str]  # by square: the tile as it comes to lie there
    shots: list[tuple[str, str]]  # shooter and target
    hit: list[str]
    slide: list[Rail]
    faces: dict[str, str]  # by square: what each block that was turned over showed
    blasts: list[Blast]  # in the order of their chain


def sketch(position: Position, actions: Iterable[Action]) -> Sketch:
    marks = Sketch([], {}, [], [], [], {}, [])
    for action in actions:
        before, position = position, after(position, action)
        match action:
            case Move(start, end):
                marks.paths.append((start, end))
                marks.placed[end] = position.tiles[end]
            case Block(square) | Deploy(_, square) | Launch(square) | Turn(square):
                marks.placed[square] = position.tiles[square]
            case Shoot(shooter, target):
                marks.shots.append((shooter, target))
                marks.hit.append(target)
            case Take(square):
                marks.hit.append(square)
            case Slide(centre):
                marks.slide.append(Rail(before.turn, centre))
            case Reveal(square, shows) if shows != "unseen":
                marks.faces[square] = shows
                marks.blasts.extend([blast_of(before, square)] if shows == "live" else [])
    return marks
