"""Layout text, which says what lies where in a teaching photo: one `square label [facing]` a line."""

import re
import unicodedata
from difflib import get_close_matches
from pathlib import Path

from companion.errors import BadInput
from companion.files import MEGABYTE, read_text
from companion.vision.board.grid import Grid

LONGEST_LABEL = 60  # characters; anything longer is a line of some other file
_FACING_WORDS = {"north": "N", "east": "E", "south": "S", "west": "W"}
_SQUARE = re.compile(r"[a-z]\d+")
_PLAY_LABEL = re.compile(r"(south|north)-|block($|-)")
_LONGEST_SLIP = 4  # words: a tile's line with one space too many


def load_layout(path: Path, grid: Grid) -> dict[str, str]:
    text = read_text(path, "layout", MEGABYTE)
    try:
        return parse_layout(text, grid)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def parse_layout(text: str, grid: Grid) -> dict[str, str]:
    """Each listed square's tile, as "label" or "label facing". A title above the first tile is skipped."""
    lines = ((number, _words(line)) for number, line in enumerate(text.splitlines(), 1))
    rows = [(number, words) for number, words in lines if words]
    if len(rows) > 1 and _is_title(rows[0][1], {word for _, words in rows[1:] for word in words[1:2]}):
        del rows[0]
    layout: dict[str, str] = {}
    for number, words in rows:
        try:
            square, tile = _parse_line(words, grid)
            if layout.setdefault(square, tile) != tile:
                raise BadInput(f"{square} already holds {layout[square]}. List each square once.")
        except BadInput as error:
            remark = "" if layout else " If the line is a title, start it with #."
            raise BadInput(f"line {number}: {error}{remark}") from None
    if not layout:
        raise BadInput("The layout lists no tile. Write a line for each one in the photo, such as 'c2 south-tank N'.")
    return layout


def _words(line: str) -> list[str]:
    plain = unicodedata.normalize("NFC", line.partition("#")[0]).lower()
    return re.sub(r"[,;\"“”„\u200b]", " ", re.sub(r"[\u2010-\u2014]", "-", plain)).split()


def _is_title(words: list[str], labels: set[str]) -> bool:
    """Whether a line has no part of a tile's line in it: no square, label or facing. One slip spoils only one part."""
    if len(words) > _LONGEST_SLIP:
        return not _SQUARE.fullmatch(words[0])
    square = any(map(str.isdigit, words[0])) or any(map(_SQUARE.fullmatch, words))
    label = any(word in labels or _PLAY_LABEL.match(word) for word in words)
    return not (square or label or words[-1].upper() in _FACING_WORDS.values())


def _parse_line(words: list[str], grid: Grid) -> tuple[str, str]:
    if not 2 <= len(words) <= 3:
        raise BadInput(f"'{' '.join(words)[:80]}' is not 'square label [facing]'. Write it like 'c2 south-tank N'.")
    square, label, *facing = words
    if square not in grid.centres:
        raise BadInput(f"'{square[:20]}' is not a square. They run from a1 to {list(grid.centres)[-1]}.")
    if len(label) > LONGEST_LABEL:
        raise BadInput(f"The label on {square} is over {LONGEST_LABEL} letters long. Shorten it.")
    return square, " ".join([label, *map(_parse_facing, facing)])


def _parse_facing(word: str) -> str:
    if facing := _FACING_WORDS.get(word) or (word.upper() if word.upper() in _FACING_WORDS.values() else None):
        return facing
    hint = "".join(f" Did you mean '{near}'?" for near in get_close_matches(word[:20], _FACING_WORDS, 1))
    raise BadInput(f"'{word[:20]}' is not a facing.{hint} Use N, E, S or W, and no spaces inside a label.")
