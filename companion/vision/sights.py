"""From the matcher's recognition of a place to what the referee is told of it."""

from companion.reading import NOTHING, UNKNOWN, Sight
from companion.vision.profile import split_tile
from companion.vision.squares.matching import Recognition


def sight_of(recognition: Recognition) -> Sight:
    if not recognition.sure:
        return Sight(recognition.tiles, "ambiguous") if recognition.tiles else UNKNOWN
    return Sight(recognition.tiles) if any(recognition.tiles) else NOTHING


def sight_on_pad(recognition: Recognition) -> Sight:
    """What the referee is told of a pad's slot. A facing means nothing there, so doubt about it is dropped."""
    if len(recognition.tiles) > 1 and len({split_tile(tile)[0] for tile in recognition.tiles}) == 1:
        return Sight(recognition.tiles[:1])
    return sight_of(recognition)
