"""Real calibration, vision and refereeing under a virtual projector, whose light comes back in the camera's frames."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.devices.projector.hdmi import Hdmi
from companion.devices.projector.painting import painted
from companion.devices.projector.slide import BLANK
from companion.errors import BadInput
from companion.game.events import Actions, Blind, Calibrated, FoulCalled, Notice
from companion.game.inputs import Roll
from companion.lights import LIGHTS
from companion.sim import centre, lay
from companion.sim.projector import Placing
from companion.vision.board.geometry import project
from tests.devices.support import eventually
from tests.projector.beams import calibration, game, room_with
from tests.web.webcam import TILES, moved

# Square on, with 32 pixels to a square, and room for words on every side.
PLAIN = Placing((800, 600), np.array([(32, 0, 208), (0, -32, 492), (0, 0, 1.0)]))


def slide_in(room):
    return room.virtual.devices.projector.screens[-1].slide()


def sent_to(room, place):
    """The red, green and blue that the projector is sending to a place on the table."""
    placing = room.projector.placing
    x, y = project(placing.to_pixels, place).astype(int)
    return tuple(painted(slide_in(room), placing.size)[y, x, ::-1].tolist())


def rim(square):
    return np.add(centre(square), (0.3, 0.46))


def rolled(room, face):
    yield from room.tabletop.rest(2)
    room.table.tell(Roll(face))
    yield from room.tabletop.rest(2)


@pytest.mark.parametrize("seed", range(4))
def test_it_calibrates_with_the_tiles_in_place(seed):
    seconds, error = calibration(seed)
    assert seconds < 2 and error < 0.05


@pytest.mark.parametrize(
    "placing",
    [
        PLAIN._replace(lag=20),
        PLAIN._replace(blur=0.15),
        PLAIN._replace(to_pixels=np.diag([0.45, 0.45, 1]) @ PLAIN.to_pixels),
    ],
    ids=["two seconds late", "out of focus", "far wider than the board"],
)
def test_a_poor_beam_is_found_within_15_seconds(placing):
    with room_with(placing) as room:
        room.run(scene for _ in range(15) if not room.heard(Calibrated) for scene in room.tabletop.rest(1))
        assert room.error(room.heard(Calibrated)[0].corners) < 0.15


def test_a_roll_lights_frames_paths_and_facings_and_leaves_every_tile_dark():
    with room_with(PLAIN) as room:
        room.run(rolled(room, 4))
        red, green, _ = sent_to(room, rim("g6"))
        assert (red, green > 200) == (LIGHTS["go"].colour[0], True)
        assert sent_to(room, centre("g6")) == sent_to(room, rim("f6")) == (0, 0, 0)
        assert any(sent_to(room, centre("g3"))) and any(sent_to(room, np.add(centre("g6"), (0, 0.6))))
        assert not any(any(sent_to(room, np.add(centre(square), (0.3, 0.3)))) for square in TILES)
        assert room.table.snapshot.reading.tiles == TILES and not room.table.snapshot.reading.unsure


def test_the_sentence_is_turned_towards_the_player_that_it_is_for():
    def on_table():
        (text,) = slide_in(room).texts
        (west, south), (east, _), *_ = project(np.linalg.inv(PLAIN.to_pixels), text.corners)
        return text.words, "near" if south < 0 else "far", "upright" if east > west else "turned"

    def scenes():
        yield from rolled(room, 4)
        assert on_table() == ("South: move 4.", "near", "upright")
        room.tabletop.scene = replace(room.tabletop.scene, pieces=lay(moved("g2", "g6")).pieces)
        yield from room.tabletop.rest(3)
        assert on_table() == ("North to roll.", "far", "turned")

    with room_with(PLAIN) as room:
        room.run(scenes())


def test_a_tile_that_is_put_down_on_a_path_is_read_only_once_the_light_is_off_it():
    def scenes():
        yield from rolled(room, 4)
        room.table.listen(lambda snapshot, _: seen.append(snapshot.reading.squares.get("g3")))
        room.tabletop.scene = replace(room.tabletop.scene, pieces=lay(moved("g2", "g3")).pieces)
        yield from room.tabletop.rest(3)

    seen = []
    with room_with(PLAIN._replace(strength=3)) as room:
        room.run(scenes())
    assert [sight.sure for sight in dict.fromkeys(filter(None, seen))] == [None, "south-jeep N"]


def test_the_light_follows_a_nudged_board_and_a_knock_is_calibrated_away_with_no_call():
    def scenes():
        yield from rolled(room, 4)
        room.nudge(20, -14)
        yield from room.tabletop.rest(3)
        assert len(room.heard(Calibrated)) == 1
        showing = room.virtual.devices.projector.showing[1]
        assert room.error(project(showing.beam.from_grid(showing.target.geometry), corners)) < 0.05
        room.knock(0.5, -0.4, 2)
        yield from room.tabletop.rest(8)

    corners = [(0, 0), (12, 0), (12, 12), (0, 12)]
    with room_with(PLAIN) as room:
        room.run(scenes())
        assert room.error(room.heard(Calibrated)[1].corners) < 0.05
    assert len(room.heard(Actions)) == 2 and not room.heard(FoulCalled | Blind | Notice)


@pytest.mark.parametrize(
    ("placing", "problem"),
    [
        (PLAIN.knocked(-8, 0, 0), "outside the beam, at l"),
        (PLAIN._replace(strength=0.1), "too faint"),
        (PLAIN.knocked(40, 0, 0), "cannot see the projector"),
    ],
)
def test_it_says_what_is_wrong_and_the_game_goes_on(placing, problem):
    def scenes():
        yield from room.tabletop.rest(9)
        room.tabletop.scene = replace(room.tabletop.scene, pieces=lay(moved("j2", "j5")).pieces)
        yield from room.tabletop.rest(5)

    with room_with(placing) as room:
        room.run(scenes())
        assert problem in room.problem and problem in room.heard(Notice)[0].message.values["problem"]
    assert room.table.snapshot.view.position.tiles == moved("j2", "j5")


def test_a_faint_picture_is_no_longer_so_once_the_room_is_dimmed():
    def scenes():
        yield from room.tabletop.rest(3)
        assert "faint" in room.problem
        room.projector.place(PLAIN)
        yield from room.tabletop.rest(5)

    with room_with(PLAIN._replace(strength=0.1)) as room:
        room.run(scenes())
        assert room.problem is None


@pytest.mark.parametrize("knock", [(0.5, 0.45, 0), (0, 4, 0)])
def test_a_knock_is_noticed_even_just_after_somebody_leant_through_the_beam(knock):
    def scenes():
        yield from room.tabletop.rest(2)
        room.projector.place(PLAIN._replace(strength=0))
        yield from room.tabletop.rest(3)
        room.projector.place(PLAIN)
        yield from room.tabletop.rest(10)
        assert len(room.heard(Calibrated)) == 2
        room.knock(*knock)
        yield from room.tabletop.rest(7)

    with room_with(PLAIN) as room:
        room.run(scenes())
        assert room.error(room.heard(Calibrated)[-1].corners) < 0.05


def test_the_newest_screen_has_the_projector_and_the_one_before_gets_it_back():
    def scenes():
        yield from room.tabletop.rest(2)
        with room.virtual.devices.projector.attached((640, 480)):
            yield from room.tabletop.rest(1)
            assert first.slide() is BLANK
        yield from room.tabletop.rest(8)
        assert first.slide().texts and room.problem is None

    with room_with(PLAIN) as room:
        (first,) = room.virtual.devices.projector.screens
        room.run(scenes())


def frame_buffer(root, bits):
    """As Linux shows one of 800 x 600, whose rows are padded."""
    (facts := root / "sys/class/graphics/fb0").mkdir(parents=True)
    for name, value in {"virtual_size": "800,600", "stride": 832 * bits // 8, "bits_per_pixel": bits}.items():
        (facts / name).write_text(f"{value}\n")
    (root / "dev").mkdir()
    (device := root / "dev/fb0").write_bytes(b"\x55" * (600 * 832 * bits // 8))
    return device


@pytest.mark.parametrize(("bits", "decoding"), [(16, cv2.COLOR_BGR5652BGR), (32, cv2.COLOR_BGRA2BGR)])
def test_a_projector_in_the_hdmi_socket_is_calibrated_and_lit_with_no_browser(tmp_path, bits, decoding):
    def shown():
        return cv2.cvtColor(np.fromfile(device, np.uint8).reshape(600, 832, -1)[:, :800], decoding)

    def beam(picture):
        eventually(lambda: cv2.absdiff(shown(), painted(slide_in(room), PLAIN.size)).max() < 8)
        return room.projector.shine(shown(), picture)

    device = frame_buffer(tmp_path, bits)
    with room_with(PLAIN) as room, Hdmi(room.virtual.devices.projector, tmp_path) as hdmi:
        hdmi.require()
        room.virtual.camera.beam = beam
        room.run(room.tabletop.rest(1.5))
        assert room.error(room.heard(Calibrated)[0].corners) < 0.05 and shown().any()
    assert not any(device.read_bytes()) and device.stat().st_size == 600 * 832 * bits // 8


def test_an_empty_socket_is_no_fault_but_a_screen_that_cannot_be_drawn_on_is(tmp_path):
    with room_with(PLAIN) as room:
        with Hdmi(room.virtual.devices.projector, tmp_path) as hdmi:
            hdmi.require()
        frame_buffer(tmp_path, 8)
        with Hdmi(room.virtual.devices.projector, tmp_path) as hdmi, pytest.raises(BadInput, match="/projector"):
            hdmi.require()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [6])
def test_a_whole_game_with_a_nudge_and_a_knock(seed):
    assert game(seed) == {}
