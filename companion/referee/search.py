"""One step of the tracker: a best-first search for everything that could have happened since the last observation."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from companion.game.record import Refusal
from companion.game.view import Entry, How
from companion.reading import EMPTY
from companion.referee.candidates import Candidate, Candidates
from companion.referee.costs import WAYS, Charge, Costs
from companion.referee.hypothesis import GESTURES, HALF_DONE, HARMLESS, WRONG, Account, Hypothesis, Loose
from companion.referee.loose import disorder, loose_tiles
from companion.referee.observation import Observation, Thrown, changed_places, layout
from companion.referee.prospects import is_roll_due, next_to_move
from companion.referee.set_up import set_ups
from companion.rules import SET_UP, SIDES, Position, Step
from companion.rules.action import ROLLS, DieRoll, Reveal
from companion.rules.effects import after
from companion.rules.legal import moves, shots

# Bounds on the work. They say nothing about people.
MARGIN = 14.0  # a hypothesis that costs this much more than the best is dropped: about one chance in a million
_MOST_STEPS = 400  # of one search, or four times as many after the table was unwatched
_MOST_TURNS = 2  # between two observations; with more, almost any table has an explanation
_MOST_EARLY = 3  # throws that wait for their rolls
_PER_PLACE = 1.5  # about the least that explaining one more place costs; it steers the search
_PROOF = 2  # turns of legal play that bear out a table which no play led to: one by each player
_FREE = ("left", "guided")  # kinds of loose tile that take no gesture

Keep = Callable[[Hypothesis], bool]


class _Node(NamedTuple):
    hypothesis: Hypothesis
    source: Hypothesis
    throws: int = 0  # how many of the observation's have been given a part
    gestures: int = 0
    begun: bool = False  # something new has been used, after which what was already lying there may count
    hanging: bool = False  # ends in an action that nothing shows, which only a later one can justify


class Search:
    """`keep` may rule hypotheses out."""

    def __init__(self, seen: Observation, before: Observation, costs: Costs, first_is_known: bool, keep: Keep) -> None:
        self._seen, self._before, self._costs = seen, before, costs
        self._first_is_known, self._keep = first_is_known, keep
        self._candidates: dict[Position, list[Candidate]] = {}

    def advance(self, sources: Sequence[Hypothesis]) -> list[Hypothesis]:
        """What the sources may have become, the cheapest first.

        Those on trial are searched apart, so that there is always one that can be shown.
        """
        plain = [_Node(it, it) for it in sources if it.trial is None and it.position.step not in SET_UP]
        unfought = [it for it in sources if not it.fought]
        found = self._run(plain, list(self._set_ups(unfought)), math.inf)
        limit = min((it.cost for it in found), default=math.inf) + MARGIN
        on_trial = [_Node(it, it) for it in sources if it.trial is not None]
        found += self._run([*on_trial, *self._gone_on(sources, limit)], [], limit)
        proved = (it._replace(trial=None) if it.position.result or it.turns >= (it.trial or 0) else it for it in found)
        return sorted(proved, key=lambda it: it.cost)

    def _run(self, starts: list[_Node], found: list[Hypothesis], limit: float) -> list[Hypothesis]:
        queue: list[tuple[float, int, _Node]] = []
        order, visited = count(), dict[Hashable, float]()
        limit = min([limit, *(it.cost + MARGIN for it in found)])
        budget = _MOST_STEPS * (4 if self._seen.unwatched else 1)

        def push(node: _Node) -> None:
            it = node.hypothesis
            unexplained = self._seen.differences(it.position).difference(*(loose.places for loose in it.loose))
            if (estimate := it.cost + _PER_PLACE * len(unexplained)) <= limit:
                heappush(queue, (estimate, next(order), node))

        for start in starts:
            push(start)
        while queue and (len(visited) < budget or limit == math.inf):
            estimate, _, node = heappop(queue)
            if estimate > limit:
                break
            key = node.hypothesis.key(), node.throws, bool(node.gestures), node.begun, node.hanging
            if visited.get(key, math.inf) <= node.hypothesis.cost:
                continue
            visited[key] = node.hypothesis.cost
            if (finished := self._finished(node)) and self._keep(finished):
                found.append(finished)
                limit = min(limit, finished.cost + MARGIN)
            for child in (*self._thrown(node), *self._played(node)):
                push(child)
        return found

    def _paid(self, it: Hypothesis, charge: Charge, ways: float | None = None) -> Hypothesis:
        return it._replace(cost=it.cost + self._costs.of(charge, ways), account=Account(charge, it.account))

    def _next(self, it: Hypothesis, outcome: str, ways: float | None = None) -> Hypothesis:
        """With the cost of the next thing that happens."""
        circumstances = _stage(it, self._seen), _aim(it.position), disorder(it), "spare throw" if it.spare else "no spare"
        return self._paid(it, Charge("next", circumstances, outcome), ways)

    def _paced(self, it: Hypothesis, outcome: str) -> Hypothesis:
        watched = "unwatched" if self._seen.unwatched else "watched" if self._seen.clear else "a hand in view"
        return self._paid(it, Charge("pace", (watched, disorder(it)), outcome))

    def _thrown(self, node: _Node) -> Iterator[_Node]:
        """Each part that the next throw could play: a roll, a roll that is not yet due, or none."""
        it, t = node.hypothesis, self._seen.t
        if it.early and is_roll_due(it.position):
            rolled = it._replace(early=it.early[1:], spare=frozenset()).play(ROLLS[it.early[0]], "seen", t)
            yield node._replace(hypothesis=rolled, hanging=False)
            return
        if node.throws == len(self._seen.throws):
            return
        throw = self._seen.throws[node.throws]
        node = node._replace(throws=node.throws + 1)

        def as_a(outcome: str) -> Hypothesis:
            spare = frozenset() if outcome == "roll" else it.spare | {throw.face}
            return self._next(it, outcome)._replace(unseen_rolls=0, spare=spare)

        if is_roll_due(it.position):
            yield node._replace(hypothesis=as_a("roll").play(ROLLS[throw.face], "seen", t), begun=True, hanging=False)
        elif not (node.hanging or it.position.result) and len(it.early) < _MOST_EARLY:
            yield node._replace(hypothesis=as_a("early")._replace(early=(*it.early, throw.face)))
        if not node.hanging and (throw.doubtful or _stage(it, self._seen) != "roll"):  # the turn's own throw binds
            yield node._replace(hypothesis=as_a(_idle_kind(it, throw)))

    def _played(self, node: _Node) -> Iterator[_Node]:
        it, seen = node.hypothesis, self._seen
        waiting = it.early or node.throws < len(seen.throws)
        if it.position.result or (it.early and is_roll_due(it.position)) or not (seen.fresh or waiting or node.begun):
            return
        if it.position not in self._candidates:
            self._candidates[it.position] = list(Candidates(it.position, seen))
        after_a_roll = bool(node.hanging and it.last and isinstance(it.last.action, DieRoll))
        for action, outcome, traces, hidden in self._candidates[it.position]:
            if traces and not node.begun and seen.fresh.isdisjoint(traces):
                continue  # it was there to be seen before, and a rival has it already
            if after_a_roll and outcome.endswith("shot"):
                continue  # a shot needs no roll to be invented for it
            settled = [loose for loose in it.loose if loose.home in traces and loose.kind in HALF_DONE | WRONG]
            settled = settled if outcome != "last shot" else []
            gesture = isinstance(action, GESTURES) and not isinstance(action, Reveal)
            child = self._next(it, "finish" if settled and gesture else outcome) if outcome else it
            if gesture:
                child = self._paced(child, "hidden" if hidden else "together" if node.gestures else "apart")
                child = child._replace(spare=frozenset())
            elif isinstance(action, DieRoll):
                child = child._replace(unseen_rolls=min(it.unseen_rolls + 1, 2), spare=frozenset())
            shown = traces and not seen.unwatched and outcome not in ("unshown", "last shot")
            how: How = "seen" if shown else "inferred"
            if settled and outcome != "block shot":
                child = child._replace(loose=tuple(loose for loose in it.loose if loose not in settled))
            child = child.play(action, how, seen.t).passed_on(seen.t)
            if child.turns - node.source.turns <= _MOST_TURNS:
                yield _Node(child, node.source, node.throws, node.gestures + gesture, node.begun or bool(traces), not traces)

    def _finished(self, node: _Node) -> Hypothesis | None:
        """The hypothesis with its loose tiles named and paid for, unless it cannot stop here."""
        it, source, seen = node.hypothesis, node.source, self._seen
        if node.hanging or node.throws < len(seen.throws) or (it.early and is_roll_due(it.position)):
            return None
        loose = loose_tiles(it, source, seen)
        if node.gestures:
            # A move cannot be believed merely because its tile could since have been picked up, or moved wrongly.
            moved = changed_places(source.position, it.position)
            if any(tile.home in moved and tile.kind in ("lifted", *WRONG) for tile in loose):
                return None
            if seen.unwatched and any(tile.kind in WRONG for tile in loose):
                return None  # part of an explanation is only a guess
        return self._with_doubts(self._with_loose(it, loose, node.gestures))

    def _with_loose(self, it: Hypothesis, loose: tuple[Loose, ...], gestures: int) -> Hypothesis:
        """Only a change costs anything: a tile that comes loose, moves on, or is put right."""
        earlier = {tile.home or tile.at: tile for tile in it.loose}
        now = {tile.home or tile.at: tile for tile in loose}
        for place in sorted(earlier.keys() - now.keys(), key=str):
            outcome = "packed" if it.position.result else "tidied"
            it = self._next(it, outcome) if earlier[place].kind != "guided" else it
            it = it._replace(loose=tuple(tile for tile in it.loose if tile is not earlier[place]))
        for place, tile in now.items():
            was = earlier.get(place)
            if tile.kind in _FREE or (was and was[:4] == tile[:4]):
                continue
            touched = not was or was[1:4] != tile[1:4]
            ways = None if not was or (touched and tile.kind in WRONG) else min(3, WAYS["next"][tile.kind]) ** touched
            if not was and tile.kind in ("tried", "ahead") and is_roll_due(next_to_move(it.position)):
                ways = WAYS["next"][tile.kind] * len(ROLLS[1:])
            it = self._next(it, tile.kind, ways)
            if touched:
                it, gestures = self._paced(it, "together" if gestures else "apart"), gestures + 1
            it = it._replace(loose=(*(other for other in it.loose if other is not was), tile))
        return it._replace(loose=loose)

    def _with_doubts(self, it: Hypothesis) -> Hypothesis:
        """Each unsure place costs by how what is supposed to lie there agrees with the reader."""
        seen = self._seen
        if len(seen.unsure) == len(seen.hidden) and not it.doubts:
            return it
        table = {**layout(it.position), **{tile.home: EMPTY for tile in it.loose if tile.home}}
        table |= {tile.at: tile.tile for tile in it.loose if tile.at}
        doubts = {doubt for doubt in it.doubts if doubt[0] in seen.hidden}
        for place in sorted(seen.unsure.keys() - seen.hidden):
            tile, offered = table.get(place, EMPTY), seen.unsure[place]
            if offered:
                question, outcome = "ambiguous", "first" if tile == offered[0] else "second" if tile in offered else "neither"
            else:
                question, outcome = "unknown", "tile" if tile else "empty"
            doubts.add((place, outcome))
            if (place, outcome) not in it.doubts:
                it = self._paid(it, Charge(question, ("any",), outcome))
        return it._replace(doubts=frozenset(doubts))

    def _gone_on(self, sources: Sequence[Hypothesis], limit: float) -> Iterator[_Node]:
        """The table wins: the players take it as it lay, with either side having moved, or with the roll still to use."""
        before, done = self._before, set()
        for source in sources:
            position, kinds = source.position, {tile.kind for tile in source.loose}
            if kinds <= HARMLESS | {"lifted"} or position.result or not before.clear:
                continue
            paid = self._next(source, "gone on")._replace(spare=frozenset(), trial=source.turns + _PROOF)
            if paid.cost > limit or (key := (source.early, position.roll, source.trial)) in done:
                continue
            done.add(key)
            table = before.laid_over(position, [tile.at for tile in source.of_kind(HARMLESS) if tile.at])
            with suppress(Refusal):
                ways = [paid.amended(table, side, "inferred", before.t, moved=True).passed_on(before.t) for side in SIDES]
                if position.roll is not None:
                    roll = Entry(ROLLS[position.roll], "inferred", before.t)
                    ways.append(paid.amended(table, position.turn, "inferred", before.t).replayed([roll]))
                yield from (_Node(it, it, hanging=True) for it in ways if not it.position.result)

    def _set_ups(self, unfought: list[Hypothesis]) -> Iterator[Hypothesis]:
        """Until a tile is played, the table may be a set-up, or one that has been changed."""
        if not unfought:
            return
        source, seen = unfought[0], self._seen
        ready = source.position.step not in SET_UP
        if ready and not (seen.fresh and seen.differences(source.position)):
            yield from (it for it in unfought if it.position.step in SET_UP)
            return
        paid = self._next(source, "rearranged") if ready else source
        for it, deployed_first in set_ups(source, seen, self._first_is_known):
            it = it._replace(cost=paid.cost, account=paid.account, doubts=source.doubts)
            if it.position.step not in SET_UP and not self._first_is_known:
                it = self._paid(it, Charge("first", ("any",), "deployed first" if deployed_first else "deployed second"))
            if self._keep(it) and not (ready and it.of_kind(WRONG)):
                yield self._with_doubts(it)


def _idle_kind(it: Hypothesis, throw: Thrown) -> str:
    if throw.doubtful:
        return "nudge"
    guess = next(it.rolls(), None) if it.unseen_rolls else None
    return "late" if guess and guess.action == ROLLS[throw.face] else "idle"


def _stage(it: Hypothesis, seen: Observation) -> str:
    """How far the turn has got, as a circumstance of what happens next."""
    position = it.position
    if not is_roll_due(position):
        return _step(position)
    if seen.die == "none" and not seen.throws:
        return "no die"
    if seen.die == "away" or seen.unwatched:
        return "die away"
    if not it.fought and not it.unseen_rolls:
        return "first roll"
    if disorder(it) != "tidy":
        return "roll, once tidy"
    return ("roll", "roll, the last unseen", "roll, two unseen")[it.unseen_rolls]


@lru_cache(maxsize=256)
def _step(position: Position) -> str:
    if position.waiting or position.step in SET_UP:
        return "block" if position.waiting else "set-up"
    stuck = position.step is Step.TAKE or (position.step is Step.MOVE and not moves(position))
    return "stuck" if stuck else "launch" if position.step is Step.ROLL else str(position.step)


@lru_cache(maxsize=256)
def _aim(position: Position) -> str:
    """The best thing that could be shot."""
    targets = [position.characters.get(shot.target) for shot in shots(position)]
    if any(after(position, shot).result == position.turn for shot in shots(position)):
        return "victory in range"
    if any(who and who.side != position.turn for who in targets):
        return "enemy in range"
    return "block in range" if None in targets else "own in range" if targets else "nothing in range"
