"""Glare: a lamp's reflection adds light to a glossy tile, whatever is printed on it.

So the light from a face is a *gain* times its look's, plus a *veil*. Both are shares of white. The veil stays where the
lamp puts it, so what one tile shows of it holds for the next tile to lie there.
"""

import cv2
import numpy as np

from companion.photos import Array, size_of
from companion.vision.board.top_view import SCALE
from companion.vision.squares.likeness import FACE, RIM, SPAN

NO_GLARE = np.array([1, 1, 1, 0, 0, 0], np.float32)  # a gain for each channel, and then a veil for each
FAINT = 0.02  # a veil that changes no reading
_GAMMA = 2.2  # cameras store light to this root, and glare adds to the light itself
_LIGHT = ((np.arange(256) / 255) ** _GAMMA).astype(np.float32)
_INNER = slice(RIM, -RIM), slice(RIM, -RIM)
_DOWN, _RIGHT = (np.indices((FACE, FACE), np.float32) - (FACE - 1) / 2) / FACE
_ON_TILE = (np.maximum(np.abs(_DOWN), np.abs(_RIGHT)) < 0.5 / SPAN - 1 / FACE)[..., None]  # the board may be matt
_WHITE = np.stack([np.ones_like(_DOWN), _RIGHT, _DOWN])[..., None].repeat(3, axis=3)  # even, and sloping either way
_TINTS = np.ones((FACE, FACE, 1), np.float32) * np.array([(1, 0, -1), (-0.5, 1, -0.5)], np.float32)[:, None, None]
_VEILS = np.concatenate([_WHITE, _TINTS])
# What a gain other than 1 costs a fit, and a tinted veil. A plain tile cannot tell a gain from a veil, and a veil of
# any colour would let one army's tile pass for the other's.
_GAIN_COST, _TINT_COST = 0.003, 0.3
_PLAIN_BOARD = 0.0003  # the variance of light below which a square has no print to tell a veil by
_AROUND = SCALE + 1, SCALE + 1  # pixels; over less than a square, the grid would print itself on what is taken off
_BURNT = 250  # levels
_WHITE_LAMP = 0.02  # the weight of a white veil, beside the sum of the squares of the veils that are seen
_LEAST_GAIN = 0.3  # dividing by less would only bring out noise
_REACH, _UNSEEN = 0.8, 0.02  # squares over which a veil holds, and the weight of "none" beside that of a tile there


def without_glare(faces: Array, looks: Array, *, tinted: bool = False) -> tuple[Array, Array]:
    """Each face with no more glare than its aligned look has; and the veil, which is white unless `tinted`."""
    seen, known = _LIGHT[faces], _LIGHT[looks]
    parts = np.concatenate([known[:, None], np.broadcast_to(_VEILS, (len(faces), *_VEILS.shape))], axis=1)
    inner = parts[:, :, *_INNER].reshape(*parts.shape[:2], -1)
    costs = [_GAIN_COST, 0, 0, 0, *[0 if tinted else _TINT_COST] * len(_TINTS)]
    normal = inner @ inner.transpose(0, 2, 1) + np.diag(costs) * inner.shape[2]
    fit = np.linalg.solve(normal, inner @ (seen - known)[:, *_INNER].reshape(len(faces), -1, 1))[..., 0]
    gains = (1 + fit[:, 0]).clip(_LEAST_GAIN)[:, None, None, None]
    return np.where(_ON_TILE, _levels((seen - np.tensordot(fit[:, 1:], _VEILS, 1)) / gains), looks), fit[:, 1]


def measure_glare(face: Array, look: Array) -> Array:
    """The gains and veils of a face that is known to be this look's, so that each channel may have its own."""
    seen, known = (_LIGHT[it][_INNER].reshape(-1, 3) for it in (face, look))
    detail = known - known.mean(axis=0)
    gains = ((detail * seen).mean(axis=0) + _GAIN_COST / 10) / ((detail**2).mean(axis=0) + _GAIN_COST / 10)
    gains = gains.clip(_LEAST_GAIN)
    return np.concatenate([gains, seen.mean(axis=0) - gains * known.mean(axis=0)])


