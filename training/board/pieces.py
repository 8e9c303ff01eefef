"""A box of pieces: tiles, discs, thick blocks or chessmen, in kinds that differ as little as real ones do."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.board.top_view import SCALE
from training.board.motifs import MOTIF, any_family, twin_of
from training.paint import Array, Random, blur, brightness, colour, flat, ivory, log_uniform, mix, noise, shade, turn

SHAPES = "tile", "disc", "man"
_SPRITE = 2 * SCALE  # view pixels across the patch that holds a laid piece and its shadow
TELLING = 0.3  # the least difference, in log colour and over a spot, that makes two faces different kinds


@dataclass(frozen=True, eq=False)
class Box:
    shape: str
    side: float  # in squares
    height: float  # in squares
    outline: Array  # 1 on the face
    faces: list[Array]  # one for each kind
    sketches: Array  # each face, small and in log colour, at each quarter turn to the left
    gloss: float  # the most that a reflection whitens a face


@dataclass(frozen=True, eq=False)
class Lamp:
    """How one photo shows a thing's height. Both are in squares, for a thing one square high."""

    lean: Array  # where its top lies from its foot
    shadow: Array
    depth: float  # the share of the light that a shadow takes


def make_box(rng: Random, ground: Array, shape: str | None = None, most_kinds: int = 12) -> Box:
    """`ground` is the board's colour, which some pieces nearly share."""
    shape = shape or str(rng.choice(SHAPES, p=[0.72, 0.22, 0.06]))
    full = shape == "tile" and rng.random() < 0.35
    side = rng.uniform(0.93, 1.02) if full else rng.uniform(0.66 if shape == "tile" else 0.5, 0.93)
    height = rng.uniform(0.8, 1.6) if shape == "man" else log_uniform(rng, 0.03, 0.45)
    corner = rng.choice([1, 2, 4, 7, 11]) if shape == "tile" else MOTIF // 2
    beyond = np.maximum(np.abs(np.mgrid[:MOTIF, :MOTIF] - (MOTIF - 1) / 2) - (MOTIF / 2 - corner), 0)
    outline = np.float32(corner - np.hypot(*beyond) + 0.5).clip(0, 1)
    faces, sketches = _faces(rng, ground, outline, shape, most_kinds)
    return Box(shape, side, height, outline, faces, sketches, rng.choice([0, 0.08, 0.3]) * rng.random())


