"""A profile of our own printed set from one photo of its board, with nothing to teach.

The markers place the grid. The tiles' looks are drawn from our artwork, in the colours that this printer and this
camera have given the board. The bare board is the photo itself, with our artwork wherever something lies on it.
"""

from functools import cache

import cv2
import numpy as np

from calibration.advice import Advice, CalibrationFailed
from calibration.calibrate import Calibration
from calibration.checks import check_top_view
from calibration.empty_table import pads_at_start
from calibration.find_grid import marked_corners
from calibration.placing import place_grid, scene_of
from companion import art
from companion.art.paint import rasterise
from companion.photos import Array, size_of, strongest
from companion.vision import PhotoReader
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import MARGIN, SCALE, TopViewFrame, reduced
from companion.vision.pads import STARTS
from companion.vision.profile import LOOK_SIDE, Look, Profile
from companion.vision.squares.light import overall_gain
from companion.vision.squares.occupancy import BARE
from companion.vision.squares.survey import Surveyor

_GRID = Grid()
_FRAME = TopViewFrame(_GRID)
_EXPOSURE = 0.8  # of the artwork's levels, which leaves room above white, as any profile does
_BLUR = 0.6  # top-view pixels: what a good lens does to print
_FEWEST_PIXELS = 40  # of a flat colour; a smaller patch is mostly blur
_UNMIXED = 60  # levels: with less of a colour on the board than one patch of this much, the artwork's own is kept
_ON_PAD = 40  # levels by which a pad's strip may differ from the artwork, over a square, with nothing lying on it
_TRAY_SIDES = 2, 6  # squares along the tray's floor, which is 100 mm at any size of board
_FELT_HUE = 11  # of OpenCV's 180, either side of the felt's; the sea's is 17 away
_SQUARE = 0.85  # the least that the tray's floor fills of its box, and the least ratio of its sides


def calibrate_printed(photo: Array) -> Calibration:
    """Make the profile, or raise CalibrationFailed if our board is not in the photo or something on it is not ours."""
    if (corners := marked_corners(photo)) is None:
        raise CalibrationFailed(Advice("not-printed"))
    rectify, advice = place_grid(photo, corners, _GRID)
    seen, drawn = rectify(photo), _drawn_table()
    colours = _colours(Surveyor(drawn, _GRID).survey(seen).top_view)
    drawn = cv2.transform(drawn, colours)
    gain = overall_gain(*(reduced(it[_FRAME.board()], 2) for it in (seen, drawn)))
    felt = colours @ (*np.multiply(art.FELT[::-1], _EXPOSURE), 1) / gain
    looks = tuple(Look(label, facing, cv2.transform(picture, colours)) for label, facing, picture in _drawn_looks())
    tray = _find_tray(photo, rectify.geometry, felt)
    profile = Profile(_GRID, rectify.geometry, scene_of(photo), _bare(seen, drawn), art.TILE_SIZE, looks, tray)
    reading = PhotoReader(profile).read(photo)
    if reading.blind:
        raise CalibrationFailed(Advice("not-printed"))
    if reading.unsure:
        raise CalibrationFailed(
            Advice("not-our-tiles", {"squares": ", ".join(reading.unsure)}), geometry=rectify.geometry
        )
    return Calibration(profile, (*advice, *check_top_view(seen, rectify)), (reading.tiles,))


def printed_set_in_use(photo: Array) -> Calibration | None:
    """The calibration, once one of our tiles lies on our board. The board alone may be played on with other tiles."""
    try:
        printed = calibrate_printed(photo)
    except CalibrationFailed:  # a hand is in the way, or the tiles are not ours
        return None
    return printed if any(printed.layouts) else None


def _picture(drawing: art.Drawing, area: art.Box) -> Array:
    return cv2.convertScaleAbs(cv2.cvtColor(rasterise(drawing, area, SCALE), cv2.COLOR_BGRA2BGR), alpha=_EXPOSURE)


@cache
def _drawn_table(pads: bool = True) -> Array:
    """The top view of our board, with both pads at their starting places. Beyond the paper it is black."""
    drawing = art.board(lanes=True)
    for side, (x, y) in STARTS.items() if pads else ():
        drawing += art.placed(art.pad(side), x, y, 180 * (side == "north"))
    area = art.Box(-MARGIN[0], -MARGIN[1], _GRID.files + MARGIN[0], _GRID.ranks + MARGIN[1])
    return cv2.GaussianBlur(_picture(drawing, area), (0, 0), _BLUR)


