from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.errors import BadInput
from companion.reading import DieReading
from companion.sim import Die, Hand, Piece, centre, lay
from companion.sim.room import Room
from companion.vision import Watcher
from tests import tables
from tests.tables import TILES

SCENE = replace(lay(TILES), die=Die(3))
MOVED = {"f2" if square == "f4" else square: tile for square, tile in TILES.items()}


class Camera:
    """Ten frames a second, starting from a table that has been read."""

    def __init__(self, repeats=False):
        self.watcher, self.frames = Watcher(tables.profile(), repeats=repeats), 0
        assert self.show(SCENE, 10)[-1].tiles == TILES

    def show(self, scene, frames=1, spoil=lambda picture: picture, lit=frozenset()):
        picture, start = spoil(tables.renderer().draw(scene)), self.frames
        self.frames += frames
        return [it for frame in range(start, self.frames) if (it := self.watcher.see(frame / 10, picture, lit))]


def test_a_move_is_read_once_the_hand_has_been_gone_for_two_frames():
    camera = Camera()
    for y in (0, 2, 3.5, 1.5):
        assert camera.show(replace(SCENE, hands=(Hand(5.5, y),))) == []
    gone = camera.frames / 10
    (reading,) = camera.show(replace(lay(MOVED), die=Die(3)), 20)
    assert (reading.tiles, reading.unsure, reading.clear, reading.die.face) == (MOVED, [], True, 3)
    assert reading.t == pytest.approx(gone + 0.2)


def test_a_still_table_is_repeated_every_second_if_asked():
    assert len(Camera(repeats=True).show(SCENE, 32)) == 3


def test_play_is_seen_beside_a_resting_arm():
    camera, arm = Camera(), (Hand(9.5, 10.2, "north"),)
    (resting,) = camera.show(replace(SCENE, hands=arm), 20)
    (after,) = camera.show(replace(lay(MOVED), die=Die(3), hands=arm), 20)
    assert not resting.clear
    assert "j11" in resting.unsure
    assert (after.tiles["f2"], after.clear) == (MOVED["f2"], False)
    assert "f4" not in after.squares


def test_a_hand_that_never_stops_does_not_blind_the_rest():
    camera = Camera()
    readings = [it for step in range(20) for it in camera.show(replace(lay(MOVED), hands=(Hand(10 + step % 2, 2),)))]
    assert (readings[-1].tiles["f2"], readings[-1].clear) == (MOVED["f2"], False)


def test_blinking_leds_are_not_movement():
    camera, lit = Camera(), frozenset({"d8", "k4", "e6"})
    for step in range(25):
        glow = {centre(square): (255, 255, 255) for square in lit if step % 4 < 2}
        assert camera.show(replace(SCENE, glow=glow), lit=lit) == []


def test_a_knocked_camera_is_followed_within_a_second_with_its_tray():
    camera = Camera()

    def knock(picture):
        return tables.knocked(picture, (-0.3, 0.4), 9)

    reading = camera.show(SCENE, 10, knock)[-1]
    assert (reading.tiles, reading.unsure) == (TILES, [])
    camera.show(replace(SCENE, die=None), 5, knock)
    assert camera.show(replace(SCENE, die=Die(5, 16.6, 6.8)), 10, knock)[-1].die.face == 5


def test_the_table_is_read_again_after_the_lens_was_covered():
    camera = Camera()
    assert camera.show(SCENE, 5, lambda picture: picture * 0)[-1].blind == "dark"
    assert camera.show(lay(MOVED), 5)[-1].tiles == MOVED


@pytest.mark.parametrize("tile", ["block", ""])
def test_a_correction_is_learnt_and_can_be_taken_back(tile):
    camera, scene = Camera(), replace(SCENE, pieces=(*SCENE.pieces, Piece("coin", *centre("k3"))))
    assert camera.show(scene, 5)[-1].unsure == ["k3"]
    camera.watcher.teach("k3", tile)
    reading = camera.show(scene, 5)[-1]
    assert (reading.tiles.get("k3", ""), reading.unsure) == (tile, [])
    later = camera.watcher.teach(*next(it for it in reading.tiles.items() if it[0] != "k3")).looks[-1]
    assert camera.watcher.unteach("k3").looks == (*tables.profile().looks, later)
    assert camera.show(scene, 5)[-1].unsure == ["k3"]


def test_a_correction_needs_something_to_correct():
    watcher = Camera().watcher
    with pytest.raises(BadInput, match="no tile on k3"):
        watcher.teach("k3", "block")
    with pytest.raises(BadInput, match="no correction"):
        watcher.unteach("k3")


