"""Reading a record for who did what, and working out the players' changes to it. What cannot be done raises Refusal."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile, product, takewhile
from typing import NamedTuple

from companion.game.inputs import HELP_LEVELS, Entry, Help, How, Mode, Record
from companion.game.seats import BOTH, Seat, seat_of
from companion.game.view import View
from companion.message import Message
from companion.rules import SET_UP, SIDES, Action, Game, Options, Position, act, legal_actions, refusal, start
from companion.rules.action import (
    END,
    PAD,
    ROLLS,
    STUCK,
    Amend,
    DieRoll,
    Draw,
    End,
    HouseRule,
    Launch,
    Move,
    Nominate,
    Resign,
    Reveal,
    Shoot,
    Stuck,
    Take,
    TakeSlot,
    Turn,
)
from companion.rules.board import distance
from companion.rules.effects import after
from companion.rules.turn_progress import is_roll_due

SILENT = End | Nominate | Stuck | DieRoll  # no tile shows these
SHARED = Resign | Draw | HouseRule | Amend  # these touch both players, whoever entered them


class Refusal(Exception):
    def __init__(self, message: Message) -> None:
        super().__init__(message.code)
        self.message = message


def is_silent(action: Action, how: How) -> bool:
    """Whether nothing showed it, so that it is in the record only because of what followed."""
    return how == "inferred" and isinstance(action, SILENT)


class Past(NamedTuple):
    """An entry of a record, in its place."""

    number: int  # of entries before it
    before: Position
    action: Action
    how: How

    @property
    def is_silent(self) -> bool:
        return is_silent(self.action, self.how)

    def chosen_by(self, mode: Mode) -> Seat:
        """The sides whose choice it was. None, for a step that would come back by itself if it were withdrawn."""
        supplied = self.how == "inferred" or isinstance(self.action, Reveal) or self.action == only_step(self.before)
        if self.is_silent or (mode == "direct" and supplied):
            return frozenset()
        return BOTH if isinstance(self.action, SHARED) else seat_of(self.before.to_act or "")


def position_after(options: Options, record: Record) -> Position:
    """Where the record leads. Raises IllegalGame if it is not legal play."""
    return Game(options, tuple(entry.action for entry in record)).final()


def history(view: View, more: Record = ()) -> list[Past]:
    """The view's record and any further entries, oldest first."""
    return list(_history(view.position.options, view.record + more))


@lru_cache(maxsize=2)  # every output asks after each reading, and few readings change the record
def _history(options: Options, record: Record) -> tuple[Past, ...]:
    position, found = start(options), []
    for number, (action, how, _) in enumerate(record):
        found.append(Past(number, position, action, how))
        position = after(position, action)
    return tuple(found)


def play_began(record: Record) -> int:
    """How many entries come before the last tile that was played. Turning a block over is part of the same play."""
    played = (number for number in reversed(range(len(record))) if not isinstance(record[number][0], SILENT | Reveal))
    return next(played, len(record))


def latest_play(view: View) -> tuple[Past, ...]:
    """That play and all since, if it took a tile or turned a block over. No other is worth replaying the game for."""
    began = play_began(view.record)
    telling = any(isinstance(entry.action, Shoot | Reveal | Take | TakeSlot) for entry in view.record[began:])
    return _history(view.position.options, view.record)[began:] if telling else ()


def only_step(position: Position) -> Action | None:
    """`end` or `stuck`, where nothing else is legal. An only move is still the player's to make."""
    legal = [] if position.step in SET_UP else legal_actions(position)
    return legal[0] if legal in ([END], [STUCK]) else None


class Reach(NamedTuple):
    """How far back a match may be taken."""

    first: int = 0  # the entries before this one were copied from another match, and stay
    past_chance: bool = False  # past rolls and blocks, which come again; nobody is wronged by what was seen of them


_USUAL = Reach()


