"""Turns what happens at the table into entries of the match log, and says when the log is in trouble."""

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

import cv2

from companion.errors import BadInput, NewerFormat
from companion.game import events
from companion.game.inputs import Answer, Entry, How, Input, NewMatch, Pause, Record, Retry, WarTerms
from companion.game.record import Refusal, position_after
from companion.game.seats import Seat
from companion.game.view import View
from companion.matches import (
    LoggedAction,
    LogRefusal,
    LogUnavailable,
    MatchInfo,
    MatchLog,
    MatchWriter,
    MergeReport,
    NotInLog,
    War,
    check_war,
    is_one_player,
    safeguard,
    take_in_spares,
)
from companion.message import Message
from companion.photos import Picture
from companion.rules import SET_UP, game_text
from companion.table.bookmark import BookmarkKeeper
from companion.table.practice import practice_of
from companion.table.starting import seated
from companion.table.state import DistantBattle, TableState, load_state, save_state
from companion.words import say

# The least that a photo keeps of its longer side, in pixels, and its JPEG quality, of 100.
_TURN_PHOTO = (640, 55)  # there are many, and they need only show where the tiles lay
_FOUL_PHOTO = (1280, 80)  # one may have to settle which way a tile faced


class LogKeeper:
    """Keeps the match that is on in the log, or with no folder in memory only."""

    writer: MatchWriter

    def __init__(self, folder: Path | None, photo_cap: int) -> None:
        self.war: War | None = None
        self.foul_photo: bytes | None = None
        self.notices: list[events.Notice] = []  # for the players, until they are taken and given their time
        self.passed_over: int | None = None  # an open match that was not wanted at the start
        self.bookmark: BookmarkKeeper | None = None
        self.is_shared = False  # with another table, so it keeps only the play that both have agreed
        self._folder, self._photo_cap = folder, photo_cap
        self._turn: str | None = None  # whose turn was last photographed
        self._problem: str | None = None  # as the players were last told
        self._standings_changed = False
        self._state: TableState | None = None  # as last saved
        self._copier = ThreadPoolExecutor(1, "log copies")  # a large log takes seconds, and the next match is waiting
        self._copies: list[Future[MergeReport | None]] = []

    @property
    def record(self) -> Record:
        """The log's record, as a controller takes it up."""
        return _playable(self.writer.record)

    def notify(self, code: str, **values: str | int) -> None:
        self.notices.append(events.Notice(0, Message(code, values)))

    def leave_passed_over(self, at: float) -> None:
        """Mark the match that was passed over as left. This waits until the table runs, since a start can fail."""
        match, self.passed_over = self.passed_over, None
        if match and self._folder:
            with suppress(BadInput), closing(MatchWriter.reopen(self._folder, match)) as writer:
                writer.leave(at)
                self._say_left(match)

    def completed(self, asked: NewMatch, seat: Seat) -> NewMatch:
        """The request with its players, rules and war filled in. Raises if no such match could be logged."""
        self.follow_log()
        info, war, terms = self.writer.info, self.war, asked.war
        rematch, asked = not asked.names, seated(asked, seat, info)
        names, levels = asked.names or {}, asked.computer or {}
        new = MatchInfo(asked.options or info.options, names["south"], names["north"]).with_computer(levels)
        names = (new := self.recognised(new)).names
        if terms is None and rematch and war and not war.over and war.is_between(*names.values()):
            terms = war.id
        if isinstance(terms, WarTerms):
            if not all(map(str.strip, names.values())) or is_one_player(*names.values()):
                raise Refusal(Message("page.war-names"))
            check_war((names["south"], names["north"]), *terms)
        new = self.new_writer(replace(new, war=None if isinstance(terms, WarTerms) else terms), time.time()).info
        return replace(asked, names=new.names, options=new.options, war=terms, computer=new.computer)

    def new_writer(
        self, info: MatchInfo, at: float, terms: WarTerms | None = None, distant: DistantBattle | None = None
    ) -> MatchWriter:
        """The writer of a new match, in a new war if there are `terms`. A battle with no names takes its war's."""
        info = self.recognised(info)
        if self._folder and terms:
            info = replace(info, war=MatchLog(self._folder).start_war((info.south, info.north), *terms).id)
        elif self._folder and info.war is not None:
            south, north = MatchLog(self._folder).war(info.war).sides(info.south, info.north)
            info = self.recognised(replace(info, south=south, north=north))
        return MatchWriter(self._folder or Path(), info, at, uid=distant and distant.uid)

    def practice_writer(self, asked: Retry, language: str, at: float) -> MatchWriter:
        """The writer of a practice match, with the actions that it copies."""
        if self._folder is None:
            raise NotInLog("This table keeps no match log, so it has no match to try again.")
        original = MatchLog(self._folder).match(asked.match)
        writer = self.new_writer(practice_of(original, asked, language), at)
        if copied := _playable(original.record[: asked.step]):
            writer.played(at, 0, [it[:2] for it in copied], position_after(writer.info.options, copied))
        return writer

    def begin(self, writer: MatchWriter, state: TableState, at: float) -> None:
        """Leave this match for a new one. It is bookmarked first, so that a restart finds one or the other."""
        self._keep_state(writer, state, at)
        writer.save()  # any copied actions, which a bookmark cannot hold
        if state.distant and self._folder:  # even for a script, since the other table is waiting
            self.bookmark = self.bookmark or BookmarkKeeper(self._folder)
        if self.bookmark:
            self.bookmark.keep(writer, state)
        self._change_to(writer, at)

    def resume(self, match: int, at: float) -> TableState:
        """Leave this match for an unfinished one, and give the state in which that was left."""
        if self._folder is None:
            raise LogRefusal("log.not-resumable", match=match)
        state = self.state_of(writer := MatchWriter.reopen(self._folder, match))
        self._change_to(writer, at)
        self.note_resumed(at)
        return state

    def state_of(self, writer: MatchWriter) -> TableState:
        """The state in which a match was left. If a later release saved it, the match is let go and refused."""
        try:
            return load_state(writer)
        except NewerFormat:
            writer.close()
            raise

    def note_resumed(self, at: float) -> None:
        self.writer.note(at, "resumed")
        self.notify("table.resumed", match=self.writer.id or 0, actions=len(self.writer.record))

    def follow_log(self) -> None:
        """Take the names and the war's standings as the log has them now."""
        if self._folder:
            self.writer.check()
            self._count_war()

    def check_kept(self) -> None:
        """Raise Refusal if the match has been deleted since its result, here or by another program."""
        if self.writer.finished:
            self.follow_log()
            if self.writer.deleted:
                raise Refusal(Message("log.deleted", {"match": self.writer.id or 0}))

    def heard(self, told: Input, before: View, at: float) -> None:
        """Log an input that was carried out, if it shows neither in the record nor as an event."""
        match told:
            case Answer(choice, _) if before.question:
                self.writer.note(at, "answer", before.question.choices[choice])
            case Pause(paused):
                self.writer.note(at, "pause" if paused else "continue")

    def write(self, happened: Sequence[events.Event], view: View, picture: Picture | None, at: float) -> None:
        """Add the events' entries, which reach the disk with the next `save`."""
        writer = self.writer
        for event in happened:
            match event:
                case events.Actions() if self.is_shared:
                    pass
                case events.Actions(_, undo, entries, position) | events.Agreed(_, undo, entries, position):
                    self._standings_changed |= writer.finished or bool(position.result)
                    writer.played(at, undo, [(entry.action, entry.how) for entry in entries], position)
                case events.FoulCalled(_, foul):
                    self.foul_photo = _jpeg(picture, *_FOUL_PHOTO)
                    photo = self._keep_photo(self.foul_photo, at)
                    writer.note(at, "foul", foul.message, side=foul.side, squares=list(foul.squares), photo=photo)
                case events.Overruled(_, message):
                    writer.note(at, "correction", message, what=say(message))
                case events.Gap(_, message):
                    writer.note(at, "gap", message)
                case events.Fixed() | events.Stood() | events.Retracted():
                    self.foul_photo = None
                    writer.note(at, event.kind, None if isinstance(event, events.Fixed) else event.message)
                case events.Ask(_, question):
                    writer.note(at, "question", question.message)
                case events.Hinted(side=side):
                    writer.note(at, "hint", Message("coach.given", {"side": side}), side=side)
                case events.Result(_, result, score):
                    writer.note(at, "result", result=result, score=dict(score))
        played = any(isinstance(event, events.Actions) for event in happened)
        if played and view.turn != self._turn and view.position.step not in SET_UP:
            self._turn = view.turn
            if self._folder and self._photo_cap and (photo := self._keep_photo(_jpeg(picture, *_TURN_PHOTO), at)):
                writer.note(at, "photo", photo=photo)

    def save(self, state: TableState, at: float) -> None:
        """Put the entries and the state on the disk, or add a notice of why not."""
        if state != self._state:
            self._keep_state(self.writer, state, at)
        if self._folder:
            self.writer.save()
            self._report()
            if self.bookmark:
                self.bookmark.keep(self.writer, state)
            if self._standings_changed:
                self._count_war()

    def close(self) -> None:
        """Let the match go, and wait until the log has been copied."""
        self._let_go()
        self._copier.shutdown()
        self._report()

    def _let_go(self) -> None:
        if not self._folder:
            return
        self.writer.close()
        self._report()
        if not self.writer.problem:
            self._copies.append(self._copier.submit(safeguard, self._folder))
        if self.writer.problem and self.writer.record:
            if spare := self.writer.spare.path:
                self.notify("table.spare-copy", file=str(spare))
            else:
                self.notify("table.unsaved", text=game_text(self.writer.game))

    def report_repair(self, repair: MergeReport | None) -> None:
        if repair:
            self.notify("table.log-repaired", file=str(self._folder))
        if repair and not repair.complete:
            self.notify("log.losses", lost=repair.lost)

    def take_in_spares(self) -> None:
        with suppress(LogUnavailable):  # they stay where they are until the log works
            for match in take_in_spares(self._folder) if self._folder else ():
                self.notify("log.spare-taken", match=match)

    def recognised(self, info: MatchInfo) -> MatchInfo:
        return MatchLog(self._folder).recognised(info) if self._folder else info

    def _say_left(self, match: int) -> None:
        self.notices.append(events.MatchLeft(0, Message("table.left", {"match": match}), match))

    def _keep_state(self, writer: MatchWriter, state: TableState, at: float) -> None:
        """Give the writer the state. A change of mode is an entry too, as part of the match's history."""
        self._state = state
        save_state(state, writer)
        if state.mode != writer.mode:
            writer.note(at, "mode", mode=state.mode)

    def _change_to(self, writer: MatchWriter, at: float) -> None:
        self.writer.leave(at)
        self._let_go()
        if self.writer.id and not self.writer.finished:
            self._say_left(self.writer.id)
        self.writer, self.foul_photo, self._state = writer, None, None
        self.follow_log()

    def _keep_photo(self, jpeg: bytes | None, at: float) -> str | None:
        return self.writer.keep_photo(at, jpeg, self._photo_cap) if jpeg and self._folder else None

    def _report(self) -> None:
        writer = self.writer
        self.report_repair(writer.repaired)
        writer.repaired = None
        while self._copies and self._copies[0].done():
            with suppress(BadInput):  # the writer meets the same trouble
                self.report_repair(self._copies.pop(0).result())
        if writer.problem and not self._problem:
            self.notify("table.log-failed", problem=writer.problem)
        elif self._problem and not writer.problem:
            self.notify("table.log-back")
            self.take_in_spares()
        self._problem = writer.problem

    def _count_war(self) -> None:
        self.war, war, self._standings_changed = None, self.writer.info.war, False
        if self._folder and war is not None:
            with suppress(BadInput):  # the war was deleted, or the log's trouble has been told already
                self.war = MatchLog(self._folder).war(war)


def _playable(record: Sequence[LoggedAction]) -> Record:
    return tuple(Entry(it.action, cast(How, it.how.replace("imported", "entered"))) for it in record)


def _jpeg(picture: Picture | None, pixels: int, quality: int) -> bytes | None:
    if picture is None:
        return None
    shrink = 1 / max(max(picture.shape[:2]) // pixels, 1)  # by a whole number, which is far quicker
    small = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
