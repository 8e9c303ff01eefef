"""Whether each square is bare, holds a piece or is covered: a small network compares it with the bare board."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from companion.photos import Array
from companion.vision.board.top_view import SCALE, reduced
from companion.vision.network import log_levels, run_network

BARE, PIECE, COVERED = range(3)
PLAINLY_BARE = np.log(0.99)  # no closer look could overturn these odds
OUTPUTS = 8  # those three; the piece's way right and down; cosine and sine of four times its skew; log of its side
_WEIGHTS = Path(__file__).with_name("occupancy.npz")


def comparison(top_view: Array, bare: Array) -> Array:
    """What the network takes, from two pictures in about the same light, at half the top view's scale."""
    seen = log_levels(top_view)
    return cv2.merge([seen, 2 * (seen - log_levels(bare))])


class Occupancy(NamedTuple):
    """What the network says of each square. Each array has a row and a column for every square."""

    odds: Array  # the log of the chance of BARE, PIECE and COVERED
    poses: Array  # of the piece, as `cut_patches` takes them
    sides: Array  # of the piece, in squares


def find_occupancy(top_view: Array, bare: Array, gain: Array, favour: Array | float = 0) -> Occupancy:
    """Run the network on two pictures of whole squares. `gain` brings each channel into the bare board's light.

    `favour` is added to each square's log odds of being bare.
    """
    seen = cv2.transform(reduced(top_view, 1).astype(np.float32), np.diag(gain))
    output = run_network(_WEIGHTS, comparison(seen, reduced(bare, 1))[None])[0]
    scores, (right, down, cosine, sine, size) = (
        output[..., : COVERED + 1],
        output[..., COVERED + 1 :].transpose(2, 0, 1),
    )
    scores[..., BARE] += favour
    rows, columns = np.indices(size.shape) + 0.5
    # A round piece shows no skew, and gets a short vector, which must not be taken at its word.
    skews = np.arctan2(sine, cosine) / 4 * np.minimum(2 * np.hypot(sine, cosine), 1)
    poses = np.dstack([(columns + right) * SCALE - 0.5, (rows + down) * SCALE - 0.5, skews, np.ones_like(skews)])
    return Occupancy(scores - np.logaddexp.reduce(scores, axis=2, keepdims=True), poses, np.exp(size))
