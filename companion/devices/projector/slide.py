"""One picture for a projector, as filled outlines and lines of text in its own pixels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from companion.art import Colour, Drawing
from companion.photos import Array
from companion.vision.board.geometry import project

WHITE = (255, 255, 255)


class Text(NamedTuple):
    """One line, centred in a box and narrowed if it must be."""

    words: str
    corners: Array  # of the box, anticlockwise from its bottom left as it is read
    shape: float  # the box's width over its height
    colour: Colour


class Slide(NamedTuple):
    drawing: Drawing
    texts: Sequence[Text] = ()

    def mapped(self, homography: Array) -> "Slide":
        if not self.drawing and not self.texts:
            return self
        outlines = [*(shape.points for shape in self.drawing), *(text.corners for text in self.texts)]
        moved = iter(np.split(project(homography, np.vstack(outlines)), np.cumsum([len(it) for it in outlines])))
        drawing = [shape._replace(points=next(moved)) for shape in self.drawing]
        return Slide(drawing, [text._replace(corners=next(moved)) for text in self.texts])

    def to_json(self) -> dict[str, Any]:
        return {
            "shapes": [{"colour": it.colour, "points": it.points.round(1).tolist()} for it in self.drawing],
            "texts": [it._asdict() | {"corners": it.corners.round(1).tolist()} for it in self.texts],
        }


BLANK = Slide([])
