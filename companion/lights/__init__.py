"""Cues and time in, colours out. Pure: the referee decides which squares get which cue, and devices show the result.

A `Display` is what the lights should say. `colours` gives each place's colour at a time, and `lit` the squares that the
camera will see glow. A place is a square or a spot on a pad's rail; `CELLS` and `CENTRES` say where each lies.
"""

from companion.lights._cues import DARK, LOOKS, SIDE_COLOURS, Colour
from companion.lights._display import Display, colours, lit
from companion.lights._places import CELLS, CENTRES, RAIL_COLUMNS
from companion.lights._steady import Steadier

__all__ = [
    "CELLS",
    "CENTRES",
    "DARK",
    "LOOKS",
    "RAIL_COLUMNS",
    "SIDE_COLOURS",
    "Colour",
    "Display",
    "Steadier",
    "colours",
    "lit",
]
