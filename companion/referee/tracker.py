"""The one store of hypotheses: which of them is believed, and how much of its record is beyond doubt.

Nothing is ever taken back here. A change of mind, a knock or a misreading is a rival that was kept all along, and that
a later table makes the cheapest.
"""

import math
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import partial
from itertools import takewhile

from companion.referee.costs import Costs
from companion.referee.hypothesis import GESTURES, HALF_DONE, OUT_OF_PLACE, WRONG, Hypothesis
from companion.referee.observation import UNSEEN, Observation
from companion.referee.search import MARGIN, Keep, Search
from companion.referee.set_up import with_loads_read
from companion.referee.timing import PATIENCE, RESULT_AFTER
from companion.rules.action import End, Move, Reveal, Shoot, Stuck, Take

# What it takes to act on a belief, in the unit of the costs.
CAUTION = 1.1  # a foul, a result or the victims of an unshown block must be three times as likely as the rest
IMPATIENCE = 1.5  # each PATIENCE for which a table lies half done makes it that much less likely to be finished
SURE = 9.0  # a rival that is less likely than one in 8,000 holds up no confirmation
_MOST_WAITS = 4  # times PATIENCE, after which the players have plainly stopped
_MOST_HYPOTHESES = 24  # the true one is all but always among the first ten
_LONGEST_DOUBT = 10  # turns, after which an action is confirmed even if its square still cannot be read


