"""`island engine`"""

import json
import sys
from contextlib import suppress
from random import Random
from typing import Annotated

import typer

from companion import rules
from companion.errors import BadInput
from companion.words import say

MOST_ADDED = 1000  # characters, or many turns; a longer addition is replayed, under the limits on game text


def engine(
    level: Annotated[
        str, typer.Option("--level", metavar="LEVEL", help="beginner, casual, strong or master.")
    ] = "master",
    seed: Annotated[
        int, typer.Option("--seed", metavar="NUMBER", help="The same seed and game always get the same answer.")
    ] = 0,
) -> None:
    """Be the computer player for another program: answer each line of {"game": "TEXT"} with an action, as JSON."""
    from companion.engine import LEVELS, choose

    if level not in LEVELS:
        raise BadInput(f"--level cannot be {level!r}. Choose from {', '.join(LEVELS)}.")
    reader, first_fault = GameTextReader(), None
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            text = _game_text(line)
            action, win = choose(reader.position(text), level, Random(f"{seed} {text!a}"))
            print(json.dumps({"action": str(action), "win": round(win, 3)}), flush=True)
        except BadInput as error:
            first_fault = first_fault or f"Request {number}: {error}"
            print(json.dumps({"action": None, "win": None, "error": str(error)}), flush=True)
    if first_fault:
        raise BadInput(first_fault)


def _game_text(line: bytes) -> str:
    with suppress(ValueError, RecursionError):
        match json.loads(line):
            case {"game": str(text)}:
                return text
    raise BadInput('This is no request. Send one line of JSON, such as {"game": "block e5\\nblock f7\\n"}.')


class GameTextReader:
    """Reads game text. A text that only adds actions to the last is not replayed from its start."""

    def __init__(self) -> None:
        self._text, self._position = "", rules.start()

    def position(self, text: str) -> rules.Position:
        position = self._continued(text) or _replayed(text)
        if position.result:
            raise BadInput("The game is over, so nobody is to act. Send an unfinished game.")
        self._text, self._position = text, position
        return position

    def _continued(self, text: str) -> rules.Position | None:
        if self._text.endswith("\n") and text.startswith(self._text) and len(text) - len(self._text) < MOST_ADDED:
            with suppress(rules.BadText, rules.IllegalAction):  # the replay will name the line
                position = self._position
                for line in text[len(self._text) :].splitlines():
                    position = rules.apply(position, rules.parse_action(line))
                return position
        return None


def _replayed(text: str) -> rules.Position:
    try:
        return rules.parse_game(text).final()
    except rules.BadText as error:
        raise BadInput(f"Line {error.line}: {say(error.message)}" if error.line else say(error.message)) from None
    except rules.IllegalGame as error:
        raise BadInput(f"Line {error.line}: `{error.action}` is illegal. {say(error.message)}") from None
