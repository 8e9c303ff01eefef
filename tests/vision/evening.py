"""Games under a lamp that shines on glossy tiles while the daylight goes, with and without learning from play.

python -m tests.vision.evening films GLARE FOLDER...   lights each film anew; counts its second half's unsure squares
python -m tests.vision.evening games N                 plays N games in a row, and reads the same photos after each
"""

import json
import sys
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from calibration.calibrate import TeachingPhoto, calibrate, with_die
from calibration.layout import load_layout
from companion.art import TILE_SIZE, box, placed
from companion.devices.cameras import Camera, Frame, open_camera
from companion.game.events import FoulCalled
from companion.matches import MatchInfo
from companion.photos import load_photo
from companion.rules import Options, parse_game
from companion.settings import Settings, changed
from companion.sim import Renderer, Viewpoint
from companion.sim.comparison import tables
from companion.sim.devices import VirtualCamera
from companion.sim.players import Manner
from companion.sim.virtual_table import calibrated, open_virtual_table
from companion.table import CameraSource, Start, open_table
from companion.vision.board.grid import Grid
from companion.vision.learnt import NOTHING_LEARNT
from companion.vision.reader import SquareActivity, TableReader
from tests.calibration.boxes import every_tile

VIEWPOINT = Viewpoint(size=(800, 600))
DUSK = 240  # seconds in which the light changes


class Lamp:
    """Adds warm light to what is glossy, most of all in one place, while the room grows dim and orange."""

    def __init__(self, size, corners, seed, strength):
        rng, (width, height) = np.random.default_rng(seed), size
        to_grid = cv2.getPerspectiveTransform(np.float32(corners), np.float32(Grid().corners))
        places = cv2.perspectiveTransform(np.float32(np.dstack(np.meshgrid(range(width), range(height)))), to_grid)
        lobe = strength * np.exp(-((places - rng.uniform(3, 9, 2)) ** 2).sum(axis=2) / (2 * rng.uniform(2, 3) ** 2))
        lobe *= 1 + 0.15 * cv2.resize(rng.normal(size=(18, 24)), size)  # nothing lies quite flat
        self._veil = np.float32(lobe[..., None] * (0.75, 0.9, 1))
        self._dusk = np.array([0.6, 0.8, 0.95]) * rng.uniform(0.8, 1)

    def __call__(self, picture, t, gloss=None):
        """`gloss` says how glossy each pixel is, out of 255. By default all are."""
        late = min(t / DUSK, 1)
        levels = (np.arange(256)[:, None] / 255) ** (1 + 0.25 * late) * (1 + late * (self._dusk - 1))
        veil = self._veil if gloss is None else cv2.multiply(self._veil, gloss, scale=1 / 255, dtype=cv2.CV_32F)
        return cv2.convertScaleAbs(cv2.sqrt(cv2.LUT(picture, np.float32(levels**2)[:, None]) + veil), alpha=255)


def gloss_of(scene):
    """Glossy tiles on a board with a faint sheen."""
    gloss = np.full((*VIEWPOINT.size[::-1], 3), 25, np.uint8)
    for piece in scene.pieces:
        (shape,) = placed([box(0, 0, TILE_SIZE, TILE_SIZE, (0, 0, 0))], piece.x, piece.y, piece.angle)
        cv2.fillPoly(gloss, [np.int32(16 * VIEWPOINT.to_picture(shape.points) - 8)], (255,) * 3, cv2.LINE_AA, 4)
    return gloss


class LitFilm(Camera):
    live = False

    def __init__(self, path, lamp):
        self._film, self._lamp = open_camera(str(path)), lamp

    def frames(self):
        return (Frame(t, self._lamp(picture, t)) for t, picture in self._film.frames())

    def close(self):
        self._film.close()


