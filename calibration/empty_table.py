"""Whether the empty table was empty, with both pads unloaded at their starting places."""

from collections.abc import Collection, Sequence
from itertools import product
from string import ascii_lowercase

import cv2
import numpy as np

from calibration.advice import Advice
from calibration.bare import painted_bare
from companion.photos import Array, strongest
from companion.reading import CHARACTER_LABELS
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import SCALE, TopViewFrame, upright
from companion.vision.pads import STARTS, find_pads
from companion.vision.profile import Look
from companion.vision.squares.gallery import Gallery
from companion.vision.squares.likeness import cut_faces, describe
from companion.vision.squares.occupancy import PIECE
from companion.vision.squares.survey import Surveyor, place_of

_LIKELY = np.log(0.9)  # that a square holds a piece
_LEAST_SIDE, _INSIDE = 0.7, 0.8  # of a tile, in squares; and the share of it that is clear of its edge
_SOLID = 0.7  # the share of that which is unlike the square
_SAME = 0.25  # the distance within which a face is a taught tile, and not the board's own print
_SLOTS = range(-2, 3)  # squares from the middle of a pad
_SLIPS = tuple(product((-0.24, -0.12, 0, 0.12, 0.24), repeat=2))  # squares by which a tile may be off its slot's middle
_UNLIKE = 26  # a difference of colour that tells a pad from the sea, or a tile from its square
_FILLED = 0.55  # by how much more of a pad's length than of the rest of its strip must be unlike the sea
_ASTRAY = 0.45  # squares from its starting place; any further, and a pad is taken for one on the next file


def pieces_on(top_view: Array, grid: Grid) -> list[str]:
    """The squares that seem to hold a piece, when no tile is known yet."""
    return [square for square, (_, solid) in _standing_out(top_view, grid).items() if solid]


def pads_at_start(top_view: Array) -> bool:
    places = ((_pad_place(top_view, TopViewFrame(Grid()), y), start) for start, y in STARTS.values())
    return all(x is not None and abs(x - start) <= _ASTRAY for x, start in places)


def check_empty_table(bare: Array, grid: Grid, looks: Sequence[Look], tile_side: float) -> list[Advice]:
    gallery = Gallery(looks, tile_side)
    advice = [Advice("tile-left", {"square": square}) for square in _tiles_on(bare, grid, gallery, tile_side)]
    if grid == Grid() and any(look.label in CHARACTER_LABELS for look in looks):
        advice += _check_pads(bare, TopViewFrame(grid), gallery, tile_side)
    return advice


def mended(
    bare: Array,
    top_view: Array,
    listed: Collection[str],
    grid: Grid,
    looks: Sequence[Look],
    tile_side: float,
    given: Sequence[Advice],
) -> Array | None:
    """The bare board, with stray tiles and misplaced pads patched from a teaching photo; None if none can be."""
    frame = TopViewFrame(grid)
    left = {advice.squares[0] for advice in given if advice.code == "tile-left"}.difference(listed)
    pads_wrong = any(advice.code.startswith("pad") for advice in given)
    if not (left or pads_wrong):
        return None
    gallery = Gallery(looks, tile_side)
    gone = left.difference(pieces_on(top_view, grid), _tiles_on(top_view, grid, gallery, tile_side))
    # A tile may overhang its square, and so does its shadow.
    areas = [frame.area(x - 0.6, y - 0.6, x + 0.6, y + 0.6) for x, y in (grid.centres[square] for square in gone)]
    if pads_wrong and not _check_pads(top_view, frame, gallery, tile_side):
        rows, _ = frame.board()
        areas += [(slice(rows.start), slice(None)), (slice(rows.stop, None), slice(None))]
    better = bare.copy()
    for area in areas:
        better[area] = top_view[area]
    return better if areas else None


def _standing_out(top_view: Array, grid: Grid) -> dict[str, tuple[Array, bool]]:
    """Each square unlike the typical one: its piece's pose, and whether that hides the ground, as print does not."""
    typical = painted_bare(top_view, TopViewFrame(grid), grid.centres, grid.centres)
    evened, (odds, poses, sides) = Surveyor(typical, grid).survey(top_view)
    unlike, found = strongest(cv2.absdiff(evened, typical)), {}
    for square in grid.centres:
        if odds[at := place_of(square, grid)][PIECE] > _LIKELY:
            face = cut_faces(unlike, poses[at][None], max(float(sides[at]), _LEAST_SIDE) * _INSIDE)
            found[square] = poses[at], bool((face > _UNLIKE).mean() > _SOLID)
    return found


def _tiles_on(top_view: Array, grid: Grid, gallery: Gallery, tile_side: float) -> list[str]:
    found = _standing_out(top_view, grid).items()
    return [square for square, (pose, _) in found if _tile_at(top_view, pose[None], gallery, tile_side)]


def _tile_at(top_view: Array, poses: Array, gallery: Gallery, tile_side: float) -> str | None:
    """The taught tile that lies at one of these poses."""
    quick = gallery.quick(describe(cut_faces(top_view, poses, tile_side)))
    best = [quick.min(axis=1).argmin()]
    distances = gallery.careful(top_view, poses[best], quick[best])[0]
    return gallery.tiles[distances.argmin()] if distances.min() < _SAME else None


def _check_pads(top_view: Array, frame: TopViewFrame, gallery: Gallery, tile_side: float) -> list[Advice]:
    places = {edge: _pad_place(top_view, frame, y) for edge, (_, y) in STARTS.items()}
    if not any(places.values()):
        return [] if find_pads(top_view, frame) else [Advice("pads-absent")]
    advice = []
    for edge, (start, y) in STARTS.items():
        values = {"edge": edge, "file": ascii_lowercase[int(start)]}
        if (x := places[edge]) is None:
            advice += [] if find_pads(top_view, frame) else [Advice("pad-missing", values)]
        elif abs(x - start) > _ASTRAY:
            advice.append(Advice("pad-slid", values))
        else:
            slots = (upright(frame.to_top_view(np.add(_SLIPS, (x + slot, y)))) for slot in _SLOTS)
            tiles = (_tile_at(top_view, poses, gallery, tile_side) for poses in slots)
            if any(tile and tile.split()[0] in CHARACTER_LABELS for tile in tiles):  # a blank block is like a slot
                advice.append(Advice("pad-loaded", values))
    return advice


def _pad_place(top_view: Array, frame: TopViewFrame, y: float) -> float | None:
    """How far east the middle of a pad lies: where a pad's length of the strip is unlike the rest."""
    strip = top_view[frame.area(0, y - 0.3, frame.grid.files, y + 0.3)]
    sea = np.median(strip, axis=1, keepdims=True).astype(np.uint8).repeat(strip.shape[1], axis=1)
    unlike = np.minimum(strongest(cv2.absdiff(strip, sea)) / _UNLIKE, 1).mean(axis=0)
    along = (np.arange(len(unlike)) + 0.5) / SCALE
    under = {x: np.abs(along - x) < len(_SLOTS) / 2 for x in np.arange(0.5, frame.grid.files - 0.4, 0.125).tolist()}
    fill, x = max((unlike[own].mean() - unlike[~own].mean(), x) for x, own in under.items())
    return x if fill > _FILLED else None
