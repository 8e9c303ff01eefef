"""How alike two faces are. A small network describes each by a unit vector, and alike ones point the same way."""

from pathlib import Path

import numpy as np

from companion.photos import Array
from companion.vision.board.top_view import SCALE, cut_patches
from companion.vision.network import log_levels, run_network

FACE = 28  # pixels across what the network takes
RIM = 4  # pixels round a face that show the piece's edge and its neighbours
SPAN = 1.1  # sides of a piece that those pixels span, so that its outline shows
DESCRIPTION = 96  # numbers in a vector
# Training makes one kind's cosines lie above ALIKE and others' below; each 1 / SHARPNESS more multiplies the odds by e.
ALIKE, SHARPNESS = 0.7, 24
_WEIGHTS = Path(__file__).with_name("likeness.npz")
_BATCH = 16  # faces at a time, so that the work stays in the processor's cache


def face_zoom(tile_side: float) -> float:
    """Top-view pixels to one of a face."""
    return tile_side * SPAN * SCALE / FACE


def cut_faces(picture: Array, poses: Array, tile_side: float) -> Array:
    return cut_patches(picture, poses * (1, 1, 1, face_zoom(tile_side)), FACE)


def describe(faces: Array) -> Array:
    vectors = np.empty((len(faces), DESCRIPTION), np.float32)
    for start in range(0, len(faces), _BATCH):
        vectors[start : start + _BATCH] = run_network(_WEIGHTS, log_levels(faces[start : start + _BATCH]))[:, 0, 0]
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def distance(cosines: Array) -> Array:
    """The squared distance between unit vectors."""
    return np.asarray(2 - 2 * cosines)
