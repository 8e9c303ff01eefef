"""One step of the tracker: a best-first search for everything that could have happened since the last observation."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from companion.game.record import Refusal
from companion.referee.candidates import Candidate, Candidates
from companion.referee.costs import WAYS, Charge, Costs
from companion.referee.hypothesis import GESTURES, HALF_DONE, HARMLESS, MOVES, OUT_OF_PLACE, WRONG, Hypothesis, Loose
from companion.referee.loose import is_put_right, left_lying, loose_tiles
from companion.referee.observation import Observation, changed_places, is_block
from companion.referee.prices import Prices, aims
from companion.referee.set_up import loaded, set_ups
from companion.rules import SET_UP, Step
from companion.rules.action import END, ROLLS, DieRoll, Move, Reveal, Shoot
from companion.rules.legal import block_faces
from companion.rules.turn_progress import is_roll_due, next_to_move

# Bounds on the work. They say nothing about people.
MARGIN = 14.0  # a hypothesis that costs this much more than the best is dropped: about one chance in a million
_MOST_STEPS = 600  # of one search; five times as many if the table was unwatched, ten times until something fits
_MOST_TURNS = 2  # between two observations; with more, almost any table has an explanation
_PER_PLACE = 1.5  # about the least that explaining one more place costs; it steers the search
_PROOF = 2  # turns of legal play that bear out a table which no play led to: one by each player

Keep = Callable[[Hypothesis], bool]


class _Node(NamedTuple):
    hypothesis: Hypothesis
    source: Hypothesis
    throws: int = 0  # how many of the observation's have been given a part
    begun: bool = False  # something new has been used, after which what was already lying there may count
    hanging: bool = False  # ends in an action that nothing shows, which only a later one can justify


class Search:
    """`keep` may rule hypotheses out."""

    def __init__(self, seen: Observation, before: Observation, costs: Costs, first_is_known: bool, keep: Keep) -> None:
        self._seen, self._before, self._first_is_known, self._keep = seen, before, first_is_known, keep
        self._candidates, self._prices = Candidates(seen), Prices(seen, costs)

    def advance(self, sources: Sequence[Hypothesis]) -> list[Hypothesis]:
        """What the sources may have become, the cheapest first.

        Hidden ones are searched apart, and only while plain play leaves something out of place.
        """
        die_gone = self._seen.die == "away" and self._before.die != "away"
        sources = [(self._prices.next(it, "die gone") if die_gone else it)._replace(handled=False) for it in sources]
        begun = [it for it in sources if it.position.step is Step.LOAD and self._seen.has_begun(it.position)]
        sources += [loaded(self._prices.next(it, "rearranged"), {}, self._seen) for it in begun]
        for _ in self._seen.throws:  # none of these is a roll
            sources = [self._prices.next(it, "idle") if it.position.step in SET_UP else it for it in sources]
        plain = [_Node(it, it) for it in sources if it.hidden_until is None and it.position.step not in SET_UP]
        set_up = self._set_ups(unfought) if (unfought := [it for it in sources if not it.fought]) else ()
        found = self._run(plain, [it for it in set_up if not (plain and it.of_kind(WRONG))], math.inf)
        if not found or found[0].of_kind(OUT_OF_PLACE):
            limit = found[0].cost + MARGIN if found else math.inf
            hidden = [_Node(it, it) for it in sources if it.hidden_until is not None]
            found += self._run([*hidden, *self._gone_on(sources, limit)], [], limit)
        return sorted(found, key=lambda it: it.cost)

    def _run(self, starts: list[_Node], found: list[Hypothesis], limit: float) -> list[Hypothesis]:
        queue: list[tuple[float, int, _Node]] = []
        order, visited = count(), dict[Hashable, float]()
        limit = min([limit, *(it.cost + MARGIN for it in found)])
        budget = _MOST_STEPS * (5 if self._seen.unwatched else 1)

        def push(node: _Node) -> None:
            it = node.hypothesis
            unexplained = self._seen.differences(it.position).difference(*(loose.places for loose in it.loose))
            if (estimate := it.cost + _PER_PLACE * len(unexplained)) <= limit:
                heappush(queue, (estimate, next(order), node))

        for start in starts:
            push(start._replace(hypothesis=self._tidied(start.hypothesis)))
        while queue and queue[0][0] <= limit and next(order) < budget * (10 if limit == math.inf else 1):
            node = heappop(queue)[-1]
            it = node.hypothesis
            key = it.key(), it.hidden_until, it.handled, node.throws, node.begun, node.hanging
            if visited.get(key, math.inf) <= it.cost:
                continue
            visited[key] = it.cost
            if (finished := self._finished(node)) and self._keep(finished):
                found.append(finished)
                limit = min(limit, finished.cost + MARGIN)
            for child in (*self._thrown(node), *self._played(node)):
                push(child)
        return sorted(found, key=lambda it: it.cost)

    def _thrown(self, node: _Node) -> Iterator[_Node]:
        """Each part that the next throw could play: a roll, a roll that is not yet due, or none."""
        it, t = node.hypothesis, self._seen.t
        if it.early and is_roll_due(it.position):
            rolled = it._replace(early=it.early[1:], spare=()).play(ROLLS[it.early[0]], "seen", t)
            yield node._replace(hypothesis=rolled, hanging=False)
            return
        if node.throws == len(self._seen.throws):
            return
        (face, doubtful), node = self._seen.throws[node.throws], node._replace(throws=node.throws + 1)

        def as_a(outcome: str) -> Hypothesis:
            then, spare = self._prices.next(it, outcome), () if outcome in ("roll", "late") else (*it.spare, face)
            return then._replace(tray="late" if outcome == "late" else "used", spare=spare, gesture="a throw")

        rolls_left = it.position.step is Step.ZERO  # in this turn, before the next player's
        old = doubtful and it.tray == "left"  # the die was thrown before the last move, and has only now been read
        if not self._seen.may_show(it.position, ROLLS[face]):
            yield node._replace(hypothesis=as_a("idle"), hanging=False)
            return
        if is_roll_due(it.position) and not old:
            rolled = _passing_up(as_a("roll")).play(ROLLS[face], "seen", t)
            yield node._replace(hypothesis=rolled, begun=True, hanging=False)
        elif not (old or node.hanging or it.position.result) and sum(map(bool, it.early)) <= rolls_left:
            yield node._replace(hypothesis=as_a("early")._replace(early=(*it.early, face)))
        if (doubtful or self._prices.stage(it) != "roll") and (not node.hanging or (it.last and it.last.action == END)):
            guess = next(it.rolls(), None) if it.tray not in ("used", "late") else None
            idle = "nudge" if doubtful else "late" if guess and guess.action == ROLLS[face] else "idle"
            yield node._replace(hypothesis=as_a(idle), hanging=False)

    def _played(self, node: _Node) -> Iterator[_Node]:
        it, seen = node.hypothesis, self._seen
        waiting = it.early or node.throws < len(seen.throws)
        if it.position.result or (it.early and is_roll_due(it.position)) or not (seen.fresh or waiting or node.begun):
            return
        for candidate in self._candidates.of(it.position, bool(waiting)):
            is_new = seen.may_show(it.position, candidate.action) and self._is_new(node, candidate)
            then = is_new and self._after(it, candidate)
            if then and then.turns - node.source.turns <= _MOST_TURNS:
                yield _Node(then, node.source, node.throws, node.begun or bool(candidate.traces), not candidate.traces)

    def _is_new(self, node: _Node, candidate: Candidate) -> bool:
        """Whether an action adds an account. If it could have been played sooner, a rival has it already."""
        it, (action, outcome, traces, _), before = node.hypothesis, candidate, node.source.position
        if action == END:
            return bool(it.early) or not it.spare  # a throw after the move is the next roll, unless a shot follows
        if isinstance(action, Shoot):
            lifted = outcome != "last shot" and any(tile.home in traces for tile in it.loose)
            rolled_for = node.hanging and it.last and isinstance(it.last.action, DieRoll)
            if rolled_for or (lifted and action in (*aims(before), *aims(next_to_move(before)))):
                return False
        return node.begun or not traces or self._is_fresh(it, traces)

    def _is_fresh(self, it: Hypothesis, traces: tuple[str, ...]) -> bool:
        return not self._seen.fresh.isdisjoint((*traces, *(tile.at for tile in it.loose if tile.home in traces)))

    def _after(self, before: Hypothesis, candidate: Candidate) -> Hypothesis:
        (action, outcome, traces, hidden), it, seen, prices = candidate, before, self._seen, self._prices
        by_hand = isinstance(action, GESTURES) and not isinstance(action, Shoot)  # lifting a victim is the gesture
        takes = isinstance(action, GESTURES) and outcome not in ("block shot", "last shot")
        settled = [tile for tile in it.of_kind(HALF_DONE | OUT_OF_PLACE) if tile.home in traces and takes]
        settled = [tile for tile in settled if is_block(tile.tile) or not isinstance(action, Reveal)]
        foreseen = settled or (isinstance(action, MOVES) and it.of_kind(("ahead", "peeked")))  # it has few ways left
        it = prices.next(it, outcome, min(2, WAYS["next"][outcome]) if foreseen else None) if outcome else it
        if hidden or (by_hand and (not settled or self._is_fresh(it, traces))):
            it = prices.paced(it, outcome, hidden)
        if isinstance(action, GESTURES | DieRoll):
            it = it._replace(spare=(), loose=tuple(tile for tile in it.loose if tile not in settled))
        if isinstance(action, DieRoll):
            lately_used = it.tray in ("used", "late", "left")
            it = it._replace(tray="left" if seen.die == "away" else "missed" if lately_used else "unused")
        elif by_hand and seen.die == "away" and it.tray == "used":
            it = it._replace(tray="missed")
        it = it if isinstance(action, Shoot) else _passing_up(it)
        shown = traces and not seen.unwatched and outcome not in ("unshown", "last shot")
        it = it.play(action, "seen" if shown else "inferred", seen.t).passed_on(seen.t)
        if isinstance(action, Move):  # a tile that is misread goes on being so
            start, end = action.squares
            return it._replace(loose=tuple(t._replace(home=end, at=end) if t.home == start else t for t in it.loose))
        if isinstance(action, Shoot | Reveal):
            gesture = outcome if outcome == "last shot" and not it.handled else it.gesture
            return self._tidied(it._replace(loose=(*it.loose, *left_lying(it, before, seen)), gesture=gesture))
        return it

    def _tidied(self, it: Hypothesis, tiles: Iterable[Loose] | None = None) -> Hypothesis:
        """With these loose tiles put right, or else those that plainly have been."""
        for tile in [t for t in it.loose if is_put_right(t, it, self._seen)] if tiles is None else tiles:
            if tile.kind != "guided":
                outcome = "packed" if it.position.result and it.gesture in ("last shot", "packed") else "tidied"
                it = self._prices.paced(self._prices.next(it, outcome), outcome)
            it = it._replace(loose=tuple(other for other in it.loose if other is not tile))
        return it

    def _finished(self, node: _Node) -> Hypothesis | None:
        """The hypothesis with its loose tiles named and paid for, unless it cannot stop here."""
        it, source, seen = node.hypothesis, node.source, self._seen
        if node.hanging or node.throws < len(seen.throws) or (it.early and is_roll_due(it.position)):
            return None
        if any(seen.faces.get(block.square) in block_faces(it.position) for block in it.position.waiting):
            return None
        drawing = {block.square for block in it.position.waiting if seen.remit}  # so it may lie any way, or be gone
        loose = tuple(tile for tile in loose_tiles(it, seen) if not (tile.home in drawing and is_block(tile.tile)))
        if it.position is not source.position and (moved := changed_places(source.position, it.position)):
            # A move cannot be believed merely because its tile could since have been picked up, or moved wrongly.
            if any(tile.home in moved and tile.kind in ("lifted", *WRONG) for tile in loose):
                return None
            if seen.unwatched and any(tile.kind in WRONG for tile in loose):
                return None  # part of an explanation is only a guess
        origins = {tile.origin for tile in loose}
        it = self._tidied(it, [tile for tile in it.loose if tile.origin not in origins])
        return self._prices.with_doubts(self._prices.with_loose(it, loose))

    def _gone_on(self, sources: Sequence[Hypothesis], limit: float) -> Iterator[_Node]:
        """The table wins: the players took it as it lay."""
        before, done = self._before, set()
        for source in sources if before.clear and not before.remit else ():
            position, kinds = source.position, {tile.kind for tile in source.loose}
            if kinds <= HARMLESS | {"lifted"} or position.result:
                continue
            paid = self._prices.next(source, "gone on")._replace(spare=(), hidden_until=source.turns + _PROOF)
            if paid.cost <= limit and (key := (source.early, position.roll, paid.hidden_until)) not in done:
                done.add(key)
                with suppress(Refusal):
                    ways = paid.gone_on(before, "inferred")[: 2 if position.roll is None else 3]
                    yield from (_Node(it, it, hanging=True) for it in ways if not it.position.result)

    def _set_ups(self, unfought: list[Hypothesis]) -> Iterator[Hypothesis]:
        """Until a tile is played, the table may be a set-up, or one that has been changed."""
        source, seen, prices = unfought[0], self._seen, self._prices
        if source.position.step not in SET_UP and not (seen.fresh and seen.differences(source.position)):
            yield from (it for it in unfought if it.position.step in SET_UP)
            return
        for it, deployed_first in set_ups(source, seen, self._first_is_known):
            paid = prices.next(source, "rearranged") if seen.fresh else source
            for _ in {tile.origin for tile in it.of_kind(WRONG)} - {tile.origin for tile in source.loose}:
                paid = prices.next(paid, "added")
            it = it._replace(cost=paid.cost, account=paid.account, doubts=source.doubts)
            if it.position.step not in SET_UP and not self._first_is_known:
                it = prices.paid(it, Charge("first", (), "deployed first" if deployed_first else "deployed second"))
            if self._keep(it):
                yield prices.with_doubts(it)


def _passing_up(it: Hypothesis) -> Hypothesis:
    passed = (shot for shot in (*it.passed, *aims(it.position)) if shot.square in it.position.characters)
    return it._replace(passed=frozenset(passed)) if aims(it.position) else it
