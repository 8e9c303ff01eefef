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
from companion.vision.squares.occupancy import BARE, COVERED, PIECE, PLAINLY_BARE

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
_CAUTION = 2  # the quick distances are trusted if the answer would stand with the best one this many times as far


class Recognition(NamedTuple):
    tiles: tuple[str, ...]  # that could lie there, likeliest first, with EMPTY for the bare square
    sure: bool
    nearest: str = EMPTY  # of the taught tiles, however far
    distance: float = np.inf  # from it, with no learnt glare taken off, since it stands for how poor the picture is
    strained: bool = False  # as it was seen, the face is far from every look


class Matcher:
    def __init__(self, looks: Sequence[Look], tile_side: float) -> None:
        self.gallery, self._side = Gallery([look for look in looks if look.label], tile_side), tile_side
        self._reaches = np.clip(_REACH * self.gallery.spacing, _LEAST_REACH, _FURTHEST)

    def judge(
        self,
        top_view: Array,
        bare: Array,
        poses: Array,
        odds: Array,
        others: Sequence[float] = (),
        glares: Array | None = None,
    ) -> list[Recognition]:
        """Recognise what lies at each pose, given its odds.

        `others` are the distances of tiles read before, and `glares` what has been learnt of each place.
        """
        recognitions = [Recognition((EMPTY,), sure=True)] * len(poses)
        wanted = np.flatnonzero(odds[:, BARE] < PLAINLY_BARE)
        poses, odds = poses[wanted], odds[wanted]
        faces = describe(cut_faces(top_view, poses, self._side))
        quickest, distances = self._distances(top_view, poses, faces)
        strained, as_seen = quickest > _LEAST_REACH, distances.min(axis=1)
        # The glare was measured on tiles, so it holds only for them. The lamp may have moved, so both ways are tried.
        if glares is not None and (shiny := matters(glares[wanted]) & (odds.argmax(axis=1) == PIECE)).any():
            patches = np.vstack(
                [*cleared(cut_patches(top_view, poses[shiny], LOOK_SIDE), glares[wanted][shiny], self._side * SCALE)]
            )
            middles = LOOK_MIDDLE + np.outer(range(shiny.sum()), (0, LOOK_SIDE, 0, 0))
            quick, careful = self._distances(patches, middles, describe(cut_faces(patches, middles, self._side)))
            quickest[shiny], distances[shiny] = (
                np.minimum(quickest[shiny], quick),
                np.minimum(distances[shiny], careful),
            )
        # Where the odds leave it a chance, the bare square is described too, as one more look.
        possible, to_bare = odds[:, BARE] > -_ODDS * _FURTHEST, np.full(len(poses), np.inf)
        squares = describe(cut_faces(bare, poses[possible], self._side))
        to_bare[possible] = distance((faces[possible] * squares).sum(axis=1))
        # Measure the picture's quality by the better matches, padded with three zeros, so unknown pieces do not count.
        ranked = sorted([0.0] * 3 + [*others, *as_seen])
        slack = _SPREAD * min(ranked[len(ranked) // 3], _POOREST)
        for index, far, seen, *signs in zip(wanted, strained, as_seen, distances, quickest, to_bare, odds, strict=True):
            recognitions[index] = self._recognition(slack, *signs)._replace(distance=float(seen), strained=bool(far))
        return recognitions

    def _distances(self, picture: Array, poses: Array, faces: Array) -> tuple[Array, Array]:
        """Each described face's least quick distance, and its distance to each row, with care if the call is close."""
        distances = self.gallery.quick(faces)
        quickest, close = distances.min(axis=1), np.array([not self._is_plain(own) for own in distances], bool)
        favourites = np.flatnonzero(close), distances[close].argmin(axis=1)
        distances[close] = self.gallery.careful(picture, poses[close], distances[close])
        # To overrule the network's favourite outright, the pixels must do so by a wide lead. If not, it stays a rival.
        best, own = distances[close].min(axis=1), distances[favourites]
        distances[favourites] = np.where(own < _OVERRULING * best, np.minimum(own, _LEAD * best), own)
        return quickest, distances

    def _is_plain(self, quick: Array) -> bool:
        worst = _CAUTION * quick.min()
        return bool(worst < self._reaches[quick.argmin()]) and len(self._contenders(quick, worst)) == 1

    def _contenders(self, distances: Array, best: float) -> tuple[str, ...]:
        rows = np.flatnonzero(distances <= _LEAD * best + _LEAST_LEAD)
        return tuple(dict.fromkeys(self.gallery.tiles[row] for row in rows[distances[rows].argsort()]))

    def _recognition(self, slack: float, distances: Array, quick: float, to_bare: float, odds: Array) -> Recognition:
        best = float(distances.min())
        tiles = self._contenders(distances, best)
        gain = _ODDS * (self._reaches[distances.argmin()] + slack - best) + _DOUBT
        # The bare square has only a quick distance, so it is set against the look's quick one.
        taught = odds[PIECE] + gain
        empty = odds[BARE] + max(gain + _ODDS * (quick - to_bare), _ODDS * (_FURTHEST - to_bare), 0)
        other = np.logaddexp(odds[PIECE], odds[COVERED])
        least = max(taught, empty, other) - _DOUBT
        answers = sorted(((taught, tiles), (empty, (EMPTY,))), reverse=True)
        possible = tuple(name for score, names in answers if score > least for name in names)
        return Recognition(possible, bool(len(possible) == 1 and other <= least), tiles[0])
