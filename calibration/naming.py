"""Names the groups of a box's tiles by their counts, and so writes the layout that the owner need not.

An army is five of one print, three of another and two of a third, and the blocks are six live and four safe. Where a
count or a facing is in doubt, the other army settles it, as most sets have the same prints in two colours. A doubt that
nothing settles is refused, with its squares.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from calibration.advice import Advice, CalibrationFailed
from calibration.armies import LEAD, SAME_PRINT, print_fits
from calibration.grouping import Group, Place
from companion.vision.profile import FACINGS

ARMY, BLOCKS = {"soldier": 5, "jeep": 3, "tank": 2}, {"block-live": 6, "block-safe": 4}
FORWARD = {"south": "N", "north": "S"}
_MIDDLE_RANKS = 6, 7
_SPARE, _AGAINST_PRINT = 2, 2  # what a tile too many costs, and a name that its twin lacks; a lost tile costs 1


class Naming(NamedTuple):
    layouts: list[dict[str, str]]  # one for each photo
    advice: list[Advice]


class _Twin(NamedTuple):
    """The group of the other army that has the same print."""

    group: int
    turns: int | None  # that bring its typical face to lie as this one's; None if the print is alike both ways


Kind = tuple[int, ...]  # the groups of one kind of tile: one for each of its sides that was seen


def group_sizes(photos: int) -> list[int]:
    """How many tiles show each print in a whole box."""
    return [*ARMY.values()] * 2 * photos + [sum(BLOCKS.values()), *(BLOCKS.values() if photos > 1 else ())]


def zone_of(square: str) -> str:
    rank = int(square[1:])
    return "blocks" if rank in _MIDDLE_RANKS else "south" if rank < _MIDDLE_RANKS[0] else "north"


def name_groups(groups: Sequence[Group], photos: int) -> Naming:
    """What lies where in each photo. Raises CalibrationFailed if the counts or the facings leave a doubt."""
    undersides = _undersides(groups)
    down = max(range(len(groups)), key=lambda it: sum(zone_of(place.square) == "blocks" for place in groups[it].turns))
    if (count := len(groups[down].squares)) <= max(BLOCKS.values()):  # so few could be the live ones' undersides
        raise CalibrationFailed(Advice("box-face-down", {"count": count, "wanted": sum(BLOCKS.values())}))
    backs = [group for group, under in undersides.items() if under.most_common(1)[0][0] == down]
    kinds = _kinds([group for group in range(len(groups)) if group not in (down, *backs)], undersides)
    armies: dict[str, list[Kind]] = {side: [] for side in FORWARD}
    for kind in kinds:
        armies[_army_of([groups[group] for group in kind])].append(kind)
    twins = _twins(groups, *([group for kind in army for group in kind] for army in armies.values()))
    named = _name_armies(groups, armies, twins)
    tiles, advice = _faced(groups, {group: label for label, kind in named.items() for group in kind}, twins)
    tiles |= dict.fromkeys(groups[down].turns, "block")
    if photos > 1:
        named |= (blocks := _name_blocks(groups, backs))
        tiles |= {place: label for label, (group,) in blocks.items() for place in groups[group].turns}
    for label, kind in named.items():
        if (count := _count(groups, kind)) < (wanted := BLOCKS.get(label) or ARMY[label.partition("-")[2]]):
            advice.append(Advice("box-short", {"label": label, "count": count, "wanted": wanted}))
    layouts = [{place.square: tile for place, tile in tiles.items() if place.photo == it} for it in range(photos)]
    return Naming(layouts, advice)


def _undersides(groups: Sequence[Group]) -> dict[int, Counter[int]]:
    """For each group, the other groups that its tiles showed when they were turned over."""
    by_square, undersides = defaultdict(set), defaultdict[int, Counter[int]](Counter)
    for index, group in enumerate(groups):
        for square in group.squares:
            by_square[square].add(index)
    for shown in by_square.values():
        for first, second in permutations(shown, 2):
            undersides[first][second] += 1
    return dict(undersides)


def _kinds(free: list[int], undersides: dict[int, Counter[int]]) -> list[Kind]:
    """Pair each picture with its numeral, the commonest pairs first."""
    kinds: list[Kind] = []
    for _, *pair in sorted(((n, a, b) for a, under in undersides.items() for b, n in under.items()), reverse=True):
        if set(pair) <= set(free):
            kinds.append(tuple(pair))
            free = [group for group in free if group not in pair]
    return kinds + [(group,) for group in free]


def _count(groups: Sequence[Group], kind: Kind) -> int:
    """How many tiles are of this kind: the most that one photo shows, or that a block's underside is seen on."""
    if len(kind) == 1:
        return len(groups[kind[0]].squares)
    return max(Counter(place.photo for group in kind for place in groups[group].turns).values())


def _army_of(sides: Sequence[Group]) -> str:
    """The half of the island in which most of a kind lie."""
    squares = sorted({square for group in sides for square in group.squares})
    halves = Counter("south" if int(square[1:]) <= _MIDDLE_RANKS[0] else "north" for square in squares)
    if halves["south"] == halves["north"]:
        raise CalibrationFailed(Advice("box-halves", {"squares": ", ".join(squares)}))
    return halves.most_common(1)[0][0]


