"""Cues and time in, colours out. Pure: the referee decides which squares get which cue, and devices show the result.

`display_of` turns the referee's view into a `Display`. `colours` gives each place's colour at a time, and `lit` the
squares that the camera will see glow. A place is a square or a spot on a pad's rail; `CELLS` and `CENTRES` say where.
"""

from companion.lights.annotations import Annotations, annotations_of
from companion.lights.blast import LINK_SECONDS, Wave, Waves
from companion.lights.cues import BEAT_SECONDS, CUES, DARK, LIGHTS, Colour
from companion.lights.display import Display, colours, lit
from companion.lights.flash_limit import FlashLimiter
from companion.lights.game import display_of
from companion.lights.glyphs import FACES, FOUR, Glyph
from companion.lights.key import EXAMPLE_SECONDS, KEY, WAITING, Example, example_at
from companion.lights.places import CELLS, CENTRES, RAIL_COLUMNS
from companion.lights.wiring_check import WIRING_CHECK_SECONDS, wiring_check

__all__ = [
    "BEAT_SECONDS",
    "CELLS",
    "CENTRES",
    "CUES",
    "DARK",
    "EXAMPLE_SECONDS",
    "FACES",
    "FOUR",
    "KEY",
    "LIGHTS",
    "LINK_SECONDS",
    "RAIL_COLUMNS",
    "WAITING",
    "WIRING_CHECK_SECONDS",
    "Annotations",
    "Colour",
    "Display",
    "Example",
    "FlashLimiter",
    "Glyph",
    "Wave",
    "Waves",
    "annotations_of",
    "colours",
    "display_of",
    "example_at",
    "lit",
    "wiring_check",
]
