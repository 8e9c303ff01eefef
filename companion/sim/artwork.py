"""The flat pictures that the virtual table is made of."""

from collections.abc import Callable
from functools import lru_cache

from companion import art
from companion.art import Box
from companion.art.paint import rasterise
from companion.photos import Picture
from companion.sim.scene import TRAY, TRAY_CENTRE

_DIE_SIZE = 0.62  # squares

Flat = tuple[Picture, Box]  # BGRA, and the squares that it covers: about a thing's middle, or on the table
# From a name and the pixels to a square. Names are "board", "tray", "pad south", "die 3", "tile block-live" and
# "numeral north-jeep".
Artwork = Callable[[str, float], Flat]


@lru_cache(maxsize=64)
def drawn(name: str, scale: float) -> Flat:
    """Straight from our drawings. A tile that is not one of the game's is a coin."""
    kind, _, which = name.partition(" ")
    area = Box(-0.5, -0.5, 0.5, 0.5)
    if kind == "board":
        return rasterise(art.board(), art.BOARD, scale, oversample=2), art.BOARD
    if kind == "tray":
        tray, area = art.placed(art.tray(TRAY.east - TRAY.west), *TRAY_CENTRE), TRAY.grown(0.3)
        return rasterise(tray, area, scale, oversample=2), area
    if kind == "pad":
        drawing, area = art.pad(which), Box(-2.55, -0.55, 2.55, 0.55)
    elif kind == "die":
        drawing = art.placed(art.die(int(which)), scale=_DIE_SIZE)
    elif which in art.CHARACTERS + art.BLOCKS:
        drawing = art.tile(which, kind == "numeral")
    else:
        drawing = [art.disc(0, 0, 0.36, (120, 66, 40)), art.disc(0, 0, 0.31, (184, 112, 66))]
    return rasterise(drawing, area, scale), area
