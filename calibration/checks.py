"""The checks that `calibrate`, `doctor` and the wizard share: of a picture, of a profile, and of what it reads."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.advice import Advice
from calibration.armies import compare_armies
from calibration.empty_table import check_empty_table
from calibration.look_checks import check_looks
from companion.photos import Array, size_of, strongest
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import Rectifier
from companion.vision.profile import Profile

FEWEST_PIXELS = 24  # along a square's side; with fewer, a tile's picture is lost
_DARK = 60  # grey levels of 255, for the board's bright parts; below it noise hides the tiles' colours
_BURNT = 0.1  # the share of the board that may be pure white, where nothing can be read
_SHARP = 1.4  # as `_sharpness` measures it; below it a tile's outline is smeared
_MOST_UNREAD = 1 / 3  # the share of the tiles; a few doubtful ones are named, but with more no game can be followed


def check_picture(picture: Array, corners: ArrayLike, grid: Grid) -> list[Advice]:
    rectify = Rectifier(Geometry.from_corners(size_of(picture), corners, grid), grid)
    return check_top_view(rectify(picture), rectify)


def check_top_view(top_view: Array, rectify: Rectifier) -> list[Advice]:
    grid, board = rectify.frame.grid, top_view[rectify.frame.board()]
    pixels = int(rectify.geometry.square_sizes(grid).min())
    strips = [rectify.visible[rectify.frame.area(-2, y, grid.files + 2, y + 1)] for y in (-1, grid.ranks)]
    faults = [
        (np.percentile(strongest(board), 90) < _DARK, Advice("too-dark")),
        ((board.min(axis=2) > 250).mean() > _BURNT, Advice("too-bright")),
        (pixels >= FEWEST_PIXELS and _sharpness(board) < _SHARP, Advice("blurred")),
        (pixels < FEWEST_PIXELS, Advice("few-pixels", {"pixels": pixels, "wanted": FEWEST_PIXELS})),
        (grid == Grid() and min(strip.mean() for strip in strips) < 0.95, Advice("strips-hidden")),
    ]
    return [advice for found, advice in faults if found]


def resized(name: str, picture: Array, size: tuple[int, int]) -> list[Advice]:
    """Advice if the picture is not of the first photo's size, either way up."""
    now, before = (f"{width} x {height}" for width, height in (size_of(picture), size))
    same = sorted(size_of(picture)) == sorted(size)
    return [] if same else [Advice("resized", {"photo": name, "size": now, "before": before})]


def check_profile(profile: Profile) -> list[Advice]:
    """Repeat calibration's checks on a saved profile. The advice names no squares, as a profile keeps none."""
    looks = [look for look in profile.looks if look.label]
    nowhere = [""] * len(looks)
    return [
        *check_empty_table(profile.bare, profile.grid, looks, profile.tile_side),
        *check_looks(looks, nowhere, profile.tile_side)[1],
        *compare_armies(looks, nowhere, profile.tile_side),
    ]


def reads_enough(unread: int, tiles: int) -> bool:
    return unread <= _MOST_UNREAD * tiles


def _sharpness(board: Array) -> float:
    """How many times steeper the boldest edges are than after a little more blur."""
    grey = cv2.cvtColor(board, cv2.COLOR_BGR2GRAY).astype(np.float32)

    def steepest(picture: Array) -> float:
        slopes = cv2.magnitude(cv2.Sobel(picture, cv2.CV_32F, 1, 0), cv2.Sobel(picture, cv2.CV_32F, 0, 1))
        return float(np.percentile(slopes, 98))

    return steepest(grey) / (steepest(cv2.GaussianBlur(grey, (0, 0), 1.5)) + 1e-6)
