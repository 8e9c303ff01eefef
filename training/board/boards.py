"""Bare boards as seen from straight above: plain, chequered, with coloured squares, with print, with a border."""

import cv2
import numpy as np

from companion.vision.board.top_view import SCALE
from training.board.motifs import MOTIF, any_family
from training.paint import Array, Random, blur, colour, flat, ivory, log_uniform, mix, noise, shade


def make_board(rng: Random, squares: int, border: tuple[int, int, int, int] = (0, 0, 0, 0)) -> Array:
    """A picture so many squares across. `border` is how many of them, left, top, right and bottom, are off the grid."""
    size, base = squares * SCALE, ivory(rng) if rng.random() < 0.25 else colour(rng)
    cells = flat(base, squares)
    if chequered := rng.random() < 0.3:
        cells[np.indices((squares, squares)).sum(0) % 2 == 1] = _other(rng, base)
    for _ in range(rng.choice([0, 1, 2, 3]) * (not chequered)):
        cells[rng.random((squares, squares)) < rng.uniform(0.03, 0.15)] = _other(rng, base)
    cells = shade(cells, 1 + rng.normal(0, rng.choice([0.003, 0.04]), (squares, squares)))
    picture = cv2.resize(cells, (size, size), interpolation=cv2.INTER_NEAREST)
    if rng.random() < 0.2:  # land and sea
        picture = mix(picture, _other(rng, base), (noise(rng, size, squares / 2) * log_uniform(rng, 1, 20)).clip(0, 1))
    _print_on(rng, picture, squares)
    if not chequered or rng.random() < 0.3:
        ink = np.full(3, rng.choice([0.05, 0.05, 0.95])) if rng.random() < 0.7 else colour(rng)
        place = (np.arange(size) + 0.5 + SCALE / 2 * (rng.random() < 0.92)) % SCALE - SCALE / 2
        across = np.float32(log_uniform(rng, 0.35, 1.8) + 0.5 - np.abs(place)).clip(0, 1) * rng.uniform(0.3, 1)
        picture = mix(picture, ink, np.maximum(across, across[:, None]))
    if any(border):
        picture = _bordered(rng, picture, squares, border)
    fibres = noise(rng, size, squares * rng.uniform(1, 10), squares * rng.uniform(4, 16)) * log_uniform(
        rng, 0.003, 0.08
    )
    return shade(picture, 1 + fibres + noise(rng, size, squares) * rng.uniform(0, 0.04))


def _other(rng: Random, base: Array) -> Array:
    return colour(rng) if rng.random() < 0.7 else (base * log_uniform(rng, 0.3, 1.6)).clip(0, 1)


def _print_on(rng: Random, picture: Array, squares: int) -> None:
    """Marks in the middle of squares, as on a bonus square, and pictures that ignore the grid."""
    size = len(picture)
    for _ in range(rng.choice([0, 1, 1, 2, 3])):
        family, tidy, ink = any_family(rng), rng.random() < 0.6, np.zeros((size, size), np.float32)
        side = int(SCALE * (rng.uniform(0.5, 1) if tidy else log_uniform(rng, 0.4, 2.5)))
        motifs = [cv2.resize(family(), (side, side), interpolation=cv2.INTER_AREA) for _ in range(3)]
        for _ in range(int(squares**2 * log_uniform(rng, 0.03, 0.5) * min(1, (MOTIF / 2 / side) ** 2)) + 1):
            corner = rng.integers(squares, size=2) * SCALE + (SCALE - side) // 2
            x, y = corner if tidy else rng.integers(size - side, size=2)
            ink[y : y + side, x : x + side] = motifs[rng.integers(3)]
        picture[:] = mix(picture, colour(rng), ink * rng.uniform(0.3, 1))


def _bordered(rng: Random, picture: Array, squares: int, border: tuple[int, int, int, int]) -> Array:
    size = len(picture)
    left, top, right, bottom = np.array(border) * SCALE
    for reach in np.cumsum(rng.uniform(0, (0.15, 0.6, 0.6)))[: rng.integers(1, 4)] * SCALE:
        inside = np.zeros((size, size), np.float32)
        corners = np.int32([(left - reach - 1, top - reach - 1), (size - right + reach, size - bottom + reach)])
        cv2.rectangle(inside, *corners.tolist(), 1.0, -1)
        beyond = flat(colour(rng), size)
        _print_on(rng, beyond, squares)
        picture = mix(beyond, picture, blur(inside, 0.5))
    return picture
