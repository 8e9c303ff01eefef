"""Finds the match that a table opens with, joins the table's parts, and takes them apart again."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from random import Random, SystemRandom

from companion.devices.game_devices import GameDevices
from companion.distant.journal import pair_ids
from companion.distant.link import Link
from companion.errors import BadInput
from companion.files import MEGABYTE
from companion.game.inputs import Mode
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
from companion.settings import Settings
from companion.table.bookmark import Bookmark, BookmarkKeeper, load_bookmark
from companion.table.camera_source import CameraSource
from companion.table.current_match import CurrentMatch
from companion.table.distance import Distance, open_mailbox
from companion.table.inbox import Inbox
from companion.table.log_keeper import LogKeeper
from companion.table.recording import Recording
from companion.table.saved import is_saved_readings, read_saved
from companion.table.table import Table

# Which match to go on with: a test of the one that the players left, or an id. With None, none, now or later.
Resume = Callable[[MatchInfo], bool] | int | None


@dataclass(frozen=True)
class Start:
    """Which match a table opens with, and how it is played."""

    info: MatchInfo = field(default_factory=MatchInfo)  # of a new match, if none is resumed
    mode: Mode = "camera"  # even if the match was begun in the other; `mode_as_left` gives that
    first_is_known: bool = False  # the options say who starts. Otherwise the table does, as in every later match.
    resume: Resume = lambda _: True
    scripted: bool = False  # a program gives the inputs, so as with a video only an unfinished match is resumed


@contextmanager
def open_table(
    settings: Settings,
    folder: Path | None,
    start: Start,
    *,
    source: CameraSource | None = None,
    devices: GameDevices | None = None,
    chance: Random | None = None,
    record: Path | None = None,
    new_link: Callable[..., Link] = open_mailbox,
) -> Iterator[Table]:
    """A table that is ready to run. It keeps its log in `folder`, if there is one, and a recording in `record`.

    It opens and closes the camera and the devices, which are by default the settings'. The `chance` for the die and the
    blocks is by default the system's, which no run of rolls can give away.
    """
    with ExitStack() as stack:
        source = stack.enter_context(closing(source or CameraSource(settings)))
        file = Path(source.name) if source.name and start.mode == "camera" else None
        saved = read_saved(file) if file and is_saved_readings(source.name or "") else None
        if start.mode == "camera" and not saved:
            source.wake(0, first=True)
        watched, recording = source.live or bool(source.problem), None
        if record:
            video = None if saved or watched else file
            recording = stack.enter_context(closing(Recording(record, settings.camera.fps, video)))
            source.save_copy(record / "table.profile")
        devices = stack.enter_context(devices or GameDevices(settings))
        log = LogKeeper(folder, settings.log.photo_megabytes * MEGABYTE)
        attended = not start.scripted and start.resume is not None and (start.mode == "direct" or watched)
        is_distant = bool(folder and start.resume is not None and _distant_bookmark(folder))
        writer = _left_match(log, folder, start.resume, attended) if folder else None
        log.writer = writer or log.new_writer(start.info, time.time())
        saved_state = log.state_of(log.writer)
        state = saved_state.in_mode(start.mode) if writer else replace(saved_state, mode=start.mode)
        known = state.referee.first_is_known or start.first_is_known
        log.bookmark = BookmarkKeeper(folder) if folder and (attended or is_distant) else None
        if log.bookmark and is_distant and not state.distant:  # that pair is being left, and is to be told so
            log.bookmark.keep(log.writer, state, anyway=True)
        log.follow_log()
        chance, inbox = chance or SystemRandom(), Inbox()
        link = partial(new_link, wake=inbox.wake)
        distance = stack.enter_context(closing(Distance(settings.distant.relay, folder, chance, link)))
        match = CurrentMatch(settings.game, log, source, chance, recording, distance)
        state = replace(state, referee=replace(state.referee, first_is_known=known))
        match.take_up(state, tiles_away=saved_state.tiles_away, resumed=not state.set_aside)
        table = Table(settings, match, log, source, devices, recording, saved, inbox)
        stack.callback(table.close)
        if start.resume is None:
            stack.callback(lambda: log.writer.leave(time.time()))
        yield table


def mode_as_left(folder: Path, resume: Resume = lambda _: True, *, bookmarked: bool = True) -> Mode:
    """The mode of the unfinished match that a table would resume, or else of the `bookmarked` one."""
    with suppress(BadInput):  # the table reports a log in trouble when it opens
        log = MatchLog(folder)
        if isinstance(resume, int):
            return log.match(resume).mode
        newest = next((it.id for it in log.matches(Filter(result="unfinished")) if it.state == "open"), None)
        if resume and newest and resume((match := log.match(newest)).info):
            return match.mode
    bookmark = _wanted_bookmark(folder, resume, attended=bookmarked)
    return bookmark.mode if bookmark else "camera"


def _distant_bookmark(folder: Path) -> Bookmark | None:
    return bookmark if pair_ids(folder) and (bookmark := load_bookmark(folder)) and bookmark.distant else None


def _wanted_bookmark(folder: Path, resume: Resume, *, attended: bool) -> Bookmark | None:
    """A script starts afresh, unless another table is waiting for a battle that is not in the log yet."""
    bookmark = load_bookmark(folder) if attended else _distant_bookmark(folder)
    if bookmark is None or not (attended or bookmark.match is None):
        return None
    return bookmark if callable(resume) and resume(MatchLog(folder).recognised(bookmark.info)) else None


def _left_match(log: LogKeeper, folder: Path, resume: Resume, attended: bool) -> MatchWriter | None:
    """The unfinished match to go on with. With none, players find the result or the new match that they left."""
    bookmark = _wanted_bookmark(folder, resume, attended=attended)
    if resume is not None and (writer := _unfinished(log, folder, resume)):
        log.writer = writer
        log.note_resumed(time.time())
        return writer
    with suppress(BadInput):  # its war has been deleted, or the log is in trouble, which the table reports
        if bookmark and not log.passed_over:
            if bookmark.match is not None:
                return MatchWriter.reopen_finished(folder, bookmark.match)
            writer = log.new_writer(bookmark.info, time.time(), distant=bookmark.distant)
            writer.keep_table_state(bookmark.table_state)
            return writer
    return None


def _unfinished(log: LogKeeper, folder: Path, resume: Callable[[MatchInfo], bool] | int) -> MatchWriter | None:
    def wanted(match: LoggedMatch) -> bool:
        log.passed_over = None if callable(resume) and resume(match.info) else match.summary.id
        return log.passed_over is None

    def take_up() -> MatchWriter | None:
        log.take_in_spares()
        return MatchWriter.reopen(folder, resume) if isinstance(resume, int) else MatchWriter.resume(folder, wanted)

    with suppress(*(() if isinstance(resume, int) else (LogUnavailable,))):  # a new match meets it too, and reports it
        try:
            return take_up()
        except LogDamaged:
            log.report_repair(repair_if_damaged(folder))
            return take_up()
    return None
