"""What hides a board: hands, sleeves, heads, and things put down on it."""

import cv2
import numpy as np

from companion.vision.board.top_view import SCALE
from training.board.motifs import any_family
from training.paint import Array, Random, blur, colour, flat, log_uniform, mix, noise, shade, skin, turn


def arm_mask(rng: Random, size: int, tip: Array, back: Array) -> Array:
    """Fingers that end near `tip`, then a palm and an arm. `back` turns the x axis towards the shoulder."""
    mask, width = np.zeros((size, size), np.float32), SCALE * log_uniform(rng, 0.3, 1)

    def stroke(start: tuple[float, float], end: tuple[float, float], thickness: float) -> None:
        ends = (np.int32(tip + back @ point * width).tolist() for point in (start, end))
        cv2.line(mask, *ends, 1.0, round(thickness * width))

    length, spread = rng.uniform(2, 6), rng.uniform(0.8, 1.6)
    stroke((length, 0), (length + 1.5, 0), rng.uniform(3, 4.5))
    stroke((length + 2, 0), (60, rng.normal(0, 12)), rng.uniform(2.5, 4.5))
    for finger in range(rng.choice([0, 1, 2, 4, 5, 5])):
        aside = (finger + 1) // 2 * (-1) ** finger
        stroke((rng.uniform(0, 2) * bool(finger), aside * spread), (length, aside * 0.8), 1)
    return mask


def lay_cover(rng: Random, picture: Array, ground: Array) -> tuple[Array, Array]:
    """The picture with something over it, and how much of each pixel that hides."""
    size, kind = len(picture), rng.random()
    tip, back = rng.uniform(0.1, 0.9, 2) * size, turn(rng.uniform(0, 7))
    mask, paint = np.zeros((size, size), np.float32), flat(skin(rng), size)
    if kind < 0.7:
        mask = arm_mask(rng, size, tip, back)
        if rng.random() < 0.2:  # of the board's own colour, in flat light: only the lines that it hides betray it
            return mix(picture, ground * np.exp(rng.normal(0, 0.02, 3)), mask), mask
        if rng.random() < 0.15:
            paint = flat(ground * np.exp(rng.normal(0, 0.08, 3)), size)
        along = np.float32(np.tensordot(back[::-1, 0], np.indices((size, size)), 1) - tip @ back[:, 0])
        paint = mix(paint, _cloth(rng, size), (along - rng.uniform(1, 9) * SCALE).clip(0, 1))
    else:  # a head, an elbow, a mug, a phone or a sheet of paper
        box = tuple(tip), tuple(SCALE * rng.uniform(1.5, 6, 2)), rng.uniform(0, 180)
        if kind < 0.87:
            cv2.ellipse(mask, box, 1.0, -1)
        else:
            cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), 1.0)
        paint = _cloth(rng, size) if rng.random() < 0.7 else paint
    soft = cv2.blur(mask, (2 * int(rng.integers(2, 12)) + 1,) * 2)
    cast = np.roll(cv2.blur(soft, (9, 9)), np.int32(rng.normal(0, SCALE * rng.choice([0.1, 0.6]), 2)), (0, 1))
    roundness = 1 - (1 - soft) * rng.uniform(0, 0.9) + noise(rng, size, size / 20) * log_uniform(rng, 0.003, 0.08)
    paint = shade(paint, roundness * (1 + 0.1 * rng.random() * noise(rng, size, 4)))
    mask = blur(mask, log_uniform(rng, 0.5, 3))
    return mix(shade(picture, 1 - cast * rng.uniform(0, 0.6)), paint, mask), mask


def _cloth(rng: Random, size: int) -> Array:
    """Plain, woven, striped, printed, or hair."""
    cloth, kind = flat(colour(rng) * rng.choice([0.35, 1, 1]), size), rng.random()
    if kind < 0.45:
        strands = noise(rng, size, size / rng.uniform(2, 8), size / rng.uniform(2, 60))
        return shade(cloth, 1 + (strands if rng.random() < 0.5 else strands.T) * rng.uniform(0.03, 0.3))
    if kind < 0.6:
        way = np.tensordot(rng.normal(0, 0.4, 2), np.indices((size, size)), 1) + noise(rng, size, 5) * 2
        return mix(cloth, colour(rng), np.float32(np.sin(way) * 2).clip(0, 1))
    if kind < 0.67:
        return mix(cloth, colour(rng), cv2.resize(any_family(rng)(), (size, size)))
    return cloth
