"""The quick first pass of matching: which looks, turned which way and lying where, deserve a close comparison."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.outline import REACH
from calibration.photos import Array
from calibration.view import cut_patches, reduced, upright

_SKEWS = np.radians([-14, 0, 14])
_LONGEST = 8
_TRAILING = 0.2  # a look whose score is so far behind the best is no rival
_PATTERNS = 40
_TWIN = 0.985


class Shortlister:
    """Correlates at half size, in grey. `tiles` and `handicaps` have a row for each look and a column for each turn."""

    def __init__(self, pictures: Sequence[Array], side: int, tiles: Array, handicaps: Array) -> None:
        angles = (np.arange(4)[:, None] * np.pi / 2 + _SKEWS).ravel()
        poses = upright((np.array(pictures[0].shape) - 1) / 2) + np.outer(-angles, (0, 0, 1, 0))
        templates = np.array([_halved(picture, poses, side) for picture in pictures]).reshape(-1, side * side // 4)
        templates -= templates.mean(axis=1, keepdims=True)
        templates /= np.linalg.norm(templates, axis=1, keepdims=True)
        self._looks = _distinct(templates.reshape(len(pictures), 4, len(_SKEWS), -1)[:, :, 1], tiles)
        templates = templates.reshape(len(pictures), -1)[self._looks].reshape(-1, side * side // 4)
        self._side, self._tiles = side, np.unique(tiles[self._looks].ravel(), return_inverse=True)[1]
        self._handicaps = handicaps[self._looks].reshape(-1, 1) + 0.04 * np.abs(_SKEWS)
        # A few principal patterns hold nearly all of the templates, which makes the search several times cheaper.
        self._patterns = np.linalg.eigh(templates.T @ templates)[1][:, -_PATTERNS:].copy()
        self._templates = np.asfortranarray(templates @ self._patterns)

    def pick(self, grey: Array, centres: Array) -> tuple[Array, Array, Array]:
        """A few looks for each centre: which centre each is for, the look, and its rough pose."""
        mixes = self._mixes(grey, centres)
        best = np.array([cv2.reduce(mix @ self._templates.T, 0, cv2.REDUCE_MAX) for mix in mixes])
        best = best.reshape(len(centres), -1, len(_SKEWS)) - self._handicaps
        owners, chosen = self._leaders(best.max(axis=2))
        skews = best[owners, chosen].argmax(axis=1)
        fits = mixes[owners] @ self._templates[chosen * len(_SKEWS) + skews, :, None]
        row, column = np.divmod(fits[..., 0].argmax(axis=1), REACH + 1)
        poses = upright(centres[owners] + 2 * np.column_stack([column, row]) - REACH)
        poses[:, 2] = chosen % 4 * np.pi / 2 + _SKEWS[skews]
        return owners, self._looks[chosen // 4], poses

    def _mixes(self, grey: Array, centres: Array) -> Array:
        """For each centre and each place within reach of it, how much of every pattern is there."""
        side = self._side // 2
        patches = _halved(grey, upright(centres), self._side + 2 * REACH) - 128
        windows = sliding_window_view(patches, (side, side), axis=(1, 2)).reshape(-1, side * side)
        tall, box, reach = patches.reshape(-1, patches.shape[2]), (side, side), slice(REACH + 1)
        mean, square = (
            cv2.blur(it, box, anchor=(0, 0)).reshape(patches.shape)[:, reach, reach] for it in (tall, tall**2)
        )
        mixes = windows @ self._patterns
        mixes /= side * np.sqrt(np.maximum(square - mean**2, 0) + 1).reshape(-1, 1)
        return np.asarray(mixes.reshape(len(centres), (REACH + 1) ** 2, -1))

    def _leaders(self, scores: Array) -> tuple[Array, Array]:
        ranked = np.argsort(-scores, axis=1)[:, : 4 * _LONGEST]
        tiles, scores = self._tiles[ranked], np.take_along_axis(scores, ranked, axis=1)
        # A label's looks are often alike; its fourth and later ones make room for its rivals.
        repeats = np.tril(tiles[:, :, None] == tiles[:, None], -1).sum(axis=2)
        wanted = (repeats < 3) & (scores > scores[:, :1] - _TRAILING)
        owners, places = np.nonzero(wanted & (wanted.cumsum(axis=1) <= _LONGEST))
        return owners, ranked[owners, places]


def _distinct(templates: Array, tiles: Array) -> Array:
    """The looks that do not merely repeat a later one of the same tile."""
    kept: list[int] = []
    for look in reversed(range(len(templates))):
        twins = (templates[kept] @ templates[look, 0] > _TWIN) & (tiles[kept] == tiles[look, 0])
        if not twins.any():
            kept.append(look)
    return np.array(kept)


def _halved(grey: Array, poses: Array, side: int) -> Array:
    tall = cut_patches(grey, poses, side + 4).reshape(-1, side + 4).astype(np.float32)
    return reduced(cv2.blur(tall, (3, 3)), 1).reshape(len(poses), side // 2 + 2, -1)[:, 1:-1, 1:-1]
