"""Changes that the players make to the record. Each function raises Refusal if it cannot be done."""

from collections.abc import Iterable
from itertools import product

from companion.game.inputs import HELP_LEVELS, Help
from companion.game.view import Entry, How, Record
from companion.message import Message
from companion.rules import SIDES, Action, Position, Step, act, parse_action, refusal
from companion.rules.action import (
    END,
    PAD,
    ROLLS,
    STUCK,
    DieRoll,
    End,
    HouseRule,
    Nominate,
    Reveal,
    Shoot,
    Stuck,
    Take,
    TakeSlot,
)
from companion.rules.effects import after

SILENT = End | Nominate | Stuck | DieRoll  # no tile shows these


class Refusal(Exception):
    def __init__(self, message: Message) -> None:
        super().__init__(message.code)
        self.message = message


def undone(record: Record) -> Record:
    """Without the last thing that a player did, and whatever was inferred around it."""
    entries = list(record)

    def drop_silent() -> None:
        while entries and entries[-1].how == "inferred" and isinstance(entries[-1].action, SILENT):
            entries.pop()

    drop_silent()
    if not entries:
        raise Refusal(Message("refused.nothing-to-undo"))
    last = entries.pop()
    if isinstance(last.action, Reveal) and isinstance(entries[-1].action, Shoot) and entries[-1].how != "entered":
        entries.pop()  # a shot at a block has no gesture of its own
    drop_silent()
    return tuple(entries)


def entered(position: Position, action: Action, t: float) -> Record:
    """The action, after the fewest steps without a gesture that make it legal."""
    rolls = [(roll,) for roll in ROLLS if not isinstance(action, DieRoll)]
    lead_ins = [(), (PAD,), *rolls, *((ROLLS[0], PAD, *roll) for roll in rolls), *((PAD, *roll) for roll in rolls)]
    ways = sorted(
        ((*end, *rest, *stuck) for end, rest, stuck in product(((), (END,)), lead_ins, ((), (STUCK,)))), key=len
    )
    reasons = []
    for way in ways:
        reached = position
        for step in way:
            if refusal(reached, step):
                break
            reached = after(reached, step)
        else:
            reason = refusal(reached, action)
            if reason is None:
                return (*(Entry(step, "inferred", t) for step in way), Entry(action, "entered", t))
            reasons.append(reason)
    # "Roll first" is no help to someone whose move no roll would allow.
    vague = ("rule.step-", "rule.distance", "rule.launch-needs", "rule.turn-needs", "rule.pad-needs")
    telling = (reason for reason in reasons if not reason.code.startswith(vague))
    raise Refusal(
        next(telling, reasons[0])
        if position.step is Step.ROLL and not isinstance(action, Take | TakeSlot)
        else reasons[0]
    )


def roll_of(face: int) -> DieRoll:
    """On an ordinary die, the 6 counts as 0."""
    if face not in range(len(ROLLS) + 1):
        raise Refusal(Message("refused.no-such-face"))
    return ROLLS[face % len(ROLLS)]


def house_rule_of(name: str, value: str) -> HouseRule:
    if not isinstance(rule := act("house-rule", name, value), HouseRule):
        raise Refusal(Message("refused.no-such-rule"))
    return rule


def help_of(side: str, level: Help) -> Help:
    if side not in SIDES or level not in HELP_LEVELS:
        raise Refusal(Message("refused.no-such-help"))
    return level


def record_json(record: Record) -> list[list[str]]:
    return [[str(entry.action), entry.how] for entry in record]


def record_from_json(entries: Iterable[tuple[str, How]]) -> Record:
    return tuple(Entry(parse_action(text), how) for text, how in entries)
