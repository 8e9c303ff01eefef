"""Finding the grid in a photo with no help: by the markers of our own board, or else by the printed lines."""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from calibration.fit_grid import fit_grid, lines_seen, refined, share_of_lines
from companion.photos import Array, shrunk, size_of
from companion.vision.board.geometry import Geometry, project
from companion.vision.board.grid import MOST, Grid

MARKERS = {0: (-1, 1), 1: (13, 1), 2: (13, 11), 3: (-1, 11)}  # DICT_4X4_50 ids and their middles, on a 12 x 12 grid
_WORKING_WIDTH = 1400  # pixels; thin grid lines survive, and the search stays quick
_SEED = 4  # squares along the side of the patch that the lattice grows from
# Where to start looking, in shares of the width and height: a tile may spoil the middle.
_PLACES = ((0.5, 0.5), (0.35, 0.5), (0.65, 0.5), (0.5, 0.33), (0.5, 0.67))


def find_corners(picture: Array, grid: Grid) -> Array | None:
    """The grid's outer corners in pixels, or None. Without markers, the side lowest in the picture stands as south."""
    if grid == Grid() and (marked := marked_corners(picture)) is not None:
        return marked
    return _corners_in(picture, next(_by_lines(shrunk(picture, _WORKING_WIDTH), grid), None), grid)


def marked_corners(picture: Array) -> Array | None:
    """The corners at a1, l1, l12 and a12 of our own board, by its markers; None if it is not in the picture."""
    return _corners_in(picture, _by_markers(shrunk(picture, _WORKING_WIDTH), Grid()), Grid())


def _corners_in(picture: Array, found: Geometry | None, grid: Grid) -> Array | None:
    """The corners of a grid that was found in a shrunk copy of the picture."""
    if found is None:
        return None
    return np.asarray((found.to_picture(grid.corners) + 0.5) * picture.shape[1] / found.picture_size[0] - 0.5)


def _by_markers(picture: Array, grid: Grid) -> Geometry | None:
    middles = _marker_middles(picture)
    if middles is None:
        if (mirrored := _marker_middles(cv2.flip(picture, 1))) is None:
            return None
        middles = (mirrored * (-1, 1) + (picture.shape[1] - 1, 0)).astype(np.float32)
    homography = cv2.getPerspectiveTransform(np.array(list(MARKERS.values()), np.float32), middles)
    rough = Geometry.from_corners(size_of(picture), project(homography, grid.corners), grid)
    return refined(picture, rough, grid) or rough


def _marker_middles(picture: Array) -> Array | None:
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))
    outlines, ids, _ = detector.detectMarkers(picture)
    seen = {} if ids is None else dict(zip(ids.ravel().tolist(), outlines, strict=True))
    if not MARKERS.keys() <= seen.keys():
        return None
    return np.array([seen[marker].reshape(4, 2).mean(axis=0) for marker in MARKERS], np.float32)


def _by_lines(picture: Array, grid: Grid) -> Iterator[Geometry]:
    grey = np.log(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32) + 20)
    grey = cv2.GaussianBlur(grey, (0, 0), 1)
    edges = cv2.magnitude(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1))
    edges = np.minimum(edges, np.percentile(edges, 90))
    for place in _PLACES:
        for seed in _seeds(edges, np.array(place) * size_of(picture), max(grid.files, grid.ranks)):
            try:
                grown = _grow(picture, seed, min(MOST, 2 * max(grid.files, grid.ranks) - 2))
                found = grown and _pick_board(picture, *grown, grid)
            except np.linalg.LinAlgError:  # a false lattice can fold flat
                continue
            if found:
                yield found


