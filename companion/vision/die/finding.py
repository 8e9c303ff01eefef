"""Finds the dice in a picture with one network, and weighs each one's top face with the other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from companion.vision.die.network import (
    CELL,
    CLASSES,
    CROP,
    CROP_SIDE,
    NO_FACE,
    ODD_FACE,
    USUAL_SIDE,
    Array,
    run,
    standardise,
    standardise_by,
)
from companion.vision.die.pips import whole_face
from companion.vision.die.window import Place, Window, shrink, turn

SCALE_STEP = 1.6  # the locator copes with dice this much apart in size
FAINTEST = 0.08  # the lowest locator score that is worth a closer look
LIKELY = 0.25  # the lowest at which a face is believed
PLAIN = 0.6  # one that a knuckle seldom gets, and an empty tray never
CERTAIN = 0.9  # a chance of being a die in view that no part of a hand gets
SURE = 0.8  # the chance that a face must have
SURE_OF_SIX = 0.9  # the game's die has no 6, and an ornate numeral is more like a 6 than like anything else
COCKED = 0.7  # the lean at which a side could be taken for the top
# A camera that is held aslant shows the near side of a level die below its top. A side is only more in view than the
# top when the die leans away from the camera, and then the top shows above it, like a foot that points upwards.
USUAL_FOOT, ODD_FOOT = (0, 0.3), 0.55  # sides; this allows 15 degrees upwards and 27 to either side
FLOOR = 0.75  # the share of a tray's width that is surely floor
# Each face is weighed at several angles and sizes, as the network's mistakes seldom survive them all.
WARPS = [turn(degrees) * zoom for degrees, zoom in ((0, 1), (200, 0.9), (130, 1.1), (285, 1), (65, 0.95), (335, 1.05))]


@dataclass(frozen=True)
class DieCandidate:
    """Something that may be a die, with what the two networks make of it."""

    place: Place
    score: float  # the locator's belief that a die is here, hidden or not
    chances: Array  # of each of the classifier's classes
    foot: Array  # the way from the middle of the top face to that of the bottom one, in sides
    lean: float  # the area of the widest marked side over that of the top

    @property
    def in_view(self) -> float:
        """The chance that this is a die, and uncovered."""
        return 1 - float(self.chances[NO_FACE])

    @property
    def is_die(self) -> bool:
        return self.in_view > 0.5 and self.score >= LIKELY

    @property
    def is_plain(self) -> bool:
        """Whether both networks take it for a die, and one has no doubt. That is proof enough without a face."""
        return self.is_die and (self.score > PLAIN or self.in_view > CERTAIN)

    @property
    def cocked(self) -> bool:
        """Whether a side might really be the top, for all that one picture shows."""
        return self.lean > COCKED or bool(np.linalg.norm(self.foot - USUAL_FOOT) > ODD_FOOT)

    @property
    def weight(self) -> float:
        """A score to rank by. Marks are evidence of a die; a blank may be a shadow, or one pip of a larger die."""
        return self.score * (self.in_view + 0.1 - 0.4 * float(self.chances[0]))

    @property
    def face(self) -> int | None:
        best = int(self.chances.argmax())
        sure = self.is_die and self.chances[best] >= (SURE_OF_SIX if best == 6 else SURE)
        return best if sure and best not in (NO_FACE, ODD_FACE) else None


def sides_between(smallest: float, largest: float) -> list[float]:
    """The sizes of die to search for, so as to miss none in that range."""
    count = max(1, int(np.ceil(np.log(largest / smallest) / np.log(SCALE_STEP))))
    return [smallest * (largest / smallest) ** ((i + 0.5) / count) for i in range(count)]


def find_dice(
    window: Window,
    sides: Iterable[float],
    most: int,
    allowed: Callable[[Place], bool] = lambda _: True,
    tray: Place | None = None,
) -> list[DieCandidate]:
    """Up to `most` things that may be dice of about those sizes, likeliest first. Give the `tray` if it is known."""
    floor = None if tray is None else window.cut(tray, 24, 24 / FLOOR)
    peaks = sorted((peak for side in sides for peak in _peaks(window, side, floor)), key=lambda peak: -peak[0])
    tried: list[Place] = []
    finds: list[DieCandidate] = []
    for score, place in peaks:
        if len(finds) == most or any(find.is_die and score < find.score / 2 for find in finds):
            break
        if not any(_same(place, other) for other in tried) and allowed(place):
            tried.append(place)
            finds.append(_as_a_whole(window, _weigh(window, score, place)))
    dice = [find for find in finds if not any(_holds(find, other) for other in finds)]
    dice = [find for find in dice if not any(_is_part_of(find, other) for other in dice)]
    return sorted(dice, key=lambda find: -find.weight)


def look_closely(window: Window, find: DieCandidate) -> DieCandidate:
    """The same die, weighed again at every angle and size."""
    return _classify(window, find.score, find.place, WARPS)


def _as_a_whole(window: Window, find: DieCandidate) -> DieCandidate:
    """The find, or the die that it is a part of. Its face is unknown if there are still pips left over."""

    def whole_of(part: DieCandidate) -> Place | None:
        return whole_face(window, part.place, int(part.chances[:NO_FACE].argmax())) if part.in_view > 0.02 else None

    if (place := whole_of(find)) is None:
        return find
    whole = _weigh(window, find.score, place)
    if whole_of(whole) is None:
        return whole
    return replace(whole, chances=np.bincount([ODD_FACE, NO_FACE], [whole.in_view, 1 - whole.in_view]))


def _holds(outer: DieCandidate, inner: DieCandidate) -> bool:
    """Whether a die lies inside the outer find, which must then be a tray or a cup."""
    if outer.place.side < 2 * inner.place.side or inner.place.sides_from(outer.place) > 1 or inner.score < 0.4:
        return False
    if outer.face not in (None, 0, 1):  # its pips, glints and all, could pass for blanks and 1s
        return inner.face not in (None, 0, 1) and not inner.cocked
    clear = inner.chances[0] > 0.97 or inner.in_view - inner.chances[0] > 0.9  # or else the outer must be in doubt
    return bool(clear or (inner.in_view > 0.6 and outer.in_view < 0.97 and outer.chances.argmax() in (0, 1, ODD_FACE)))


def _is_part_of(find: DieCandidate, die: DieCandidate) -> bool:
    """Whether the find is a piece of a larger die that was read: one of several pips, or a side next to its top."""
    if die.face is None or die.place.side <= find.place.side:
        return False
    way = np.array([find.place.x - die.place.x, find.place.y - die.place.y]) / die.place.side
    if die.face > 1 and die.place.side >= 2 * find.place.side:
        return bool(np.linalg.norm(way) < 0.7)
    return bool(np.linalg.norm(way) < 1 and way @ die.foot > 0.1 and die.score > find.score)


def _same(one: Place, other: Place) -> bool:
    return one.sides_from(other) < 0.5 and one.is_sized_as(other, SCALE_STEP)


def _peaks(window: Window, side: float, floor: Array | None) -> list[tuple[float, Place]]:
    small = shrink(window.picture, USUAL_SIDE / side)
    across, down = window.picture.shape[1] / small.shape[1], window.picture.shape[0] / small.shape[0]
    padded = cv2.copyMakeBorder(small, 0, -len(small) % CELL, 0, -small.shape[1] % CELL, cv2.BORDER_REPLICATE)
    cells = run("locator", standardise(padded[None]) if floor is None else standardise_by(floor, padded[None]))[0]
    scores = 1 / (1 + np.exp(-cells[..., 0].clip(-30, 30)))
    peaks = []
    for row, column in np.argwhere((scores > FAINTEST) & (scores == cv2.dilate(scores, np.ones((3, 3))))).tolist():
        _, right, lower, size = cells[row, column].tolist()
        x, y = (column + 0.5 + right) * CELL * across - 0.5, (row + 0.5 + lower) * CELL * down - 0.5
        peaks.append((float(scores[row, column]), Place(x + window.left, y + window.top, side * float(np.exp(size)))))
    return peaks


def _weigh(window: Window, score: float, place: Place) -> DieCandidate:
    glance = _classify(window, score, place, WARPS[:2])
    if glance.in_view < 0.02:
        return replace(glance, place=place)
    if _was_aimed(glance, place) and glance.chances[:6].max() > 0.995 and glance.lean < COCKED / 2:
        return glance  # a second look would only cost
    find = _classify(window, score, glance.place, WARPS[2:4] if glance.chances.max() > 0.98 else WARPS)
    return find if _was_aimed(find, glance.place) or not find.is_die else look_closely(window, find)


def _was_aimed(find: DieCandidate, place: Place) -> bool:
    """Whether the classifier saw the face about where it was pointed, which is when it reads best."""
    return find.place.sides_from(place) < 0.2 and find.place.is_sized_as(place, 1.15)


def _classify(window: Window, score: float, place: Place, warps: list[Array]) -> DieCandidate:
    """What the classifier makes of that place, on average over the warps."""
    output = run("classifier", standardise(window.cuts(place, CROP, CROP_SIDE, warps)))[:, 0, 0]
    logits, slip, size, foot, lean = np.split(output, np.cumsum([CLASSES, 2, 1, 2]), axis=1)
    chances = np.exp(logits.mean(0) - logits.mean(0).max())
    slip, foot = np.einsum("nij,knj->ki", warps, [slip, foot]) / len(warps)
    growth = float(np.exp(size.mean()) * np.sqrt(np.linalg.det(warps)).mean())
    better = Place(place.x + float(slip[0]) * place.side, place.y + float(slip[1]) * place.side, place.side * growth)
    return DieCandidate(better, score, chances / chances.sum(), foot / growth, float(lean.mean()))
