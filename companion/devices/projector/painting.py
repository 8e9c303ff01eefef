"""A slide as pixels, for a screen that has no browser to draw it."""

from functools import lru_cache
from importlib.resources import as_file, files

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from companion.art import Colour
from companion.art.paint import paint, warp
from companion.devices.projector.slide import Slide
from companion.photos import Picture

_FINE = 1000  # pixels high, or near, at which a small picture is painted, so that a frame keeps its width
_LINE = 48  # pixels high that a line of text is set, before it is laid in its box
_UNROOFED = str.maketrans("ŵŷŴŶ", "wyWY")  # the Welsh letters that the font lacks


def painted(slide: Slide, size: tuple[int, int]) -> Picture:
    finer = max(1, _FINE // min(size))
    picture: Picture = np.zeros((size[1] * finer, size[0] * finer, 3), np.uint8)
    paint(picture, slide.drawing, lambda points: points * finer - 0.5, finer)
    picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA) if finer > 1 else picture
    for words, corners, shape, colour in slide.texts:
        left, top = corners.min(axis=0).clip(0).astype(int)
        right, bottom = corners.max(axis=0).clip(0).astype(int)
        if (part := picture[top : bottom + 1, left : right + 1]).size:
            part |= warp(_set(words, shape, colour), corners - (left, top) - 0.5, (part.shape[1], part.shape[0]))
    return picture


@lru_cache(maxsize=16)
def _set(words: str, shape: float, colour: Colour) -> Picture:
    with as_file(files("reportlab") / "fonts" / "VeraBd.ttf") as file:
        font, words = ImageFont.truetype(file, _LINE * 3 // 4), words.translate(_UNROOFED)
    line = Image.new("RGB", (round(max(shape * _LINE, font.getlength(words))), _LINE))
    ImageDraw.Draw(line).text((line.width / 2, _LINE / 2), words, colour, font, "mm")
    return cv2.cvtColor(np.asarray(line), cv2.COLOR_RGB2BGR)
