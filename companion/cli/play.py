"""`island play`"""

import os
import sys
import threading
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companion.cli.device_options import ButtonsOption, LedsOption, SetOption, SettingsOption, chosen_settings
from companion.cli.diagnostics import log_to_file
from companion.cli.log_options import DataDirOption, data_folder, one_of
from companion.cli.meeting import meet, meeting_of_flags
from companion.cli.options import NoCameraOption, ProfileOption, asked_mode, default_profile
from companion.cli.outputs import check_outputs
from companion.cli.page_options import BrowserOption, LanOption, PortOption
from companion.cli.phone import invite_phone
from companion.cli.printed_set import wait_for_printed_set
from companion.errors import BadInput
from companion.game.computer import LEVELS
from companion.message import Message
from companion.rules import CHOICES, SIDES, Options
from companion.words import say

if TYPE_CHECKING:
    from companion.matches import MatchInfo
    from companion.table.opening import Resume
    from companion.vision.profile import Profile


def _rule(header: str, meaning: str, default: str = "") -> Any:
    choices = CHOICES[header]
    help_text = f"{meaning}: {', '.join(choices[:-1])} or {choices[-1]}. Default: {default or choices[0]}."
    return typer.Option(metavar="CHOICE", help=help_text, callback=one_of(*choices), rich_help_panel="The match")


def _match(help_text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel="The match", **more)


