"""An owner who makes one mistake in following a layout, with the camera any way round.

`python -m tests.calibration.mistakes SEED` tries every mistake in all eight orientations. Each run must name the
mistake or end in a profile that reads every tile.
"""

import random
import sys
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from calibration.advice import CalibrationFailed
from calibration.calibrate import TeachingPhoto, calibrate
from companion.sim import SQUARES, lay
from companion.sim.artwork import drawn
from companion.vision import PhotoReader
from tests.calibration.boxes import every_tile, renderer

WAYS = tuple(product((False, True), range(4)))  # mirrored, and quarter turns
PADS = {"south": ("c", "....."), "north": ("j", ".....")}
_KINDS = {"a": "soldier", "d": "jeep", "g": "tank"}
_RANKS = {2: "south-{} N", 4: "south-{} N", 8: "north-{} S", 10: "north-{} S"}
LAYOUT = {f"{file}{rank}": tile.format(kind) for rank, tile in _RANKS.items() for file, kind in _KINDS.items()} | {
    **dict.fromkeys(("k2", "k10"), "block"),
    **dict.fromkeys(("k4", "k8"), "block-live"),
    **dict.fromkeys(("a6", "k6"), "block-safe"),
}
NUMERALS = tuple(f"{file}{rank}" for rank in (4, 8) for file in _KINDS)
CHARACTERS = [square for square, tile in LAYOUT.items() if " " in tile]
BLOCKS = [square for square in LAYOUT if square not in CHARACTERS]
FREE = [square for square in SQUARES if square not in LAYOUT]


@dataclass
class Mistake:
    codes: tuple[str, ...] = ()  # the messages that would name it; none if it should be overcome
    places: tuple[str, ...] = ()  # the squares or edges that they must name
    left: dict = field(default_factory=dict)  # tiles in the empty photo
    tiles: dict = field(default_factory=lambda: dict(LAYOUT))
    numerals: frozenset = frozenset(NUMERALS)
    pads: dict = field(default_factory=lambda: dict(PADS))
    turns: int = 0  # that the phone adds to the teaching photo
    zoom: int = 1


def left_and_then_cleared(chance):
    return Mistake(left={square: chance.choice([*LAYOUT.values()]) for square in chance.sample(FREE, 3)})


def left_in_both_photos(chance):
    left = {chance.choice(FREE): chance.choice([*LAYOUT.values()])}
    return Mistake(("tile-left",), tuple(left), left, LAYOUT | left)


def left_under_a_teaching_tile(chance):
    left = {chance.choice([*LAYOUT]): chance.choice([*LAYOUT.values()])}
    return Mistake(("tile-left",), tuple(left), left)


def laid_out_too_soon(_):
    return Mistake(("layout-absent",), left=LAYOUT)


def pad_missing(chance):
    edge, other = chance.sample([*PADS], 2)
    return Mistake(("pad-missing",), (edge,), pads={other: PADS[other]})


def pads_missing(_):
    return Mistake(("pads-absent",), pads={})


def pad_loaded(chance):
    edge, slots = chance.choice([*PADS]), chance.choice(["SSJJT", "..T..", "S....", ".J..S"])
    return Mistake(("pad-loaded",), (edge,), pads=PADS | {edge: (PADS[edge][0], slots)})


def pad_slid(chance):
    edge = chance.choice([*PADS])
    file = chance.choice("abcdefghijkl".replace(PADS[edge][0], ""))
    return Mistake(("pad-slid",), (edge,), pads=PADS | {edge: (file, ".....")})


def turned(chance):
    label, facing = LAYOUT[square := chance.choice(CHARACTERS)].split()
    tile = f"{label} {chance.choice('NESW'.replace(facing, ''))}"
    return Mistake(("turned",), (square,), tiles=LAYOUT | {square: tile})


def _swapped(chance, first, others):
    second = chance.choice([square for square in others if LAYOUT[square] != LAYOUT[first]])
    swap = {first: second, second: first}
    tiles = {swap.get(square, square): tile for square, tile in LAYOUT.items()}
    codes = "swapped", "other-army", "labels-alike", "facings-alike"
    return Mistake(codes, (first, second), tiles=tiles, numerals=frozenset(swap.get(it, it) for it in NUMERALS))


