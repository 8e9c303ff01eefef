"""Puts a foul into words: the rule that a hypothesis's wrong tiles break, and the cure.

A side is named as the offender only where the table shows it: the tile is that side's, and so is the turn.
"""

from itertools import combinations, islice

from companion.game.narration import tiles_on
from companion.game.view import Foul, Rail
from companion.message import Message
from companion.referee.hypothesis import PLACED, WRONG, Hypothesis, Loose
from companion.referee.observation import BLOCK, SLOT, is_twin, layout
from companion.rules import SIDES, Action, Character, Position, Step, refusal
from companion.rules.action import ROLLS, Launch, Move, Reveal, Shoot, Slide, Turn
from companion.rules.board import FILES, PLACE, ahead, distance, heading
from companion.rules.pieces import FORWARD, KIND_NAMES, RANGE
from companion.rules.turn_progress import is_roll_due, is_stuck, next_to_move

_HIGHEST_ROLL = len(ROLLS) - 1
_RECENT = 12  # actions: a turn with a chain of blocks, and the next turn's move


def foul_in(hypothesis: Hypothesis, released_move_is_final: bool) -> Foul:
    """The hypothesis must have a wrong tile."""
    position, wrong = next_to_move(hypothesis.position), hypothesis.of_kind(WRONG)
    if named := next((it.foul for it in wrong if it.foul), None):
        return named
    if hypothesis.of_kind(["out of turn"]):
        # The next player has moved a tile, so what this turn left undone is the foul.
        if position.waiting:
            about = {"square": position.waiting[0].square}
            return Foul(Message("rule.block-waits", about), Message("cure.reveal", about), (about["square"],))
        if is_stuck(position):
            about = {"side": position.turn}
            return Foul(Message("rule.step-take", about), Message("cure.take", about))
        wrong = hypothesis.of_kind((PLACED | WRONG | {"lifted"}) - {"tried", "out of turn"}) or wrong
    return _Wording(hypothesis, position, wrong, released_move_is_final).foul()


