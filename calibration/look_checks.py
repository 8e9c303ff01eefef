"""Whether the taught looks agree with each other, and can be told apart."""

from collections.abc import Sequence

import numpy as np

from calibration.advice import Advice
from companion.reading import CHARACTER_LABELS
from companion.vision.profile import Look, split_tile
from companion.vision.squares.gallery import Gallery

_SAME, _AKIN = 0.1, 0.3  # the distances within which two looks pass for one, and may be one in other light
_WORTH_CARE, _MOST_COMPARED = 0.4, 6  # the quick distance within which looks are compared with care, and how many

Twin = tuple[int, str]  # a look, and the tile that it is when turned to match


def check_looks(looks: Sequence[Look], squares: Sequence[str], tile_side: float) -> tuple[list[int], list[Advice]]:
    """Which looks are worth keeping, and advice. `squares` says where each was cut."""
    gallery = Gallery(looks, tile_side)
    twins: list[list[Twin]] = []
    outvoted: dict[int, str] = {}
    for index, quick in enumerate(gallery.quick(gallery.vectors[gallery.as_taught])):
        nearest = dict.fromkeys(gallery.looks[row] for row in quick.argsort() if quick[row] < _WORTH_CARE)
        distances = gallery.to_each(looks[index], quick, [*nearest][:_MOST_COMPARED])
        same, akin = (
            [(int(gallery.looks[row]), gallery.tiles[row]) for row in np.flatnonzero(distances < limit)]
            for limit in (_SAME, _AKIN)
        )
        twins.append(same)
        supported = any(twin != index and tile == looks[index].tile for twin, tile in akin)
        if not supported and (other := _outvoted_by(looks, index, same)):
            outvoted[index] = other
    advice: dict[object, Advice] = {}
    for index, (look, square) in enumerate(zip(looks, squares, strict=True)):
        if index in outvoted:
            advice[index] = Advice("mislabelled", {"square": square, "tile": look.tile, "other": outvoted[index]})
            continue
        for twin, tile in twins[index]:
            other, _ = split_tile(tile)
            if tile == look.tile or twin in outvoted:
                continue
            if other == look.label:
                advice.setdefault(other, Advice("facings-alike", {"label": other, "square": square}))
            else:
                values = {"label": look.label, "other": other, "square": square, "other_square": squares[twin]}
                advice.setdefault(frozenset((look.label, other)), Advice("labels-alike", values))
    for label in CHARACTER_LABELS:
        own = [index for index, look in enumerate(looks) if look.label == label and index not in outvoted]
        if len(own) > 1 and set(own) <= {twin for twin, _ in twins[own[0]]}:
            values = {"label": label, "square": squares[own[0]], "other_square": squares[own[1]]}
            advice[label, "side"] = Advice("one-side", values)
    return [index for index in range(len(looks)) if index not in outvoted], list(advice.values())


def _outvoted_by(looks: Sequence[Look], index: int, twins: list[Twin]) -> str | None:
    """The other tile that two or more looks take this one for, or None. A label's only look is never outvoted."""
    look, votes = looks[index], [tile for twin, tile in set(twins) if twin != index]
    if len(set(votes)) == 1 and len(votes) > 1 and votes[0] != look.tile:
        return votes[0] if sum(other.label == look.label for other in looks) > 1 else None
    return None
