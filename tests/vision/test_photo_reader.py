from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np
import pytest

from calibration.calibrate import TeachingPhoto, calibrate
from companion.game.direct import DirectController
from companion.game.view import Cues
from companion.lights import CENTRES, colours, display_of
from companion.rules import Options, start
from companion.rules.frozen import FrozenMap
from companion.sim import DrawnPad, Hand, Piece, centre, lay
from companion.sim.scene import askew, pieces_of
from companion.vision import PhotoReader
from tests import tables
from tests.tables import TILES, as_bytes, knocked, painted, spot

PADS = {"south": ("a", "SS.JT"), "north": ("g", "T..J.")}
SCENE = lay(TILES, PADS, numerals=frozenset({"a1", "c3", "f4"}))
ARM = [(3.2, -3), (5.6, -3), (5.9, 6.6), (3.6, 6.9)]


@cache
def reader():
    return PhotoReader(tables.profile())


@cache
def photo():
    return tables.renderer().draw(SCENE)


def pads_of(reading):
    letters = {
        edge: [slot[6:7].upper() or "." for slot in pad["slots"]] for edge, pad in reading.summary()["pads"].items()
    }
    return {edge: (pad.centre, "".join(letters[edge])) for edge, pad in reading.pads.items()}


SPOILERS = {
    "nothing": lambda picture: picture,
    "dim and noisy": lambda picture: as_bytes(picture * 0.35 + np.random.default_rng(0).normal(0, 3, picture.shape)),
    "tungsten": lambda picture: as_bytes(picture * np.array([0.6, 0.9, 1.1])),
    "a lamp": lambda picture: as_bytes(picture * (0.6 + 0.5 * spot((2, 3), 4))),
    "a shadow": lambda picture: as_bytes(picture * (1 - 0.5 * spot((5, 4), 1.5))),
    "glare": lambda picture: as_bytes(picture + (255 - picture) * 0.5 * spot((3, 2), 2)),
    "blur": lambda picture: cv2.GaussianBlur(picture, (0, 0), 1.5),
    "a nudge": lambda picture: knocked(picture, (0.2, -0.1), 0.5),
    "a whole square's knock": lambda picture: knocked(picture, (1, 0), 0),
    "a hard knock": lambda picture: knocked(picture, (1.6, 0.3), 8, 0.9),
}


@pytest.mark.parametrize("name", SPOILERS)
def test_tiles_and_pads_are_read_through(name):
    reading = reader().read(SPOILERS[name](photo()))
    assert (reading.tiles, reading.unsure, reading.clear) == (TILES, [], True)
    assert pads_of(reading) == PADS


@pytest.mark.parametrize("seed", range(3))
def test_careless_placing_is_read(seed):
    tiles = {square: tile for square, tile in TILES.items() if square not in ("b1", "c3")}
    reading = reader().read(tables.renderer().draw(lay(tiles, untidiness=0.22, seed=seed)))
    assert (reading.tiles, reading.unsure) == (tiles, [])


def test_leds_are_not_tiles():
    colours = [(0, 255, 0), (0, 0, 255), (255, 60, 0), (255, 255, 255), (0, 200, 255)]
    glow = {centre(square): colour for square, colour in zip(["d8", "e8", "f8", "k4", "e6"], colours, strict=True)}
    reading = reader().read(tables.renderer().draw(replace(SCENE, glow=glow)))
    assert (reading.tiles, reading.unsure) == (TILES, [])


def test_a_coin_a_mug_and_a_phone_are_unsure_and_never_tiles():
    picture = tables.renderer().draw(replace(SCENE, pieces=(*SCENE.pieces, Piece("coin", *centre("k3")))))
    picture = painted(picture, [(1.1, 7.1), (2.9, 7.1), (2.9, 10.9), (1.1, 10.9)], (25, 22, 20))
    rim = np.linspace(0, 2 * np.pi, 40)
    picture = painted(picture, np.column_stack([9.5 + 1.2 * np.cos(rim), 5.5 + 1.2 * np.sin(rim)]), (235, 240, 240))
    reading = reader().read(picture)
    assert (reading.tiles, reading.clear) == (TILES, True)
    assert {"k3", "b9", "c10", "j6"} <= set(reading.unsure)


