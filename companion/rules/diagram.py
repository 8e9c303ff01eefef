"""A position as plain text."""

from companion.rules.board import FILES, SIZE
from companion.rules.pieces import SOUTH
from companion.rules.position import Position

ARROWS = {"N": "^", "E": ">", "S": "v", "W": "<"}


def diagram(position: Position) -> str:
    """Draw the board, north at the top. South's characters are capitals, an arrow is a facing, and ## a block."""
    ranks = [
        f"{rank:>2}  " + " ".join(_cell(position, f"{file}{rank}") for file in FILES) for rank in range(SIZE, 0, -1)
    ]
    return "\n".join(line.rstrip() for line in (*ranks, "    " + "  ".join(FILES)))


def _cell(position: Position, square: str) -> str:
    if who := position.characters.get(square):
        return (who.kind if who.side == SOUTH else who.kind.lower()) + ARROWS[who.facing]
    return "##" if square in position.blocks else ". "
