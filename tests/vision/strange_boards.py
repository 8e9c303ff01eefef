"""Photos of procedural boards, of the kinds that trouble a reader. `python -m tests.vision.strange_boards N` scores N
of each kind. They come from the generator that the networks learnt from, with seeds that they never saw.

Given two more numbers, the fewest whole photos and the most wrong squares, it fails outside them.
"""

import sys
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np

from calibration.calibrate import TeachingPhoto, calibrate
from companion.vision import PhotoReader
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import SCALE
from training.board.boards import make_board
from training.board.light import glare
from training.board.motifs import MOTIF
from training.board.pieces import make_box
from training.board.scenes import NO_PIECE, Table
from training.paint import flat, mix

KINDS = "tiles", "discs", "thick blocks", "one shape in many colours", "dark on dark", "gloss", "one strong colour"
GRID, RIM, PHOTO = Grid(8, 8), 2, 560
SQUARES = GRID.files + 2 * RIM
NAMES = {(RIM + GRID.ranks - 1 - int(y), RIM + int(x)): name for name, (x, y) in GRID.centres.items()}
RAINBOW = [(0.1, 0.1, 0.8), (0.1, 0.42, 0.92), (0.15, 0.8, 0.9), (0.25, 0.55, 0.1), (0.75, 0.35, 0.1), (0.9, 0.9, 0.9)]


def table_of(kind, rng):
    board = make_board(rng, SQUARES, (RIM,) * 4)
    board *= 0.5 / np.median(board[RIM * SCALE : -RIM * SCALE, RIM * SCALE : -RIM * SCALE].max(axis=2)).clip(0.2)
    box = make_box(rng, np.full(3, 0.5), "disc" if kind in ("discs", "dark on dark") else "tile", most_kinds=6)
    if kind == "thick blocks":
        box = replace(box, side=0.98, height=0.45)
    elif kind == "one shape in many colours":
        spot = cv2.circle(np.zeros((MOTIF, MOTIF), np.float32), (32, 32), 22, 1.0, -1)
        box = replace(box, faces=[mix(flat(np.full(3, 0.1), MOTIF), np.array(ink), spot) for ink in RAINBOW])
    elif kind == "dark on dark":
        board *= 0.3
        box = replace(box, height=0.25, faces=[flat(np.full(3, level), MOTIF) for level in (0.09, 0.85)])
    elif kind == "gloss":
        box = replace(box, gloss=0.25)
    elif kind == "one strong colour":
        board = cv2.transform(board, np.outer(rng.permutation([0.03, 0.1, 1.3]), np.full(3, 0.4)))
    return Table(rng, board.clip(0, 1), box)


def photo_of(table, kinds, corners, rng, shine=False):
    """Through a camera that has been knocked by up to a quarter of a square, and chooses its own exposure."""
    view = table.scene(kinds, harsh=0.3).picture.astype(np.float32) / 255
    view = (glare(rng, view, 0.35) if shine else view) * np.float32(np.exp(rng.normal(0, 0.06, 3)))
    grid = np.float32([(0, 8), (8, 8), (8, 0), (0, 0)]) * SCALE + RIM * SCALE - 0.5
    camera = cv2.getPerspectiveTransform(grid, np.float32(corners))
    picture = cv2.warpPerspective(view, camera, (PHOTO, PHOTO), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return cv2.convertScaleAbs(picture.clip(0), alpha=255)


def sitting(kind, seed, photos=2):
    """Teaches from two of each kind of piece. Gives the reader, and further photos with their layouts."""
    rng = np.random.default_rng([KINDS.index(kind), seed])
    table = table_of(kind, rng)
    corners = np.array([(100, 460), (460, 460), (460, 100), (100, 100)]) + rng.uniform(-25, 25, (4, 2))

    def laid(pieces):
        kinds, places = np.full((SQUARES, SQUARES), NO_PIECE), rng.permutation(list(NAMES))[: len(pieces)]
        kinds[tuple(places.T)] = pieces
        layout = {NAMES[tuple(place)]: f"kind-{piece}" for place, piece in zip(places, pieces, strict=True)}
        return photo_of(table, kinds, corners + rng.uniform(-11, 11, 2), rng, kind == "gloss"), layout

    empty = photo_of(table, table.scatter(0), corners, rng)
    teaching_photo = TeachingPhoto(*laid([*range(len(table.box.faces))] * 2))
    reader = PhotoReader(calibrate([teaching_photo], empty, corners, GRID).profile)
    return reader, [laid(rng.integers(len(table.box.faces), size=20)) for _ in range(photos)]


def faults(reading, layout):
    """Each square that was not read right, with what was read."""
    read = reading.tiles | dict.fromkeys(reading.unsure, "unsure")
    return {square: read.get(square, "empty") for square in GRID.centres if read.get(square) != layout.get(square)}


def main(sittings, fewest_whole=0, most_wrong=np.inf):
    total = Counter()
    for kind in KINDS:
        count = Counter()
        for seed in range(sittings):
            reader, photos = sitting(kind, 1000 + seed)
            for picture, layout in photos:
                found = faults(reader.read(picture), layout).values()
                count.update(photos=1, whole=int(not found))
                count.update("unsure" if read == "unsure" else "wrong" for read in found)
        print(
            f"{kind}: {count['whole']} of {count['photos']} photos whole; "
            f"squares unsure {count['unsure']}, wrong {count['wrong']}"
        )
        total += count
    return total["whole"] < fewest_whole or total["wrong"] > most_wrong


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
