"""Big plain pip dice, drawn flat, on which a few pips could pass for a whole die.

`python -m tests.vision.die.plain N [SEED]` counts how many of N are read rightly and wrongly, in a photo and in a tray.
"""

import sys
from collections import Counter

import cv2
import numpy as np

from companion.vision.die import TrayWatcher, read_die
from tests.vision.die.drawn import COLOURS, PIPS

SIZE = 240  # pixels across a picture
TRAY = np.array([(20, 20), (220, 20), (220, 220), (20, 220)])


def plain(face, look, sides):
    """A picture of a die. `look` seeds all else, and `sides` are the least and most of the picture that it spans."""
    rng, size = np.random.default_rng(look), SIZE * 3
    body, ink = COLOURS[rng.integers(len(COLOURS))] if rng.random() < 0.5 else ((250, 250, 250), (15, 15, 15))
    ground = rng.integers(30, 230, 3) if rng.random() < 0.4 else np.subtract(body, rng.choice([0, 6, 15, 25]))
    side, corner, spread = rng.uniform(*sides) * size, rng.choice([0, 0.08, 0.2]), rng.uniform(0.22, 0.34)
    radius = min(rng.uniform(0.07, 0.15), spread * 0.47, 0.47 - spread)
    angle = rng.uniform(0, 7) if side < 0.7 * size and rng.random() < 0.7 else 0
    axes = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))]) * side
    centre = size / 2 + rng.uniform(-1, 1, 2) * max(0, size * 0.42 - np.abs(axes).sum(0)[0] / 2)
    picture = np.full((size, size, 3), ground, np.uint8)
    square = [(centre + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.5 - corner) @ axes).astype(np.int32)]
    if rng.random() < 0.25:  # a thin outline
        cv2.polylines(picture, square, True, (120, 120, 120), round(2 * corner * side) + 7)
    cv2.polylines(cv2.fillPoly(picture, square, body), square, True, body, round(2 * corner * side) + 1)
    glossy = look % 5 == 0
    for pip in PIPS[face]:
        at = centre + np.subtract(divmod(pip, 3), 1) * spread @ axes
        cv2.circle(picture, at.astype(int).tolist(), round(radius * side), ink, -1)
        if glossy:
            cv2.circle(picture, (at - radius * side / 4).astype(int).tolist(), round(radius * side / 4), (200,) * 3, -1)
    picture = cv2.resize(picture, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
    return (picture + rng.normal(0, rng.choice([0, 2]), (SIZE, SIZE, 1))).clip(0, 255).astype(np.uint8)


def in_photo(face, look):
    return read_die(plain(face, look, (0.25, 0.98)))


def in_tray(face, look):
    watcher, picture = TrayWatcher(TRAY, six_is_zero=True), plain(face, look, (0.15, 0.45))
    seen = [watcher.see(frame / 10, picture).face for frame in range(5)][-1]
    return 6 if seen == 0 and face == 6 else seen


def verdict(seen, face):
    return "unread" if seen is None else "right" if seen == face else "wrong"


def main(dice, seed=1000):
    for read in in_photo, in_tray:
        counts = Counter(verdict(read(1 + look % 6, look), 1 + look % 6) for look in range(seed, seed + dice))
        print(f"{read.__name__}: {counts['right']} right, {counts['unread']} unread, {counts['wrong']} wrong")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