def cleared(pictures: Array, glares: Array, side: float) -> Array:
    """Each picture with the gains and veils undone on the tile in its middle, which is `side` pixels wide."""
    on_tile = np.abs(np.indices(pictures.shape[1:3]) - (pictures.shape[1] - 1) / 2).max(axis=0)[..., None] < side / 2
    light = (_LIGHT[pictures] - glares[:, None, None, 3:]) / glares[:, None, None, :3]
    return np.where(on_tile, _levels(light), pictures)


def board_veils(seen: Array, bare: Array, gain: Array, trust: Array) -> tuple[Array, Array]:
    """The veil on each square of a glossy board, and its colour in the picture `seen`. Both hold whole squares.

    More light makes a board's print bolder, and a veil does not. `gain` brings each channel into the bare board's
    light, in which the veils are given; `trust` says which squares are bare.
    """
    scale = gain.astype(np.float32) ** _GAMMA
    now, was = cv2.LUT(seen, _LIGHT[:, None, None] * scale), cv2.LUT(bare, _LIGHT)
    colours, usual_colours, products, squares = (
        cv2.resize(it, trust.shape[::-1], interpolation=cv2.INTER_AREA) for it in (now, was, now * was, was * was)
    )
    level, mean, product, square = np.stack([colours, usual_colours, products, squares]) @ np.full(3, 1 / 3)
    usual = mean + 1e-3
    gains = (product - usual * level + _PLAIN_BOARD * level / usual) / (square - mean**2 + _PLAIN_BOARD)
    extra = colours - np.maximum(gains, 1)[..., None] * usual_colours  # blur fades a print too, but is no brighter
    veils = extra.mean(axis=2)
    both = cv2.GaussianBlur(np.dstack([veils * trust, trust]).astype(np.float32), (0, 0), _REACH)
    # One lamp has one colour. A square that is burnt out in any channel cannot show it.
    unburnt = seen.reshape(len(trust), -1, seen[0].size).max(axis=1).reshape(*trust.shape, -1).max(axis=2) < _BURNT
    colour = np.tensordot(veils.clip(0) * trust * unburnt, extra, 2).clip(0) + _WHITE_LAMP
    return np.asarray(both[..., 0].clip(0) / (both[..., 1] + _UNSEEN)), colour / colour.mean() / scale


def unveiled(picture: Array, veils: Array, colour: Array) -> Array:
    """The picture with these veils, one for each square, taken off. No more is taken than the darkest ink has."""
    light = cv2.LUT(picture, _LIGHT)
    darkest = np.minimum.reduce([channel / share for channel, share in zip(cv2.split(light), colour, strict=True)])
    darkest = cv2.blur(cv2.erode(darkest.astype(np.float32), np.ones(_AROUND, np.uint8)), _AROUND)
    veil = np.minimum(cv2.resize(veils, size_of(picture)), darkest)
    return _levels(light - cv2.transform(veil, colour[:, None]))


def matters(glares: Array) -> Array:
    return np.asarray((np.abs(glares - NO_GLARE) > FAINT * np.array([10, 10, 10, 1, 1, 1])).any(axis=-1))


def spread(measured: Array) -> Array:
    """The glare on every square, from a map that has NaN wherever none has been measured."""
    seen = ~np.isnan(measured[..., :1])
    both = np.dstack([np.where(seen, measured - NO_GLARE, 0), seen]).astype(np.float32)
    near = cv2.GaussianBlur(both, (0, 0), _REACH, borderType=cv2.BORDER_CONSTANT)
    return np.where(seen, measured, NO_GLARE + near[..., :-1] / (near[..., -1:] + _UNSEEN))


def _levels(light: Array) -> Array:
    return np.asarray(light.clip(0, 1).astype(np.float32) ** np.float32(1 / _GAMMA) * 255, np.uint8)
