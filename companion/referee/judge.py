"""Decides what to call, and when, from what the tracker believes. It changes no hypothesis.

A *dispute* lasts for as long as the believed hypothesis has a wrong tile. It gets one foul or one question at most, and
a foul ends in one of three ways: it is put right, it stands, or the referee retracts it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice
from typing import Literal, NamedTuple

from companion.game.events import Ask, Event, Fixed, FoulCalled, Gap, Retracted, Stood
from companion.game.view import Foul, Squares
from companion.message import Message
from companion.referee.fouls import foul_in
from companion.referee.hypothesis import HALF_DONE, WRONG, Hypothesis, Played
from companion.referee.observation import SLOTS_OF, changed_places
from companion.referee.questions import Asked, which_happened, whose_turn
from companion.referee.timing import GRACE, HAND_ABOUT, PATIENCE, RESULT_AFTER, Timer
from companion.referee.tracker import SURE, Tracker
from companion.rules.action import Amend
from companion.rules.board import PLACE
from companion.rules.effects import after

_RECENT = 40  # actions: more than are played before a table that no play led to is believed
_MOST_TILES = 2  # that one foul can put out of place; with more, the board was jolted or something was missed


class Verdict(NamedTuple):
    believed: Hypothesis
    foul: Foul | None = None
    asked: Asked | None = None
    differ: Squares = ()  # the table is not as the game has it, and no foul names these
    lost: bool = False  # too much differs for anyone to be blamed
    packed: bool = False  # the game is being put away unfinished
    guiding: bool = False  # the tiles have yet to follow the players' word
    overdue: bool = False  # something has long been left half done
    result: str | None = None  # once it is beyond doubt
    paused: bool = False


class Judge:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self.called: Foul | None = None  # while it is shown
        self.unended: Squares | None = None  # the squares of the latest foul, which outlast a pause or a restart
        self.asked: Asked | None = None
        self.seen, self._loose = tracker.seen, set[str]()  # at the last verdict: the table, and its loose places
        self._excused: set[str] = set()  # places that were let stand, for as long as they stay wrong
        self._gap_at = 0.0  # when the referee last said that it had gone on from a table
        self._resumed, self._numbers = self._amendments(), count(1)  # the numbers are those of questions
        self._foul_timer, self._question_timer, self._result_timer = Timer(), Timer(), Timer()

    @property
    def due(self) -> float:
        """When the verdict could change with nothing more seen."""
        return min(self._foul_timer.due, self._question_timer.due, self._result_timer.due, self._tracker.due)

    def verdict(self, t: float, *, silent: bool, hand_about: bool, final: bool) -> tuple[Verdict, list[Event]]:
        """If `silent`, nothing new is called or asked."""
        tracker, believed = self._tracker, self._tracker.believed
        wrong, result = believed.of_kind(WRONG), believed.position.result
        away = sum(it.at is None and it.kind != "guided" for it in believed.loose)
        moved = sum(it.at is not None for it in wrong)
        packed = bool(wrong or believed.of_kind(["lifted"])[_MOST_TILES:]) and away > max(_MOST_TILES, 2 * moved)
        unseen = tracker.seen.unwatched and believed.of_kind(WRONG | {"rearranged", "lifted"})[1:]
        lost = bool(wrong and not packed and (wrong[_MOST_TILES:] or unseen or self._has_asked("lost")))
        events = list(self._endings(t, bool(wrong), packed))
        self._loose = {place for it in believed.loose for place in (*it.places, *SLOTS_OF.get(it.home or "", ()))}
        self.seen = tracker.seen
        self._excused &= (places := {place for it in wrong for place in it.places})
        quiet = silent or packed or tracker.guided is not None or places <= self._excused or self._is_a_repair(places)
        wait = HAND_ABOUT if hand_about else GRACE
        foul = foul_in(believed, tracker.released_move_is_final) if wrong and not (quiet or lost) else None
        # Another table's player touches no tile here, and its record cannot be overruled. So such tiles are only led.
        astray = bool((remit := tracker.seen.remit) and (lost or (foul and foul.side != remit.side)))
        events += self._call(None if astray else foul, wait, t)
        puzzled = lost and not (quiet or astray) and self.unended is None
        events += self._ask(puzzled, wait, t, may_choose=not (silent or believed.loose))
        results = {it.position.result for it in tracker.rivals if it.cost < believed.cost + SURE / 2}
        undisputed = results == {result} and not tracker.may_be_packing
        settled = self._result_timer.has_lasted(result, 0 if final or undisputed else RESULT_AFTER, t)
        differ = tuple(sorted(self._loose & PLACE.keys())) if wrong and (lost or quiet) and not packed else ()
        half_done = believed.of_kind(HALF_DONE) or believed.position.waiting
        overdue = bool(tracker.waits and half_done) and not (final or wrong or result or silent)
        guiding = astray or tracker.guided is not None
        verdict = Verdict(believed, self.called, self.asked, differ, lost, packed, guiding, overdue)
        return verdict._replace(result=result if settled else None), events

    def ask_whose_turn(self, about: Literal["turn", "lost"], t: float) -> Ask:
        differ = self._tracker.seen.differences(self._tracker.believed.position)
        self.asked = whose_turn(next(self._numbers), about, tuple(sorted(differ & PLACE.keys())))
        return Ask(t, self.asked.question)

    def let_stand(self, t: float) -> Iterable[Event]:
        unended, self.called, self.unended, self._excused = self.unended, None, None, set(self._loose)
        return [] if unended is None else [Stood(t, Message("foul-ended.stood"))]

    def _is_a_repair(self, places: set[str]) -> bool:
        """Whether the wrong tiles only undo a foul that play has gone on from."""
        changes = ((it.before, after(it.before, it.action)) for it in self._amendments() if it.before.characters)
        return any(places <= changed_places(was, then) - self.seen.differences(was) for was, then in changes)

    def _amendments(self) -> set[Played]:
        return {it for it in islice(self._tracker.believed.history(), _RECENT) if isinstance(it.action, Amend)}

    def _endings(self, t: float, wrong: bool, packed: bool) -> Iterator[Event]:
        if any(it.how == "inferred" and it.t >= self._gap_at for it in self._amendments() - self._resumed):
            self._gap_at = t
            yield from self.let_stand(t) or [Gap(t, Message("gap.followed"))]
        seen, believed = self._tracker.seen, self._tracker.believed
        in_hand = any(it.home in self._loose for it in believed.of_kind(["lifted"]))
        waiting = in_hand if self.called else not seen.clear or believed.of_kind(["guided"])
        if self.unended is not None and (packed or not (wrong or waiting)):
            touched = any(seen.could_be(place) != self.seen.could_be(place) for place in self._loose)
            mended = touched or len(seen.tiles) > len(self.seen.tiles) or not self.called
            self.called = self.unended = None
            fixed = mended and not packed
            yield Fixed(t, Message("table.fixed")) if fixed else Retracted(t, Message("foul-ended.retracted"))

    def _call(self, foul: Foul | None, wait: float, t: float) -> Iterator[Event]:
        uncalled = (foul, self._tracker.changed_at) if foul and self.unended is None else None
        if self._foul_timer.has_lasted(uncalled, wait, t) and foul:
            yield FoulCalled(t, foul)
        elif not foul or self.unended is None or (self.called and len(foul.squares) > len(self.called.squares)):
            return  # the lights keep up with a foul that is half put right, but not with play round it
        self.called, self.unended = foul, foul.squares

    def _has_asked(self, about: str) -> bool:
        return self.asked is not None and self.asked.question.about == about

    def _ask(self, lost: bool, wait: float, t: float, may_choose: bool) -> Iterator[Event]:
        tracker, asked = self._tracker, self.asked
        which = which_happened(tracker.rivals) if may_choose and tracker.seen.clear else None
        doubt = "lost" if lost else which and which.question.choices
        stood = self._question_timer.has_lasted(doubt, wait if lost else PATIENCE, t)
        if self._has_asked("turn") or (lost and self._has_asked("lost")):
            return  # the first was asked for by the players, and stays until they answer
        if not stood:
            self.asked = None
        elif which and asked and asked.question.choices == which.question.choices:
            self.asked = asked._replace(meanings=which.meanings)
        elif which:
            self.asked = which._replace(question=replace(which.question, number=next(self._numbers)))
            yield Ask(t, self.asked.question)
        else:
            yield self.ask_whose_turn("lost", t)
