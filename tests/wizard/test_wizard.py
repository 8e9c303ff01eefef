"""The wizard worked by hand, with no thread or camera."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from companion.devices.cameras import Frame
from companion.game.record import Refusal
from companion.settings import Settings
from companion.sim import Die, lay
from companion.sim.artwork import drawn
from companion.vision import PhotoReader
from companion.vision.profile import load_profile
from companion.wizard import EXAMPLES, Wizard
from tests.calibration.boxes import VIEWPOINT, every_tile, renderer, retail
from tests.calibration.mistakes import seen

FRONT, BACK = EXAMPLES["tiles"], EXAMPLES["back"]
TRAY = tuple(map(tuple, VIEWPOINT.tray.tolist()))


class Owner:
    def __init__(self, folder, artwork=retail, way=(False, 0), old=None):
        self.file, self.artwork, self._way, self._clock = folder / "table.profile", artwork, way, count()
        self.wizard = Wizard(Settings(), folder / "settings.toml", self.file, old)

    def picture(self, scene):
        return seen(renderer(self.artwork).draw(scene), self._way)

    def show(self, tiles, pads=None, numerals=(), die=None, frames=1):
        picture = self.picture(replace(lay(tiles, pads, numerals=frozenset(numerals)), die=die))
        for _ in range(frames):
            self.wizard.see(self.wizard.progress.source, Frame(next(self._clock) / 10, picture))
        self.wizard.advise(self.wizard.progress.source, picture)

    def aim(self, left=(), tray=TRAY):
        self.show(dict(left))
        self.wizard.go_to("aim")
        self.wizard.photograph_empty()
        self.wizard.set_tray(tray)

    def teach(self):
        for tiles, numerals in ((FRONT, ()), (BACK, BACK)):
            self.show(tiles, numerals=numerals)
            self.wizard.photograph_tiles()
        self.show(BACK, numerals=BACK)

    @property
    def said(self):
        return [message.code.partition(".")[2] for message in self.wizard.progress.findings.advice]

    def save(self):
        self.wizard.finish()
        return load_profile(self.file)


@pytest.fixture
def owner(tmp_path):
    owner = Owner(tmp_path)
    owner.aim()
    owner.teach()
    return owner


@pytest.mark.parametrize(("way", "said"), [((False, 1), []), ((True, 0), ["mirrored"])])
def test_the_pads_show_where_the_players_sit_on_a_board_with_no_markers(tmp_path, way, said):
    owner = Owner(tmp_path, way=way)
    owner.aim(tray=None)
    owner.teach()
    assert owner.said == said
    if owner.wizard.progress.reading.tiles != BACK:
        owner.wizard.change_ends()
    tiles, scene = every_tile()
    assert PhotoReader(owner.save()).read(owner.picture(scene)).tiles == tiles


def test_no_correction_can_give_one_look_two_names(owner):
    with pytest.raises(Refusal, match="learnt-otherwise"):
        owner.wizard.correct("a4", "south-tank N")
    owner.wizard.correct("a4", BACK["a4"])
    assert len(owner.save().looks) == len(FRONT) + len(BACK)


def test_a_grave_fault_is_marked_at_the_first_photo_and_is_not_saved(tmp_path):
    owner = Owner(tmp_path)
    owner.aim({"e5": "block"})
    owner.show(FRONT | {"e5": "block"})
    owner.wizard.photograph_tiles()
    progress = owner.wizard.progress
    assert (progress.step, owner.said, progress.findings.marks[0].name) == ("tiles", ["tile-left"], "e5")
    owner.wizard.go_to("back")
    owner.show(BACK | {"e5": "block"}, numerals=BACK)
    owner.wizard.photograph_tiles()
    with pytest.raises(Refusal, match="tile-left"):
        owner.save()
    assert not owner.file.exists()


def test_a_profile_that_knows_only_one_side_does_not_replace_one_that_knows_both(owner, tmp_path):
    again = Owner(tmp_path, old=owner.save())
    again.aim()
    for tiles in (FRONT, BACK):  # only the blocks are turned over
        again.show(tiles)
        again.wizard.photograph_tiles()
    with pytest.raises(Refusal, match="one-side"):
        again.save()


def test_going_back_keeps_every_photo_and_the_trays_frame(owner):
    wizard = owner.wizard
    wizard.go_to("aim")
    wizard.go_to("corners")
    wizard.set_corners(wizard.progress.corners)
    wizard.set_tray(None)
    wizard.go_to("tray")
    wizard.set_tray(wizard.progress.tray)
    wizard.go_to("back")
    wizard.go_to("check")
    assert np.array_equal(owner.save().tray, TRAY)


def test_a_die_is_taught_face_by_face_and_a_second_set_up_keeps_it_and_its_tray(owner, tmp_path):
    with pytest.raises(Refusal, match="no-die"):
        owner.wizard.teach_die(4)
    owner.show({}, die=Die(3))
    owner.wizard.teach_die(4)
    with pytest.raises(Refusal, match="faces-alike"):
        owner.wizard.teach_die(5)
    owner.show({}, die=replace(Die(3), x=15.7, angle=65), frames=8)
    assert owner.wizard.progress.reading.die.face == 4
    owner.wizard.go_to("tiles")
    owner.teach()

    again = Owner(tmp_path, old=owner.save())
    again.show({})
    again.wizard.go_to("aim")
    again.wizard.photograph_empty()
    assert np.allclose(again.wizard.progress.tray, TRAY)
    again.wizard.set_tray(again.wizard.progress.tray)
    again.teach()
    assert list(again.save().die_faces) == [4]


def test_only_one_of_our_own_tiles_on_our_own_board_ends_a_first_run(tmp_path):
    owner = Owner(tmp_path, drawn)
    for tiles in ({}, {}, {"e5": "coin"}, {"e5": "coin", "f7": "block"}):
        owner.show(tiles)
        assert (owner.wizard.progress.step, owner.wizard.saved) == ("aim", False)
    owner.show({"f7": "block"})
    assert owner.wizard.saved

    again = Owner(tmp_path, drawn, old=load_profile(owner.file))
    again.show({"f7": "block"})
    again.wizard.go_to("aim")
    again.show({"f7": "block"})
    assert not again.wizard.saved
    again.wizard.use_printed_set()
    assert (again.wizard.progress.step, again.wizard.progress.steps) == (
        "check",
        ("camera", "aim", "tray", "check", "leds"),
    )
