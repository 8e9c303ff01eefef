"""Small pictures made of squares, and finding room for them among the tiles and the cues."""

from collections.abc import Collection, Sequence

from companion.rules.board import FILES, SIZE

Glyph = Sequence[str]  # rows from north to south, in which "o" is lit

# The pips of a die, and a ring for 0, whose real face is blank.
FACES: tuple[Glyph, ...] = (
    ("ooo", "o.o", "ooo"),
    ("...", ".o.", "..."),
    ("..o", "...", "o.."),
    ("..o", ".o.", "o.."),
    ("o.o", "...", "o.o"),
    ("o.o", ".o.", "o.o"),
)
FOUR = ("oo", "oo")
BARS = ("o..o",) * 4
CROSS = ("o..o", ".oo.", ".oo.", "o..o")
MIDDLE_RANK = (SIZE + 1) / 2


def placed(glyph: Glyph, taken: Collection[str] = (), rank: float = MIDDLE_RANK) -> tuple[str, ...]:
    """The glyph's squares, where it covers least of what is taken and lies nearest to the middle of a rank."""
    height, width = len(glyph), len(glyph[0])

    def squares(west: int, north: int, marks: str) -> tuple[str, ...]:
        cells = ((x, y) for y, row in enumerate(glyph) for x, mark in enumerate(row) if mark in marks)
        return tuple(f"{FILES[west + x]}{north - y}" for x, y in cells)

    def distance(corner: tuple[int, int]) -> float:
        west, north = corner
        return abs(west + (width - SIZE) / 2) / 2 + abs(north - (height - 1) / 2 - rank)

    def covered(corner: tuple[int, int]) -> tuple[int, ...]:
        return tuple(sum(square in taken for square in squares(*corner, marks)) for marks in "o.")

    corners = sorted(
        ((west, north) for west in range(SIZE - width + 1) for north in range(height, SIZE + 1)), key=distance
    )
    clear = next((corner for corner in corners if not any(covered(corner))), None)
    return squares(*(clear or min(corners, key=covered)), "o")


def corners_of(side: str, taken: Collection[str]) -> list[str]:
    """The free squares that are nearest to a side's two corners."""
    ranks = range(1, SIZE + 1) if side == "south" else range(SIZE, 0, -1)
    halves = ([f"{file}{rank}" for rank in ranks for file in files] for files in (FILES[:6], FILES[:5:-1]))
    return [square for half in halves for square in [it for it in half if it not in taken][:1]]
