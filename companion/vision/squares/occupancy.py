"""Whether each square is bare, holds a piece or is covered: a small network compares it with the bare board."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from companion.photos import Array
from companion.vision.board.top_view import SCALE, reduced
from companion.vision.network import log_levels, run_network

BARE, PIECE, COVERED = range(3)
PLAINLY = np.log(0.99)  # no closer look could overturn these odds
OUTPUTS = 8  # those three; the piece's way right and down; cosine and sine of four times its skew; log of its side
_WEIGHTS = Path(__file__).with_name("occupancy.npz")
_COMPARING = np.kron([[1, 2], [0, -2]], np.eye(3)).astype(np.float32)  # to what is seen, and twice how it differs
_LEVELS = np.arange(256, dtype=np.float32)[:, None, None]


def comparison(both: Array) -> Array:
    """What the network takes, from the `log_levels` of a picture and of the bare board, side by side as six channels.

    They are in about the same light, at half the top view's scale.
    """
    return (both.reshape(-1, 6) @ _COMPARING).reshape(both.shape)


class Occupancy(NamedTuple):
    """What the network says of each square. Each array has a row and a column for every square."""

    odds: Array  # the log of the chance of BARE, PIECE and COVERED
    poses: Array  # of the piece, as `cut_patches` takes them
    sides: Array  # of the piece, in squares


def find_occupancy(top_view: Array, bare: Array, gain: Array, favour: Array | float = 0) -> Occupancy:
    """Run the network on two pictures of whole squares. `gain` brings each channel into the bare board's light.

    `favour` is added to each square's log odds of being bare.
    """
    logs = log_levels(_LEVELS * np.array([*gain, 1, 1, 1], np.float32))  # a table spares taking one for every pixel
    both = cv2.merge([reduced(top_view, 1), reduced(bare, 1)])
    output = run_network(_WEIGHTS, comparison(cv2.LUT(both, logs))[None])[0]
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
