"""Finds arms: whatever covers squares and reaches in from the picture's edge, as a mug does not."""

import cv2
import numpy as np

from companion.photos import Array
from companion.vision.squares.occupancy import COVERED

# Log chances. A faint sign of a cover, such as a fingertip gives, counts where it joins a plain one.
_FAINT, _PLAIN = np.log(0.15), np.log(0.5)


def find_arms(odds: Array, visible: Array) -> Array:
    """Mask the squares under an arm, from a survey's odds and the mask of those that are in the picture."""
    covered, around = odds[..., COVERED], np.ones((3, 3), np.uint8)
    inside = cv2.erode(visible.astype(np.uint8), around, borderType=cv2.BORDER_CONSTANT, borderValue=0) > 0
    labels = cv2.connectedComponents((covered > _FAINT).astype(np.uint8))[1]
    return np.isin(labels, list({*labels[~inside].tolist()} & {*labels[covered > _PLAIN].tolist()}))
