"""The die's two small networks: what they take and what they give."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from companion.vision.network import run_network

Array = NDArray[Any]
Name = Literal["locator", "classifier"]

# The locator gives, for each cell of the picture: a score, then the place and size of a die centred near it.
CELL = 8  # pixels
USUAL_SIDE = 16  # pixels along the dice that it finds best; it copes with 10 to 27

# The classifier gives a score for each class, then the place and size of the top face within its crop, the way from
# there to the foot of the die, and its lean.
CROP = 36  # pixels across
CROP_SIDE = 22  # pixels along a die that is cropped just right
NO_FACE = 7  # classes 0-6 are the faces; this is no die, or one that is hidden
ODD_FACE = 8  # a die with some other mark
CLASSES = 9

NOISE = 4  # levels added to a picture's spread, so that a plain one is not blown up
BOLDEST = 5  # spreads: about as far as anything stands out in the training pictures


def standardise(pictures: Array) -> Array:
    """A batch of BGR pictures with each one's exposure and most of its colour cast taken out."""
    values = pictures.reshape(len(pictures), -1, 3).astype(np.float32)
    count = values.shape[1]
    values -= (np.full(count, 1 / count, np.float32) @ values)[:, None]
    spread = np.sqrt(np.einsum("nij,nij->n", values, values) / (3 * count))
    values /= spread[:, None, None] + NOISE
    return values.reshape(pictures.shape)


def standardise_by(sample: Array, pictures: Array) -> Array:
    """As `standardise`, but by a sample of the tray's floor: a bright table would drown a dull die in a dark tray."""
    level, spread = sample.mean((0, 1), dtype=np.float32), np.sqrt(sample.var((0, 1), dtype=np.float32).mean())
    return np.asarray(((pictures - level) / (spread + NOISE)).clip(-BOLDEST, BOLDEST))


def run(name: Name, values: Array) -> Array:
    """The network's output, as (picture, row, column, channel), for a batch of standardised pictures."""
    return run_network(Path(__file__).with_name(f"{name}.npz"), values)
