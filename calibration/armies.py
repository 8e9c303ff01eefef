"""Checks each army's looks against the other's, as most sets print the same faces in two colours.

Labels such as `south-tank` and `north-tank` name an army and a kind. A set whose armies share no print gives no
evidence, for or against.
"""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from calibration.advice import Advice
from companion.photos import Array
from companion.reading import CHARACTER_LABELS
from companion.vision.profile import FACINGS, LOOK_MIDDLE, Look
from companion.vision.squares.likeness import FACE, cut_faces

_RIM, _SLIP = 5, 2  # pixels round a face that show the tile's edge, and by which two prints may be out of line
SAME_PRINT, LEAD = 0.6, 0.12  # correlations: of one print in two colours, and by which it beats any other
_REACH = np.abs(np.indices((FACE, FACE)) - (FACE - 1) / 2).max(axis=0) / FACE
_BORDER = (_REACH > 0.3) & (_REACH < 0.4)  # the pixels just inside a tile's edge, where its ground shows
_NEARER = 0.5  # a tile belongs to the other army if it is within this share of the distance to its own
_FEWEST = 6  # looks of an army; with fewer, a side of its tiles may have a colour to itself
_DISTINCT = 40  # levels between two colours that no uneven light explains


def compare_armies(looks: Sequence[Look], squares: Sequence[str], tile_side: float) -> list[Advice]:
    """Advise on the looks that seem turned, swapped or mislabelled."""
    faces = {
        index: np.rot90(cut_faces(look.picture, LOOK_MIDDLE, tile_side)[0], FACINGS.index(way))
        for index, look in enumerate(looks)
        if (way := look.facing) and look.label in CHARACTER_LABELS
    }
    army, kind = ({index: looks[index].label.split("-")[part] for index in faces} for part in (0, 1))
    if len(set(army.values())) < 2:
        return []
    wrong_colour = _in_wrong_colour(faces, army)
    advice = [Advice("other-army", {"square": squares[it], "label": looks[it].label}) for it in sorted(wrong_colour)]
    prints = {index: [_print(np.rot90(face, turns)) for turns in range(4)] for index, face in faces.items()}
    doubts = dict[tuple[int, int], Advice]()
    for index in sorted(faces.keys() - wrong_colour):
        fits = [
            (_fit(prints[index][0], turned), other, kind[other] == kind[index] and not turns)
            for other in faces.keys() - wrong_colour
            if army[other] != army[index]
            for turns, turned in enumerate(prints[other])
        ]
        agreeing = max((fit for fit, _, agrees in fits if agrees), default=0.0)
        against, twin = max(((fit, other) for fit, other, agrees in fits if not agrees), default=(0.0, index))
        if against > max(SAME_PRINT, agreeing + LEAD):
            first, second = sorted((index, twin))
            values = {"square": squares[first], "label": looks[first].label}
            values |= {"other_square": squares[second], "other": looks[second].label}
            doubt = Advice("turned", values) if kind[twin] == kind[index] else Advice("swapped", values)
            doubts[first, second] = doubt
    return [*advice, *doubts.values()]


def print_fits(face: Array, other: Array) -> list[float]:
    """How well the other face's print fits this one's, in any colours, after 0 to 3 quarter turns clockwise."""
    own = _print(face)
    return [_fit(own, _print(np.rot90(other, -turns))) for turns in range(4)]


def _in_wrong_colour(faces: dict[int, Array], army: dict[int, str]) -> set[int]:
    """The looks that have the other army's colour."""
    colours = {index: np.median(face[_BORDER], axis=0) for index, face in faces.items()}

    def distance(index: int, own: bool) -> float:
        """The colour distance to that army's second nearest look; the nearest may be the one it was swapped with."""
        others = [colours[other] for other in faces if other != index and (army[other] == army[index]) == own]
        return sorted(float(np.linalg.norm(colours[index] - it)) for it in others)[1]

    if min(Counter(army.values()).values()) < _FEWEST:
        return set()
    return {index for index in faces if distance(index, True) > max(_DISTINCT, distance(index, False) / _NEARER)}


def _print(face: Array) -> Array:
    """The direction and strength of the edge at each pixel: the same for light on dark as for dark on light."""
    soft = cv2.GaussianBlur(face.astype(np.float32), (0, 0), 0.7)
    right, down = cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1)
    edges = np.dstack([(right**2 - down**2).sum(axis=2), (2 * right * down).sum(axis=2)])
    return np.asarray(edges / np.sqrt(np.linalg.norm(edges, axis=2, keepdims=True) + 1))


def _fit(own: Array, other: Array) -> float:
    inner, outer = slice(_RIM, -_RIM), slice(_RIM - _SLIP, _SLIP - _RIM)
    return float(cv2.matchTemplate(other[outer, outer], own[inner, inner], cv2.TM_CCOEFF_NORMED).max())
