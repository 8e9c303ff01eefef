"""Turns each verdict into events and a view. It decides nothing, and remembers only what it has said."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.game.cues import helps_with, hits
from companion.game.events import Actions, Confirmed, Event, Reminder, Result
from companion.game.inputs import Help
from companion.game.record import SILENT
from companion.game.view import View
from companion.referee.cues import awaited, guidance, shown_position
from companion.referee.hypothesis import Hypothesis, Played
from companion.referee.judge import Verdict
from companion.referee.observation import Observation
from companion.referee.unsure import UnsurePlaces
from companion.rules import SIDES, Step, legal_actions, score
from companion.rules.action import Move


class Announcer:
    def __init__(self, start: Hypothesis, confirmed: int, help: Mapping[str, Help]) -> None:
        self.unsure, self.confirmed = UnsurePlaces(), confirmed
        self.help: dict[str, Help] = {side: help.get(side, "hits") for side in SIDES}
        self._said, self._record = Verdict(start, result=start.position.result), start.record()
        self.view = self._view(self._said)

    def announce(self, verdict: Verdict, confirmed: int, seen: Observation | None, t: float) -> list[Event]:
        """`seen` is the latest observation, or None while there is nothing to say about what cannot be read."""
        said, self._said, position = self._said, verdict, verdict.believed.position
        events: list[Event] = [*self._changes(said.believed, verdict.believed, t)]
        if confirmed > self.confirmed:
            events.append(Confirmed(t, confirmed, self._record[self.confirmed : confirmed]))
        self.confirmed = confirmed
        if verdict.result and verdict.result != said.result:
            events.append(Result(t, verdict.result, score(position) or {}))
        if seen is None or position.result:
            self.unsure.rest(t)
        else:
            needed = awaited(verdict.believed).union(verdict.foul.squares if verdict.foul else ())
            events += self.unsure.watch(seen, position, needed, t)
        self.view = view = self._view(verdict)
        return events + [Reminder(t, view.prompt)] * (verdict.overdue and not said.overdue)

    def _changes(self, old: Hypothesis, new: Hypothesis, t: float) -> Iterator[Actions]:
        """What it takes to turn the record that was last reported into the new one."""
        fresh: list[Played] = []
        theirs = old.last
        for played in new.history():
            while theirs and theirs.number > played.number:
                theirs = theirs.previous
            if played is theirs:
                break
            fresh.append(played)
        kept, record = new.length - len(fresh), self._record
        same_start = old.position.options == new.position.options
        while fresh and kept < len(record) and record[kept][:2] == fresh[-1].entry[:2] and same_start:
            kept += 1
            fresh.pop()
        if not fresh and kept == len(record):
            return
        self._record = record[:kept] + tuple(played.entry for played in reversed(fresh))
        undo, moved, self.confirmed = len(record) - kept, False, min(self.confirmed, kept)
        for played in reversed(fresh):  # each move must be the last change of tiles in its event
            if moved and not isinstance(played.action, SILENT):
                yield Actions(t, undo, self._record[kept : played.number], played.before)
                undo, kept, moved = 0, played.number, False
            moved |= isinstance(played.action, Move)
        yield Actions(t, undo, self._record[kept:], new.position)

    def _view(self, verdict: Verdict) -> View:
        believed, position = verdict.believed, shown_position(verdict.believed)
        level = self.help[position.turn]
        waiting, cues, prompt = guidance(verdict, position, level)
        cues = replace(cues, unsure=self.unsure.squares, pad_unsure=self.unsure.rails(believed.position))
        legal = () if position.step in (Step.BLOCKS, Step.DEPLOY) else tuple(legal_actions(position))
        shots = hits(position) if cues.hit and helps_with(level, "hits") else ()
        view = View(believed.position, self._record, waiting, prompt, cues, dict(self.help), legal, shots)
        return replace(view, unsure=self.unsure.messages, confirmed=self.confirmed)
