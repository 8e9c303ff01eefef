"""What the players can type while `island play` runs."""

import csv
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from typing import TYPE_CHECKING

from companion.cli.explaining import reasons_for, score_of
from companion.cli.meeting import typed_meeting
from companion.errors import BadInput
from companion.game import inputs
from companion.message import Message
from companion.reading import BLOCK_LABELS, CHARACTER_LABELS
from companion.rules import SIDES, BadText, diagram, parse_action
from companion.rules.board import PLACE
from companion.rules.notation import VERBS
from companion.words import say

if TYPE_CHECKING:
    from companion.table import Table

_MOST_LISTED = 40  # actions: every move of a turn, but not the hundreds of ways to deploy
_LONGEST_LINE = 1000  # characters; far more than any command needs
_PLAIN_QUOTES = str.maketrans("“”", '""')
_CURSOR_UP = b"\x1b[A"
_FACINGS = {word: name[0].upper() for name in ("north", "east", "south", "west") for word in (name, name[0])}
_TILES = {"empty": "", "cancel": None} | {tile: tile for tile in BLOCK_LABELS}
_EXAMPLES = {
    "new": 'new Ann Bo, or new "Ann Lee" Bo',
    "back": "back south",
    "tray": "tray off",
    "hint": "hint",
    "join": "join 7-guitar-tank",
    "warn": "warn on",
    "rule": "rule crossfire off",
    "answer": "answer 2",
    "yes": "yes",
    "no": "no",
    "correct": "correct 3",
    "misread": "misread c2 south-tank N",
    "accept": "accept south",
    "pause": "pause",
    "continue": "continue",
    "level": "level south danger",
    **{word: word for word in ("undo", "redo", "stand", "lay-out", "lights", "setup", "legal")},
    **{word: word for word in ("invite", "done", "leave", "board", "score", "why", "help", "quit")},
}


def parse_input(line: str) -> inputs.Input:
    """Raises BadText, which says how to write it."""
    words = line[:_LONGEST_LINE].lower().split()
    match words:
        case ["undo"]:
            return inputs.Undo()
        case ["hint"]:
            return inputs.Hint()
        case ["new"]:
            return inputs.NewMatch()
        case ["new", *_] if len(names := _names_in(line[:_LONGEST_LINE])) == len(SIDES):
            return inputs.NewMatch(dict(zip(SIDES, names, strict=True)))
        case ["warn", "on" | "off" as word]:
            return inputs.SetWarning(word == "on")
        case ["lay-out"] | ["lay", "out"]:
            return inputs.LayOut()
        case ["done"]:
            return inputs.Confirm()
        case ["leave"]:
            return inputs.Leave()
        case ["redo"]:
            return inputs.Redo()
        case ["back", side] if side in SIDES:
            return inputs.BackToTurn(side)
        case ["stand"] | ["let", "it", "stand"]:
            return inputs.LetStand()
        case ["tray", "on" | "off" as word]:
            return inputs.UseTray(word == "on")
        case ["rule" | "house-rule", name, value]:
            return inputs.ChangeRule(name, value)
        case ["roll"]:
            return inputs.RollForMe()
        case ["setup"] | ["set-up"] | ["set", "up"]:
            return inputs.SetUpForMe()
        case ["yes" | "no" as word]:
            return inputs.Answer(int(word == "no"))
        case [number] | ["answer", number] if number.isdecimal() and len(number) < 3 and int(number) > 0:
            return inputs.Answer(int(number) - 1)
        case ["roll" | "correct" as verb, face] if face in tuple("0123456"):
            return inputs.Roll(int(face)) if verb == "roll" else inputs.CorrectRoll(int(face))
        case ["misread", square, tile] if square in PLACE and tile in _TILES:
            return inputs.Misread(square, _TILES[tile])
        case ["misread", square, *label, way] if (
            square in PLACE and "-".join(label) in CHARACTER_LABELS and way in _FACINGS
        ):
            return inputs.Misread(square, f"{'-'.join(label)} {_FACINGS[way]}")
        case ["accept"]:
            return inputs.Accept()
        case ["accept", side] if side in SIDES:
            return inputs.Accept(side)
        case ["pause" | "continue" as word]:
            return inputs.Pause(word == "pause")
        case ["level", side, level] if side in SIDES and level in inputs.HELP_LEVELS:
            return inputs.SetHelp(side, inputs.HELP_LEVELS[inputs.HELP_LEVELS.index(level)])
        case [verb, *_] if verb in VERBS:
            return inputs.Enter(parse_action(line))
        case [verb, *_] if verb in _EXAMPLES:
            raise BadText(Message("typed.write", {"example": _EXAMPLES[verb]}))
    guess = get_close_matches("".join(words[:1])[:40], [*_EXAMPLES, *VERBS], 1)
    raise BadText(Message("typed.misspelt", {"guess": guess[0]}) if guess else Message("typed.unknown"))


