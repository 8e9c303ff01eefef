"""What each side did in one match, counted once when it ends so that statistics never replay a game."""

from collections import Counter
from collections.abc import Mapping, Sequence

from companion.matches.match import LogEntry, LoggedAction, overruled_fouls
from companion.rules import SIDES, Action, Options, Position, apply, legal_actions, opponent, start
from companion.rules.action import (
    DieRoll,
    End,
    Reveal,
    Shoot,
    Slide,
    Take,
    TakeSlot,
)

Tally = Mapping[str, Mapping[str, int]]  # by side

LOSS_CAUSES = ("shot", "crossfire", "blast", "stuck")
LONGEST_TURN_SECONDS = 600  # anything longer was a break
_THROWN = ("seen", "entered", "imported")  # a roll that was inferred, or drawn by the program, says nothing of the die


def tally(options: Options, record: Sequence[LoggedAction], entries: Sequence[LogEntry]) -> Tally:
    counts: dict[str, Counter[str]] = {side: Counter() for side in SIDES}
    position = start(options)
    chances: set[str] = set()  # enemies that stood in this turn's sights
    began: float | None = None
    for action, how, at in record:
        before, position = position, apply(position, action)
        mine = counts[before.turn]
        chances |= _targets(before)
        _count_losses(counts, before, action, position)
        if isinstance(action, DieRoll) and how in _THROWN:
            mine[f"rolled {action.face}"] += 1
        if isinstance(action, End | Slide | Take | TakeSlot):
            mine["missed"] += len(chances & position.characters.keys())
            chances = set()
            if began is not None and 0 < at - began <= LONGEST_TURN_SECONDS:
                mine["timed turns"] += 1
                mine["turn ms"] += round(1000 * (at - began))
            began = at
    for side, fouls in standing_fouls(entries).items():
        counts[side]["fouls"] = fouls
    return counts


def standing_fouls(entries: Sequence[LogEntry]) -> dict[str, int]:
    """Each side's number of fouls, without those that the players overruled."""
    overruled = overruled_fouls(entries)
    fouls = [entry for number, entry in enumerate(entries) if entry.kind == "foul" and number not in overruled]
    return {side: sum(foul.data.get("side") == side for foul in fouls) for side in SIDES}


def _targets(position: Position) -> set[str]:
    shots = (action.target for action in legal_actions(position) if isinstance(action, Shoot))
    enemies = position.squares_of(opponent(position.turn))
    return {square for square in shots if square in enemies}


def _count_losses(counts: dict[str, Counter[str]], before: Position, action: Action, after: Position) -> None:
    if isinstance(action, Take | TakeSlot):
        counts[before.turn]["lost to stuck"] += 1
    if not isinstance(action, Shoot | Reveal):
        return
    crossfire = {square for block in before.waiting if block.square == action.square for square in block.crossfire}
    for square in before.characters.keys() - after.characters.keys():
        victim = before.characters[square].side
        if isinstance(action, Shoot):
            cause = "shot" if square == action.target else "crossfire"
        else:
            cause = "crossfire" if square in crossfire else "blast"
        counts[victim][f"lost to {cause}"] += 1
        counts[before.turn]["hits"] += cause == "shot" and victim != before.turn
