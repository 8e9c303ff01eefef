"""A projector's light, as the reader must allow for it.

Its colour, strength and timing in a frame cannot be known, but its place can. So wherever it may fall, the picture is
cut back to the bare board's brightness, and a few steady dots, the *beacons*, show that it still falls there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from companion.art import Drawing
from companion.art.paint import paint
from companion.photos import Array, size_of, strongest
from companion.vision.board.geometry import Geometry, project
from companion.vision.board.top_view import SCALE, TopViewFrame, cut_patches, upright

_BLUR = np.ones((5, 5), np.uint8)  # top-view pixels over which an edge of light spreads, with the error of its aim
_FACE = slice(SCALE // 4, -SCALE // 4)  # the part of a square that a tile is read by
_ROUND_A_BEACON = 15  # top-view pixels of the window that it is compared with
_SHOWING = 0.35  # the share of the beam's contrast at which a beacon is there; it is blurred, and its aim not exact
_FEWEST_LOST = 2  # beacons, and half of them; a mug or a heap of tiles can hide one, and a knock moves most
_DARK = 10.0  # levels added to the light, so that noise in the dark is not a large share of it


@dataclass(frozen=True, eq=False)
class Footprint:
    """All that one slide may light while it shows. It is given in squares of the board as that lay then."""

    drawing: Drawing
    squares: frozenset[str]  # that it lights some of
    beacons: Array
    contrast: float  # the log of how much brighter the beam makes the board
    geometry: Geometry
    frame: TopViewFrame

    @cached_property
    def mask(self) -> Array:
        picture = np.zeros((*self.frame.size[::-1], 3), np.uint8)
        paint(picture, self.drawing, self.frame.to_top_view, SCALE)
        return cv2.dilate(cv2.compare(strongest(picture), np.zeros(1), cv2.CMP_GT), _BLUR)

    def move_to(self, geometry: Geometry) -> Array:
        """From its top view to that of the board as it lies now, since light does not move with the board."""
        grids = np.linalg.inv(geometry.homography) @ self.geometry.homography
        return np.asarray(self.frame.from_grid @ grids @ np.linalg.inv(self.frame.from_grid))


class Target(NamedTuple):
    """What a projector must know of the last reading. Places are in squares."""

    geometry: Geometry
    faces: tuple[tuple[float, float], ...]  # the middles of what must be left dark
    tray: tuple[tuple[float, float], ...]  # its corners, if there is one


class Beacons(NamedTuple):
    """What a reading saw of them."""

    lost: bool
    contrast: float  # of the usual one


class Projected(NamedTuple):
    """The slides that a projector may be showing in one frame."""

    footprints: Sequence[Footprint] = ()
    checked: bool = False  # the beacons of one of them should be in view by now
    heeded: bool = True  # if they are not, the frame must not be read

    @property
    def squares(self) -> frozenset[str]:
        return frozenset().union(*(it.squares for it in self.footprints))

    def mask(self, geometry: Geometry) -> Array:
        """Where any of them may fall in the top view."""
        masks = [
            it.mask if it.geometry is geometry else cv2.warpPerspective(it.mask, it.move_to(geometry), size_of(it.mask))
            for it in self.footprints
        ]
        return np.asarray(np.maximum.reduce(masks))

    def beacons(self, geometry: Geometry, top_view: Array, bare: Array, covered: Array) -> Beacons | None:
        """None if there is no telling. `covered` masks the squares of the grid and its ring that an arm is near."""
        if not (self.checked and self.footprints):
            return None
        seen = [_beacons_of(it, geometry, top_view, bare, covered) for it in self.footprints]
        return None if None in seen else min(filter(None, seen))


NOTHING_PROJECTED = Projected()


def contrast_of(lit: Array, plain: Array) -> Array:
    """The log of how much brighter each grey level is than the other."""
    return np.asarray(np.log((lit + _DARK) / (plain + _DARK)))


def unlit(top_view: Array, bare: Array, gain: Array, mask: Array) -> Array:
    """The top view with nothing in the mask brighter than the bare board, whose light is `gain` times its own."""
    return cv2.copyTo(cv2.min(top_view, cv2.transform(bare, np.diag(1 / gain))), mask, top_view.copy())


def lit_faces(mask: Array, frame: TopViewFrame) -> Array:
    """For each square of the grid and its ring, whether light may fall on the face of a tile there."""
    area = mask[frame.board(1)]
    return np.asarray(area.reshape(len(area) // SCALE, SCALE, -1, SCALE)[:, _FACE, :, _FACE].any(axis=(1, 3)))


def _beacons_of(
    footprint: Footprint, geometry: Geometry, top_view: Array, bare: Array, covered: Array
) -> Beacons | None:
    frame = footprint.frame
    places = project(footprint.move_to(geometry), frame.to_top_view(footprint.beacons))
    columns, rows = ((places - [side.start for side in frame.board(1)[::-1]]) // SCALE).astype(int).T
    places = places[~covered[rows.clip(0, len(covered) - 1), columns.clip(0, covered.shape[1] - 1)]]
    if len(places) < _FEWEST_LOST:
        return None
    seen, known = (cut_patches(it, upright(places), _ROUND_A_BEACON).mean(axis=3) for it in (top_view, bare))
    gains, middle = contrast_of(seen, known), slice(_ROUND_A_BEACON // 2 - 1, _ROUND_A_BEACON // 2 + 2)
    contrasts = gains[:, middle, middle].mean(axis=(1, 2)) - np.median(gains, axis=(1, 2))
    lost = (contrasts < _SHOWING * footprint.contrast).sum() >= max(_FEWEST_LOST, len(places) / 2)
    return Beacons(bool(lost), float(np.median(contrasts)))