def lay_piece(rng: Random, picture: Array, box: Box, kind: int, middle: Array, angle: float, lamp: Lamp) -> None:
    """Draw a piece, with the middle of its face at those view pixels, into a picture that has room round it."""
    left, top = np.rint(middle).astype(int) - _SPRITE // 2
    patch = picture[top : top + _SPRITE, left : left + _SPRITE]
    face = box.faces[kind] * log_uniform(rng, 0.92, 1.08)
    if box.gloss:
        face = mix(face, np.ones(3), (noise(rng, MOTIF, 2) * 0.4 + 0.4).clip(0, 1) * np.float32(box.gloss))

    def placed(layer: Array, shift: Array | float = 0, zoom: float = 1) -> Array:
        linear = turn(angle) * box.side * zoom * SCALE / MOTIF
        target = middle - (left, top) + shift * SCALE - linear @ np.full(2, (MOTIF - 1) / 2)
        return cv2.warpAffine(layer, np.column_stack([linear, target]), (_SPRITE, _SPRITE))

    lean, zoom = lamp.lean * box.height, rng.uniform(0.97, 1.03)
    foot = -lean / 2 if box.shape == "man" else -lean
    cast = np.maximum(*(placed(box.outline, foot + (lamp.shadow * box.height * it).clip(-0.4, 0.4)) for it in (0.3, 1)))
    patch[:] = shade(patch, 1 - cv2.blur(cast, (3 + int(box.height > 0.15) * 2,) * 2) * lamp.depth)
    wall = face[4, MOTIF // 2] * rng.uniform(0.45, 0.9)
    if box.shape == "man":
        for level, width in enumerate([1, *rng.uniform(0.4, 0.85, 3)]):
            cover = placed(box.outline, foot + lean * level / 3, width)
            shaded = shade(flat(face[4, MOTIF // 2], _SPRITE), 0.45 + 0.6 * np.roll(blur(cover, 2.5), -2, 0))
            patch[:] = mix(patch, shaded, cover)
        return
    patch[:] = mix(patch, wall, np.maximum(placed(box.outline, foot), placed(box.outline, foot / 2)))
    cover = placed(box.outline, zoom=zoom)
    patch[:] = shade(patch, 1 - cover) + placed(shade(face, box.outline), zoom=zoom)


def _faces(rng: Random, ground: Array, outline: Array, shape: str, most: int) -> tuple[list[Array], Array]:
    """Bodies, inks and motifs come from small stocks, so that most kinds differ from another in one thing only."""
    bodies = _palette(rng, int(rng.choice([1, 1, 2, 3, 5])), _body(rng, ground))
    inks = _palette(rng, int(rng.choice([1, 1, 2, 6])), np.full(3, rng.choice([0.08, 0.92]), np.float32))
    families = [any_family(rng) for _ in range(rng.choice([1, 1, 2, 3]))]
    motifs = [families[rng.integers(len(families))]() for _ in range(max(2, 10 // len(inks)))]
    motifs += [twin_of(rng, motif) for motif in motifs[: rng.integers(3)]]
    plain = shape == "man" or rng.random() < (0.45 if shape == "disc" else 0.03)
    if plain:  # at most a moulded ring
        bodies, motifs = _palette(rng, int(rng.integers(2, 6)), bodies[0]), motifs[:1]
    elif rng.random() < 0.6:
        motifs.insert(0, motifs[0] * 0)
    inner = cv2.blur(outline, (2 * int(rng.integers(1, 5)) + 1,) * 2, borderType=cv2.BORDER_CONSTANT)
    frame = np.float32(inner < 0.99) * rng.choice([0, 0, 0, 0.5, 1])
    relief = 1 - (1 - inner) * rng.uniform(-0.3, 0.9) + noise(rng, MOTIF, 6, 30) * rng.uniform(0, 0.04)
    moulded, second = rng.uniform(0, 0.3), colour(rng) if rng.random() < 0.3 else None
    faces, sketches = [], []
    for attempt in range(2 * most):
        body, ink = bodies[rng.integers(len(bodies))], inks[rng.integers(len(inks))]
        motif = motifs[attempt if attempt < len(motifs) else rng.integers(len(motifs))]
        if plain:
            ink = body * (1 - moulded)
        elif np.abs(ink - body).max() < 0.25:
            ink = np.full(3, 0.08 if brightness(body) > 0.45 else 0.9)
        face = flat(body, MOTIF)
        if second is not None and not plain:
            face = mix(face, second, cv2.dilate(motif, np.ones((5, 5))))
        face = blur(shade(mix(face, ink, np.maximum(motif, frame)), relief), 0.8)
        sketch = np.log(cv2.resize(shade(face, outline), (12, 12), interpolation=cv2.INTER_AREA).clip(0) + 0.15)
        if not sketches or np.abs(sketch - sketches).max(axis=(2, 3, 4)).min() > TELLING:
            faces.append(face)
            sketches.append([np.rot90(sketch, turns) for turns in range(4)])
        if len(faces) == most:
            break
    return faces, np.array(sketches)


def _body(rng: Random, ground: Array) -> Array:
    kind = rng.random()
    if kind < 0.2:
        return np.float32((ground * np.exp(rng.normal(0, 0.12, 3) + rng.normal(0, 0.25))).clip(0.04, 1))
    return (
        ivory(rng)
        if kind < 0.5
        else np.float32(rng.uniform(0.05, 0.16) * rng.uniform(0.8, 1.2, 3))
        if kind < 0.65
        else colour(rng)
    )


def _palette(rng: Random, count: int, first: Array) -> list[Array]:
    """Colours that a person tells apart, though some only as red is from orange."""
    colours = [first]
    while len(colours) < count:
        near = colours[-1] * np.exp(rng.normal(0, 0.45, 3)) + rng.normal(0, 0.06, 3)
        new = np.float32(near.clip(0.03, 1)) if rng.random() < 0.45 else colour(rng)
        apart = np.log((new + 0.1) / (np.array(colours) + 0.1))
        if ((np.ptp(apart, axis=1) > 0.42) | (np.abs(apart.mean(axis=1)) > 0.65)).all():
            colours.append(new)
    return colours
