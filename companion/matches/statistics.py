"""Sums over finished matches: by player, head to head, and for the die."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from companion.matches.schema import LOSS_CAUSES, ROLL_COUNTS, SIDE_COUNTS
from companion.rules import SIDES

FEWEST_ROLLS = 30  # five expected of each face, which the chi-squared test needs
_SUSPICIOUS = 0.01  # a chance; one fair die in a hundred is accused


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


def statistics(sums: Sequence[Sequence[Any]]) -> Statistics:
    """`sums` are the labels of a south and a north, and then each of COUNTS over the matches between them."""
    sittings, meetings, rolls = defaultdict(list), defaultdict(list), [[0] * len(ROLL_COUNTS)]
    for south, north, played, *counts in sums:
        rolls.append(counts[: len(ROLL_COUNTS)])
        one, other = counts[len(ROLL_COUNTS) : -len(SIDE_COUNTS)], counts[-len(SIDE_COUNTS) :]
        drawn = played - one[0] - other[0]
        sides = sorted(zip((south or SIDES[0].title(), north or SIDES[1].title()), (one, other), strict=True))
        for name, own in sides:
            sittings[name].append((played, drawn, *own))
        (first, (wins, points, *_)), (second, (losses, conceded, *_)) = sides
        if first != second:
            meetings[first, second].append((wins, losses, drawn, points, conceded))
    table = [_player(name, *_added(rows)) for name, rows in sittings.items()]
    rivalries = [_head_to_head(pair, *_added(rows)) for pair, rows in meetings.items()]
    return Statistics(
        sum(player.played for player in table) // 2,
        tuple(sorted(table, key=lambda player: (-player.won, -player.points, player.name))),
        tuple(sorted(rivalries, key=lambda pair: (-sum(pair.wins) - pair.draws, pair.players))),
        die_statistics(_added(rolls)),
    )


def die_statistics(rolls: tuple[int, ...]) -> DieStatistics:
    if sum(rolls) < FEWEST_ROLLS:
        return DieStatistics(rolls, None, "too few rolls")
    expected = sum(rolls) / 6
    x = sum((count - expected) ** 2 for count in rolls) / expected
    # The upper tail of chi-squared with five degrees of freedom.
    chance = math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)
    return DieStatistics(rolls, chance, "looks uneven" if chance < _SUSPICIOUS else "looks fair")


def _added(rows: Sequence[Sequence[int]]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*rows, strict=True)))


def _player(name: str, played: int, drawn: int, *sums: int) -> PlayerStatistics:
    counts = dict(zip(SIDE_COUNTS, sums, strict=True))
    return PlayerStatistics(
        name=name,
        played=played,
        won=counts["won"],
        drawn=drawn,
        lost=played - drawn - counts["won"],
        points=counts["points"],
        hits=counts["hits"],
        missed=counts["missed"],
        losses={cause: counts[cause] for cause in LOSS_CAUSES},
        fouls=counts["fouls"],
        seconds_per_turn=counts["turn_ms"] / counts["timed_turns"] / 1000 if counts["timed_turns"] else None,
    )


def _head_to_head(pair: tuple[str, str], *sums: int) -> HeadToHead:
    wins, losses, draws, points, conceded = sums
    return HeadToHead(pair, (wins, losses), draws, (points, conceded))