def swapped_within_an_army(chance):
    first = chance.choice(CHARACTERS)
    return _swapped(chance, first, [square for square in CHARACTERS if LAYOUT[square][:5] == LAYOUT[first][:5]])


def swapped_between_armies(chance):
    return _swapped(chance, chance.choice(CHARACTERS[:6]), CHARACTERS[6:])


def swapped_with_a_block(chance):
    return _swapped(chance, chance.choice(BLOCKS), LAYOUT)


def numeral_not_up(chance):
    square = chance.choice(NUMERALS)
    return Mistake(("one-side",), (square,), numerals=frozenset(NUMERALS) - {square})


def missing(chance):
    square = chance.choice(CHARACTERS)
    return Mistake(("tile-missing",), (square,), tiles={at: tile for at, tile in LAYOUT.items() if at != square})


def _moved(chance, near):
    old = chance.choice(CHARACTERS)
    steps = {it: max(abs(ord(it[0]) - ord(old[0])), abs(int(it[1:]) - int(old[1:]))) for it in FREE}
    new = chance.choice([square for square in FREE if (steps[square] == 1) == near])
    tiles = {new if square == old else square: tile for square, tile in LAYOUT.items()}
    numerals = frozenset(new if square == old else square for square in NUMERALS)
    return Mistake(() if near else ("tile-missing", "tile-unlisted"), (old, new), tiles=tiles, numerals=numerals)


def one_square_off(chance):
    return _moved(chance, near=True)


def far_off(chance):
    return _moved(chance, near=False)


def phone_turned_the_photo(chance):
    return Mistake(turns=chance.randrange(1, 4))


def picture_changed_size(_):
    return Mistake(zoom=2)


def none(_):
    return Mistake()


MISTAKES = (
    *(none, left_and_then_cleared, left_in_both_photos, left_under_a_teaching_tile, laid_out_too_soon),
    *(pad_missing, pads_missing, pad_loaded, pad_slid),
    *(turned, swapped_within_an_army, swapped_between_armies, swapped_with_a_block, numeral_not_up),
    *(missing, one_square_off, far_off, phone_turned_the_photo, picture_changed_size),
)


def seen(picture, way):
    mirrored, turns = way
    return np.ascontiguousarray(np.rot90(picture[:, ::-1] if mirrored else picture, turns))


def make_mistake(make, way, seed):
    """Calibration must name the mistake, or else overcome it."""
    mistake, draw = make(random.Random(f"{make.__name__} {way} {seed}")), renderer(drawn).draw
    empty = seen(draw(lay(mistake.left, mistake.pads, untidiness=0.1, seed=seed)), way)
    tiles = draw(lay(mistake.tiles, mistake.pads, numerals=mistake.numerals, untidiness=0.1, seed=seed))
    photo = seen(seen(tiles, way), (False, mistake.turns)).repeat(mistake.zoom, 0).repeat(mistake.zoom, 1)
    try:
        profile, said, _ = calibrate([TeachingPhoto(photo, LAYOUT)], empty)
    except CalibrationFailed as refusal:
        profile, said = None, refusal.advice
    if mistake.codes:
        naming = [advice for advice in said if advice.code in mistake.codes]
        named = {value for advice in naming for value in advice.values.values()}
        assert naming and (not mistake.places or named & set(mistake.places)), (mistake.places, said)
    else:
        tiles, scene = every_tile(seed)
        assert {advice.code for advice in said} <= {"tile-beside", "resized"}, said
        assert PhotoReader(profile).read(seen(draw(scene), way)).tiles == tiles


if __name__ == "__main__":
    for make in MISTAKES:
        failures = []
        for way in WAYS:
            try:
                make_mistake(make, way, int(sys.argv[1]))
            except AssertionError as failure:
                failures.append(f"\n    {way}: {failure!r}")
        print(f"{make.__name__}: {len(WAYS) - len(failures)} of {len(WAYS)}{''.join(failures)}", flush=True)
