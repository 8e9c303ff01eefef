"""Five positions to solve. South plays, and the rules judge: an attempt has missed once no legal play reaches the goal.

A lesson has one roll, which is given. A block that is activated is taken to be live, so chance decides nothing.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple

from companion.game.inputs import Entry, Record
from companion.game.record import position_after
from companion.game.view import Cues
from companion.rules import Action, Options, Position, apply, legal_actions, parse_action
from companion.rules.action import ROLLS, DieRoll, Reveal
from companion.rules.effects import after
from companion.rules.pieces import NORTH, SOUTH

Verdict = Literal["solved", "missed"]
Goal = Callable[[Position, Position], bool]  # of the lesson's first position and a later one


@dataclass(frozen=True)
class Lesson:
    name: str
    variant: str
    layout: str  # as in the `table` action
    roll: int
    goal: Goal
    marks: Cues  # the squares that the task names

    @property
    def record(self) -> Record:
        actions = parse_action(f"table turn south {self.layout}"), ROLLS[self.roll]
        return tuple(Entry(action, "entered") for action in actions)

    @property
    def position(self) -> Position:
        return position_after(Options(variant=self.variant), self.record)

    def marked(self, position: Position, cues: Cues) -> Cues:
        """The cues with the task's marks in place of the moves and hits, which would give the answer away."""
        targets = tuple(square for square in self.marks.hit if square in position.tiles)
        return replace(cues, move=self.marks.move, hit=targets)


class Attempt(NamedTuple):
    position: Position  # where the verdict fell, or else the latest
    verdict: Verdict | None


def _stands(square: str, facing: str) -> Goal:
    return lambda _, now: (who := now.characters.get(square)) is not None and (who.side, who.facing) == (SOUTH, facing)


def _takes(count: int) -> Goal:
    """The goal of taking so many enemies, with no loss."""
    return lambda first, now: now.lost[NORTH] - first.lost[NORTH] >= count and now.lost[SOUTH] == first.lost[SOUTH]


_LESSONS = (
    Lesson("moving", "skirmish", "blocks south Sc6E Jf3N Tj6W north Sh10S", 4, _stands("f6", "E"), Cues(move=("f6",))),
    Lesson("hit", "skirmish", "blocks south Sb7E Tf4N Jf11S north Tf7E Sk10S", 2, _takes(1), Cues(hit=("f7",))),
    Lesson(
        "crossfire",
        "skirmish",
        "blocks south Jc4N Tf3N Sf5W north Se7S Jf7S Sk10S",
        4,
        _takes(2),
        Cues(hit=("e7", "f7")),
    ),
    Lesson(
        "blocks",
        "skirmish",
        "blocks g7 south Jg4N Sh6E north Sb10S Tf8S Jh8W",
        3,
        _takes(2),
        Cues(hit=("f8", "h8")),
    ),
    Lesson(
        "pad",
        "standard",
        "blocks south Sj2N pad c .J.TS north Sb5S Jd5E pad j .....",
        0,
        _takes(1),
        Cues(hit=("b5", "d5")),
    ),
)
LESSONS = {lesson.name: lesson for lesson in _LESSONS}


def lesson_after(lesson: Lesson) -> Lesson | None:
    return next(iter(_LESSONS[_LESSONS.index(lesson) + 1 :]), None)


def attempt(lesson: Lesson, actions: Iterable[Action]) -> Attempt:
    """Judge these actions. Any after the verdict are ignored. Raises IllegalAction."""
    position = lesson.position
    for action in actions:
        position = apply(position, action)
        rest = None if isinstance(action, DieRoll) else solution(lesson, position)
        if not rest:
            return Attempt(position, "missed" if rest is None else "solved")
    return Attempt(position, None)


def choices(position: Position) -> list[Action]:
    """What the learner may do: anything legal in this turn, but roll again."""
    ours = position.to_act == position.turn == SOUTH and not position.waiting
    return [action for action in legal_actions(position) if not isinstance(action, DieRoll)] if ours else []


@cache
def solution(lesson: Lesson, position: Position) -> tuple[Action, ...] | None:
    """The fewest actions that reach the goal from here; None if none do."""
    if lesson.goal(lesson.position, blasted(position)):
        return ()
    rests = ((action, solution(lesson, after(position, action))) for action in choices(position))
    return min(((action, *rest) for action, rest in rests if rest is not None), key=len, default=None)


def blasted(position: Position) -> Position:
    """The position once each block that waits has proved live."""
    while position.waiting:
        position = after(position, Reveal(position.waiting[0].square, "live"))
    return position
