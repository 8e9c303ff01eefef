"""Whole pictures with their truth: a ground, perhaps a die and a hand, light, and a camera's faults."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.die.network import NO_FACE, ODD_FACE
from training.die.faces import SYMBOLS, emblem_faces, pip_faces, written_faces
from training.die.grounds import GROUND, hand_mask, lay_hand, lay_small_tray, make_ground
from training.die.solid import SIDE, SPRITE, Shape, make_shape, paint_die, paint_plain_die
from training.paint import Array, Random, blur, flat, log_uniform, mix, noise, shade, turn, warp

SCENE = 112  # pixels across
FACE_SHARES = np.array([16, 11, 12, 13, 15, 16, 17]) / 100  # blank and crowded faces take longer to learn
UNMARKED_LEAN = 0.6  # the most that a side with no marks counts for
FAINTEST = 0.05  # the least contrast of a blank or a 1 with its ground; with no outline it could be a stain


@dataclass(frozen=True)
class Scene:
    picture: Array  # uint8
    label: int  # 0-6, ODD_FACE, or NO_FACE when the die is absent or hidden
    centre: Array  # of the top face
    side: float  # of the die in pixels; 0 when there is none, or it is far too large
    written: bool  # its marks must not be mirrored
    foot: Array  # the way from the top face's centre to the bottom's, in sides
    lean: float  # how nearly a marked side rivals the top: its area over the top's


class Studio:
    """Draws scenes. Shapes and grounds are slow to make, so a stock of each is reused in new colours and poses."""

    def __init__(self, seed: int, stock: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._level = [make_shape(rng, cocked=False) for _ in range(stock // 2)]
        self._cocked = [make_shape(rng, cocked=True) for _ in range(stock // 4 + 1)]
        self._grounds = [make_ground(rng).astype(np.float32) for _ in range(stock)]

    def scene(self) -> Scene:
        rng = self._rng
        picture = self._ground()
        centre, side = rng.uniform(20, SCENE - 20, 2), 15 + 23 * rng.random() ** 1.2
        label, written, present = NO_FACE, False, rng.random() < 0.86
        foot, lean = np.zeros(2), 0.0
        if not present and rng.random() < 0.4:  # so near that one pip could pass for a die
            shape, faces = self._level[rng.integers(len(self._level))], pip_faces(rng, [int(rng.integers(2, 7)), 1, 2])
            picture = _lay_die(rng, picture, shape, faces, centre, log_uniform(rng, 65, 170), rng.random() < 0.4)[0]
        if present and rng.random() < 0.045:
            picture = lay_small_tray(rng, picture, centre, side * rng.uniform(1, 1.6))
        elif present:
            shapes = self._cocked if rng.random() < 0.25 else self._level
            shape = shapes[rng.integers(len(shapes))]
            label, written, faces = _choose_faces(rng, bold=rng.random() < (0.6 if shape.square else 0.1))
            if rng.random() < 0.08:  # a wholly bare cube is the hardest die to tell from other things
                label, written, faces = 0, False, [np.zeros_like(faces[0])] * 3
            elif rng.random() < 0.15:  # worn or shaded sides show no marks, and then even a steep view is plain
                faces[1:] = [np.zeros_like(faces[0])] * 2
            lean = shape.lean if np.any(faces[1:]) else min(shape.lean, UNMARKED_LEAN)
            plain = rng.random() < (0.1 if written else 0.25)
            picture, foot = _lay_die(rng, picture, shape, faces, centre, side, plain, 0 if label > 1 else FAINTEST)
            if rng.random() < 0.015:
                label, picture = NO_FACE, _smear(rng, picture, side * rng.uniform(0.4, 0.9))
        if rng.random() < (0.2 if present else 0.35):
            mask = hand_mask(rng, SCENE, centre + rng.normal(0, side * 0.7, 2), side * rng.uniform(0.5, 1.2))
            hidden = float(cv2.getRectSubPix(mask, (round(side * 0.85),) * 2, tuple(centre)).mean())
            if not 0.02 < hidden < 0.14:  # between these, neither answer would be fair
                picture = lay_hand(rng, picture, mask)
                label = NO_FACE if hidden > 0.02 else label
        return Scene(_photograph(rng, _light(rng, picture), side), label, centre, side * present, written, foot, lean)

    def _ground(self) -> Array:
        rng = self._rng
        ground = self._grounds[rng.integers(len(self._grounds))]
        linear = turn(rng.uniform(0, 7)) * rng.uniform(0.75, 1.4, 2)
        middle = GROUND / 2 + rng.uniform(-25, 25, 2)
        picture = warp(ground, linear, middle, np.full(2, SCENE / 2), SCENE, cv2.BORDER_REFLECT)
        channels = rng.permutation(3) if rng.random() < 0.4 else np.arange(3)
        return cv2.transform(picture, np.eye(3)[channels] * rng.uniform(0.7, 1.2))


def _choose_faces(rng: Random, bold: bool) -> tuple[int, bool, list[Array]]:
    values, kind = rng.choice(7, 3, replace=False, p=FACE_SHARES).tolist(), rng.random()
    if kind < 0.55:
        return values[0], False, pip_faces(rng, values, bold)
    if kind < 0.945:
        return values[0], True, written_faces(rng, "".join(map(str, values)))
    if kind < 0.97:
        return ODD_FACE, False, emblem_faces(rng, 3)
    return ODD_FACE, True, written_faces(rng, "".join(rng.choice(list(SYMBOLS), 3)))


def _lay_die(
    rng: Random,
    picture: Array,
    shape: Shape,
    faces: list[Array],
    centre: Array,
    side: float,
    plain: bool,
    faintest: float = 0,
) -> tuple[Array, Array]:
    """The picture with the die on it, and the die's foot. A plain die often lies on paper of nearly its own colour."""
    sprite, body = paint_plain_die(rng, shape, faces) if plain else (paint_die(rng, shape, faces), None)
    if body is not None and rng.random() < 0.6:
        picture = flat(body + (faintest + 0.15 * rng.random() ** 3) * (-1 if body.mean() > 0.4 else 1), SCENE)
    stretch = log_uniform(rng, 1, 1.38 if rng.random() < 0.35 else 1.06)  # photos get resized out of proportion
    linear = turn(rng.uniform(0, 7)) @ np.diag([stretch, 1 / stretch]) @ turn(rng.uniform(0, 7)) * side / SIDE
    soften = max(0.3, 0.35 * SIDE / side)

    def placed(layer: Array) -> Array:
        return warp(blur(layer, soften), linear, np.full(2, SPRITE / 2), centre, SCENE, cv2.BORDER_CONSTANT)

    cover = placed(shape.cover).clip(0, 1)
    for _ in range(rng.choice([0, 0, 0, 1] if plain else [0, 1, 1, 1, 1, 2])):
        reach = linear @ shape.foot * 0.5 + rng.normal(0, side * log_uniform(rng, 0.08, 0.7), 2)
        steps = [np.roll(cover, (reach[::-1] * part).astype(int), (0, 1)) for part in (0.25, 0.5, 0.75, 1)]
        picture = shade(picture, 1 - blur(np.max(steps, 0), log_uniform(rng, 0.6, 3)) * rng.uniform(0.15, 0.85))
    return mix(picture, placed(sprite), cover), linear @ shape.foot / side


