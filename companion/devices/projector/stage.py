"""All that is to be shown on a board that lies just so in the beam."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from calibration.find_projector import Beam
from companion.art import Colour, Drawing, disc, fill
from companion.devices.projector.caption import draw_caption, room_for
from companion.devices.projector.marks import crossed, dark_faces, draw_marks
from companion.devices.projector.slide import BLANK, WHITE, Slide
from companion.lights import CENTRES, DARK, Annotations, Display, lit
from companion.photos import Array
from companion.rules.board import PLACE, SIZE
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import TopViewFrame
from companion.vision.own_light import Footprint, Target

_BEACON, _ROUND_A_BEACON = 0.1, 0.25  # squares: the radius of its dot, and of the dark that sets it off
# Where a beacon can go: beside the island, or on a crossing. No tile or pad lies on either.
_SPOTS = np.array(list(product((-0.35, *range(1, SIZE), SIZE + 0.35), range(1, SIZE))), float)
# They are unevenly spaced, so that no knock lays most of them on each other's places.
_BEST_SPOTS = np.array([*product([-0.35], (2, 4, 9)), *product([SIZE + 0.35], (3, 6, 10))])
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.45  # a sliver of a square may be outside the beam
_FRAME = TopViewFrame(Grid())


@dataclass(frozen=True, eq=False)
class Stage:
    beam: Beam
    target: Target
    wanted: Display
    notes: Annotations
    sentence: str

    def is_of(self, beam: Beam, target: Target, wanted: Display, notes: Annotations, sentence: str) -> bool:
        shown = self.target, self.wanted, self.notes, self.sentence
        return beam is self.beam and shown == (target, wanted, notes, sentence)

    def slide(self, colours: Mapping[str, Colour]) -> Slide:
        """In the projector's pixels."""
        return Slide(self._drawing(colours), self._caption.texts).mapped(self.beam.from_grid(self.target.geometry))

    @cached_property
    def display(self) -> Display:
        """The roll is shown on the island only if there is no room beside it."""
        return self.wanted if self._caption is BLANK else replace(self.wanted, roll=None)

    @cached_property
    def footprint(self) -> Footprint:
        squares, contrast = lit(self.display), self.beam.contrast
        drawing = self._drawing(dict.fromkeys({*self.display.lights, *squares}, WHITE))
        drawing += [fill(text.corners, WHITE) for text in self._caption.texts]
        squares = squares.union(crossed(self.notes))
        return Footprint(drawing, squares, self._beacons, contrast, self.target.geometry, _FRAME)

    def _drawing(self, colours: Mapping[str, Colour]) -> Drawing:
        return draw_marks(self.display, self.notes, colours) + self._steady

    @cached_property
    def _steady(self) -> Drawing:
        drawing = dark_faces({*self.target.faces, *(CENTRES[square] for square in self.wanted.tiles)})
        drawing += [fill(self.target.tray, DARK)] if self.target.tray else []
        for x, y in self._beacons:
            drawing += [disc(x, y, _ROUND_A_BEACON, DARK), disc(x, y, _BEACON, WHITE)]
        return drawing + self._caption.drawing

    @cached_property
    def _caption(self) -> Slide:
        side, tray = self.notes.reader, np.array(self.target.tray)
        room = room_for(side, lambda places: self.beam.reaches(self.target.geometry, places), tray)
        return draw_caption(room, side, self.sentence, self.wanted.roll) if room else BLANK

    @cached_property
    def _beacons(self) -> Array:
        """The spots nearest the best, of those that the projector and the camera both reach."""
        geometry, around = self.target.geometry, _SPOTS[:, None] + _CORNERS / 2
        seen = geometry.to_picture(around)
        in_view = ((seen > 0) & (seen < geometry.picture_size)).all(axis=2)
        spots = _SPOTS[(self.beam.reaches(geometry, around) & in_view).all(axis=1)]
        apart = np.linalg.norm(spots[:, None] - _BEST_SPOTS, axis=2)
        return np.unique(spots[apart.argmin(axis=0)], axis=0) if len(spots) else spots


def outside(beam: Beam, geometry: Geometry) -> list[str]:
    """The squares that the beam does not wholly reach."""
    reached = beam.reaches(geometry, np.array([CENTRES[square] for square in PLACE])[:, None] + _CORNERS).all(axis=1)
    return [square for square, inside in zip(PLACE, np.ravel(reached), strict=True) if not inside]
