"""Everything that players can tell a table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import PlainSerializer, PlainValidator, TypeAdapter

from companion.game.computer import Level
from companion.game.seats import BOTH, Seat
from companion.game.stored import StoredAction, StoredOptions

Mode = Literal["camera", "direct"]  # on a real table before the referee, or on the page alone
Help = Literal["log", "fouls", "moves", "hits", "danger"]  # log: keep the log, and call nothing
HELP_LEVELS: tuple[Help, ...] = get_args(Help)
How = Literal["seen", "inferred", "entered", "drawn"]  # drawn: by the program, at random


class Entry(NamedTuple):
    """An action in a match's record."""

    action: StoredAction
    how: How
    t: float = 0.0


Record = Annotated[tuple[Entry, ...], PlainSerializer(lambda record: [(str(it.action), it.how) for it in record])]


class Input:
    """Something told to a table. Each kind is a frozen dataclass, and is saved as its name and its fields."""


_adapter: Callable[..., TypeAdapter[Input]] = cache(TypeAdapter)  # making one takes a millisecond


def _read(stored: Any) -> Input:
    kinds = {kind.__name__: kind for kind in Input.__subclasses__()}
    if not isinstance(stored, dict) or str(stored.get("input")) not in kinds:
        raise ValueError("not an input")
    return _adapter(kinds[stored["input"]]).validate_python(stored)


def input_json(told: Input) -> dict[str, Any]:
    return {"input": type(told).__name__, **_adapter(type(told)).dump_python(told, mode="json")}


StoredInput = Annotated[Input, PlainValidator(_read), PlainSerializer(input_json)]


# Play.
@dataclass(frozen=True)
class Enter(Input):
    """Play an action by hand, `resign` and `draw` included. A camera table supplies a missing `end`, roll or `pad`."""

    action: StoredAction
    how: How = "entered"


@dataclass(frozen=True)
class Roll(Input):
    """Enter a real die's number. At a camera table it replaces a roll that is waiting to be used."""

    face: int


@dataclass(frozen=True)
class Throw(Input):
    """A roll sensed by a die reader other than the camera."""

    face: int


@dataclass(frozen=True)
class RollForMe(Input):
    """The program rolls the die."""


@dataclass(frozen=True)
class SetUpForMe(Input):
    """The program makes the rest of the set-up for these sides. Only with no camera."""

    sides: Seat = BOTH


# Edits to the record.
@dataclass(frozen=True)
class Undo(Input):
    """Withdraw the last thing that the sender did, and all that followed."""

    keep: int | None = None  # actions that stay; worked out from the sender's seat when the input arrives


@dataclass(frozen=True)
class BackToTurn(Input):
    """Withdraw all that this side did in its latest turn, and all that followed. Its first roll stands."""

    side: str


@dataclass(frozen=True)
class Redo(Input):
    """Put back what the last Undo or BackToTurn withdrew, if nothing has been played since."""


@dataclass(frozen=True)
class Rewrite(Input):
    """Keep so many actions, and add these. It is all that a controller hears of an undo or a redo."""

    keep: int
    entries: Record = ()


@dataclass(frozen=True)
class ChangeRule(Input):
    """Change a house rule from here on, as game text names it: "crossfire", "off"."""

    name: str
    value: str


# The players' last word on what the camera saw.
@dataclass(frozen=True)
class LetStand(Input):
    """Play on from the foul, correction or warning that is being shown."""


@dataclass(frozen=True)
class Answer(Input):
    choice: int  # counted from 0
    question: int | None = None  # its number, so that a late answer cannot land on a newer question


@dataclass(frozen=True)
class CorrectRoll(Input):
    """The latest roll was really this, even if it has been used."""

    face: int


@dataclass(frozen=True)
class Misread(Input):
    """The square really holds this tile ("south-tank N", or "" for nothing). None takes that back."""

    square: str
    tile: str | None


@dataclass(frozen=True)
class UndoMisread(Input):
    """Take back the latest Misread."""


@dataclass(frozen=True)
class Accept(Input):
    """Take the table as it lies, with this side to roll. With None, the referee asks whose turn it is."""

    turn: str | None = None


@dataclass(frozen=True)
class Confirm(Input):
    """The record is right so far, so the referee need keep no other explanation of it, and it may be sent."""


@dataclass(frozen=True)
class Remit(Input):
    """The camera is believed only about this side's actions, never about a block's face, and perhaps about `rolls`."""

    side: str
    rolls: bool = False


@dataclass(frozen=True)
class UseTray(Input):
    """With False, the die in the tray is ignored, and rolls are inferred from the moves."""

    used: bool


@dataclass(frozen=True)
class Pause(Input):
    paused: bool = True


# Help and consent.
@dataclass(frozen=True)
class SetHelp(Input):
    side: str
    level: Help


@dataclass(frozen=True)
class Hint(Input):
    """Show the best play for the side to act, and say why."""


@dataclass(frozen=True)
class SetWarning(Input):
    """Whether a move that throws away much gets a warning."""

    on: bool


@dataclass(frozen=True)
class Reply(Input):
    """Accept or decline the offer that stands. Whoever made it may decline it too, to withdraw it."""

    accept: bool


# Which match is on, and how it is played.
WarKind = Literal["best-of", "battles", "points"]


class WarTerms(NamedTuple):
    kind: WarKind
    target: int


@dataclass(frozen=True)
class NewMatch(Input):
    """Start a match. What is left out is as in the last one, and with no names so is its war, until that is over."""

    names: Mapping[str, str] | None = None  # by side
    options: StoredOptions | None = None
    war: int | WarTerms | None = None  # the id of a war, or the terms of a new one
    mode: Mode | None = None
    computer: Mapping[str, Level] | None = None  # the sides that it plays, in place of whoever `names` puts there
    help: Mapping[str, Help] = field(default_factory=dict)
    crosses: bool = False  # the players change sides, with their seats' links and help; given `names`, those decide


@dataclass(frozen=True)
class Resume(Input):
    """Leave this match for an unfinished one in the log."""

    match: int


@dataclass(frozen=True)
class Retry(Input):
    """Leave this match for practice against the computer, from the position after so many actions of a logged one."""

    match: int
    step: int
    side: str | None = None  # the person's; by default the side to act there
    level: Level | None = None  # by default the computer's in that match, or else casual


@dataclass(frozen=True)
class ChangeMode(Input):
    """Go on with this match with no camera, or before it once the tiles have been laid out."""

    mode: Mode


@dataclass(frozen=True)
class LayOut(Input):
    """Guide the tiles back on to the table."""


@dataclass(frozen=True)
class SetLesson(Input):
    """Begin this lesson on the real board, or with None end the one that is on."""

    name: str | None


# Another table.
@dataclass(frozen=True)
class Invite(Input):
    """Get a code for another table, and play south against it. `north` names a guest who gives no name."""

    options: StoredOptions
    south: str = ""
    north: str = ""


@dataclass(frozen=True)
class Join(Input):
    """Play north against the table that has this code."""

    code: str
    name: str = ""
    rules: Mapping[str, str] | None = None  # headers: any terms that have these are accepted. With None, it asks.


@dataclass(frozen=True)
class Leave(Input):
    """Call a meeting off, or leave the other table for a new match here."""
