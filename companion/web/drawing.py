"""What the page draws over a position: the marks, a proposed action and the last turn. Play and replay share it."""

from collections.abc import Mapping, Sequence
from itertools import dropwhile, takewhile

from companion.game.narration import narrate
from companion.game.record import SHARED, SILENT, Past
from companion.game.sketch import sketch
from companion.game.view import Tiles, View
from companion.rules import SET_UP
from companion.rules.action import Amend, DieRoll, Resign, Reveal, Shoot
from companion.web.json import Json, in_every_language

# An LED can only borrow these to show where an action starts, its path and its facing. The page draws the action.
_BORROWED = ("differ", "place", "danger")


def drawing_json(view: View) -> Json:
    """The view's `marks`, each of which means what the key says, and the `proposal` that it shows."""
    borrowed = _BORROWED if view.proposal else ("place",) if isinstance(view.waiting, Tiles) else ()
    left_out = ("turn", *borrowed, *(("blast",) if view.revealed else ()))  # the last turn has a blast that is over
    marks = {kind: places for kind, places in view.cues.to_json().items() if kind not in left_out}
    proposal = view.proposal and sketch(view.proposal[0], view.proposal[1:])._asdict()
    return {"marks": marks | {"shots": () if proposal else view.shots}, "proposal": proposal}


def last_turn_json(past: Sequence[Past], names: Mapping[str, str]) -> Json:
    """What `played_json` gives, with the gist of that turn as `text`."""
    told = [in_every_language(narrate(it.before, it.action, it.how), names) for it in _gist(past)]
    return played_json(past) | {"text": told}


def played_json(past: Sequence[Past]) -> Json:
    """The latest `roll`, and a `sketch` of the latest turn in which a tile was played."""
    turn = _last_turn(past)
    return {
        "count": len(past),
        "roll": next((it.action.face for it in reversed(past) if isinstance(it.action, DieRoll)), None),
        "sketch": sketch(turn[0].before, (it.action for it in turn))._asdict() if turn else None,
    }


def _gist(past: Sequence[Past]) -> list[Past]:
    """A resignation; or the last turn from its last shot on, or else from its last choice."""
    if past and isinstance(past[-1].action, Resign):
        return [past[-1]]
    turn = _last_turn(past)
    shots = [index for index, it in enumerate(turn) if isinstance(it.action, Shoot)]
    choices = [index for index, it in enumerate(turn) if not isinstance(it.action, Reveal)]
    return [it for it in turn[(shots or choices or [0])[-1] :] if not isinstance(it.action, SILENT | SHARED)]


def _last_turn(past: Sequence[Past]) -> list[Past]:
    """A turn as far as its last tile. In the set-up each step is a turn."""
    since = takewhile(lambda it: not isinstance(it.action, Amend), reversed(past))  # older tiles may be gone
    earlier = dropwhile(lambda it: isinstance(it.action, SILENT | SHARED), since)
    if (last := next(earlier, None)) is None:
        return []

    def is_same_turn(it: Past) -> bool:
        return it.before.turn == last.before.turn and it.before.step not in SET_UP

    return [last, *takewhile(is_same_turn, earlier)][::-1]
