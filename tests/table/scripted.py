"""A real table behind a perfect camera, which a test steps frame by frame."""

from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from companion.devices.cameras import Camera, Frame
from companion.errors import BadInput
from companion.game.inputs import NewMatch
from companion.matches import MatchInfo
from companion.reading import HIDDEN, LABELS, UNKNOWN, DieReading, Reading, Sight
from companion.rules import Options, parse_game
from companion.rules.board import SQUARES
from companion.settings import Settings, changed
from companion.table import CameraSource, Start, open_table
from companion.vision.board.grid import Grid
from companion.words import say

SKIRMISH = MatchInfo(Options(variant="skirmish"), "Ann", "Bo")
BLOCKS = ("a3", "b4", "d5", "e6", "f7", "g8", "h9", "i10", "j11", "k12")
SET_UP = parse_game(
    "variant: skirmish\n"
    + "".join(f"block {square}\n" for square in BLOCKS)
    + "".join(f"deploy S {south}1 N\ndeploy S {north}12 S\n" for south, north in zip("cefgh", "lbcde", strict=True))
)
SIZE = (64, 48)
MOST_TAUGHT = 5


@dataclass(frozen=True)
class ScriptedProfile:
    labels: frozenset = frozenset(LABELS)
    picture_size: tuple = SIZE
    taught: tuple = ()
    grid = Grid(12, 12)


class Picture(np.ndarray):
    """It carries what it shows."""

    tiles: dict
    die: DieReading
    unknown: set
    blind: str | None


class ScriptedWatcher:
    geometry = resting_die = None

    def __init__(self, profile, six_is_zero):
        self.profile, self._throws_before = profile, None

    def see(self, t, picture, lit):
        if self._throws_before is None:
            self._throws_before = picture.die.throws
        die = replace(picture.die, throws=picture.die.throws - self._throws_before)
        if picture.blind:
            return Reading(t, dict.fromkeys(SQUARES, HIDDEN), clear=False, blind=picture.blind)
        squares = {square: Sight((tile,)) for square, tile in picture.tiles.items()}
        return Reading(t, squares | dict.fromkeys(picture.unknown, UNKNOWN), die=die)

    def go_back_to(self, learnt):
        self.learnt = learnt

    def sightings(self, tiles):
        return []

    def teach(self, square, tile):
        if len(self.profile.taught) >= MOST_TAUGHT:
            raise BadInput("The profile is full.")
        self.profile = replace(self.profile, taught=(*self.profile.taught, (square, tile)))
        return self.profile

    def unteach(self, square):
        last = [lesson for lesson in self.profile.taught if lesson[0] == square][-1]
        self.profile = replace(self.profile, taught=tuple(it for it in self.profile.taught if it is not last))
        return self.profile


class Room(Camera):
    """`script` is a generator that changes the room, and yields for how many seconds to leave it so."""

    live = False

    def __init__(self, tiles=None):
        self.tiles = SET_UP.final().tiles if tiles is None else tiles
        self.die = DieReading(2, 0)
        self.size, self.unknown, self.blind = SIZE, set(), None
        self.script = ()
        self.events = []

    def throw(self, face):
        self.die = DieReading(face, self.die.throws + 1)

    def move(self, start, end):
        self.tiles[end] = self.tiles.pop(start)

    def frames(self):
        t = 0.0
        for seconds in self.script:
            for _ in range(round(2 * (seconds or 0.5))):
                picture = np.full((*self.size[::-1], 3), 128, np.uint8).view(Picture)
                picture.tiles, picture.die = dict(self.tiles), self.die
                picture.unknown, picture.blind = self.unknown, self.blind
                yield Frame(t := t + 0.5, None if self.problem else picture)

    def close(self):
        pass


def save_lessons(profile, path):
    path.write_text(str(profile.taught))


@contextmanager
def table_in(room, folder, settings=None, profile=ScriptedProfile(), profile_path=None, patient=False, **options):
    """The options are those of `open_table` and of its `Start`."""
    settings = settings or Settings()
    parts = {name: options.pop(name, None) for name in ("devices", "chance", "record")}
    source = CameraSource(
        settings, profile, profile_path, camera=room, patient=patient, new_watcher=ScriptedWatcher, save=save_lessons
    )
    with open_table(settings, folder, Start(**{"info": SKIRMISH} | options), source=source, **parts) as table:
        table.listen(lambda _, events: room.events.extend(events))
        yield table


def play(folder, script, room=None, **options):
    """Run a script, which is given the room and the table, once the referee has seen the table."""
    room = room or Room()

    def whole():
        yield 3
        yield from script(room, table)

    room.script = whole()
    with table_in(room, folder, **options) as table:
        table.run()
    return table


def replay(file):
    events = []
    with open_table(changed(Settings(), {"camera.source": str(file)}), None, Start()) as table:
        table.listen(lambda _, new: events.extend(new))
        table.run()
    return table, events


def first_move(room, _):
    room.throw(2)
    yield
    room.move("c1", "c3")
    yield 1


def played(game):
    """Since the set-up, less the ends of turns."""
    return [str(action) for action in game.actions if action.verb not in ("block", "deploy", "end")]


def new_match(info, **more):
    return NewMatch(info.names, info.options, **{"war": info.war} | more)


def spoken(table):
    return " ".join(say(call.message) for call in table.snapshot.calls() if call.is_spoken)


def notices(table):
    return [call.message.code for call in table.snapshot.calls() if call.kind == "notice"]
