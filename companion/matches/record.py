"""The actions that stand in a match, summed up as they come, so that saving the last costs as little as the first."""

import hashlib
import json
from collections.abc import Iterable

from companion.matches.match import LoggedAction, MatchInfo
from companion.rules.action import Amend


class RunningRecord:
    def __init__(self, actions: Iterable[LoggedAction] = ()) -> None:
        self.actions: list[LoggedAction] = []
        self._sums = [(b"", False)]  # after each action: a hash of all so far, and whether any was an amendment
        self.play(0, actions)

    def play(self, undo: int, actions: Iterable[LoggedAction]) -> None:
        standing = len(self.actions) - undo
        del self.actions[standing:], self._sums[standing + 1 :]
        for played in actions:
            digest, amended = self._sums[-1]
            digest = hashlib.sha256(digest + str(played.action).encode()).digest()
            self.actions.append(played)
            self._sums.append((digest, amended or isinstance(played.action, Amend)))

    @property
    def amended(self) -> bool:
        return self._sums[-1][1]

    @property
    def imported(self) -> bool:
        """Whether it is all from game text, with no play since."""
        return bool(self.actions) and self.actions[-1].how == "imported"

    def fingerprint(self, info: MatchInfo) -> str:
        """A hash that is equal for matches whose game text says the same, but for the title and the players."""
        said = json.dumps([info.options.headers(), info.notes], sort_keys=True)
        return hashlib.sha256(self._sums[-1][0] + said.encode()).hexdigest()[:32]
