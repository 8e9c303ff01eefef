"""A profile from photos of the whole box of tiles, with no layout to follow."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from calibration.advice import Advice, CalibrationFailed
from calibration.bare import painted_bare
from calibration.calibrate import Calibration, TeachingPhoto, calibrate
from calibration.empty_table import pads_at_start, pieces_on
from calibration.find_grid import marked_corners
from calibration.grouping import Group, Place, group_looks
from calibration.naming import group_sizes, name_groups, zone_of
from calibration.placing import place_grid, reordered, scene_of, top_view_of
from companion.photos import Array
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import Rectifier
from companion.vision.profile import TILE_SIDES, Look
from companion.vision.squares.occupancy import PIECE
from companion.vision.squares.survey import Surveyor, place_of
from companion.vision.teach import cut_look

_GRID = Grid()
_TILES = sum(group_sizes(1))
_FEWEST, _MOST = 20, 45  # pieces in a photo of a box; with others, it is a photo of something else
_QUARTER = [1, 2, 3, 0]
_ORDERS = [0, 1, 2, 3], _QUARTER, [1, 0, 3, 2], [0, 3, 2, 1]  # of the corners; the last two are mirror images


def calibrate_box(
    photos: Sequence[TeachingPhoto],
    empty: Array | None = None,
    corners: ArrayLike | None = None,
    *,
    ordered: bool = True,
) -> Calibration:
    """Make a profile from a photo of the tiles, and one of them turned over. Their layouts are not used.

    The `corners` begin at a1 if they are `ordered`. Raises CalibrationFailed.
    """
    reference = photos[0].picture if empty is None else empty
    if corners is None or not ordered:
        marked = marked_corners(reference)
        corners, ordered = corners if marked is None else marked, marked is not None
    rectify, advice = place_grid(reference, corners, _GRID)[0], []
    if not ordered:  # each pad starts at its player's left, which shows where the players sit
        order = next((it for it in _ORDERS if pads_at_start(reordered(rectify, it)(reference))), _ORDERS[0])
        rectify, advice = reordered(rectify, order), [Advice("mirrored")] * (order in _ORDERS[2:])
    groups = _groups(photos, empty, rectify)
    if _in_zones(groups, across=True) > _in_zones(groups):
        rectify, advice = reordered(rectify, _QUARTER), advice + [Advice("corners-reordered")] * ordered
        groups = _groups(photos, empty, rectify)
    try:
        layouts, doubts = name_groups(groups, len(photos))
        named = [replace(photo, layout=layout) for photo, layout in zip(photos, layouts, strict=True)]
        result = calibrate(named, empty, rectify.geometry.to_picture(_GRID.corners))
    except CalibrationFailed as error:
        raise CalibrationFailed(*map(_for_a_box, error.advice), geometry=rectify.geometry) from None
    warnings = (_for_a_box(it) for it in result.warnings if it.code != "one-side" or len(photos) > 1)
    return result._replace(warnings=(*advice, *doubts, *warnings))


def _groups(photos: Sequence[TeachingPhoto], empty: Array | None, rectify: Rectifier) -> list[Group]:
    reference = photos[0].picture if empty is None else empty
    bare, looks, sides = rectify(reference), dict[Place, Look](), []
    if empty is None:
        covered = pieces_on(bare, _GRID)
        bare = painted_bare(bare, rectify.frame, covered, _GRID.centres.keys() - covered)
    for number, photo in enumerate(photos):
        survey = Surveyor(bare, _GRID).survey(
            top_view_of(photo.picture, photo.name, scene_of(reference), rectify, bare)
        )
        squares = [it for it in _GRID.centres if survey.occupancy.odds[place_of(it, _GRID)].argmax() == PIECE]
        if not _FEWEST <= len(squares) <= _MOST:
            raise CalibrationFailed(
                Advice("box-absent", {"photo": photo.name, "count": len(squares), "wanted": _TILES})
            )
        looks |= {Place(number, square): cut_look(survey, _GRID, square, "tile") for square in squares}
        sides += [survey.occupancy.sides[place_of(square, _GRID)] for square in squares]
    return group_looks(looks, float(np.clip(np.median(sides), *TILE_SIDES)), group_sizes(len(photos)))


def _in_zones(groups: Sequence[Group], across: bool = False) -> int:
    """How many tiles lie in the same part of the island as most of their group, by its ranks or `across` its files."""

    def zone(square: str) -> str:
        return zone_of(f"a{int(_GRID.centres[square][0]) + 1}" if across else square)

    return sum(max(Counter(map(zone, group.squares)).values()) for group in groups)


def _for_a_box(advice: Advice) -> Advice:
    """The owner wrote no layout, so a tile that does not fit it is one that is unlike its group, or fell into none."""
    stray = advice.code in ("tile-unlisted", "mislabelled", "not-read-back")
    return Advice("box-stray", {"square": advice.values["square"]}) if stray else advice
