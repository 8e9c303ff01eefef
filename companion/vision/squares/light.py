"""How the light in a top view differs from that on the bare board. Pictures here hold whole squares.

Light needs no detail, so most of this works on *cells*: a top view that has been halved twice.
"""

import cv2
import numpy as np

from companion.photos import Array, size_of
from companion.vision.board.top_view import reduced

_DIM = 12  # levels: a channel as weak as this says more about the camera than about the lamp
_WEAK = 0.4  # a share of the strongest channel; a weaker one holds much that the camera mixed in from the others
_SAMPLES = 120  # places that vote on the overall light; each is compared with every other
_AGREEING = 0.25  # a difference of log ratio, summed over the channels, within which two places see the same light
# Shade changes from one square to the next, so near squares count most. Each pair is a reach in squares and a weight.
_SHADE = (0.7, 1.0), (3.0, 0.03)
_UNMIXED = 40  # levels: with less of a colour than one square of this much, the board says nothing about it
_CAST = ((4.0, 1.0),)  # the light's colour changes slowly


def overall_gain(cells: Array, bare: Array) -> Array:
    """The commonest ratio of bare cells to these, by channel. Unlike the median, it holds when pieces cover half."""
    step = round(np.sqrt(cells.shape[0] * cells.shape[1] / _SAMPLES)) | 1  # odd, so as not to keep step with the grid
    seen, known = (it[::step, ::step].reshape(-1, 3).astype(np.float32) for it in (cells, bare))
    ratios = np.log((known + _DIM / 4) / (seen + _DIM / 4))
    votes = np.exp(-sum(np.abs(channel[:, None] - channel) for channel in ratios.T) / _AGREEING)
    weights = votes[votes.sum(axis=1).argmax()] ** 2
    return _ratio(weights @ known / weights.sum(), weights @ seen / weights.sum())


def square_means(cells: Array) -> Array:
    return reduced(cells.astype(np.float32), 3)


def square_gains(seen: Array, known: Array, trust: Array) -> Array:
    """A gain for each square and channel, from `square_means` and how far each square can be trusted to be bare."""
    weights = (trust + 1e-4).astype(np.float32)[..., None]

    def near(means: Array, reaches: tuple[tuple[float, float], ...]) -> Array:
        both = np.dstack([means * weights, weights])
        total = sum(cv2.GaussianBlur(both, (0, 0), reach) * share for reach, share in reaches) + both.mean((0, 1)) / 1e3
        return np.asarray(total[..., :-1] / total[..., -1:])

    cast = _ratio(near(known, _CAST), near(seen, _CAST))
    shade = np.log((known.sum(2, keepdims=True) + _DIM) / ((seen * cast).sum(2, keepdims=True) + _DIM))
    return np.asarray(cast * np.exp(near(shade.astype(np.float32), _SHADE)))


def colour_mixing(known: Array, seen: Array, trust: Array) -> Array:
    """The matrix that takes the bare squares' colours to those that they have now, once the light is evened.

    A camera mixes its channels anew for each white balance, which shifts strong colours in a way that no gain undoes.
    """
    known, seen, prior = known.reshape(-1, 3), seen.reshape(-1, 3), _UNMIXED**2 * np.eye(3)
    weighted = known.T * trust.ravel()
    return np.linalg.solve(weighted @ known + prior, weighted @ seen + prior).T


def evened(picture: Array, gains: Array, out: Array | None = None) -> Array:
    """The picture under gains that are spread smoothly over it."""
    unit = 255 / float(gains.max())  # the gain map is in bytes, which are far quicker than floats
    out = cv2.resize(cv2.convertScaleAbs(gains, alpha=unit), size_of(picture), out)
    return cv2.multiply(picture, out, out, 1 / unit)


def _ratio(known: Array, seen: Array) -> Array:
    """The gain between colours. A board of one strong colour has weak channels, which follow the strong ones."""
    shade = (known.sum(-1, keepdims=True) + 1) / (seen.sum(-1, keepdims=True) + 1)
    trust = np.minimum(known / (known.max(-1, keepdims=True) + 1) / _WEAK, 1) ** 2
    return np.asarray(shade * ((known + _DIM) / (seen * shade + _DIM)) ** trust, np.float32)
