"""Sorts the tiles in some photos into groups that show one print, with nothing known of what they are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, zip_longest
from typing import NamedTuple

import numpy as np

from companion.photos import Array
from companion.vision.profile import LOOK_MIDDLE, Look
from companion.vision.squares.gallery import Gallery
from companion.vision.squares.likeness import cut_faces

_WORTH_CARE, _MOST_COMPARED = 0.5, 12  # the quick distance within which looks are compared with care, and how many
# Distances within which looks are always of one print, and beyond which they never are, whatever the counts would like.
_NEAREST, _FURTHEST = 0.1, 0.4
_CLEARLY = 0.03  # the distance by which a look must fit better when turned; a print may be nearly the same both ways


class Place(NamedTuple):
    photo: int
    square: str


class Group(NamedTuple):
    """The tiles that show one print."""

    face: Array  # of the most typical one
    turns: dict[Place, int]  # the quarter turns clockwise from that one to each

    @property
    def squares(self) -> list[str]:
        return list(dict.fromkeys(place.square for place in self.turns))


def group_looks(looks: dict[Place, Look], tile_side: float, sizes: Sequence[int]) -> list[Group]:
    """Group the looks by print. Of the ways to do so, take the one whose groups come nearest to these sizes."""
    places, distances = list(looks), _compare(list(looks.values()), tile_side)
    apart = distances.min(axis=2)

    def misfit(groups: list[list[int]]) -> int:
        pairs = zip_longest(sorted(map(len, groups), reverse=True), sorted(sizes, reverse=True), fillvalue=0)
        return sum(abs(size - wanted) for size, wanted in pairs)

    def group(members: list[int]) -> Group:
        typical = members[apart[np.ix_(members, members)].sum(axis=1).argmin()]
        turns = (distances[members, typical] - np.array([_CLEARLY, 0, 0, 0])).argmin(axis=1).tolist()
        face = cut_faces(looks[places[typical]].picture, LOOK_MIDDLE, tile_side)[0]
        return Group(face, {places[member]: own for member, own in zip(members, turns, strict=True)})

    return [group(members) for members in min(reversed(list(_groupings(apart))), key=misfit)]


def _compare(looks: Sequence[Look], tile_side: float) -> Array:
    """The distance from each look to each other, as [look, other, the other's quarter turns clockwise]."""
    gallery = Gallery([replace(look, facing="N") for look in looks], tile_side)
    distances = gallery.quick(gallery.vectors[gallery.as_taught])
    for look, quick in zip(looks, distances, strict=True):
        nearest = quick.reshape(-1, 4).min(axis=1)
        others = [other for other in nearest.argsort()[:_MOST_COMPARED] if nearest[other] < _WORTH_CARE]
        careful = gallery.to_each(look, quick, others)
        quick[careful < np.inf] = careful[careful < np.inf]
    distances = distances.reshape(len(looks), len(looks), 4)
    return np.asarray((distances + distances.swapaxes(0, 1)[..., [0, 3, 2, 1]]) / 2)


def _groupings(apart: Array) -> Iterator[list[list[int]]]:
    """Yield ever fewer groups, each time joining the two that are nearest on average."""
    groups = [[look] for look in range(len(apart))]
    while len(groups) > 1:
        shares = np.array([np.isin(np.arange(len(apart)), group) / len(group) for group in groups])
        means = (shares @ apart @ shares.T).tolist()
        distance, first, second = min((means[a][b], a, b) for a, b in combinations(range(len(groups)), 2))
        if distance > _FURTHEST:
            break
        if distance > _NEAREST:
            yield groups
        others = [group for index, group in enumerate(groups) if index not in (first, second)]
        groups = [*others, groups[first] + groups[second]]
    yield groups
