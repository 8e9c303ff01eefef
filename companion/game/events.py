"""What the referee reports. `Blind` and `Sighted` belong to no one match, so the table's loop makes them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from companion.game.view import Cues, Foul, Question, Record, Squares
from companion.message import Message
from companion.reading import Blindness
from companion.rules import Position


@dataclass(frozen=True)
class Actions:
    """Withdraw the last `undo` entries of the record, then add these."""

    t: float
    undo: int
    entries: Record
    position: Position  # afterwards


@dataclass(frozen=True)
class Confirmed:
    """Play has gone past these entries, so only the players can now change the first `count` of the record."""

    t: float
    count: int
    entries: Record


@dataclass(frozen=True)
class Lights:
    t: float
    cues: Cues


@dataclass(frozen=True)
class FoulCalled:
    t: float
    foul: Foul


@dataclass(frozen=True)
class Fixed:
    """The foul has been put right."""

    t: float


@dataclass(frozen=True)
class Stood:
    """The foul was not put right, and play goes on from it."""

    t: float

    @property
    def message(self) -> Message:
        return Message("foul-ended.stood")


@dataclass(frozen=True)
class Retracted:
    """The foul is no longer called, though nothing was put right."""

    t: float

    @property
    def message(self) -> Message:
        return Message("foul-ended.retracted")


@dataclass(frozen=True)
class Ask:
    t: float
    question: Question


@dataclass(frozen=True)
class Reminder:
    """Something has been left half done."""

    t: float
    message: Message


@dataclass(frozen=True)
class Unsure:
    """Squares, or a pad, have long been unreadable. The cues say for how much longer."""

    t: float
    message: Message
    squares: Squares = ()


@dataclass(frozen=True)
class Refused:
    """An input changed nothing, and this is why."""

    t: float
    message: Message


@dataclass(frozen=True)
class Overruled:
    """The players had the last word, and this is what they said."""

    t: float
    message: Message


@dataclass(frozen=True)
class Gap:
    """The referee could not follow some play, and has gone on from the table as it lay."""

    t: float

    @property
    def message(self) -> Message:
        return Message("gap.followed")


@dataclass(frozen=True)
class Result:
    """A later `Actions` can still withdraw it, as when the last victim is put back."""

    t: float
    result: str
    score: Mapping[str, int] = field(hash=False)


@dataclass(frozen=True)
class Blind:
    """The table cannot be seen."""

    t: float
    cause: Blindness
    camera_problem: str | None = None  # in English; it names the device, and says more than the cause does

    @property
    def message(self) -> Message:
        problem = self.camera_problem
        return Message("blind.camera-problem", {"problem": problem}) if problem else why_blind(self.cause)


@dataclass(frozen=True)
class Sighted:
    t: float

    @property
    def message(self) -> Message:
        return Message("blind.over")


Event = (
    Actions
    | Confirmed
    | Lights
    | FoulCalled
    | Fixed
    | Stood
    | Retracted
    | Ask
    | Reminder
    | Unsure
    | Refused
    | Overruled
    | Gap
    | Result
    | Blind
    | Sighted
)


def why_blind(cause: Blindness) -> Message:
    """The cause and its cure, fit to be spoken or shown to anyone."""
    return Message(f"blind.{cause}")


def event_json(event: Event, say: Callable[[Message], str]) -> dict[str, Any]:
    """An event as `island play --events` writes it. `say` puts its messages into a language."""
    body: dict[str, Any]
    match event:
        case Actions(_, undo, entries, position):
            actions, how = [str(entry.action) for entry in entries], [entry.how for entry in entries]
            body = {"event": "actions", "undo": undo, "actions": actions, "how": how, "tiles": position.tiles}
        case Confirmed(_, count, entries):
            body = {"event": "confirmed", "count": count, "actions": [str(entry.action) for entry in entries]}
        case Lights(_, cues):
            body = {"event": "lights", "cues": cues.to_json()}
        case FoulCalled(_, foul):
            message = f"{say(foul.message)} {say(foul.cure)}"
            body = {"event": "foul", "rule": foul.rule, "squares": list(foul.squares), "message": message}
        case Fixed():
            body = {"event": "fixed"}
        case Ask(_, question):
            body = {"event": "ask", "message": say(question.message), "choices": list(map(say, question.choices))}
        case Reminder(_, said) | Refused(_, said):
            body = {"event": "reminder" if isinstance(event, Reminder) else "refused", "message": say(said)}
        case Unsure(_, said, squares):
            body = {"event": "unsure", "squares": list(squares), "message": say(said)}
        case Overruled() | Gap() | Stood() | Retracted() | Sighted():
            body = {"event": type(event).__name__.lower(), "message": say(event.message)}
        case Result(_, result, score):
            body = {"event": "result", "result": result, "score": dict(score)}
        case Blind(_, cause):
            body = {"event": "blind", "cause": cause, "message": say(event.message)}
    return {"t": round(event.t, 3), **body}
