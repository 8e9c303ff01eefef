"""What commands put on the terminal: users' text made safe, tables, counts, a result and a yes-or-no question."""

import sys
import unicodedata
from collections.abc import Iterable, Sequence

import typer

from companion.errors import BadInput
from companion.rules import Position, score

_JOINERS = "\u200c\u200d"  # part of how some scripts and emoji are spelt


def result_sentence(position: Position) -> str | None:
    """The result and the points as a sentence; None while the battle goes on."""
    if (points := score(position)) is None:
        return None
    outcome = "a draw" if position.result == "draw" else f"{position.result} wins"
    return f"Result: {outcome} (south {points['south']}, north {points['north']})."


def shown(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(letter if _harmless(letter) else ascii(letter)[1:-1] for letter in text)


def shown_lines(text: str) -> str:
    """As `shown`, for text that may run over several lines."""
    return "\n".join(map(shown, text.replace("\r\n", "\n").split("\n")))


def columns(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Lay out a table as text. Whole numbers align right, and an empty column is left out.

    Rich's own tables would take seconds over 10,000 rows, and fold long names.
    """
    from rich.cells import cell_len

    body = list(rows)
    lines = [""] * (len(body) + 1)
    for title, *values in zip(header, *body, strict=True):
        cells = [title, *("" if value is None else shown(str(value)) for value in values)]
        if not any(cells[1:]):
            continue
        widths = [cell_len(cell) for cell in cells]
        widest, right = max(widths), any(isinstance(value, int) for value in values)
        for number, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            gap = " " * (widest - width)
            lines[number] += f"{gap}{cell}  " if right else f"{cell}{gap}  "
    return "\n".join(line.rstrip() for line in lines)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def confirm(question: str, already: bool) -> None:
    if already:
        return
    if not sys.stdin.isatty():
        raise BadInput(f"{question} Add --yes to do so.")
    typer.confirm(question, abort=True, err=True)


def _harmless(letter: str) -> bool:
    return letter.isprintable() or letter in _JOINERS or unicodedata.category(letter) == "Zs"
