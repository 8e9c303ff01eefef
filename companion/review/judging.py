"""Judges a game: each change in south's chance is put down to one cause, so the causes add up to the outcome.

Each moment is judged from its position alone. So a choice is never judged by a roll or a block that showed later.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from companion.engine import THROW, chance_of_winning, rank
from companion.errors import BadInput
from companion.rules import SET_UP, SIDES, Action, Game, Position, start
from companion.rules.action import Amend, DieRoll, Draw, HouseRule, Resign, Reveal
from companion.rules.pieces import SOUTH

MOST_ACTIONS = 5000  # several times a long battle; more would keep a Pi busy for many minutes
MOST_MISTAKES = 3
LEAST_MISTAKE = 0.01  # of the chance of winning; the engine cannot tell closer moves apart
CAUSES = ("set-up", "dice", "blocks", *SIDES, "agreed")  # a side stands for its choices

Judge = Callable[[Position, str], float]


class Mistake(NamedTuple):
    turn: int  # counted from 1, over both sides
    step: int  # how many actions came before it
    side: str
    position: Position
    played: tuple[Action, ...]
    better: tuple[Action, ...]  # empty if it was better to roll at once
    had: float  # the side's chance with the better play
    kept: float  # and with its own


class Review(NamedTuple):
    chances: list[float]  # south's, after the set-up and after each turn; empty if the battle never began
    swings: dict[str, float]  # by cause: what it added to south's chance, from a half
    mistakes: list[Mistake]  # the worst, in order of play


def check_length(game: Game) -> None:
    if len(game.actions) > MOST_ACTIONS:
        raise BadInput(f"A review takes up to {MOST_ACTIONS:,} actions, and this match has more. Replay it instead.")


def review(game: Game, progress: Callable[[float], None] | None = None, judge: Judge = chance_of_winning) -> Review:
    """Judge a whole game. `progress` is told the share that is done."""
    check_length(game)
    positions, swings = [start(game.options), *game.positions()], dict.fromkeys(CAUSES, 0.0)
    first = next((step for step, position in enumerate(positions) if position.step not in SET_UP), None)
    if first is None or positions[first].result:
        return Review([], swings, [])
    now = judge(positions[first], SOUTH)
    chances, suspects, swings["set-up"] = [now], [], now - 0.5
    for cause, begin, end in _stretches(game.actions, positions, first):
        before, now = now, judge(positions[end], SOUTH)
        swings[cause] += now - before
        if cause in SIDES:
            had, kept = (before, now) if cause == SOUTH else (1 - before, 1 - now)
            played = game.actions[begin:end]
            suspects.append(Mistake(len(chances), begin, cause, positions[begin], played, (), had, kept))
        if positions[end].turn != positions[begin].turn or end == len(game.actions):
            chances.append(now)
        if progress:
            progress(end / len(game.actions))
    return Review(chances, swings, _worst(suspects, positions))


def _stretches(actions: Sequence[Action], positions: list[Position], begin: int) -> Iterator[tuple[str, int, int]]:
    """Each run of actions that has one cause and lies within one turn."""
    causes = [(_cause(before, action), before.turn) for before, action in zip(positions, actions, strict=False)]
    for end in range(begin + 1, len(actions) + 1):
        if end == len(actions) or causes[end] != causes[begin]:
            yield causes[begin][0], begin, end
            begin = end


def _cause(before: Position, action: Action) -> str:
    if isinstance(action, Amend | HouseRule | Resign | Draw) or before.to_act is None:
        return "agreed"
    return "dice" if isinstance(action, DieRoll) else "blocks" if isinstance(action, Reveal) else before.to_act


def _worst(suspects: list[Mistake], positions: list[Position]) -> list[Mistake]:
    """The worst mistakes, at most one a turn. Where the engine would have played the same, it was no mistake."""
    by_turn: dict[int, Mistake] = {}
    for suspect in sorted(suspects, key=lambda it: it.kept - it.had):
        if len(by_turn) == MOST_MISTAKES or suspect.had - suspect.kept < LEAST_MISTAKE:
            break
        best = rank(suspect.position)[0]
        if best.end != positions[suspect.step + len(suspect.played)]:
            better = tuple(action for action in best.actions if action != THROW)
            by_turn.setdefault(suspect.turn, suspect._replace(better=better))
    return sorted(by_turn.values(), key=lambda it: it.step)
