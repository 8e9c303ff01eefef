"""Turns what happens at the table into entries of the match log, and says when the log is in trouble."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

import cv2

from companion.errors import BadInput
from companion.game.controller import Mode
from companion.game.events import Actions, Ask, Event, Fixed, FoulCalled, Gap, Overruled, Result, Retracted, Stood
from companion.game.inputs import Answer, Input, Pause
from companion.game.record import Refusal
from companion.game.view import Entry, How, Record, View
from companion.matches import (
    Copied,
    LogUnavailable,
    MatchInfo,
    MatchLog,
    MatchWriter,
    Objection,
    War,
    WarKind,
    is_one_player,
    take_in_spares,
)
from companion.message import Message
from companion.photos import Picture
from companion.rules import SET_UP, game_text
from companion.table.bookmark import BookmarkKeeper
from companion.words import say

# The least that a photo keeps of its longer side, in pixels, and its JPEG quality, of 100.
_TURN_PHOTO = (640, 55)  # there are many, and they need only show where the tiles lay
_FOUL_PHOTO = (1280, 80)  # one may have to settle which way a tile faced


class WarTerms(NamedTuple):
    kind: WarKind
    target: int


class LogKeeper:
    """With no folder it keeps the match in memory only."""

    def __init__(
        self,
        folder: Path | None,
        writer: MatchWriter,
        photo_cap: int,
        notify: Callable[[Message], None],
        passed_over: int | None = None,
        bookmark: BookmarkKeeper | None = None,
    ) -> None:
        self.writer = writer
        self.war: War | None = None
        self.foul_photo: bytes | None = None
        self._folder, self._photo_cap, self._notify = folder, photo_cap, notify
        self._passed_over, self._bookmark = passed_over, bookmark
        self._turn: str | None = None
        self._told: str | None = None
        self.follow_log()

    @property
    def record(self) -> Record:
        """As a controller takes it up."""
        return tuple(Entry(it.action, cast(How, it.how.replace("imported", "entered"))) for it in self.writer.record)

    def start(self, at: float) -> bool:
        """Leave the open match that was passed over, if any. Not sooner, since a start can still fail."""
        match, self._passed_over = self._passed_over, None
        if match and self._folder:
            with suppress(BadInput), closing(MatchWriter.reopen(self._folder, match)) as writer:
                writer.leave(at)
                self._notify(Message("table.left", {"match": match}))
        return match is not None

    def next_info(self) -> MatchInfo:
        """The same players and rules, and the same war until it is over."""
        self.follow_log()
        info, war = self.writer.info, self.war
        goes_on = war and not war.over and war.is_between(info.south, info.north)
        north = "" if is_one_player(info.south, info.north) else info.north  # as an imported match may have
        return replace(info, north=north, title="", notes={}, war=info.war if goes_on else None)

    def in_new_war(self, info: MatchInfo, terms: WarTerms) -> MatchInfo:
        """Start a war between the info's players."""
        south, north = info.south, info.north
        if not (south.strip() and north.strip()) or south.casefold() == north.casefold():
            raise Refusal(Message("page.war-names"))
        war = MatchLog(self._folder).start_war((south, north), *terms).id if self._folder else None
        return replace(info, war=war)

    def begin(self, info: MatchInfo, at: float) -> None:
        writer = new_writer(self._folder, info, at)
        writer.keep_table_state({**self.writer.table_state, "memory": None})
        if self._bookmark:  # before the old match is left, so that a restart finds one or the other
            self._bookmark.keep(writer)
        self._change_to(writer, at)

    def resume(self, match: int, at: float) -> None:
        if self._folder is None:
            raise Objection("log.not-resumable", match=match)
        self._change_to(MatchWriter.reopen(self._folder, match), at)
        note_resumed(self.writer, at, self._notify)
        self.save()

    def follow_log(self) -> None:
        """Take the names and the war's standings as the log has them now."""
        if self._folder:
            self.writer.check()
            self.save()
            self._count_war()

    def note_mode(self, at: float, mode: Mode) -> None:
        if mode != self.writer.mode:
            self.writer.note(at, "mode", mode=mode)
            self.save()

    def heard(self, at: float, told: Input, before: View) -> None:
        """An input that the referee took. The others show in the record itself, or as an `Overruled` event."""
        match told:
            case Answer(choice, _) if before.question:
                self.writer.note(at, "answer", before.question.choices[choice])
            case Pause(paused):
                self.writer.note(at, "pause" if paused else "continue")

    def write(self, at: float, events: Sequence[Event], view: View, picture: Picture | None) -> None:
        """When this returns the events are on the disk, or the players have been told why not."""
        writer, was_finished = self.writer, self.writer.finished
        for event in events:
            match event:
                case Actions(_, undo, entries, position):
                    writer.played(at, undo, [(entry.action, entry.how) for entry in entries], position)
                case FoulCalled(_, foul):
                    self.foul_photo = _jpeg(picture, *_FOUL_PHOTO)
                    photo = self._keep(at, self.foul_photo)
                    writer.note(at, "foul", foul.message, side=foul.side, squares=list(foul.squares), photo=photo)
                case Overruled(_, message):
                    writer.note(at, "correction", message, what=say(message))
                case Gap():
                    writer.note(at, "gap", event.message)
                case Fixed():
                    self.foul_photo = None
                    writer.note(at, "fixed")
                case Stood() | Retracted():
                    self.foul_photo = None
                    writer.note(at, "stood" if isinstance(event, Stood) else "retracted", event.message)
                case Ask(_, question):
                    writer.note(at, "question", question.message)
                case Result(_, result, score):
                    writer.note(at, "result", result=result, score=dict(score))
        played = any(isinstance(event, Actions) for event in events)
        if played and view.turn != self._turn and view.position.step not in SET_UP:
            self._turn = view.turn
            if self._folder and self._photo_cap and (photo := self._keep(at, _jpeg(picture, *_TURN_PHOTO))):
                writer.note(at, "photo", photo=photo)
        self.save()
        if played and (writer.finished or was_finished):
            self._count_war()

    def save(self) -> None:
        if self._folder:
            self.writer.save()
            self._report()
            if self._bookmark:
                self._bookmark.keep(self.writer)

    def close(self) -> None:
        if not self._folder:
            return
        self.writer.close()
        self._report()
        if self.writer.problem and self.writer.record:
            if spare := self.writer.spare.path:
                self._notify(Message("table.spare-copy", {"file": str(spare)}))
            else:
                self._notify(Message("table.unsaved", {"text": game_text(self.writer.game)}))

    def _change_to(self, writer: MatchWriter, at: float) -> None:
        self.writer.leave(at)
        self.close()
        if self.writer.id and not self.writer.finished:
            self._notify(Message("table.left", {"match": self.writer.id}))
        self.writer, self.foul_photo = writer, None
        self.follow_log()

    def _keep(self, at: float, jpeg: bytes | None) -> str | None:
        return self.writer.keep_photo(at, jpeg, self._photo_cap) if jpeg and self._folder else None

    def _report(self) -> None:
        writer = self.writer
        if writer.repaired:
            report_repair(*writer.repaired, self._notify)
            writer.repaired = None
        if writer.problem and not self._told:
            self._notify(Message("table.log-failed", {"problem": writer.problem}))
        elif self._told and not writer.problem and self._folder:
            self._notify(Message("table.log-back"))
            gather_spares(self._folder, self._notify)
        self._told = writer.problem

    def _count_war(self) -> None:
        self.war, war = None, self.writer.info.war
        if self._folder and war is not None:
            with suppress(BadInput):  # the war was deleted, or the log's trouble has been told already
                self.war = MatchLog(self._folder).war(war)


