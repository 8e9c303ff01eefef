"""A box of tiles tipped on to the virtual table, with the slips that owners make.

`python -m tests.calibration.boxes SEEDS` makes every slip with each seed, and counts how each ended: in a profile that
reads a game, in a refusal, or in a profile that misreads. Odd seeds give the armies pictures of their own.
"""

import random
import sys
from collections import Counter
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.advice import CalibrationFailed
from calibration.box import calibrate_box
from calibration.calibrate import TeachingPhoto
from companion.art import CHARACTERS
from companion.rules.pieces import ARMY, FORWARD, KIND_NAMES, LIVE_BLOCKS, SAFE_BLOCKS
from companion.sim import SQUARES, Renderer, Viewpoint, centre, lay
from companion.sim.artwork import drawn
from companion.sim.scene import ANGLES, Piece, askew
from companion.vision import PhotoReader

VIEWPOINT = Viewpoint(size=(800, 600))
RANKS = {"south": range(1, 6), "block": range(6, 8), "north": range(8, 13)}
_FOREIGN = {"soldier": "S", "jeep": "J", "tank": "T"}


def retail(name, scale):
    """Our artwork without the markers, as a bought board would be."""
    picture, area = drawn(name, scale)
    if name == "board":
        picture = picture.copy()
        for columns in (slice(round(1.72 * scale)), slice(-round(1.72 * scale), None)):
            for top in (1.88, 11.88):
                picture[round(top * scale) : round((top + 1.44) * scale), columns] = (204, 184, 104, 255)
    return picture, area


def unlike_armies(name, scale):
    """North's tiles have letters and no numerals, so that neither army can vouch for the other."""
    picture, area = retail(name, scale)
    if " north-" in name:
        large, letter = np.zeros((200, 200, 4), np.uint8), _FOREIGN[name.partition("-")[2]]
        large[20:180, 20:180] = (40, 40, 170, 255) if name.startswith("tile") else (200, 200, 250, 255)
        ink = (240, 240, 240, 255) if name.startswith("tile") else (30, 30, 120, 255)
        text = letter if name.startswith("tile") else {"S": "R", "J": "K", "T": "F"}[letter]
        cv2.putText(large, text, (40, 150), cv2.FONT_HERSHEY_SIMPLEX, 3.4, ink, 12)
        cv2.circle(large, (150, 50), 16, ink, -1)
        picture = cv2.resize(large, picture.shape[1::-1], interpolation=cv2.INTER_AREA)
    return picture, area


def renderer(artwork=retail):
    return Renderer(VIEWPOINT, artwork=artwork)


@dataclass
class Box:
    """The pieces in each photo, by square."""

    front: dict
    back: dict
    chance: random.Random

    def one(self, label):
        return self.chance.choice([square for square, piece in self.front.items() if label in piece.label])

    def free(self, zone):
        return self.chance.choice([it for it in SQUARES if int(it[1:]) in RANKS[zone] and it not in self.front])

    def change(self, square, photos=("front", "back"), **changes):
        for photo in photos:
            getattr(self, photo)[square] = replace(getattr(self, photo)[square], **changes)

    def move(self, square, to, photos=("front", "back")):
        for photo in photos:
            pieces = getattr(self, photo)
            pieces[to] = replace(pieces.pop(square), x=centre(to)[0], y=centre(to)[1])

    def lose(self, square):
        del self.front[square], self.back[square]

    def scenes(self):
        return [
            replace(lay({}), pieces=tuple(askew(piece, 0.1, self.chance) for piece in pieces.values()))
            for pieces in (self.front, self.back)
        ]


def tipped(seed):
    chance, front = random.Random(seed), {}
    for zone, ranks in RANKS.items():
        squares = chance.sample([square for square in SQUARES if int(square[1:]) in ranks], 10)
        kinds = [f"{zone}-{KIND_NAMES[kind]}" for kind, count in ARMY.items() for _ in range(count)]
        undersides = ["block-live"] * LIVE_BLOCKS + ["block-safe"] * SAFE_BLOCKS
        for square, kind, underside in zip(squares, kinds, undersides, strict=True):
            block = Piece("block", *centre(square), chance.choice([*ANGLES.values()]), underside=underside)
            front[square] = block if zone == "block" else Piece(kind, *centre(square), ANGLES[FORWARD[zone]])
    return Box(front, {square: piece.flipped() for square, piece in front.items()}, chance)


