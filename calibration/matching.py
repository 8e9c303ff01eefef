"""Comparing what lies on a square with the taught looks, at any quarter turn, off centre and skewed."""

from bisect import insort
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import cv2
import numpy as np

from calibration.colour import greys, is_plain, mean_colours, tints_between, unshaded
from calibration.layout import FACINGS
from calibration.photos import Array
from calibration.profile import LOOK_SIDE, Look
from calibration.shortlist import Shortlister
from calibration.view import SCALE, cut_patches, softened, upright

_FACE = 0.82  # the share of a tile's side that is compared; the very edge shows the neighbours
_BATCH = 24  # squares at a time, which bounds the memory
_MOST_PASSES = 6
_MOST_STEP = np.array([1.5, 1.5, 0.12, 0.04])  # pixels across and down, radians, and zoom, in one pass
_ALL_WAYS = (np.arange(4)[:, None] * np.pi / 2 + np.radians([-11, 0, 11])).ravel()
_CAST = 0.12  # a difference of colour that light alone can make
_UNTAUGHT_TURN = 0.015  # breaks the tie between an N and a Z on its side
_COST = attrgetter("cost")


class Match(NamedTuple):
    cost: float  # 0 is the same, about 1 is unrelated
    tile: str  # the label, with any facing
    look: int
    pose: Array
    tint: float  # how far the overall colours differ


