"""The terminal's answers to `score` and `why`."""

from collections.abc import Iterator
from itertools import takewhile

from companion.game.cues import prompt_for
from companion.game.narration import narrate
from companion.game.record import history
from companion.game.view import Objection
from companion.message import Message
from companion.rules import SIDES
from companion.rules.action import END
from companion.table import Snapshot


def score_of(snapshot: Snapshot) -> Iterator[Message]:
    """What each side has lost, any result, and how the war stands."""
    position = snapshot.view.position
    for side in SIDES:
        yield Message("typed.lost", {"side": side, "lost": position.lost[side], "of": position.options.losses_to_lose})
    if position.result:
        yield prompt_for(position, "hits")
    if war := snapshot.war:
        for player, wins, points in zip(war.players, war.wins, war.points, strict=True):
            yield Message("typed.war", {"player": player, "wins": wins, "points": points})


def reasons_for(snapshot: Snapshot) -> Iterator[Message]:
    """The call that is being made. With none, a refusal just given, or else the last turn and how it is known."""
    view = snapshot.shown
    if isinstance(view.waiting, Objection):
        yield from (view.waiting.message, view.waiting.cure)
        return
    if (calls := snapshot.calls()) and calls[-1].kind == "refused":
        yield calls[-1].message
    elif past := [it for it in history(view) if it.action != END]:
        turn = takewhile(lambda it: it.before.turn == past[-1].before.turn, reversed(past))
        for it in reversed(list(turn)):
            yield Message(f"typed.{it.how}", {"action": (narrate(it.before, it.action, it.how),)})
    yield view.question.message if view.question else view.prompt
