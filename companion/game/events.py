"""What happens at a table. Each output follows this one stream."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from companion.game.inputs import Record
from companion.game.seats import BOTH, EVERYONE, Audience
from companion.game.view import Cues, Foul, Question, Squares
from companion.message import Message
from companion.reading import Blindness
from companion.rules import Position


@dataclass(frozen=True)
class Event:
    t: float
    to: Audience = field(default=EVERYONE, kw_only=True)


@dataclass(frozen=True)
class Actions(Event):
    """Withdraw the last `undo` entries of the record, then add these."""

    undo: int
    entries: Record
    position: Position  # afterwards


@dataclass(frozen=True)
class Confirmed(Event):
    """Play has gone past these entries, so only the players can now change the first `count` of the record."""

    count: int
    entries: Record


@dataclass(frozen=True)
class Agreed(Event):
    """Both tables of a distant match have this change. Their logs take these in place of `Actions`, and so agree."""

    undo: int
    entries: Record
    position: Position


@dataclass(frozen=True)
class Result(Event):
    """The battle is over. A later `Actions` can still withdraw that, as when the last victim is put back."""

    result: str
    score: Mapping[str, int] = field(hash=False)


@dataclass(frozen=True)
class Lights(Event):
    cues: Cues


@dataclass(frozen=True)
class Calibrated(Event):
    """The camera has found where a projector's light falls."""

    corners: tuple[tuple[float, float], ...]  # of the grid at a1, l1, l12 and a12, in the projector's pixels


@dataclass(frozen=True)
class FoulCalled(Event):
    foul: Foul


@dataclass(frozen=True)
class Ask(Event):
    question: Question


@dataclass(frozen=True)
class Said(Event):
    """An event that is one sentence. Its class says why it is said."""

    message: Message

    @property
    def kind(self) -> str:
        return "notice" if isinstance(self, Notice) else type(self).__name__.lower()


class Fixed(Said):
    """The foul has been put right."""


class Stood(Said):
    """The foul was not put right, and play goes on from it."""


class Retracted(Said):
    """The foul is no longer called, though nothing was put right."""


class Gap(Said):
    """The referee could not follow some play, and has gone on from the table as it lay."""


class Reminder(Said):
    """Something has been left half done."""


class Instruction(Said):
    """A person is asked to move tiles or throw the die for somebody else, or is told what that player did."""


class Warned(Said):
    """A move threw away much."""


class Offered(Said):
    """An offer was made, declined or withdrawn. One that is accepted shows by what it does."""


class Refused(Said):
    """An input changed nothing, and this is why."""


@dataclass(frozen=True)
class Overruled(Said):
    """The players had the last word, and this is what they said."""

    evident: bool = False  # the change to the record says as much, so the narrator need not


@dataclass(frozen=True)
class Notice(Said):
    """News of the program itself, such as a lost device. It may name a file, so only the table's screens show it."""

    to: Audience = field(default=(BOTH,), kw_only=True)


class Sighted(Said):
    """The table can be seen again."""


@dataclass(frozen=True)
class Invited(Said):
    """Another table may join with this code."""

    code: str


class Paired(Said):
    """A battle against another table begins."""


@dataclass(frozen=True)
class NotMet(Said):
    """An invitation, or a try at one, has come to nothing."""

    by_choice: bool = False  # of a player at this table


@dataclass(frozen=True)
class Presence(Said):
    """The other table has come or gone."""

    is_there: bool


class Ignored(Said):
    """A message from the other table changed nothing, and this is why."""


@dataclass(frozen=True)
class MatchLeft(Notice):
    """An unfinished match was left for another."""

    match: int


@dataclass(frozen=True)
class Hinted(Said):
    """A side was given a hint. The log keeps only that, since the other seat can read it."""

    side: str


@dataclass(frozen=True)
class Unsure(Said):
    """Squares, or a pad, have long been unreadable. The cues say for how much longer."""

    squares: Squares = ()


@dataclass(frozen=True)
class Blind(Said):
    """The table cannot be seen."""

    cause: Blindness


def why_blind(cause: Blindness) -> Message:
    """The cause and its cure, fit to be spoken or shown to anyone."""
    return Message(f"blind.{cause}")


def event_json(event: Event, say: Callable[[Message], str]) -> dict[str, Any]:
    """An event as `island play --events` writes it. `say` puts its messages into a language."""
    body: dict[str, Any] = {"t": round(event.t, 3), "event": type(event).__name__.lower()}
    match event:
        case Actions(_, undo, entries, position):
            body |= {"undo": undo, "actions": [str(it.action) for it in entries], "how": [it.how for it in entries]}
            body["tiles"] = dict(sorted(position.tiles.items()))  # sorted, so that two runs can be compared
        case Confirmed(_, count, entries):
            body |= {"count": count, "actions": [str(entry.action) for entry in entries]}
        case Agreed(_, undo, entries):
            body |= {"undo": undo, "actions": [str(entry.action) for entry in entries]}
        case Invited(code=code):
            body |= {"event": "invite", "code": code}
        case NotMet():
            body["event"] = "not-met"
        case Presence(is_there=is_there):
            body["there"] = is_there
        case Lights(_, cues):
            body["cues"] = cues.to_json()
        case Calibrated(_, corners):
            body |= {"event": "projector", "corners": corners}
        case FoulCalled(_, foul):
            body |= {"event": "foul", "rule": foul.rule, "squares": list(foul.squares)}
            body["message"] = f"{say(foul.message)} {say(foul.cure)}"
        case Ask(_, question):
            body |= {"message": say(question.message), "choices": list(map(say, question.choices))}
        case Result(_, result, score):
            body |= {"result": result, "score": dict(score)}
        case Unsure(squares=squares):
            body["squares"] = list(squares)
        case Blind(cause=cause):
            body["cause"] = cause
        case Reminder() | Instruction() | Hinted() | Warned() | Offered():
            body |= {"event": "reminder", "kind": event.kind}
        case Notice():
            body["event"] = event.kind
    return body | {"message": say(event.message)} if isinstance(event, Said) else body
