"""From photos and layouts to a profile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.advice import Advice, CalibrationFailed
from calibration.bare import painted_bare
from calibration.checks import check_top_view, resized
from calibration.learn import learn
from calibration.orient import best_order
from calibration.placing import place_grid, reordered, scene_of, top_view_of
from calibration.read_back import read_back
from companion.errors import BadInput
from companion.photos import Array, Picture, size_of, strongest
from companion.vision.board.geometry import checked_corners
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import Rectifier, TopViewFrame
from companion.vision.profile import MOST_LOOKS, Profile
from companion.vision.squares.survey import Surveyor

_BRIGHTEST = 200  # grey levels of 255, which leaves room for a pale tile
_ISLAND = Grid()


@dataclass(frozen=True, eq=False)
class TeachingPhoto:
    """A teaching photo and what lies on its squares."""

    picture: Array
    layout: Mapping[str, str] = field(default_factory=dict)
    name: str = "A teaching photo"


class Calibration(NamedTuple):
    profile: Profile
    warnings: tuple[Advice, ...]
    layouts: tuple[Mapping[str, str], ...] = ()  # what lay where in each photo


def calibrate(
    photos: Sequence[TeachingPhoto],
    empty: Array | None = None,
    corners: ArrayLike | None = None,
    grid: Grid = _ISLAND,
) -> Calibration:
    """Make a profile from photos, or raise CalibrationFailed.

    `corners` are pixels of the empty photo, or of the first teaching photo if there is no empty one.
    """
    _check_photos(photos)
    size = size_of(photos[0].picture if empty is None else empty)
    sizes = [advice for photo in photos for advice in resized(photo.name, photo.picture, size)]
    try:
        profile, warnings, layouts = _calibrate(photos, empty, corners, grid)
    except CalibrationFailed as error:
        raise CalibrationFailed(error.advice[0], *sizes, *error.advice[1:]) from None
    return Calibration(profile, (*sizes, *warnings), layouts)


def with_die(profile: Profile, tray: ArrayLike | None, faces: Mapping[int, Picture] | None = None) -> Profile:
    """The profile with these faces of an odd die, and with the tray at these pixels of its first photo if given."""
    corners = profile.tray if tray is None else checked_corners(tray, profile.picture_size, "tray's corners")
    return replace(profile, tray=corners, die_faces=faces or {})


def _calibrate(
    photos: Sequence[TeachingPhoto], empty: Array | None, corners: ArrayLike | None, grid: Grid
) -> Calibration:
    first, layouts, frame = photos[0], [photo.layout for photo in photos], TopViewFrame(grid)
    reference = first.picture if empty is None else empty
    scene = scene_of(reference)
    rectify, warnings = place_grid(reference, corners, grid)
    rectify, turning = _face_south(rectify, first, scene, empty, tapped=corners is not None)
    bare = rectify(reference)
    if empty is None:
        bare = painted_bare(bare, frame, first.layout, grid.centres.keys() - first.layout.keys())

    def located(photo: TeachingPhoto, bare: Array) -> Array:
        if photo.picture is reference:
            return rectify(reference)
        return top_view_of(photo.picture, photo.name, scene, rectify, bare)

    dim = cv2.convertScaleAbs(bare, alpha=0.5)
    bare = _exposed(bare, Surveyor(dim, grid).survey(located(first, dim)).top_view[frame.board()])
    top_views = [located(photo, bare) for photo in photos]
    learnt = learn(top_views, layouts, bare, grid)
    warnings += turning + check_top_view(top_views[0], rectify) + learnt.advice
    profile = Profile(grid, rectify.geometry, scene, learnt.bare, learnt.tile_side, tuple(learnt.looks))
    warnings += read_back(profile, zip((photo.picture for photo in photos), learnt.layouts, strict=True), warnings)
    return Calibration(profile, tuple(dict.fromkeys(warnings)), tuple(learnt.layouts))


def _check_photos(photos: Sequence[TeachingPhoto]) -> None:
    if not photos or not all(photo.layout for photo in photos):
        raise BadInput("There is nothing to learn from. Give a photo with tiles, and a layout that lists them.")
    if sum(len(photo.layout) for photo in photos) > MOST_LOOKS:
        raise BadInput(f"The layouts list over {MOST_LOOKS} tiles. A few of each kind are enough.")


def _face_south(
    rectify: Rectifier, photo: TeachingPhoto, scene: Array, empty: Array | None, tapped: bool
) -> tuple[Rectifier, list[Advice]]:
    """Turn the grid so that the layout's tiles fall where the photo shows them."""
    grid = rectify.frame.grid
    if empty is None:
        top_view = rectify(photo.picture)
        bare = painted_bare(top_view, rectify.frame, grid.centres, grid.centres)
    else:
        bare = rectify(empty)
        top_view = Surveyor(bare, grid).survey(top_view_of(photo.picture, photo.name, scene, rectify, bare)).top_view
    order, sure = best_order(top_view, bare, rectify.frame, photo.layout)
    advice = [] if sure or tapped else [Advice("south-unsure")]
    if order == sorted(order):
        return rectify, advice
    return reordered(rectify, order), [Advice("corners-reordered")] if tapped else advice


def _exposed(bare: Array, dim: Array) -> Array:
    """The bare board at one standard exposure, which leaves room above the brightest tile.

    `dim` is the board with its tiles, at half the bare board's exposure, so that none is clipped.
    """
    return cv2.convertScaleAbs(bare, alpha=0.5 * _BRIGHTEST / (np.percentile(strongest(dim), 99) + 1))
