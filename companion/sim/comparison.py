"""Marks the referee's work against what the scripted players really did."""

from collections.abc import Sequence
from itertools import groupby

from companion.game.events import Ask, Event, Fixed, FoulCalled
from companion.game.view import View
from companion.rules import SET_UP, Game
from companion.sim.players import FPS, Players, StagedFoul
from companion.table import Snapshot

_LATE = 2.0  # seconds: a hand that goes straight on from a repair hides it until the next gesture is over


class Comparison:
    def __init__(self, players: Players) -> None:
        self.players = players
        self.questions = 0
        self._calls: list[FoulCalled] = []
        self._repairs: list[float] = []

    def hear(self, _: Snapshot, events: Sequence[Event]) -> None:
        self._calls += [event for event in events if isinstance(event, FoulCalled)]
        self._repairs += [event.t for event in events if isinstance(event, Fixed)]
        self.questions += sum(isinstance(event, Ask) for event in events)

    @property
    def missed_fouls(self) -> list[StagedFoul]:
        """Those that were not called on the right square and then cleared."""
        return [
            staged
            for staged in self.players.fouls
            if not any(_during(staged, call.t) and staged.foul.target in call.foul.squares for call in self._calls)
            or not any(_during(staged, t, _LATE) for t in self._repairs)
        ]

    @property
    def false_fouls(self) -> list[FoulCalled]:
        return [call for call in self._calls if not any(_during(staged, call.t) for staged in self.players.fouls)]

    def agrees_with(self, view: View) -> bool:
        """The same tables in the same order, and the same result. Which of two shooters fired does not show."""
        played = Game(self.players.position.options, tuple(self.players.played))
        return tables(view.game()) == tables(played) and view.position.result == self.players.position.result

    def summary(self, view: View) -> str:
        staged, habits = len(self.players.fouls), self.players.habits.shown.total()
        return (
            f"The referee's record {'agrees with' if self.agrees_with(view) else 'DIFFERS from'} what was played. "
            f"Fouls called: {staged - len(self.missed_fouls)} of {staged}. "
            f"False calls: {len(self.false_fouls)}, among {habits} honest habits. Questions: {self.questions}."
        )


def _during(staged: StagedFoul, t: float, late: float = 0) -> bool:
    return staged.made / FPS <= t <= staged.repaired / FPS + late


def tables(game: Game) -> list[object]:
    """What lay on the table whenever no block waited, from the start of the battle, without repeats."""
    seen = ((it.tiles, dict(it.pads)) for it in game.positions() if not it.waiting and it.step not in SET_UP)
    return [table for table, _ in groupby(seen)]