def test_a_finger_of_the_boards_colour_does_not_take_the_tile_beneath_it():
    camera, (x, y) = Camera(), tables.OVERHEAD.to_picture([centre("d2")])[0].astype(int)

    def finger(picture):
        return tables.painted(picture, [(1.05, -3), (2, -3), (2, 1.05), (1.05, 1.05)], picture[y, x].tolist())

    (reading,) = camera.show(SCENE, 10, finger)
    assert ("b1" in reading.unsure, reading.clear) == (True, False)


@pytest.mark.parametrize("name", tables.REFRAMINGS)
def test_play_goes_on_when_the_picture_changes_and_no_roll_is_invented(name):
    camera, reframe = Camera(repeats=True), tables.REFRAMINGS[name]
    readings = camera.show(SCENE, 20, reframe)
    assert (readings[-1].tiles, readings[-1].die) == (TILES, DieReading(3, 0))
    camera.show(replace(SCENE, die=None), 5, reframe)
    reading = camera.show(replace(lay(MOVED), die=Die(5, 16.6, 6.8)), 12, reframe)[-1]
    assert (reading.tiles, reading.die) == (MOVED, DieReading(5, 1))


def flicker(picture, t):
    return tables.as_bytes(picture * (0.9 + 0.1 * np.sin(np.arange(len(picture)) / 40 + 8 * t))[:, None, None])


ROOMS = {
    "flicker": flicker,
    "a ringing mast": lambda picture, t: tables.knocked(picture, (0.04 * np.cos(23 * t), 0.02 * np.sin(23 * t)), 0),
    "hunting focus": lambda picture, t: cv2.GaussianBlur(picture, (0, 0), 0.8 + 0.6 * np.cos(5 * t)),
    "swinging balance": lambda picture, t: tables.as_bytes(
        picture * (0.85 + np.sin(6 * t) * np.array([0.15, 0, -0.1]))
    ),
}


@pytest.mark.parametrize("room", ROOMS)
def test_a_restless_room_does_not_delay_a_move(room):
    camera = Camera()

    def show(scene):
        return camera.show(scene, spoil=lambda picture: ROOMS[room](picture, camera.frames / 10))

    show(replace(SCENE, hands=(Hand(5.5, 3.5),)))
    readings = [reading for _ in range(4) for reading in show(replace(lay(MOVED), die=Die(3)))]
    assert (readings[-1].tiles, readings[-1].unsure, readings[-1].clear) == (MOVED, [], True)


@pytest.mark.parametrize("tile", ["south-soldier N", "south-tank E", "north-soldier E", "block"])
def test_a_tile_that_is_turned_or_swapped_where_it_lies_is_seen(tile):
    camera, changed = Camera(), TILES | {"f4": tile}
    camera.show(replace(SCENE, hands=(Hand(5.5, 3.5),)))
    assert changed != TILES
    assert camera.show(replace(lay(changed), die=Die(3)), 4)[-1].tiles == changed


@pytest.mark.parametrize("seed", range(4))
def test_a_mast_that_rings_as_the_hand_leaves_is_not_waited_for(seed):
    camera, room = Camera(), Room(tables.OVERHEAD, {"shake"}, seed)

    def show(scene):
        return camera.show(scene, spoil=lambda picture: room.film(camera.frames / 10, scene, picture))

    for y in (2, 3.5):
        show(replace(SCENE, hands=(Hand(5.5, y),)))
    readings = [reading for _ in range(4) for reading in show(replace(lay(MOVED), die=Die(3)))]
    assert (readings[-1].tiles, readings[-1].clear, readings[-1].die) == (MOVED, True, DieReading(3, 0))


def test_frames_that_it_says_it_will_not_look_at_make_no_difference():
    hand, moved = replace(SCENE, hands=(Hand(5.5, 3.5),)), lay(MOVED)
    scenes = [SCENE] * 7 + [hand] * 3 + [replace(moved, die=Die(3))] * 8 + [moved] * 3
    scenes += [replace(moved, die=Die(5, 16.6, 6.8))] * 12
    every, sparing, spared = Camera().watcher, Camera().watcher, 0
    for frame, scene in enumerate(scenes, 10):
        t, picture = frame / 10, tables.renderer().draw(scene)
        spared += sparing.rests_at(t)
        assert sparing.see(t, picture * 0 if sparing.rests_at(t) else picture) == every.see(t, picture)
    assert spared > 5


def test_a_move_beside_something_that_lies_at_the_edge_is_read_once_it_has_lasted():
    camera, moved = Camera(), {"a2" if square == "a1" else square: tile for square, tile in TILES.items()}

    def book(picture):
        return tables.painted(picture, [(-3, 0.6), (-0.05, 0.6), (-0.05, 4), (-3, 4)], (60, 30, 120))

    camera.show(SCENE, 10, book)
    reading = camera.show(replace(lay(moved), die=Die(3)), 25, book)[-1]
    assert (reading.tiles, reading.unsure, reading.clear) == (moved, [], True)
