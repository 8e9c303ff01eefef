"""What each button means in the game as it stands. Pure: time is an argument."""

from dataclasses import dataclass

from companion.devices.buttons import SHUT_DOWN
from companion.referee import Accept, Answer, Input, Pause, Undo, View

CONFIRM_SECONDS = 10.0


@dataclass(frozen=True)
class NewGame:
    """Start the next match."""


@dataclass(frozen=True)
class Quit:
    """Stop playing. The match stays in the log, to be resumed."""


class Controls:
    def __init__(self) -> None:
        self._asked: float | None = None

    def confirming(self, t: float) -> bool:
        """Whether we are asking if an unfinished game should be given up."""
        return self._asked is not None and t - self._asked < CONFIRM_SECONDS

    def press(self, button: str, view: View, t: float) -> Input | NewGame | Quit | None:
        confirming, self._asked = self.confirming(t), None
        if button == SHUT_DOWN:
            return Quit()
        if confirming:
            return NewGame() if button in ("yes", "new-game") else None
        if button == "new-game":
            if view.position.result or not view.record:
                return NewGame()
            self._asked = t
        elif button == "undo":
            return Undo()
        elif button == "accept":
            return Accept()
        elif view.question:
            return Answer(int(button == "no"), view.question.number)
        elif view.paused and button == "yes":
            return Pause(False)
        return None
