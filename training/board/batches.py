"""Cuts scenes into the inputs and targets of each network, with the errors that the steps before it really make."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from companion.vision.board.top_view import SCALE, cut_patches, reduced
from companion.vision.network import log_levels
from companion.vision.squares.likeness import FACE, face_zoom
from companion.vision.squares.occupancy import BARE, COVERED, PIECE, comparison
from training.board.boards import make_board
from training.board.light import colour_matrix
from training.board.pieces import TELLING, Box, make_box
from training.board.scenes import NO_PIECE, Scene, Table
from training.paint import Array, Random, colour, log_uniform, noise

IGNORED = -100  # the label of a square so little covered that neither answer would be fair


class Pair(NamedTuple):
    """A view and its bare board, at half scale."""

    view: Array
    bare: Array
    labels: Array
    poses: Array
    side: float
    cornered: bool  # the pieces show their skew


class Sitting(NamedTuple):
    """Several scenes of one table."""

    scenes: list[Scene]
    box: Box
    harsh: float


def draw_table(rng: Random, squares: int) -> Table:
    board = make_board(rng, squares, tuple(rng.random(4) < 0.2))
    return Table(rng, board, make_box(rng, board[len(board) // 2 + 9, len(board) // 2 + 9]))


def draw_pairs(rng: Random) -> list[Pair]:
    table, taught = draw_table(rng, 7), np.full((7, 7), NO_PIECE)
    if rng.random() < 0.15:  # no empty photo: the teaching pieces were painted over, and may lie there still
        taught = table.scatter(rng.uniform(0.1, 0.4))
    bare, pairs = _painted_over(table.scene(taught, 0.3).picture, taught), []
    for _ in range(3):
        kinds = table.scatter(log_uniform(rng, 0.08, 0.7))
        kinds = np.where((taught != NO_PIECE) & (rng.random(kinds.shape) < 0.6), taught, kinds)
        scene = table.scene(kinds, rng.choice([0.4, 1, 1]), covered=rng.random() < 0.4, lit=rng.random() < 0.25)
        labels = np.select(
            [scene.hidden > 0.22, scene.hidden > 0.08, kinds == NO_PIECE], [COVERED, IGNORED, BARE], PIECE
        )
        halved = [reduced(scene.picture, 1), reduced(_misplaced(rng, bare), 1)]
        if rng.random() < 0.3:
            _change_surroundings(rng, halved, labels)
        pairs.append(Pair(*halved, labels, scene.poses, table.box.side, table.box.shape == "tile"))
    return pairs


def occupancy_batch(rng: Random, pairs: list[Pair]) -> tuple[Array, Array, Array, list[bool]]:
    """Inputs, labels, poses as the network gives them, and whether each scene's pieces have corners to show a skew."""
    pictures, all_labels, all_poses = [], [], []
    for view, bare, labels, poses, side, _ in pairs:
        if rng.random() < 0.5:
            view, bare, labels, poses = (
                it.swapaxes(0, 1) for it in (view, bare, labels, poses[..., [1, 0, 2]] * (1, 1, -1))
            )
        for axis in np.flatnonzero(rng.random(2) < 0.5):
            signs = (1, -1, -1) if axis == 0 else (-1, 1, -1)
            view, bare, labels, poses = (np.flip(it, axis) for it in (view, bare, labels, poses * signs))
        exposure, channels = log_uniform(rng, 0.6, 1.5), np.eye(3)[_channels(rng)]
        gain = np.exp(rng.normal(0, 0.15) + rng.normal(0, 0.08, 3))
        view, bare = (
            cv2.transform(it.astype(np.float32, "C"), channels * by @ colour_matrix(rng)).clip(0)
            for it, by in ((view, gain * exposure), (bare, exposure))
        )
        pictures.append(comparison(log_levels(np.dstack([view, bare]))))
        skew = 4 * poses[..., 2]
        all_labels.append(labels)
        all_poses.append(np.dstack([poses[..., :2], np.cos(skew), np.sin(skew), np.full_like(skew, np.log(side))]))
    return np.array(pictures), np.array(all_labels), np.float32(all_poses), [it.cornered for it in pairs]


def draw_sittings(rng: Random) -> list[Sitting]:
    # Only in a kind room can the finest differences be seen, and so learnt.
    table, harsh = draw_table(rng, 4), float(rng.choice([0.15, 0.5, 1]))
    scenes = [
        table.scene(table.scatter(0.6), harsh * rng.choice([0.4, 1]), lit=rng.random() < 0.2 * harsh) for _ in range(4)
    ]
    return [Sitting(scenes, replace(table.box, faces=[]), harsh)]  # the pool need not hold the faces


