"""A whole battle, and its trace."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from companion.rules.action import Action, Amend
from companion.rules.legal import legal_actions
from companion.rules.options import Options
from companion.rules.points import score
from companion.rules.position import Position, start
from companion.rules.refusals import IllegalAction, apply


class IllegalGame(IllegalAction):
    """An illegal action in a game. `line` is its line in the text, or else its number among the actions."""

    def __init__(self, cause: IllegalAction, line: int) -> None:
        super().__init__(cause.action, cause.message)
        self.line = line


@dataclass(frozen=True)
class Game:
    options: Options = field(default_factory=Options)
    actions: tuple[Action, ...] = ()
    notes: Mapping[str, str] = field(default_factory=dict, hash=False)  # other headers, such as "south" and "title"
    lines: tuple[int, ...] = field(default=(), compare=False)  # of each action, if the game was read from text

    @property
    def amended(self) -> bool:
        """Whether the players accepted a table that play did not lead to."""
        return any(isinstance(action, Amend) for action in self.actions)

    def positions(self) -> Iterator[Position]:
        """The position after each action. Raises IllegalGame on reaching an illegal one."""
        position = start(self.options)
        for index, action in enumerate(self.actions):
            try:
                position = apply(position, action)
            except IllegalAction as error:
                raise IllegalGame(error, self.lines[index] if self.lines else index + 1) from None
            yield position

    def final(self) -> Position:
        position = start(self.options)
        for position in self.positions():  # noqa: B007
            pass
        return position


def describe(position: Position) -> dict[str, Any]:
    """A position as JSON: one line of the trace, without its action."""
    return {
        "to_act": position.to_act,
        "legal": sorted(map(str, legal_actions(position))),
        "tiles": dict(sorted(position.tiles.items())),
        "pads": {side: {"centre": pad.centre, "slots": pad.slots} for side, pad in position.pads.items()},
        "result": position.result,
        "score": score(position),
    }


def trace(game: Game) -> Iterator[dict[str, Any]]:
    for action, position in zip(game.actions, game.positions(), strict=True):
        yield {"action": str(action), **describe(position)}
