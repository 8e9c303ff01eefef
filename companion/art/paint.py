"""Turning drawings into pixels."""

from collections.abc import Callable

import cv2
import numpy as np

from companion.art.shapes import Box, Drawing, Points
from companion.photos import Picture

_SUBPIXEL_BITS = 4  # outlines lie to a sixteenth of a pixel, so slow movement is smooth


def paint(picture: Picture, drawing: Drawing, to_pixels: Callable[[Points], Points], scale: float) -> None:
    """Paint over a BGR or BGRA picture. `scale` is the pixels to one unit of the drawing."""
    for points, (red, green, blue), width in drawing:
        outline = [np.round(to_pixels(points) * 2**_SUBPIXEL_BITS).astype(np.int32)]
        colour = (blue, green, red, 255)
        if width:
            cv2.polylines(picture, outline, False, colour, max(round(width * scale), 1), shift=_SUBPIXEL_BITS)
        else:
            cv2.fillPoly(picture, outline, colour, shift=_SUBPIXEL_BITS)


def rasterise(drawing: Drawing, area: Box, scale: float, oversample: int = 4) -> Picture:
    """The part of a drawing inside `area`, north up, as BGRA whose colours are already multiplied by alpha."""
    width, height = round((area.east - area.west) * scale), round((area.north - area.south) * scale)
    fine = np.zeros((height * oversample, width * oversample, 4), np.uint8)
    stretch = np.array([width / (area.east - area.west), -height / (area.north - area.south)]) * oversample
    paint(fine, drawing, lambda points: (points - (area.west, area.north)) * stretch - 0.5, scale * oversample)
    return cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)


def warp(flat: Picture, corners: Points, size: tuple[int, int]) -> Picture:
    """A new picture in which the flat one's corners, anticlockwise from its bottom left, land on `corners`."""
    height, width = flat.shape[:2]
    own = np.array([(0, height), (width, height), (width, 0), (0, 0)], np.float32) - 0.5
    return cv2.warpPerspective(flat, cv2.getPerspectiveTransform(own, corners.astype(np.float32)), size)


def split_alpha(layer: Picture) -> tuple[Picture, Picture]:
    """What a BGRA layer adds to the picture beneath, and how much of that picture it keeps, out of 255."""
    return cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2BGR)


def overlay(picture: Picture, adds: Picture, keeps: Picture) -> Picture:
    return cv2.add(cv2.multiply(picture, keeps, scale=1 / 255), adds)