def likeness_batch(rng: Random, sitting: Sitting) -> tuple[Array, tuple[Array, Array]]:
    """Faces, and for each pair of them whether they are surely the same and whether they surely differ."""
    box, faces, sketches, bare_squares = sitting.box, [], [], []
    zoom, exposure = face_zoom(box.side * np.exp(rng.normal(0, 0.07))), log_uniform(rng, 0.7, 1.5)
    watched = rng.random(sitting.scenes[0].kinds.shape) < 0.25  # the squares that are compared when bare, too
    for scene in sitting.scenes:
        rows, columns = np.nonzero((scene.kinds != NO_PIECE) | watched)
        kinds, count = scene.kinds[rows, columns], len(rows)
        turns = rng.integers(4, size=count) * (rng.random(count) < 0.25) * (kinds != NO_PIECE)
        slips = rng.normal(0, 1, (count, 3)) * (0.02, 0.02, 0.05) * rng.choice([1, 1, 1, 2.5], (count, 1))
        right, down, skew = (scene.poses[rows, columns] * (kinds != NO_PIECE)[:, None] + slips).T
        middles = (np.array([columns + right, rows + down]) + 0.5) * SCALE - 0.5
        poses = np.column_stack([*middles, skew + turns * np.pi / 2, zoom * np.exp(rng.normal(0, 0.02, count))])
        errors = rng.normal(0, 0.11, (count, 1)) * rng.choice([1, 1, 2], (count, 1)) + rng.normal(0, 0.025, (count, 3))
        gains = (
            exposure
            * np.exp((errors + rng.normal(0, 0.06, 3)) * (0.6 + 0.5 * sitting.harsh))
            / scene.light[rows, columns]
        )
        faces.append(cut_patches(scene.picture, poses, FACE) * np.float32(gains)[:, None, None])
        sketches.append(box.sketches[kinds, turns].reshape(count, box.sketches[0, 0].size))
        bare_squares.append(np.where(kinds == NO_PIECE, rows * 10 + columns, -1))
    sketch, square = np.concatenate(sketches), np.concatenate(bare_squares)
    apart, bare = np.abs(sketch[:, None] - sketch).max(axis=2, initial=0), square >= 0
    pieces = ~bare[:, None] & ~bare
    same = np.where(pieces, apart < TELLING / 3, square[:, None] == square) & ~np.eye(len(bare), dtype=bool)
    other = np.where(pieces, apart > TELLING, bare[:, None] != bare)
    pictures = np.rot90(np.concatenate(faces)[..., _channels(rng)], rng.integers(4), (1, 2))
    return log_levels(np.ascontiguousarray(pictures[:, :: rng.choice([1, -1])])), (same, other)


def _channels(rng: Random) -> Array:
    return rng.permutation(3) if rng.random() < 0.4 else np.arange(3)


def _painted_over(picture: Array, kinds: Array) -> Array:
    squares = picture.reshape(len(kinds), SCALE, len(kinds), SCALE, 3).swapaxes(1, 2)
    for parity in (0, 1):
        own = np.indices(kinds.shape).sum(0) % 2 == parity
        if (models := own & (kinds == NO_PIECE)).any():
            squares[own & ~models] = np.median(squares[models][:7], axis=0)
    return picture


def _change_surroundings(rng: Random, pictures: list[Array], labels: Array) -> None:
    """Beside the grid, pads slide and the table's edge moves. That says nothing of the squares next to it."""
    turns, side = rng.integers(4), SCALE // 2
    for picture in pictures[rng.integers(2) :][: rng.integers(1, 3)]:
        start, depth = rng.integers(-4 * side, 4 * side), round(rng.uniform(0.3, 1.12) * side)
        np.rot90(picture, turns)[:depth, max(start, 0) : start + rng.integers(5, 12) * side] = colour(rng) * 255
    np.rot90(labels, turns)[0] = IGNORED


def _misplaced(rng: Random, picture: Array) -> Array:
    """BoardFit leaves a pixel or so, and more where a board is warped."""
    size, slip = len(picture), log_uniform(rng, 0.2, 1.6)
    rows, columns = (steps + noise(rng, size, 2) * slip for steps in np.indices((size, size), np.float32))
    return cv2.remap(picture, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
