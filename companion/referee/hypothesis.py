"""A hypothesis: one account of the evening so far, with its record, its loose tiles and the part of each throw.

The search only ever goes forward, by `play`. Hypotheses share the past that they agree on, and only the players' word
takes one back, by `rewound`.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, NamedTuple

from companion.game.inputs import Entry, How, Record
from companion.game.record import Refusal, is_silent
from companion.game.view import Foul
from companion.message import Message
from companion.referee.costs import Charge
from companion.referee.observation import BLOCK, Observation, Tile
from companion.rules import SIDES, Action, Character, Position, Step, opponent, refusal, table_action
from companion.rules.action import END, ROLLS, Amend, DieRoll, Launch, Move, Reveal, Shoot, Slide, Take, TakeSlot, Turn
from companion.rules.effects import after
from companion.rules.frozen import FrozenMap
from companion.rules.legal import shots
from companion.rules.turn_progress import next_to_move

MOVES = Move | Turn | Launch | Slide
GESTURES = MOVES | Shoot | Reveal | Take | TakeSlot  # the actions of a battle that change the table
TURN_MAKERS = Move | Slide | Take | TakeSlot  # every turn has exactly one

# The kinds of loose tile. `loose.py` says what each means.
PLACED = frozenset(("stepped", "short", "unturned", "tried", "twisted"))
OWED = frozenset(("left", "back", "aside", "parked"))
HALF_DONE = PLACED | OWED | {"lifted", "ahead", "tried shot", "peeked"}
HARMLESS = frozenset(("stray", "misread"))
_MISPLAYED = frozenset(("overshot", "rethrown", "veered", "slid", "launched", "out of turn"))
WRONG = _MISPLAYED | {"knocked", "displaced", "removed", "upturned", "added"}
OUT_OF_PLACE = WRONG | {"guided"}


@dataclass(eq=False, slots=True)
class Played:
    """An action in a record, linked to the one before."""

    action: Action
    how: How
    t: float
    before: Position
    previous: "Played | None"
    number: int  # of actions before it
    turns: int  # made so far, with this action
    fought: bool  # a tile has been played in the battle, by this action or before it

    @property
    def entry(self) -> Entry:
        return Entry(self.action, self.how, self.t)

    @property
    def is_silent(self) -> bool:
        return is_silent(self.action, self.how)

    @property
    def lead_in(self) -> "Played":
        """The first of the silent actions that led up to this one, or else itself."""
        return self.previous.lead_in if self.previous and self.previous.is_silent else self


class Loose(NamedTuple):
    """A tile that does not lie as the position has it."""

    kind: str
    home: str | None  # its place in the position; None if it has none
    at: str | None  # where it lies; None if it is off the table
    tile: Tile  # as it lies, or else as it should
    since: int = 0  # turns made when it came loose
    foul: Foul | None = None  # a set-up names its own

    @property
    def origin(self) -> str:
        """What tells it from other loose tiles, from one observation to the next."""
        return self.home or f"on {self.at}"

    @property
    def facing(self) -> str:
        """For a pad, the file of its centre."""
        return self.tile.facing if isinstance(self.tile, Character) else self.tile

    @property
    def places(self) -> tuple[str, ...]:
        return tuple(place for place in (self.home, self.at) if place)


Account = tuple[Charge, "Account"] | None  # what a hypothesis has paid for: the latest charge, and those before


class Hypothesis(NamedTuple):
    position: Position
    last: Played | None = None
    cost: float = 0.0
    loose: tuple[Loose, ...] = ()
    doubts: frozenset[tuple[str, str]] = frozenset()  # each unsure place, and how its tile agrees with the reader
    fallen: FrozenMap[str, Tile] = FrozenMap()  # by square: what this turn's shots and blocks have cleared
    felled_by: str | None = None  # whose turn that was; they may be tidied until the other side moves
    early: tuple[int, ...] = ()  # faces thrown for rolls that are not yet due
    spare: tuple[int, ...] = ()  # faces thrown, but not rolled, since the last roll or gesture
    # Since the die was last thrown in sight: no roll; one, with the die out of the tray or unread; one, or more, with
    # the die lying in it. Late: it has just been thrown for a move that was already made.
    tray: Literal["used", "late", "left", "missed", "unused"] = "used"
    passed: frozenset[Shoot] = frozenset()  # shots that were there when something else was done
    gesture: str = "a throw"  # the latest, as it is counted
    handled: bool = False  # there has been a gesture since the observation before
    hidden_until: int | None = None  # turns; set if it went on from a table that no play led to
    account: Account = None

    @property
    def length(self) -> int:
        return self.last.number + 1 if self.last else 0

    @property
    def turns(self) -> int:
        return self.last.turns if self.last else 0

    @property
    def fought(self) -> bool:
        return bool(self.last and self.last.fought)

    def of_kind(self, kinds: Iterable[str]) -> list[Loose]:
        return [it for it in self.loose if it.kind in kinds]

    def key(self) -> Hashable:
        """Equal for hypotheses that have the same future. Who began, and the blocks' odds, hardly count."""
        it = self.position
        game = it.step, it.turn, it.characters, it.blocks, it.pads, it.waiting, it.roll, it.named, it.nominated
        return game, tuple(loose[:3] for loose in self.loose), self.early, self.tray

    def history(self) -> Iterator[Played]:
        """The latest first."""
        played = self.last
        while played:
            yield played
            played = played.previous

    def since(self, start: int) -> Iterator[Played]:
        return takewhile(lambda it: it.number >= start, self.history())

    def record(self, start: int = 0) -> Record:
        return tuple(played.entry for played in self.since(start))[::-1]

    def rolls(self) -> Iterator[Played]:
        """The latest first, as far back as a `table`."""
        unbroken = takewhile(lambda it: not isinstance(it.action, Amend), self.history())
        return (played for played in unbroken if isinstance(played.action, DieRoll))

    def last_turn(self) -> list[Played]:
        """The latest turn in which a tile was played, and whatever has followed it, the latest first."""
        found: list[Played] = []
        side = None
        for played in takewhile(lambda it: it.fought and not isinstance(it.action, Amend), self.history()):
            if side not in (None, played.before.turn):
                break
            side = played.before.turn if isinstance(played.action, GESTURES) else side
            found.append(played)
        return found

    def last_move(self) -> Played | None:
        return next((played for played in self.last_turn() if isinstance(played.action, MOVES)), None)

    def play(self, action: Action, how: How, t: float) -> "Hypothesis":
        before, position = self.position, after(self.position, action)
        fallen, felled_by = self.fallen, self.felled_by
        if isinstance(action, Shoot | Reveal):
            gone = {square: who for square, who in before.characters.items() if square not in position.characters}
            fallen = FrozenMap({**fallen, **dict.fromkeys(before.blocks - position.blocks, BLOCK), **gone})
            felled_by = before.turn
        elif fallen and isinstance(action, MOVES) and before.turn != felled_by:
            fallen, felled_by = FrozenMap(), None
        turns = self.turns + isinstance(action, TURN_MAKERS)
        fights = isinstance(action, GESTURES) or (action.verb == "table" and "set-up" not in action.words)
        played = Played(action, how, t, before, self.last, self.length, turns, self.fought or fights)
        return self._replace(position=position, last=played, fallen=fallen, felled_by=felled_by)

    def passed_on(self, t: float) -> "Hypothesis":
        """End the turn if nothing is left to choose in it."""
        position = self.position
        if position.step is not Step.MOVED or position.waiting or shots(position):
            return self
        return self.play(END, "inferred", t)

    def amended(self, table: Position, turn: str | None, how: How, t: float, moved: bool = False) -> "Hypothesis":
        """With the tiles of `table`; a `turn` of None is a set-up. Raises Refusal if no game could have them."""
        sides = {who.side for who in table.characters.values()} | {side for side, it in table.pads.items() if it.kinds}
        if turn and sides != set(SIDES):
            raise Refusal(Message("refused.no-armies"))
        action = table_action(turn, table.characters, table.blocks, table.pads, moved)
        if reason := refusal(self.position, action):
            raise Refusal(reason)
        return self._replace(loose=(), fallen=FrozenMap(), felled_by=None).play(action, how, t)

    def gone_on(self, seen: Observation, how: How) -> list["Hypothesis"]:
        """From the table as it lies: the side to move has done so, or the other side has, or the move is to come."""
        position, t = next_to_move(self.position), seen.t
        side, table = position.turn, seen.laid_over(position, [it.at for it in self.of_kind(HARMLESS)])
        ways = (self, side), (self._replace(early=()), opponent(side))
        moved = (it.amended(table, mover, how, t, moved=True).passed_on(t) for it, mover in ways)
        roll = [] if position.roll is None else [Entry(ROLLS[position.roll], how, t)]
        return [*moved, self.amended(table, side, how, t).replayed(roll)]

    def rewound(self, played: Played) -> "Hypothesis":
        """As it was before one of its actions."""
        fallen = FrozenMap({square: tile for square, tile in self.fallen.items() if played.before.is_empty(square)})
        return Hypothesis(played.before, played.previous, fallen=fallen, felled_by=self.felled_by)

    def replayed(self, entries: Iterable[Entry]) -> "Hypothesis":
        """With those of the entries that are legal."""
        result = self
        for entry in entries:
            if entry.action != END and result.position.step is Step.MOVED and refusal(result.position, entry.action):
                result = result if result.position.waiting else result.play(END, "inferred", entry.t)
            if not refusal(result.position, entry.action):
                result = result.play(*entry)
        return result

    def revised(self, played: Played, *instead: Entry) -> "Hypothesis":
        """With one action replaced or dropped, and as much of what followed as is still legal."""
        return self.rewound(played).replayed((*instead, *self.record(played.number + 1)))