def kept_by_undo(view: View, mode: Mode, sides: Seat = BOTH, moves_tiles: bool = False, reach: Reach = _USUAL) -> int:
    """How many entries stay when the last thing that these sides chose is withdrawn.

    Whoever `moves_tiles` for both sides also counts all that a hand did on the table as their own.
    """
    past = history(view)
    for it in reversed(past[reach.first :]):
        if reach.past_chance and isinstance(it.action, DieRoll) and it.how != "entered":  # that one may be mistyped
            continue
        chosen, by_hand = it.chosen_by(mode), it.how != "drawn" and not isinstance(it.action, End | Nominate | Stuck)
        if chosen & sides or (chosen and moves_tiles and by_hand):
            if it.how == "drawn" and isinstance(it.action, DieRoll):
                raise Refusal(Message("direct.roll-stands"))
            shot = past[it.number - 1]  # a shot at a block has no gesture of its own
            unseen = isinstance(it.action, Reveal) and isinstance(shot.action, Shoot) and shot.how != "entered"
            return _with_lead_in(past, it.number - unseen, mode, reach)
    raise Refusal(Message("refused.nothing-to-undo"))


def kept_by_going_back(view: View, mode: Mode, side: str, reach: Reach = _USUAL) -> int:
    """How many entries stay when the side's latest turn in which it played a tile is withdrawn."""
    if side not in SIDES:
        raise Refusal(Message("refused.no-such-side"))

    def plays_a_tile(it: Past) -> bool:
        return not (isinstance(it.action, SILENT | SHARED) or it.before.step in SET_UP)

    past = history(view)
    earlier = dropwhile(lambda it: it.before.turn != side or not plays_a_tile(it), reversed(past[reach.first :]))
    turn = takewhile(lambda it: it.before.turn == side and not isinstance(it.action, End), earlier)
    if played := list(filter(plays_a_tile, turn)):
        return _with_lead_in(past, played[-1].number, mode, reach)
    raise Refusal(Message("refused.no-turn", {"side": side}))


def _with_lead_in(past: list[Past], kept: int, mode: Mode, reach: Reach) -> int:
    """Also withdraw what a camera inferred from the first withdrawn step. No block's face may be drawn twice."""
    drawn = (isinstance(it.action, Reveal) and (it.how == "drawn" or mode == "direct") for it in past[kept:])
    if any(drawn) and not reach.past_chance:
        raise Refusal(Message("direct.block-stands"))
    while kept > reach.first and mode == "camera" and past[kept - 1].is_silent:
        kept -= 1
    return kept


def rolls_in(view: View) -> Iterator[tuple[str, Past]]:
    """Each roll with a name that an undo cannot change: "south 3" is south's third."""
    counts: Counter[str] = Counter()
    for it in history(view):
        if isinstance(it.action, DieRoll):
            counts[it.before.turn] += 1
            yield f"{it.before.turn} {counts[it.before.turn]}", it


def entered(position: Position, action: Action, t: float, how: How = "entered") -> Record:
    """The action, after the fewest steps without a gesture that make it legal."""
    rolls = [(roll,) for roll in ROLLS if not isinstance(action, DieRoll)]
    lead_ins = [(), (PAD,), *rolls, *((ROLLS[0], PAD, *roll) for roll in rolls), *((PAD, *roll) for roll in rolls)]
    ways = ((*end, *rest, *stuck) for end, rest, stuck in product(((), (END,)), lead_ins, ((), (STUCK,))))
    for way in sorted(ways, key=len):
        reached = position
        for step in (*way, action):
            if refusal(reached, step):
                break
            reached = after(reached, step)
        else:
            return (*(Entry(step, "inferred", t) for step in way), Entry(action, how, t))
    if is_roll_due(position) and isinstance(action, Move | Launch | Turn):  # "roll first" would be no help
        steps = distance(action.start, action.end) + bool(action.facing) if isinstance(action, Move) else 0
        position = after(position, ROLLS[min(steps, len(ROLLS) - 1)])
    check_legal(position, action)
    raise AssertionError("some way should have led to a legal action")


def check_legal(position: Position, action: Action) -> None:
    if reason := refusal(position, action):
        raise Refusal(reason)


def roll_of(face: int) -> DieRoll:
    """The roll for a thrown face. On an ordinary die, the 6 counts as 0."""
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
