"""The roll and a sentence beside the board, turned towards the player that they are for. Lengths are in squares."""

import textwrap
from collections.abc import Callable

import numpy as np

from companion.art import Box, disc, fill
from companion.devices.projector.slide import WHITE, Slide, Text
from companion.lights import DARK, FACES, LIGHTS
from companion.photos import Array
from companion.rules.board import SIZE

# As south sees them, the best first: before the player, beyond the pad; then to either hand. None is so near the grid
# that the camera would take a change of words for a movement.
_ROOMS = (
    Box(0, -2.4, 12, -1.45),
    Box(-5, 0.5, -1.2, 4.5),
    Box(13.2, 0.5, 17, 4),
    Box(-2.9, 0.3, -1.15, 5.8),
    Box(13.15, 0.3, 14.9, 5.8),
)
_HEIGHTS = (0.75, 0.6, 0.47, 0.38, 0.31)  # of a line; the first at which the sentence fits is used
_LETTER = 0.46  # a letter's usual width, as a share of the line's height
_DIE = 0.95
_CLEAR_OF_TRAY = 0.4


def room_for(side: str, reaches: Callable[[Array], Array], tray: Array) -> Box | None:
    """The best place that is in the beam and clear of the tray, as that side sees the table."""
    seen = _as_seen_by(side, tray)
    for room in _ROOMS:
        west, south, east, north = room.grown(_CLEAR_OF_TRAY)
        on_tray = len(tray) and (seen.max(axis=0) > (west, south)).all() and (seen.min(axis=0) < (east, north)).all()
        if not on_tray and reaches(_as_seen_by(side, room.corners)).all():
            return room
    return None


def draw_caption(room: Box, side: str, sentence: str, roll: int | None) -> Slide:
    drawing = []
    if roll is not None:
        wide = room.east - room.west > room.north - room.south + _DIE
        x, y = room.west + _DIE / 2 if wide else (room.west + room.east) / 2, room.north - _DIE / 2
        drawing = [fill(Box(x, y, x, y).grown(_DIE / 2).corners, LIGHTS["turn"].colour)]
        pips = [(east - 1, 1 - south) for south, row in enumerate(FACES[roll]) for east in range(3) if row[east] == "o"]
        ring = [disc(x, y, 0.32, WHITE), disc(x, y, 0.22, DARK)]
        drawing += [disc(x + 0.27 * east, y + 0.27 * north, 0.1, WHITE) for east, north in pips] if roll else ring
        room = room._replace(west=x + _DIE) if wide else room._replace(north=y - 0.6 * _DIE)
    drawing = [shape._replace(points=_as_seen_by(side, shape.points)) for shape in drawing]
    return Slide(drawing, [it._replace(corners=_as_seen_by(side, it.corners)) for it in set_in(room, sentence)])


def set_in(room: Box, sentence: str) -> list[Text]:
    """The sentence in lines from the top of the room, cut short if it cannot be made to fit."""
    width, depth = room.east - room.west, room.north - room.south
    height = next((it for it in _HEIGHTS if len(_wrapped(sentence, width, it)) * it <= depth), _HEIGHTS[-1])
    lines = _wrapped(sentence, width, height, int(depth / height))
    tops = room.north - height * np.arange(len(lines))
    boxes = (Box(room.west, top - height, room.east, top) for top in tops)
    return [Text(line, box.corners, width / height, WHITE) for line, box in zip(lines, boxes, strict=True)]


def _wrapped(sentence: str, width: float, height: float, most: int | None = None) -> list[str]:
    return textwrap.wrap(sentence, int(width / height / _LETTER), max_lines=most, placeholder="…")


def _as_seen_by(side: str, places: Array) -> Array:
    """North sees the table turned half round, so this also turns its view back."""
    return places if side == "south" else SIZE - places
