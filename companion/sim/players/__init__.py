"""Scripted hands. A `Tabletop` carries out gestures, a scene a frame, and `Players` make a whole game of them."""

from companion.sim.players._players import Manner, Players, StagedFoul
from companion.sim.players._tabletop import FPS, Frames, Tabletop

__all__ = ["FPS", "Frames", "Manner", "Players", "StagedFoul", "Tabletop"]
