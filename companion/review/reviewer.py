"""Reviews for the page. They run in another process, since a busy thread would slow the table's loop."""

import json
import logging
import os
import subprocess
import sys
import threading
from typing import Any

from companion.errors import BadInput
from companion.rules import Game, game_text

MOST_ACTIONS = 5000  # several times a long battle; more would keep a Pi busy for many minutes
_KEPT = 16  # finished reviews: an evening's matches
_COMMAND = (sys.executable, "-P", "-m", "companion.review")


def check_length(game: Game) -> None:
    if len(game.actions) > MOST_ACTIONS:
        raise BadInput(f"A review takes up to {MOST_ACTIONS:,} actions, and this match has more. Replay it instead.")


class Reviewer:
    """Runs one review at a time in the background, and keeps the latest results. Safe from any thread."""

    def __init__(self, command: tuple[str, ...] = _COMMAND) -> None:
        self._command = command
        self._lock = threading.Lock()
        self._finished: dict[str, dict[str, Any] | None] = {}  # by game text; None for one that failed
        self._working_on: str | None = None
        self._progress = 0.0

    def ask(self, game: Game) -> dict[str, Any]:
        """The `progress`, from 0 to 1, and the `review`, which is None until it is ready. Ask again until then."""
        check_length(game)
        text = game_text(game)
        with self._lock:
            if found := self._finished.get(text):
                return {"progress": 1, "review": found}
            if text in self._finished:
                del self._finished[text]
                raise BadInput("The review stopped early. Try again, or run `island review` to see why.")
            if self._working_on is None:
                self._working_on, self._progress = text, 0.0
                threading.Thread(target=self._work, args=(text,), name="review", daemon=True).start()
            return {"progress": self._progress if self._working_on == text else 0, "review": None}

    def _work(self, text: str) -> None:
        found = None
        try:
            found = self._run(text)
        except (OSError, ValueError):
            logging.getLogger(__name__).exception("A review failed.")
        with self._lock:
            self._finished = dict([*self._finished.items(), (text, found)][-_KEPT:])
            self._working_on = None

    def _run(self, text: str) -> dict[str, Any] | None:
        """Run a review's process and return its result. If the table stops first, the process ends on a broken pipe."""
        pipe, one_core = subprocess.PIPE, os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        with subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=one_core) as child:
            assert child.stdin and child.stdout
            with child.stdin:
                child.stdin.write(text.encode())
            for line in child.stdout:
                if isinstance(told := json.loads(line), dict):
                    return told
                self._progress = told
        return None
