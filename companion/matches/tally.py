"""What each side did in one match, counted once when it ends so that statistics never replay a game."""

from collections import Counter
from collections.abc import Mapping, Sequence

from companion.matches.match import LogEntry, LoggedAction, overruled_fouls
from companion.rules import SIDES, Action, Options, Position, apply, legal_actions, opponent, score, start
from companion.rules.action import DieRoll, End, Reveal, Shoot, Slide, Take, TakeSlot

LONGEST_TURN_SECONDS = 600  # anything longer was a break
_THROWN = ("seen", "entered", "imported")  # a roll that was inferred, or drawn by the program, says nothing of the die


def tally(options: Options, record: Sequence[LoggedAction], entries: Sequence[LogEntry]) -> dict[str, int]:
    """A finished match's counts, by the names of their columns. Some that are 0 are left out."""
    counts = Counter[str]()
    position = start(options)
    chances: set[str] = set()  # enemies that stood in this turn's sights
    began: float | None = None
    for action, _, at in record:
        before, position = position, apply(position, action)
        chances |= _targets(before)
        _count_losses(counts, before, action, position)
        if isinstance(action, End | Slide | Take | TakeSlot):
            counts[f"{before.turn}_missed"] += len(chances & position.characters.keys())
            chances = set()
            if began is not None and 0 < at - began <= LONGEST_TURN_SECONDS:
                counts[f"{before.turn}_timed_turns"] += 1
                counts[f"{before.turn}_turn_ms"] += round(1000 * (at - began))
            began = at
    return {**counts, **result_counts(position.result, score(position) or {}), **noted_counts(record, entries)}


def result_counts(result: str | None, points: Mapping[str, int]) -> dict[str, int]:
    won = {f"{side}_won": int(result == side) for side in SIDES}
    return {"played": 1, **won, **{f"{side}_points": count for side, count in points.items()}}


def noted_counts(record: Sequence[LoggedAction], entries: Sequence[LogEntry]) -> dict[str, int]:
    """The counts that take no replay: the rolls of the die, and the fouls that the players did not overrule."""
    overruled = overruled_fouls(entries)
    fouls = [it.data.get("side") for n, it in enumerate(entries) if it.kind == "foul" and n not in overruled]
    rolls = (action.face for action, how, _ in record if isinstance(action, DieRoll) and how in _THROWN)
    return {**Counter(f"rolled_{face}" for face in rolls), **{f"{side}_fouls": fouls.count(side) for side in SIDES}}


def _targets(position: Position) -> set[str]:
    shots = (action.target for action in legal_actions(position) if isinstance(action, Shoot))
    enemies = position.squares_of(opponent(position.turn))
    return {square for square in shots if square in enemies}


def _count_losses(counts: Counter[str], before: Position, action: Action, after: Position) -> None:
    if isinstance(action, Take | TakeSlot):
        counts[f"{before.turn}_stuck"] += 1
    if not isinstance(action, Shoot | Reveal):
        return
    crossfire = {square for block in before.waiting if block.square == action.square for square in block.crossfire}
    for square in before.characters.keys() - after.characters.keys():
        victim = before.characters[square].side
        if isinstance(action, Shoot):
            cause = "shot" if square == action.target else "crossfire"
        else:
            cause = "crossfire" if square in crossfire else "blast"
        counts[f"{victim}_{cause}"] += 1
        counts[f"{before.turn}_hits"] += cause == "shot" and victim != before.turn