class Tracker:
    """An `oracle` is for counting: it rules out what is untrue, and each hypothesis then keeps its whole account."""

    def __init__(self, start: Hypothesis, costs: Costs, first_is_known: bool, oracle: Keep | None = None) -> None:
        self.first_is_known, self.released_move_is_final = first_is_known, False
        self._costs, self._oracle, self.seen = costs, oracle, UNSEEN
        self.confirmed = start.length - len(start.last_turn()) if start.fought else 0  # actions
        self.guided: frozenset[str] | None = None  # the places that have yet to follow the players' word
        self._just_overruled = False  # and the whole table has not been seen since
        self.changed_at, self.waits = 0.0, 0  # when a tile last moved, and how many times PATIENCE have passed since
        self.believe(start)

    @property
    def due(self) -> float:
        """When waiting could next change what is believed."""
        unfinished = self.seen.clear and (self.believed.loose or self.believed.position.waiting)
        return self.changed_at + PATIENCE * (self.waits + 1) if unfinished and self.waits < _MOST_WAITS else math.inf

    @property
    def rivals(self) -> list[Hypothesis]:
        """The hypotheses that could be shown."""
        return [it for it in self.hypotheses if it.hidden_until is None]

    def believe(self, *hypotheses: Hypothesis) -> None:
        """Start again from these. The last turn stays open, back to whatever was entered, confirmed or revealed."""
        self.believed, self.hypotheses = hypotheses[0], list(hypotheses)
        self.confirmed = min(self.confirmed, self.believed.length)
        self.may_be_packing = False  # the result that is believed could be the start of packing away
        self._in_play = [self.believed]  # the likely ones, before any removals that may be the start of packing away
        for played in self.believed.last_turn():
            fixed = played.how in ("entered", "drawn") or isinstance(played.action, Reveal)
            if fixed or played.lead_in.number < self.confirmed:
                break
            if isinstance(played.action, GESTURES):
                self.hypotheses.append(self.believed.rewound(played.lead_in)._replace(cost=CAUTION))

    def guide(self, places: Iterable[str] = ()) -> None:
        """Wait for the tiles to match the game. Neither these places nor the table as it next lies show new play."""
        self.guided, self._just_overruled = frozenset(places).union(self.guided or ()), True

    def observe(self, seen: Observation) -> None:
        if self.guided is not None:
            self.guided |= seen.differences(self.believed.position) if self._just_overruled else frozenset()
            self._just_overruled &= not seen.clear
            seen = replace(seen, guided=self.guided, fresh=seen.fresh - self.guided)
        self._note_play(seen.t - self.changed_at >= RESULT_AFTER)
        keep, in_play = self._oracle or self._is_allowed, [it for it in self._in_play if it.fought and not self._oracle]
        found, self.may_be_packing = self._advance(seen, keep), False
        if in_play and seen.lacks_most_of(in_play[0].position) and not _has_ended(in_play, self.believed):
            best = min(found.values(), key=lambda it: it.cost, default=None)
            # Late in a game a blast can take most of what is left. It stands if the table then stays still.
            self.may_be_packing = bool(best and best.position.result and not best.loose)
            if not self.may_be_packing:
                self.hypotheses, seen = in_play, replace(seen, throws=())
                found = self._advance(seen, partial(_is_packed_away, in_play))
        self.seen = seen
        if seen.fresh:
            self.changed_at, self.waits = seen.t, 0
        if any(it.hidden_until is None for it in found.values()):
            least = min(it.cost for it in found.values())
            self.hypotheses = [it._replace(cost=it.cost - least) for it in found.values()]
        self._choose()
        kept = [it for it in self.hypotheses[:_MOST_HYPOTHESES] if it.cost <= MARGIN]
        self.hypotheses = kept if any(it is self.believed for it in kept) else [*kept, self.believed]
        if not (self._just_overruled or self.believed.of_kind(OUT_OF_PLACE)):
            self.guided = None
        packed = bool(self.believed.position.result) and seen.lacks_most_of(self.believed.position)
        if self._note_play(packed or bool(seen.throws or seen.fresh & seen.tiles.keys())) and not self._oracle:
            self._confirm_the_past(packed)

    def wait(self, t: float, final: bool = False) -> None:
        """Once the players have stopped, whole play wins over what is half done."""
        waits = _MOST_WAITS if final else min(int((t - self.changed_at) / PATIENCE), _MOST_WAITS)
        if waits > self.waits and self.seen.clear:
            self.waits = waits
            self._choose()
        if final and self.believed.position.result:
            self.confirm(self.believed.length)

    def confirm(self, length: int) -> None:
        """From now on only the players can change the first so many actions."""
        start, self.confirmed = self.confirmed, max(length, self.confirmed)
        wanted = _steps(self.believed, start)[: length - start]
        self.hypotheses = [it for it in self.hypotheses if _steps(it, start)[: length - start] == wanted]
        self._in_play = [it for it in self._in_play if _steps(it, start)[: length - start] == wanted]

    def _advance(self, seen: Observation, keep: Keep) -> dict[Hashable, Hypothesis]:
        search = Search(seen, self.seen, self._costs, self.first_is_known, keep)
        found: dict[Hashable, Hypothesis] = {}
        for it in search.advance([with_loads_read(it, seen, self.confirmed) for it in self.hypotheses]):
            if (it.key(), None) not in found:  # a hidden one is worth keeping only while it beats plain play
                found.setdefault((it.key(), it.hidden_until), it if self._oracle else it._replace(account=None))
        return found

    def _note_play(self, shown: bool) -> bool:
        """A throw, a tile put down or a still table shows that what was removed before it was removed in play."""
        if shown and not self.believed.of_kind(WRONG):
            self._in_play = [self.believed, *(it for it in self.rivals if it.cost <= self.believed.cost + SURE / 2)]
        return shown

    def _choose(self) -> None:
        disputed = bool(self.believed.of_kind(WRONG))
        best = min(self.hypotheses, key=lambda it: _rank(it, disputed, self.waits))
        if best.hidden_until is not None and (best.turns >= best.hidden_until or best.position.result):
            # The table has won.
            self.hypotheses = [it._replace(hidden_until=None) for it in self.hypotheses]
        going_on = disputed and self.hypotheses[0].hidden_until is not None  # from the foul, most likely
        rivals = [it for it in self.rivals if going_on and it.of_kind(WRONG)] or self.rivals
        best = min(rivals, key=lambda it: _rank(it, disputed, self.waits))
        if best.of_kind(["tried"]):  # a move that looks whole is shown at once, though never for the sake of a foul
            alike = (it for it in rivals if bool(it.of_kind(WRONG)) == bool(best.of_kind(WRONG)))
            best = min(alike, key=lambda it: _rank(it, disputed, self.waits + bool(it.of_kind(["tried"]))))
        self.believed = best

    def _confirm_the_past(self, packed: bool) -> None:
        """Confirm what play has gone past, as far as every likely rival agrees."""
        believed = self.believed
        likely = [it for it in self.hypotheses if it.cost <= believed.cost + SURE]
        past = believed.length - (0 if packed else len(believed.last_turn()))
        if not believed.fought or past <= self.confirmed:
            return
        steps = zip(*(_steps(it, self.confirmed) for it in likely), strict=False)
        agreed = len(list(takewhile(lambda step: len(set(step)) == 1, steps)))
        recent = list(believed.since(self.confirmed))
        unread = (it.number for it in recent if it.how == "inferred" and it.action.verb == "load")
        old = (it.number for it in recent if it.turns < believed.turns - _LONGEST_DOUBT)
        self.confirm(min(past, max(min([self.confirmed + agreed, *unread]), next(old, 0))))

    def _is_allowed(self, it: Hypothesis) -> bool:
        """A confirmed set-up stays. Under its house rule, a move that has been let go may only have a turn added."""
        if not it.fought and _steps(it, 0)[: self.confirmed] != _steps(self.believed, 0)[: self.confirmed]:
            return False
        move = self.believed.last_move() if self.released_move_is_final else None
        if not (move and isinstance(move.action, Move)) or self.guided is not None:
            return True
        start, end = move.action.squares
        same = (other for other in it.since(move.lead_in.number) if other.action.squares == (start, end))
        on_its_way = any(loose.places == (start, end) and loose.kind not in WRONG for loose in it.loose)
        return on_its_way or any(other.action == move.action or not move.action.facing for other in same)


def _rank(it: Hypothesis, disputed: bool, waits: int) -> float:
    wrong = bool(it.of_kind(WRONG))
    stale = it.spare and not it.fought  # while the players throw for who starts, the latest throw is shown
    guessed = (played.how == "inferred" and isinstance(played.action, Reveal) for played in it.last_turn())
    bold = stale or (it.of_kind(["left"]) and any(guessed)) or it.position.result or (wrong and not disputed)
    unfinished = wrong or it.position.waiting or (it.of_kind(HALF_DONE) and not it.position.result)
    return it.cost + CAUTION * bool(bold) + IMPATIENCE * waits * bool(unfinished)


def _is_packed_away(in_play: list[Hypothesis], it: Hypothesis) -> bool:
    return it.last is in_play[0].last or _has_ended(in_play, it)


def _has_ended(in_play: list[Hypothesis], it: Hypothesis) -> bool:
    """Packing away is not play. It can only show a winning removal that needs no further roll, move or face."""
    more = takewhile(lambda played: all(played is not other.last for other in in_play), it.history())
    return bool(it.position.result) and all(isinstance(played.action, End | Shoot | Stuck | Take) for played in more)


def _steps(it: Hypothesis, start: int) -> list[Hashable]:
    """Its record from that action on, without the times."""
    return [entry[:2] for entry in it.record(start)]
