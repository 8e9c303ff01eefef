"""Calibrated virtual tables, and ways to spoil their pictures."""

from functools import cache

import cv2
import numpy as np

from calibration.calibrate import TeachingPhoto, calibrate, with_die
from companion.sim import Renderer, Viewpoint, empty_photo, teach_photo

OVERHEAD = Viewpoint(size=(1024, 768))
TILES = {
    "a1": "south-tank N",
    "b1": "south-soldier E",
    "c2": "south-jeep W",
    "c3": "north-jeep S",
    "f4": "south-soldier S",
    "e6": "block",
    "g7": "block-live",
    "h9": "block-safe",
    "j11": "north-tank E",
    "l12": "north-soldier W",
}


@cache
def renderer(viewpoint=OVERHEAD):
    return Renderer(viewpoint)


@cache
def teaching_photo(viewpoint=OVERHEAD):
    return TeachingPhoto(*teach_photo(renderer(viewpoint)))


@cache
def empty(viewpoint=OVERHEAD):
    return empty_photo(renderer(viewpoint))


@cache
def calibration(viewpoint=OVERHEAD):
    tapped = viewpoint.corners + np.array([(3, -2), (-3, 3), (2, 3), (-2, -3)])
    result = calibrate([teaching_photo(viewpoint)], empty(viewpoint), tapped)
    return result._replace(profile=with_die(result.profile, viewpoint.tray))


def profile(viewpoint=OVERHEAD):
    return calibration(viewpoint).profile


def as_bytes(picture):
    return np.clip(picture, 0, 255).astype(np.uint8)


def spot(place, squares, viewpoint=OVERHEAD):
    """A soft round patch of light, from 0 to 1."""
    (x, y), (rows, columns) = viewpoint.to_picture([place])[0], np.ogrid[: viewpoint.size[1], : viewpoint.size[0]]
    return np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * (squares * viewpoint.scale) ** 2))[..., None]


def knocked(picture, squares, degrees, zoom=1, viewpoint=OVERHEAD):
    move = cv2.getRotationMatrix2D(tuple(viewpoint.to_picture([(6, 6)])[0]), degrees, zoom)
    move[:, 2] += np.array(squares) * viewpoint.scale
    return cv2.warpAffine(picture, move, viewpoint.size, borderMode=cv2.BORDER_REPLICATE)


def painted(picture, outline, colour, viewpoint=OVERHEAD):
    return cv2.fillPoly(picture.copy(), [np.rint(viewpoint.to_picture(outline)).astype(np.int32)], colour, cv2.LINE_AA)


REFRAMINGS = {
    "upside down": lambda picture: cv2.rotate(picture, cv2.ROTATE_180),
    "on its side": lambda picture: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE),
    "on its side and stretched": lambda picture: cv2.resize(cv2.transpose(picture)[::-1], picture.shape[1::-1]),
    "mirrored": lambda picture: cv2.flip(picture, 1),
    "smaller": lambda picture: cv2.resize(picture, (640, 480), interpolation=cv2.INTER_AREA),
    "wider": lambda picture: cv2.copyMakeBorder(picture, 0, 0, 170, 170, cv2.BORDER_CONSTANT),
    "turned and further off": lambda picture: knocked(picture, (0, 0), 40, 0.7),
    "mirrored and further off": lambda picture: knocked(cv2.flip(picture, 0), (0, 0), -25, 0.75),
}
