"""Dice in three dimensions, which can lean. The training code draws them, from other seeds.

`python -m tests.vision.die.solid N [FEWEST]` counts how many of N dice on their edge are refused in a photo, and fails
if that is under FEWEST.
"""

import sys

import cv2
import numpy as np

from companion.vision.die import read_die
from training.die.faces import pip_faces
from training.die.solid import SPRITE, paint_die, shape_from
from training.paint import flat, mix

FELT = np.array([64, 115, 38])
SIZE = 200  # pixels across a picture
TRAY = np.array([(10, 10), (190, 10), (190, 190), (10, 190)])


def lying(faces, camera, spin, tilt=0, towards=0, at=(100, 100), look=0, roll=0):
    """A picture of a die on felt. Angles are in degrees: the camera's from upright, and the die's from level.

    `faces` are the most upward one, then two sides. The die leans away from the camera when `towards` is 0. `roll`
    turns the camera about its own axis, and `look` seeds the die's shape and colours.
    """
    view = _about(2, spin) @ _about(0, -tilt) @ _about(2, towards) @ _about(0, -camera) @ _about(2, roll)
    axes = np.roll([0, 1, 2], 2 - np.abs(view[:, 2]).argmax())  # the face that is most in view is drawn as the top
    rng = np.random.default_rng(look)
    shape = shape_from(rng, view[axes] * np.sign(view[axes[2], 2]))
    marks = pip_faces(rng, [faces[(axis + 1) % 3] for axis in np.roll(axes, 1)])
    die = mix(flat(FELT / 255, SPRITE), paint_die(rng, shape, marks), shape.cover)
    shift = np.column_stack([np.eye(2), np.subtract(at, SPRITE / 2)])
    return cv2.warpAffine(cv2.convertScaleAbs(die, alpha=255), shift, (SIZE, SIZE), borderValue=FELT.tolist())


def level(camera, look):
    """A close photo of a die that shows a 4."""
    return lying([4, 2, 1], camera, spin=37 * look, look=look)[40:160, 40:160]


def on_edge(camera, look):
    """A close photo of a die that shows a 4 and a 1 equally."""
    return lying([4, 2, 1], camera, spin=0, tilt=45, towards=90, look=look)[40:160, 40:160]


def _about(axis, degrees):
    return cv2.Rodrigues(np.eye(3)[axis] * np.radians(degrees))[0]


def main(dice, fewest=0):
    refused = sum(read_die(on_edge(camera=number % 20, look=1000 + number)) is None for number in range(dice))
    print(f"{refused} of {dice} dice on their edge were refused.")
    return refused < fewest


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