class Matcher:
    """`board` is the bare board's mean colour, towards which glare fades every tile in an evenly lit view."""

    def __init__(self, looks: Sequence[Look], tile_side: float, board: Array) -> None:
        self._side, self._board = round(tile_side * SCALE * _FACE / 2) * 2, board
        pictures = [softened(look.picture).astype(np.float32) for look in looks]
        faces, blurred = (
            np.concatenate([cut_patches(picture, upright([(LOOK_SIDE - 1) / 2] * 2), self._side) for picture in group])
            for group in (pictures, [cv2.GaussianBlur(picture, (0, 0), 1.1) for picture in pictures])
        )
        self._colours = mean_colours(faces)
        (self._prints, self._contrasts), (self._blurred_prints, _) = self._prints_of(faces), self._prints_of(blurred)
        self._solvers = np.array([self._solver(greys(face)) for face in faces])
        self._tiles = [[_turned(look, turns) for turns in range(4)] for look in looks]
        self._handicaps = np.outer([look.facing is None for look in looks], (0, 1, 1, 1)) * _UNTAUGHT_TURN
        plain = is_plain(faces)
        self.plain_looks, self._printed = np.flatnonzero(plain), np.flatnonzero(~plain)
        self._shortlister = None
        if len(self._printed):
            printed = [greys(pictures[look]) for look in self._printed]
            self._shortlister = Shortlister(printed, self._side, np.array(self._tiles)[~plain], self._handicaps[~plain])

    def rank(self, soft: Array, centres: Array) -> list[list[Match]]:
        """For each centre in a softened view, the likeliest printed tiles near it, best first."""
        ranked: list[list[Match]] = [[] for _ in centres]
        if not ranked or self._shortlister is None:
            return ranked
        grey = greys(soft)
        for start in range(0, len(centres), _BATCH):
            owners, looks, poses = self._shortlister.pick(grey, centres[start : start + _BATCH])
            for owner, match in zip(owners, self._fitted(soft, grey, self._printed[looks], poses), strict=True):
                insort(ranked[start + owner], match, key=_COST)
        return [self._tried_again(soft, grey, matches) if _is_close(matches) else matches for matches in ranked]

    def rank_all(self, soft: Array, pose: Array) -> list[Match]:
        """Every printed look at every turn, for a tile whose outline is known. Slower than `rank`, and surer."""
        looks = np.repeat(self._printed, 4)
        if not len(looks):
            return []
        poses = pose + np.outer(np.arange(len(looks)) % 4 * np.pi / 2, (0, 0, 1, 0))
        return sorted(self._fitted(soft, greys(soft), looks, poses), key=_COST)

    def rank_plain(self, soft: Array, pose: Array) -> list[Match] | None:
        """The looks without print, by colour, for a tile whose outline is known; None if that tile has print."""
        face = cut_patches(soft, pose[None], self._side)
        if not is_plain(face)[0]:
            return None
        tints = tints_between(mean_colours(face), self._colours[self.plain_looks])
        rows = zip(tints.tolist(), _colour_costs(tints).tolist(), self.plain_looks.tolist(), strict=True)
        return [Match(cost, self._tiles[look][0], look, pose, tint) for tint, cost, look in sorted(rows)]

    def _tried_again(self, soft: Array, grey: Array, matches: list[Match]) -> list[Match]:
        """A round print barely shows which way it lies, so in a close call the leaders start again from all ways."""
        leaders = sorted({match.look: match for match in reversed(matches)}.values(), key=_COST)[:4]
        looks = np.repeat([match.look for match in leaders], len(_ALL_WAYS))
        poses = np.repeat([match.pose for match in leaders], len(_ALL_WAYS), axis=0)
        poses[:, 2], poses[:, 3] = np.tile(_ALL_WAYS, len(leaders)), 1
        return sorted(matches + self._fitted(soft, grey, looks, poses), key=_COST)

    def _fitted(self, soft: Array, grey: Array, looks: Array, poses: Array) -> list[Match]:
        """Each look's match once its pose has been refined."""
        moving = np.arange(len(poses))
        for _ in range(_MOST_PASSES):
            aligned = self._aligned(grey, looks[moving], poses[moving])
            travel = np.abs(aligned - poses[moving]) @ (1, 1, 10, 10)
            poses[moving] = aligned
            if not len(moving := moving[travel > 0.5]):
                break
        return self._compare(soft, looks, poses)

    def _solver(self, face: Array) -> Array:
        """Takes a patch to its contrast and its small error of pose, by least squares."""
        steps = np.arange(self._side) - (self._side - 1) / 2
        x, y = (axis.ravel() for axis in np.meshgrid(steps, steps))
        down, across = (slope.ravel() for slope in np.gradient(face))
        spin, swell = down * x - across * y, across * x + down * y
        basis = unshaded(np.array([face.ravel(), across, down, spin, swell]), self._side, 1)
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
        prints, contrasts = self._prints_of(faces)
        sharp, blurred = self._prints[looks], self._blurred_prints[looks]
        out_of_focus = np.einsum("ncp,ncp->n", prints, blurred) > np.einsum("ncp,ncp->n", prints, sharp)
        sharp[out_of_focus] = blurred[out_of_focus]
        prints -= sharp
        errors = np.einsum("ncp,ncp->np", prints, prints) / 2
        # The worst small spot counts too, or two dots over a letter would be lost in the whole.
        spots = cv2.blur(errors.reshape(-1, side), (4, 4)).reshape(len(looks), side, side)[:, 2:-1].max(axis=(1, 2))
        turns = np.rint(poses[:, 2] / (np.pi / 2)).astype(int) % 4
        seen, taught = mean_colours(faces), self._colours[looks]
        faded = self._board + np.clip(contrasts / self._contrasts[looks], 0.25, 1)[:, None] * (taught - self._board)
        tints = np.minimum(tints_between(seen, taught), tints_between(seen, faded) + _CAST / 2)
        costs = errors.sum(axis=1) + 0.1 * side**2 * spots + _colour_costs(tints) + self._handicaps[looks, turns]
        rows = zip(costs.tolist(), looks.tolist(), turns.tolist(), poses, tints.tolist(), strict=True)
        return [Match(cost, self._tiles[look][turn], look, pose, tint) for cost, look, turn, pose, tint in rows]

    def _prints_of(self, faces: Array) -> tuple[Array, Array]:
        """Each face's print as a unit vector, by colour channel, and the contrast that it had."""
        planes = np.ascontiguousarray(faces.reshape(len(faces), -1, 3).transpose(0, 2, 1), np.float32)
        prints = unshaded(planes, self._side, 1)
        contrasts = np.sqrt(np.einsum("ncp,ncp->n", prints, prints) + 1)
        return prints / contrasts[:, None, None], contrasts


def _is_close(matches: list[Match]) -> bool:
    best = matches[0]
    rivalled = any(match.tile != best.tile and match.cost < 2.5 * best.cost for match in matches)
    return best.cost < 0.3 and (rivalled or best.cost > 0.12)


def _turned(look: Look, turns: int) -> str:
    return f"{look.label} {FACINGS[(FACINGS.index(look.facing) + turns) % 4]}" if look.facing else look.label


def _colour_costs(tints: Array) -> Array:
    return np.asarray(0.6 * np.maximum(tints - _CAST, 0) ** 2)
