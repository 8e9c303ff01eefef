"""Finds the dice in a picture with one network, and weighs each one's top face with the other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.die.network import CELL, CLASSES, CROP, CROP_SIDE, NO_FACE, ODD_FACE, USUAL_SIDE, Array, run
from companion.vision.die.window import Place, Window, shrink, turn

SCALE_STEP = 1.6  # the locator copes with dice this much apart in size
FAINTEST = 0.08  # the lowest locator score that is worth a closer look
SURE = 0.8
LIKELY = 0.25  # and the lowest at which a face is believed
# Each face is weighed at several angles and sizes, as the network's mistakes seldom survive them all.
VIEWS = [turn(degrees) * zoom for degrees, zoom in ((0, 1), (200, 0.9), (130, 1.1), (285, 1), (65, 0.95), (335, 1.05))]


@dataclass(frozen=True)
class Find:
    place: Place
    score: float  # the locator's belief that a die is here, hidden or not
    chances: Array  # of each of the classifier's classes

    @property
    def in_view(self) -> float:
        """The chance that this is a die, lying flat and uncovered."""
        return 1 - float(self.chances[NO_FACE])

    @property
    def weight(self) -> float:
        """For ranking finds. Marks are evidence of a die; a blank may be a shadow, or one pip of a larger die."""
        return self.score * (self.in_view + 0.1 - 0.4 * float(self.chances[0]))

    @property
    def face(self) -> int | None:
        best = int(self.chances.argmax())
        sure = self.chances[best] >= SURE and self.score >= LIKELY
        return best if sure and best not in (NO_FACE, ODD_FACE) else None


def sides_between(smallest: float, largest: float) -> list[float]:
    """The sizes of die to search for, so as to miss none in that range."""
    count = max(1, int(np.ceil(np.log(largest / smallest) / np.log(SCALE_STEP))))
    return [smallest * (largest / smallest) ** ((i + 0.5) / count) for i in range(count)]


def find_dice(
    window: Window, sides: Iterable[float], most: int, allowed: Callable[[Place], bool] = lambda _: True
) -> list[Find]:
    """Up to `most` things that may be dice of about those sizes, likeliest first."""
    peaks = sorted((peak for side in sides for peak in _peaks(window, side)), key=lambda peak: -peak[0])
    chosen: list[tuple[float, Place]] = []
    for score, place in peaks:
        if len(chosen) == most or (chosen and score < chosen[0][0] / 2):
            break
        if not any(_same(place, other) for _, other in chosen) and allowed(place):
            chosen.append((score, place))
    finds = [_weigh(window, *peak) for peak in chosen]
    dice = [find for find in finds if not any(_holds(find, other) for other in finds)]
    return sorted(dice, key=lambda find: -find.weight)


def _holds(outer: Find, inner: Find) -> bool:
    """Whether a die lies inside the outer find, which must then be a tray or a cup."""
    if outer.place.side < 2 * inner.place.side or inner.place.sides_from(outer.place) > 1 or inner.score < 0.4:
        return False
    marked = inner.in_view - inner.chances[0] > 0.9  # a blank one could be a pip, unless the outer is in doubt
    return bool(marked or (inner.in_view > 0.6 and outer.in_view < 0.97 and outer.chances.argmax() in (0, 1, ODD_FACE)))


def _same(one: Place, other: Place) -> bool:
    return one.sides_from(other) < 0.5 and 1 / SCALE_STEP < one.side / other.side < SCALE_STEP


def _peaks(window: Window, side: float) -> list[tuple[float, Place]]:
    small = shrink(window.picture, USUAL_SIDE / side)
    across, down = window.picture.shape[1] / small.shape[1], window.picture.shape[0] / small.shape[0]
    padded = cv2.copyMakeBorder(small, 0, -len(small) % CELL, 0, -small.shape[1] % CELL, cv2.BORDER_REPLICATE)
    cells = run("locator", padded[None])[0]
    scores = 1 / (1 + np.exp(-cells[..., 0].clip(-30, 30)))
    peaks = []
    for row, column in np.argwhere((scores > FAINTEST) & (scores == cv2.dilate(scores, np.ones((3, 3))))).tolist():
        _, right, lower, size = cells[row, column].tolist()
        x, y = (column + 0.5 + right) * CELL * across - 0.5, (row + 0.5 + lower) * CELL * down - 0.5
        peaks.append((float(scores[row, column]), Place(x + window.left, y + window.top, side * float(np.exp(size)))))
    return peaks


def _weigh(window: Window, score: float, place: Place) -> Find:
    chances, better = _classify(window, place, VIEWS[:2])
    if chances[NO_FACE] > 0.98:
        return Find(place, score, chances)
    chances, best = _classify(window, better, VIEWS[2:4] if chances.max() > 0.98 else VIEWS)
    return Find(best, score, chances)


def _classify(window: Window, place: Place, views: list[Array]) -> tuple[Array, Place]:
    """The chance of each class, and a better idea of the place."""
    output = run("classifier", window.cuts(place, CROP, CROP_SIDE, views))[:, 0, 0]
    logits = output[:, :CLASSES].mean(0)
    chances = np.exp(logits - logits.max())
    right, lower = np.einsum("nij,nj->i", views, output[:, CLASSES:-1]) / len(views) * place.side
    growth = np.exp(output[:, -1].mean()) * np.sqrt(np.linalg.det(views)).mean()
    return chances / chances.sum(), Place(place.x + right, place.y + lower, place.side * float(growth))
