"""Cuts scenes into the inputs and targets of each network."""

import cv2
import numpy as np

from companion.vision.die.network import CELL, CROP, CROP_SIDE, NO_FACE, standardise
from training.die.scenes import SCENE, Scene
from training.paint import Array, Random, log_uniform, turn, warp

VIEW = 80  # pixels across the locator's pictures


def locator_batch(rng: Random, scenes: list[Scene]) -> tuple[Array, Array]:
    """Pictures, and for each cell: nearness to a die's centre, the way to it in cells, and the log of its size."""
    centres = (np.mgrid[: VIEW // CELL, : VIEW // CELL][::-1].transpose(1, 2, 0) + 0.5) * CELL - 0.5
    pictures, targets = [], []
    for scene in scenes:
        picture = cv2.resize(scene.picture, (VIEW, VIEW), interpolation=cv2.INTER_AREA)
        pictures.append(_recolour(rng, picture))
        way = ((scene.centre + 0.5) * VIEW / SCENE - 0.5 - centres) / CELL
        near = np.exp(-(way**2).sum(2) / 1.2) * (scene.side > 0)
        size = np.full_like(near, np.log(max(scene.side, 1) * VIEW / SCENE / 16))
        targets.append(np.dstack([near, way, size]))
    return standardise(np.array(pictures)), np.array(targets, np.float32)


def classifier_batch(rng: Random, scenes: list[Scene]) -> tuple[Array, Array, Array]:
    """Crops about as far off as the locator's, their classes, and the true place, size, foot and lean."""
    pictures, labels, places = [], [], []
    for scene in scenes:
        side, centre, label = scene.side or log_uniform(rng, 12, 38), scene.centre, scene.label
        if not scene.side:
            centre = _boldest_blob(scene.picture, side)
        care = rng.choice([0.5, 1])  # the second look at a die is better aimed than the first
        slip, zoom = rng.normal(0, 0.1 * care * side, 2), float(np.exp(rng.normal(0, 0.16 * care)))
        slip += scene.foot * side * care * scene.lean * rng.uniform(0, 0.35)  # the locator is drawn towards a wide side
        if scene.lean > 0.3 and rng.random() < 0.12:  # and now and then takes that side for the die
            slip = scene.foot / np.linalg.norm(scene.foot) * side * rng.uniform(0.25, 0.65) + slip / 2
            zoom *= rng.uniform(1, 1.3)
        elif rng.random() < 0.05:  # the ground beside a die, with its shadow
            slip, label = turn(rng.uniform(0, 7))[0] * side * rng.uniform(0.75 + scene.lean / 2, 2), NO_FACE
        elif 2 <= label <= 6 and not scene.written and side > 22 and rng.random() < 0.1:  # only some of the pips
            slip, zoom, label = rng.uniform(-0.3, 0.3, 2) * side, log_uniform(rng, 1.9, 3.2), NO_FACE
        linear = turn(rng.uniform(0, 7)) * CROP_SIDE / side * zoom
        if not scene.written and rng.random() < 0.5:
            linear[0] *= -1
        crop = warp(scene.picture, linear, centre + slip, np.full(2, (CROP - 1) / 2), CROP, cv2.BORDER_REPLICATE)
        pictures.append(_recolour(rng, crop))
        labels.append(label)
        places.append(
            [*(linear @ -slip / CROP_SIDE), np.log(zoom), *(linear @ scene.foot * side / CROP_SIDE), scene.lean]
        )
    return standardise(np.array(pictures)), np.array(labels), np.array(places, np.float32)


def _boldest_blob(picture: Array, side: float) -> Array:
    """The place most like a die of that size, which is where the locator would point."""
    values, inner, outer = picture.astype(np.float32), round(side * 0.8), round(side * 1.6)
    contrast = np.abs(cv2.blur(values, (inner, inner)) - cv2.blur(values, (outer, outer))) @ np.ones(3, np.float32)
    return np.array(cv2.minMaxLoc(contrast[12:-12, 12:-12])[3]) + 12


def _recolour(rng: Random, picture: Array) -> Array:
    kind = rng.random()
    if kind < 0.15:
        return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return picture[..., ::-1] if kind < 0.3 else picture
