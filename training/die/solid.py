"""A rounded die seen in three dimensions: its shape by ray marching, then its paint and light."""

from dataclasses import dataclass

import cv2
import numpy as np

from training.die.faces import FACE
from training.paint import Array, Random, blur, brightness, colour, flat, ivory, log_uniform, mix, noise, shade

SPRITE = 88  # pixels across a drawn die's picture, with the middle of the top face at its centre
SIDE = 40  # pixels along the die's edge


@dataclass(frozen=True)
class Shape:
    cover: Array  # 1 on the die
    normals: Array  # towards the camera is +z
    lookup: Array  # each pixel's place on a strip of three faces: top, then the two sides that can be seen
    bevel: Array  # 0 on the flat of a face, up to 1 on edges
    foot: Array  # where the die meets the table, from the sprite's centre
    lean: float  # the widest side's area over the top's
    square: bool  # its faces are flat out to the corners, which leaves room for bold pips


def make_shape(rng: Random, cocked: bool) -> Shape:
    """A cocked die shows a side nearly as large as its top; on any other the top is plainly the largest."""
    bearing = rng.uniform(0, 2 * np.pi)
    lean = 1 - 0.3 * rng.random() ** 1.5 if cocked else 0.78 * rng.random() ** 1.25
    tilt = np.arctan(lean / max(abs(np.cos(bearing)), abs(np.sin(bearing))))
    return shape_from(rng, cv2.Rodrigues(np.array([-np.sin(bearing), np.cos(bearing), 0]) * tilt)[0])


def shape_from(rng: Random, view: Array) -> Shape:
    """`view` turns the camera's axes into the die's. Its top is along +z."""
    view = view.astype(np.float32)
    edge = 0.02 + 0.33 * rng.random() ** 1.3
    ball = rng.uniform(1.36, 1.55) if rng.random() < 0.55 else 2.0  # many dice have their corners cut by a sphere

    def distance(points: Array) -> Array:
        beyond = np.maximum(np.abs(points) - (1 - edge), 0)
        return np.maximum(_length(beyond) - edge, _length(points) - ball)

    x, y = (np.mgrid[:SPRITE, :SPRITE][::-1].reshape(2, -1).astype(np.float32) - SPRITE / 2) * 2 / SIDE
    points = view @ np.stack([x, y, np.full_like(x, 1.3)]) + np.array([[0], [0], [1]], np.float32)
    for _ in range(22):
        points -= view[:, 2:] * np.minimum(distance(points), 1)
    gap = distance(points)
    normals = np.stack([distance(points + step[:, None]) - gap for step in np.eye(3, dtype=np.float32) * 0.02])
    normals /= _length(normals) + 1e-6
    face = np.abs(points[[2, 0, 1]]).argmax(0)
    u = np.where(face == 1, points[1], points[0]).clip(-0.97, 0.97)
    v = np.where(face == 0, points[1], points[2]).clip(-0.97, 0.97)
    lookup = np.stack([(u + 1) / 2 + face, (v + 1) / 2]) * FACE - 0.5
    return Shape(
        cover=blur((gap < 0.02).reshape(SPRITE, SPRITE).astype(np.float32), 0.5),
        normals=_as_picture(view.T @ normals),
        lookup=_as_picture(lookup),
        bevel=((1 - np.abs(normals).max(0)) * 8).clip(0, 1).reshape(SPRITE, SPRITE),
        foot=-view[2, :2] * SIDE,
        lean=float(np.abs(view[:2, 2]).max() / view[2, 2]),
        square=edge < 0.2 and ball == 2,
    )