@pytest.mark.parametrize("skin", [(40, 55, 85), (170, 195, 235), (200, 90, 30), (250, 250, 250), "the board's"])
def test_an_arm_of_any_colour_hides_only_what_is_under_it(skin):
    x, y = tables.OVERHEAD.to_picture([centre("e3")])[0].astype(int)
    reading = reader().read(painted(photo(), ARM, photo()[y, x].tolist() if isinstance(skin, str) else skin))
    assert not reading.clear
    assert {"e2", "e4", "e6"} <= set(reading.unsure)
    assert all(square[0] in "cdefg" and int(square[1:]) < 9 for square in reading.unsure)
    assert reading.tiles.items() <= TILES.items()
    assert {"a1", "g7", "h9", "l12"} <= reading.tiles.keys()


@pytest.mark.parametrize("place", [centre("c3"), (1.5, -0.6)], ids=["on the board", "on a pad"])
@pytest.mark.parametrize("glare", [0.8, 0.87])
def test_a_tile_in_glare_owes_nothing_to_the_photo_before(place, glare):
    shiny = as_bytes(photo() + (255 - photo()) * glare * spot(place, 0.6))
    reader().read(photo())
    assert reader().read(shiny) == PhotoReader(tables.profile()).read(shiny)


def test_a_hand_on_a_pad_hides_that_pad():
    reading = reader().read(tables.renderer().draw(replace(SCENE, hands=(Hand(6.5, 11.8, "north"),))))
    assert (reading.pads["north"].centre, reading.pads["south"].centre) == (None, "a")


def test_a_table_with_no_pads_has_none_read():
    draw = tables.renderer().draw
    profile = calibrate(
        [TeachingPhoto(draw(lay(TILES, {})), TILES)], draw(lay({}, {})), tables.OVERHEAD.corners
    ).profile
    assert PhotoReader(profile).read(draw(lay(TILES, {}))).pads == {}


@pytest.mark.parametrize(
    ("cause", "spoil"),
    [
        ("dark", lambda picture: picture // 40),
        ("covered", lambda picture: as_bytes(np.full(picture.shape, 90) + 60 * spot((2, 3), 6))),
        ("elsewhere", lambda picture: cv2.resize(picture[250:400, 300:500], picture.shape[1::-1])),
    ],
)
def test_a_picture_without_the_board_hides_everything_and_says_why(cause, spoil):
    reading = reader().read(spoil(photo()))
    assert (len(reading.unsure), reading.clear, reading.blind) == (144, False, cause)


@pytest.mark.parametrize("name", tables.REFRAMINGS)
def test_the_board_is_found_in_a_picture_that_is(name):
    reading = reader().read(tables.REFRAMINGS[name](photo()))
    assert (reading.tiles, reading.unsure, pads_of(reading)) == (TILES, [], PADS)


def test_fingertips_over_the_edge_are_a_hand():
    reading = reader().read(tables.renderer().draw(replace(SCENE, hands=(Hand(7.5, 0.4),))))
    assert (reading.squares["h1"].doubt, reading.clear) == ("hidden", False)


@pytest.mark.parametrize(("x", "file"), [(0.3, "a"), (6.75, "g"), (11.7, "l"), (0.1, None), (-1, None)])
def test_a_pad_between_files_is_at_the_nearest_and_one_off_the_end_is_unsure(x, file):
    scene = replace(lay({}), pads=(DrawnPad("south", x), DrawnPad("north", 9.5)))
    assert reader().read(tables.renderer().draw(scene)).pads["south"].centre == file


@pytest.mark.parametrize("side", ["south", "north"])
def test_a_full_pad_is_found_while_its_rail_is_lit(side):
    pads = {it: pad._replace(slots="SSSSS") for it, pad in start().pads.items()}
    pieces, chance = pieces_of(start()._replace(pads=FrozenMap(pads))), Random(0)
    view = replace(DirectController(Options(), None).view, cues=Cues(side))
    glow = {CENTRES[place]: colour for place, colour in colours(display_of(view), 0).items()}
    for _ in range(4):
        scene = replace(lay({}), pieces=tuple(askew(piece, 0.025, chance) for piece in pieces), glow=glow)
        assert reader().read(tables.renderer().draw(scene)).pads[side].centre == pads[side].centre
