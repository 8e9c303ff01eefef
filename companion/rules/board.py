"""The island's squares and the four facings."""

from functools import cache

SIZE = 12  # squares along each side of the island
FILES = "abcdefghijkl"
FACINGS = "NESW"
SQUARES = tuple(f"{file}{rank}" for file in FILES for rank in range(1, SIZE + 1))
PLACE = {square: (FILES.index(square[0]), int(square[1:]) - 1) for square in SQUARES}
_SQUARE_AT = {place: square for square, place in PLACE.items()}
STEP = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}


def square_at(column: int, row: int) -> str | None:
    """The square in a zero-based column and row, or None at sea."""
    return _SQUARE_AT.get((column, row))


def rank_of(square: str) -> int:
    return PLACE[square][1] + 1


@cache
def ahead(square: str, facing: str) -> tuple[str, ...]:
    """Every square from the next one to the island's edge."""
    (column, row), (east, north) = PLACE[square], STEP[facing]
    line = (square_at(column + east * n, row + north * n) for n in range(1, SIZE))
    return tuple(found for found in line if found)


@cache
def neighbours(square: str) -> tuple[str, ...]:
    column, row = PLACE[square]
    ring = (square_at(column + east, row + north) for east in (-1, 0, 1) for north in (-1, 0, 1))
    return tuple(found for found in ring if found and found != square)


def quarter_turns(facing: str) -> str:
    return "EW" if facing in "NS" else "NS"


def heading(start: str, end: str) -> str | None:
    """The facing that leads from one square to the other, or None if they share no rank or file."""
    return next((facing for facing in FACINGS if end in ahead(start, facing)), None)


def distance(start: str, end: str) -> int:
    (column, row), (end_column, end_row) = PLACE[start], PLACE[end]
    return max(abs(column - end_column), abs(row - end_row))
