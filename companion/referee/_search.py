"""A bounded, best-first search for the lines of play that explain a table."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from companion.referee import _costs as costs
from companion.referee._fit import Fit, fit
from companion.referee._leads import Evidence, Leads
from companion.referee._line import GESTURES, MOVES, Line
from companion.referee._scene import Scene
from companion.rules import Step

MOST_TURNS = 2
MOST_ZEROS = 4  # turns on the spot and launches
MOST_NODES = 2500
_PER_DIFFERENCE = 0.6  # roughly what it costs to explain one more square; steers the search


class _Node(NamedTuple):
    line: Line
    origin: int
    gestures: int = 0
    turns: int = 0
    zeros: int = 0
    hanging: bool = False  # ends in a silent action, which only a later one can justify


@dataclass
class Findings:
    fits: list[Fit] = field(default_factory=list)  # best first
    origins: set[int] = field(default_factory=set)  # which of the starting lines led to a fit
    closest: Line | None = None  # the line that leaves least unexplained


def search(starts: Iterable[tuple[int, Line]], evidence: Evidence) -> Findings:
    """Extend the numbered lines until they fit the table, or the bounds are reached."""
    scene, findings = evidence.scene, Findings()
    queue: list[tuple[float, int, _Node, set[str]]] = []
    order = count()
    visited: set[Hashable] = set()
    found: list[tuple[Fit, int]] = []
    limit, least = float("inf"), (float("inf"), 0.0)

    def push(node: _Node, differences: set[str]) -> None:
        left = len(differences - node.line.to_lift.keys())
        heappush(queue, (node.line.cost + _PER_DIFFERENCE * max(left - 1, 0), next(order), node, differences))

    for origin, line in starts:
        push(_Node(line.tidied(scene), origin), scene.differences(line.position))
    while queue and len(visited) < MOST_NODES:
        estimate, _, node, differences = heappop(queue)
        if estimate > limit:
            break
        key = node.line.key(), node.hanging, node.turns
        if key in visited:
            continue
        visited.add(key)
        if not node.hanging:
            if fitted := fit(node.line.passed_on(evidence.t), scene, differences, evidence.has_die):
                found.append((fitted, node.origin))
                limit = min(limit, fitted.rank() + costs.MARGIN)
            elif not found and (rest := (_unexplained(node.line, scene, differences), node.line.cost)) < least:
                least, findings.closest = rest, node.line
        for child in _children(node, evidence, differences):
            before, after = node.line.position, child.line.position
            same = after.characters is before.characters and after.blocks is before.blocks
            push(child, differences if same else scene.differences(after))
    found = [(fitted, origin) for fitted, origin in found if fitted.rank() <= limit]
    findings.fits = sorted((fitted for fitted, _ in found), key=Fit.rank)
    findings.origins = {origin for _, origin in found}
    return findings


def _children(node: _Node, evidence: Evidence, differences: set[str]) -> Iterator[_Node]:
    line = node.line
    if line.throws and (excuse := _excuse(line)) is not None:
        restored = line.throws[0].face == line.position.roll
        ignored = line._replace(
            throws=line.throws[1:], cost=line.cost + excuse, rolled_again=line.rolled_again and not restored
        )
        yield node._replace(line=ignored)
    for action, cost, how, uses_throw in Leads(line, evidence, differences):
        verb = action.verb
        turns = node.turns + (verb in ("move", "slide", "take"))
        zeros = node.zeros + (verb in ("turn", "launch"))
        if turns > MOST_TURNS or zeros > MOST_ZEROS:
            continue
        gesture = verb in GESTURES and verb != "reveal"
        if gesture and node.gestures:
            cost += costs.HURRY
        played = line.play(action, how, evidence.t, cost)
        if uses_throw:
            played = played._replace(throws=line.throws[1:])
        if verb in GESTURES and (verb not in MOVES or played.to_lift):
            played = played.tidied(evidence.scene)
        hanging = played.steps[-1].is_silent and not uses_throw
        yield _Node(played, node.origin, node.gestures + gesture, turns, zeros, hanging)


def _excuse(line: Line) -> float | None:
    """The cost of ignoring the next throw, or None if it is binding."""
    position, (face, excuse) = line.position, line.throws[0]
    if position.step is Step.OVER or (position.step is Step.ROLL and not position.squares_of(position.turn)):
        return costs.UNREAD_THROW
    if excuse is not None:
        return excuse
    rolls = (step.entry.action for step in reversed(line.steps) if step.entry.action.verb == "roll")
    return costs.NUDGE if (last := next(rolls, None)) and last.words == (str(face),) else None


def _unexplained(line: Line, scene: Scene, differences: set[str]) -> float:
    """How many tiles are out of place: one that has moved counts once."""
    position, squares = line.position, differences - line.to_lift.keys()
    missing = sum(not position.is_empty(square) for square in squares)
    extra = sum(bool(scene.tile(square)) for square in squares)
    slid = 0
    for side, pad in position.pads.items():
        if seen := scene.pads.get(side):
            missing += sum(seen.contradicts(slot, kind) for slot, kind in enumerate(pad.slots))
            slid += seen.centre not in (None, pad.centre)
    return max(missing, extra) + slid + len(line.throws) / 10
