"""The two pages for players: the rules, and the key to the lights. Their words and lights are the table page's own."""

from collections.abc import Mapping

from companion import art
from companion.lights import CENTRES, KEY, Display
from companion.printing.sheet import INK, LEFT, MARGIN, Sheets
from companion.rules.board import PLACE, SIZE
from companion.words import catalogue, screen_words

# Lengths are millimetres.
COLUMNS = (
    ("aim", "pieces", "table", "setup", "turn", "move"),
    ("zero", "shots", "blocks", "stuck", "points", "rulings"),
)
_PIECES = ("south-soldier", "south-jeep", "south-tank", "block", "block-live", "block-safe")
_GUTTER = 8
_TYPE = 3.15  # about 9 points, at which the longest language fills a letter page
_LIT_BOARD = 44  # the width of each example
_UNLIT = (44, 66, 86)  # RGB
_BEATS = 12  # the longest pattern


def draw_rules(sheets: Sheets, language: str) -> None:
    words, (width, height) = screen_words(language), sheets.size
    left = MARGIN + 4
    column = (width - 2 * left - _GUTTER) / 2
    with sheets.page():
        sheets.write(words["title.rules"], left, height - 21, 8, bold=True)
        for number, topics in enumerate(COLUMNS):
            x, y = left + number * (column + _GUTTER), height - 30
            for topic in topics:
                y = sheets.write(words[f"rules.{topic}"], x, y, _TYPE + 0.8, bold=True)
                for paragraph in words[f"rules.{topic}.text"].splitlines():
                    y = sheets.write(paragraph, x, y, _TYPE, width=column) - 0.8
                if topic == "pieces":
                    y = sheets.write(
                        words["rules.die.text"], x, _pieces(sheets, words, x, y, column), _TYPE, width=column
                    )
                y -= 2.5


def _pieces(sheets: Sheets, words: Mapping[str, str], left: float, top: float, width: float) -> float:
    """Draw the characters in one column and the blocks in another. Returns the next baseline."""
    for index, label in enumerate(_PIECES):
        x, y = left + index // 3 * width / 2, top - index % 3 * 10 - 2
        sheets.draw(art.placed(art.tile(label), x + 4.5, y, scale=9 / art.TILE_SIZE))
        name = words[f"rules.piece.{label.removeprefix('south-')}"]
        sheets.write(name, x + 11, y - 1, _TYPE, width=width / 2 - 11)
    return top - 32


def draw_key(sheets: Sheets, language: str) -> None:
    words, (width, height) = catalogue(language), sheets.size
    column = (width - 2 * LEFT + _GUTTER) / 2
    with sheets.page():
        sheets.heading(words["screen.key.title"])
        for index, example in enumerate(KEY):
            x, top = LEFT + index % 2 * column, height - 36 - index // 2 * (_LIT_BOARD + 9)
            sheets.draw(art.placed(_lit_board(example.display), x, top - _LIT_BOARD, scale=_LIT_BOARD / SIZE))
            sheets.draw(art.placed(_rhythm(example.display), x, top - _LIT_BOARD - 4, scale=_LIT_BOARD / _BEATS))
            beside = _LIT_BOARD + 3
            sheets.write(words[f"light.{example.name}"], x + beside, top - 3, 3.4, width=column - beside - 5)
        sheets.write(words["screen.key.marks"], LEFT, top - _LIT_BOARD - 13, 3.4, width=width - 2 * LEFT)


def _lit_board(display: Display) -> art.Drawing:
    colours = dict.fromkeys(PLACE, _UNLIT) | {place: light.colour for place, light in display.lights.items()}
    squares = (art.box(*CENTRES[square], 0.86, 0.86, colours[square]) for square in PLACE)
    return [art.box(SIZE / 2, SIZE / 2, SIZE + 0.14, SIZE + 0.14, INK), *squares]


def _rhythm(display: Display) -> art.Drawing:
    """The brightest light's level on each beat, as bars."""
    light = max(display.lights.values(), key=lambda it: max(it.colour))
    levels = (int(level) / 12 + 0.03 for level in (light.pattern * _BEATS)[:_BEATS])
    return [art.box(beat + 0.5, level / 2, 0.86, level, INK) for beat, level in enumerate(levels)]
