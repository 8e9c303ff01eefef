"""An owner who makes one mistake in the wizard, with the camera any way round.

`python -m tests.calibration.mistakes SEED` tries every mistake in all eight orientations. Each run must name the
mistake or end in a profile that referees a whole game.
"""

import random
import sys
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from companion.devices.cameras import Frame
from companion.game.events import FoulCalled
from companion.game.record import Refusal
from companion.reading import DieReading
from companion.referee import Referee
from companion.rules import SET_UP, Options, Step, start
from companion.settings import Settings
from companion.sim import SQUARES, Die, Renderer, Viewpoint, lay
from companion.sim.comparison import Comparison
from companion.sim.players import Manner, Players, Tabletop
from companion.vision.profile import load_profile
from companion.vision.reader import SquareActivity, TableReader
from companion.wizard import LAYOUT, NUMERALS, Wizard

VIEWPOINT = Viewpoint(size=(800, 600))
WAYS = tuple(product((False, True), range(4)))  # mirrored, and quarter turns
PADS = {"south": ("c", "....."), "north": ("j", ".....")}
CHARACTERS = [square for square, tile in LAYOUT.items() if " " in tile]
BLOCKS = [square for square in LAYOUT if square not in CHARACTERS]
FREE = [square for square in SQUARES if square not in LAYOUT]
GAME = 19  # the seed of a short battle with launches, a slide, shots and blasts


@dataclass
class Mistake:
    codes: tuple[str, ...] = ()  # the messages that would name it; none if the wizard should cope by itself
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


@cache
def renderer():
    return Renderer(VIEWPOINT)


class Owner:
    """Works a real wizard by hand, with no thread or camera."""

    def __init__(self, folder, way=WAYS[0], seed=0):
        self.profile_file = folder / "table.profile"
        self.wizard = Wizard(Settings(), folder / "settings.toml", self.profile_file, optional=False)
        self._way, self._seed, self._clock = way, seed, count()
        self.turns, self.zoom = 0, 1

    def picture(self, scene):
        mirrored, turns = self._way
        drawn = renderer().draw(scene).repeat(self.zoom, 0).repeat(self.zoom, 1)
        return np.ascontiguousarray(np.rot90(drawn[:, ::-1] if mirrored else drawn, turns + self.turns))

    def show(self, tiles, pads=PADS, numerals=NUMERALS, die=None, frames=1):
        scene = lay(tiles, pads, numerals=frozenset(numerals), untidiness=0.1, seed=self._seed)
        picture = self.picture(replace(scene, die=die))
        for _ in range(frames):
            self.wizard.see(self.wizard.progress.source, Frame(next(self._clock) / 10, picture))

    def aim(self, left=(), pads=PADS):
        self.show(dict(left), pads)
        self.wizard.go_to("aim")
        self.wizard.photograph_empty()
        assert self.wizard.progress.advice[0].code == "setup.corners-found", "no grid"
        assert len(self.wizard.progress.marks) == len(left), "the tiles that were left are not all marked"
        self.wizard.set_corners(self.wizard.progress.corners)
        tray, (width, height), (mirrored, turns) = VIEWPOINT.tray, VIEWPOINT.size, self._way
        tray = tray * (-1, 1) + (width, 0) if mirrored else tray
        for _ in range(turns):
            tray, width, height = tray[:, ::-1] * (1, -1) + (0, width), height, width
        self.wizard.set_tray(tuple(map(tuple, tray.tolist())))

    def teach(self, tiles=LAYOUT, pads=PADS, numerals=NUMERALS):
        """What the wizard says of the photo."""
        self.show(tiles, pads, numerals)
        try:
            self.wizard.photograph_tiles()
        except Refusal as refusal:
            return [refusal.message]
        return list(self.wizard.progress.advice)

    def prove(self, face=2):
        tasks = self.wizard.progress.proof.tasks
        tiles, numerals = {it.square: it.tile for it in tasks}, [it.square for it in tasks if it.numeral]
        self.show(tiles, numerals=numerals, frames=8)
        self.show(tiles, numerals=numerals, die=Die(face), frames=8)
        return self.wizard.progress.proof.done and self.wizard.progress.reading.die.face == face

    def save(self):
        self.wizard.go_to("leds")
        self.wizard.finish()
        return load_profile(self.profile_file)


@cache
def battle():
    """The players, and each still table of a whole battle with the throws so far."""
    table = Tabletop(replace(lay({}), die=Die(3)), random.Random(0))
    players = Players(table, start(Options(variant="first-five")), GAME, Manner(habits=0, fouls=0))
    stills, throws = [], 0
    while players.position.step is not Step.OVER:
        list(players.act())
        throws += players.played[-1].verb == "roll"
        if players.position.step not in SET_UP:
            stills.append((replace(table.scene, hands=(), die=None), DieReading(table.scene.die.face, throws)))
    return players, stills


def referees_a_battle(owner, profile):
    """The board is read from stills. The throws are given, since the proof has tried the die."""
    (players, stills), reader, referee = battle(), TableReader(profile), Referee(Options(variant="first-five"))
    events, last = [], None
    for number, (scene, die) in enumerate(stills):
        if scene != last:
            reading, last = reader.read(number * 3.0, owner.picture(scene), SquareActivity()), scene
        events += referee.see(replace(reading, t=number * 3.0, die=die)) + referee.tick(number * 3.0 + 2)
    referee.finish(len(stills) * 3.0)
    return Comparison(players).agrees_with(referee.view) and not any(isinstance(it, FoulCalled) for it in events)


def make_mistake(folder, make, way, seed):
    """Up to the teaching photo, of which the wizard must say what it should and no more."""
    mistake, owner = make(random.Random(f"{make.__name__} {way} {seed}")), Owner(folder, way, seed)
    owner.aim(mistake.left, mistake.pads)
    owner.turns, owner.zoom = mistake.turns, mistake.zoom
    said = owner.teach(mistake.tiles, mistake.pads, mistake.numerals)
    if mistake.codes:
        naming = [message for message in said if message.code.partition(".")[2] in mistake.codes]
        named = {value for message in naming for value in message.values.values()}
        assert naming and (not mistake.places or named & set(mistake.places)), (mistake.places, said)
        assert not mistake.places or owner.wizard.progress.marks, "nothing is marked"
    else:
        assert {message.code for message in said} <= {"setup.tile-beside", "setup.resized"}, said
    return owner, mistake


def finish(owner, mistake):
    """Does what the wizard says, and gives the profile that it saves."""
    if mistake.codes:
        if mistake.left.keys() & LAYOUT.keys():
            owner.aim()
        assert owner.teach() == []
    assert len(owner.wizard.progress.proof.tasks) == 3, owner.wizard.progress.proof
    assert owner.prove(), owner.wizard.progress.advice
    return owner.save()


if __name__ == "__main__":
    for make in MISTAKES:
        failures = []
        for way in WAYS:
            with TemporaryDirectory() as folder:
                try:
                    owner, mistake = make_mistake(Path(folder), make, way, int(sys.argv[1]))
                    assert mistake.codes or referees_a_battle(owner, finish(owner, mistake)), "the battle differs"
                except (AssertionError, Refusal) as failure:
                    failures.append(f"\n    {way}: {failure!r}")
        print(f"{make.__name__}: {len(WAYS) - len(failures)} of {len(WAYS)}{''.join(failures)}", flush=True)