def _smear(rng: Random, picture: Array, length: float) -> Array:
    """The blur of a die in flight."""
    way = turn(rng.uniform(0, 7))[0] * length
    return np.mean([np.roll(picture, (way * part).astype(int), (0, 1)) for part in np.linspace(-0.5, 0.5, 9)], 0)


def _light(rng: Random, picture: Array) -> Array:
    gain = np.exp(noise(rng, SCENE, rng.uniform(2, 4)) * rng.uniform(0, 0.3)) * log_uniform(rng, 0.6, 1.3)
    if rng.random() < 0.15:  # a dim room
        gain *= rng.uniform(0.3, 0.6)
    if rng.random() < 0.2:  # the edge of a shadow
        gain *= 1 - (noise(rng, SCENE, 3) * log_uniform(rng, 2, 20)).clip(0, 1) * rng.uniform(0.2, 0.6)
    return shade(picture, gain)


def _photograph(rng: Random, picture: Array, side: float) -> Array:
    softness = rng.uniform(0.04, 0.075) if rng.random() < 0.1 else log_uniform(rng, 0.008, 0.042)  # focus hunts
    picture = blur(picture, max(0.3, side * softness))
    if rng.random() < 0.12:  # a die far from the camera has few pixels
        few = round(SCENE * min(1, rng.uniform(13, 20) / side))
        picture = cv2.resize(cv2.resize(picture, (few, few), interpolation=cv2.INTER_AREA), (SCENE, SCENE))
    if rng.random() < 0.2:  # phones sharpen
        picture = cv2.addWeighted(picture, 1.8, blur(picture, 1.5), -0.8, 0)
    picture = picture + rng.standard_normal((SCENE, SCENE, 1), np.float32) * log_uniform(rng, 0.002, 0.03)
    photo = (picture.clip(0, 1) * 255).astype(np.uint8)
    if rng.random() < 0.5:
        packed = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 95))])[1]
        photo = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return np.asarray(photo)
