"""A show that lets a person check the colour order and the LED map by eye."""

from companion.lights.cues import Colour
from companion.lights.places import CELLS
from companion.rules.board import SIZE

_COLOURS = ((255, 0, 0), (0, 255, 0), (0, 0, 255))  # RGB; each alone, to show a wrong colour order
_COLOUR_SECONDS = 0.8  # long enough to name the colour
_LINE_SECONDS = 0.2  # slow enough for the eye to follow
_LINES = [(1, row) for row in range(-1, SIZE + 1)] + [(0, column) for column in range(-2, SIZE + 2)]
WIRING_CHECK_SECONDS = len(_COLOURS) * _COLOUR_SECONDS + len(_LINES) * _LINE_SECONDS


def wiring_check(t: float) -> dict[str, Colour]:
    """The colours at `t` seconds: all red, green, blue, then white lines from south to north and west to east."""
    if (step := int(t / _COLOUR_SECONDS)) < len(_COLOURS):
        return dict.fromkeys(CELLS, _COLOURS[step])
    step = int((t - len(_COLOURS) * _COLOUR_SECONDS) / _LINE_SECONDS)
    lines = _LINES[step : step + 1]
    return {place: (255, 255, 255) for place, cell in CELLS.items() for axis, at in lines if cell[axis] == at}
