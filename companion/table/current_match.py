"""The table's state machine: which match is on, in which mode, and in which phase. Only the loop's thread uses it.

A reading goes to whatever has the board in this phase: the match, the guide that lays it out, or a lesson. An input
goes by way of the seats. Every event passes through `note`, which logs and narrates it, and `settle` saves the log
before anyone sees the outcome.
"""

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from companion.game import inputs
from companion.game.direct import DirectController
from companion.game.events import Actions, Ask, Event, FoulCalled, Instruction, Notice, Offered, Paired, Refused
from companion.game.inputs import Help, Input, Mode, NewMatch
from companion.game.lessons import LESSONS
from companion.game.match import Match
from companion.game.narrator import Narrator
from companion.game.record import Refusal, position_after
from companion.game.seats import BOTH, Seat, swapped
from companion.game.view import Overlay, View
from companion.matches import MatchInfo, MatchWriter
from companion.message import Message
from companion.players.guide import Guide
from companion.players.seats import Seats, seat_players
from companion.reading import Reading
from companion.referee import Referee, RefereeMemory
from companion.rules import SET_UP, Game, Position
from companion.rules.pieces import swap_armies
from companion.settings.model import GameSettings
from companion.table.camera_source import CameraSource
from companion.table.distance import Distance
from companion.table.lesson import TableLesson
from companion.table.log_keeper import LogKeeper
from companion.table.misreads import teach_profile
from companion.table.next_match import MatchWatcher
from companion.table.recording import Recording
from companion.table.saved import Begin, Item
from companion.table.starting import first_state
from companion.table.state import TRANSITIONS, Phase, TableState, Trigger, save_state

Keep = Callable[[float, Item], None]

_MOVING_ON = Actions | FoulCalled | Ask | Offered  # after one of these, an input that saw less is stale
_NOT_NOW = {Phase.LAYING_OUT: Message("mode.lay-out-first"), Phase.LESSON: Message("lesson.under-way")}
_NOT_NOW |= {Phase.MEETING: Message("distant.meeting-first")}


