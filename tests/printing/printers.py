"""The printed set as poor printers and rooms give it.

`python -m tests.printing.printers SEEDS` starts each from one photo with a block on it, and then reads every tile.
"""

import sys
from collections import Counter
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from calibration.printed import printed_set_in_use
from companion.sim import Die, Renderer, Viewpoint, lay
from companion.vision import PhotoReader
from tests.calibration.boxes import every_tile
from tests.printing.paper_table import PaperTable

GREY = np.tile([0.11, 0.59, 0.3], (3, 1))
# Each takes and gives BGR levels from 0 to 1.
PRINTERS = {
    "true": lambda ink: ink,
    "pale": lambda ink: 0.25 + 0.72 * ink @ (GREY + 0.7 * (np.eye(3) - GREY)).T,
    "heavy": lambda ink: 0.06 + 0.9 * ink**1.7,
    "low on cyan": lambda ink: ink * (1, 1, 0.6) + (0, 0, 0.4),
    "no colour": lambda ink: 0.1 + 0.85 * ink @ GREY.T,
}


@cache
def paper():
    return PaperTable("a4", 33.33)


@cache
def printed_by(printer):
    def artwork(name, scale):
        picture, area = paper().artwork(name, scale)
        if name.startswith(("die", "tile coin")):
            return picture, area
        inked = cv2.convertScaleAbs(PRINTERS[printer](picture[..., :3] / 255), alpha=255)
        return np.dstack([inked, picture[..., 3]]), area

    return artwork


def room(printer, seed):
    """The viewpoint, and what its camera makes of a scene under a lamp of some colour."""
    rng = np.random.default_rng(seed)
    size = [(1280, 960), (960, 720), (640, 480)][seed % 3]
    viewpoint = Viewpoint(size, tilt=rng.uniform(0, 22), turn=rng.uniform(0, 360), barrel=rng.uniform(0, 0.05))
    renderer, lamp = Renderer(viewpoint, artwork=printed_by(printer)), np.diag(np.exp(rng.normal(-0.15, 0.12, 3)))
    return viewpoint, lambda scene: cv2.transform(renderer.draw(replace(scene, die=Die(3))), lamp)


def main(seeds):
    for printer in PRINTERS:
        ends = Counter()
        for seed in range(1000, 1000 + seeds):
            (viewpoint, photo), (tiles, scene) = room(printer, seed), every_tile(seed)
            if printed := printed_set_in_use(photo(lay({"e5": "block"}))):
                reading, tray = PhotoReader(printed.profile).read(photo(scene)), printed.profile.tray
                whole = reading.tiles == tiles and not reading.unsure
                ends["whole" if whole else "unsure" if reading.tiles.items() <= tiles.items() else "wrong"] += 1
                ends["tray"] += tray is not None and bool(np.abs(tray.mean(0) - viewpoint.tray.mean(0)).max() < 5)
            else:
                ends["not started"] += 1
        print(f"{printer}: {dict(ends)}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