def paint_die(rng: Random, shape: Shape, faces: list[Array]) -> Array:
    """The die in some material and light. `faces` are the masks of its top and two sides."""
    body, ink = _body_and_ink(rng)
    marks = _marks(shape, faces)
    picture = _material(rng, body)
    if rng.random() < 0.15:  # translucent: the far face's marks show faintly through
        ghost = blur(np.roll(marks, rng.integers(-9, 10, 2), (0, 1)), rng.uniform(1.5, 3))
        picture = mix(picture, ink, ghost * rng.uniform(0.05, 0.25))
    if rng.random() < 0.35:
        picture = shade(picture, 1 + shape.bevel * rng.uniform(-0.5, 0.6))
    picture = mix(picture, ink, marks)
    if rng.random() < 0.6:
        picture = _hollow(rng, picture, marks)
    lamp = np.array([*rng.normal(0, 0.6, 2), 1], np.float32)
    lamp /= np.linalg.norm(lamp)
    facing = (shape.normals @ lamp).clip(0, 1)
    ambient = rng.uniform(0.15, 0.9)
    light = ambient + (1 - ambient) * facing
    picture = shade(picture, light / max(float(light[SPRITE // 2, SPRITE // 2]), 0.6))
    if rng.random() < 0.5:
        gloss = facing ** log_uniform(rng, 8, 80) * (shape.bevel * rng.uniform(0, 0.8) + rng.uniform(0, 0.2))
        picture = mix(picture, np.ones(3), gloss)
    return picture


def paint_plain_die(rng: Random, shape: Shape, faces: list[Array]) -> tuple[Array, Array]:
    """The die in two flat colours with little or no shading, and the colour of its body."""
    body, ink = _body_and_ink(rng)
    picture = mix(flat(body, SPRITE), ink, _marks(shape, faces))
    if rng.random() < 0.15:  # outlined, as in a drawing
        picture = mix(picture, ink, (3 - 3 * blur(shape.cover, rng.uniform(0.6, 1.2))).clip(0, rng.uniform(0.3, 1)))
    return shade(picture, 1 - (1 - shape.normals[..., 2]) * rng.choice([0, 0.1, 0.3])), body


def _marks(shape: Shape, faces: list[Array]) -> Array:
    return cv2.remap(np.hstack(faces), shape.lookup[..., 0], shape.lookup[..., 1], cv2.INTER_LINEAR)


def _body_and_ink(rng: Random) -> tuple[Array, Array]:
    body = ivory(rng) if rng.random() < 0.35 else colour(rng)
    while True:
        gold = np.array([rng.uniform(0.1, 0.5), rng.uniform(0.55, 0.8), 0.88]) * rng.uniform(0.7, 1.1)
        inks = [np.full(3, rng.uniform(0, 0.22)), np.full(3, rng.uniform(0.7, 1)), gold, colour(rng)]
        ink = inks[rng.choice(4, p=[0.36, 0.36, 0.13, 0.15])]
        if abs(brightness(ink) - brightness(body)) > 0.22:
            return body, ink


def _material(rng: Random, body: Array) -> Array:
    picture, kind = flat(body, SPRITE), rng.random()
    if kind < 0.28:  # marbled or pearly
        veins = np.sin(noise(rng, SPRITE, rng.uniform(3, 9), rng.uniform(3, 14)) * rng.uniform(1, 5))
        picture = shade(picture, 1 + veins * rng.uniform(0.1, 0.5))
    elif kind < 0.36:  # speckled
        picture = shade(picture, 1 + noise(rng, SPRITE, rng.uniform(25, 70)) * rng.uniform(0.05, 0.22))
    elif kind < 0.44:  # two colours swirled
        picture = mix(picture, colour(rng), noise(rng, SPRITE, rng.uniform(3, 8)).clip(0, 1) * 0.5)
    return shade(picture, 1 + noise(rng, SPRITE, 3) * rng.uniform(0, 0.12))


def _hollow(rng: Random, picture: Array, marks: Array) -> Array:
    """Marks are sunk, so one wall is lit and the other dark, and glossy paint holds a glint."""
    soft = blur(marks, rng.uniform(0.7, 1.5))
    slope = soft - np.roll(soft, rng.integers(-2, 3, 2), (0, 1))
    picture = shade(picture, 1 + slope * rng.uniform(0, 0.7))
    if rng.random() < 0.5:
        glint = (np.roll(blur(marks, 2.2), rng.integers(-1, 2, 2), (0, 1)) / 0.9).clip(0, 1) ** 6 * marks
        picture = mix(picture, np.ones(3), glint * rng.uniform(0.1, 0.7))
    return picture


def _length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", vectors, vectors)))


def _as_picture(rows: Array) -> Array:
    return np.ascontiguousarray(rows.T.reshape(SPRITE, SPRITE, -1), np.float32)
