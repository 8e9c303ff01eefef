"""The lights as a projector draws them on the island. Lengths are in squares.

A light is a frame round its square, so a tile can be put there and read at once. Only paths, shots and a shock wave
cross the middle of a square, and they leave out any that holds a tile.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

import numpy as np

from companion.art import Box, Colour, Drawing, Shape, fill
from companion.lights import CENTRES, DARK, LIGHTS, Annotations, Display
from companion.photos import Array
from companion.rules.board import PLACE, SIZE, STEP, ahead, distance, heading

# From a square's middle: to the outside of its frame, to the inside, and to the edge of a tile's face.
_FRAME, _INSIDE, _FACE = 0.54, 0.34, 0.41
_LIFT = 0.55  # how far a dim colour is raised towards full strength, since it competes with the room's light
_TICK = 0.16  # half the length of the ticks that make a faint light's frame
_RAIL = 1.18, 1.32  # from the island to each side of a rail's light, which is clear of the pad
_LINE = 0.06  # half the width of a path or a shot
_WEDGE = np.array([(-0.3, 0.5), (0.3, 0.5), (0, 0.68)])  # on the north side of a frame


def draw_marks(display: Display, notes: Annotations, colours: Mapping[str, Colour]) -> Drawing:
    """The paths and shots, and over them each place that has one of the `colours`."""
    colours, go = {place: _lifted(colour) for place, colour in colours.items()}, _lifted(LIGHTS["go"].colour)
    lights, fire = display.lights, {square for wave in display.waves for square in wave.blast.area}
    drawing = [_line(*ends, go, whole=True)[0] for ends in notes.paths]
    drawing += [dash for ends in notes.shots for dash in _line(*ends, LIGHTS["target"].colour, whole=False)]
    faint = [place for place in colours if place in lights and lights[place].is_faint and place not in fire]
    for place in faint:
        drawing += (fill(outline, colours[place]) for outline in _ticks(place))
    for place in sorted(colours.keys() - faint):
        if place not in PLACE:
            drawing.append(fill(_rail(place), colours[place]))
        else:
            drawing.append(fill(_box(CENTRES[place], 0.5 if place in fire else _FRAME), colours[place]))
            drawing += [] if place in fire else [fill(_box(CENTRES[place], _INSIDE), DARK)]
    wedges = (_turned(_WEDGE, STEP[facing]) + CENTRES[square] for square, facing in notes.facings)
    return drawing + [fill(wedge, go) for wedge in wedges]


def dark_faces(middles: Iterable[tuple[float, float]]) -> Drawing:
    return [fill(_box(middle, _FACE), DARK) for middle in middles]


def crossed(notes: Annotations) -> Iterator[str]:
    """The squares that the paths and shots run over."""
    for start, end in (*notes.paths, *notes.shots):
        yield from ahead(start, str(heading(start, end)))[: distance(start, end)]


def rails() -> Array:
    """The corners that a beam must reach to light the pads' rails."""
    return Box(0, -_RAIL[1], SIZE, SIZE + _RAIL[1]).corners


def _lifted(colour: Colour) -> Colour:
    red, green, blue = (round(level * (255 / max(colour)) ** _LIFT) for level in colour)
    return red, green, blue


def _box(middle: tuple[float, float], half: float) -> Array:
    return Box(*middle, *middle).grown(half).corners


@cache
def _ticks(place: str) -> list[Array]:
    if place not in PLACE:
        return [_rail(place, _TICK)]
    tick = Box(-_TICK, _INSIDE, _TICK, 0.47).corners
    return [_turned(tick, way) + CENTRES[place] for way in STEP.values()]


def _rail(place: str, half: float = 0.5) -> Array:
    x, y = CENTRES[place]
    near, far = (SIZE + gap if y > 0 else -gap for gap in _RAIL)
    return Box(x - half, near, x + half, far).corners


def _line(start: str, end: str, colour: Colour, *, whole: bool) -> list[Shape]:
    """From the edge of one square to the edge of another: one stroke, or two dashes to each square."""
    length = distance(start, end)
    way = np.subtract(CENTRES[end], CENTRES[start]) / length
    spans = [(_FACE, length - _FACE)] if whole else [(at, at + 0.3) for at in np.arange(0.6, length - 0.5, 0.5)]
    return [fill(_turned(Box(-_LINE, near, _LINE, far).corners, way) + CENTRES[start], colour) for near, far in spans]


def _turned(outline: Array, way: tuple[float, float] | Array) -> Array:
    """An outline that points north, turned to point this way."""
    east, north = way
    return np.asarray(outline @ np.array([(north, -east), (east, north)]))
