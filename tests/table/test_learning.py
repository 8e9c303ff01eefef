"""Real vision and a real referee before still pictures of the virtual table."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.devices.cameras import Camera, Frame
from companion.game.events import FoulCalled, Notice
from companion.game.inputs import Misread, NewMatch, Undo
from companion.matches import MatchInfo
from companion.rules import Options
from companion.settings import Settings, changed
from companion.sim import Die, Renderer, lay
from companion.sim.artwork import drawn
from companion.sim.virtual_table import calibrated
from companion.table import CameraSource, Start, open_table
from companion.vision.learnt import NOTHING_LEARNT, learnt_file, load_learnt
from companion.vision.profile import save_profile
from companion.vision.squares.survey import place_of
from companion.vision.studying import MOST_OF_A_LABEL
from tests.vision.evening import VIEWPOINT, Lamp, gloss_of, marks
from tests.web.webcam import TILES

SKIRMISH = Start(MatchInfo(Options(variant="skirmish")))
SOLDIERS = {"c2": "south-soldier N", "g2": "south-soldier N", "c11": "north-soldier S", "g11": "north-soldier S"}
MOVES = ["c2 c5", "g11 g9", "g2 g3", "c11 c8", "c5 c6", "g9 g7", "g3 g5", "b11 b10", "j2 j3", "e12 e10"]
LAMP = Lamp(VIEWPOINT.size, VIEWPOINT.corners, seed=0, strength=0.5)


@pytest.fixture(scope="module")
def profile():
    return calibrated(VIEWPOINT)


class Room(Camera):
    """Shows each table for a second. The script changes `tiles` and `die`, and yields."""

    live = True

    def __init__(self, script, light=lambda picture, *_: picture, artwork=drawn, tiles=TILES):
        self.tiles, self.die, self.numerals, self.events = dict(tiles), None, set(), []
        self._script, self._light, self._renderer = script, light, Renderer(VIEWPOINT, artwork=artwork)

    def frames(self):
        t = 0
        for _ in self._script(self):
            scene = replace(lay(self.tiles, numerals=frozenset(self.numerals)), die=self.die)
            picture = self._light(self._renderer.draw(scene), 0, gloss_of(scene))
            for _ in range(10):
                yield Frame(t := t + 0.1, picture)

    def close(self):
        pass

    def move(self, start, end):
        self.tiles[end] = self.tiles.pop(start)
        self.numerals = {end if square == start else square for square in self.numerals}

    def play(self, profile, file=None, settings=None):
        source = CameraSource(settings or Settings(), profile, file, camera=self)
        with open_table(settings or Settings(), None, SKIRMISH, source=source) as self.table:
            self.table.listen(lambda _, events: self.events.extend(events))
            self.table.run()
        return source.learnt

    @property
    def notices(self):
        return [event.message for event in self.events if isinstance(event, Notice)]


def moves(room, played=MOVES):
    yield
    for move in played:
        room.move(*move.split())
        yield


def measured(learnt):
    return 0 if learnt.glare is None else int(np.isfinite(learnt.glare[..., 0]).sum())


def test_glare_is_learnt_where_it_lies_and_kept_beside_an_untouched_profile(profile, tmp_path):
    save_profile(profile, file := tmp_path / "table.profile")
    before, room = file.read_bytes(), Room(moves, LAMP)
    learnt = room.play(profile, file)
    assert learnt.glare[place_of("h6", profile.grid)][3:].min() > 0.1
    assert np.isnan(learnt.glare[place_of("k12", profile.grid)]).all()
    assert np.array_equal(load_learnt(profile, file).glare, learnt.glare, equal_nan=True)
    assert file.read_bytes() == before and not room.notices
    assert marks(profile, learnt, lambda picture, *_: picture, photos=3) == {"unsure": 0, "wrong": 0}

    assert load_learnt(replace(profile, bare=profile.bare // 2), file) is NOTHING_LEARNT
    learnt_file(file).write_bytes(learnt_file(file).read_bytes()[:500])
    assert load_learnt(profile, file) is NOTHING_LEARNT


def test_glare_on_the_whole_board_hides_no_tile_when_the_room_has_grown_dim(profile):
    lamp = Lamp(VIEWPOINT.size, VIEWPOINT.corners, seed=3, strength=0.4)
    assert marks(profile, NOTHING_LEARNT, lambda picture, t, _: lamp(picture // 2, t), photos=3)["wrong"] == 0


def test_nothing_is_learnt_before_play_has_gone_past_it_or_when_learning_is_off(profile):
    assert Room(lambda room: moves(room, MOVES[:1]), LAMP).play(profile) is NOTHING_LEARNT
    assert Room(moves, LAMP).play(profile, settings=changed(Settings(), {"camera.learn": "false"})) is NOTHING_LEARNT


def test_a_table_on_which_a_foul_stands_teaches_nothing(profile):
    def script(room):
        yield from moves(room, MOVES[:2])
        room.move("g2", "i5")  # into the glare
        yield from range(4)
        room.move("i5", "g2")
        yield from moves(room, MOVES[2:6])

    learnt = (room := Room(script, LAMP)).play(profile)
    assert any(isinstance(event, FoulCalled) for event in room.events)
    assert measured(learnt) and np.isnan(learnt.glare[place_of("i5", profile.grid)]).all()


def test_the_players_can_undo_it_and_a_video_leaves_nothing(profile, tmp_path):
    counts, file = [], tmp_path / "table.profile"

    def script(room):
        yield from moves(room)
        counts.append(measured(room.table.source.learnt))
        for _ in MOVES:
            room.table.tell(Undo())
        yield from range(2)
        counts.append(measured(room.table.source.learnt))
        room.table.forget_learnt()
        yield

    assert Room(script, LAMP).play(profile, file) is NOTHING_LEARNT
    assert counts[0] > counts[1] and not learnt_file(file).exists()
    video = Room(moves, LAMP)
    video.live = False
    assert measured(video.play(profile, file)) and not learnt_file(file).exists()


def worn(name, scale):
    """South's soldiers have a sticker on their numeral side, which no light explains."""
    picture, area = drawn(name, scale)
    if name == "numeral south-soldier":
        picture, side = picture.copy(), len(picture)
        cv2.rectangle(picture, (side // 6, side // 6), (side * 5 // 6, side * 5 // 6), (240, 240, 240, 255), -1)
        cv2.rectangle(picture, (side // 4, side // 2), (side // 2, side * 3 // 4), (20, 20, 20, 255), -1)
    return picture, area


def test_a_look_that_no_light_explains_is_mended_from_two_squares(profile):
    def script(room):
        yield from moves(room, MOVES[:2])
        room.numerals = {"e1", "h1"}
        yield from moves(room, MOVES[2:])

    room = Room(script, artwork=worn)
    learnt = room.play(profile)
    assert {look.label for look in learnt.looks} == {"south-soldier"} and len(learnt.looks) <= MOST_OF_A_LABEL
    assert room.table.snapshot.reading.tiles == room.tiles


def test_a_profile_with_two_kinds_swapped_is_noticed(profile):
    swap = {"south-jeep": "south-soldier", "south-soldier": "south-jeep"}
    wrong = replace(profile, looks=tuple(replace(it, label=swap.get(it.label, it.label)) for it in profile.looks))
    room = Room(moves, tiles=TILES | SOLDIERS)
    room.play(wrong)
    assert [(it.code, it.values) for it in room.notices] == [("profile.too-many", {"label": "south-jeep", "most": 3})]


def lettered(name, scale):
    """A die with a letter on each face."""
    if not name.startswith("die"):
        return drawn(name, scale)
    picture, area = drawn("die 0", scale)
    large = cv2.resize(picture, (200, 200))
    cv2.putText(large, "?WXK&#"[int(name[-1])], (62, 132), cv2.FONT_HERSHEY_SIMPLEX, 2.8, (40, 30, 160, 255), 9)
    return cv2.resize(large, picture.shape[1::-1], interpolation=cv2.INTER_AREA), area


def test_the_moves_teach_a_die_that_could_not_be_read(profile):
    faces = []

    def script(room):
        yield
        for turn, move in enumerate(["c2 c4", "g11 g9", "g2 g4", "c11 c9", "c4 c6", "g9 g7"]):
            room.die = Die(2, 15.5 + turn % 2 * 1.2, 5.4 + turn % 3 * 0.6, angle=50 * turn)
            yield from range(2)
            faces.append(room.table.snapshot.reading.die.face)
            room.move(*move.split())
            yield

    Room(script, artwork=lettered).play(profile)
    assert (faces[0], faces[-1]) == (None, 2) and set(faces) == {None, 2}


def test_a_face_that_two_miscounted_moves_taught_wrongly_is_mended(profile):
    faces = []

    def script(room):
        yield
        for turn, move in enumerate(
            ["c2 c5", "c11 c8", "g2 g4", "g11 g9", "c5 c7", "b11 b9", "e1 e3", "e12 e10", "j2 j4"]
        ):
            room.die = Die(2, 15.5 + turn % 2 * 1.2, 5.4 + turn % 3 * 0.6, angle=50 * turn)
            yield from range(2)
            faces.append(room.table.snapshot.reading.die.face)
            room.move(*move.split())
            yield

    learnt = Room(script, artwork=lettered).play(profile)
    assert faces[-1] != 3 and [face for face, _ in learnt.throws].count(2) >= 2


def test_a_new_match_straight_after_a_correction_does_not_stop_the_table(profile):
    def script(room):
        yield
        room.table.tell(Misread("c2", "south-tank N"))
        room.table.tell(NewMatch())
        yield from moves(room, MOVES[:1])

    (room := Room(script)).play(profile)
    assert room.table.snapshot.view.position.tiles == room.tiles
