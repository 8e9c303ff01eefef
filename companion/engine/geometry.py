"""Tables of what a character could do on an empty island.

A *pose* is a character on a square, numbered as its code * CELLS + its square.
"""

import numpy as np
from numpy.typing import NDArray

from companion.engine.board import (
    CODES,
    KINDS,
    LANE,
    LONGEST_ROLL,
    RAY,
    RING,
    SEA,
    TARGET,
    TURNED,
    kind_of,
    side_of,
)
from companion.rules.board import FACINGS, SIZE

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]

CELLS = SEA + 1
POSES = (max(CODES) + 1) * CELLS
STANDING = LONGEST_ROLL + 1  # in place of a roll, for the shot that needs none
# The ways to line up a shot, each as its roll, the squares gone, and the turn: none, or an index into TURNED.
WAYS = [
    (STANDING, 0, None),
    *((0, 0, turn) for turn in (0, 1)),
    *((roll, roll, None) for roll in range(1, LONGEST_ROLL + 1)),
    *((roll, roll - 1, turn) for roll in range(2, LONGEST_ROLL + 1) for turn in (0, 1)),
]
WAY_ROLL, WAY_STEPS = (np.array([way[field] for way in WAYS]) for field in (0, 1))


def _by_pose(table: dict[int, list[tuple[int, ...]]], width: int) -> Ints:
    found = np.full((POSES, width), SEA)
    for code, rows in table.items():
        found[code * CELLS : code * CELLS + SEA, : len(rows[0])] = rows
    return found


RAYS, LANES = _by_pose(RAY, LONGEST_ROLL), _by_pose(LANE, 3)
_TARGETS = _by_pose({code: [(target,) for target in TARGET[code]] for code in CODES}, 1)[:, 0]
RINGS = np.array([(*ring, *[SEA] * 8)[:8] for ring in RING])


def _arrivals() -> Ints:
    """The pose that each way ends in."""
    codes, squares = np.divmod(np.arange(POSES), CELLS)
    turned = np.array([TURNED.get(code, (0, 0)) for code in range(max(CODES) + 1)])[codes]
    path = np.column_stack([squares, RAYS])
    ends = [(codes if turn is None else turned[:, turn]) * CELLS + path[:, steps] for _, steps, turn in WAYS]
    return np.column_stack(ends)


ARRIVALS = _arrivals()
AIMS = _TARGETS[ARRIVALS]  # the square that each way hits


def _reach() -> NDArray[np.uint8]:
    """By pose and square, how many ways there are to hit it: with one roll, after a 0 and a roll, and in two moves."""
    reach = np.zeros((3, POSES, CELLS), np.uint8)
    reach[0, np.arange(POSES)[:, None], AIMS] = 1
    reach[0, :, SEA] = 0
    for way, roll in enumerate(WAY_ROLL):
        if roll != STANDING:
            reach[1 if roll == 0 else 2] += reach[0, ARRIVALS[:, way]]
    return reach.reshape(3, -1)


REACH = _reach()


def _pose_features(code: int, square: int) -> list[float]:
    """A character's kind, its room ahead and to the nearer side, and how it stands to its own edge."""
    file, rank = divmod(square, SIZE)
    room = dict(zip(FACINGS, (SIZE - 1 - rank, SIZE - 1 - file, rank, file), strict=True))
    facing, home = FACINGS[code & 3], "SN"[side_of(code)]
    beside = min(room[FACINGS[turned & 3]] for turned in TURNED[code])
    return [
        *(kind_of(code) == kind for kind in KINDS),
        *(room[facing] <= squares for squares in (0, 1, 2, 3, 4, 6, 8)),
        *(beside <= squares for squares in (0, 1, 2, 3, 4)),
        facing == home,
        facing in "EW",
        room[home] / SIZE,
    ]


POSE_FEATURES = np.zeros((POSES, len(_pose_features(CODES[0], 0))), np.float32)
for _code in CODES:
    POSE_FEATURES[_code * CELLS : _code * CELLS + SEA] = [_pose_features(_code, square) for square in range(SEA)]
