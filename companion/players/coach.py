"""What the players ask the engine. Each function imports it, so that a game between two people never loads it."""

from random import Random
from typing import TYPE_CHECKING, NamedTuple

from companion.game.inputs import Record
from companion.game.record import position_after
from companion.message import Message
from companion.players.thinking import Stop
from companion.rules import SET_UP, Action, Options, Position, Step
from companion.rules.effects import after
from companion.rules.pieces import KIND_NAMES

if TYPE_CHECKING:
    from companion.engine import Play

MUCH = 0.15  # of the chance of winning: about what a character is worth early in a battle


class Advice(NamedTuple):
    action: Action
    why: Message


class Blunder(NamedTuple):
    before: float  # the chance of winning with the best play
    now: float


def chosen_action(level: str, seed: int, position: Position, stop: Stop) -> Action:
    """The computer's action. A seed gives the same one for the same table, so an undo or a restart changes nothing."""
    from companion.engine import choose

    return choose(position, level, Random(f"{seed} {sorted(position.tiles.items())} {position.roll}"), stop).action


def is_losing(position: Position, side: str, stop: Stop) -> bool:
    """Whether a side is well behind. Nobody is before the first loss, whatever the engine thinks of a set-up."""
    from companion.engine import chance_of_winning

    return any(position.lost.values()) and chance_of_winning(position, side, stop) <= 0.5 - MUCH


def best_advice(position: Position, stop: Stop) -> Advice:
    from companion.engine import rank

    best = rank(position, stop)[0]
    if position.step in SET_UP:  # the engine weighs only deployments, and draws the rest at random
        return Advice(best.actions[0], Message("why.set-up" if position.step is Step.DEPLOY else "why.any"))
    return Advice(best.actions[0], _why(best))


def blunder_in(options: Options, record: Record, side: str, stop: Stop) -> Blunder | None:
    """Whether the last action of a record was this side's, and threw away much."""
    from companion.engine import chance_of_winning, rank

    before = position_after(options, record[:-1])
    if before.to_act != side:
        return None
    best, now = rank(before, stop)[0].win, chance_of_winning(after(before, record[-1].action), side, stop)
    return Blunder(best, now) if best - now >= MUCH else None


def _why(play: "Play") -> Message:
    """What the play gains, and what it risks."""
    taken = play.takes or play.may_take
    if not taken:
        gain = Message("why.chance", {"percent": round(100 * play.win)})
    else:
        name = ("takes" if play.takes else "may-take") + ("-many" if taken[1:] else "")
        gain = Message(f"why.{name}", {"kind": KIND_NAMES[taken[0][1].kind], "count": len(taken)})
    if lost := play.loses or play.may_lose:
        risk = Message("why.loses" if play.loses else "why.may-lose", {"count": len(lost)})
    elif play.end.result or play.actions[-1].verb not in ("end", "slide", "take"):
        return Message("why.only", {"gain": (gain,)})  # the turn does not pass, so there is no reply to tell of
    elif play.under_fire or len(play.hit_back) > 2:
        risk = Message("why.exposed")
    else:
        rolls = dict(zip(("one", "other"), play.hit_back, strict=False))
        risk = Message(f"why.hit-back-{len(rolls)}", rolls)
    return Message("why.both", {"gain": (gain,), "risk": (risk,)})
