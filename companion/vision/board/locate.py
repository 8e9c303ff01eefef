"""Finds the board from picture to picture, however it is knocked, turned, mirrored or scaled."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from companion.photos import Array, shrunk, size_of
from companion.vision.board.align import BoardAligner, BoardFit
from companion.vision.board.geometry import Geometry, project
from companion.vision.board.top_view import Rectifier, reduced
from companion.vision.profile import Profile

_THUMBNAIL = 48  # pixels across the pictures that tell which way up the camera is
_CLEARLY = 0.15  # the lead in correlation by which another way up must win
_FEATURES_AT = 480  # pixels along a picture whose features are matched; more would take over 50 MB
_DISTINCT = 0.8  # the ratio of a feature's nearest match to its next, as in Lowe's paper
_FEWEST_FEATURES = 12
_WAYS_UP = tuple(product((False, True), range(4)))  # mirrored, and quarter turns


class Locator:
    def __init__(self, profile: Profile) -> None:
        self._profile, self._home = profile, Rectifier(profile.geometry, profile.grid)
        self._aligner, scene = BoardAligner(profile.bare, self._home), _thumbnail(profile.scene)
        self._scenes = np.array([_turned(scene, *way).ravel() for way in _WAYS_UP])
        self.forget()

    def forget(self) -> None:
        self.rectify = self._home  # for where the board was last found
        self._likeness: float | None = None  # of its fit, if that was in the last picture
        self._way_up = _WAYS_UP[0]

    def locate(self, picture: Array) -> Array | None:
        """The picture's top view, or None if the board is not in it."""
        same_size = size_of(picture) == self.rectify.geometry.picture_size
        fit = self._aligner.follow(picture, self.rectify, self._likeness) if self._likeness and same_size else None
        fit = fit or self._search(picture, same_size)
        self.rectify, self._likeness = (fit.rectify, fit.likeness) if fit else (self.rectify, None)
        return fit.top_view if fit else None

    def _search(self, picture: Array, same_size: bool) -> BoardFit | None:
        way_up, fits = self._likeliest_way_up(picture), []
        for start in self._starts(picture, way_up, same_size and way_up == self._way_up):
            fits.append(self._aligner.search(picture, start))
            if not fits[-1].found and self._first_photo_aligner:
                fits.append(self._first_photo_aligner.search(picture, start))
            if fits[-1].firm:
                break
        best = max(fits, key=lambda fit: (fit.found, fit.share))
        self._way_up = way_up if best.found else self._way_up
        return best if best.found else None

    def _likeliest_way_up(self, picture: Array) -> tuple[bool, int]:
        """Whether the picture is mirrored, and its quarter turns. The table shows this even if the board does not."""
        likeness = dict(zip(_WAYS_UP, (self._scenes @ _thumbnail(picture).ravel()).tolist(), strict=True))
        likeness[self._way_up] += _CLEARLY
        return max(likeness, key=likeness.__getitem__)

    def _starts(self, picture: Array, way_up: tuple[bool, int], as_before: bool) -> Iterator[Rectifier]:
        """Where the board may be, cheapest guess first."""
        if as_before:
            yield self.rectify
        if not as_before or self.rectify is not self._home:
            yield self._carried(picture, _turning(*way_up))
        yield from (self._carried(picture, move) for move in self._moves_of_features(picture))

    def _moves_of_features(self, picture: Array) -> Iterator[Array]:
        """Yield homographies from matched features, for a camera that was turned by any angle, zoomed or cropped."""
        places, descriptions = _features(picture)
        for own_places, own_descriptions in self._scene_features:
            if min(len(places), len(own_places)) < _FEWEST_FEATURES:
                return
            pairs = cv2.BFMatcher().knnMatch(own_descriptions, descriptions, 2)
            good = [best for best, second in pairs if best.distance < _DISTINCT * second.distance]
            if len(good) >= _FEWEST_FEATURES:
                ends = own_places[[it.queryIdx for it in good]], places[[it.trainIdx for it in good]]
                move, agree = cv2.findHomography(*ends, cv2.RANSAC, 3 / _FEATURES_AT)
                if move is not None and agree.sum() >= _FEWEST_FEATURES:
                    yield move

    @cached_property
    def _first_photo_aligner(self) -> BoardAligner | None:
        """Lines pictures up with the first photo, if tiles hid so much of that photo that the bare board is a guess."""
        photo = cv2.resize(self._profile.scene, self._profile.picture_size)
        if self._aligner.search(photo, self._home).firm:
            return None
        return BoardAligner(self._home(photo), self._home)

    @cached_property
    def _scene_features(self) -> list[tuple[Array, Array]]:
        places, descriptions = _features(cv2.flip(self._profile.scene, 1))
        return [_features(self._profile.scene), (places * (-1, 1) + (1, 0), descriptions)]

    def _carried(self, picture: Array, move: Array) -> Rectifier:
        """The profile's geometry under a move that is given in shares of each picture's width and height."""
        own, grid, size = self._profile.geometry, self._profile.grid, size_of(picture)
        corners = project(move, (own.to_picture(grid.corners) + 0.5) / own.picture_size) * size - 0.5
        return Rectifier(Geometry.from_corners(size, corners, grid, own.distortion), grid)


def _thumbnail(picture: Array) -> Array:
    """A square unit vector of the picture's larger shapes."""
    picked = cv2.resize(picture, (4 * _THUMBNAIL,) * 2)
    logs = np.log(reduced(picked, 2).astype(np.float32) + 10)
    shapes = cv2.blur(logs, (3, 3)) - cv2.blur(logs, (15, 15))
    return np.asarray(shapes / (np.linalg.norm(shapes) + 1e-6))


def _turned(picture: Array, mirrored: bool, turns: int) -> Array:
    return np.rot90(picture[:, ::-1] if mirrored else picture, turns)


def _turning(mirrored: bool, turns: int) -> Array:
    """The move that `_turned` makes."""
    mirror, quarter = np.array([[-1, 0, 1], [0, 1, 0], [0, 0, 1]]), np.array([[0, 1, 0], [-1, 0, 1], [0, 0, 1]])
    return np.asarray(np.linalg.matrix_power(quarter, turns) @ np.linalg.matrix_power(mirror, int(mirrored)), float)


def _features(picture: Array) -> tuple[Array, Array]:
    """The picture's SIFT features: their places, in shares of its width and height, and their descriptions."""
    grey = cv2.equalizeHist(cv2.cvtColor(shrunk(picture, _FEATURES_AT), cv2.COLOR_BGR2GRAY))
    points, descriptions = cv2.SIFT.create(1000).detectAndCompute(grey, None)
    return (np.array([point.pt for point in points]).reshape(-1, 2) + 0.5) / size_of(grey), descriptions
