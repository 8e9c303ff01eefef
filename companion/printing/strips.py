"""Strips as long as the island, in pieces that each fit a page."""

from collections.abc import Sequence
from typing import NamedTuple

from companion import art
from companion.art.lettering import lettering
from companion.printing.sheet import INK, LEFT, MARGIN, Sheets
from companion.rules.board import FILES, SIZE

# Lengths are millimetres.
_LETTERED = 14  # a coordinate strip's width
_GAP = 8  # between pieces, for a label


class Strip(NamedTuple):
    name: str
    width: float
    squares: Sequence[art.Drawing]  # what lies along each, about its own middle


def coordinate_strips(pitch: float) -> list[Strip]:
    """Each runs from the left of the player who reads it, or away from them."""
    ranks = [str(rank) for rank in range(1, SIZE + 1)]

    def lettered(name: str, signs: Sequence[str], angle: float) -> Strip:
        height = min(0.48 * _LETTERED, 0.5 * pitch)
        return Strip(name, _LETTERED, [art.placed(lettering(sign, height, INK), angle=angle) for sign in signs])

    return [
        lettered("South edge", FILES, 0),
        lettered("North edge", FILES[::-1], 0),
        lettered("West edge", ranks, 90),
        lettered("East edge", ranks[::-1], 90),
    ]


def draw_strips(sheets: Sheets, strips: Sequence[Strip], pitch: float, caption: str) -> None:
    width, height = sheets.size
    most = int((width - LEFT - MARGIN) // pitch)
    starts = range(0, SIZE, -(SIZE // -len(range(0, SIZE, most))))  # the fewest pieces, of near-equal lengths
    pieces = [(strip, start) for strip in strips for start in starts]
    step = max(strip.width for strip in strips) + _GAP
    rows = int((height - 2 * MARGIN) // step)
    for first in range(0, len(pieces), rows):
        with sheets.page():
            for row, (strip, start) in enumerate(pieces[first : first + rows]):
                top = height - MARGIN - row * step
                sheets.write(f"{strip.name}, piece {starts.index(start) + 1} of {len(starts)}", LEFT, top - _GAP + 2, 3)
                edge = art.Box(-pitch / 2, -strip.width / 2, pitch / 2, strip.width / 2).corners
                for along, square in enumerate(strip.squares[start : start + starts.step]):
                    drawing = [*square, art.line([*edge, edge[0]], INK, 0.2)]
                    sheets.draw(art.placed(drawing, LEFT + (along + 0.5) * pitch, top - _GAP - strip.width / 2))
            sheets.ruler_and_caption(caption)
