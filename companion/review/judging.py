"""Judges a game: each change in south's chance is put down to one cause, so the causes add up to the outcome.

Each moment is judged from its position alone. So a choice is never judged by a roll or a block that showed later.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from companion.engine import chance_of_winning
from companion.review.reviewer import check_length
from companion.review.turns import Moment, TurningPoint, turning_point, worst_mistakes
from companion.rules import SET_UP, SIDES, Action, Game, Position, opponent, start
from companion.rules.action import Amend, DieRoll, Draw, HouseRule, Resign, Reveal
from companion.rules.pieces import SOUTH

CAUSES = ("set-up", "dice", "blocks", *SIDES, "agreed")  # a side stands for its choices

Judge = Callable[[Position, str], float]


class Review(NamedTuple):
    result: str | None
    chances: list[float]  # south's, after the set-up and after each turn; empty if the battle never began
    swings: dict[str, float]  # by cause: what it added to south's chance, from a half
    mistakes: list[Moment]  # the worst, in order of play
    turning_point: TurningPoint | None


def review(game: Game, progress: Callable[[float], None] | None = None, judge: Judge = chance_of_winning) -> Review:
    """Judge a whole game. `progress` is told the share that is done."""
    check_length(game)
    positions, swings = [start(game.options), *game.positions()], dict.fromkeys(CAUSES, 0.0)
    result = positions[-1].result
    first = next((step for step, position in enumerate(positions) if position.step not in SET_UP), None)
    if first is None or positions[first].result:
        return Review(result, [], swings, [], None)
    now = judge(positions[first], SOUTH)
    chances, moments, swings["set-up"] = [now], [], now - 0.5
    for cause, begin, end in _stretches(game.actions, positions, first):
        before, now = now, judge(positions[end], SOUTH)
        swings[cause] += now - before
        played = game.actions[begin:end]
        moments.append(Moment(len(chances), begin, cause, positions[begin], played, positions[end], before, now))
        if positions[end].turn != positions[begin].turn or end == len(game.actions):
            chances.append(now)
        if progress:
            progress(end / len(game.actions))
    loser = opponent(result) if result in SIDES else None
    point = turning_point(moments, loser) if loser else None
    return Review(result, chances, swings, worst_mistakes(moments, loser, point), point)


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
