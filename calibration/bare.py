"""Guessing the bare board when there is no photo of it."""

from collections.abc import Collection

import numpy as np

from companion.photos import Array
from companion.vision.board.top_view import TopViewFrame


def painted_bare(top_view: Array, frame: TopViewFrame, covered: Collection[str], usable: Collection[str]) -> Array:
    """The top view with each covered square painted like the typical usable one. A chequer's two colours stay apart."""
    bare = top_view.copy()
    areas = {name: frame.area(x - 0.5, y - 0.5, x + 0.5, y + 0.5) for name, (x, y) in frame.grid.centres.items()}
    for colour in (0, 1):
        own = [name for name, (x, y) in frame.grid.centres.items() if (x + y) % 2 == colour]
        models = [name for name in own if name in usable] or list(usable) or own
        typical = np.median([top_view[areas[name]] for name in models], axis=0)
        for name in own:
            if name in covered:
                bare[areas[name]] = typical
    return bare
