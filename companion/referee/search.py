"""One step of the tracker: a best-first search for everything that could have happened since the last observation."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from companion.game.record import Refusal
from companion.game.view import Entry
from companion.reading import EMPTY
from companion.referee.candidates import Candidate, Candidates
from companion.referee.costs import WAYS, Charge, Costs
from companion.referee.hypothesis import GESTURES, HALF_DONE, HARMLESS, MOVES, WRONG, Account, Hypothesis, Loose
from companion.referee.loose import disorder, is_put_right, left_lying, loose_tiles
from companion.referee.observation import Observation, Thrown, changed_places, is_block, layout
from companion.referee.prospects import is_roll_due, next_to_move
from companion.referee.set_up import set_ups
from companion.rules import SET_UP, SIDES, Position, Step
from companion.rules.action import END, ROLLS, DieRoll, Move, Reveal, Shoot, Turn
from companion.rules.board import PLACE, ahead, quarter_turns
from companion.rules.effects import after
from companion.rules.legal import blast_area, block_faces, moves, shots
from companion.rules.pieces import RANGE

# Bounds on the work. They say nothing about people.
MARGIN = 14.0  # a hypothesis that costs this much more than the best is dropped: about one chance in a million
_MOST_STEPS = 600  # of one search, or five times as many after the table was unwatched
_MOST_TURNS = 2  # between two observations; with more, almost any table has an explanation
_PER_PLACE = 1.5  # about the least that explaining one more place costs; it steers the search
_PROOF = 2  # turns of legal play that bear out a table which no play led to: one by each player
_AIMS = ("victory", "good shot", "good block", "idle block", "poor shot", "no shot")

Keep = Callable[[Hypothesis], bool]


class _Node(NamedTuple):
    hypothesis: Hypothesis
    source: Hypothesis
    throws: int = 0  # how many of the observation's have been given a part
    handled: bool = False  # it has a gesture since the observation before
    begun: bool = False  # something new has been used, after which what was already lying there may count
    hanging: bool = False  # ends in an action that nothing shows, which only a later one can justify


class Search:
    """`keep` may rule hypotheses out."""

    def __init__(self, seen: Observation, before: Observation, costs: Costs, first_is_known: bool, keep: Keep) -> None:
        self._seen, self._before, self._costs = seen, before, costs
        self._first_is_known, self._keep = first_is_known, keep
        self._candidates = Candidates(seen)

    def advance(self, sources: Sequence[Hypothesis]) -> list[Hypothesis]:
        """What the sources may have become, the cheapest first.

        Those on trial are searched apart, so that there is always one that can be shown.
        """
        if self._seen.die == "away" and self._before.die != "away":
            sources = [self._next(it, "die gone") for it in sources]
        plain = [_Node(it, it) for it in sources if it.trial is None and it.position.step not in SET_UP]
        set_up = self._set_ups([it for it in sources if not it.fought])
        found = self._run(plain, [it for it in set_up if not (plain and it.of_kind(WRONG))], math.inf)
        limit = min((it.cost for it in found), default=math.inf) + MARGIN
        on_trial = [_Node(it, it) for it in sources if it.trial is not None]
        found += self._run([*on_trial, *self._gone_on(sources, limit)], [], limit)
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
            push(self._tidied(start))
        while queue and (next(order) < budget or limit == math.inf):
            estimate, _, node = heappop(queue)
            if estimate > limit:
                break
            key = node.hypothesis.key(), node.hypothesis.trial, node.throws, node.handled, node.begun, node.hanging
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
        throws = "early throw" if it.early else "spare throw" if it.spare else "no throw"
        return self._paid(it, Charge("next", (_stage(it, self._seen), _aim(it), disorder(it), throws), outcome), ways)

    def _paced(self, it: Hypothesis, gesture: str, outcome: str) -> Hypothesis:
        """With one more gesture, and the cost of how it followed the one before."""
        watched = "unwatched" if self._seen.unwatched else "partly hidden" if self._seen.unsure else "watched"
        just_won = gesture in ("packed", "shuffled") and it.gesture not in ("packed", "shuffled", "last shot")
        before = "the battle" if just_won else it.gesture
        return self._paid(it, Charge("pace", (watched, f"after {before}", f"before {gesture}"), outcome))._replace(
            gesture=gesture
        )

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
            return self._next(it, outcome)._replace(tray="used", spare=spare, gesture="a throw")

        if is_roll_due(it.position):
            yield node._replace(
                hypothesis=_passing_up(as_a("roll")).play(ROLLS[throw.face], "seen", t), begun=True, hanging=False
            )
        elif not (node.hanging or it.position.result) and sum(map(bool, it.early)) <= (it.position.step is Step.ZERO):
            yield node._replace(hypothesis=as_a("early")._replace(early=(*it.early, throw.face)))
        binds = _stage(it, self._seen) == "roll" and not throw.doubtful
        if not binds and (not node.hanging or (it.last and it.last.action == END)):
            yield node._replace(hypothesis=as_a(_idle_kind(it, throw)), hanging=False)

    def _played(self, node: _Node) -> Iterator[_Node]:
        it, seen = node.hypothesis, self._seen
        waiting = it.early or node.throws < len(seen.throws)
        if it.position.result or (it.early and is_roll_due(it.position)) or not (seen.fresh or waiting or node.begun):
            return
        for candidate in self._candidates.of(it.position, bool(waiting)):
            if self._is_new(node, candidate):
                yield from self._after(node, candidate)

    def _is_new(self, node: _Node, candidate: Candidate) -> bool:
        """Whether an action adds an account. If it could have been played sooner, a rival has it already."""
        it, (action, _, traces, _) = node.hypothesis, candidate
        if action == END:
            return bool(it.early) or not it.spare  # a throw after the move is the next roll, unless a shot follows
        if isinstance(action, Shoot):
            before, lifted = node.source.position, any(tile.home in traces for tile in it.loose)
            if (
                lifted
                and candidate.outcome != "last shot"
                and action in (*_shots(before), *_shots(next_to_move(before)))
            ):
                return False
            if node.hanging and it.last and isinstance(it.last.action, DieRoll):
                return False
        if not traces or self._is_fresh(it, traces):
            return True
        return node.begun

    def _is_fresh(self, it: Hypothesis, traces: tuple[str, ...]) -> bool:
        return not self._seen.fresh.isdisjoint((*traces, *(tile.at for tile in it.loose if tile.home in traces)))

    def _after(self, node: _Node, candidate: Candidate) -> Iterator[_Node]:
        (action, outcome, traces, hidden), it, seen, handled = candidate, node.hypothesis, self._seen, node.handled
        by_hand = isinstance(action, GESTURES) and not isinstance(action, Shoot)  # lifting a victim is the gesture
        takes = isinstance(action, GESTURES) and outcome not in ("block shot", "last shot")
        settled = [tile for tile in it.of_kind(HALF_DONE | WRONG | {"guided"}) if tile.home in traces and takes]
        settled = [tile for tile in settled if is_block(tile.tile) or not isinstance(action, Reveal)]
        foreseen = settled or (
            isinstance(action, MOVES) and it.of_kind(("ahead", "peeked"))
        )  # which leaves it few ways
        it = self._next(it, outcome, min(2, WAYS["next"][outcome]) if foreseen else None) if outcome else it
        if hidden:
            it = self._paced(it, outcome, "hidden")
        elif by_hand and (not settled or self._is_fresh(it, traces)):
            it, handled = self._paced(it, outcome, "together" if handled else "apart"), True
        if isinstance(action, Move | Turn) and action.facing:
            it = self._paid(it, Charge("turn", (), _bearing(it.position, action, action.facing)))
        if isinstance(action, GESTURES | DieRoll):
            it = it._replace(spare=frozenset(), loose=tuple(tile for tile in it.loose if tile not in settled))
        if isinstance(action, DieRoll):
            it = it._replace(
                tray="left" if seen.die == "away" else "missed" if it.tray in ("used", "left") else "unused"
            )
        elif by_hand and seen.die == "away" and it.tray == "used":
            it = it._replace(tray="missed")
        it = it if isinstance(action, Shoot) else _passing_up(it)
        shown = traces and not seen.unwatched and outcome not in ("unshown", "last shot")
        it = it.play(action, "seen" if shown else "inferred", seen.t).passed_on(seen.t)
        if isinstance(action, Move):  # a tile that is misread goes on being so
            moved = (
                tile._replace(home=action.end, at=action.end) if tile.home == action.start else tile
                for tile in it.loose
            )
            it = it._replace(loose=tuple(moved))
        if isinstance(action, Shoot | Reveal):
            it = it._replace(loose=(*it.loose, *left_lying(it, node.hypothesis, seen)))
        if it.turns - node.source.turns <= _MOST_TURNS:
            it = it._replace(gesture=outcome) if outcome == "last shot" and not handled else it
            child = _Node(it, node.source, node.throws, handled, node.begun or bool(traces), hanging=not traces)
            yield self._tidied(child) if it.loose and isinstance(action, Shoot | Reveal) else child

    def _tidied(self, node: _Node, tiles: Iterable[Loose] | None = None) -> _Node:
        """With these loose tiles put right, or else those that plainly have been."""
        it, handled = node.hypothesis, node.handled
        for tile in [t for t in it.loose if is_put_right(t, it, self._seen)] if tiles is None else tiles:
            if tile.kind != "guided":
                outcome = "packed" if it.position.result and it.gesture in ("last shot", "packed") else "tidied"
                it, handled = self._paced(self._next(it, outcome), outcome, "together" if handled else "apart"), True
            it = it._replace(loose=tuple(other for other in it.loose if other is not tile))
        return node._replace(hypothesis=it, handled=handled)

    def _finished(self, node: _Node) -> Hypothesis | None:
        """The hypothesis with its loose tiles named and paid for, unless it cannot stop here."""
        it, source, seen = node.hypothesis, node.source, self._seen
        if node.hanging or node.throws < len(seen.throws) or (it.early and is_roll_due(it.position)):
            return None
        if any(seen.faces.get(block.square) in block_faces(it.position) for block in it.position.waiting):
            return None
        loose = loose_tiles(it, seen)
        if it.position is not source.position:
            # A move cannot be believed merely because its tile could since have been picked up, or moved wrongly.
            moved = changed_places(source.position, it.position)
            if any(tile.home in moved and tile.kind in ("lifted", *WRONG) for tile in loose):
                return None
            if seen.unwatched and moved and any(tile.kind in WRONG for tile in loose):
                return None  # part of an explanation is only a guess
        origins = {tile.origin for tile in loose}
        node = self._tidied(node, [tile for tile in it.loose if tile.origin not in origins])
        return self._with_doubts(self._with_loose(node.hypothesis, loose, node.handled))

    def _with_loose(self, it: Hypothesis, loose: tuple[Loose, ...], handled: bool) -> Hypothesis:
        """Only a change costs anything: a tile that comes loose, or moves on."""
        earlier = {tile.origin: tile for tile in it.loose}
        for tile in loose:
            was = earlier.get(tile.origin)
            if tile.kind in ("guided", "left") or (was and was[:4] == tile[:4]):
                continue
            touched = not was or was[1:4] != tile[1:4]
            ways = None if not was or (touched and tile.kind in WRONG) else min(3, WAYS["next"][tile.kind]) ** touched
            if not was and tile.kind == "tried" and is_roll_due(next_to_move(it.position)):
                ways = WAYS["next"][tile.kind] * len(ROLLS[1:])
            it = self._next(it, tile.kind, ways)
            if touched and tile.kind != "aside":
                it, handled = self._paced(it, tile.kind, "together" if handled else "apart"), True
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
                question, outcome = (
                    "ambiguous",
                    "first" if tile == offered[0] else "second" if tile in offered else "neither",
                )
            else:
                question, outcome = "unknown", "tile" if tile else "empty"
            doubts.add((place, outcome))
            if (place, outcome) not in it.doubts:
                it = self._paid(it, Charge(question, (), outcome))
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
                ways = [
                    paid.amended(table, side, "inferred", before.t, moved=True).passed_on(before.t) for side in SIDES
                ]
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
        paid = self._next(source, "rearranged") if seen.fresh else source
        for it, deployed_first in set_ups(source, seen, self._first_is_known):
            it = it._replace(cost=paid.cost, account=paid.account, doubts=source.doubts)
            if it.position.step not in SET_UP and not self._first_is_known:
                it = self._paid(it, Charge("first", (), "deployed first" if deployed_first else "deployed second"))
            if self._keep(it):
                yield self._with_doubts(it)


def _bearing(position: Position, action: Move | Turn, facing: str) -> str:
    """Whether a quarter turn points a character nearer to an enemy than the other quarter turn would."""
    who, square = position.characters[action.squares[0]], action.squares[-1]
    enemies = [PLACE[at] for at, other in position.characters.items() if other.side != who.side]
    misses = {}
    for way in quarter_turns(who.facing):
        line = (square, *ahead(square, way)[: RANGE[who.kind]])
        x, y = PLACE[line[-1]]
        short = RANGE[who.kind] + 1 - len(line)  # squares of its range that are lost in the sea
        misses[way] = min((abs(x - a) + abs(y - b) for a, b in enemies), default=0) + 3 * short
    return "towards" if misses[facing] == min(misses.values()) else "away"


def _idle_kind(it: Hypothesis, throw: Thrown) -> str:
    if throw.doubtful:
        return "nudge"
    guess = next(it.rolls(), None) if it.tray != "used" else None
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
    if not it.fought and it.tray == "used":
        return "first roll"
    if disorder(it) != "tidy":
        return "roll, once tidy"
    return "roll" if it.tray == "used" else f"roll, tray {it.tray}"


@lru_cache(maxsize=256)
def _step(position: Position) -> str:
    if position.waiting or position.step in SET_UP:
        return "block" if position.waiting else "set-up"
    stuck = position.step is Step.TAKE or (position.step is Step.MOVE and not moves(position))
    return "stuck" if stuck else "launch" if position.step is Step.ROLL else str(position.step)


def _passing_up(it: Hypothesis) -> Hypothesis:
    if not (there := _shots(it.position)):
        return it
    return it._replace(passed=frozenset(shot for shot in (*it.passed, *there) if shot.square in it.position.characters))


def _aim(it: Hypothesis) -> str:
    """The best thing that could be shot, as a circumstance of what happens next."""
    aims = [(_AIMS.index(aim), shot in it.passed) for shot, aim in _shots(it.position).items()]
    best, passed = min(aims, default=(-1, False))
    return _AIMS[best] + ", passed up" * passed


@lru_cache(maxsize=256)
def _shots(position: Position) -> dict[Shoot, str]:
    """Each shot, with what it would bring."""
    found = {}
    for shot in shots(position):
        then = after(position, shot)
        cleared = blast_area(then.waiting[0]) if then.waiting else position.characters.keys() - then.characters.keys()
        gain = sum(
            1 if who.side != position.turn else -1 for at in set(cleared) if (who := position.characters.get(at))
        )
        good = "victory" if then.result == position.turn else "good block" if then.waiting else "good shot"
        found[shot] = good if gain > 0 else "idle block" if gain == 0 and then.waiting else "poor shot"
    return found
