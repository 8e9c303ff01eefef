"""The referee that the rest of the program talks to."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from companion.game import inputs
from companion.game.events import Ask, Event, FoulCalled, Overruled, Refused
from companion.game.inputs import Help, Input
from companion.game.record import Refusal, help_of, house_rule_of, record_from_json, record_json, roll_of
from companion.game.view import Entry, Record, View
from companion.message import Message
from companion.reading import Reading
from companion.referee import overrule
from companion.referee.announcer import Announcer
from companion.referee.costs import counted_costs
from companion.referee.hypothesis import Hypothesis, Played
from companion.referee.judge import Judge, Verdict
from companion.referee.observation import Observation, Thrown, changed_places, tile_of
from companion.referee.observer import Observer
from companion.referee.timing import STILL
from companion.referee.tracker import Tracker
from companion.rules import SET_UP, SIDES, Action, Game, Options, Step, start
from companion.rules.action import DieRoll, HouseRule
from companion.rules.board import PLACE
from companion.rules.stages import next_to_move


class Referee:
    """Follows one battle. Give it a record to resume one; that raises IllegalGame if the record is not legal.

    Unless `first_is_known`, `options.first` is only a guess, and whoever plays first on the table is first.
    """

    def __init__(
        self,
        options: Options | None = None,
        record: Iterable[Entry] = (),
        help: Mapping[str, Help] | None = None,
        released_move_is_final: bool = False,
        first_is_known: bool = True,
    ) -> None:
        options, record = options or Options(), tuple(record)
        Game(options, tuple(entry.action for entry in record)).final()
        believed = Hypothesis(start(options)).replayed(record)
        self._paused = False
        self._due = math.inf  # when there could next be something to say
        self._undone: list[tuple[int, Record]] = []  # for each undo: how long the record was left, and what went
        self._observer = Observer(options.has_pads)
        self.as_taught = self._observer.as_taught  # the label that the camera knows a tile of this game by
        self._news: list[Event] = []  # that an input has made, to go out with the next verdict's
        self._tracker = Tracker(believed, counted_costs(), first_is_known)
        self._tracker.released_move_is_final = released_move_is_final
        self._judge = Judge(self._tracker)
        self._verdict = Verdict(believed, result=believed.position.result)
        self._announcer = Announcer(believed, self._tracker.confirmed, help or {})
        self.view: View = self._announcer.view  # the same object until something in it changes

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
        try:
            said = self._obey(told, t)
        except Refusal as refusal:
            return [Refused(t, refusal.message)]
        if self._observer.reading and not self._paused and not isinstance(told, inputs.SetHelp | inputs.Throw):
            seen = self._observer.latest(t)
            self._tracker.observe(replace(seen, fresh=seen.differences(self._tracker.believed.position)))
            self._judge.seen = self._tracker.seen  # a word puts no tile right
        return [*([Overruled(t, said)] if said else []), *self._speak(t)]

    def memory(self) -> dict[str, Any]:
        """All that the players would miss after a restart, beside the record. It can be written as JSON."""
        return {
            "help": dict(self._announcer.help),
            "paused": self._paused,
            "tray": self._observer.uses_tray,
            "corrections": {square: list(labels) for square, labels in self._observer.corrections.items()},
            "first_is_known": self._tracker.first_is_known,
            "guiding": self._tracker.guided is not None,
            "confirmed": self._tracker.confirmed,
            "foul": self._judge.unended,
            "undone": [[kept, record_json(gone)] for kept, gone in self._undone],
        }

    def recall(self, memory: Mapping[str, Any], t: float) -> list[Event]:
        """Take up the `memory` of a referee that had the same record."""
        self._paused, self._observer.uses_tray = memory["paused"], memory["tray"]
        self._announcer.help = dict(memory["help"])
        self._observer.corrections = {square: (read, true) for square, (read, true) in memory["corrections"].items()}
        self._tracker.first_is_known = memory["first_is_known"]
        self._undone = [(kept, record_from_json(gone)) for kept, gone in memory["undone"]]
        if memory["guiding"]:
            redone = self._tracker.believed.replayed(entry for _, gone in self._undone[::-1] for entry in gone)
            self._tracker.guide(_places_since(redone, self._tracker.believed.length))
        tracker, foul, length = self._tracker, memory.get("foul"), self._tracker.believed.length
        self._announcer.confirmed = tracker.confirmed = min(memory.get("confirmed", tracker.confirmed), length)
        self._judge.unended = None if foul is None else tuple(foul)
        tracker.confirm(length if foul else tracker.confirmed)  # play before a foul is no longer in doubt
        return self._speak(t)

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
        if self._undone and self._undone[-1][0] != tracker.believed.length:
            self._undone.clear()  # play has gone another way
        events = self._announcer.announce(self._verdict, tracker.confirmed, None if silent else tracker.seen, t)
        view = replace(self._announcer.view, swapped=self._observer.swapped, uses_tray=self._observer.uses_tray)
        view = replace(view, can_redo=bool(self._undone))
        self.view = self.view if view == self.view else view
        self._due = math.inf if self._paused else min(self._judge.due, self._announcer.unsure.due)
        # A foul ends before the play that follows it is told, and is called after the play that led to it.
        opening = [call for call in calls if isinstance(call, FoulCalled | Ask)]
        return [call for call in calls if call not in opening] + events + opening

    def _obey(self, told: Input, t: float) -> Message | None:
        """Returns what to log, if the referee was overruled."""
        believed, position = self._tracker.believed, self._tracker.believed.position
        match told:
            case inputs.Undo():
                self._withdraw(overrule.last_action(believed))
                return Message("overruled.undo")
            case inputs.BackToTurn(side) | inputs.Accept(str(side)) if side not in SIDES:
                raise Refusal(Message("refused.no-such-side"))
            case inputs.BackToTurn(side):
                self._withdraw(overrule.last_turn(believed, side))
                return Message("overruled.back", {"side": side})
            case inputs.Redo():
                if not self._undone:
                    raise Refusal(Message("refused.nothing-to-redo"))
                self._believe(believed.replayed(self._undone.pop()[1]))
                self._tracker.guide()
                return Message("overruled.redo")
            case inputs.Roll(face) if position.step not in (Step.MOVE, Step.SLIDE) or position.waiting:
                self._enter(roll_of(face), t)
            case inputs.Roll(face) | inputs.CorrectRoll(face):
                corrected, said = overrule.with_roll(believed, roll_of(face), t)
                self._believe(corrected)
                return said
            case inputs.Throw(face):
                thrown = Thrown(roll_of(face).face)
                if not self._paused and (self._observer.reading or believed.position.step not in SET_UP):
                    self._tracker.observe(replace(self._observer.latest(t), throws=(thrown,), die="shown"))
            case inputs.Enter(action):
                self._enter(action, t)
            case inputs.ChangeRule(name, value):
                self._enter(house_rule_of(name, value), t)
                return Message("overruled.house-rule", {"name": name, "value": value})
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

    def _withdraw(self, first: Played) -> None:
        believed = self._tracker.believed
        self._undone.append((first.number, believed.record(first.number)))
        self._believe(believed.rewound(first))
        self._tracker.guide(_places_since(believed, first.number))

    def _enter(self, action: Action, t: float) -> None:
        self._believe(overrule.with_action(self._tracker.believed, action, t))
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
                self._news.append(self._judge.ask_whose_turn("ask.turn", t))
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


def _places_since(hypothesis: Hypothesis, start: int) -> set[str]:
    """Those that its actions changed, from that number on."""
    return {place for it in hypothesis.since(start) for place in changed_places(it.before, hypothesis.position)}
