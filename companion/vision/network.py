"""Runs the small networks that `training/` makes. Each is a plain stack of convolutions, so NumPy is enough."""

from functools import cache
from pathlib import Path

import numpy as np

from companion.photos import Array

_DARKEST = 14  # levels; below this a camera gives mostly noise, which a logarithm would blow up
_AT_A_TIME = 128_000  # numbers that are laid out for one product, so that they stay in the processor's cache


def run_network(weights: Path, values: Array) -> Array:
    """Run a network on a batch. Input and output are both arranged as (picture, row, column, channel)."""
    for layer, (kernel, bias, stride, padding) in enumerate(_layers(weights)):
        if layer:
            np.maximum(values, 0, out=values)
        if padding:
            count, rows, columns, channels = values.shape
            padded = np.zeros((count, rows + 2 * padding, columns + 2 * padding, channels), np.float32)
            padded[:, padding:-padding, padding:-padding] = values
            values = padded
        values = _convolved(_windows(np.ascontiguousarray(values), len(kernel), stride), kernel, bias)
    return values


def log_levels(pictures: Array) -> Array:
    """Levels from 0 to about 255 as the networks take them. In logarithms, more light is only a number added."""
    return np.asarray(np.log((pictures + np.float32(_DARKEST)) / np.float32(128)))


def _convolved(windows: Array, kernel: Array, bias: Array) -> Array:
    values, matrix = np.empty((*windows.shape[:3], len(bias)), np.float32), kernel.reshape(-1, len(bias))
    parts, results = (windows[0], values[0]) if len(windows) == 1 else (windows, values)  # rows, or whole pictures
    step = max(1, _AT_A_TIME // parts[0].size)
    for start in range(0, len(parts), step):
        result = results[start : start + step].reshape(-1, len(bias))
        np.matmul(parts[start : start + step].reshape(-1, len(matrix)), matrix, out=result)
        result += bias
    return values


def _windows(values: Array, side: int, stride: int) -> Array:
    """As `sliding_window_view`, whose checks take longer than a small layer's sums."""
    (count, rows, columns, channels), (picture, row, column, channel) = values.shape, values.strides
    shape = count, (rows - side) // stride + 1, (columns - side) // stride + 1, side, side * channels
    return np.ndarray(shape, values.dtype, values, 0, (picture, row * stride, column * stride, row, channel))


@cache
def _layers(weights: Path) -> list[tuple[Array, Array, int, int]]:
    with np.load(weights) as stored:
        return [
            (stored[f"kernel{i}"].astype(np.float32), stored[f"bias{i}"], stride, padding)
            for i, (stride, padding) in enumerate(stored["steps"].tolist())
        ]
