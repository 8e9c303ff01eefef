"""The tiles and pads, laid out in rows on as many pages as they need."""

from collections.abc import Iterator
from typing import NamedTuple

from companion import art
from companion.printing.sheet import INK, MARGIN, Sheets
from companion.rules.pieces import ARMY, BLOCKS, KIND_NAMES, SAFE_BLOCKS, SIDES, SLOTS

_GAP = 3.0  # millimetres
_LEFT = MARGIN + 8  # clear of the ruler


class Cutout(NamedTuple):
    name: str  # "south-tank", "block-live" or "pad south"
    drawing: art.Drawing  # about the origin, in squares
    width: float
    height: float


class PlacedCutout(NamedTuple):
    cutout: Cutout
    x: float  # of its middle, in millimetres
    y: float


def draw_pieces(sheets: Sheets, pitch: float) -> None:
    for page in pages(sheets.size, pitch):
        with sheets.page():
            for cutout, x, y in page:
                sheets.draw(art.placed(cutout.drawing, x, y, scale=pitch))
            sheets.ruler_and_caption("Tiles and pads. Fold each pair at its marks, and glue it round card.")


def _cutouts(upright_pads: bool) -> Iterator[Cutout]:
    for side in SIDES:
        for kind, number in ARMY.items():
            label = f"{side}-{KIND_NAMES[kind]}"
            yield from [_pair(label, art.tile(label), art.tile(label, numeral=True))] * number
    # Live blocks enough for the all-live game too.
    yield from [_pair("block-live", art.tile("block"), art.tile("block-live"))] * BLOCKS
    yield from [_pair("block-safe", art.tile("block"), art.tile("block-safe"))] * SAFE_BLOCKS
    for side in SIDES:
        name, pad = f"pad {side}", art.pad(side)
        yield Cutout(name, art.placed(pad, angle=90), 1, SLOTS) if upright_pads else Cutout(name, pad, SLOTS, 1)


def _pair(name: str, front: art.Drawing, back: art.Drawing) -> Cutout:
    """A tile's two faces side by side, so that once folded both arrows point to the same edge."""
    half = art.TILE_SIZE / 2
    fold = art.line([(0, -half - 0.03), (0, half + 0.03)], INK, 0.006)
    return Cutout(name, [fold, *art.placed(front, -half), *art.placed(back, half)], 4 * half, 2 * half)


def pages(paper: tuple[float, float], pitch: float) -> Iterator[list[PlacedCutout]]:
    right, top = paper[0] - MARGIN, paper[1] - MARGIN - 1
    page: list[PlacedCutout] = []
    x, y, below = _LEFT, top, top
    for cutout in _cutouts(upright_pads=SLOTS * pitch > right - _LEFT):
        width, height = cutout.width * pitch, cutout.height * pitch
        if x + width > right:
            x, y = _LEFT, below
        if y - height < MARGIN:
            yield page
            page, x, y, below = [], _LEFT, top, top
        page.append(PlacedCutout(cutout, x + width / 2, y - height / 2))
        x, below = x + width + _GAP, min(below, y - height - _GAP)
    yield page
