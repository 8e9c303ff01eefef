"""Runs the two small networks that `training/` makes. Each is a plain stack of convolutions, so NumPy is enough."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]
Name = Literal["locator", "classifier"]

# The locator gives, for each cell of the picture: a score, then the place and size of a die centred near it.
CELL = 8  # pixels
USUAL_SIDE = 16  # pixels along the dice that it finds best; it copes with 10 to 27

# The classifier gives a score for each class, then the place and size of the top face within its crop.
CROP = 36  # pixels across
CROP_SIDE = 22  # pixels along a die that is cropped just right
NO_FACE = 7  # classes 0-6 are the faces; this is no die, or one that is cocked or hidden
ODD_FACE = 8  # a die with some other mark
CLASSES = 9


def weights_file(name: Name) -> Path:
    return Path(__file__).with_name(f"{name}.npz")


def standardise(pictures: Array) -> Array:
    """A batch of BGR pictures with each one's exposure and most of its colour cast taken out."""
    values = pictures.reshape(len(pictures), -1, 3).astype(np.float32)
    count = values.shape[1]
    values -= (np.full(count, 1 / count, np.float32) @ values)[:, None]
    spread = np.sqrt(np.einsum("nij,nij->n", values, values) / (3 * count))
    values /= spread[:, None, None] + 4
    return values.reshape(pictures.shape)


def run(name: Name, pictures: Array) -> Array:
    """The network's output, as (picture, row, column, channel), for a batch of BGR pictures."""
    values = standardise(pictures)
    for layer, (kernel, bias, stride, padding) in enumerate(_layers(name)):
        if layer:
            values = np.maximum(values, 0)
        count, rows, columns, channels = values.shape
        padded = np.zeros((count, rows + 2 * padding, columns + 2 * padding, channels), np.float32)
        padded[:, padding : padding + rows, padding : padding + columns] = values
        windows = sliding_window_view(padded, kernel.shape[:3], axis=(1, 2, 3))[:, ::stride, ::stride]
        matrix = kernel.reshape(-1, len(bias))
        values = (windows.reshape(-1, len(matrix)) @ matrix + bias).reshape(*windows.shape[:3], -1)
    return values


@cache
def _layers(name: Name) -> list[tuple[Array, Array, int, int]]:
    with np.load(weights_file(name)) as stored:
        return [
            (stored[f"kernel{i}"].astype(np.float32), stored[f"bias{i}"], stride, padding)
            for i, (stride, padding) in enumerate(stored["steps"].tolist())
        ]
