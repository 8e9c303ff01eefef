"""Joins the parts of a table, and takes them apart again."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random, SystemRandom

from companion.devices.cameras import Camera, is_phone
from companion.devices.game_devices import GameDevices
from companion.errors import BadInput
from companion.files import MEGABYTE
from companion.game.controller import Mode
from companion.game.direct import DirectController
from companion.matches import (
    Filter,
    LogDamaged,
    LoggedMatch,
    LogUnavailable,
    MatchInfo,
    MatchLog,
    MatchWriter,
    repair_if_damaged,
)
from companion.message import Message
from companion.settings import Settings
from companion.table.bookmark import Bookmark, BookmarkKeeper, load_bookmark
from companion.table.calls import Caller
from companion.table.camera_source import CameraSource
from companion.table.current_match import CurrentMatch
from companion.table.log_keeper import LogKeeper, gather_spares, new_writer, note_resumed, report_repair
from companion.table.loop import Loop
from companion.table.match_changes import MatchChanges
from companion.table.parts import Devices, NewController, ReadingSource
from companion.table.recording import Recording
from companion.table.saved import Begin, is_saved_readings, read_saved
from companion.table.table import Table
from companion.vision.profile import Profile

Resume = Callable[[MatchInfo], bool] | int | None


@contextmanager
def open_table(
    settings: Settings,
    data_dir: Path | None,
    profile: Profile | None = None,
    *,
    profile_path: Path | None = None,
    camera: Camera | None = None,
    source: ReadingSource | None = None,
    devices: Devices | None = None,
    mode: Mode = "camera",
    new_controller: NewController = DirectController,
    chance: Random | None = None,
    info: MatchInfo | None = None,
    first_is_known: bool = False,
    resume: Resume = lambda _: True,
    scripted: bool = False,
    patient: bool = False,
    packed_away: bool = False,
    terminal: bool = False,
    record: Path | None = None,
) -> Iterator[Table]:
    """A table that is ready to run.

    data_dir: holds the match log; with None nothing is kept.
    profile: with None the table reads nothing until it is given one. Changes to it are saved at `profile_path`.
    camera: by default the settings' source, which may also be saved readings. The table closes it.
    source: of readings, ready to look; it takes the place of the camera. The table closes it.
    devices: by default the settings' devices. The table opens and closes it.
    mode: of the first match, even if it was begun in the other. `unfinished_mode` gives the one that it was in.
    new_controller: for matches with no camera.
    chance: for the die and the blocks. By default the system's, which no run of rolls can give away.
    info: of the first match, unless one is resumed.
    first_is_known: the info says who starts that match. Otherwise the table does, as in every later one.
    resume: a test of the info that the players left, or a match's id. With None, nothing is resumed, now or later.
    scripted: a program gives the inputs. As with a video, only an unfinished match is resumed, and no bookmark.
    patient: a camera that is missing or has ended is only reported.
    packed_away: the tiles of the resumed match were taken off, so the players are guided to lay them out.
    terminal: keep a coloured board on standard error.
    record: a folder for the readings and the video.
    """
    name, game, caller = settings.camera.source, settings.game, Caller()
    by_name = mode == "camera" and not (camera or source)
    saved = read_saved(Path(name)) if by_name and is_saved_readings(name) else None
    with ExitStack() as stack:
        if source is None:
            source = CameraSource(settings, profile_path, patient=patient)
            if camera:
                source.use_camera(camera)
        stack.callback(source.close)
        if profile:
            source.use_profile(profile)
        if by_name and not saved:
            _open_camera(source, settings, patient)
        recording = None
        if record:
            video = Path(name) if by_name and not (saved or source.live or source.problem) else None
            recording = stack.enter_context(closing(Recording(record, settings.camera.fps, video)))
            source.save_profile(record / "table.profile")
        devices = stack.enter_context(devices or GameDevices(settings, terminal=terminal))
        notify = partial(caller.say, "notice")
        writer, passed_over = _resumed(data_dir, resume, notify) if data_dir else (None, None)
        attended = not scripted and resume is not None and (mode == "direct" or source.live or bool(source.problem))
        if data_dir and attended and not (writer or passed_over):
            writer = _bookmarked(data_dir, resume)
        bookmark = BookmarkKeeper(data_dir) if data_dir and attended else None
        writer = writer or new_writer(data_dir, info or MatchInfo(), time.time())
        log_keeper = LogKeeper(data_dir, writer, settings.log.photo_megabytes * MEGABYTE, notify, passed_over, bookmark)
        levels = {"south": game.help_south, "north": game.help_north}
        begin = Begin(writer.info.options, log_keeper.record, levels, game.released_move_is_final, first_is_known)
        replayed, resumed_actions = saved is not None, 0 if packed_away else len(begin.record)
        match = CurrentMatch(
            settings,
            begin,
            mode=mode,
            new_controller=new_controller,
            chance=chance or SystemRandom(),
            source=source,
            devices=devices,
            log_keeper=log_keeper,
            caller=caller,
            replayed=replayed,
            recording=recording,
            packed_away=packed_away,
        )
        changes = MatchChanges(match, source, log_keeper, caller, replayed=replayed, resumed_actions=resumed_actions)
        loop = Loop(
            match, changes, source=source, devices=devices, log_keeper=log_keeper, saved=saved, recording=recording
        )
        table = Table(match, changes, loop, source, devices)
        stack.callback(table.close)
        if resume is None:
            stack.callback(lambda: log_keeper.writer.leave(time.time()))
        yield table


def unfinished_mode(folder: Path, resume: Resume = lambda _: True, otherwise: Mode = "camera") -> Mode:
    """The mode of the match that a table would resume, if there is one."""
    with suppress(BadInput):  # the table reports a log in trouble when it opens
        log = MatchLog(folder)
        if isinstance(resume, int):
            return log.match(resume).mode
        newest = next((it.id for it in log.matches(Filter(result="unfinished")) if it.state == "open"), None)
        if resume and newest and resume((match := log.match(newest)).info):
            return match.mode
    return otherwise


def mode_as_left(folder: Path, resume: Resume = lambda _: True) -> Mode:
    """The same, also when the players left the table at a result or before a first action."""
    bookmark = _wanted_bookmark(folder, resume)
    return unfinished_mode(folder, resume, otherwise=bookmark.mode if bookmark else "camera")


def _wanted_bookmark(folder: Path, resume: Resume) -> Bookmark | None:
    bookmark = load_bookmark(folder)
    return bookmark if bookmark and callable(resume) and resume(bookmark.info) else None


def _bookmarked(folder: Path, resume: Resume) -> MatchWriter | None:
    """The finished match, or the one with no action yet, at which the players left the table."""
    with suppress(BadInput):  # its war has been deleted, or the log is in trouble, which the table reports
        if bookmark := _wanted_bookmark(folder, resume):
            if bookmark.match is not None:
                return MatchWriter.reopen_finished(folder, bookmark.match)
            writer = new_writer(folder, bookmark.info, time.time())
            writer.keep_table_state(bookmark.table_state)
            return writer
    return None


def _open_camera(source: ReadingSource, settings: Settings, patient: bool) -> None:
    name = settings.camera.source
    boxed = (settings.leds.driver, settings.buttons.driver) != ("none", "none")  # it may boot before its camera does
    try:
        # A phone can come only once the table is there to be sent to.
        source.open_camera(name, wait=patient or boxed or is_phone(name))
    except BadInput as error:
        if not patient:
            raise
        source.problem = str(error)


def _resumed(folder: Path, resume: Resume, notify: Callable[[Message], None]) -> tuple[MatchWriter | None, int | None]:
    """The match to go on with; or else the id of the open one that was not wanted, if there is one."""
    if resume is None:
        return None, None
    gather_spares(folder, notify)
    passed_over = None

    def wanted(match: LoggedMatch) -> bool:
        nonlocal passed_over
        passed_over = None if callable(resume) and resume(match.info) else match.summary.id
        return passed_over is None

    def take_up() -> MatchWriter | None:
        return MatchWriter.reopen(folder, resume) if isinstance(resume, int) else MatchWriter.resume(folder, wanted)

    writer = None
    with suppress(*(() if isinstance(resume, int) else (LogUnavailable,))):  # a new match meets it too, and reports it
        try:
            writer = take_up()
        except LogDamaged as damage:
            report_repair(damage.path, repair_if_damaged(folder), notify)
            gather_spares(folder, notify)
            writer = take_up()
    if writer:
        note_resumed(writer, time.time(), notify)
    return writer, passed_over
