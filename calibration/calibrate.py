"""From photos and layouts to a profile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.advice import Advice, CalibrationFailed
from calibration.bare import painted_bare
from calibration.checks import check_top_view, resized
from calibration.find_grid import find_corners
from calibration.fit_grid import refined
from calibration.learn import LookSource, learn
from calibration.orient import best_order
from companion.errors import BadInput
from companion.photos import Array, Picture, shrunk, size_of, strongest
from companion.vision.board.geometry import Geometry, checked_corners
from companion.vision.board.grid import Grid
from companion.vision.board.locate import Locator
from companion.vision.board.top_view import Rectifier, TopViewFrame
from companion.vision.profile import MOST_LOOKS, Profile
from companion.vision.squares.survey import Surveyor

_SCENE_WIDTH = 640  # pixels; enough to find the table again, and keeps the profile small
_BRIGHTEST = 200  # grey levels of 255, which leaves room for a pale tile
_ISLAND = Grid()


@dataclass(frozen=True, eq=False)
class TeachingPhoto:
    """A teaching photo and what lies on its squares."""

    picture: Array
    layout: Mapping[str, str]
    name: str = "A teaching photo"


class Calibration(NamedTuple):
    profile: Profile
    warnings: tuple[Advice, ...]
    sources: tuple[LookSource, ...]  # one for each of the profile's looks


def calibrate(
    photos: Sequence[TeachingPhoto],
    empty: Array | None = None,
    corners: ArrayLike | None = None,
    grid: Grid = _ISLAND,
    tray: ArrayLike | None = None,
    die_faces: Mapping[int, Picture] | None = None,
) -> Calibration:
    """Make a profile from photos, or raise CalibrationFailed.

    `corners` and `tray` are pixels of the empty photo, or of the first teaching photo if there is no empty one.
    """
    _check_photos(photos)
    size = size_of(photos[0].picture if empty is None else empty)
    tray = None if tray is None else checked_corners(tray, size, "tray's corners")
    sizes = [advice for photo in photos for advice in resized(photo.name, photo.picture, size)]
    try:
        profile, warnings, sources = _calibrate(photos, empty, corners, grid)
    except CalibrationFailed as error:
        raise CalibrationFailed(error.advice[0], *sizes, *error.advice[1:]) from None
    return Calibration(replace(profile, tray=tray, die_faces=die_faces or {}), (*sizes, *warnings), sources)


def _calibrate(
    photos: Sequence[TeachingPhoto], empty: Array | None, corners: ArrayLike | None, grid: Grid
) -> Calibration:
    first, layouts, frame = photos[0], [photo.layout for photo in photos], TopViewFrame(grid)
    reference = first.picture if empty is None else empty
    scene = shrunk(reference, _SCENE_WIDTH)
    rectify, warnings = _place_grid(reference, corners, grid)
    rectify, turning = _face_south(rectify, first, scene, empty, tapped=corners is not None)
    bare = rectify(reference)
    if empty is None:
        bare = painted_bare(bare, frame, first.layout, grid.centres.keys() - first.layout.keys())

    def located(photo: TeachingPhoto, bare: Array) -> Array:
        return rectify(reference) if photo.picture is reference else _top_view_of(photo, scene, rectify, bare)

    dim = cv2.convertScaleAbs(bare, alpha=0.5)
    bare = _exposed(bare, Surveyor(dim, grid).survey(located(first, dim)).top_view[frame.board()])
    top_views = [located(photo, bare) for photo in photos]
    learnt = learn(top_views, layouts, bare, grid)
    warnings += turning + check_top_view(top_views[0], rectify) + learnt.advice
    profile = Profile(grid, rectify.geometry, scene, learnt.bare, learnt.tile_side, tuple(learnt.looks))
    return Calibration(profile, tuple(warnings), tuple(learnt.sources))


def _check_photos(photos: Sequence[TeachingPhoto]) -> None:
    if not photos or not all(photo.layout for photo in photos):
        raise BadInput("There is nothing to learn from. Give a photo with tiles, and a layout that lists them.")
    if sum(len(photo.layout) for photo in photos) > MOST_LOOKS:
        raise BadInput(f"The layouts list over {MOST_LOOKS} tiles. A few of each kind are enough.")


def _place_grid(photo: Array, corners: ArrayLike | None, grid: Grid) -> tuple[Rectifier, list[Advice]]:
    corners = find_corners(photo, grid) if corners is None else corners
    if corners is None:
        raise BadInput(
            f"No {grid} grid was found in the photo. Give an --empty photo that shows all of it, or its outer corners "
            'as --corners "x,y x,y x,y x,y", starting at a1 and going along rank 1.'
        )
    rough = Geometry.from_corners(size_of(photo), checked_corners(corners, size_of(photo), "corners"), grid)
    fitted = refined(photo, rough, grid)
    return Rectifier(fitted or rough, grid), [] if fitted else [Advice("no-lines")]


def _face_south(
    rectify: Rectifier, photo: TeachingPhoto, scene: Array, empty: Array | None, tapped: bool
) -> tuple[Rectifier, list[Advice]]:
    """Turn the grid so that the layout's tiles fall where the photo shows them."""
    grid, geometry = rectify.frame.grid, rectify.geometry
    if empty is None:
        top_view = rectify(photo.picture)
        bare = painted_bare(top_view, rectify.frame, grid.centres, grid.centres)
    else:
        bare = rectify(empty)
        top_view = Surveyor(bare, grid).survey(_top_view_of(photo, scene, rectify, bare)).top_view
    order, sure = best_order(top_view, bare, rectify.frame, photo.layout)
    advice = [] if sure or tapped else [Advice("south-unsure")]
    if order == sorted(order):
        return rectify, advice
    corners = geometry.to_picture(grid.corners)[order]
    turned = Geometry.from_corners(geometry.picture_size, corners, grid, geometry.distortion)
    return Rectifier(turned, grid), [Advice("corners-reordered")] if tapped else advice


def _top_view_of(photo: TeachingPhoto, scene: Array, rectify: Rectifier, bare: Array) -> Array:
    """Find the board in a teaching photo and give its top view. A phone held flat may save it any way up."""
    untaught = Profile(rectify.frame.grid, rectify.geometry, scene, bare, 1.0, ())
    if (top_view := Locator(untaught).locate(photo.picture)) is None:
        raise CalibrationFailed(Advice("board-lost", {"photo": photo.name}))
    return top_view


def _exposed(bare: Array, dim: Array) -> Array:
    """The bare board at one standard exposure, which leaves room above the brightest tile.

    `dim` is the board with its tiles, at half the bare board's exposure, so that none is clipped.
    """
    return cv2.convertScaleAbs(bare, alpha=0.5 * _BRIGHTEST / (np.percentile(strongest(dim), 99) + 1))
