"""How long the referee waits, in seconds, and a timer to wait with."""

import math
from collections.abc import Hashable

GRACE = 1.5  # a foul or a question stands this long before it is called: the most that still calls it within 2 s
HAND_ABOUT = 4.5  # the same while a hand is over the table, since it may be about to put things right
STILL = 1.4  # a still table is read about once a second, so a longer silence means that a hand is moving
RESULT_AFTER = 3.0  # before a result that a rival disputes: time to put a lifted tile back
THROWING = 3.2  # for which a die may be out of the tray just to be shaken and thrown
BLIND_AFTER = 7.0  # with no clear reading for this long, whole turns may have been played
PATIENCE = 10.0  # something may stay half done, or in doubt, while a player thinks


class Timer:
    """Tells when something has stayed the same for long enough."""

    def __init__(self) -> None:
        self.due = math.inf  # when to ask again
        self._subject: Hashable = None
        self._since = 0.0

    def has_lasted(self, subject: Hashable, wait: float, t: float) -> bool:
        """A subject of None stops the timer."""
        if subject != self._subject:
            self._subject, self._since = subject, t
        due = math.inf if subject is None else self._since + wait
        self.due = due if due > t else math.inf
        return due <= t
