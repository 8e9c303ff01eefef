"""Each thing on the table as a layer: the patch of the picture that it covers, and how to draw it there."""

import math
from functools import cache, lru_cache
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from companion import art
from companion.art import Box, Colour, Drawing, Points, Shape
from companion.art.paint import overlay, paint, split_alpha, warp
from companion.photos import Picture
from companion.sim.artwork import Artwork, Flat
from companion.sim.scene import PAD_Y, Die, DrawnPad, Hand, Piece, Point
from companion.sim.viewpoint import Viewpoint

_SHADOW = (0.035, -0.045)  # where the room's lamp throws a tile's shadow, in squares
_SKINS = {"south": ((226, 174, 142), (188, 134, 106)), "north": ((150, 102, 72), (112, 72, 50))}  # lit, shaded
_SLEEVES = {"south": (78, 104, 96), "north": (132, 58, 74)}


class Glow(NamedTuple):
    place: Point
    colour: Colour


Thing = Glow | DrawnPad | Piece | Die | Hand


class Patch(NamedTuple):
    """Pixels, with `right` and `bottom` just outside."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Points, margin: float = 1) -> "Patch":
        return cls(*map(math.floor, points.min(axis=0) - margin), *map(math.ceil, points.max(axis=0) + margin + 1))

    def meet(self, other: "Patch") -> "Patch | None":
        left, right = max(self.left, other.left), min(self.right, other.right)
        top, bottom = max(self.top, other.top), min(self.bottom, other.bottom)
        return Patch(left, top, right, bottom) if left < right and top < bottom else None

    def join(self, other: "Patch") -> "Patch":
        return Patch(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def slices(self, left: int = 0, top: int = 0) -> tuple[slice, slice]:
        """Selects this patch from an array whose first pixel is at (left, top)."""
        return slice(self.top - top, self.bottom - top), slice(self.left - left, self.right - left)


class Layer(Protocol):
    patch: Patch

    def draw(self, picture: Picture, part: Patch) -> None:
        """Draw the `part` of this layer on a whole picture."""


def layer_of(thing: Thing, viewpoint: Viewpoint, artwork: Artwork) -> Layer:
    match thing:
        case Hand():
            return _Arm(thing, viewpoint)
        case Glow():
            return _Light(thing, viewpoint)
        case DrawnPad(side, x):
            return _Sprite(viewpoint, artwork(f"pad {side}", viewpoint.scale), x, PAD_Y[side], 180 * (side == "north"))
        case Die(face, x, y, angle):
            return _Sprite(viewpoint, artwork(f"die {face}", viewpoint.scale), x, y, angle, height=2.5)
        case Piece(label, x, y, angle, numeral):
            return _Sprite(
                viewpoint, artwork(f"{'numeral' if numeral else 'tile'} {label}", viewpoint.scale), x, y, angle
            )


class _Sprite:
    """A flat picture lying on the table, with its shadow."""

    def __init__(self, viewpoint: Viewpoint, flat: Flat, x: float, y: float, angle: float, height: float = 1) -> None:
        picture, area = flat
        outline = art.placed([Shape(area.corners, (0, 0, 0))], x, y, angle)[0].points
        corners, shadow_corners = (
            viewpoint.to_picture(outline),
            viewpoint.to_picture(outline + np.multiply(_SHADOW, height)),
        )
        self.patch = left, top, right, bottom = Patch.around(np.vstack([corners, shadow_corners]), 3)
        size = right - left, bottom - top
        self._adds, keeps = split_alpha(warp(picture, corners - (left, top), size))
        shadow = cv2.blur(warp(picture[..., 3].copy(), shadow_corners - (left, top), size), (5, 5))
        self._keeps = cv2.multiply(keeps, cv2.cvtColor(255 - shadow // 3, cv2.COLOR_GRAY2BGR), scale=1 / 255)

    def draw(self, picture: Picture, part: Patch) -> None:
        own = part.slices(*self.patch[:2])
        picture[part.slices()] = overlay(picture[part.slices()], self._adds[own], self._keeps[own])


class _Light(_Sprite):
    """An LED under the board: it tints its own cell, brightest in the middle, and spills a little."""

    def __init__(self, glow: Glow, viewpoint: Viewpoint) -> None:
        self.patch, spread = _spread(glow.place, viewpoint)
        brightest = max(glow.colour) / 255
        tint = [0.8 * level / 255 + 0.1 * brightest for level in reversed(glow.colour)]
        self._adds = cv2.merge([cv2.convertScaleAbs(spread, alpha=share) for share in tint])
        self._keeps = cv2.cvtColor(cv2.convertScaleAbs(spread, alpha=-0.55 * brightest, beta=255), cv2.COLOR_GRAY2BGR)


@lru_cache(maxsize=400)
def _spread(place: Point, viewpoint: Viewpoint) -> tuple[Patch, Picture]:
    across = np.linspace(-0.6, 0.6, 48, dtype=np.float32)
    profile = np.clip((0.56 - abs(across)) / 0.09, 0, 1) * np.exp(-0.7 * across**2)
    corners = viewpoint.to_picture(Box(*place, *place).grown(0.6).corners)
    patch = left, top, right, bottom = Patch.around(corners)
    flat = (255 * np.outer(profile, profile)).astype(np.uint8)
    return patch, warp(flat, corners - (left, top), (right - left, bottom - top))


class _Arm:
    """Painted straight on to the picture, which for something so large is far cheaper than warping it."""

    def __init__(self, hand: Hand, viewpoint: Viewpoint) -> None:
        shoulder = (8.5, -14) if hand.side == "south" else (3.5, 26)
        angle = math.degrees(math.atan2(hand.x - shoulder[0], hand.y - shoulder[1]))
        drawing = art.placed(_arm(hand.side), hand.x, hand.y, angle)
        outline = viewpoint.to_picture(np.vstack([shape.points for shape in drawing]))
        parts = np.split(outline, np.cumsum([len(shape.points) for shape in drawing[:-1]]))
        self._drawing = [shape._replace(points=points) for shape, points in zip(drawing, parts, strict=True)]
        self._scale = viewpoint.scale
        self.patch = Patch.around(outline, 1.1 * viewpoint.scale)

    def draw(self, picture: Picture, part: Patch) -> None:
        area, corner = picture[part.slices()], np.array(part[:2])
        shadow = np.zeros(area.shape[:2], np.uint8)
        silhouette = [shape._replace(colour=(1, 1, 1)) for shape in self._drawing]
        paint(shadow, silhouette, lambda points: points - corner + 0.22 * self._scale, self._scale)
        shaded = cv2.copyTo(cv2.convertScaleAbs(area, alpha=0.78), shadow, area.copy())
        paint(shaded, self._drawing, lambda points: points - corner, self._scale)
        area[:] = shaded


@cache
def _arm(side: str) -> Drawing:
    """A right hand reaching north to pinch something at the origin."""
    lit, shaded = _SKINS[side]
    flesh = [
        ("0.55,-3.2 0.6,-6", 1.6),
        ("1.4,-2.4 1.6,-1.5 1.45,-1", 0.42),
        ("0.95,-2.2 1.12,-1 0.95,-0.35", 0.48),
        ("0.5,-2.1 0.6,-0.7 0.45,0.1", 0.5),
        ("0,-2.2 0.05,-0.7 0,0.15", 0.5),
        ("0,-3.1 -0.75,-1.8 -0.55,-0.6", 0.56),
    ]
    drawing = []
    for course, width in flesh:
        drawing += [art.line(course, shaded, width), art.line(course, lit, width - 0.1)]
    back = art.box(0.6, -2.6, 1.9, 1.9, lit, 0.6)
    sleeve = Shape(np.array([(-0.45, -5.4), (1.65, -5.4), (2.1, -20), (-0.9, -20)]), _SLEEVES[side])
    return [*drawing, back, sleeve]
