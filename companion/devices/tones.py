"""Which tone goes with the table's events."""

from collections.abc import Iterator, Sequence

from companion.game.events import (
    Actions,
    Ask,
    Blind,
    Event,
    FoulCalled,
    Hinted,
    Instruction,
    Offered,
    Overruled,
    Refused,
    Reminder,
    Result,
    Unsure,
    Warned,
)
from companion.rules import Action
from companion.rules.action import (
    Amend,
    Block,
    Deploy,
    Launch,
    Load,
    Move,
    Reveal,
    Shoot,
    Slide,
    Take,
    TakeSlot,
    Turn,
)

_LOUDEST_FIRST = ("result", "foul", "fuse", "hit", "question", "move")  # a blast drowns all but the first three
_MOVES = Block | Deploy | Load | Move | Launch | Turn | Slide | Take | TakeSlot | Amend


def tones_for(events: Sequence[Event]) -> list[str]:
    """A blast for each link of a chain, and then one tone at most, for the weightiest other thing that happened."""
    tones = [tone for event in events for tone in _tones(event)]
    blasts = ["blast"] * tones.count("blast")
    return blasts + [tone for tone in _LOUDEST_FIRST[: 3 if blasts else None] if tone in tones][:1]


def _tones(event: Event) -> Iterator[str | None]:
    match event:
        case Actions():
            yield from (_action_tone(entry.action) for entry in event.entries)
            yield "fuse" if event.entries and event.position.waiting else None
        case FoulCalled() | Refused():
            yield "foul"
        case Ask() | Reminder() | Instruction() | Hinted() | Warned() | Offered() | Unsure() | Blind():
            yield "question"
        case Overruled():
            yield "move"
        case Result():
            yield "result"


def _action_tone(action: Action) -> str | None:
    if isinstance(action, Reveal) and action.shows == "live":
        return "blast"
    return "hit" if isinstance(action, Shoot) else "move" if isinstance(action, _MOVES) else None
