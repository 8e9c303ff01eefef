"""Lays a look exactly over a face and compares them pixel by pixel, to see details such as dots on a letter."""

import cv2
import numpy as np

from companion.photos import Array
from companion.vision.squares.likeness import FACE, RIM, cut_faces, face_zoom

_SIDE = FACE - 2 * RIM
_PASSES = 4
_MOST_STEP = np.array([1.5, 1.5, 0.12])  # pixels right and down, and radians, in one pass
_DAMPING = np.diag([1e-4, 1e-3, 1e-3, 0.03])  # shares of the print's energy; a round print must not spin freely
_FAINT = 3 * _SIDE**2 * 14**2  # the energy of a print of 14 levels; fainter ones are mostly grain, and count less
_SPOT, _SPOT_SHARE = 4, 0.1  # the pixels across the worst spot, and how much it counts beside the whole
_DOWN, _RIGHT = np.indices((_SIDE, _SIDE), np.float32) - np.float32(_SIDE - 1) / 2
_SHADING = np.linalg.qr(np.column_stack([np.ones(_SIDE**2, np.float32), _RIGHT.ravel(), _DOWN.ravel()]))[0]


def align(top_view: Array, poses: Array, looks: Array, tile_side: float) -> Array:
    """For each pose and look's face, the pose that fits best."""
    looks, poses = _softened(looks), poses.copy()
    down, right = (slope[:, RIM:-RIM, RIM:-RIM] for slope in np.gradient(looks, axis=(1, 2)))
    spin = down * _RIGHT[..., None] - right * _DOWN[..., None]
    prints = _prints(looks)
    # Least squares for the contrast and a small move, as in Lucas and Kanade's method.
    basis = np.stack([prints, *map(_unshaded, (right, down, spin))], axis=1)
    normal = basis @ basis.transpose(0, 2, 1)
    solvers = np.linalg.inv(normal + _DAMPING * (normal[:, :1, :1] + _FAINT))
    for _ in range(_PASSES):
        seen = _prints(_softened(cut_faces(top_view, poses, tile_side)))
        fit = (solvers @ (basis @ seen[..., None]))[..., 0]
        across, along, turn = np.clip(-fit[:, 1:] / np.maximum(fit[:, :1], 0.05), -_MOST_STEP, _MOST_STEP).T
        move = (across + 1j * along) * np.exp(1j * poses[:, 2]) * face_zoom(tile_side)
        poses[:, :3] += np.column_stack([move.real, move.imag, turn])
    return poses


def print_distances(faces: Array, looks: Array) -> Array:
    """How far the print of each aligned face is from its look's, from 0 to about 1."""
    errors = (unit_prints(faces) - unit_prints(looks)) ** 2 / 2
    errors = errors.reshape(-1, _SIDE, 3) @ np.ones(3, np.float32)
    spots = cv2.blur(errors, (_SPOT, _SPOT)).reshape(len(faces), -1).max(axis=1) * _SIDE**2
    return np.asarray(errors.reshape(len(faces), -1).sum(axis=1) + _SPOT_SHARE * spots)


def unit_prints(faces: Array) -> Array:
    """Each face's print as a row of about unit length, or less if it is faint."""
    prints = _prints(_softened(faces))
    return np.asarray(prints / np.sqrt((prints**2).sum(axis=1, keepdims=True) + _FAINT))


def _softened(faces: Array) -> Array:
    """Blur faces, so that focus and a fraction of a pixel matter less. They bleed together only at the unused rims."""
    return cv2.GaussianBlur(faces.reshape(-1, FACE, 3).astype(np.float32), (3, 3), 0.7).reshape(faces.shape)


def _prints(faces: Array) -> Array:
    return _unshaded(faces[:, RIM:-RIM, RIM:-RIM])


def _unshaded(patches: Array) -> Array:
    """Each patch as one row, without its overall colour and any even slope of light."""
    pixels = patches.reshape(len(patches), -1, 3)
    return np.asarray((pixels - _SHADING @ (_SHADING.T @ pixels)).reshape(len(patches), -1))