def _names_in(line: str) -> list[str]:
    """The words after the first, as typed. Double quotes join words, and an apostrophe is part of a name."""
    return next(csv.reader([" ".join(line.translate(_PLAIN_QUOTES).split())], delimiter=" "))[1:]


def obey(line: str, table: "Table") -> str | None:
    """Carry out one line, and give any reply. What the referee says to it comes with its other calls."""
    snapshot, language = table.snapshot, table.settings.game.language
    view, worded = snapshot.shown, partial(say, language=language, names=snapshot.info.names)
    match line.lower().split():
        case []:
            return worded(view.prompt)
        case ["help" | "?"]:
            return worded(Message("direct.help" if snapshot.state.mode == "direct" else "typed.help"))
        case ["board"]:
            return diagram(view.position)
        case ["legal"]:
            return _some_of([str(action) for action in view.legal])
        case ["score"]:
            return "\n".join(map(worded, score_of(snapshot)))
        case ["why" | "why?"]:
            return "\n".join(map(worded, reasons_for(snapshot)))
        case ["quit"]:
            table.stop()
        case ["lights"]:
            table.devices.play_key()
        case ["invite", *_] | ["join", _, *_]:
            table.tell(typed_meeting(line[:_LONGEST_LINE], snapshot)).result()
        case ["back"]:
            return obey(f"back {view.last_player}", table)
        case ["level", level] if level in inputs.HELP_LEVELS:
            for side in SIDES:
                obey(f"level {side} {level}", table)
        case ["yes" | "no" as word] if not view.question and (view.offer or snapshot.state.mode == "direct"):
            table.tell(inputs.Reply(word == "yes")).result()
        case _:
            try:
                table.tell(parse_input(line)).result()
            except BadText as error:
                return say(error.message, language)
    return None


def _some_of(actions: list[str]) -> str:
    return ", ".join(actions[:_MOST_LISTED]) + (", ..." if actions[_MOST_LISTED:] else "")


def take_typing(
    table: "Table", reply: Callable[[str], None], *, under_board: bool = False, only_input: bool = False
) -> None:
    """Read standard input in a thread of its own. Its end stops the table only if it is the `only_input`."""
    from companion.table.state import Phase

    def wait_for_meeting() -> bool:
        """A script's lines are for the match that a meeting begins, or for its question. False if there is neither."""
        if (before := table.snapshot).state.phase is not Phase.MEETING:
            return True
        then = table.wait_for(lambda snapshot: snapshot.state.phase is not Phase.MEETING or snapshot.view.question)
        return bool(then.view.question or then.uid != before.uid)

    def read() -> None:
        for line in _lines():
            if only_input and line.strip().lower() not in ("leave", "quit") and not wait_for_meeting():
                break
            if under_board and os.isatty(0):  # Enter moved the cursor down, which the board's redrawing cannot know
                os.write(2, _CURSOR_UP)
            try:
                if answer := obey(line, table):
                    reply(answer)
            except BadInput as error:
                reply(str(error))
        if only_input:
            wait_for_meeting()
            table.stop()

    if sys.platform != "win32":
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or reading would freeze a game that runs in the background
    threading.Thread(target=read, name="typing", daemon=True).start()


def _lines() -> Iterator[str]:
    """Unbuffered, since a thread that waits inside sys.stdin would abort Python's exit."""
    pending = b""
    with suppress(OSError):
        while piece := os.read(0, 4096):
            *lines, pending = (pending + piece).split(b"\n")
            pending = pending[:_LONGEST_LINE]
            yield from (line.decode("utf-8-sig", "replace") for line in lines)
    if pending:
        yield pending.decode("utf-8-sig", "replace")