def _seeds(edges: Array, middle: Array, squares: int) -> Iterator[Geometry]:
    """Small lattices round `middle`, from the two strongest crossing waves in the picture's edges."""
    side, padded = min(edges.shape) * 2 // 5, 1024
    patch = cv2.getRectSubPix(edges, (side, side), tuple(middle))
    patch = (patch - patch.mean()) * cv2.createHanningWindow((side, side), cv2.CV_32F)
    power = np.abs(np.fft.rfft2(patch, (padded, padded)))
    waves = np.stack(np.meshgrid(np.fft.rfftfreq(padded), np.fft.fftfreq(padded)), axis=-1)
    pitch = 1 / (np.linalg.norm(waves, axis=-1) + 1e-9)
    power *= (pitch > 12) * (pitch < 1.2 * min(edges.shape) / squares) * np.sqrt(pitch)
    first = waves[np.unravel_index(power.argmax(), power.shape)]
    ratio, cosine = pitch * np.linalg.norm(first), np.abs(waves @ first) * pitch / (np.linalg.norm(first) + 1e-9)
    second = waves[np.unravel_index((power * (cosine < 0.45) * (ratio > 0.7) * (ratio < 1.45)).argmax(), power.shape)]
    pair = np.array([first, second * -np.sign(np.linalg.det([first, second]))])  # east, then north to its left
    if not np.linalg.det(pair):
        return
    pixels = np.stack(np.meshgrid(*[np.arange(side) - (side - 1) / 2] * 2), axis=-1)
    for waves in (pair, pair / 2):  # thin lines ring as loudly at twice their frequency
        phases = np.angle((patch[..., None] * np.exp(2j * np.pi * pixels @ waves.T)).sum(axis=(0, 1))) / (2 * np.pi)
        corners = middle + (np.array(Grid(_SEED, _SEED).corners) - _SEED / 2 + phases) @ np.linalg.inv(waves).T
        yield Geometry.from_corners(size_of(edges), corners, Grid(_SEED, _SEED))


def _grow(picture: Array, geometry: Geometry, most: int) -> tuple[Geometry, Grid] | None:
    """Widen a lattice, ring by ring, until it has run off the board on every side."""
    lattice = Grid(_SEED, _SEED)
    geometry = fit_grid(picture, geometry, lattice, (0.3, 0.2))
    if share_of_lines(picture, geometry, lattice) < 0.7:
        return None
    while lattice.files + 2 <= most:
        lattice = Grid(lattice.files + 2, lattice.ranks + 2)
        geometry = fit_grid(picture, _from(geometry, -1, -1), lattice, (0.18,))
    return geometry, lattice


def _pick_board(picture: Array, geometry: Geometry, lattice: Grid, grid: Grid) -> Geometry | None:
    """The part of a lattice that has the board's size and all its lines, if the lines stop there."""
    between_files, between_ranks = lines_seen(picture, geometry, lattice)

    def lines(x: int, y: int, files: int, ranks: int) -> float:
        # The border counts too, or a row of a pad's slots could nearly pass for a rank.
        across = between_files[max(x - 1, 0) : x + files, y : y + ranks]
        along = between_ranks[max(y - 1, 0) : y + ranks, x : x + files]
        return float(across.sum() + along.sum())

    sizes = {(grid.files, grid.ranks), (grid.ranks, grid.files)}
    boxes = [
        (x, y, files, ranks)
        for files, ranks in sorted(sizes)
        for x, y in product(range(lattice.files - files + 1), range(lattice.ranks - ranks + 1))
    ]
    if not boxes:
        return None
    x, y, files, ranks = max(boxes, key=lambda box: lines(*box))
    corners = _from(geometry, x, y).to_picture(Grid(files, ranks).corners)
    turns = [np.roll(corners, -turn, axis=0) for turn in range(4) if (ranks if turn % 2 else files) == grid.files]
    lowest = max(turns, key=lambda order: order[:2, 1].sum())
    board = fit_grid(picture, Geometry.from_corners(geometry.picture_size, lowest, grid, geometry.distortion), grid)
    return board if _ends_there(picture, board, grid) else None


def _ends_there(picture: Array, board: Geometry, grid: Grid) -> bool:
    """Whether lines cross the outermost squares all round, and not the ring beyond them."""
    if any(seen[:, end].mean() < 0.6 for seen in lines_seen(picture, board, grid) for end in (0, -1)):
        return False
    if max(grid.files, grid.ranks) + 2 > MOST:
        return True
    wider = lines_seen(picture, _from(board, -1, -1), Grid(grid.files + 2, grid.ranks + 2))
    return sum(bool(seen[1:-1, end].mean() > 0.8) for seen in wider for end in (0, -1)) < 2  # a pad can fake one side


def _from(geometry: Geometry, x: int, y: int) -> Geometry:
    """The same lattice, counted from another crossing."""
    return geometry.moved(np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float))
