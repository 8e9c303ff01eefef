"""Comparing what lies on a square with the taught looks, at any quarter turn, off centre and skewed."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.layout import FACINGS
from calibration.outline import REACH
from calibration.photos import Array
from calibration.profile import LOOK_SIDE, Look
from calibration.view import SCALE, cut_patches, upright

_FACE = 0.82  # the share of a tile's side that is compared; the very edge shows the neighbours
_SKEWS = np.radians([-14, 0, 14])
_SHORTLIST = 8
_MOST_PASSES = 6
_PLAIN = 0.07  # a face whose brightness varies by less than this share has no print to match
_CAST = 0.12  # a difference of colour that light alone can make
_UNTAUGHT_TURN = 0.015  # breaks the tie between an N and a Z on its side


@dataclass(frozen=True)
class Match:
    tile: str  # the label, with any facing
    look: int
    pose: Array
    mismatch: float  # of the print: 0 is the same, 1 is unrelated
    flaw: float  # the worst small spot of that mismatch, such as two dots over a letter
    tint: float  # how far the overall colours differ

    @property
    def cost(self) -> float:
        return self.mismatch + 0.1 * self.flaw + 0.6 * max(self.tint - _CAST, 0) ** 2


def softened(picture: Array) -> Array:
    """What the matcher compares: slightly blurred, so that focus and a fraction of a pixel matter less."""
    return cv2.GaussianBlur(np.asarray(picture, np.float32), (3, 3), 0.6)


class Matcher:
    def __init__(self, looks: Sequence[Look], tile_side: float) -> None:
        self.looks = looks
        self._side = side = round(tile_side * SCALE * _FACE / 2) * 2
        pictures = [softened(look.picture) for look in looks]
        middle = upright(np.full(2, (LOOK_SIDE - 1) / 2))
        faces = np.concatenate([cut_patches(picture, middle, side) for picture in pictures])
        self._colours = _colours(faces)
        plain = is_plain(faces)
        self.plain_looks, self._printed = np.flatnonzero(plain), np.flatnonzero(~plain)

        steps = (np.arange(side, dtype=np.float32) - (side - 1) / 2) / side
        x, y = (axis.ravel() for axis in np.meshgrid(steps, steps))
        self._shade = np.linalg.qr(np.column_stack([np.ones_like(x), x, y]))[0]
        self._prints = self._unit(_planes(faces))
        self._solvers = np.array([self._solver(_grey(face), x * side, y * side) for face in faces])

        # A rough template for every printed look, quarter turn and skew, at half size.
        angles = (np.arange(4)[:, None] * np.pi / 2 + _SKEWS).ravel()
        poses = middle + np.outer(-angles, (0, 0, 1, 0))
        rough = [_halved(cut_patches(_grey(pictures[look]), poses, side + 4))[:, 1:-1, 1:-1] for look in self._printed]
        self._rough = _centred(np.array(rough, np.float32).reshape(-1, side * side // 4))
        self._handicaps = np.array([[self._handicap(look, turn)] for look in self._printed for turn in range(4)])
        self._handicaps = self._handicaps.reshape(-1, 1) + 0.04 * np.abs(_SKEWS)
        # A label's looks are often alike; the shortlist keeps room for its rivals.
        tiles = [self._tile(look, turn) for look in self._printed for turn in range(4)]
        self._rough_tiles = np.unique(tiles, return_inverse=True)[1]

    def rank(self, soft: Array, centres: Array) -> list[list[Match]]:
        """For each centre in a softened view, the likeliest printed tiles near it, best first."""
        if not len(centres) or not len(self._printed):
            return [[] for _ in centres]
        grey = _grey(soft)
        looks, poses = self._shortlist(grey, centres)
        moving = np.arange(len(poses))
        for _ in range(_MOST_PASSES):
            aligned = self._aligned(grey, looks[moving], poses[moving])
            travel = np.abs(aligned - poses[moving]) @ (1, 1, 10, 10)
            poses[moving] = aligned
            if not len(moving := moving[travel > 0.3]):
                break
        matches, count = self._compare(soft, looks, poses), len(looks) // len(centres)
        return [
            sorted(matches[start : start + count], key=lambda match: match.cost)
            for start in range(0, len(matches), count)
        ]

    def rank_plain(self, soft: Array, pose: Array) -> list[Match]:
        """The looks without print, by colour, for a tile whose outline is known; none if that tile has print."""
        face = cut_patches(soft, pose[None], self._side - 4)
        if not is_plain(face)[0]:
            return []
        tints = _tints(_colours(face), self._colours[self.plain_looks])
        matches = (
            Match(self._tile(look, 0), look, pose, 0, 0, tint)
            for look, tint in zip(self.plain_looks.tolist(), tints.tolist(), strict=True)
        )
        return sorted(matches, key=lambda match: match.cost)

    def _shortlist(self, grey: Array, centres: Array) -> tuple[Array, Array]:
        side, span = self._side // 2, REACH + 1
        patches = _halved(cut_patches(grey, upright(centres), self._side + 2 * REACH + 4))[:, 1:-1, 1:-1]
        windows = sliding_window_view(patches, (side, side), axis=(1, 2)).reshape(-1, side * side)
        looks, poses = [], []
        for centre, own in zip(centres, _centred(windows).reshape(len(centres), span * span, -1), strict=True):
            scores = own @ self._rough.T
            best = scores.max(axis=0).reshape(-1, len(_SKEWS)) - self._handicaps
            order = np.argsort(-best.max(axis=1))[: 5 * _SHORTLIST]
            tiles = self._rough_tiles[order]
            repeats = np.tril(tiles[:, None] == tiles, -1).sum(axis=1)
            chosen = order[np.argsort(repeats > 2, kind="stable")[:_SHORTLIST]]
            skews = best[chosen].argmax(axis=1)
            row, column = np.divmod(scores[:, chosen * len(_SKEWS) + skews].argmax(axis=0), span)
            x, y = centre[0] + 2 * column - REACH, centre[1] + 2 * row - REACH
            looks.append(self._printed[chosen // 4])
            poses.append(np.column_stack([x, y, chosen % 4 * np.pi / 2 + _SKEWS[skews], np.ones(len(x))]))
        return np.concatenate(looks), np.concatenate(poses)

    def _solver(self, face: Array, x: Array, y: Array) -> Array:
        """Takes a patch to its contrast and its small error of pose, by least squares."""
        down, across = (slope.ravel() for slope in np.gradient(face))
        spin, swell = down * x - across * y, across * x + down * y
        basis = self._flat(np.array([face.ravel(), across, down, spin, swell]))
        normal = basis @ basis.T
        damping = np.diag([1e-4, 1e-3, 1e-3, 0.03, 0.3]) * (normal[0, 0] + 1)
        return np.asarray(np.linalg.solve(normal + damping, basis), np.float32)

    def _aligned(self, grey: Array, looks: Array, poses: Array) -> Array:
        patches = cut_patches(grey, poses, self._side).reshape(len(poses), -1, 1)
        fit = (self._solvers[looks] @ patches)[..., 0]
        right, down, spin, swell = np.clip(-fit[:, 1:] / np.maximum(fit[:, :1], 0.05), -_MOST_STEP, _MOST_STEP).T
        x, y, angle, zoom = poses.T
        cos, sin = np.cos(angle), np.sin(angle)
        zoom = np.clip(zoom * (1 + swell), 0.93, 1.07)
        return np.column_stack([x + cos * right - sin * down, y + sin * right + cos * down, angle + spin, zoom])

    def _compare(self, soft: Array, looks: Array, poses: Array) -> list[Match]:
        faces, side = cut_patches(soft, poses, self._side), self._side
        errors = np.square(self._unit(_planes(faces)) - self._prints[looks]).sum(axis=1) / 2
        spots = cv2.blur(errors.reshape(-1, side), (4, 4)).reshape(len(looks), side, side)[:, 2:-1]
        turns = np.rint(poses[:, 2] / (np.pi / 2)).astype(int) % 4
        handicaps = np.array(list(map(self._handicap, looks, turns)))
        mismatches, flaws = errors.sum(axis=1) + handicaps, spots.max(axis=(1, 2)) * side * side
        tints = _tints(_colours(faces), self._colours[looks])
        rows = zip(
            looks.tolist(), turns.tolist(), poses, mismatches.tolist(), flaws.tolist(), tints.tolist(), strict=True
        )
        return [Match(self._tile(look, turn), look, *measures) for look, turn, *measures in rows]

    def _handicap(self, index: int, turns: int) -> float:
        return _UNTAUGHT_TURN if turns and self.looks[index].facing is None else 0

    def _tile(self, index: int, turns: int) -> str:
        look = self.looks[index]
        return f"{look.label} {FACINGS[(FACINGS.index(look.facing) + turns) % 4]}" if look.facing else look.label

    def _flat(self, planes: Array) -> Array:
        """Without the even or sloping light that glare and shade add."""
        rows = planes.reshape(-1, planes.shape[-1])
        return np.asarray((rows - (rows @ self._shade) @ self._shade.T).reshape(planes.shape))

    def _unit(self, planes: Array) -> Array:
        flat = self._flat(planes)
        return np.asarray(flat / np.sqrt(np.einsum("ncp,ncp->n", flat, flat) + 1)[:, None, None])


_MOST_STEP = np.array([1.5, 1.5, 0.12, 0.04])


def is_plain(faces: Array) -> Array:
    inner = _grey(faces)[:, 2:-2, 2:-2]
    return np.asarray(inner.std(axis=(1, 2)) < _PLAIN * (inner.mean(axis=(1, 2)) + 40))


def _grey(pictures: Array) -> Array:
    return cv2.cvtColor(pictures.reshape(-1, pictures.shape[-2], 3), cv2.COLOR_BGR2GRAY).reshape(pictures.shape[:-1])


def _planes(faces: Array) -> Array:
    return np.ascontiguousarray(faces.reshape(len(faces), -1, 3).transpose(0, 2, 1))


def _halved(patches: Array) -> Array:
    count, side, _ = patches.shape
    half = cv2.resize(cv2.blur(patches.reshape(-1, side), (3, 3)), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return half.reshape(count, side // 2, side // 2)


def _centred(rows: Array) -> Array:
    rows = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(rows / np.sqrt(np.einsum("np,np->n", rows, rows) + rows.shape[1])[:, None])


def _colours(faces: Array) -> Array:
    pixels = faces.reshape(len(faces), -1, 3)
    return np.asarray(np.log(np.full(pixels.shape[1], 1 / pixels.shape[1], np.float32) @ pixels + 25))


def _tints(seen: Array, taught: Array) -> Array:
    """The distance between colours. Brightness counts for less than hue, since shade changes it."""
    apart = seen - taught
    shade = apart.mean(axis=1, keepdims=True)
    return np.asarray(np.sqrt(np.square(apart - shade).sum(axis=1) + 0.3 * shade[:, 0] ** 2))
