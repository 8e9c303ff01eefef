"""Which edge is south: the way round that puts the layout's tiles where the teaching photo has them."""

from collections.abc import Collection

import cv2
import numpy as np

from companion.photos import Array, strongest
from companion.vision.board.top_view import TopViewFrame, cut_patches, upright

_CLEARLY = 0.15  # a lead in correlation


def best_order(top_view: Array, bare: Array, frame: TopViewFrame, listed: Collection[str]) -> tuple[list[int], bool]:
    """The order to take the corners in, and whether it clearly beats all others. The present order wins ties."""
    grid = frame.grid
    change = cut_patches(strongest(cv2.absdiff(top_view, bare)), upright(frame.centres), 16)
    seen = np.sqrt(change.mean(axis=(1, 2))).reshape(grid.files, grid.ranks)
    wanted = np.array([name in listed for name in grid.centres], float).reshape(seen.shape)
    corner_numbers = np.array([[0, 3], [1, 2]])  # indexed like `seen`, by file and rank
    fits = []
    for mirrored in (False, True):
        for turns in range(4):
            turned, corners = (np.rot90(table.T if mirrored else table, turns) for table in (seen, corner_numbers))
            if turned.shape == wanted.shape:
                order = [int(corners[place]) for place in ((0, 0), (1, 0), (1, 1), (0, 1))]
                fits.append((_correlation(turned, wanted), mirrored, order))
    best = max(fit for fit, _, _ in fits)
    good = [(mirrored, order) for fit, mirrored, order in fits if fit >= best - _CLEARLY]
    if best < 0.5:
        return fits[0][2], False
    return good[0][1], sum(mirrored == good[0][0] for mirrored, _ in good) == 1


def _correlation(first: Array, second: Array) -> float:
    first, second = first - first.mean(), second - second.mean()
    return float((first * second).sum() / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-9))
