"""The whole PDFs. Each has a page that says how to make it, and then its parts."""

from companion import art
from companion.art import BOARD, Box
from companion.errors import BadInput
from companion.printing.board import draw_board, draw_whole, panels
from companion.printing.guides import draw_key, draw_rules
from companion.printing.led_grid import PIXEL, draw_led_grid
from companion.printing.pieces import draw_pieces
from companion.printing.sheet import INK, LEFT, PAPERS, WHITE, Sheets
from companion.printing.stand import draw_stand
from companion.printing.strips import coordinate_strips, draw_strips
from companion.printing.tray import draw_tray
from companion.words import LANGUAGES

_SMALLEST, _LARGEST = 16, 50  # millimetres to a square; a longer pad would not fit a page
_KIT_PITCHES = 8, 100  # millimetres; wider apart than any board that fits a table
_PLAN_SCALE = 7.0  # millimetres to a square in the cover's plan
_LEGEND = [
    *((f"south-{kind}", kind.title()) for kind in ("soldier", "jeep", "tank")),
    *((f"north-{kind}", kind.title()) for kind in ("soldier", "jeep", "tank")),
    ("block", "Block"),
    ("block-live", "Live"),
    ("block-safe", "Safe"),
]
_STEPS = [
    "Print on one side of matt paper, at 100% or 'actual size'. Each page to cut has a ruler to check.",
    "Cut the board out between its marks. Butt the panels together as in the plan and tape them from behind. "
    "The camera finds the board by its four black markers, so keep them flat and uncovered.",
    "Cut out each pair of faces, fold it, and glue it round a square of card {tile:.1f} mm wide. Use card that "
    "light does not pass, or the blocks will give themselves away. Glue the two pads on card too. "
    "Each starts on the dashed mark in its lane, and slides along the lane.",
    "Play with six live blocks and four safe ones; the other four live ones are for the all-live game. "
    "Any die will do: cover its six with a blank sticker, to stand for 0.",
    "Make the die tray, and the stand if a phone is your camera. Then run 'island', and lay the first block.",
]
_KIT_STEPS = [
    "These strips suit squares of {pitch:g} mm, which make the island {island:.0f} mm wide. If yours is not, measure "
    "across its twelve squares, divide by 12, and run 'island print --kit --pitch' with that.",
    "Print at 100% or 'actual size'. Cut out the pieces of each strip, butt them together and tape them from behind.",
    "South sits at rank 1, with file a on the left. Lay the south and north strips before each player, beyond the lane "
    "in which the pad slides. Lay the west strip on south's left and the east one on north's left, beside the squares.",
    "Tape the strips down before you teach Island the board, so that it learns them as part of the table.",
    "Make the die tray, and the stand if a phone is your camera. Then run 'island'.",
]


def print_set(paper: str, pitch: float, *, whole_board: bool = False, language: str = "en") -> bytes:
    """Make the PDF. `pitch` is a square's width in millimetres; `whole_board` puts the board on one large page.

    `language` is that of the rules and the key to the lights.
    """
    sheets = _sheets(paper, pitch, _SMALLEST, _LARGEST)
    if language not in LANGUAGES:
        raise BadInput(f"There is no language called {language!r}. Choose {' or '.join(LANGUAGES)}.")
    with sheets.page():
        _cover(sheets, pitch, [] if whole_board else panels(sheets.size, pitch))
    (draw_whole if whole_board else draw_board)(sheets, pitch)
    draw_pieces(sheets, pitch)
    draw_tray(sheets)
    draw_stand(sheets, pitch)
    draw_rules(sheets, language)
    draw_key(sheets, language)
    return sheets.finish()


def print_kit(paper: str, pitch: float) -> bytes:
    """Make the PDF of what a bought game lacks: names for its squares, a die tray and a phone stand."""
    sheets = _sheets(paper, pitch, *_KIT_PITCHES)
    with sheets.page():
        y = sheets.heading("A kit for your own board")
        sheets.steps([step.format(pitch=pitch, island=12 * pitch) for step in _KIT_STEPS], y)
    draw_strips(sheets, coordinate_strips(pitch), pitch, "Coordinate strips")
    draw_tray(sheets)
    draw_stand(sheets, pitch)
    return sheets.finish()


def print_led_grid(paper: str, pitch: float) -> bytes:
    """Make the PDF of templates for a string of pixels under the printed board."""
    sheets = _sheets(paper, pitch, max(_SMALLEST, 1.5 * PIXEL), _LARGEST)
    draw_led_grid(sheets, pitch)
    return sheets.finish()


def _sheets(paper: str, pitch: float, smallest: float, largest: float) -> Sheets:
    if paper not in PAPERS:
        raise BadInput(f"There is no paper called {paper!r}. Choose {' or '.join(PAPERS)}.")
    if not smallest <= pitch <= largest:
        raise BadInput(f"Cannot print squares {pitch:g} mm wide. Give a pitch from {smallest:g} to {largest:g} mm.")
    return Sheets(PAPERS[paper])


def _cover(sheets: Sheets, pitch: float, parts: list[Box]) -> None:
    left, (width, height) = LEFT, sheets.size
    y = sheets.write("Island", left, height - 27, 12, bold=True) + 8
    size = f"{(BOARD.east - BOARD.west) * pitch:.0f} x {(BOARD.north - BOARD.south) * pitch:.0f} mm"
    y = sheets.write(f"An unofficial set for Battle for the Island. Squares {pitch:g} mm, board {size}.", left, y)
    y = _plan(sheets, parts, width / 2, y - 2) - 14
    step = (width - 2 * left) / len(_LEGEND)
    for index, (label, name) in enumerate(_LEGEND):
        sheets.draw(art.placed(art.tile(label), left + index * step + 8, y, scale=16 / art.TILE_SIZE))
        sheets.write(name, left + index * step, y - 12.5, 3.2)
    y -= 21
    y = sheets.write("The arrow shows the facing: solid on south's dark tiles, a chevron on north's.", left, y)
    sheets.steps([step.format(tile=art.TILE_SIZE * pitch) for step in _STEPS], y - 1)


def _plan(sheets: Sheets, parts: list[Box], middle: float, top: float) -> float:
    """The board in small, with its panels numbered. Returns the level of its lower edge."""
    x, y = middle - (BOARD.west + BOARD.east) / 2 * _PLAN_SCALE, top - BOARD.north * _PLAN_SCALE
    sheets.draw(art.placed(art.board(lanes=True), x, y, scale=_PLAN_SCALE))
    for number, panel in enumerate(parts, 1):
        outline = panel.corners * _PLAN_SCALE + (x, y)
        across, up = outline.mean(axis=0)
        sheets.draw([art.line([*outline, outline[0]], INK, 0.5), art.disc(across, up, 4, WHITE)])
        sheets.write(str(number), across - 1.25 * len(str(number)), up - 1.6, 4.5, bold=True)
    return y + BOARD.south * _PLAN_SCALE