@cache
def _drawn_looks() -> list[tuple[str, str | None, Array]]:
    """Each side of each tile, lying on a square in the middle of the island."""
    x, y = _GRID.centres["f6"]
    area, board = art.Box(x, y, x, y).grown(LOOK_SIDE / SCALE / 2), art.island()
    sides = [(label, "N", numeral) for label in art.CHARACTERS for numeral in (False, True)]
    return [
        (label, facing, cv2.GaussianBlur(_picture(board + art.placed(tile, x, y), area), (0, 0), _BLUR))
        for label, facing, numeral in [*sides, *((label, None, False) for label in art.BLOCKS)]
        for tile in [art.tile(label, numeral)]
    ]


def _colours(evened: Array) -> Array:
    """The affine map from the artwork's colours to the photo's, by each flat colour of the board."""
    drawn, near = _drawn_table(pads=False), np.ones((3, 3), np.uint8)
    flat = strongest(cv2.morphologyEx(drawn, cv2.MORPH_GRADIENT, near)) < 3
    on_paper = np.zeros_like(flat)
    on_paper[_FRAME.area(*art.BOARD.grown(-0.1))] = True
    flat &= on_paper & (drawn == _drawn_table()).all(axis=2)  # the pads may be anywhere, or nowhere
    inks, counts = np.unique(drawn[flat], axis=0, return_counts=True)
    inks = inks[counts >= _FEWEST_PIXELS]
    # The median passes over any tile that lies on a part of a colour.
    printed = np.array([np.median(evened[flat][(drawn[flat] == ink).all(axis=1)], axis=0) for ink in inks])
    inks, prior = np.column_stack([inks, np.full(len(inks), 255.0)]), _UNMIXED**2 * np.eye(4)
    return np.asarray(np.linalg.solve(inks.T @ inks + prior, inks.T @ printed + prior[:, :3]).T * (1, 1, 1, 255))


def _bare(seen: Array, drawn: Array) -> Array:
    """The photo's top view, with the artwork in place of each square and each pad's strip that is not bare."""
    evened, (odds, _, _) = Surveyor(drawn, _GRID).survey(seen)
    covered: Array = np.zeros(seen.shape[:2], np.uint8)
    covered[_FRAME.board(1)] = (odds.argmax(axis=2) != BARE).repeat(SCALE, axis=0).repeat(SCALE, axis=1)
    covered = cv2.dilate(covered, np.ones((SCALE // 2,) * 2, np.uint8))  # a tile may overhang, and so does its shadow
    unlike = cv2.blur(strongest(cv2.absdiff(evened, drawn)), (SCALE, SCALE // 2)) > _ON_PAD
    astray = not pads_at_start(evened)
    for _, y in STARTS.values():
        strip = _FRAME.area(art.BOARD.west + 0.5, y - 0.7, art.BOARD.east - 0.5, y + 0.7)
        if astray or unlike[strip].any():
            covered[strip] = 1
    return np.where(covered[..., None], drawn, evened)


def _find_tray(photo: Array, geometry: Geometry, felt: Array) -> Array | None:
    """The corners of the printed tray's floor: a square of the felt's colour beside the board."""
    small = scene_of(photo)
    scale = size_of(small)[0] / size_of(photo)[0]
    hue, vivid, bright = cv2.cvtColor(felt.clip(0, 255).astype(np.uint8)[None, None], cv2.COLOR_BGR2HSV)[0, 0].tolist()
    low, high = (hue - _FELT_HUE, vivid / 2, bright / 3), (hue + _FELT_HUE, 255, bright * 2)
    green = cv2.inRange(cv2.cvtColor(cv2.blur(small, (3, 3)), cv2.COLOR_BGR2HSV), *np.array([low, high]))
    cv2.fillConvexPoly(green, (geometry.to_picture(art.BOARD.corners) * scale).astype(np.int32), 0)
    for outline in cv2.findContours(green, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        points = geometry.to_grid((outline[:, 0] + 0.5) / scale - 0.5).astype(np.float32)
        box = cv2.minAreaRect(points)
        short, long = sorted(box[1])
        sized = _TRAY_SIDES[0] < short and long < min(_TRAY_SIDES[1], short / _SQUARE)
        if sized and cv2.contourArea(points) > _SQUARE * short * long:
            return geometry.to_picture(cv2.boxPoints(box))
    return None