def note_resumed(writer: MatchWriter, at: float, notify: Callable[[Message], None]) -> None:
    writer.note(at, "resumed")
    notify(Message("table.resumed", {"match": writer.id or 0, "actions": len(writer.record)}))


def report_repair(damaged: Path, copied: Copied | None, notify: Callable[[Message], None]) -> None:
    notify(Message("table.log-repaired", {"file": str(damaged)}))
    if copied and not copied.complete:
        notify(Message("log.losses", {"lost": copied.lost, "partial": copied.partial}))


def gather_spares(folder: Path, notify: Callable[[Message], None]) -> None:
    with suppress(LogUnavailable):  # they stay where they are until the log works
        for match in take_in_spares(folder):
            notify(Message("log.spare-taken", {"match": match}))


def new_writer(folder: Path | None, info: MatchInfo, at: float) -> MatchWriter:
    """A war's battle with no names given takes the war's."""
    if folder and info.war is not None:
        south, north = MatchLog(folder).war(info.war).sides(info.south, info.north)
        info = replace(info, south=south, north=north)
    return MatchWriter(folder or Path(), info, at)


def _jpeg(picture: Picture | None, pixels: int, quality: int) -> bytes | None:
    if picture is None:
        return None
    shrink = 1 / max(max(picture.shape[:2]) // pixels, 1)  # by a whole number, which is far quicker
    small = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
