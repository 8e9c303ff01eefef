"""Looks for the die in a photo of any size, near or far."""

import cv2
import numpy as np

from companion.vision.die.finding import CERTAIN, LIKELY, SURE, DieCandidate, find_dice, sides_between
from companion.vision.die.network import Array
from companion.vision.die.window import Place, Window, shrink

LARGEST = 1280  # pixels along a photo; more would only cost time
FEWEST_PIXELS = 14  # along a die that can be read


def search_photo(picture: Array) -> tuple[Window, list[DieCandidate]]:
    """The photo as it was searched, and what may be dice in it, likeliest first."""
    if max(picture.shape) > LARGEST:
        picture = shrink(picture, LARGEST / max(picture.shape))
    window, short = Window(picture), min(picture.shape[:2])
    if short < FEWEST_PIXELS:
        return window, []
    smallest = max(FEWEST_PIXELS, max(picture.shape) / 16)
    finds = find_dice(window, sides_between(smallest, max(short * 0.6, smallest)), most=5)
    believed = next((find for find in finds if find.score >= LIKELY), None)
    if believed and believed.in_view < SURE and (dice := _dice_in(window, believed.place, smallest)):
        return window, dice
    if any(find.in_view > CERTAIN for find in finds):
        return window, finds
    # A close-up leaves the locator no ground to see the die against, so it is given some.
    rim = short // 2
    framed = Window(cv2.copyMakeBorder(picture, rim, rim, rim, rim, cv2.BORDER_REPLICATE), -rim, -rim)
    finds += find_dice(framed, [short * 0.75], most=1)
    if smallest > FEWEST_PIXELS:  # among specks, a blank or a lone pip could be anything
        far = find_dice(window, sides_between(max(FEWEST_PIXELS, smallest / 3), smallest), most=5)
        finds += [find for find in far if find.face not in (None, 0, 1) and find.score > 0.5]
    return window, sorted(finds, key=lambda find: -find.weight)


def _dice_in(window: Window, tray: Place, smallest: float) -> list[DieCandidate]:
    """Search inside a large and doubtful die, which may really be a tray with the die in it."""
    if tray.side < 3 * smallest:
        return []

    def inside(place: Place) -> bool:
        return bool(np.hypot(place.x - tray.x, place.y - tray.y) < tray.side / 2)

    finds = find_dice(window, sides_between(smallest, tray.side / 3), 2, inside, tray)
    return [find for find in finds if find.is_die and find.in_view > SURE]
