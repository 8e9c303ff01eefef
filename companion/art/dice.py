"""The die's top face and its tray."""

from companion.art.shapes import Drawing, box, disc
from companion.art.tiles import INK, WHITE

FELT, WOOD = (28, 92, 68), (190, 146, 96)  # RGB
_PAIRS = [(1, 1), (1, -1), (1, 0)]  # each stands for a pip and the one opposite


def die(face: int) -> Drawing:
    """A die's face, one unit wide, with 0 to 6 pips."""
    pips = [(0, 0)] * (face % 2) + [(way * x, way * y) for x, y in _PAIRS[: face // 2] for way in (1, -1)]
    return [
        box(0, 0, 1, 1, (214, 210, 200), 0.16),
        box(0, 0, 0.92, 0.92, WHITE, 0.16),
        *(disc(0.25 * x, 0.25 * y, 0.095, INK) for x, y in pips),
    ]


def tray(size: float) -> Drawing:
    """The tray: felt `size` wide inside a wooden wall."""
    return [
        box(0, 0, size + 0.4, size + 0.4, (84, 54, 34), 0.2),
        box(0, 0, size + 0.3, size + 0.3, WOOD, 0.16),
        box(0, 0, size, size, (20, 66, 50), 0.06),
        box(0, 0, size - 0.12, size - 0.12, FELT, 0.1),
    ]
