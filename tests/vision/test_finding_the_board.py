"""Plain boards, on which the lines alone cannot say where the board lies."""

import cv2
import numpy as np
import pytest

from calibration.calibrate import TeachingPhoto, calibrate
from companion.vision import PhotoReader
from companion.vision.board.grid import Grid

PITCH, MARGIN = 36, 110  # pixels


def photo(grid, stones, through_middles=True, paper=0.9, move=(0, 0, 0)):
    """A ruled sheet that reaches `paper` squares beyond the outer lines. `move` is squares and degrees."""
    size = np.array([grid.files, grid.ranks]) * PITCH
    picture = np.full((*(size[::-1] + 2 * MARGIN), 3), (150, 110, 40), np.uint8)

    def at(x, y):
        return round(MARGIN + x * PITCH), round(MARGIN + (grid.ranks - y) * PITCH)

    inset = 0.5 * through_middles
    cv2.rectangle(picture, at(inset - paper, inset - paper), at(*(size / PITCH - inset + paper)), (120, 185, 215), -1)
    for line in np.arange(inset, max(grid.files, grid.ranks) + 0.1):
        if line <= grid.files:
            cv2.line(picture, at(line, inset), at(line, grid.ranks - inset), (30, 30, 30), 1)
        if line <= grid.ranks:
            cv2.line(picture, at(inset, line), at(grid.files - inset, line), (30, 30, 30), 1)
    for square, colour in stones.items():
        cv2.circle(picture, at(*grid.centres[square]), 16, (25,) * 3 if colour == "black" else (235,) * 3, -1)
    matrix = cv2.getRotationMatrix2D(at(grid.files / 2, grid.ranks / 2), move[2], 1)
    matrix[:, 2] += np.multiply(move[:2], PITCH)
    moved = cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    noise = np.random.default_rng(len(stones)).normal(0, 2, moved.shape)
    return (cv2.GaussianBlur(moved, (0, 0), 0.7) + noise).clip(0, 255).astype(np.uint8), [
        at(*it) for it in grid.corners
    ]


def stones_on(grid, count):
    squares = np.random.default_rng(1).permutation(list(grid.centres))[:count].tolist()
    return {square: ("black", "white")[index % 2] for index, square in enumerate(squares)}


@pytest.mark.parametrize("grid", [Grid(5, 3), Grid(4, 4), Grid(9, 9)], ids=str)
def test_lines_through_the_squares_middles_do_not_drag_good_corners(grid):
    (empty, corners), stones = photo(grid, {}), stones_on(grid, 14)
    profile = calibrate([TeachingPhoto(photo(grid, stones)[0], stones)], empty, corners, grid).profile
    assert np.abs(profile.geometry.to_picture(grid.corners) - corners).max() < 1


@pytest.mark.parametrize("through_middles", [True, False])
@pytest.mark.parametrize("move", [(0, 0.6, 3), (0.7, -0.4, -4), (1, 0, 0), (-1.3, 1.6, 7)], ids=str)
def test_a_plain_grid_is_not_taken_a_row_off(move, through_middles):
    grid = Grid(15, 15)
    (empty, corners), stones = photo(grid, {}, through_middles), stones_on(grid, 8)
    profile = calibrate([TeachingPhoto(photo(grid, stones, through_middles)[0], stones)], empty, corners, grid).profile
    assert PhotoReader(profile).read(photo(grid, stones, through_middles, move=move)[0]).tiles == stones


def test_a_board_that_has_moved_and_shows_nothing_but_lines_is_not_guessed_at():
    """The grid that was taught is the middle of a sheet that fills the picture."""
    whole, inner = Grid(21, 21), Grid(7, 7)
    crop = (slice(MARGIN + 3 * PITCH, -MARGIN - 3 * PITCH),) * 2
    corners = np.array(inner.corners) * (PITCH, -PITCH) + (4 * PITCH, 11 * PITCH)
    stones, layout = {"h8": "black", "j9": "white", "l13": "black"}, {"a1": "black", "c2": "white", "e6": "black"}
    teaching = TeachingPhoto(photo(whole, stones, False)[0][crop], layout)
    reader = PhotoReader(calibrate([teaching], photo(whole, {}, False)[0][crop], corners, inner).profile)
    assert reader.read(photo(whole, stones, False, move=(0.2, 0.1, 0))[0][crop]).tiles == layout
    assert reader.read(photo(whole, stones, False, move=(0, 0, 12))[0][crop]).blind == "elsewhere"


def test_a_crowded_board_with_no_empty_photo_is_found_in_its_own_photo():
    grid = Grid(13, 13)
    picture, corners = photo(grid, stones := stones_on(grid, 150))
    profile = calibrate([TeachingPhoto(picture, stones)], None, corners, grid).profile
    assert PhotoReader(profile).read(photo(grid, stones, move=(0.1, 0.2, 1))[0]).tiles == stones
