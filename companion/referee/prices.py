"""Charges a hypothesis for each thing that it supposes, in the circumstances in which it supposes it."""

from functools import lru_cache

from companion.reading import EMPTY
from companion.referee.costs import WAYS, Charge, Costs
from companion.referee.hypothesis import OUT_OF_PLACE, WRONG, Hypothesis, Loose
from companion.referee.observation import Observation, layout
from companion.rules import SET_UP, Position, Step
from companion.rules.action import ROLLS, Shoot
from companion.rules.effects import after
from companion.rules.legal import blast_area, shots
from companion.rules.turn_progress import is_roll_due, is_stuck, next_to_move

_AIMS = ("victory", "good shot", "good block", "idle block", "poor shot", "no shot")  # the most tempting first
_GRAVEST_FIRST = (
    "packed", "peeked", "ahead", "tried shot", "tried", "unturned", "short", "stepped", "twisted", "lifted", "aside",
    "parked", "left", "back", "rearranged", "stray",
)  # fmt: skip


class Prices:
    def __init__(self, seen: Observation, costs: Costs) -> None:
        self._seen, self._costs = seen, costs

    def paid(self, it: Hypothesis, charge: Charge, ways: float | None = None) -> Hypothesis:
        return it._replace(cost=it.cost + self._costs.of(charge, ways), account=(charge, it.account))

    def next(self, it: Hypothesis, outcome: str, ways: float | None = None) -> Hypothesis:
        """With the cost of the next thing that happens."""
        throws = "early throw" if it.early else "spare throw" if it.spare else "no throw"
        return self.paid(it, Charge("next", (self.stage(it), _aim(it), _disorder(it), throws), outcome), ways)

    def paced(self, it: Hypothesis, gesture: str, hidden: bool = False) -> Hypothesis:
        """With one more gesture, and the cost of how it followed the one before."""
        watched = "unwatched" if self._seen.unwatched else "partly hidden" if self._seen.unsure else "watched"
        just_won = gesture in ("packed", "shuffled") and it.gesture not in ("packed", "shuffled", "last shot")
        before = "the battle" if just_won else it.gesture
        circumstances = watched, f"after {before}", f"before {gesture}", f"{before}, then {gesture}"
        charge = Charge("pace", circumstances, "hidden" if hidden else "together" if it.handled else "apart")
        return self.paid(it, charge)._replace(gesture=gesture, handled=it.handled or not hidden)

    def with_loose(self, it: Hypothesis, loose: tuple[Loose, ...]) -> Hypothesis:
        """Only a change costs anything: a tile that comes loose, or moves on."""
        earlier = {tile.origin: tile for tile in it.loose}
        for tile in loose:
            was = earlier.get(tile.origin)
            if tile.kind in ("guided", "left") or (was and was[:4] == tile[:4]):
                continue
            touched, usual = not was or was[1:4] != tile[1:4], WAYS["next"][tile.kind]
            ways = usual if not was or (touched and tile.kind in WRONG) else min(3, usual) if touched else 1
            any_roll = not was and tile.kind == "tried" and is_roll_due(next_to_move(it.position))
            it = self.next(it, tile.kind, ways * len(ROLLS[1:]) if any_roll else ways)
            it = self.paced(it, tile.kind) if touched and tile.kind != "aside" else it
            it = it._replace(loose=(*(other for other in it.loose if other is not was), tile))
        return it._replace(loose=loose)

    def with_doubts(self, it: Hypothesis) -> Hypothesis:
        """Each unsure place costs by how what is supposed to lie there agrees with the reader."""
        seen = self._seen
        if len(seen.unsure) == len(seen.hidden) and not it.doubts:
            return it
        table = {**layout(it.position), **{tile.home: EMPTY for tile in it.loose if tile.home}}
        table |= {tile.at: tile.tile for tile in it.loose if tile.at}
        doubts = {doubt for doubt in it.doubts if doubt[0] in seen.hidden}
        for place in sorted(seen.unsure.keys() - seen.hidden):
            tile, offered = table.get(place, EMPTY), seen.unsure[place]
            rank = "" if not offered else "first" if tile == offered[0] else "second" if tile in offered else "neither"
            doubts.add((place, rank))
            if (place, rank) not in it.doubts:  # glare is paid for once, whatever comes and goes beneath it
                unknown = Charge("unknown", (), "tile" if tile else "empty")
                it = self.paid(it, Charge("ambiguous", (), rank) if rank else unknown)
        return it._replace(doubts=frozenset(doubts))

    def stage(self, it: Hypothesis) -> str:
        """How far the turn has got, and what is known of the die."""
        position, seen = it.position, self._seen
        if position.waiting or position.step in SET_UP:
            return "block" if position.waiting else "set-up"
        if not is_roll_due(position):
            return "stuck" if is_stuck(position) else "launch" if position.step is Step.ROLL else str(position.step)
        if seen.die == "none" and not seen.throws:
            return "no die"
        if seen.die == "away" or seen.unwatched:
            return "die away"
        if not it.fought and it.tray == "used":  # throws for who starts come in pairs, until one is higher
            undecided = len(it.spare) % 2 or len(set(it.spare[-2:])) == 1
            return "who starts" if undecided else "first roll, decided" if it.spare else "first roll"
        roll = "roll" if it.tray == "used" else f"roll, tray {it.tray}"
        return roll if _disorder(it) == "tidy" else "roll, once tidy"


def _disorder(it: Hypothesis) -> str:
    """The gravest thing that is loose."""
    kinds = [tile.kind for tile in it.loose] + ["packed"] * (it.gesture == "last shot")
    if wrong := [kind for kind in kinds if kind in OUT_OF_PLACE]:
        return "one wrong" if len(wrong) == 1 else "being cleared" if wrong.count("removed") > 1 else "several wrong"
    return next((kind for kind in _GRAVEST_FIRST if kind in kinds), "tidy")


def _aim(it: Hypothesis) -> str:
    """The best thing that could be shot."""
    found = [(_AIMS.index(aim), shot in it.passed) for shot, aim in aims(it.position).items()]
    best, passed = min(found, default=(-1, False))
    return _AIMS[best] + ", passed up" * passed


@lru_cache(maxsize=256)
def aims(position: Position) -> dict[Shoot, str]:
    """Each shot, with what it would bring."""
    found, characters = {}, position.characters
    for shot in shots(position):
        then = after(position, shot)
        cleared = blast_area(then.waiting[0]) if then.waiting else characters.keys() - then.characters
        gain = sum(1 if characters[at].side != position.turn else -1 for at in characters.keys() & cleared)
        good = "victory" if then.result == position.turn else "good block" if then.waiting else "good shot"
        found[shot] = good if gain > 0 else "idle block" if gain == 0 and then.waiting else "poor shot"
    return found
