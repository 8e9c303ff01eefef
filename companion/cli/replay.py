"""`island replay`"""

import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.device_options import LedsOption, SetOption, SettingsOption, chosen_settings
from companion.cli.display import shown
from companion.cli.log_options import DataDirOption, MatchArgument, data_folder
from companion.cli.matches import headline, outcome
from companion.errors import BadInput
from companion.message import Message
from companion.rules import Action, Position, start
from companion.rules.action import (
    Amend,
    Move,
    Reveal,
    Shoot,
)
from companion.words import say

if TYPE_CHECKING:
    from companion.lights import Display

_KEYS = "Enter: next, b: back, a number: go there, q: quit"


def replay(
    match_id: MatchArgument,
    pace: Annotated[
        float | None, typer.Option(min=0, max=3600, metavar="SECONDS", help="Step by itself, this far apart.")
    ] = None,
    begin: Annotated[int, typer.Option("--from", min=1, metavar="N", help="Begin at this action.")] = 1,
    data_dir: DataDirOption = None,
    settings_file: SettingsOption = None,
    assignments: SetOption = None,
    leds: LedsOption = None,
) -> None:
    """Step through a match, in the terminal and on the LEDs."""
    from rich.console import Console

    from companion.devices.game_devices import GameDevices
    from companion.devices.terminal import draw_board
    from companion.game.narration import narrate
    from companion.matches import MatchLog, said

    settings = chosen_settings(settings_file, assignments, leds=leds, buttons="none")
    match, language = MatchLog(data_folder(data_dir)).match(match_id), settings.game.language
    actions, positions = match.game.actions, [start(match.info.options), *match.game.positions()]
    if begin > len(actions):
        raise BadInput(f"Match {match_id} has {len(actions)} actions, so there is no action {begin} to begin at.")
    calls = [(it.step, text) for it in match.incidents() if not it.overruled and (text := said(it.entry, language))]
    console = Console(highlight=False, soft_wrap=True)
    if pace is None and not sys.stdin.isatty():
        pace = 0 if settings.leds.driver == "none" else 1
    print(headline(match.summary))
    with GameDevices(settings) as devices:
        for number in _asked(begin, len(actions)) if pace is None else _paced(begin, len(actions), pace):
            before, action, after = positions[number - 1], actions[number - 1], positions[number]
            display = display_of_action(before, action, after)
            devices.display(display)
            pads = {side: (pad.centre, pad.slots) for side, pad in after.pads.items()}
            told = narrate(before, action, match.record[number - 1].how)
            print(f"\n{number}/{len(actions)}  {action}: {say(told, language)}")
            console.print(draw_board(after.tiles, pads, display, language))
            for text in (text for standing, text in calls if standing == number):
                print(f"! {shown(text)}")
            for news in devices.poll():
                if isinstance(news, Message):
                    print(say(news, language), file=sys.stderr)
    print(f"\nResult: {outcome(match.summary)}")


def display_of_action(before: Position, action: Action, after: Position) -> "Display":
    """The lights for an action: where it started and ended, what it hit, and what left the island."""
    from companion.game.blasts import blast_of
    from companion.lights import Display

    squares = list(action.squares)
    cues = {"lift": [] if isinstance(action, Move | Amend) else list(before.characters.keys() - after.characters)}
    if isinstance(action, Shoot):
        cues |= {"move": squares[:1], "hit": squares[1:], "lift": [it for it in cues["lift"] if it not in squares]}
    elif isinstance(action, Reveal) and action.shows == "live":
        cues["blast"] = list(blast_of(before, action.square).area)
    else:
        cues["move"] = list(after.tiles) if isinstance(action, Amend) else squares
    return Display(cues, after.to_act, after.result)


def _paced(first: int, last: int, seconds: float) -> Iterator[int]:
    for number in range(first, last + 1):
        yield number
        sys.stdout.flush()
        time.sleep(seconds)


def _asked(number: int, last: int) -> Iterator[int]:
    while number <= last:
        yield number
        print(f"{_KEYS} > ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        typed = line.strip().lower()
        if not line or typed in ("q", "quit"):
            return
        if typed.isdecimal():
            number = min(max(int(typed[:9]), 1), last)
        else:
            number = max(number - 1, 1) if typed in ("b", "back") else number + 1
