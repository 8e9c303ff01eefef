"""Comparing what lies on a square with the taught looks, at any quarter turn, off centre and skewed."""

from bisect import insort
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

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
_RETRY_SKEWS = np.radians([-18, -9, -3, 3, 9, 18])
_COST = attrgetter("cost")
_SHORTLIST = 8
_TRAILING = 0.2  # a look whose rough score is so far behind the best is no rival
_BATCH = 16
_PATTERNS = 48
_MOST_PASSES = 6
_PLAIN = 0.07  # a face whose brightness varies by less than this share has no print to match
_CAST = 0.12  # a difference of colour that light alone can make
_UNTAUGHT_TURN = 0.015  # breaks the tie between an N and a Z on its side


class Match(NamedTuple):
    cost: float  # 0 is the same, about 1 is unrelated
    tile: str  # the label, with any facing
    look: int
    pose: Array
    tint: float  # how far the overall colours differ


def softened(picture: Array) -> Array:
    """What the matcher compares: slightly blurred, so that focus and a fraction of a pixel matter less."""
    return cv2.GaussianBlur(picture, (3, 3), 0.6)


class Matcher:
    def __init__(self, looks: Sequence[Look], tile_side: float) -> None:
        self.looks = looks
        self._side = side = round(tile_side * SCALE * _FACE / 2) * 2
        pictures = [softened(look.picture).astype(np.float32) for look in looks]
        middle = upright(np.full(2, (LOOK_SIDE - 1) / 2))
        faces = np.concatenate([cut_patches(picture, middle, side) for picture in pictures])
        self._colours = colours_of(faces)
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
        templates = np.array(rough, np.float32).reshape(-1, side * side // 4)
        templates -= templates.mean(axis=1, keepdims=True)
        templates /= np.linalg.norm(templates, axis=1, keepdims=True)
        # A few principal patterns hold nearly all of them, which makes the search several times cheaper.
        self._patterns = np.linalg.eigh(templates.T @ templates)[1][:, -_PATTERNS:].copy()
        self._rough = templates @ self._patterns
        self._tiles = [[_turned(look, turns) for turns in range(4)] for look in looks]
        self._handicaps = np.outer([look.facing is None for look in looks], (0, 1, 1, 1)) * _UNTAUGHT_TURN
        self._rough_tiles = np.unique(np.array(self._tiles)[self._printed].ravel(), return_inverse=True)[1]

    def rank(self, soft: Array, centres: Array) -> list[list[Match]]:
        """For each centre in a softened view, the likeliest printed tiles near it, best first."""
        if not len(centres) or not len(self._printed):
            return [[] for _ in centres]
        grey = _grey(soft)
        ranked: list[list[Match]] = [[] for _ in centres]
        for start in range(0, len(centres), _BATCH):
            owners, looks, poses = self._shortlist(grey, centres[start : start + _BATCH])
            for owner, match in zip(owners.tolist(), self._fitted(soft, grey, looks, poses), strict=True):
                insort(ranked[start + owner], match, key=_COST)
        return [self._tried_again(soft, grey, matches) if _is_close(matches) else matches for matches in ranked]

    def rank_plain(self, soft: Array, pose: Array) -> list[Match]:
        """The looks without print, by colour, for a tile whose outline is known; none if that tile has print."""
        face = cut_patches(soft, pose[None], self._side - 4)
        if not is_plain(face)[0]:
            return []
        tints = tints_between(colours_of(face), self._colours[self.plain_looks])
        rows = zip(_colour_costs(tints).tolist(), self.plain_looks.tolist(), tints.tolist(), strict=True)
        return [Match(cost, self._tiles[look][0], look, pose, tint) for cost, look, tint in sorted(rows)]

    def has_plain_look(self, colour: Array, tint: float) -> bool:
        """Whether a look without print lies within `tint` of this colour."""
        return bool((tints_between(colour, self._colours[self.plain_looks]) < tint).any())

    def _fitted(self, soft: Array, grey: Array, looks: Array, poses: Array) -> list[Match]:
        """Each look's match once its pose has been refined."""
        moving = np.arange(len(poses))
        for _ in range(_MOST_PASSES):
            aligned = self._aligned(grey, looks[moving], poses[moving])
            travel = np.abs(aligned - poses[moving]) @ (1, 1, 10, 10)
            poses[moving] = aligned
            if not len(moving := moving[travel > 0.4]):
                break
        return self._compare(soft, looks, poses)

    def _tried_again(self, soft: Array, grey: Array, matches: list[Match]) -> list[Match]:
        """A round print barely shows its skew, so in a close call the leaders start again from several."""
        leaders = matches[:4]
        looks = np.repeat([match.look for match in leaders], len(_RETRY_SKEWS))
        poses = np.repeat([match.pose for match in leaders], len(_RETRY_SKEWS), axis=0)
        poses[:, 2] = np.rint(poses[:, 2] / (np.pi / 2)) * np.pi / 2 + np.tile(_RETRY_SKEWS, len(leaders))
        poses[:, 3] = 1
        return sorted(matches + self._fitted(soft, grey, looks, poses), key=_COST)

    def _shortlist(self, grey: Array, centres: Array) -> tuple[Array, Array, Array]:
        """A few looks for each centre: which centre each is for, the look, and its rough pose."""
        side, span, count = self._side // 2, REACH + 1, len(centres)
        patches = _halved(cut_patches(grey, upright(centres), self._side + 2 * REACH + 4))[:, 1:-1, 1:-1]
        views = sliding_window_view(patches.astype(np.float32) - 128, (side, side), axis=(1, 2))
        windows = views.reshape(-1, side * side)
        spread = np.einsum("np,np->n", windows, windows) - np.einsum("np->n", windows) ** 2 / side**2
        mixes = (windows @ self._patterns / np.sqrt(np.maximum(spread, 0) + side**2)[:, None]).reshape(
            count, span**2, -1
        )
        best = np.array([(mix @ self._rough.T).max(axis=0) for mix in mixes]).reshape(count, -1, len(_SKEWS))
        best -= self._handicaps[self._printed].reshape(-1, 1) + 0.04 * np.abs(_SKEWS)
        scores = best.max(axis=2)
        ranked = np.argsort(-scores, axis=1)[:, : 4 * _SHORTLIST]
        # A label's looks are often alike; its fourth and later ones make room for its rivals.
        tiles, scores = self._rough_tiles[ranked], np.take_along_axis(scores, ranked, axis=1)
        repeats = np.tril(tiles[:, :, None] == tiles[:, None], -1).sum(axis=2)
        wanted = (repeats < 3) & (scores > scores[:, :1] - _TRAILING)
        owners, places = np.nonzero(wanted & (wanted.cumsum(axis=1) <= _SHORTLIST))
        chosen = ranked[owners, places]
        skews = best[owners, chosen].argmax(axis=1)
        fits = mixes[owners] @ self._rough[chosen * len(_SKEWS) + skews, :, None]
        row, column = np.divmod(fits[..., 0].argmax(axis=1), span)
        middles, angles = centres[owners] + 2 * np.column_stack([column, row]) - REACH, chosen % 4 * np.pi / 2
        return (
            owners,
            self._printed[chosen // 4],
            np.column_stack([middles, angles + _SKEWS[skews], np.ones(len(chosen))]),
        )

    def _solver(self, face: Array, x: Array, y: Array) -> Array:
        """Takes a patch to its contrast and its small error of pose, by least squares."""
        down, across = (slope.ravel() for slope in np.gradient(face))
        spin, swell = down * x - across * y, across * x + down * y
        basis = self._flat(np.array([face.ravel(), across, down, spin, swell]))
        normal = basis @ basis.T
        damping = np.diag([1e-4, 1e-3, 1e-3, 0.03, 0.3]) * (normal[0, 0] + 1)
        return np.asarray(np.linalg.solve(normal + damping, basis), np.float32)

    def _aligned(self, grey: Array, looks: Array, poses: Array) -> Array:
        patches = cut_patches(grey, poses, self._side).reshape(len(poses), -1, 1).astype(np.float32)
        fit = (self._solvers[looks] @ patches)[..., 0]
        right, down, spin, swell = np.clip(-fit[:, 1:] / np.maximum(fit[:, :1], 0.05), -_MOST_STEP, _MOST_STEP).T
        x, y, angle, zoom = poses.T
        cos, sin = np.cos(angle), np.sin(angle)
        zoom = np.clip(zoom * (1 + swell), 0.93, 1.07)
        return np.column_stack([x + cos * right - sin * down, y + sin * right + cos * down, angle + spin, zoom])

    def _compare(self, soft: Array, looks: Array, poses: Array) -> list[Match]:
        faces, side = cut_patches(soft, poses, self._side), self._side
        apart = self._unit(_planes(faces))
        apart -= self._prints[looks]
        errors = np.einsum("ncp,ncp->np", apart, apart) / 2
        # The worst small spot counts too, or two dots over a letter would be lost in the whole.
        spots = cv2.blur(errors.reshape(-1, side), (4, 4)).reshape(len(looks), side, side)[:, 2:-1].max(axis=(1, 2))
        turns = np.rint(poses[:, 2] / (np.pi / 2)).astype(int) % 4
        tints = tints_between(colours_of(faces), self._colours[looks])
        costs = errors.sum(axis=1) + 0.1 * side**2 * spots + _colour_costs(tints) + self._handicaps[looks, turns]
        rows = zip(costs.tolist(), looks.tolist(), turns.tolist(), poses, tints.tolist(), strict=True)
        return [Match(cost, self._tiles[look][turn], look, pose, tint) for cost, look, turn, pose, tint in rows]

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
    return np.ascontiguousarray(faces.reshape(len(faces), -1, 3).transpose(0, 2, 1), np.float32)


def _halved(patches: Array) -> Array:
    count, side, _ = patches.shape
    half = cv2.resize(cv2.blur(patches.reshape(-1, side), (3, 3)), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return half.reshape(count, side // 2, side // 2)


def _is_close(matches: list[Match]) -> bool:
    best = matches[0]
    return best.cost < 0.4 and any(match.tile != best.tile and match.cost < 2.5 * best.cost for match in matches)


def _turned(look: Look, turns: int) -> str:
    return f"{look.label} {FACINGS[(FACINGS.index(look.facing) + turns) % 4]}" if look.facing else look.label


def _colour_costs(tints: Array) -> Array:
    return np.asarray(0.6 * np.maximum(tints - _CAST, 0) ** 2)


def colours_of(faces: Array) -> Array:
    pixels = faces.reshape(len(faces), -1, 3)
    return np.asarray(np.log(np.full(pixels.shape[1], 1 / pixels.shape[1], np.float32) @ pixels + 25))


def tints_between(seen: Array, taught: Array) -> Array:
    """The distance between colours. Brightness counts for less than hue, since shade changes it."""
    apart = seen - taught
    shade = apart.mean(axis=1, keepdims=True)
    return np.asarray(np.sqrt(np.square(apart - shade).sum(axis=1) + 0.3 * shade[:, 0] ** 2))
