"""The board, cut into panels that each fit a page."""

from itertools import count, pairwise

from companion import art
from companion.art import BOARD, Box
from companion.printing.sheet import INK, MARGIN, Sheets

_BLEED = 1.5  # millimetres of artwork beyond each cut, so that a stray knife leaves no white
_BORDER = (MARGIN + 8, MARGIN + 3)  # beside and above a panel: room for the ruler and the cutting marks


def panels(paper: tuple[float, float], pitch: float, area: Box = BOARD) -> list[Box]:
    """The panels, in squares and in reading order. Cuts follow grid lines, to hide joins and miss the markers."""
    width, height = ((side - 2 * border) / pitch for side, border in zip(paper, _BORDER, strict=True))
    columns, rows = _spans(area.west, area.east, width), _spans(area.south, area.north, height)
    return [Box(west, south, east, north) for south, north in reversed(rows) for west, east in columns]


def _spans(start: float, end: float, longest: float) -> list[tuple[float, float]]:
    """The fewest near-equal spans."""
    cuts = ([start, *(round(start + (end - start) * n / parts) for n in range(1, parts)), end] for parts in count(1))
    return next(list(pairwise(edges)) for edges in cuts if all(b - a <= longest for a, b in pairwise(edges)))


def draw_board(sheets: Sheets, pitch: float) -> None:
    draw_panels(sheets, art.board(lanes=True), BOARD, pitch, "Board")


def draw_panels(sheets: Sheets, drawing: art.Drawing, area: Box, pitch: float, name: str) -> None:
    parts = panels(sheets.size, pitch, area)
    for number, panel in enumerate(parts, 1):
        with sheets.page():
            _draw_panel(sheets, drawing, panel, pitch, sheets.size)
            sheets.ruler_and_caption(f"{name}, panel {number} of {len(parts)}. North is at the top of the page.")


def draw_whole(sheets: Sheets, pitch: float) -> None:
    """Draw the board on one large page, for a print shop."""
    size = (BOARD.east - BOARD.west) * pitch + 2 * _BORDER[0], (BOARD.north - BOARD.south) * pitch + 2 * _BORDER[1]
    with sheets.page(size):
        _draw_panel(sheets, art.board(lanes=True), BOARD, pitch, size)
        sheets.ruler_and_caption("Board")


def _draw_panel(sheets: Sheets, board: art.Drawing, panel: Box, pitch: float, page: tuple[float, float]) -> None:
    x = (page[0] - (panel.west + panel.east) * pitch) / 2
    y = (page[1] - (panel.south + panel.north) * pitch) / 2
    cut = Box(x + panel.west * pitch, y + panel.south * pitch, x + panel.east * pitch, y + panel.north * pitch)
    marks = cut.grown(_BLEED + 4)
    sheets.draw([art.line([(marks.west, level), (marks.east, level)], INK, 0.15) for level in (cut.south, cut.north)])
    sheets.draw([art.line([(edge, marks.south), (edge, marks.north)], INK, 0.15) for edge in (cut.west, cut.east)])
    with sheets.clipped(cut.grown(_BLEED)):
        sheets.draw(art.placed([shape for shape in board if _reaches(shape, panel.grown(0.2))], x, y, scale=pitch))


def _reaches(shape: art.Shape, area: Box) -> bool:
    (west, south), (east, north) = shape.points.min(axis=0), shape.points.max(axis=0)
    return bool(west < area.east and east > area.west and south < area.north and north > area.south)