class _Wording:
    def __init__(self, hypothesis: Hypothesis, position: Position, wrong: list[Loose], final: bool) -> None:
        self._hypothesis, self._position, self._wrong, self._final = hypothesis, position, wrong, final

    def foul(self) -> Foul:
        for one, other in combinations(self._wrong, 2):
            if one.home in PLACE and one.at in PLACE and (one.home, one.at) == (other.at, other.home):
                values = {"squares": ", ".join(sorted(one.places))}
                return self._foul(Message("foul.swapped", values), Message("cure.swap-back", values))
        it = min(self._wrong, key=lambda it: (it.since, -len(it.places)))
        if it.home in SIDES:
            return self._slid(it.home, str(it.tile))
        if it.home in SLOT:
            return self._off_the_pad(it, *SLOT[it.home])
        if it.home is None:
            return self._added()
        if it.at in PLACE and isinstance(it.tile, Character):
            return self._moved(it, it.home, it.at, it.tile)
        return self._removed(it, it.home)

    def _foul(self, message: Message, cure: Message, side: str | None = None) -> Foul:
        wrong = tuple(sorted(it.at for it in self._wrong if it.at and it.at in PLACE))
        belongs = tuple(sorted(it.home for it in self._wrong if it.home and it.home in PLACE))
        return Foul(message, cure, wrong, belongs, side)

    def _refusal(self, action: Action, step: Step, roll: int) -> Message | None:
        """If no roll was seen, a gesture is judged with the one that it implies."""
        position = self._position
        return refusal(position._replace(step=step, roll=roll) if is_roll_due(position) else position, action)

    def _moved(self, it: Loose, start: str, end: str, now: Character) -> Foul:
        position, last = self._position, self._hypothesis.last_move()
        who, length = position.characters[start], distance(start, end)
        about = {"kind": KIND_NAMES[who.kind], "square": start, "facing": who.facing}
        cure, turned = Message("cure.put-back" if length else "cure.turn-back", about), now.facing != who.facing
        if who.side != position.turn and last and last.before.turn == who.side and position.step is Step.ROLL:
            name = "move-final" if self._final and start in last.action.squares else "moved-already"
            return self._foul(Message(f"foul.{name}", {**about, "side": who.side, "other": position.turn}), cure)
        if who.side != position.turn:
            return self._foul(Message("rule.opponents-tile", {**about, "owner": who.side, "side": position.turn}), cure)
        if it.kind == "rethrown":
            roll = position.roll or 0
            message = Message("foul.rolled-again", {"side": who.side, "roll": roll})
            return self._foul(message, Message("cure.use-roll", {**about, "roll": roll}), who.side)
        if length:
            move = Move(start, end, now.facing if turned else None)
            reason = self._refusal(move, Step.MOVE, min(length + turned, _HIGHEST_ROLL))
        else:
            reason = self._refusal(Turn(start, now.facing), Step.ZERO, 0)
        if position.step is Step.ROLL and length + turned > _HIGHEST_ROLL and heading(start, end) == who.facing:
            reason = Message("foul.too-far", about)
        return self._foul(reason or Message("foul.two-tiles"), cure, who.side)

    def _off_the_pad(self, it: Loose, side: str, slot: int) -> Foul:
        position, pad = self._position, self._position.pads[side]
        home, own = (Rail(side, pad.centre),), side if side == position.turn else None
        if it.at is None or it.at in SLOT:
            cure = Message("cure.pad-order", {"side": side, "slots": pad.slots})
            return Foul(Message("foul.pad-order"), cure, pad_wrong=home)
        out_of_turn = Message("foul.out-of-turn", {"side": position.turn})
        message = self._refusal(Launch(it.at), Step.ZERO, 0) if own else out_of_turn
        if message is None and pad.launch_square(slot) != it.at:
            message = Message("rule.launch-square", {"square": it.at, "side": side})
        cure = Message("cure.back-to-pad", {"kind": KIND_NAMES[pad.slots[slot]], "slot": slot + 1})
        foul = self._foul(message or Message("foul.launch-facing", {"facing": FORWARD[side]}), cure)
        return Foul(foul.message, cure, foul.wrong, foul.belongs, own, pad_belongs=home)

    def _slid(self, side: str, centre: str) -> Foul:
        position, home = self._position, self._position.pads[side].centre
        if side != position.turn:
            message = Message("foul.out-of-turn", {"side": position.turn})
        elif position.step is Step.ROLL and abs(FILES.index(centre) - FILES.index(home)) > _HIGHEST_ROLL:
            message = Message("foul.pad-too-far")
        else:
            message = refusal(position, Slide(centre)) or Message("rule.pad-needs-zero")
        foul = self._foul(message, Message("cure.pad-back", {"side": side, "file": home}))
        own = side if side == position.turn else None
        return Foul(message, foul.cure, foul.wrong, foul.belongs, own, (Rail(side, centre),), (Rail(side, home),))

    def _removed(self, it: Loose, square: str) -> Foul:
        position, should = self._position, layout(self._position)
        missing = {at: str(should[at]) for loose in self._wrong if (at := loose.home) and at in PLACE}
        cure, who = Message("cure.return", {"tiles": tiles_on(missing)}), position.characters.get(square)
        if any(played.action == Reveal(square, "safe") for played in islice(self._hypothesis.history(), _RECENT)):
            return self._foul(Message("foul.not-put-back", {"squares": square}), cure)
        if who and who.side == position.turn:
            about = {"side": who.side, "kind": KIND_NAMES[who.kind], "square": square}
            return self._foul(Message("foul.missing", about), cure)
        if it.at == square:
            cure = Message("cure.face-down", {"square": square})
        elif it.at and should[square] == BLOCK:
            return self._foul(Message("rule.block-fixed", {"square": square}), cure)
        aims = [
            (abs(distance(start, square) - RANGE[shooter.kind]), start)
            for start, shooter in position.characters.items()
            if shooter.side == position.turn and square in ahead(start, shooter.facing)
        ]
        shot = Shoot(min(aims)[1], square) if aims else None  # the one that the player most likely had in mind
        reason = shot and refusal(position._replace(step=Step.MOVED, waiting=()), shot)
        return self._foul(reason or Message("foul.no-hit", {"square": square}), cure)

    def _added(self) -> Foul:
        extra = {it.at: it.tile for it in self._wrong if it.at and not it.home}
        recent = islice(self._hypothesis.history(), _RECENT)
        fell = any(is_twin(played.before.characters.get(at), extra[at]) for played in recent for at in extra)
        message = Message("foul.left-standing" if fell else "foul.not-in-play", {"squares": ", ".join(extra)})
        return self._foul(message, Message("cure.remove", {"tiles": tiles_on(extra)}))
