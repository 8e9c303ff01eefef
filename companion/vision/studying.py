"""Turns tiles whose names play has confirmed into glare and looks.

Whatever light can explain is kept as the glare on that square, which helps every tile alike and so favours none. Only
what it cannot explain may become a look.
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from companion.photos import Array
from companion.vision.learnt import Learnt, unmeasured
from companion.vision.network import log_levels
from companion.vision.profile import LOOK_MIDDLE, Look, Profile
from companion.vision.squares.gallery import Gallery
from companion.vision.squares.likeness import RIM, cut_faces
from companion.vision.squares.survey import place_of

MOST_OF_A_LABEL = 3  # learnt looks; the oldest makes way
MOST_OF_A_FACE = 4  # throws of the die, likewise
# Distances: within the first two sightings are alike, and within the second a look explains a face. Learning one that
# is merely blurred or grainy would draw other tiles to it.
_GOOD, _SAME = 0.12, 0.3
_WAITING = 24  # sightings that wait for a second one
_FADED = 0.5  # the share of its label's contrast below which a face is burnt out, and could be any tile's


class Sighting(NamedTuple):
    """A tile as the camera saw it, with the name that the game gives it."""

    square: str
    look: Look
    unsure: bool  # a tile that was read needs no new look, however poor the picture


class Student:
    def __init__(self, profile: Profile) -> None:
        self._profile, self._waiting = profile, deque[Sighting](maxlen=_WAITING)

    def study(self, learnt: Learnt, gallery: Gallery, sightings: Iterable[Sighting]) -> Learnt:
        """What is known after these sightings. `gallery` has the profile's looks and the learnt ones."""
        glare = unmeasured(self._profile) if learnt.glare is None else learnt.glare.copy()
        looks = learnt.looks
        for sighting in sightings:
            square, look, unsure = sighting
            distance, measured = gallery.explain(look)
            if distance < _SAME:
                glare[place_of(square, self._profile.grid)] = measured
                continue
            is_new = all(it.label != look.label for it in looks if it not in learnt.looks)  # one at a time is enough
            if unsure and is_new and self._is_safe(look, gallery) and self._seen_twice(sighting):
                others, own = ([it for it in looks if (it.label == look.label) == same] for same in (False, True))
                looks = (*others, *[*own, look][-MOST_OF_A_LABEL:])
        return replace(learnt, glare=glare, looks=looks)

    def _is_safe(self, look: Look, gallery: Gallery) -> bool:
        """Whether the look could draw no other tile to itself."""
        taught = min(self._contrast(it) for it in self._profile.looks if it.label == look.label)
        rivals = gallery.to_look(look)[np.array(gallery.tiles) != look.tile]
        return self._contrast(look) > _FADED * taught and not (rivals < _SAME).any()

    def _seen_twice(self, new: Sighting) -> bool:
        """Whether the same tile looked so on another square too, which no stain, shadow or stray would."""
        earlier = [look for square, look, _ in self._waiting if look.label == new.look.label and square != new.square]
        self._waiting.append(new)
        if not earlier:
            return False
        gallery = Gallery(earlier, self._profile.tile_side)
        distances = gallery.to_look(new.look)
        return bool(distances.min() < _GOOD and gallery.tiles[distances.argmin()] == new.look.tile)

    def _contrast(self, look: Look) -> float:
        face = cut_faces(look.picture, LOOK_MIDDLE, self._profile.tile_side)[0, RIM:-RIM, RIM:-RIM]
        return float(log_levels(face).std(axis=(0, 1)).mean())


def with_throw(learnt: Learnt, face: int, picture: Array) -> Learnt:
    others, own = ([it for it in learnt.throws if (it[0] == face) == same] for same in (False, True))
    return replace(learnt, throws=(*others, *[*own, (face, picture)][-MOST_OF_A_FACE:]))
