"""The referee that the rest of the program talks to."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from companion.game import inputs
from companion.game.events import Ask, Event, FoulCalled, Overruled
from companion.game.inputs import Entry, Help, How, Input, Mode
from companion.game.record import Refusal, help_of, position_after, roll_of
from companion.game.view import Squares, View
from companion.message import Message
from companion.reading import Reading
from companion.referee import overrule
from companion.referee.announcer import Announcer
from companion.referee.costs import counted_costs
from companion.referee.hypothesis import Hypothesis
from companion.referee.judge import Judge, Verdict
from companion.referee.observation import Observation, Thrown, changed_places, tile_of
from companion.referee.observer import Observer
from companion.referee.timing import STILL
from companion.referee.tracker import Tracker
from companion.rules import SET_UP, SIDES, Action, Options, Step, start
from companion.rules.action import DieRoll, HouseRule
from companion.rules.board import PLACE
from companion.rules.turn_progress import next_to_move


@dataclass(frozen=True)
class RefereeMemory:
    """What a referee knows beside the record, and would miss after a restart."""

    paused: bool = False
    tray: bool = True  # a die that the camera sees in the tray is taken for the roll
    corrections: Mapping[str, tuple[str | None, str]] = field(default_factory=dict)  # by square: as read, and in truth
    first_is_known: bool = False
    guiding: bool = False  # the tiles have yet to follow the players' word
    guided: tuple[str, ...] = ()  # and these are the places
    confirmed: int | None = None  # actions
    foul: Squares | None = None  # the squares of one that has not ended
    remit: inputs.Remit | None = None


class Referee:
    """Follows one battle. Give it a record to resume one; that raises IllegalGame if the record is not legal.

    Unless `first_is_known`, `options.first` is only a guess, and whoever plays first on the table is first.
    """

    mode: Mode = "camera"

    def __init__(
        self,
        options: Options | None = None,
        record: Iterable[Entry] = (),
        help: Mapping[str, Help] | None = None,
        released_move_is_final: bool = False,
        first_is_known: bool = True,
        memory: RefereeMemory | None = None,
    ) -> None:
        options, record = options or Options(), tuple(record)
        position_after(options, record)
        believed = Hypothesis(start(options)).replayed(record)
        self._paused = False
        self._due = math.inf  # when there could next be something to say
        self._observer = Observer(options.has_pads)
        self._news: list[Event] = []  # that an input has made, to go out with the next verdict's
        self._tracker = Tracker(believed, counted_costs(), first_is_known)
        self._tracker.released_move_is_final = released_move_is_final
        self._judge = Judge(self._tracker)
        self._verdict = Verdict(believed, result=believed.position.result)
        self._announcer = Announcer(believed, self._tracker.confirmed, help or {})
        self.view: View = self._announcer.view  # the same object until something in it changes
        if memory:
            self._recall(memory)

    def see(self, reading: Reading) -> list[Event]:
        was_blind = bool(self._observer.reading and self._observer.reading.blind)
        seen = self._observer.see(reading, position := self._tracker.believed.position)
        if seen and not self._paused:
            # If the foul that stood at the last stop still lies there, nobody has played meanwhile.
            foul = None if self._judge.called else self._judge.unended
            stood = foul and seen.differences(position).issuperset(foul)
            self._tracker.observe(replace(seen, unwatched=False) if stood else seen)
        return self._speak(reading.t) if seen or self._due < math.inf or was_blind != bool(reading.blind) else []

    def tick(self, t: float) -> list[Event]:
        """Let time pass. Nearly free, so call it for every frame."""
        return self._speak(t) if t >= self._due else []

    def finish(self, t: float) -> list[Event]:
        """No more will be seen: take the play that explains the table whole."""
        return self._speak(t, final=True)

    def tell(self, told: Input, t: float) -> list[Event]:
        """Carry out an input, or raise Refusal and change nothing."""
        said = self._obey(told, t)
        if self._observer.reading and not self._paused and not isinstance(told, inputs.SetHelp | inputs.Throw):
            seen = self._observer.latest(t)
            self._tracker.observe(replace(seen, fresh=seen.differences(self._tracker.believed.position)))
            self._judge.seen = self._tracker.seen  # a word puts no tile right
        return [*([Overruled(t, said)] if said else []), *self._speak(t)]

    @property
    def memory(self) -> RefereeMemory:
        tracker, observer = self._tracker, self._observer
        return RefereeMemory(
            paused=self._paused,
            tray=observer.uses_tray,
            corrections=dict(observer.corrections),
            first_is_known=tracker.first_is_known,
            guiding=tracker.guided is not None,
            guided=tuple(sorted(tracker.guided or ())),
            confirmed=tracker.confirmed,
            foul=self._judge.unended,
            remit=observer.remit,
        )

    def _recall(self, memory: RefereeMemory) -> None:
        tracker, length = self._tracker, self._tracker.believed.length
        self._paused, self._observer.uses_tray, self._judge.unended = memory.paused, memory.tray, memory.foul
        self._observer.corrections, self._observer.remit = dict(memory.corrections), memory.remit
        tracker.first_is_known |= memory.first_is_known
        if memory.guiding:
            tracker.guide(memory.guided)
        if memory.confirmed is not None:
            self._announcer.confirmed = tracker.confirmed = min(memory.confirmed, length)
        tracker.confirm(length if memory.foul else tracker.confirmed)  # play before a foul is no longer in doubt
        self._speak(0)

    def _speak(self, t: float, final: bool = False) -> list[Event]:
        tracker, reading = self._tracker, self._observer.reading
        calls, self._news = self._news, []
        if not self._paused:
            tracker.wait(t, final)
        only_logs = self._announcer.help[next_to_move(tracker.believed.position).turn] == "log"
        silent = self._paused or not reading or bool(reading.blind) or only_logs
        if self._paused:
            self._verdict = Verdict(tracker.believed, result=tracker.believed.position.result, paused=True)
        else:
            throwing = reading and reading.die and reading.die.face is None and tracker.seen.die != "away"
            hand_about = not reading or not reading.clear or bool(throwing) or t - reading.t > STILL
            self._verdict, news = self._judge.verdict(t, silent=silent, hand_about=hand_about, final=final)
            calls += news
        events = self._announcer.announce(self._verdict, tracker.confirmed, None if silent else tracker.seen, t)
        view = replace(self._announcer.view, swapped=self._observer.swapped, uses_tray=self._observer.reads_die)
        self.view = self.view if view == self.view else view
        self._due = math.inf if self._paused else min(self._judge.due, self._announcer.unsure.due)
        # A foul ends before the play that follows it is told, and is called after the play that led to it.
        opening = [call for call in calls if isinstance(call, FoulCalled | Ask)]
        return [call for call in calls if call not in opening] + events + opening

    def _obey(self, told: Input, t: float) -> Message | None:
        """Carry out an input. Gives what to log, if it overruled the referee."""
        believed, position = self._tracker.believed, self._tracker.believed.position
        match told:
            case inputs.Rewrite(keep, entries):
                gone = list(believed.since(keep))
                self._believe((believed.rewound(gone[-1]) if gone else believed).replayed(entries))
                self._tracker.guide(place for it in gone for place in changed_places(it.before, position))
            case inputs.Accept(str(side)) if side not in SIDES:
                raise Refusal(Message("refused.no-such-side"))
            case inputs.Roll(face) if position.step not in (Step.MOVE, Step.SLIDE) or position.waiting:
                self._enter(roll_of(face), "entered", t)
            case inputs.Roll(face) | inputs.CorrectRoll(face):
                corrected, said = overrule.with_roll(believed, roll_of(face), t)
                self._believe(corrected)
                return said
            case inputs.Throw(face):
                thrown = Thrown(roll_of(face).face)
                if not self._paused and (self._observer.reading or believed.position.step not in SET_UP):
                    self._tracker.observe(replace(self._observer.latest(t), throws=(thrown,), die="shown"))
            case inputs.Enter(action, how):
                self._enter(action, how, t)
            case inputs.Misread(square, tile):
                return self._misread(square, tile)
            case inputs.LetStand():
                if self._verdict.foul is None:
                    raise Refusal(Message("refused.no-foul"))
                self._believe(*overrule.standing(believed, self._table(t), t))
                self._news += self._judge.let_stand(t)
                return Message("overruled.let-stand")
            case inputs.Accept(turn):
                return self._accept(turn, t)
            case inputs.Answer(choice, number):
                return self._answer(choice, number, t)
            case inputs.UseTray(used):
                self._observer.uses_tray = used
                roll = next(believed.rolls(), None)
                if not used and roll and roll.how == "seen" and believed.position.roll is not None:
                    self._believe(believed.revised(roll))
                return Message("overruled.tray-on" if used else "overruled.tray-off")
            case inputs.Confirm():
                self._tracker.confirm(believed.length)
            case inputs.Remit():
                self._observer.remit = told
            case inputs.Pause(paused):
                if paused and not self._paused:
                    self._tracker.guide()  # what is done to the tiles in a pause is not play
                    self._judge.called = None
                self._paused = paused
            case inputs.SetHelp(side, level):
                self._announcer.help[side] = help_of(side, level)
        return None

    def _believe(self, *hypotheses: Hypothesis) -> None:
        self._tracker.believe(*(it._replace(cost=it.cost - hypotheses[0].cost) for it in hypotheses))
        self._judge.asked = None

    def _enter(self, action: Action, how: How, t: float) -> None:
        self._believe(overrule.with_action(self._tracker.believed, action, how, t))
        if not isinstance(action, DieRoll | HouseRule):
            self._tracker.guide()

    def _table(self, t: float) -> Observation:
        if not (seen := self._observer.latest(t)).clear:
            raise Refusal(Message("refused.cannot-see"))
        return seen

    def _misread(self, square: str, label: str | None) -> Message:
        tile = None if label is None else tile_of(label)
        if square not in PLACE or (label is not None and tile is None):
            raise Refusal(Message("refused.no-such-tile"))
        if self._observer.reading is None:
            raise Refusal(Message("refused.cannot-see"))
        self._observer.correct(square, label)
        if tile is None:
            return Message("overruled.read-rightly", {"square": square})
        believed = self._tracker.believed
        if (corrected := overrule.with_tile(believed, square, tile)) is not believed:
            self._believe(corrected)
        values = {"square": square, "tile": str(tile)}
        return Message("overruled.misread" if tile else "overruled.misread-empty", values)

    def _accept(self, turn: str | None, t: float) -> Message | None:
        believed, seen = self._tracker.believed, self._table(t)
        setting_up = believed.position.step in SET_UP and not (self._verdict.lost or self._tracker.guided is not None)
        table = seen.laid_over(believed.position)
        accepted = overrule.as_set_up(believed, seen, t) if setting_up or not table.characters else None
        if accepted is None:
            accepted = believed.amended(table, turn or SIDES[0], "entered", t)
            if turn is None:
                self._news.append(self._judge.ask_whose_turn("turn", t))
                return None
        self._believe(accepted)
        self._news += self._judge.let_stand(t)
        self._tracker.guide()
        return Message("overruled.accept")

    def _answer(self, choice: int, number: int | None, t: float) -> Message | None:
        asked = self._verdict.asked
        if asked is None or number not in (None, asked.question.number):
            raise Refusal(Message("refused.no-question"))
        if choice not in range(len(asked.question.choices)):
            raise Refusal(Message("refused.no-such-choice", {"count": len(asked.question.choices)}))
        if asked.meanings:
            chosen, played = asked.meanings[choice]
            self._believe(chosen.revised(played, Entry(played.action, "entered", played.t)) if played else chosen)
        elif choice < len(SIDES):
            return self._accept(SIDES[choice], t)
        else:
            self._judge.asked = None
            self._tracker.guide()
        return None