def unsure_in_second_half(table):
    """Runs the table. Gives the mean count of unsure squares in a clear reading, and the count of fouls called."""
    readings, fouls = {}, []

    def hear(snapshot, events):
        fouls.extend(event for event in events if isinstance(event, FoulCalled))
        if snapshot.reading and snapshot.reading.clear:
            readings[snapshot.reading.t] = len(snapshot.reading.unsure)

    table.listen(hear)
    table.run()
    return np.mean([count for t, count in readings.items() if t > max(readings) / 2]), len(fouls)


def films(glare, *folders):
    for folder in map(Path, folders):
        facts, empty = json.loads((folder / "table.json").read_text()), load_photo(folder / "empty.jpg")
        photo = TeachingPhoto(load_photo(folder / "teach.jpg"), load_layout(folder / "teach.txt", Grid()))
        profile = with_die(calibrate([photo], empty, facts["corners"]).profile, facts["tray"])
        truth, start = (
            parse_game((folder / "game.txt").read_text()),
            Start(MatchInfo(Options(variant=facts["variant"]))),
        )
        for learn in ("false", "true"):
            settings = changed(Settings(), {"camera.learn": learn})
            camera = LitFilm(
                folder / "film.mp4",
                Lamp(profile.picture_size, facts["corners"], [5, *folder.name.encode()], float(glare)),
            )
            with open_table(settings, None, start, source=CameraSource(settings, profile, camera=camera)) as table:
                unsure, fouls = unsure_in_second_half(table)
            right = tables(table.game) == tables(truth)
            print(
                f"{folder.name}, learn {learn}: {unsure:.2f} unsure; {fouls} fouls; record right: {right}", flush=True
            )


def lamp_of(seed):
    return Lamp(VIEWPOINT.size, VIEWPOINT.corners, seed, 0.8)


def play(profile, learnt, lamp, seed):
    """One game on the virtual table. Gives what is known by its end, its unsure squares, and if it was followed."""

    class Lit(VirtualCamera):
        def frames(self):
            return (Frame(t, lamp(it, t, gloss_of(virtual.tabletop.scene))) for t, it in super().frames())

    with open_virtual_table(VIEWPOINT, profile, Options(variant="skirmish"), camera_type=Lit) as virtual:
        source = virtual.table.source
        source.learnt = learnt
        source.wake(0)
        comparison = virtual.play_one_game(seed, Manner())
        unsure, _ = unsure_in_second_half(virtual.table)
        return source.learnt, unsure, comparison.agrees_with(virtual.table.snapshot.view)


def marks(profile, learnt, light, photos=20):
    """How many tiles are unsure and wrong, in photos of every tile."""
    reader, renderer, count = TableReader(profile), Renderer(VIEWPOINT), Counter(unsure=0, wrong=0)
    reader.use(learnt)
    for seed in range(photos):
        tiles, scene = every_tile(seed)
        reader.forget()
        reading = reader.read(0, light(renderer.draw(scene), DUSK, gloss_of(scene)), SquareActivity())
        count["unsure"] += len(reading.unsure)
        count["wrong"] += len({it for it, _ in reading.tiles.items() ^ tiles.items()}.difference(reading.unsure))
    return dict(count)


def games(count, seed="200"):
    """The lamp is moved after every fifth game."""
    profile, learnt = calibrated(VIEWPOINT), NOTHING_LEARNT
    for game in range(int(count)):
        lamp = lamp_of(int(seed) + game // 5)
        learnt, unsure, followed = play(profile, learnt, lamp, int(seed) + game)
        lights = {"daylight": lambda picture, *_: picture, "lamp": lamp}
        read = {name: (marks(profile, NOTHING_LEARNT, it), marks(profile, learnt, it)) for name, it in lights.items()}
        print(
            f"{game + 1}: followed {followed}; {unsure:.2f} unsure; {len(learnt.looks)} looks; as taught, now: {read}"
        )


if __name__ == "__main__":
    {"films": films, "games": games}[sys.argv[1]](*sys.argv[2:])
