"""Untidy players for the virtual table, and a camera with faults that needs no pictures.

A `Script` turns a seeded game into gestures, with `habits` and `fouls` among them. A `Family` shuffles those as people
do and makes them on a tabletop, and an `Eye` reads the scenes. The referee's costs are counted in such games.
"""

from companion.sim.family.eye import Eye
from companion.sim.family.family import Family
from companion.sim.family.gesture import Whim

__all__ = ["Eye", "Family", "Whim"]
