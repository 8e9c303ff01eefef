"""Cuts the looks out of the teaching photos, allowing for misplaced tiles and checking the looks against each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from calibration.advice import Advice, CalibrationFailed
from calibration.armies import compare_armies
from calibration.empty_table import check_empty_table, mended, pieces_on
from calibration.look_checks import check_looks
from companion.photos import Array
from companion.vision.board.grid import Grid
from companion.vision.profile import TILE_SIDES, Look
from companion.vision.squares.occupancy import BARE, PIECE, PLAINLY
from companion.vision.squares.survey import Survey, Surveyor, place_of
from companion.vision.teach import cut_look

Layout = Mapping[str, str]

_MOST_MISSING = 0.3  # the share of the listed tiles; with more, the layout belongs to another photo
_PLAINLY_PIECE = np.log(0.9)


@dataclass(frozen=True, eq=False)
class TaughtLooks:
    bare: Array
    looks: list[Look]
    layouts: list[dict[str, str]]  # as the tiles lay, which may be beside where they were listed
    tile_side: float
    advice: list[Advice]


def learn(top_views: Sequence[Array], layouts: Sequence[Layout], bare: Array, grid: Grid) -> TaughtLooks:
    """Learn the looks, or raise CalibrationFailed. The empty photo's faults are patched from the first top view."""
    surveys = [Surveyor(bare, grid).survey(top_view) for top_view in top_views]
    learnt = _learn(surveys, layouts, bare, grid)
    better = mended(bare, surveys[0].top_view, layouts[0], grid, learnt.looks, learnt.tile_side, learnt.advice)
    if better is None:
        return learnt
    return _learn([Surveyor(better, grid).survey(top_view) for top_view in top_views], layouts, better, grid)


def _learn(surveys: Sequence[Survey], layouts: Sequence[Layout], bare: Array, grid: Grid) -> TaughtLooks:
    missing = [_missing(survey, layout, grid) for survey, layout in zip(surveys, layouts, strict=True)]
    if (absent := sum(map(len, missing))) > _MOST_MISSING * (count := sum(map(len, layouts))):
        raise CalibrationFailed(Advice("layout-absent", {"listed": count, "absent": absent}))
    pieces = pieces_on(bare, grid) if absent else []
    looks, places, sides, as_laid, advice = [], [], [], [], []
    for survey, layout, gone in zip(surveys, layouts, missing, strict=True):
        beside, laid = _lying_beside(survey, layout, gone, grid), {}
        for listed, tile in layout.items():
            if listed in beside:
                advice.append(Advice("tile-beside", {"square": beside[listed], "listed": listed}))
            elif listed in gone:
                # A tile that lay there in the empty photo too makes no difference between the two.
                left = Advice("tile-left", {"square": listed})
                advice.append(left if listed in pieces else Advice("tile-missing", {"square": listed, "tile": tile}))
                continue
            laid[square := beside.get(listed, listed)] = tile
            looks.append(cut_look(survey, grid, square, tile))
            places.append(square)
            sides.append(survey.occupancy.sides[place_of(square, grid)])
        as_laid.append(laid)
    tile_side = float(np.clip(np.median(sides), *TILE_SIDES))
    kept, doubts = check_looks(looks, places, tile_side)
    looks, places = [looks[index] for index in kept], [places[index] for index in kept]
    advice = [it for it in check_empty_table(bare, grid, looks, tile_side) if it not in advice] + advice + doubts
    return TaughtLooks(bare, looks, as_laid, tile_side, advice + compare_armies(looks, places, tile_side))


def _missing(survey: Survey, layout: Layout, grid: Grid) -> list[str]:
    return [square for square in layout if survey.occupancy.odds[place_of(square, grid)][BARE] > PLAINLY]


def _lying_beside(survey: Survey, layout: Layout, missing: Sequence[str], grid: Grid) -> dict[str, str]:
    """For each missing tile, the unlisted neighbour that holds a piece, if one step explains more than any other."""
    odds = survey.occupancy.odds[..., PIECE]
    spare = {at: name for name, at in grid.centres.items() if odds[place_of(name, grid)] > _PLAINLY_PIECE}
    spare = {at: name for at, name in spare.items() if name not in layout}
    steps = [
        {name: spare[at] for name in missing if (at := tuple(np.add(grid.centres[name], step))) in spare}
        for step in product((-1, 0, 1), repeat=2)
    ]
    beside: dict[str, str] = {}
    for moves in steps:
        for listed, square in moves.items():
            rivals = (other for other in steps if other is not moves and (listed in other or square in other.values()))
            if all(len(other) < len(moves) for other in rivals):
                beside[listed] = square
    return beside
