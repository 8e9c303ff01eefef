"""Decides what lies on a square: a taught tile, nothing, an unknown piece or a cover such as a hand.

Each starts from the occupancy's log odds, and a look or the bare square gains by being near to the face. What counts as
near comes from the owner's table: how far apart the looks are, and how far the other tiles are from theirs just now.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.photos import Array
from companion.vision.board.top_view import SCALE, cut_patches
from companion.vision.profile import LOOK_MIDDLE, LOOK_SIDE, Look
from companion.vision.squares.gallery import Gallery
from companion.vision.squares.glare import cleared, matters
from companion.vision.squares.likeness import ALIKE, SHARPNESS, cut_faces, describe, distance
from companion.vision.squares.occupancy import BARE, COVERED, PIECE, PLAINLY

EMPTY = ""
_DOUBT = 1.0  # log odds by which an answer must beat the other kinds of answer
_ODDS = SHARPNESS / 2  # log odds for each unit of distance
_FURTHEST = float(distance(np.array(ALIKE)))  # beyond this, training takes two faces for different kinds
# A look reaches this share of the way to the next label, but always as far as a change of light can take a face.
_REACH, _LEAST_REACH = 0.6, 0.2
# A poor picture puts every face further off, and the worst twice as far again as the usual. No room adds more.
_SPREAD, _POOREST = 2.0, 0.15
_LEAD, _LEAST_LEAD = 1.3, 0.02  # a rival tile must be so many times as far, and this much more
_OVERRULING = 2  # times as far
_UNMOVED = 1.5  # top-view pixels within which a tile lies where it lay
_CAUTION = 2  # the quick distances are trusted if the answer would stand with the best one this many times as far


class Recognition(NamedTuple):
    tiles: tuple[str, ...]  # that could lie there, likeliest first, with EMPTY for the bare square
    sure: bool
    nearest: str = EMPTY  # of the taught tiles, however far
    distance: float = np.inf  # from it, with no learnt glare taken off, since it stands for how poor the picture is
    strained: bool = False  # as it was seen, the face is far from every look
    place: Sequence[float] = (np.inf, np.inf)  # in top-view pixels

    def lay_at(self, place: Sequence[float]) -> bool:
        """Whether this was surely a tile, and just there."""
        way = max(abs(place[0] - self.place[0]), abs(place[1] - self.place[1]))
        return self.sure and self.tiles != (EMPTY,) and way < _UNMOVED


NO_TILE = Recognition((EMPTY,), sure=True)


class Matcher:
    def __init__(self, looks: Sequence[Look], tile_side: float) -> None:
        self.gallery, self._side = Gallery([look for look in looks if look.label], tile_side), tile_side
        self._reaches = np.clip(_REACH * self.gallery.spacing, _LEAST_REACH, _FURTHEST)
        self._kinds = np.unique(self.gallery.tiles, return_inverse=True)[1]  # a number for each row's tile

    def judge(
        self,
        top_view: Array,
        bare: Array,
        poses: Array,
        odds: Array,
        before: Sequence[Recognition],
        others: Sequence[float],
        glares: Array | None = None,
    ) -> list[Recognition]:
        """Recognise what lies at each pose, given its odds and what was recognised there `before`.

        `others` are the distances of tiles read before, and `glares` what has been learnt of each place.
        """
        recognitions, places = [NO_TILE] * len(poses), poses[:, :2].tolist()
        wanted = np.flatnonzero(odds[:, BARE] < PLAINLY)
        if not len(wanted):
            return recognitions
        faces = describe(cut_faces(top_view, poses[wanted], self._side))
        quick, poses, odds = self.gallery.quick(faces), poses[wanted], odds[wanted]
        best, to_bare = quick.min(axis=1), self._to_bare(bare, poses, odds, faces, quick)
        # Care is costly, and in a poor picture most faces would get it. Two kinds can do without: a tile that has not
        # moved and is still the only favourite, and a square that would be called bare whatever care found.
        alone = self._is_unrivalled(quick, best) & (odds[:, PIECE] > PLAINLY)
        for index, row, far in zip(*(it[alone].tolist() for it in (wanted, quick.argmin(axis=1), best)), strict=True):
            if (old := before[index]).lay_at(places[index]) and old.tiles[0] == self.gallery.tiles[row]:
                recognitions[index] = old._replace(distance=far, strained=far > _LEAST_REACH, place=places[index])
        over_tiles = odds[:, BARE] - odds[:, PIECE] + _ODDS * (best - to_bare)
        over_others = odds[:, BARE] - _other(odds) + _ODDS * np.maximum(_FURTHEST - to_bare, 0)
        new = (np.minimum(over_tiles, over_others) <= _DOUBT) & [recognitions[it] is NO_TILE for it in wanted.tolist()]
        if new.any():
            wanted, known = wanted[new], [*others, *(it.distance for it in recognitions if it is not NO_TILE)]
            glares = None if glares is None else glares[wanted]
            found = self._afresh(top_view, poses[new], odds[new], quick[new], to_bare[new], known, glares)
            for index, now in zip(wanted.tolist(), found, strict=True):
                recognitions[index] = before[index] if _still_shows(before[index], now) else now
        return recognitions

    def _to_bare(self, bare: Array, poses: Array, odds: Array, faces: Array, quick: Array) -> Array:
        """The bare square is one more look. This gives its quick distance, or infinity where it has no chance."""
        best = quick.min(axis=1)
        # Even if it were just like the face, it would gain only so much on a tile that matches.
        most = np.clip(_FURTHEST + best - self._reaches[quick.argmin(axis=1)], best + _DOUBT / _ODDS, _FURTHEST)
        possible = odds[:, BARE] > -_ODDS * most
        to_bare = np.full(len(poses), np.inf)
        if possible.any():
            squares = describe(cut_faces(bare, poses[possible], self._side))
            to_bare[possible] = distance((faces[possible] * squares).sum(axis=1))
        return to_bare

    def _afresh(
        self,
        top_view: Array,
        poses: Array,
        odds: Array,
        quick: Array,
        to_bare: Array,
        others: Sequence[float],
        glares: Array | None,
    ) -> list[Recognition]:
        quickest, distances = quick.min(axis=1), self._distances(top_view, poses, quick)
        strained, as_seen = quickest > _LEAST_REACH, distances.min(axis=1)
        # The glare was measured on tiles, so it holds only for them. The lamp may have moved, so both ways are tried.
        if glares is not None and (shiny := matters(glares) & (odds.argmax(axis=1) == PIECE)).any():
            patches = np.vstack(
                [*cleared(cut_patches(top_view, poses[shiny], LOOK_SIDE), glares[shiny], self._side * SCALE)]
            )
            middles = LOOK_MIDDLE + np.outer(range(shiny.sum()), (0, LOOK_SIDE, 0, 0))
            quick = self.gallery.quick(describe(cut_faces(patches, middles, self._side)))
            quickest[shiny] = np.minimum(quickest[shiny], quick.min(axis=1))
            distances[shiny] = np.minimum(distances[shiny], self._distances(patches, middles, quick))
        # Measure the picture's quality by the better matches, padded with three zeros, so unknown pieces do not count.
        ranked = sorted([0.0] * 3 + [*others, *as_seen.tolist()])
        slack = _SPREAD * min(ranked[len(ranked) // 3], _POOREST)
        best, nearest = distances.min(axis=1), distances.argmin(axis=1)
        gain = _ODDS * (self._reaches[nearest] + slack - best) + _DOUBT
        # The bare square has only a quick distance, so it is set against the look's quick one.
        empty = odds[:, BARE] + (np.maximum(gain + _ODDS * quickest, _ODDS * _FURTHEST) - _ODDS * to_bare).clip(0)
        alone = self._is_unrivalled(distances, best)
        tiles = [
            (self.gallery.tiles[row],) if alone[face] else self._contenders(distances[face])
            for face, row in enumerate(nearest.tolist())
        ]
        facts = (it.tolist() for it in (odds[:, PIECE] + gain, empty, _other(odds), as_seen, strained, poses[:, :2]))
        return [_recognition(*each) for each in zip(tiles, *facts, strict=True)]

    def _distances(self, picture: Array, poses: Array, quick: Array) -> Array:
        """Each face's distance to each row: the quick one, or the careful one if the call is close."""
        distances, worst = quick.copy(), _CAUTION * quick.min(axis=1)
        close = (worst >= self._reaches[quick.argmin(axis=1)]) | ~self._is_unrivalled(quick, worst)
        if close.any():
            favourites = np.flatnonzero(close), quick[close].argmin(axis=1)
            distances[close] = self.gallery.careful(picture, poses[close], quick[close])
            # To overrule the network's favourite outright, the pixels must lead widely. If not, it stays a rival.
            best, own = distances[close].min(axis=1), distances[favourites]
            distances[favourites] = np.where(own < _OVERRULING * best, np.minimum(own, _LEAD * best), own)
        return distances

    def _is_unrivalled(self, distances: Array, best: Array) -> Array:
        """For each face, whether no other tile would contend with the nearest, if that were at this distance."""
        is_own = self._kinds == self._kinds[distances.argmin(axis=1), None]
        return np.asarray(np.where(is_own, np.inf, distances).min(axis=1) > _LEAD * best + _LEAST_LEAD)

    def _contenders(self, distances: Array) -> tuple[str, ...]:
        rows = np.flatnonzero(distances <= _LEAD * distances.min() + _LEAST_LEAD)
        return tuple(dict.fromkeys(self.gallery.tiles[row] for row in rows[distances[rows].argsort()]))


def _other(odds: Array) -> Array:
    """The log odds of an unknown piece or a cover."""
    return np.asarray(np.logaddexp(odds[:, PIECE], odds[:, COVERED]))


def _recognition(
    tiles: tuple[str, ...], taught: float, empty: float, other: float, far: float, strained: bool, place: list[float]
) -> Recognition:
    """From the log odds of the nearest tiles, of the bare square and of anything else."""
    least = max(taught, empty, other) - _DOUBT
    answers = sorted(((taught, tiles), (empty, (EMPTY,))), reverse=True)
    possible = tuple(name for score, names in answers if score > least for name in names)
    return Recognition(possible, len(possible) == 1 and other <= least, tiles[0], far, strained, place)


def _still_shows(old: Recognition, new: Recognition) -> bool:
    """Whether a tile that is now hard to read, as in glare, is still the best match and has not moved."""
    return not new.sure and old.lay_at(new.place) and old.tiles[0] in (new.nearest, *new.tiles)
