"""A table, which is one board with one box of pieces, and views of it with their truth."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.board.top_view import SCALE
from training.board.covers import lay_cover
from training.board.light import glare, glowing, led_glow, photographed, room_light
from training.board.pieces import Box, Lamp, lay_piece
from training.paint import Array, Random, log_uniform

NO_PIECE = -1
MOST_ASTRAY = 0.38  # squares from the middle of its square that a piece may lie


@dataclass(frozen=True, eq=False)
class Scene:
    """All but the pictures have a row and a column for each square."""

    picture: Array  # bytes
    light: Array  # the gain that the room gave each square, by channel
    kinds: Array  # NO_PIECE, or an index into the box's faces
    poses: Array  # squares right and down from the middle, and radians clockwise
    hidden: Array  # the share of the square that is covered


class Table:
    def __init__(self, rng: Random, board: Array, box: Box) -> None:
        self.board, self.box, self.squares = board, box, len(board) // SCALE
        self._rng, self._softness = rng, log_uniform(rng, 0.35, 1.1)
        self._untidiness = log_uniform(rng, 0.03, 0.2)  # squares
        self._ground = np.median(board[9::SCALE, 9::SCALE], axis=(0, 1))

    def scatter(self, share: float) -> Array:
        """Kinds for about that share of the squares, alone or in rows."""
        rng, shape = self._rng, (self.squares, self.squares)
        taken = rng.random(shape) < share
        if rng.random() < 0.5:
            taken &= rng.random(shape) < 0.3
            for _ in range(round(share * self.squares**2 / 4)):
                row, start = rng.integers(self.squares, size=2)
                (taken if rng.random() < 0.5 else taken.T)[row, max(0, start - 2) : start + rng.integers(1, 4)] = True
        return np.where(taken, rng.integers(len(self.box.faces), size=shape), NO_PIECE)

    def scene(self, kinds: Array, harsh: float = 1, covered: bool = False, lit: bool = False) -> Scene:
        """`harsh` runs from 0, for a kind room, to 1. With `lit`, LEDs glow under some squares."""
        rng, size = self._rng, len(self.board)
        if lit:
            glow, drowning = led_glow(rng, self.squares), float(rng.choice([0, 0.5, 1]))
            through = float(rng.choice([0.1, 0.5])) * rng.random()  # the share of the glow that shows on a piece
            picture, poses = self._laid(glowing(self.board, glow * (1 - through), drowning), kinds)
            picture = glowing(picture, glow * through, drowning)
        else:
            picture, poses = self._laid(self.board, kinds)
        if rng.random() < 0.15 * harsh:  # crumbs and dust
            for place in rng.integers(size, size=(rng.integers(1, 8), 2)).tolist():
                cv2.circle(picture, place, int(rng.integers(1, 3)), (rng.random(),) * 3, -1)
        if rng.random() < 0.3 * harsh:
            picture = glare(rng, picture, 0.65)
        hidden = np.zeros((size, size), np.float32)
        if covered:
            picture, hidden = lay_cover(rng, picture, self._ground)
        light = room_light(rng, size, harsh) * np.float32(rng.uniform(0.7, 1))
        photo = photographed(rng, picture * np.float32(light), self._softness, harsh)
        light, hidden = (cv2.resize(it, kinds.shape, interpolation=cv2.INTER_AREA) for it in (light, hidden))
        return Scene(photo, light, kinds, poses, hidden)

    def _laid(self, board: Array, kinds: Array) -> tuple[Array, Array]:
        rng, box, pad = self._rng, self.box, 2 * SCALE
        picture = cv2.copyMakeBorder(board, *[pad] * 4, cv2.BORDER_REPLICATE)
        lamp = Lamp(rng.normal(0, 0.25, 2), rng.normal(0, rng.choice([0.3, 1]), 2), rng.uniform(0.05, 0.65))
        taken = np.float32(kinds != NO_PIECE)
        # Pieces that touch cannot stray from each other, but a row of them strays together.
        crowded = cv2.filter2D(taken, -1, np.float32([[0, 1, 0], [1, 0, 1], [0, 1, 0]]), borderType=cv2.BORDER_CONSTANT)
        room = np.where(crowded > 0, min(self._untidiness, 0.03 + (1 - box.side) / 2), self._untidiness)[..., None]
        together = (
            cv2.resize(rng.normal(0, self._untidiness * 0.7, (2, 2, 2)), kinds.shape) + lamp.lean * box.height / 3
        )
        places = (together + rng.normal(0, 1, (*kinds.shape, 2)) * room).clip(-MOST_ASTRAY, MOST_ASTRAY)
        poses = np.dstack([places, (rng.normal(0, 1.2, room.shape) * room).clip(-0.5, 0.5)])
        squares = np.argwhere(taken)
        for row, column in squares[np.argsort(squares @ -lamp.lean[::-1])[::-1]]:
            middle = (np.array([column, row]) + 0.5 + places[row, column]) * SCALE - 0.5 + pad
            lay_piece(rng, picture, box, kinds[row, column], middle, poses[row, column, 2], lamp)
        return picture[pad:-pad, pad:-pad].copy(), poses
