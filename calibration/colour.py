"""The overall colour of a patch, and whether it has any print."""

from functools import cache

import cv2
import numpy as np

from calibration.photos import Array

_PLAIN = 1.5  # grey levels of print that noise and grain can account for


def mean_colours(faces: Array) -> Array:
    pixels = faces.reshape(len(faces), -1, 3)
    return np.asarray(np.full(pixels.shape[1], 1 / pixels.shape[1], np.float32) @ pixels)


def tints_between(seen: Array, taught: Array) -> Array:
    """The distance between colours. Brightness counts for less than hue, since shade changes it."""
    apart = np.log((seen + 25) / (taught + 25))
    shade = apart.mean(axis=1, keepdims=True)
    return np.asarray(np.sqrt(np.square(apart - shade).sum(axis=1) + 0.3 * shade[:, 0] ** 2))


def greys(pictures: Array) -> Array:
    """One picture, or a stack of them, in grey."""
    return cv2.cvtColor(pictures.reshape(-1, pictures.shape[-2], 3), cv2.COLOR_BGR2GRAY).reshape(pictures.shape[:-1])


def unshaded(rows: Array, side: int, degree: int) -> Array:
    """Flattened square patches without the smooth light, a polynomial of this degree, that glare and shade add."""
    flat, basis = rows.reshape(-1, side * side), _smooth_basis(side, degree)
    return np.asarray((flat - (flat @ basis) @ basis.T).reshape(rows.shape))


def is_plain(faces: Array) -> Array:
    count, side = faces.shape[:2]
    smooth = cv2.blur(greys(faces).reshape(-1, side).astype(np.float32), (3, 3)).reshape(count, side, side)
    inner = smooth[:, 2:-2, 2:-2].reshape(count, -1)
    return np.asarray(unshaded(inner, side - 4, 2).std(axis=1) < _PLAIN + 0.004 * inner.mean(axis=1))


@cache
def _smooth_basis(side: int, degree: int) -> Array:
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-1, 1, side, dtype=np.float32)] * 2))
    terms = [x**across * y**down for across in range(degree + 1) for down in range(degree + 1 - across)]
    return np.asarray(np.linalg.qr(np.column_stack(terms))[0])
