"""What the network is told about a batch of boards, each with a player about to roll.

An *army* is one side on one board. Board n has army 2n, the player's, and army 2n + 1, the enemy's.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.engine.board import (
    BLOCK,
    CENTRE,
    CHARACTER,
    CROSSFIRE,
    HAS_PADS,
    KINDS,
    LAUNCH_SQUARE,
    LENGTH,
    LIVE,
    LIVES,
    LONGEST_ROLL,
    NAMED,
    NOMINATED,
    PAD,
    SAFE,
    SEA,
    SIDE_BIT,
    TURN,
    Board,
)
from companion.engine.geometry import (
    AIMS,
    ARRIVALS,
    CELLS,
    LANES,
    POSE_FEATURES,
    RAYS,
    REACH,
    RINGS,
    STANDING,
    WAY_ROLL,
    WAY_STEPS,
    WAYS,
    Floats,
    Ints,
)
from companion.rules.pieces import SLOTS

Cells = NDArray[np.uint8]

_LAUNCH_SQUARES = np.array(LAUNCH_SQUARE)
_FIRST_SET = np.array([(bits & -bits).bit_length() - 1 if bits else LONGEST_ROLL for bits in range(1 << LONGEST_ROLL)])
_BITS = 1 << np.arange(LONGEST_ROLL, dtype=np.uint8)
_RUNS = np.arange(LONGEST_ROLL + 1)
_OPEN_WAYS = _RUNS[:, None] >= WAY_STEPS  # by the number of free squares ahead
_BALANCE = np.zeros((2, 256), np.float32)  # by side and code: 1 for an enemy, -1 for one's own
_BALANCE[:, SIDE_BIT[0] : SIDE_BIT[1]], _BALANCE[:, SIDE_BIT[1] : BLOCK] = [[-1], [1]], [[1], [-1]]


class Features(NamedTuple):
    characters: Floats  # a row for each character on an island, in the order of their armies
    armies: Ints  # the army of each of those rows
    boards: Floats  # a row for each board; the first column is the player's lead, which alone is a fair first guess


class Characters(NamedTuple):
    """Every character on the islands, in the order of their armies."""

    army: Ints
    side: Ints
    origin: Ints  # where its board starts, with all the boards laid end to end
    square: Ints
    pose: Ints
    run: Ints  # the free squares ahead, up to five
    longest: Ints  # the highest roll that it can use; it can use all the lower ones
    free: NDArray[np.bool_]  # no other character, nor the pad, has been named for the roll


class Hits(NamedTuple):
    """Every shot that gains something and can be lined up with at most one roll."""

    shooter: Ints
    roll: Ints
    target: Ints  # among all the boards laid end to end
    gain: Floats  # enemies lost less one's own, weighed by a block's odds


def cells_of(boards: list[Board]) -> Cells:
    return np.frombuffer(b"".join(boards), np.uint8).reshape(-1, LENGTH)


def features(cells: Cells) -> Features:
    live_odds = (cells[:, LIVE] / np.maximum(cells[:, LIVE] + cells[:, SAFE], 1)).astype(np.float32)
    who = _characters(cells)
    hits = _hits(cells, who, live_odds)
    rows = np.arange(2 * len(cells)) >> 1
    sides = (cells[:, TURN, None] ^ np.arange(2)).ravel()
    slots = cells[:, PAD:].reshape(-1, 2, SLOTS)[rows, sides].astype(np.intp)
    doors = _LAUNCH_SQUARES[sides, cells[rows, CENTRE + sides]]
    ready = np.where(cells.take(rows[:, None] * LENGTH + doors) == 0, slots, 0)
    return Features(
        _character_rows(cells, who, hits, live_odds, ready * CELLS + doors),
        who.army,
        _board_rows(cells, who, hits, live_odds, cells[rows, LIVES + sides], slots, ready),
    )


def _row_sums(rows: Floats | Cells | NDArray[np.bool_]) -> Floats:
    """Several times quicker than `sum`, which is slow along short rows."""
    sums: Floats = np.einsum("ij->i", rows.astype(np.float32, copy=False))
    return sums


def _characters(cells: Cells) -> Characters:
    board, square = np.divmod(np.flatnonzero(cells[:, :SEA] & CHARACTER != 0), SEA)
    code = cells.take(board * LENGTH + square).astype(np.intp)
    army = 2 * board + (code >> 5 ^ cells[:, TURN].take(board))
    order = np.argsort(army, kind="stable")
    army, square, code, origin = army[order], square[order], code[order], board * LENGTH
    pose = code * CELLS + square
    ahead = cells.take(origin[:, None] + RAYS.take(pose, axis=0))
    run = _FIRST_SET.take((ahead != 0).view(np.uint8) @ _BITS)
    longest = np.where(run > 0, np.minimum(run + 1, LONGEST_ROLL), ahead[:, 0] == BLOCK)
    named = cells.take(origin + NAMED)
    free = (army & 1 == 1) | (named == square) | (named == SEA) & (cells.take(origin + NOMINATED) == 0)
    return Characters(army, code >> 5, origin, square, pose, run, longest, free)


def _hits(cells: Cells, who: Characters, live_odds: Floats) -> Hits:
    targets = who.origin[:, None] + AIMS.take(who.pose, axis=0)
    wanted = (SIDE_BIT[1] >> who.side | BLOCK).astype(np.uint8)
    possible = (cells.take(targets) & wanted[:, None] != 0) & _OPEN_WAYS.take(who.run * who.free, axis=0)
    shooter, way = np.divmod(np.flatnonzero(possible), len(WAYS))
    target, origin, side = targets[shooter, way], who.origin[shooter, None], who.side[shooter, None]
    arrival = ARRIVALS[who.pose[shooter], way]
    lane = cells.take(origin + LANES.take(arrival, axis=0))
    crossfire = _BALANCE.take(side * 256 + lane) * cells.take(origin + CROSSFIRE)
    gain = 1 + _row_sums(crossfire)
    # A block's ring holds the last square of the lane, which must not count twice, and not the shooter's old square.
    block = np.flatnonzero(cells.take(target) == BLOCK)
    ring = RINGS.take(target[block] - origin[block, 0], axis=0)
    ring[ring == who.square[shooter[block], None]] = SEA
    blast = _row_sums(_BALANCE.take(side[block] * 256 + cells.take(origin[block] + ring)))
    twice = crossfire[block, arrival[block] // CELLS >> 2 & 3]
    gain[block] = (gain[block] - 1 - twice + blast) * live_odds[origin[block, 0] // LENGTH]
    pays = (gain > 0) & (lane[:, 0] != BLOCK) & (lane[:, 1] != BLOCK) & (lane[:, 2] != BLOCK)
    return Hits(shooter[pays], WAY_ROLL[way[pays]], target[pays], gain[pays])


def _character_rows(cells: Cells, who: Characters, hits: Hits, live_odds: Floats, launch_poses: Ints) -> Floats:
    count, place = len(who.army), who.origin + who.square
    standing = hits.roll == STANDING
    columns = [who.army & 1, ~who.free, cells.take(who.origin + NAMED) == who.square, who.longest / LONGEST_ROLL]
    columns += [who.run <= squares for squares in range(LONGEST_ROLL)]
    for chosen in (standing, ~standing):
        danger = np.zeros(cells.size, np.uint8)
        np.add.at(danger, hits.target[chosen], np.uint8(1))
        columns += [np.bincount(hits.shooter[chosen], hits.gain[chosen], count), danger.take(place)]
    blocks_near = _row_sums(cells.take(who.origin[:, None] + RINGS.take(who.square, axis=0)) == BLOCK)
    columns.append(blocks_near * live_odds.take(who.army >> 1))
    enemy_pad = launch_poses.take(who.army ^ 1, axis=0) * CELLS + who.square[:, None]
    columns.append(_row_sums(REACH[0].take(enemy_pad)))

    # Each character is paired with each of its enemies.
    sizes = np.bincount(who.army, minlength=2 * len(cells))
    enemies, first_enemy = sizes.take(who.army ^ 1), (np.cumsum(sizes) - sizes).take(who.army ^ 1)
    hunter = np.repeat(np.arange(count), enemies)
    prey = np.arange(len(hunter)) + np.repeat(first_enemy - (np.cumsum(enemies) - enemies), enemies)
    pairs = (who.pose * CELLS).take(hunter) + who.square.take(prey)
    mobile = (who.longest / LONGEST_ROLL).take(hunter)
    for ways in (REACH[1].take(pairs) / 2, REACH[2].take(pairs) * mobile / 6):
        columns += [np.bincount(hunter, ways, count), np.bincount(prey, ways, count)]
    return np.concatenate([POSE_FEATURES.take(who.pose, axis=0), np.array(columns, np.float32).T], axis=1)


def _board_rows(
    cells: Cells, who: Characters, hits: Hits, live_odds: Floats, lives: Cells, slots: Ints, ready: Ints
) -> Floats:
    count, army = 2 * len(cells), who.army.take(hits.shooter)
    gains = np.zeros((STANDING + 1, count), np.float32)
    np.maximum.at(gains.ravel(), hits.roll * count + army, hits.gain)
    standing, rolled = gains[STANDING], gains[:STANDING].mean(axis=0)
    sizes = np.bincount(who.army, minlength=count)
    longest = np.zeros(count, np.intp)
    np.maximum.at(longest, who.army, who.longest * who.free)
    launchable = _row_sums(ready > 0)
    stuck = np.where(sizes > 0, (LONGEST_ROLL - longest) / 6, launchable == 0)
    stuck[::2] *= cells[:, NOMINATED] == 0
    left = lives.astype(np.float32)
    weight = np.repeat(np.maximum(left[::2] + left[1::2], 1) ** -0.5, 2)  # a character counts for more as they dwindle
    by_army = [
        *(value * weight * 3 for value in (standing, rolled, stuck)),
        standing,
        3 * rolled,
        3 * stuck,
        (gains[:STANDING] > 0).mean(axis=0) * 3,
        (gains[:STANDING] >= left.reshape(-1, 2)[:, ::-1].ravel() - standing).mean(axis=0) * 3,
        np.bincount(who.army, who.longest == LONGEST_ROLL, count) / 3,
        left / 5,
        *(lives <= few for few in (1, 2, 3, 4, 6)),
        *(sizes <= few for few in (0, 1, 2, 3, 5)),
        *(_row_sums((slots & 12 == 4 * kind) & (slots > 0)) / 2 for kind in range(len(KINDS))),
        launchable / 3,
        launchable == 0,
    ]
    lead = (left[::2] - left[1::2]) * weight[::2]
    shared = [lead, weight[::2], live_odds, cells[:, HAS_PADS], cells[:, NOMINATED], cells[:, NAMED] != SEA]
    armies = np.array(by_army, np.float32).T.reshape(len(cells), -1)
    return np.concatenate([np.array(shared, np.float32).T, armies], axis=1)