def _turn(box, label, degrees, photos=("front", "back")):
    square = box.one(label)
    box.change(square, photos, angle=box.front[square].angle + degrees)


def _wrong_way_up(box, label):
    square = box.one(label)
    box.front[square], box.back[square] = box.back[square], box.front[square]


def _not_turned_over(box, label):
    square = box.one(label)
    box.back[square] = box.front[square]


def _coin(box):
    square = box.free("south")
    box.front[square] = box.back[square] = Piece("coin", *centre(square))


def _bumped(box):
    square = box.one("north-jeep")
    box.move(square, box.free("north"), ["back"])


def _photos_swapped(box):
    box.front, box.back = box.back, box.front


def _north_faces_north(box):
    for square in [square for square, piece in box.front.items() if "north" in piece.label]:
        box.change(square, angle=0)


def _tanks_change_halves(box):
    box.move(box.one("south-tank"), box.free("north"))
    box.move(box.one("north-tank"), box.free("south"))


def _two_live_blocks_lost(box):
    for square in [square for square, piece in box.back.items() if piece.label == "block-live"][:2]:
        box.lose(square)


SLIPS = {
    "none": lambda box: None,
    "a soldier is lost": lambda box: box.lose(box.one("soldier")),
    "a jeep is lost": lambda box: box.lose(box.one("jeep")),
    "a tank is lost": lambda box: box.lose(box.one("tank")),
    "a block is lost": lambda box: box.lose(box.one("block")),
    "a jeep is sideways": lambda box: _turn(box, "jeep", 90),
    "a tank is sideways": lambda box: _turn(box, "tank", 270),
    "a tank is backwards": lambda box: _turn(box, "tank", 180),
    "a tank is turned over endways": lambda box: _turn(box, "tank", 180, ["back"]),
    "a tank is the wrong way up": lambda box: _wrong_way_up(box, "tank"),
    "a block is the wrong way up": lambda box: _wrong_way_up(box, "block"),
    "a jeep is not turned over": lambda box: _not_turned_over(box, "jeep"),
    "a block is not turned over": lambda box: _not_turned_over(box, "block"),
    "a soldier is in the other half": lambda box: box.move(box.one("south-soldier"), box.free("north")),
    "a block is among the characters": lambda box: box.move(box.one("block"), box.free("south")),
    "a jeep is put down elsewhere": _bumped,
    "a coin lies among them": _coin,
    "the photos are swapped": _photos_swapped,
    # Nothing can settle these.
    "north faces north": _north_faces_north,
    "two tanks change halves": _tanks_change_halves,
    "two live blocks are lost": _two_live_blocks_lost,
    "nothing is turned over": lambda box: box.back.update(box.front),
}


def calibrated(box, artwork=retail, empty=True):
    photos = [TeachingPhoto(renderer(artwork).draw(scene)) for scene in box.scenes()]
    return calibrate_box(photos, renderer(artwork).draw(lay({})) if empty else None, VIEWPOINT.corners)


def every_tile(seed=0):
    """Each side of each tile, facing any way: the tiles by square, and their scene."""
    chance = random.Random(seed)
    tiles = [f"{label} {chance.choice('NESW')}" for label in CHARACTERS * 2] + ["block", "block-live", "block-safe"]
    squares = chance.sample(SQUARES, len(tiles))
    laid = dict(zip(squares, tiles, strict=True))
    return laid, lay(laid, numerals=frozenset(squares[: len(CHARACTERS)]), untidiness=0.1, seed=seed)


def main(seeds):
    total = Counter()
    for name, slip in SLIPS.items():
        ends = Counter()
        for seed in range(1000, 1000 + seeds):
            slip(box := tipped(seed))
            artwork, (tiles, scene) = (retail, unlike_armies)[seed % 2], every_tile(seed)
            try:
                read = PhotoReader(calibrated(box, artwork).profile).read(renderer(artwork).draw(scene)).tiles
                ends["taught" if read == tiles else "unsure" if read.items() <= tiles.items() else "wrong"] += 1
            except CalibrationFailed as refusal:
                ends[f"refused as {refusal.advice[0].code}"] += 1
        print(f"{name}: {dict(ends)}", flush=True)
        total += ends
    print(dict(total))


if __name__ == "__main__":
    main(int(sys.argv[1]))
