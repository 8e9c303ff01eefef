"""Sums over finished matches: by player, head to head, and for the die."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from companion.matches.names import best_spellings, folded
from companion.matches.tally import LOSS_CAUSES
from companion.matches.totals import PairTally
from companion.rules import SIDES

FEWEST_ROLLS = 30  # five expected of each face, which the chi-squared test needs
_SUSPICIOUS = 0.01  # a chance; one fair die in a hundred is accused
_Sums = defaultdict[str, int]  # several times quicker than a Counter


@dataclass(frozen=True)
class PlayerStatistics:
    name: str
    played: int
    won: int
    drawn: int
    lost: int
    points: int
    hits: int  # enemies that they shot
    missed: int  # enemies in their sights that outlived the turn
    losses: dict[str, int]  # characters, by cause
    fouls: int
    seconds_per_turn: float | None


@dataclass(frozen=True)
class HeadToHead:
    players: tuple[str, str]
    wins: tuple[int, int]
    draws: int
    points: tuple[int, int]


@dataclass(frozen=True)
class DieStatistics:
    rolls: tuple[int, ...]  # how often each of 0 to 5 came up
    chance: float | None  # that a fair die would be at least this uneven
    verdict: Literal["too few rolls", "looks fair", "looks uneven"]


@dataclass(frozen=True)
class Statistics:
    matches: int
    players: tuple[PlayerStatistics, ...]  # most wins first
    head_to_head: tuple[HeadToHead, ...]  # most matches first
    die: DieStatistics


def statistics(tallies: Iterable[PairTally]) -> Statistics:
    spellings = set()
    players: dict[str, _Sums] = defaultdict(_sums)
    pairs: dict[tuple[str, str], dict[str, _Sums]] = defaultdict(lambda: defaultdict(_sums))
    for south, north, counts in tallies:
        sitters = [name if name.strip() else side.title() for side, name in zip(SIDES, (south, north), strict=True)]
        spellings.update(sitters)
        keys = [folded(name) for name in sitters]
        pair = pairs[min(keys), max(keys)]
        for side, key in zip(SIDES, keys, strict=True):
            own, against = players[key], pair[key]
            for name, count in counts[side].items():
                own[name] += count
            for name in ("won", "drawn", "points"):
                against[name] += counts[side].get(name, 0)
    names = best_spellings(spellings)
    table = [_player(names[key], counts) for key, counts in players.items()]
    rivalries = [_head_to_head(names, *keys, pair) for keys, pair in pairs.items() if keys[0] != keys[1]]
    return Statistics(
        sum(player.played for player in table) // 2,
        tuple(sorted(table, key=lambda player: (-player.won, -player.points, player.name))),
        tuple(sorted(rivalries, key=lambda pair: (-sum(pair.wins) - pair.draws, pair.players))),
        die_statistics(tuple(sum(counts[f"rolled {face}"] for counts in players.values()) for face in range(6))),
    )


def die_statistics(rolls: tuple[int, ...]) -> DieStatistics:
    if sum(rolls) < FEWEST_ROLLS:
        return DieStatistics(rolls, None, "too few rolls")
    expected = sum(rolls) / 6
    x = sum((count - expected) ** 2 for count in rolls) / expected
    # The upper tail of chi-squared with five degrees of freedom.
    chance = math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)
    return DieStatistics(rolls, chance, "looks uneven" if chance < _SUSPICIOUS else "looks fair")


def _sums() -> _Sums:
    return defaultdict(int)


def _player(name: str, counts: _Sums) -> PlayerStatistics:
    return PlayerStatistics(
        name=name,
        played=counts["played"],
        won=counts["won"],
        drawn=counts["drawn"],
        lost=counts["lost"],
        points=counts["points"],
        hits=counts["hits"],
        missed=counts["missed"],
        losses={cause: counts[f"lost to {cause}"] for cause in LOSS_CAUSES},
        fouls=counts["fouls"],
        seconds_per_turn=counts["turn ms"] / counts["timed turns"] / 1000 if counts["timed turns"] else None,
    )


def _head_to_head(names: dict[str, str], one: str, other: str, counts: dict[str, _Sums]) -> HeadToHead:
    first, second = counts[one], counts[other]
    return HeadToHead(
        (names[one], names[other]), (first["won"], second["won"]), first["drawn"], (first["points"], second["points"])
    )
