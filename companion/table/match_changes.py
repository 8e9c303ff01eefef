"""Which match is on, and in which mode: a new one, a resumed one, or the same one laid out again."""

from dataclasses import replace

from companion.game.controller import Mode
from companion.game.record import Refusal
from companion.game.seats import BOTH, Seat, check_new_game, check_seat
from companion.matches import MatchInfo
from companion.message import Message
from companion.reading import Reading
from companion.rules import Game
from companion.table.calls import Caller
from companion.table.current_match import CurrentMatch
from companion.table.laying_out import is_packed_away, needs_laying_out
from companion.table.log_keeper import LogKeeper, WarTerms
from companion.table.next_match import PackedAway, is_another_set_up
from companion.table.parts import ReadingSource
from companion.table.saved import Begin
from companion.table.table_state import table_state_of


class MatchChanges:
    def __init__(
        self,
        match: CurrentMatch,
        source: ReadingSource,
        log_keeper: LogKeeper,
        caller: Caller,
        *,
        replayed: bool,
        resumed_actions: int,
    ) -> None:
        self._match, self._source, self._log_keeper, self._caller = match, source, log_keeper, caller
        self._replayed, self._resumed_actions = replayed, resumed_actions
        self._previous: Game | None = None
        self._packed_away = PackedAway()

    @property
    def game(self) -> Game:
        snapshot = self._match.snapshot
        if self._previous and not snapshot.view.record:
            return self._previous
        return snapshot.view.game(snapshot.info.all_notes)

    def see(self, reading: Reading) -> None:
        """Give the reading to the match, unless it shows another game or a table that was packed away."""
        view = self._match.snapshot.view
        just_resumed = 0 < len(view.record) == self._resumed_actions
        # Players who have only now asked for the camera may still have an old game lying on the table.
        trusted = just_resumed or not self._match.laying_out
        if self._match.laying_out or self._match.lesson or view.paused:
            self._packed_away = PackedAway()  # the players have said what the tiles are doing
        replaced = self._packed_away.is_replaced(view, reading)
        if self._match.lesson:
            self._match.give(reading)
        elif replaced or (trusted and is_another_set_up(view, reading, just_resumed=just_resumed)):
            self._match.reading = reading
            self.new_game(None)
        elif (
            self._match.looked_away
            and not view.paused
            and not self._match.laying_out
            and is_packed_away(view.position, reading)
        ):
            self._match.reading, self._resumed_actions = reading, len(view.record)
            if view.position.result:
                self.new_game(None)
            else:
                self.lay_out()
        else:
            self._match.looked_away = view.paused or (self._match.looked_away and not reading.clear)
            self._match.give(reading)

    def new_game(
        self, info: MatchInfo | None, mode: Mode | None = None, seat: Seat = BOTH, war: WarTerms | None = None
    ) -> None:
        mode = mode or self._match.mode
        check_new_game(seat, self._match.snapshot.view)
        if mode != self._match.mode:
            check_seat(seat, None)
        info, previous = info or self._log_keeper.next_info(), self.game
        self._check_mode(mode)
        self._log_keeper.begin(self._log_keeper.in_new_war(info, war) if war else info, self._match.now())
        self._match.prepare_for(mode)
        self._previous, self._resumed_actions = previous, 0
        self._caller.say("notice", Message("table.new-match"))
        self._match.begin(replace(self._match.so_far(), options=info.options, record=(), first_is_known=False), mode)
        self._match.see_again()

    def replay(self, begin: Begin) -> None:
        """Go on to the next match of the saved readings."""
        self._previous = self.game
        self._log_keeper.begin(MatchInfo(begin.options), self._match.now())
        self._match.begin(begin, "camera")

    def resume(self, match: int) -> None:
        if match == self._log_keeper.writer.id:
            return
        self._log_keeper.resume(match, self._match.now())
        self._previous, self._resumed_actions = None, 0
        begin = replace(
            self._match.so_far(), options=self._log_keeper.writer.info.options, record=self._log_keeper.record
        )
        state = table_state_of(self._log_keeper.writer.table_state)
        self._match.begin(state.restored(begin, self._match.mode), self._match.mode, packed_away=True)
        self._match.see_again()

    def lay_out(self) -> Message | None:
        if not (self._match.mode == "camera" and needs_laying_out(self._match.snapshot.view.position)):
            return Message("mode.nothing-to-lay-out" if self._match.mode == "camera" else "direct.needs-camera")
        self._match.take_up_again()
        self._match.see_again()
        return None

    def follow_log(self) -> None:
        self._log_keeper.follow_log()
        if self._match.computers != self._match.controller.levels:  # a seat goes with its name
            self._match.begin(replace(self._match.so_far(), memory=self._match.controller.memory()), self._match.mode)
            self._match.see_again()
        self._match.publish(())

    def change_mode(self, mode: Mode) -> None:
        if mode != self._match.mode:
            self._check_mode(mode)
            self._match.prepare_for(mode)
            self._resumed_actions = 0
            self._caller.say("notice", Message(f"mode.{mode}"))
            self._match.begin(self._match.so_far(), mode)
            self._match.give(None)

    def _check_mode(self, mode: Mode) -> None:
        if mode != self._match.mode and self._replayed:
            raise Refusal(Message("mode.fixed"))
        if mode != self._match.mode and mode == "camera" and self._source.profile is None:
            raise Refusal(Message("mode.no-profile"))
