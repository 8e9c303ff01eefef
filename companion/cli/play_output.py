"""What a running table writes: its calls for people, its events for scripts, and its game text."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from companion.cli.display import counted, result_sentence, shown_lines
from companion.errors import BadInput
from companion.files import write_whole
from companion.game.events import Event, MatchLeft, event_json
from companion.game.view import Offer
from companion.message import Message
from companion.rules import Game, game_text, opponent
from companion.table import Snapshot
from companion.words import say

_MARKS = {"foul": "! ", "cure": "  ", "ask": "? ", "refused": "! "}


def tell_players(text: str) -> None:
    with suppress(OSError):  # a closed pipe or a full disk must not stop the game
        print(f"{shown_lines(text)}\n", end="", file=sys.stderr, flush=True)  # one write, since two threads speak


class Commentary:
    """A table's listener that prints each call once, and with `prompts` what to do next, unless a call just said it."""

    def __init__(self, language: str, *, prompts: bool) -> None:
        self._language, self._prompts = language, prompts
        self._said = 0
        self._prompt: Message | None = None

    def __call__(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        view, calls, lines = snapshot.shown, snapshot.calls(after=self._said), []
        worded = partial(say, language=self._language, names=snapshot.info.names)
        left = {event.message: event.match for event in events if isinstance(event, MatchLeft)}
        for number, kind, message in calls:
            self._said = number
            lines.append(_MARKS.get(kind, "> " if message == view.prompt else "") + worded(message))
            if kind == "ask" and view.question:
                lines += [f"  {n}. {worded(choice)}" for n, choice in enumerate(view.question.choices, 1)]
            if message in left:  # the page shows these calls too, so they name nothing to type themselves
                lines.append(worded(Message("typed.resume", {"match": left[message]})))
            elif kind == "offered" and view.offer and _awaits_reply(view.offer, snapshot):
                lines.append(worded(Message("typed.reply")))
        is_news = view.prompt not in (self._prompt, *(call.message for call in calls))
        told = view.foul or view.question or any(call.kind == "result" for call in calls)
        if self._prompts and is_news and not told:
            lines.append(f"> {worded(view.prompt)}")
        self._prompt = view.prompt
        if lines:
            tell_players("\n".join(lines))


def _awaits_reply(offer: Offer, snapshot: Snapshot) -> bool:
    return not snapshot.info.computer and opponent(offer.side) not in snapshot.absent


class EventsFile:
    """A table's listener that writes each event as a line of JSON, at once, and each new prompt."""

    def __init__(self, path: Path, language: str) -> None:
        self._path, self._language = path, language
        self._prompt: Message | None = None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("w", encoding="utf-8")
        except OSError as error:
            raise BadInput(f"Cannot write the events to {path}: {error.strerror}. Choose another place.") from None

    def __call__(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        if not self._file.closed and (lines := list(self._lines(snapshot, events))):
            try:
                self._file.writelines(json.dumps(line) + "\n" for line in lines)
                self._file.flush()
            except OSError as error:
                tell_players(f"No more events go to {self._path}: {error.strerror}. The game goes on.")
                self.close()

    def _lines(self, snapshot: Snapshot, events: Sequence[Event]) -> Iterator[dict[str, Any]]:
        worded, view = partial(say, language=self._language, names=snapshot.info.names), snapshot.view
        yield from (event_json(event, worded) for event in events)
        if view.prompt != self._prompt:
            self._prompt = view.prompt
            yield {"t": round(snapshot.t, 3), "event": "prompt", "turn": view.turn, "message": worded(view.prompt)}

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()


def export_game(game: Game, path: Path) -> None:
    write_whole(path, game_text(game).encode(), "game text")


def result_line(game: Game) -> str:
    return result_sentence(game.final()) or f"Unfinished after {counted(len(game.actions), 'action')}."
