"""Checks that a reading accounts for every like pip near it.

The classifier sees only a little way round a place. So on a big plain die, one pip can pass for a blank die, a pip with
its ground or its glint for a 1, and a row of three for a 3.
"""

import cv2
import numpy as np

from companion.vision.die.network import Array
from companion.vision.die.window import Place, Window

VIEW = 320  # pixels across the picture that is searched for pips
SIDE, PIP_SIDE = 36, 20  # pixels along the supposed die in it: as a part of a face, and as a single pip
FEWEST_PIXELS = 12  # in a pip; anything smaller has no shape to judge
OVAL = 0.68, 0.85  # the share of its box that a pip may fill: an ellipse fills 0.79, and a die nearly all
ROUND = 0.9  # the share of its circle that a pip fills; a die with very round corners fills about 0.8
LIKE = 1.2  # the most that two pips of a face differ in any direction; those on a side are squashed by more
FARTHEST = 9  # pip widths between the opposite corners of a face
SIDE_BY_SPAN, SIDE_BY_PIP = 1.3, 4.5  # a usual die's side over the span of its pips' centres, and over a pip's width


def whole_face(window: Window, place: Place, face: int) -> Place | None:
    """Where the whole face lies, if there are more pips at that place than `face` accounts for."""
    whole = _enclose_pips(window, place, face, is_pip=True) if face <= 1 else None
    return whole or (_enclose_pips(window, place, face, is_pip=False) if face else None)


def _enclose_pips(window: Window, place: Place, face: int, is_pip: bool) -> Place | None:
    """The place round the like pips, if they are too many. `is_pip` supposes the place itself to be one of them."""
    side = PIP_SIDE if is_pip else SIDE
    spots = _spots(window.cut(place, VIEW, side), side, is_pip)
    own = min(spots, key=lambda spot: np.hypot(*spot.mean(0) - VIEW / 2), default=None)
    if own is None or np.hypot(*own.mean(0) - VIEW / 2) > side / 2:
        return None
    centres = np.array([spot.mean(0) for spot in spots if _are_alike(spot, own)], np.float32)
    width = 2 * cv2.minEnclosingCircle(own)[1]
    if len(centres) <= face or (is_pip and width < side * 0.7):
        return None
    if len(centres) == 1 and cv2.contourArea(own) < ROUND * np.pi * width**2 / 4:  # a blank die after all
        return None
    (x, y), reach = cv2.minEnclosingCircle(centres)
    whole = 2 * reach * SIDE_BY_SPAN if len(centres) > 1 else width * SIDE_BY_PIP
    step, middle = place.side / side, (VIEW - 1) / 2
    return Place(place.x + (x - middle) * step, place.y + (y - middle) * step, whole * step)


def _spots(view: Array, side: int, is_pip: bool) -> list[Array]:
    """The outlines of the oval holes in the patch of one colour that surrounds the middle of the view."""
    near = view[VIEW // 2 - side :, VIEW // 2 - side :][: 2 * side, : 2 * side]
    reach = np.hypot(*(np.mgrid[: 2 * side, : 2 * side] - side + 0.5)) / side
    body = np.median(near[(reach > 0.65) & (reach < 0.9) if is_pip else reach < 0.5], 0)
    unlike = cv2.transform(cv2.absdiff(view, np.append(body, 0)), np.full((1, 3), 1 / 3))
    ink = np.percentile(np.abs(near[reach < 0.4] - body).mean(1), 98)
    outlines, tree = cv2.findContours((unlike < ink / 2).astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    holes = [
        (tree[0, i, 3], outline[:, 0]) for i, outline in enumerate(outlines) if tree[0, i, 3] >= 0 and _is_oval(outline)
    ]
    patch = min(holes, key=lambda hole: np.hypot(*hole[1].mean(0) - VIEW / 2), default=[None])[0]
    return [outline for parent, outline in holes if parent == patch]


def _spread(outline: Array) -> Array:
    """The covariance of the points within an outline, which holds its size and shape."""
    moments = cv2.moments(outline)
    return np.reshape([moments[name] / moments["m00"] for name in ("mu20", "mu11", "mu11", "mu02")], (2, 2))


def _is_oval(outline: Array) -> bool:
    area, (short, long) = cv2.contourArea(outline), sorted(cv2.minAreaRect(outline)[1])
    return area >= FEWEST_PIXELS and long < 2 * short and OVAL[0] < area / (short * long) < OVAL[1]


def _are_alike(spot: Array, own: Array) -> bool:
    ratios = np.sqrt(np.linalg.eigvals(np.linalg.solve(_spread(own), _spread(spot))).real)
    near = np.hypot(*spot.mean(0) - own.mean(0)) < FARTHEST * np.sqrt(4 * cv2.contourArea(own) / np.pi)
    return bool(near and ratios.min() > 1 / LIKE and ratios.max() < LIKE)