def play(
    profile: ProfileOption = None,
    camera: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE", help="A camera number or device, phone, pi, a stream URL, a video or saved readings."
        ),
    ] = None,
    no_camera: NoCameraOption = False,
    headless: Annotated[bool, typer.Option("--headless", help="Serve no page.")] = False,
    board: Annotated[bool, typer.Option(help="Keep a coloured board in the terminal.")] = True,
    export: Annotated[Path | None, typer.Option(metavar="GAME.txt", help="Write the game text on ending.")] = None,
    events: Annotated[Path | None, typer.Option(metavar="EVENTS.jsonl", help="Write events as they happen.")] = None,
    record: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Keep the readings and the video.")] = None,
    data_dir: DataDirOption = None,
    first: Annotated[str | None, _rule("first", "Who starts", "whoever the camera sees start, or else south")] = None,
    variant: Annotated[str | None, _rule("variant", "The variant")] = None,
    blocks: Annotated[str | None, _rule("blocks", "The blocks")] = None,
    chain: Annotated[str | None, _rule("chain", "How far blocks set each other off")] = None,
    crossfire: Annotated[str | None, _rule("crossfire", "Crossfire")] = None,
    own_targets: Annotated[str | None, _rule("own-targets", "Shooting your own characters")] = None,
    after_zero: Annotated[str | None, _rule("after-zero", "Who must move after a 0")] = None,
    south: Annotated[str | None, _match("South's player.", metavar="NAME")] = None,
    north: Annotated[str | None, _match("North's player.", metavar="NAME")] = None,
    computer: Annotated[
        str | None, _match(f"Play the computer: {', '.join(LEVELS)}.", metavar="LEVEL", callback=one_of(*LEVELS))
    ] = None,
    computer_side: Annotated[
        str | None, _match("The computer's side. Default: north.", metavar="SIDE", callback=one_of(*SIDES))
    ] = None,
    title: Annotated[str | None, _match("What to call the match.", metavar="TITLE")] = None,
    war: Annotated[int | None, _match("Count it as a battle of this war.", metavar="ID")] = None,
    new: Annotated[bool, _match("Start afresh, even if a match is unfinished.", "--new")] = False,
    resume: Annotated[int | None, _match("Take up this unfinished match.", metavar="ID")] = None,
    invite: Annotated[bool, _match("Get a code for another table, and play south against it.", "--invite")] = False,
    join: Annotated[str | None, _match("Play north against the table with this code.", metavar="CODE")] = None,
    settings_file: SettingsOption = None,
    assignments: SetOption = None,
    leds: LedsOption = None,
    buttons: ButtonsOption = None,
    port: PortOption = None,
    lan: LanOption = False,
    browser: BrowserOption = True,
) -> None:
    """Referee a game, or play one with no camera. An unfinished match goes on where it stopped."""
    from companion.cli.play_output import Commentary, EventsFile, export_game, result_line, tell_players
    from companion.cli.typed import take_typing
    from companion.devices.game_devices import GameDevices
    from companion.matches import MatchInfo
    from companion.table import CameraSource, Start, is_saved_readings, mode_as_left, open_table

    if new and resume is not None:
        raise BadInput("--new starts a match and --resume takes one up. Give only one of them.")
    settings = chosen_settings(settings_file, assignments, camera=camera, leds=leds, buttons=buttons)
    source, language = settings.camera.source, settings.game.language
    folder, profile_path = data_folder(data_dir), profile or default_profile()
    check_outputs([path for path in (export, events) if path], [Path(source), profile_path], folder)
    rules = _given(first=first, variant=variant, blocks=blocks, chain=chain, crossfire=crossfire)
    rules |= _given(own_targets=own_targets, after_zero=after_zero)
    who = _given(south=south, north=north, title=title, war=war)
    asked = MatchInfo(Options(**rules), **who).with_computer(_computer(computer, computer_side, who))
    board = board and sys.stderr.isatty()
    resuming: Resume = resume if resume is not None else lambda left: not new and _agrees(left, asked, rules, who)
    meeting = meeting_of_flags(invite, join, asked, rules, who, computer=computer, resume=resume)
    if meeting:  # the match that is on is left only once the other table has come
        asked, resuming, first = MatchInfo(), lambda _: True, None
    mode = asked_mode(camera, no_camera) or mode_as_left(folder, resuming, bookmarked=not headless)
    direct, replaying = mode == "direct", mode == "camera" and is_saved_readings(source)
    if no_camera and record:
        raise BadInput("--record keeps what a camera sees. With --no-camera, use --export or --events.")
    if not replaying:
        log_to_file(folder)
    untaught = not (direct or replaying or profile or profile_path.exists())
    taught = wait_for_printed_set(settings, profile_path) if untaught else None
    if not (taught or replaying):
        taught = _profile(profile_path, needed=not direct or profile is not None)
    opening = open_table(
        settings,
        None if replaying else folder,
        Start(asked, mode, first is not None, resuming, scripted=direct and headless),
        source=CameraSource(settings, taught, profile_path if profile_path.exists() else None),
        devices=GameDevices(settings, terminal=board),
        record=record,
    )
    with ExitStack() as stack:
        if not headless:
            from companion.web import check_port, serve_page

            check_port(page_port := settings.page.port if port is None else port, lan)  # before anything is written
        table = stack.enter_context(opening)
        if not direct:
            invite_phone(settings)
        table.listen(Commentary(language, prompts=direct or not headless))
        if not headless:
            stack.enter_context(serve_page(table, data_dir=folder, port=page_port, lan=lan, browser=browser))
        if events:  # last, since it empties the file
            table.listen(stack.enter_context(closing(EventsFile(events, language))))
        if os.isatty(0):
            tell_players(say(Message("direct.ready" if direct else "table.watching"), language))
        no_meeting = meet(table, meeting) if meeting else threading.Event()
        take_typing(table, tell_players, under_board=board, only_input=direct and headless)
        table.run()
    if no_meeting.is_set():
        raise BadInput("No match was begun with another table.")
    print(result_line(table.game))
    if export:
        export_game(table.game, export)


def _profile(path: Path, *, needed: bool) -> "Profile | None":
    """Play with no camera needs none, but with one it can be carried on before the camera."""
    from companion.table import playable_profile

    with suppress(*(() if needed else (BadInput,))):
        return playable_profile(path)
    return None


def _computer(level: str | None, side: str | None, who: dict[str, Any]) -> dict[str, str]:
    if side and not level:
        raise BadInput("--computer-side needs a level. Add `--computer casual`, for example.")
    side = side or "north"
    if level and side in who:
        raise BadInput(f"The computer plays {side}. Leave out --{side}, or give --computer-side the other side.")
    return {side: level} if level else {}


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _agrees(info: "MatchInfo", asked: "MatchInfo", rules: dict[str, Any], who: dict[str, Any]) -> bool:
    """Flags that ask for other rules or players mean a new match."""
    from companion.matches import folded

    same = (folded(str(getattr(info, flag))) == folded(str(value)) for flag, value in who.items())
    computer = asked.computer.items() <= info.computer.items()
    return all(same) and computer and replace(info.options, **rules) == info.options
