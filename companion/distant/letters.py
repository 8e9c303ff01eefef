"""Everything that one table can say to another, as JSON."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from companion.game.inputs import StoredInput
from companion.game.record import Refusal
from companion.game.stored import StoredAction, StoredOptions
from companion.message import Message

PROTOCOL = 1
LONGEST_MESSAGE = 4000  # bytes; the longest honest one has two names of 200 characters

Role = Literal["host", "guest"]  # the table that invited, and the one that joined
Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
Digits = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Count = Annotated[int, Field(ge=0, strict=True)]


@dataclass(frozen=True)
class Play:
    """An action of the writer's own side."""

    action: StoredAction
    how: Literal["seen", "inferred", "entered"]
    kind: Literal["play"] = "play"


@dataclass(frozen=True)
class Commit:
    """Begins a joint draw of the roll or face that is due, with the hash of the writer's half."""

    digest: Digits
    kind: Literal["commit"] = "commit"


@dataclass(frozen=True)
class Half:
    """The writer's half of a draw. The table that committed shows its own last."""

    digits: Digits
    kind: Literal["half"] = "half"


@dataclass(frozen=True)
class Propose:
    """An offer, in place of any earlier one. None withdraws it."""

    wish: StoredInput | None
    kind: Literal["propose"] = "propose"


@dataclass(frozen=True)
class Respond:
    wish: StoredInput
    accept: bool
    kind: Literal["respond"] = "respond"


@dataclass(frozen=True)
class GiveUp:
    kind: Literal["give-up"] = "give-up"


@dataclass(frozen=True)
class Enact:
    """Carries out an offer that both have agreed to, or a resignation."""

    wish: StoredInput
    kind: Literal["enact"] = "enact"


@dataclass(frozen=True)
class TookHint:
    kind: Literal["took-hint"] = "took-hint"


@dataclass(frozen=True)
class Farewell:
    """The writer has left, and has no match to come back to."""

    kind: Literal["farewell"] = "farewell"


Says = Play | Commit | Half | Propose | Respond | GiveUp | Enact | TookHint | Farewell


@dataclass(frozen=True)
class Letter:
    number: Count  # of the writer's earlier letters
    version: Count  # of the agreement, as the writer had it
    says: Annotated[Says, Field(discriminator="kind")]
    again: bool = False  # it was sent before, and seemed to be lost
    kind: Literal["letter"] = "letter"


@dataclass(frozen=True)
class Receipt:
    letters: Count  # that have been read and kept
    checksum: Count | None  # of those; None once the two tables are known to have different letters
    kind: Literal["receipt"] = "receipt"


@dataclass(frozen=True)
class Terms:
    """The host's first message."""

    options: StoredOptions
    south: Name
    north: Name
    kind: Literal["terms"] = "terms"


@dataclass(frozen=True)
class Consent:
    """The guest's answer to the terms."""

    given: bool
    name: Name = ""
    kind: Literal["consent"] = "consent"


Sent = Letter | Receipt | Terms | Consent


def encoded(sent: Sent) -> bytes:
    return _adapter().dump_json(sent)


def decoded(data: bytes) -> Sent:
    """Raises Refusal if it is not a message."""
    if len(data) > LONGEST_MESSAGE:
        raise Refusal(Message("distant.oversized"))
    try:
        return _adapter().validate_json(data)
    except ValueError:
        raise Refusal(Message("distant.garbled")) from None


@cache
def _adapter() -> TypeAdapter[Sent]:
    any_message: Any = Annotated[Sent, Field(discriminator="kind")]
    return TypeAdapter(any_message)
