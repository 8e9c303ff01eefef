"""Counts the right, unread and wrong faces of level and leaning dice, in a photo and in a tray.

`python -m tests.vision.die.leaning N [SEED]` draws N dice for each row, under cameras up to 30 degrees from upright.
"""

import sys
from collections import Counter, defaultdict
from copy import deepcopy
from itertools import count

import numpy as np

from companion.vision.die import TrayWatcher, read_die
from tests.vision.die.plain import verdict
from tests.vision.die.solid import TRAY, lying


def verdicts(look):
    """How one die under one camera is read, by where it is seen and how it lies."""
    rng, clock = np.random.default_rng(look), count(0, 0.1)
    camera, watcher = rng.uniform(0, 30), TrayWatcher(TRAY)

    def throw(tilt, x, roll=0):
        faces = rng.permutation(6)[:3].tolist()
        spin = rng.uniform(0, 360) if tilt == 0 or rng.random() < 0.3 else 0  # most leaning dice rest on an edge
        return lying(faces, camera, spin, tilt, rng.uniform(0, 360), (x, 100), look, roll), faces[0]

    def watch(watcher, picture):
        return [watcher.see(next(clock), picture) for _ in range(4)][-1].face

    tilts = {"level": 0, "leaning 10-30": rng.uniform(10, 30), "leaning 30-45": rng.uniform(30, 45)}
    for lie, tilt in tilts.items():
        for seen, roll in ("photo", 0), ("photo turned any way", rng.uniform(0, 360)):
            picture, face = throw(tilt, 100, roll)
            yield (seen, lie), verdict(read_die(picture[40:160, 40:160]), face)
    for throws in range(4):
        for lie, tilt in tilts.items() if throws != 2 else ():
            picture, face = throw(tilt, 100)
            yield (f"tray after {throws} level", lie), verdict(watch(deepcopy(watcher), picture), face)
        watch(watcher, throw(0, (50, 150)[throws % 2])[0])


def main(dice, seed=1000):
    rows = defaultdict(Counter)
    for look in range(seed, seed + dice):
        for row, outcome in verdicts(look):
            rows[row][outcome] += 1
    for (seen, lie), counts in sorted(rows.items()):
        print(f"{seen}, {lie}: {counts['right']} right, {counts['unread']} unread, {counts['wrong']} wrong")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
