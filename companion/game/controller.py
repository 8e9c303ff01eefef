"""What follows the play of a match."""

from typing import Protocol

from companion.game.events import Event
from companion.game.inputs import Input, Mode
from companion.game.view import View
from companion.reading import Reading


class Controller(Protocol):
    """Follows play, knowing nothing of seats. Each call is given the time in seconds, and returns what happened."""

    @property
    def mode(self) -> Mode: ...

    @property
    def view(self) -> View:
        """The same object until something in it changes."""

    def see(self, reading: Reading) -> list[Event]: ...

    def tell(self, told: Input, t: float) -> list[Event]:
        """Carry out an input, or raise Refusal and change nothing."""

    def tick(self, t: float) -> list[Event]:
        """Let time pass. Nearly free, so it may be called for every frame."""

    def finish(self, t: float) -> list[Event]:
        """Settle whatever was waiting, since nothing more will come."""
