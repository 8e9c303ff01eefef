from itertools import combinations

import cv2
import numpy as np
import pytest

from companion import art
from companion.art.paint import rasterise

SQUARE = art.Box(-0.4, -0.4, 0.4, 0.4)


def in_grey(label, numeral=False, angle=0):
    """With no hue at all, which is worse than any colour blindness, and at only 20 pixels to a square."""
    picture = rasterise(art.placed(art.tile(label, numeral), angle=angle), SQUARE, 20, oversample=8)
    return cv2.cvtColor(picture, cv2.COLOR_BGRA2GRAY).astype(float)


def test_every_face_and_facing_differs_from_every_other_without_colour():
    looks = {label: in_grey(label) for label in art.BLOCKS}
    for label in art.CHARACTERS:
        looks |= {
            (label, numeral, angle): in_grey(label, numeral, angle) for numeral in (0, 1) for angle in (0, 90, 180, 270)
        }
    for one, other in combinations(looks, 2):
        assert np.mean(abs(looks[one] - looks[other]) > 40) > 0.12, (one, other)


def test_a_face_down_block_looks_the_same_from_every_side():
    assert in_grey("block", angle=90) == pytest.approx(in_grey("block"), abs=12)


@pytest.mark.parametrize("face", range(7))
def test_the_die_shows_its_face_in_pips(face):
    picture = cv2.cvtColor(rasterise(art.die(face), SQUARE, 60), cv2.COLOR_BGRA2GRAY)
    assert cv2.connectedComponents((picture < 100).astype(np.uint8))[0] - 1 == face
