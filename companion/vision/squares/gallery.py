"""The taught looks at every way round that they may lie, and how far a face is from each.

A *distance* is 0 for the same picture and about 1 for an unrelated one. The network gives a quick one. The careful one
first lays the look over the face; then half of it comes from the network, and half from the pixels.
"""

from collections.abc import Sequence

import numpy as np

from companion.photos import Array
from companion.vision.board.top_view import upright
from companion.vision.profile import FACINGS, LOOK_SIDE, Look
from companion.vision.squares.alignment import align
from companion.vision.squares.likeness import cut_faces, describe, distance

_WAYS = 16  # ways round that a look with no facing is tried; the network forgives half of the step between them
# Distances added when such a look is turned by quarters, or between them: an N is likelier than a Z on its side.
_QUARTER_TURNED, _OBLIQUE = 0.04, 0.1
_SHORTLIST = 6  # rows, at most, that are compared with care; no more than two are of one tile
_IN_REACH = 0.4  # the most by which care can close a gap in the quick distance


class Gallery:
    """The taught looks, ready to compare. Its arrays have a row for each look at each way round."""

    def __init__(self, looks: Sequence[Look], tile_side: float) -> None:
        self._side, middle = tile_side, upright([(LOOK_SIDE - 1) / 2] * 2)
        ways = [np.arange(0, _WAYS, _WAYS // 4 if look.facing else 1) for look in looks]
        poses = [middle - np.outer(own, (0, 0, 2 * np.pi / _WAYS, 0)) for own in ways]
        self._faces = np.concatenate(
            [cut_faces(it.picture, own, tile_side) for it, own in zip(looks, poses, strict=True)]
        )
        self.vectors, self.looks = describe(self._faces), np.repeat(np.arange(len(looks)), [len(own) for own in ways])
        quarters, oblique = np.divmod(np.concatenate(ways), _WAYS // 4)
        self.tiles = [_turned(looks[look], turns) for look, turns in zip(self.looks.tolist(), quarters, strict=True)]
        self.as_taught = quarters + oblique == 0
        unfaced = np.array([look.facing is None for look in looks])[self.looks]
        self._handicaps = np.select([oblique > 0, unfaced & (quarters > 0)], [_OBLIQUE, _QUARTER_TURNED])
        labels = np.array([look.label for look in looks])
        apart = np.where(labels[:, None] == labels[self.looks], np.inf, self.quick(self.vectors[self.as_taught]))
        self.spacing = apart.min(axis=1)[self.looks]  # the distance to the nearest look of another label

    def quick(self, vectors: Array) -> Array:
        """The network's distance from each described face to each row."""
        return np.asarray(distance(vectors @ self.vectors.T) + self._handicaps)

    def careful(self, top_view: Array, poses: Array, quick: Array) -> Array:
        """The distance, after aligning, from the face at each pose to each row; infinity for rows that are far off."""
        pairs = [(face, row) for face, own in enumerate(quick) for row in self._shortlist(own)]
        distances = np.full_like(quick, np.inf)
        if pairs:
            faces, rows = np.array(pairs).T
            aligned, prints = align(top_view, poses[faces], self._faces[rows], self._side)
            again = distance((describe(cut_faces(top_view, aligned, self._side)) * self.vectors[rows]).sum(axis=1))
            handicaps = self._handicaps[rows]
            distances[faces, rows] = np.minimum(again, quick[faces, rows] - handicaps) / 2 + prints + handicaps
        return distances

    def _shortlist(self, quick: Array) -> list[int]:
        rows: list[int] = []
        near = np.flatnonzero(quick < quick.min() + _IN_REACH)
        for row in near[quick[near].argsort()].tolist():
            if len(rows) < _SHORTLIST and sum(self.tiles[other] == self.tiles[row] for other in rows) < 2:
                rows.append(row)
        return rows


def _turned(look: Look, turns: int) -> str:
    return f"{look.label} {FACINGS[(FACINGS.index(look.facing) + turns) % 4]}" if look.facing else look.label
