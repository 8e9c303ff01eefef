"""A drawn table whose strip is wired any way at all, and the profile of it."""

from collections import deque
from dataclasses import replace
from functools import cache

from calibration.calibrate import TeachingPhoto, calibrate
from companion.sim import Renderer, Viewpoint, empty_photo, lay, teach_photo

VIEWPOINT = Viewpoint(size=(800, 600))


@cache
def profile():
    renderer = Renderer(VIEWPOINT)
    return calibrate([TeachingPhoto(*teach_photo(renderer))], empty_photo(renderer)).profile


class LitTable:
    """`cells` says where each LED lies, or None if it is dead. The picture is `lag` frames behind the strip."""

    def __init__(self, cells, lag=0, mishap=lambda scene, t: scene):
        self._cells, self._mishap = cells, mishap
        self._colours, self._history = [], deque([[]] * (lag + 1), maxlen=lag + 1)
        self.renderer = Renderer(VIEWPOINT)

    def show(self, colours):
        self._colours = colours

    def picture(self, t):
        self._history.append(self._colours)
        lit = zip(self._cells, self._history[0], strict=False)
        glow = {(cell[0] + 0.5, cell[1] + 0.5): tuple(colour) for cell, colour in lit if cell and any(colour)}
        return self.renderer.draw(self._mishap(replace(lay({}, {}), glow=glow), t))

    def frames(self, fps=5):
        for number in range(100_000):
            yield number / fps, self.picture(number / fps)
