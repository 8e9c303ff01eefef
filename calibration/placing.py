"""Where the grid lies in the first photo of a calibration, and in each of the others."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from calibration.advice import Advice, CalibrationFailed
from calibration.find_grid import find_corners
from calibration.fit_grid import refined
from companion.errors import BadInput
from companion.photos import Array, shrunk, size_of
from companion.vision.board.geometry import Geometry, checked_corners
from companion.vision.board.grid import Grid
from companion.vision.board.locate import Locator
from companion.vision.board.top_view import Rectifier
from companion.vision.profile import Profile

_SCENE_WIDTH = 640  # pixels; enough to find the table again, and keeps the profile small


def scene_of(photo: Array) -> Array:
    return shrunk(photo, _SCENE_WIDTH)


def place_grid(photo: Array, corners: ArrayLike | None, grid: Grid) -> tuple[Rectifier, list[Advice]]:
    """The grid at these corners, or else wherever it is found, fitted to its lines."""
    corners = find_corners(photo, grid) if corners is None else corners
    if corners is None:
        raise BadInput(
            f"No {grid} grid was found in the photo. Give an --empty photo that shows all of it, or its outer corners "
            'as --corners "x,y x,y x,y x,y", starting at a1 and going along rank 1.'
        )
    rough = Geometry.from_corners(size_of(photo), checked_corners(corners, size_of(photo), "corners"), grid)
    fitted = refined(photo, rough, grid)
    return Rectifier(fitted or rough, grid), [] if fitted else [Advice("no-lines")]


def reordered(rectify: Rectifier, order: Sequence[int]) -> Rectifier:
    """The same grid, turned or mirrored so that its corners come in this order."""
    grid, old = rectify.frame.grid, rectify.geometry
    corners = old.to_picture(grid.corners)[list(order)]
    return Rectifier(Geometry.from_corners(old.picture_size, corners, grid, old.distortion), grid)


def top_view_of(photo: Array, name: str, scene: Array, rectify: Rectifier, bare: Array) -> Array:
    """Find the board in a later photo and give its top view. A phone held flat may save it any way up."""
    untaught = Profile(rectify.frame.grid, rectify.geometry, scene, bare, 1.0, ())
    if (top_view := Locator(untaught).locate(photo)) is None:
        raise CalibrationFailed(Advice("board-lost", {"photo": name}))
    return top_view
