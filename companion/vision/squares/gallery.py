"""The taught looks at every way round that they may lie, and how far a face is from each.

A *distance* is 0 for the same picture and about 1 for an unrelated one. The network gives a quick one. The careful one
first lays the look over the face; then half of it comes from the network, and half from the pixels.
It is taken again with any glare fitted and taken off, and the less of the two counts.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from companion.photos import Array
from companion.vision.profile import FACINGS, LOOK_MIDDLE, Look
from companion.vision.squares.alignment import align, print_distances, unit_prints
from companion.vision.squares.glare import FAINT, cleared, measure_glare, without_glare
from companion.vision.squares.likeness import FACE, SPAN, cut_faces, describe, distance

_WAYS = 16  # ways round that a look with no facing is tried; the network forgives half of the step between them
# Distances added when such a look is turned by quarters, or between them: an N is likelier than a Z on its side.
_QUARTER_TURNED, _OBLIQUE = 0.04, 0.1
_SHORTLIST = 6  # rows, at most, that are compared with care; no more than two are of one tile
_IN_REACH = 0.4  # the most by which care can close a gap in the quick distance
_STRANGE = 0.5  # the quick distance beyond which its order of the rows says little
# Distances added when a face fits only with glare taken off: for any look, and more for one with no print. Glare shows
# by how it fades a print; without one, a dark tile in glare is just like a pale tile.
_GLARE, _PLAIN_GLARE = 0.02, 0.3
_STRONG, _TINTED = 0.15, 0.2  # a veil whose own colour matters, and the distance added for allowing it one
_BATCH = 24  # faces that are worked on at a time, which keeps the memory small
_MOST_TRIED = 32  # rows of its own tile that a named face is laid over; in glare the quick distance ranks them badly


class Gallery:
    """The taught looks, ready to compare. Its arrays have a row for each look at each way round."""

    def __init__(self, looks: Sequence[Look], tile_side: float) -> None:
        self._side = tile_side
        ways = [np.arange(0, _WAYS, _WAYS // 4 if look.facing else 1) for look in looks]
        poses = [LOOK_MIDDLE - np.outer(own, (0, 0, 2 * np.pi / _WAYS, 0)) for own in ways]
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

    @cached_property
    def _prints(self) -> Array:
        return np.vstack([unit_prints(self._faces[at : at + _BATCH]) for at in range(0, len(self._faces), _BATCH)])

    def quick(self, vectors: Array) -> Array:
        """The network's distance from each described face to each row."""
        return np.asarray(distance(vectors @ self.vectors.T) + self._handicaps)

    def careful(self, top_view: Array, poses: Array, quick: Array) -> Array:
        """The distance, after aligning, from the face at each pose to each row; infinity for rows that are far off."""
        pairs = {(face, row) for face, own in enumerate(quick) for row in self._shortlist(own)}
        # Glare can make a face strange to the network, but leaves the shape of its print.
        if len(strange := np.flatnonzero(quick.min(axis=1, initial=np.inf) > _STRANGE)):
            unlike = 1 - unit_prints(cut_faces(top_view, poses[strange], self._side)) @ self._prints.T
            unlike[quick[strange] == np.inf] = np.inf
            pairs |= {
                (face, row) for face, own in zip(strange.tolist(), unlike, strict=True) for row in self._shortlist(own)
            }
        distances = np.full_like(quick, np.inf)
        ordered = np.array(sorted(pairs))
        for start in range(0, len(ordered), _BATCH):
            faces, rows = ordered[start : start + _BATCH].T
            looks, handicaps = self._faces[rows], self._handicaps[rows]
            seen = cut_faces(top_view, align(top_view, poses[faces], looks, self._side), self._side)
            found = self._between(seen, rows, quick[faces, rows] - handicaps)
            unveiled, veils = without_glare(seen, looks)
            costs = _GLARE + _PLAIN_GLARE * (1 - (unit_prints(looks) ** 2).sum(axis=1))
            if (worth := (np.abs(veils) > FAINT) & (costs < found)).any():
                found[worth] = np.minimum(found[worth], self._between(unveiled[worth], rows[worth]) + costs[worth])
            if (worth := (veils > _STRONG) & (found > _STRANGE)).any():
                unveiled, _ = without_glare(seen[worth], looks[worth], tinted=True)
                found[worth] = np.minimum(found[worth], self._between(unveiled, rows[worth]) + costs[worth] + _TINTED)
            distances[faces, rows] = found + handicaps
        return distances

    def to_look(self, look: Look) -> Array:
        """The careful distance from one look to each row."""
        quick = self.quick(describe(cut_faces(look.picture, LOOK_MIDDLE, self._side)))
        return np.asarray(self.careful(look.picture, LOOK_MIDDLE, quick)[0])

    def to_each(self, look: Look, quick: Array, others: Sequence[int]) -> Array:
        """The careful distance from one look to the rows of these others, given its quick one to every row.

        They are taken one at a time, or a tile that is the same every way round would crowd the rest off the shortlist.
        """
        each = np.array([np.where(self.looks == other, quick, np.inf) for other in others])
        return np.asarray(self.careful(look.picture, LOOK_MIDDLE.repeat(len(each), axis=0), each).min(axis=0))

    def explain(self, look: Look) -> tuple[float, Array]:
        """The glare that best turns a row of the look's own tile into it, and the distance that is then left."""
        quick = self.quick(describe(cut_faces(look.picture, LOOK_MIDDLE, self._side)))[0]
        rows = np.array([row for row in quick.argsort() if self.tiles[row] == look.tile][:_MOST_TRIED])
        poses = align(look.picture, LOOK_MIDDLE.repeat(len(rows), axis=0), self._faces[rows], self._side)
        seen = cut_faces(look.picture, poses, self._side)
        best = [print_distances(seen, self._faces[rows]).argmin()]
        glare = measure_glare(seen[best[0]], self._faces[rows[best[0]]])
        return float(self._between(cleared(seen[best], glare[None], FACE / SPAN), rows[best])[0]), glare

    def _between(self, faces: Array, rows: Array, quick: Array | float = np.inf) -> Array:
        """The distance from each aligned face to its row: half from the network, and half from the pixels."""
        described = distance((describe(faces) * self.vectors[rows]).sum(axis=1))
        return np.asarray(np.minimum(described, quick) / 2 + print_distances(faces, self._faces[rows]))

    def _shortlist(self, quick: Array) -> list[int]:
        rows: list[int] = []
        near = np.flatnonzero(quick < quick.min() + _IN_REACH)
        for row in near[quick[near].argsort()].tolist():
            if len(rows) < _SHORTLIST and sum(self.tiles[other] == self.tiles[row] for other in rows) < 2:
                rows.append(row)
        return rows


def _turned(look: Look, turns: int) -> str:
    return f"{look.label} {FACINGS[(FACINGS.index(look.facing) + turns) % 4]}" if look.facing else look.label
