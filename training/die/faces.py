"""The marks on a die's faces, as square masks from 0 (body) to 1 (ink)."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.paint import Array, Random

FACE = 48  # pixels along a face
FONT_FOLDERS = (Path("/usr/share/fonts/opentype/urw-base35"), Path("/usr/share/fonts/truetype/dejavu"))
UNUSABLE_FONTS = ("D050000L", "Symbols", "Math", "Z003", "ExtraLight")
SYMBOLS = "AKRMWXHEYF#%&*+@"  # what an odd die might show; none is like a numeral
_DIAGONAL = [(-1, -1), (1, 1)]
_CORNERS = [*_DIAGONAL, (-1, 1), (1, -1)]
PIPS = ([], [(0, 0)], _DIAGONAL, [*_DIAGONAL, (0, 0)], _CORNERS, [*_CORNERS, (0, 0)], [*_CORNERS, (-1, 0), (1, 0)])


def pip_faces(rng: Random, values: list[int], bold: bool = False) -> list[Array]:
    """One mask for each value, all in one style. Bold pips may be larger, and nearer to the corners."""
    spread = rng.uniform(0.22, 0.36) if bold else rng.uniform(0.18, 0.3)
    radius = min(rng.uniform(0.065, 0.17 if bold else 0.135), spread * 0.5, 0.47 - spread)
    lone_radius = radius * (rng.uniform(1.1, 1.8) if rng.random() < 0.25 else 1)
    six_width = max(rng.uniform(0.55, 1), 0.15 / spread) if rng.random() < 0.6 else 1
    ringed = rng.random() < 0.04
    masks = []
    for value in values:
        mask = np.zeros((FACE * 2, FACE * 2), np.uint8)
        across = spread * (six_width if value == 6 else 1) * (1 if rng.random() < 0.5 else -1)
        size = round((lone_radius if value == 1 else radius) * FACE * 32)
        for x, y in PIPS[value]:
            centre = round((0.5 + x * across) * FACE * 32), round((0.5 + y * spread) * FACE * 32)
            cv2.circle(mask, centre, size, 255, -1, cv2.LINE_8, 4)
            if ringed:
                cv2.circle(mask, centre, size // 3, 0, -1, cv2.LINE_8, 4)
        masks.append(_shrink(mask))
    return masks


def written_faces(rng: Random, characters: str) -> list[Array]:
    """One mask for each numeral or symbol, all in one style."""
    font = _fonts()[rng.integers(len(_fonts()))]
    height, width, weight = rng.uniform(0.45, 0.8), rng.uniform(0.8, 1.2), int(rng.choice([0, 0, 1, 2]))
    six_mark = rng.choice(["", "", "line", "dot"])
    ornate = rng.random() < 0.15
    masks = []
    for character in characters:
        glyph = _glyph(font, character, weight)
        if character == "1" and rng.random() < 0.5:
            glyph = _plain_one(rng)
        if character == "6" and six_mark:
            glyph = _marked(glyph, six_mark)
        rows = round(height * FACE * 2)
        columns = int(np.clip(rows * width * glyph.shape[1] / glyph.shape[0], 6, FACE * 1.6))
        mask = np.zeros((FACE * 2, FACE * 2), np.uint8)
        top, left = FACE - rows // 2 + rng.integers(-3, 4), FACE - columns // 2 + rng.integers(-4, 5)
        mask[top : top + rows, left : left + columns] = cv2.resize(glyph, (columns, rows))
        if ornate:
            _add_flourishes(rng, mask)
        masks.append(_shrink(mask))
    return masks


def emblem_faces(rng: Random, count: int) -> list[Array]:
    """Stars, flowers and blots, which stand for the pictures on an odd die."""
    masks = []
    for _ in range(count):
        arms = int(rng.integers(3, 8))
        angles = np.arange(arms * 2) * np.pi / arms + rng.uniform(0, 7)
        reach = np.tile([1, rng.uniform(0.3, 0.55)], arms) * (1 + rng.normal(0, rng.uniform(0, 0.25), arms * 2))
        outline = np.column_stack([np.cos(angles), np.sin(angles)]) * reach[:, None] * rng.uniform(0.6, 0.85)
        mask, points = np.zeros((FACE * 2, FACE * 2), np.uint8), [((outline + 1) * FACE).astype(np.int32)]
        if rng.random() < 0.7:
            cv2.fillPoly(mask, points, 255)
        masks.append(_shrink(cv2.polylines(mask, points, True, 255, int(rng.integers(3, 10)))))
    return masks


def _add_flourishes(rng: Random, mask: Array) -> None:
    """Thin curls that grow from a numeral. Without them any stroke that closes a loop is taken for a 6."""
    ink, along = np.argwhere(mask > 127)[:, ::-1], np.linspace(0, 1, 16)
    for start in ink[rng.integers(len(ink), size=rng.integers(1, 6))]:
        heading = rng.uniform(0, 7) + rng.normal(0, 5) * along**2
        path = start + np.cumsum(np.column_stack([np.cos(heading), np.sin(heading)]), 0) * rng.uniform(0.8, 2.4)
        cv2.polylines(mask, [path.astype(np.int32)], False, 255, int(rng.integers(1, 4)))


def _plain_one(rng: Random) -> Array:
    """The 1 without a foot that dice favour and few of the fonts have."""
    glyph = np.zeros((80, 64), np.uint8)
    stroke = int(rng.integers(8, 17))
    cv2.rectangle(glyph, (50 - stroke, 4), (50, 76), 255, -1)
    if rng.random() < 0.85:
        tip = int(rng.integers(16, 30)), int(rng.integers(10, 26))
        cv2.line(glyph, (50 - stroke // 2, 4 + stroke // 3), tip, 255, stroke * 2 // 3)
    return _trim(glyph)


def _marked(glyph: Array, mark: str) -> Array:
    """A 6 with the line or dot that tells it from a 9."""
    rows, columns = glyph.shape
    marked = np.pad(glyph, ((0, 16), (0, 16)))
    if mark == "line":
        cv2.rectangle(marked, (2, rows + 6), (columns - 2, rows + 12), 255, -1)
    else:
        cv2.circle(marked, (columns + 8, rows - 5), 6, 255, -1)
    return _trim(marked)


@cache
def _fonts() -> list[Path]:
    found = sorted(path for folder in FONT_FOLDERS for path in folder.glob("*.?tf"))
    if not found:
        raise SystemExit("No fonts to draw numerals with. Install fonts-urw-base35 and fonts-dejavu.")
    usable = [path for path in found if not any(word in path.name for word in UNUSABLE_FONTS)]
    upright = [path for path in usable if not any(word in path.name for word in ("Ita", "Oblique"))]
    return usable + upright * 2


@cache
def _glyph(font: Path, character: str, weight: int) -> Array:
    sheet = Image.new("L", (160, 160))
    ImageDraw.Draw(sheet).text((30, 10), character, 255, ImageFont.truetype(font, 90), stroke_width=weight)
    return _trim(np.array(sheet))


def _trim(glyph: Array) -> Array:
    x, y, width, height = cv2.boundingRect(glyph)
    return glyph[y : y + height, x : x + width]


def _shrink(mask: Array) -> Array:
    return cv2.resize(mask, (FACE, FACE), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
