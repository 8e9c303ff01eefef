"""A virtual table in our own artwork, for the demo, the benchmarks and tests.

A `Scene` says what lies where (`lay` makes one from tiles), a `Viewpoint` where the camera hangs, and a `Renderer`
draws the camera's picture. `empty_photo` and `teach_photo` are what calibration needs.

Imported by name: `players` are scripted hands, `show` lets a visitor take over from them, `devices` are the camera
and LEDs, `virtual_table` joins all this to a real table, and `comparison` marks the referee's work. `family` has
untidier players, in whose games the referee's costs are counted.
"""

from companion.sim.photos import TeachPhoto, empty_photo, teach_photo
from companion.sim.renderer import Renderer
from companion.sim.scene import SQUARES, Die, DrawnPad, Hand, Piece, Scene, centre, lay
from companion.sim.viewpoint import Viewpoint

__all__ = [
    "SQUARES",
    "Die",
    "DrawnPad",
    "Hand",
    "Piece",
    "Renderer",
    "Scene",
    "TeachPhoto",
    "Viewpoint",
    "centre",
    "empty_photo",
    "lay",
    "teach_photo",
]
