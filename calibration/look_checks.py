"""Whether the taught looks agree with each other and can be told apart."""

from collections.abc import Sequence

import numpy as np

from calibration.advice import Advice
from calibration.layout import split_tile
from calibration.matching import Match, Matcher
from calibration.photos import Array
from calibration.profile import LOOK_SIDE, Look
from calibration.view import softened, upright

_SAME = 0.035  # the cost below which two looks pass for one


def check_looks(
    looks: Sequence[Look], squares: Sequence[str], tile_side: float, board: Array
) -> tuple[list[Look], list[Advice]]:
    """The looks worth keeping, and advice. `squares` says where each was cut."""
    matcher = Matcher(looks, tile_side, board)
    twins = [
        [match for match in _matches(matcher, looks[index], index) if match.cost < _SAME] for index in range(len(looks))
    ]
    outvoted = {index: other for index, own in enumerate(twins) if (other := _outvoted_by(looks, index, own))}
    advice: dict[object, Advice] = {}
    for index, (look, square) in enumerate(zip(looks, squares, strict=True)):
        if index in outvoted:
            advice[index] = Advice("mislabelled", {"square": square, "tile": look.tile, "other": outvoted[index]})
            continue
        if look.facing and index in matcher.plain_looks:
            advice.setdefault(look.label, Advice("facings-alike", {"label": look.label, "square": square}))
        for twin in (twin for twin in twins[index] if twin.tile != look.tile and twin.look not in outvoted):
            other, _ = split_tile(twin.tile)
            if other == look.label:
                advice.setdefault(other, Advice("facings-alike", {"label": other, "square": square}))
            else:
                values = {"label": look.label, "other": other, "square": square, "other_square": squares[twin.look]}
                advice.setdefault(frozenset((look.label, other)), Advice("labels-alike", values))
    return [look for index, look in enumerate(looks) if index not in outvoted], list(advice.values())


def _matches(matcher: Matcher, look: Look, index: int) -> list[Match]:
    soft, middle = softened(look.picture), np.full((1, 2), (LOOK_SIDE - 1) / 2)
    if index in matcher.plain_looks:
        return matcher.rank_plain(soft, upright(middle)[0]) or []
    matches = matcher.rank(soft, middle)[0]
    disputed = any(match.cost < _SAME and match.tile != look.tile for match in matches)
    return matcher.rank_all(soft, upright(middle)[0]) if disputed else matches


def _outvoted_by(looks: Sequence[Look], index: int, twins: list[Match]) -> str | None:
    """What two or more other looks take this one for, if none supports its label and the label has other looks."""
    look = looks[index]
    votes = [tile for tile, _ in {(twin.tile, twin.look) for twin in twins if twin.look != index}]
    if len(set(votes)) == 1 and len(votes) > 1 and votes[0] != look.tile:
        return votes[0] if sum(other.label == look.label for other in looks) > 1 else None
    return None