def _twins(groups: Sequence[Group], south: list[int], north: list[int]) -> dict[int, _Twin]:
    twins = {}
    for own, others in ((south, north), (north, south)):
        for group in own if others else ():
            fits = np.array([print_fits(groups[group].face, groups[other].face) for other in others])
            best, turns = np.unravel_index(fits.argmax(), fits.shape)
            near = fits > fits.max() - LEAD
            if fits.max() > SAME_PRINT and near.any(axis=1).sum() == 1:
                twins[group] = _Twin(others[best], int(turns) if near.sum() == 1 else None)
    return twins


def _choices(groups: Sequence[Group], kinds: Sequence[Kind], wanted: dict[str, int]) -> list[tuple[int, list[Kind]]]:
    """Each way to give the names to the largest kinds, with how far its counts are from the box's."""
    counts = {kind: _count(groups, kind) for kind in kinds}
    largest = sorted(kinds, key=counts.__getitem__, reverse=True)[: len(wanted) + 1]
    return [
        (
            sum(
                max(n - counts[kind], _SPARE * (counts[kind] - n)) for kind, n in zip(way, wanted.values(), strict=True)
            )
            + sum(counts[kind] for kind in largest if kind not in way),
            list(way),
        )
        for way in permutations(largest, len(wanted))
    ]


def _name_armies(groups: Sequence[Group], armies: dict[str, list[Kind]], twins: dict[int, _Twin]) -> dict[str, Kind]:
    labels, ways = [f"{side}-{name}" for side in armies for name in ARMY], []
    for (cost, south), (more, north) in product(*(_choices(groups, kinds, ARMY) for kinds in armies.values())):
        names = {group: name for way in (south, north) for name, kind in zip(ARMY, way, strict=True) for group in kind}
        crossed = {name for group, name in names.items() if group in twins and names.get(twins[group].group) != name}
        ways.append((cost + more + _AGAINST_PRINT * len(crossed), dict(zip(labels, south + north, strict=True))))
    if best := _only_best(ways, len(labels)):
        return best
    counts = {side: sorted((_count(groups, kind) for kind in kinds), reverse=True) for side, kinds in armies.items()}
    side = max(armies, key=lambda it: counts[it] != [*ARMY.values()])
    doubted = [kind for kind in armies[side] if counts[side].count(_count(groups, kind)) > 1]
    squares = [square for kind in doubted for square in groups[kind[0]].squares]
    values = {"side": side, "counts": " + ".join(map(str, counts[side])) or "0", "squares": ", ".join(squares)}
    raise CalibrationFailed(Advice("box-counts", values))


def _name_blocks(groups: Sequence[Group], backs: list[int]) -> dict[str, Kind]:
    ways = _choices(groups, [(group,) for group in backs], BLOCKS)
    if best := _only_best(
        [(cost, dict(zip(BLOCKS, way, strict=True))) for cost, way in ways], sum(BLOCKS.values()) // 2
    ):
        return best
    counts = sorted((len(groups[group].turns) for group in backs), reverse=True)
    raise CalibrationFailed(Advice("box-blocks", {"counts": " + ".join(map(str, counts)) or "0"}))


def _only_best(ways: list[tuple[int, dict[str, Kind]]], most: int) -> dict[str, Kind] | None:
    """The naming that costs least, if no other costs as little, and it costs no more than `most`."""
    least = min((cost for cost, _ in ways), default=most)
    best = [names for cost, names in ways if cost == least]
    return best[0] if len(best) == 1 and least <= most else None


def _faced(
    groups: Sequence[Group], labels: dict[int, str], twins: dict[int, _Twin]
) -> tuple[dict[Place, str], list[Advice]]:
    """Each character with its facing, and advice on those that were outvoted."""
    forward = {group: FACINGS.index(FORWARD[label.partition("-")[0]]) for group, label in labels.items()}
    # Each tile votes on which way its group's typical face points.
    votes = {group: Counter((forward[group] - it) % 4 for it in groups[group].turns.values()) for group in labels}
    ways = {}
    for group, own in votes.items():
        twin, turns = twins.get(group, (None, None))
        theirs = {} if turns is None or twin not in votes else {(it + turns) % 4 for it in _commonest(votes[twin])}
        if not (agreed := _commonest(own) & set(theirs or range(4))):
            raise _facing_in_doubt(groups[group].squares + groups[twins[group].group].squares)
        ways[group] = agreed

    def facings(group: int, way: int) -> dict[Place, int]:
        return {place: (way + turns) % 4 for place, turns in groups[group].turns.items()}

    # A tile keeps its facing when it is turned over, so a tie can be settled by the same tiles' other side.
    sure = {(at.square, it) for group, way in ways.items() if len(way) == 1 for at, it in facings(group, *way).items()}
    tiles, turned = {}, set()
    for group, label in labels.items():
        support = {way: sum((at.square, it) in sure for at, it in facings(group, way).items()) for way in ways[group]}
        if len(best := _commonest(Counter(support))) > 1:
            raise _facing_in_doubt(groups[group].squares)
        for place, facing in facings(group, *best).items():
            tiles[place] = f"{label} {FACINGS[facing]}"
            turned |= {place.square} if facing != forward[group] else set()
    return tiles, [Advice("box-turned", {"square": square}) for square in sorted(turned)]


def _commonest(votes: Counter[int]) -> set[int]:
    return {way for way, count in votes.items() if count == max(votes.values())}


def _facing_in_doubt(squares: Sequence[str]) -> CalibrationFailed:
    return CalibrationFailed(Advice("box-facing", {"squares": ", ".join(squares)}))
