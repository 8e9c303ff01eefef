"""What joins two tables. It carries bytes, and says who is there. No method waits, except `close`."""

from typing import Literal, NamedTuple, Protocol

# unreachable: the mailbox server. alone: nobody else came. taken: two others have the code.
# unanswered: somebody came, and fell silent before they had proved the code. gone: they did so later, or left.
Cause = Literal["unreachable", "alone", "taken", "wrong-code", "unanswered", "gone"]


class Waiting(NamedTuple):
    """The server is holding this code for the other table."""

    code: str


class Met(NamedTuple):
    """The other table has proved that it has the code. What was sent before may have been lost."""

    protocol: int  # the other's
    secret: str  # that only the two now share


class Lost(NamedTuple):
    cause: Cause


News = Waiting | Met | Lost | bytes


class Link(Protocol):
    beat: bytes  # sent every few seconds, to show that this table is still there

    def invite(self, code: str | None) -> None:
        """Wait for one guest, with this code or a new one."""

    def join(self, code: str) -> None:
        """Try a code, once."""

    def keep_meeting(self, secret: str) -> None:
        """From now on, find the table that shares this secret whenever it is not there."""

    def hear(self) -> News | None:
        """The oldest news that has not been heard."""

    def send(self, data: bytes) -> None:
        """It is lost if the other table is not there."""

    def close(self) -> None: ...
