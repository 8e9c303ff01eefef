"""The two things that the referee asks: whose turn it is, and which of several hypotheses is true."""

from collections.abc import Hashable
from typing import Literal, NamedTuple

from companion.game.narration import narrate
from companion.game.view import Question, Squares
from companion.message import Message
from companion.referee.hypothesis import Hypothesis, Played
from companion.rules import SIDES, Action
from companion.rules.action import DieRoll, Reveal
from companion.rules.board import neighbours

_TIE = 1.6  # in the unit of the costs: neither is five times as likely as the other
_MOST_CHOICES = 4  # as many as fit on a phone beside the board


class Asked(NamedTuple):
    question: Question
    meanings: tuple[tuple[Hypothesis, Played | None], ...] = ()  # of each choice; none when asking whose turn it is


def whose_turn(number: int, about: Literal["turn", "lost"], squares: Squares) -> Asked:
    choices = (*(Message("choice.turn", {"side": side}) for side in SIDES), Message("choice.put-back"))
    return Asked(Question(number, about, Message(f"ask.{about}"), choices, squares))


def which_happened(rivals: list[Hypothesis]) -> Asked | None:
    """If the best are about as likely and leave different tables. A choice is the gesture where one parts."""
    tables: dict[Hashable, Hypothesis] = {}
    for it in rivals:
        if not (it.loose or it.position.waiting) and it.cost <= rivals[0].cost + _TIE:
            tables.setdefault((it.position.characters, it.position.blocks, it.position.pads), it)
    if len(tables) < 2:
        return None
    records = [list(it.history())[::-1] for it in tables.values()]
    parting = (n for n, played in enumerate(zip(*records, strict=False)) if len({it.action for it in played}) > 1)
    shared = next(parting, min(map(len, records)))
    options: dict[Hashable, tuple[Hypothesis, Played | None]] = {}
    for it, record in zip(tables.values(), records, strict=True):
        first = next((at for at in record[shared:] if not at.is_silent and not isinstance(at.action, DieRoll)), None)
        options.setdefault(first and first.action, (it, first))
    meanings = tuple(options.values())[:_MOST_CHOICES]
    choices = tuple(narrate(at.before, at.action) if at else Message("choice.nothing") for _, at in meanings)
    shown = tuple(at.action.squares if at else () for _, at in meanings)
    about = tuple(sorted({square for squares in shown for square in squares}))
    areas = tuple(_blast(at.action) if at else () for _, at in meanings)
    question = Question(0, "which", Message("ask.which"), choices, about, shown, areas)
    return Asked(question, meanings) if choices[1:] else None


def _blast(action: Action) -> Squares:
    return tuple(neighbours(action.square)) if isinstance(action, Reveal) and action.shows == "live" else ()
