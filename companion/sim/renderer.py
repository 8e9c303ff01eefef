"""Camera pictures of scenes. Only what changed since the last picture is drawn again, so a film is cheap."""

from functools import lru_cache, reduce

import cv2
import numpy as np

from companion.art.paint import overlay, split_alpha
from companion.photos import Picture
from companion.sim.artwork import Artwork, drawn
from companion.sim.layers import Glow, Layer, Patch, Thing, layer_of
from companion.sim.scene import Scene
from companion.sim.viewpoint import Viewpoint

_NOISE_ROWS = 64  # each picture takes its noise from another height in one tall sheet
_MOST_PATCHES = 24  # beyond this, one patch round them all is quicker


class Renderer:
    def __init__(self, viewpoint: Viewpoint | None = None, seed: int = 0, artwork: Artwork = drawn) -> None:
        self._artwork = artwork
        self.viewpoint = viewpoint or Viewpoint()
        self._chance = np.random.default_rng(seed)
        self._whole = Patch(0, 0, *self.viewpoint.size)
        self._ground, self._lamp, self._noise = (
            _ground(self.viewpoint, artwork),
            _lamp(self.viewpoint.size),
            _noise(self.viewpoint),
        )
        self._layers: dict[Thing, Layer] = {}
        self._light: float | None = None
        self._picture = np.empty_like(self._ground)

    def draw(self, scene: Scene) -> Picture:
        """A new BGR picture, with fresh sensor noise."""
        glows = [Glow(place, colour) for place, colour in scene.glow.items() if any(colour)]
        things: list[Thing] = [*glows, *scene.pads, *scene.pieces, *([scene.die] if scene.die else []), *scene.hands]
        before = self._layers
        self._layers = {thing: before.get(thing) or layer_of(thing, self.viewpoint, self._artwork) for thing in things}
        changed = [(before.get(thing) or self._layers[thing]).patch for thing in before.keys() ^ self._layers.keys()]
        if scene.light != self._light:
            self._light, changed = scene.light, [self._whole]
        for patch in _merged(changed):
            if part := patch.meet(self._whole):
                self._redraw(part, scene.light)
        row = self._chance.integers(_NOISE_ROWS)
        return cv2.add(self._picture, self._noise[row : row + self.viewpoint.size[1]])

    def _redraw(self, patch: Patch, light: float) -> None:
        area = patch.slices()
        self._picture[area] = self._ground[area]
        for layer in self._layers.values():
            if part := layer.patch.meet(patch):
                layer.draw(self._picture, part)
        self._picture[area] = cv2.multiply(self._picture[area], self._lamp[area], scale=light / 255)


def _merged(patches: list[Patch]) -> list[Patch]:
    if len(patches) > _MOST_PATCHES:
        return [reduce(Patch.join, patches)]
    merged: list[Patch] = []
    for patch in patches:
        touching = [other for other in merged if other.meet(patch)]
        merged = [*(other for other in merged if other not in touching), reduce(Patch.join, touching, patch)]
    return merged


@lru_cache(maxsize=2)
def _ground(viewpoint: Viewpoint, artwork: Artwork) -> Picture:
    """A wooden table with the board and the tray on it."""
    grain = cv2.resize(
        np.random.default_rng(1).random((120, 7), np.float32), viewpoint.size, interpolation=cv2.INTER_CUBIC
    )
    picture: Picture = cv2.merge([cv2.convertScaleAbs(grain, alpha=0.2 * tone, beta=tone) for tone in (62, 92, 128)])
    x, y = cv2.split(places_in(viewpoint))
    for name in ("board", "tray"):
        flat, area = artwork(name, viewpoint.scale)
        columns = (x - area.west) * (flat.shape[1] / (area.east - area.west)) - 0.5
        rows = (area.north - y) * (flat.shape[0] / (area.north - area.south)) - 0.5
        picture = overlay(picture, *split_alpha(cv2.remap(flat, columns, rows, cv2.INTER_LINEAR)))
    return picture


def places_in(viewpoint: Viewpoint) -> Picture:
    """The place on the table that each pixel shows: worked out for one pixel in 8 x 8, and smooth between them."""
    width, height = viewpoint.size
    columns, rows = np.meshgrid(np.arange(-4.5, width + 12, 8), np.arange(-4.5, height + 12, 8))
    coarse = viewpoint.to_table(np.column_stack([columns.ravel(), rows.ravel()])).reshape(*rows.shape, 2)
    return cv2.resize(coarse.astype(np.float32), None, fx=8, fy=8)[8 : height + 8, 8 : width + 8]


@lru_cache(maxsize=2)
def _lamp(size: tuple[int, int]) -> Picture:
    """Warm light that falls off away from one spot, out of 255."""
    y, x = np.mgrid[-1:1:24j, -1:1:32j]
    strength = 1 - 0.09 * ((x + 0.25) ** 2 + (y + 0.2) ** 2)
    coarse: Picture = (strength[..., None] * (228, 236, 242)).astype(np.uint8)
    return cv2.resize(coarse, size)


@lru_cache(maxsize=2)
def _noise(viewpoint: Viewpoint) -> Picture:
    """Never negative, so that one saturating addition applies it; its mean serves as the sensor's black level."""
    width, height = viewpoint.size
    swatch = np.random.default_rng(2).normal(3 * viewpoint.noise, viewpoint.noise, (251, 257, 3)).round().clip(0, 255)
    sheet = np.tile(swatch.astype(np.uint8), ((height + _NOISE_ROWS) // 251 + 1, width // 257 + 1, 1))
    return np.ascontiguousarray(sheet[: height + _NOISE_ROWS, :width])