class CurrentMatch:
    """The match that is on. Call `take_up` first. A `recording` keeps all that a match before the camera is given."""

    state: TableState

    def __init__(
        self,
        settings: GameSettings,
        log: LogKeeper,
        source: CameraSource,
        chance: Random,
        recording: Recording | None,
        distance: Distance,
    ) -> None:
        self.narrator, self.distance = Narrator(), distance
        self.t = 0.0  # seconds; the loop moves it on
        self.revision = secrets.randbits(40)  # it starts at random, so that a page from before a restart is stale
        self.reading: Reading | None = None
        self.lesson: TableLesson | None = None
        self._settings, self._log, self._source, self._chance = settings, log, source, chance
        self._usual_help: dict[str, Help] = {"south": settings.help_south, "north": settings.help_north}
        self._keep: Keep = recording.keep if recording else lambda *_: None
        self._epoch, self._replaying = time.time(), False
        self._previous: Game | None = None  # the match before this one
        self._news: list[Event] = []  # since the last `settle`

    @property
    def warns(self) -> bool:
        return self._settings.warn if self.state.warns is None else self.state.warns

    @property
    def shown(self) -> tuple[View, tuple[Overlay, ...]]:
        """The match's view, and what is drawn over it."""
        return self._match.view, (self.distance.meeting or self._seats).overlays

    @property
    def game(self) -> Game:
        """This match, or the one before until this has an action."""
        view = self._match.view
        return self._previous if self._previous and not view.record else view.game(self._log.writer.info.all_notes)

    def now(self) -> float:
        """The time for the log. A video's clock runs faster than the wall's, and a Pi's can be set at any moment."""
        return time.time() if self._source.live or self.state.mode == "direct" else self._epoch + self.t

    def take_up(self, state: TableState, tiles_away: bool, resumed: bool = False, begin: Begin | None = None) -> None:
        """Give the log's match to a new controller and players. If it was `resumed`, the table may show another."""
        game, computers = self._log.writer.game, self._log.writer.info.computer
        notices, post = self.distance.take_up(state.distant, self.t), self.distance.post
        # Whatever lies on the board would be taken for a distant match's first action, so that begins with it bare.
        has_work = has_tiles_to_lay(game.final()) or bool(post and not game.actions)
        lay_out = tiles_away and state.mode == "camera" and has_work
        seed = state.seed or (self._chance.getrandbits(32) if computers else 0)
        self.state, self.lesson = replace(state, seed=seed, set_aside=state.set_aside and lay_out), None
        memory = replace(state.referee, paused=state.referee.paused and (state.set_aside or not lay_out), remit=None)
        self._log.is_shared = post is not None
        self._begin = begin or Begin(
            game.options,
            self._log.record,
            self._usual_help | dict(state.help),
            released_move_is_final=self._settings.released_move_is_final and not computers,  # so a slip can be mended
            first_is_known=bool(computers or post),
            memory=replace(memory, remit=self.distance.remit, confirmed=len(game.actions)) if post else memory,
            match=state.match,
        )
        self._controller, self._match = self._new_match(self._keep)
        self._narrated, self._watcher = self._match.view, MatchWatcher(len(game.actions) if resumed else 0)
        self._seat_players()
        self._source.follow_new_match()
        self._go(Trigger.TILES_AWAY if lay_out else Trigger.TAKEN_UP)
        self.note(notices)
        if lay_out:
            self._guide.lay_out(self._match.view.position, None, self.t)
            self.note([Notice(self.t, _advice_for_laying_out(self._match.view.position, is_distant=bool(post)))])
        elif state.mode == "camera":
            self._keep(self.t, self._begin)
        if self.reading:  # a new controller must be shown the table, which may not change for a long time
            self.see(replace(self.reading, t=self.t))

    def see(self, reading: Reading) -> None:
        self.reading, view, laying_out = reading, self._match.view, self.state.phase is Phase.LAYING_OUT
        if self.lesson:
            self._give_lesson(self.lesson, reading)
        elif self.distance.meeting:
            pass
        elif (shows := self._watcher.see(view, reading, laying_out=laying_out)) == "another" and self._may_move_on():
            self._carry_out(NewMatch() if self.distance.post else self._completed(NewMatch()))
        elif shows != "this" and not (laying_out or view.position.result):
            self._take_up_again(tiles_away=True, resumed=not self.distance.post)
        elif not laying_out:
            self.note(self._match.see(reading))
            if warning := self._source.learn(self._match.view, reading):
                self.note([Notice(self.t, warning)])
        else:
            self.note(self._guide.lay_out(view.position, reading, self.t))
            if self._guide.overlay is None:
                self._laid_out()

    def tick(self, *, final: bool = False) -> None:
        """Let time pass. If it is `final`, no more will be seen."""
        if self.lesson:
            self._give_lesson(self.lesson, None)
        elif self.state.phase not in _NOT_NOW:
            self.note(self._match.finish(self.t) if final else self._match.tick(self.t))
            if self._watcher.is_cleared(self._match.view, self.reading, self.t) and not (final or self.distance.post):
                self._start(self._completed(NewMatch()))

    def tell(self, told: Input, seat: Seat) -> Message | None:
        """Take an input from a seat. If it is refused nothing changes, and this gives the reason."""
        private = False  # such as a hint, which must not make the other seat's input stale
        try:
            told = self._completed(told, seat) if isinstance(told, NewMatch) and not self.distance.post else told
            if self.state.phase not in _NOT_NOW:
                private = self._seats.tell(told, seat, self.t)
            elif seat == BOTH:
                self._carry_out(told)
            else:
                raise Refusal(_NOT_NOW[self.state.phase])
        except Refusal as refusal:
            self.note([Refused(self.t, refusal.message, to=(seat,))])
            return refusal.message
        self.revision += not private
        return None

    def set_aside(self) -> None:
        """Note that the tiles are about to be taken off, so that they are laid out again even after a restart."""
        self.state = replace(self.state, set_aside=has_tiles_to_lay(self._match.view.position))

    def replay(self, item: Item) -> None:
        """Give the match a line of saved readings, as it was given then."""
        self._replaying = True
        if isinstance(item, Begin):
            self._previous, self.reading = self.game, None
            self._log.begin(self._log.new_writer(MatchInfo(item.options), self.now()), TableState(), self.now())
            if item.record:
                position = position_after(item.options, item.record)
                self._log.write([Actions(self.t, 0, item.record, position)], self._match.view, None, self.now())
            self.close()
            self.take_up(TableState(), tiles_away=False, begin=item)
        elif isinstance(item, Input):
            with suppress(Refusal):
                self.note(self._match.tell(item, self.t))
        else:
            self.reading = item or self.reading
            self.note(self._match.see(item) if item else self._match.tick(self.t))

    def note(self, events: Sequence[Event], *, logged: bool = True) -> None:
        """Log and narrate what has just happened."""
        if events:
            self.narrator.narrate(events, self._narrated)
            self._log.write(events if logged else (), self._match.view, self._source.picture, self.now())
            self.revision += any(isinstance(event, _MOVING_ON) for event in events)
            self._news += events
            self.distance.hear(events)
            if self.state.distant and not self.distance.post and any(isinstance(it, Actions) for it in events):
                self.state = replace(self.state, distant=None)  # it has gone on without the other table
        self._narrated = self._match.view

    def settle(self) -> list[Event]:
        """Let the players act, save the log, and give the events since the last call."""
        if (info := self._log.writer.info).names != self._seats.names:  # they were edited in the log
            if info.computer != self._levels:
                self._take_up_again(tiles_away=self.state.tiles_away)
            self._seats.names = info.names
            self._match.set_offer(None)  # it may name the players
        self._follow_other_table()
        if self.state.phase not in _NOT_NOW:
            self._seats.follow(self.t)
        self.note(self.distance.send(self.t))
        self._go(Trigger.RESULT if self._match.view.position.result else Trigger.NO_RESULT)
        self.state = self._remembered()
        self._log.save(self.state, self.now())
        return self.news()

    def news(self) -> list[Event]:
        """The events since the last call, with any notices from the log."""
        notices, self._log.notices = self._log.notices, []
        self.note([replace(notice, t=self.t) for notice in notices])
        news, self._news = self._news, []
        return news

    def close(self) -> None:
        """Stop the players, since the match is being left."""
        self._seats.stop()

    def _may_move_on(self) -> bool:
        """Other tiles end a distant match only after its result, and when nobody is there to want a rematch."""
        post, has_tiles = self.distance.post, bool(self.reading and self.reading.tiles)
        return post is None or (bool(post.agreement.position.result) and has_tiles and not post.is_there)

    def _follow_other_table(self) -> None:
        self.note(self.distance.receive(self.t))
        self.note(self.distance.send(self.t))  # a rematch must be in the journal before it is bookmarked
        if self.state.phase is Phase.LAYING_OUT and (post := self.distance.post) and post.agreement.position.result:
            self._go(Trigger.LAID_OUT)
            self._keep(self.t, self._begin)
        if begun := self.distance.next_battle(self.state, self._log.writer.info, self._log.recognised):
            info, battle, crossed, greeting = begun
            help = self._match.view.help
            help = help if crossed == self.state.crossed else swapped(help)
            state = replace(self.state.afresh(self.state.mode, help, crossed=crossed), distant=battle)
            if self.state.distant and self.state.distant.pair == battle.pair:  # the pair cannot go back to this one
                save_state(replace(self.state, distant=None), self._log.writer)
            self._change_to(self._log.new_writer(info, self.now(), distant=battle), state)
            self.note([Paired(self.t, greeting)])
        elif self.distance.meeting and self.distance.meeting.failed:
            self._take_up_again(tiles_away=True)

    def _go(self, trigger: Trigger) -> None:
        if (phase := TRANSITIONS[self.state.phase].get(trigger)) is not None:
            self.state, self.revision = replace(self.state, phase=phase), self.revision + 1

    def _remembered(self) -> TableState:
        """The state, with all that the match and its controller now remember."""
        help = dict(self._match.view.help.items() - self._usual_help.items())
        state = replace(self.state, match=self._match.memory, help=help)
        if isinstance(self._controller, Referee):
            return replace(state, referee=self._controller.memory)
        return replace(state, referee=RefereeMemory(), faces=self._controller.faces)

    def _new_match(self, keep: Keep) -> tuple[Referee | DirectController, Match]:
        it = self._begin
        if self.state.mode == "direct":
            chance = None if self.distance.post else self._chance
            direct = DirectController(it.options, chance, it.record, it.help, self.state.faces)
            return direct, Match(direct, self._chance, it.match)
        referee = Referee(it.options, it.record, it.help, it.released_move_is_final, it.first_is_known, it.memory)
        return referee, Match(referee, self._chance, it.match, keep)

    def _seat_players(self) -> None:
        info = self._log.writer.info
        self._levels, self._guide = info.computer, Guide()
        distant = (post, self._log.writer.changes) if (post := self.distance.post) else None
        players = seat_players(
            self._match, self._guide, self._levels, self._settings, self.state.seed, lambda: self.warns, distant
        )
        self._seats = Seats(self._match, self._guide, players, info.names, self._carry_out, self.note, info.copied or 0)

    def _take_up_again(self, *, tiles_away: bool, resumed: bool = False, state: TableState | None = None) -> None:
        self.close()
        self.take_up(state or self._remembered(), tiles_away=tiles_away, resumed=resumed)

    def _carry_out(self, told: Input) -> None:
        """Do what its sender may ask for, or raise Refusal before anything has changed."""
        state, position = self.state, self._match.view.position
        match told:
            case NewMatch() | inputs.Leave() if (far := self.distance.far_seat) and not self.distance.meeting:
                asked, names = told if isinstance(told, NewMatch) else NewMatch(), self._seats.names
                self._start(self._completed(replace(asked, names=asked.names or {**names, far.side: ""})))
            case NewMatch():
                self._start(self._completed(told) if self.distance.post else told)
            case inputs.Invite() | inputs.Join():
                self.distance.meet(told)
                self.lesson = None
                self._go(Trigger.MEETING_BEGUN)
                if self.distance.post and not position.result:
                    self.note([Notice(self.t, Message("distant.still-on"))])
            case _ if self.distance.meeting and not isinstance(told, inputs.Retry | inputs.Resume):
                self.distance.meeting.tell(told, self.t)
            case inputs.Leave():
                raise Refusal(Message("distant.nobody-to-leave"))
            case inputs.Retry():
                fresh = state.afresh(self._checked("direct"), self._match.view.help)
                self._change_to(self._log.practice_writer(told, self._settings.language, self.now()), fresh)
            case inputs.Resume(match) if match != self._log.writer.id:
                saved, self._previous = self._log.resume(match, self.now()).in_mode(state.mode), None
                saved = replace(saved, help={**state.help, **saved.help}, warns=state.warns, misreads=state.misreads)
                self.narrator.forget()
                self._take_up_again(tiles_away=True, state=saved)
            case inputs.ChangeMode(mode) if mode != state.mode:
                self._use_mode(self._checked(mode))
                self.note([Notice(self.t, Message(f"mode.{mode}"))])
                self._take_up_again(tiles_away=True, state=self._remembered().in_mode(mode))
            case inputs.LayOut() if state.mode == "direct" or self._replaying or not has_tiles_to_lay(position):
                raise Refusal(Message("mode.nothing-to-lay-out" if state.mode == "camera" else "direct.needs-camera"))
            case inputs.LayOut():
                self._take_up_again(tiles_away=True)
            case inputs.SetLesson(str(name)):
                if state.mode == "direct" or self._source.profile is None:
                    raise Refusal(Message("lesson.needs-table"))
                cleared = None if has_tiles_to_lay(position) else position.options
                self.lesson = TableLesson(LESSONS[name], cleared, self.t)
                self._go(Trigger.LESSON_BEGUN)
                self._give_lesson(self.lesson, self.reading)
            case inputs.SetWarning(on):
                self.state = replace(state, warns=on)
            case _ if self.lesson:
                self._give_lesson(self.lesson, told)
            case inputs.Resume() | inputs.ChangeMode() | inputs.SetLesson():
                pass  # it is so already
            case inputs.UndoMisread():
                if not state.misreads:
                    raise Refusal(Message("page.no-correction"))
                self._play(inputs.Misread(state.misreads[-1].square, None))
            case _:
                self._play(told)

    def _play(self, told: Input) -> None:
        if self.state.phase is Phase.LAYING_OUT:
            if not isinstance(told, inputs.Accept | inputs.Misread):  # these say that it is laid out well enough
                raise Refusal(_NOT_NOW[Phase.LAYING_OUT])
            if self.distance.post and isinstance(told, inputs.Accept):
                raise Refusal(Message("distant.record-stands"))
            _, rehearsal = self._new_match(lambda *_: None)  # so that a refusal leaves the guide at work
            if self.reading:
                rehearsal.see(replace(self.reading, t=self.t))
            rehearsal.tell(told, self.t)
            self._laid_out()
        if not isinstance(told, inputs.SetHelp | inputs.Pause):
            self._log.check_kept()
        before = self._match.view
        events = self._match.tell(told, self.t)
        self._log.heard(told, before, self.now())
        self.note(events)
        if isinstance(told, inputs.Misread):
            tile = swap_armies(told.tile) if told.tile and before.swapped else told.tile
            self.state, problem = teach_profile(self._source, self.state, told.square, tile)
            self.note([Notice(self.t, Message("table.not-taught", {"problem": problem}))] if problem else [])

    def _laid_out(self) -> None:
        self._go(Trigger.LAID_OUT)
        self.state = replace(self.state, set_aside=False)
        self._keep(self.t, self._begin)
        self.note([Instruction(self.t, Message("mode.laid-out"))])
        self.note(self._match.see(replace(self.reading, t=self.t)) if self.reading else [])

    def _give_lesson(self, lesson: TableLesson, item: Reading | Input | None) -> None:
        self.note(lesson.give(item, self.t), logged=False)
        if lesson.shown.step == "over":
            self._take_up_again(tiles_away=True)

    def _completed(self, asked: NewMatch, seat: Seat = BOTH) -> NewMatch:
        """The request with all that it left out filled in, so that an offer of it can state every term."""
        return replace(self._log.completed(asked, seat), mode=self._checked(asked.mode or self.state.mode))

    def _start(self, asked: NewMatch) -> None:
        """Start a match whose request has been completed."""
        assert asked.names and asked.options
        state = first_state(asked, self.state, self._log.writer.info.names, self._match.view.help)
        war, terms = (None, asked.war) if isinstance(asked.war, inputs.WarTerms) else (asked.war, None)
        info = MatchInfo(asked.options, asked.names["south"], asked.names["north"], war=war)
        self._change_to(self._log.new_writer(info.with_computer(asked.computer or {}), self.now(), terms), state)

    def _change_to(self, writer: MatchWriter, state: TableState) -> None:
        """Leave this match for a new one."""
        self._previous = self.game
        self._log.begin(writer, state, self.now())
        self.narrator.forget()
        self._log.notify("table.new-match" if writer.info.copied is None else "practice.begun")
        self._use_mode(state.mode)
        self._take_up_again(tiles_away=bool(state.distant), state=state)

    def _checked(self, mode: Mode) -> Mode:
        """The mode, if this table can play in it. Raises Refusal if not."""
        if mode != self.state.mode and (self._replaying or (mode == "camera" and self._source.profile is None)):
            raise Refusal(Message("mode.fixed" if self._replaying else "mode.no-profile"))
        return mode

    def _use_mode(self, mode: Mode) -> None:
        """Take up the camera, or put it down."""
        if mode == "camera" and self.state.mode == "direct":
            self._source.wake(self.t)
        elif mode == "direct":
            self._source.rest()
            self.reading = self._log.foul_photo = None


def has_tiles_to_lay(position: Position) -> bool:
    return bool(position.tiles) and not position.result


def _advice_for_laying_out(position: Position, *, is_distant: bool) -> Message:
    """Some faces have been used up, so the real blocks must be chosen to match those that are left."""
    if is_distant or position.options.blocks == "all-live" or not position.blocks or position.step in SET_UP:
        return Message("mode.lay-out")
    return Message("mode.lay-out-blocks", {"live": position.live_left, "safe": position.safe_left})
