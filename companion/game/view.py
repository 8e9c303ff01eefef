"""What a match has to show at one moment, and what it is waiting for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from companion.game.inputs import Help, Record, StoredInput
from companion.game.seats import EVERYONE, Audience
from companion.message import Message
from companion.rules import Action, Game, Position, Step, opponent
from companion.rules.action import Reveal

Squares = tuple[str, ...]
Shots = tuple[tuple[str, str], ...]  # shooter and target
Proposal = tuple[Position, Action]  # an action that is hinted or asked for, and the position that it is made in


class Rail(NamedTuple):
    """A place for a pad: its edge, and the file of its centre."""

    side: str
    file: str


@dataclass(frozen=True)
class Cues:
    """What the lights should show, already cut down to the player's level of help."""

    turn: str | None = None  # who should act; None once the battle is over
    move: Squares = ()  # where a move or launch can end
    place: Squares = ()  # set-up: where the next block or character may go
    hit: Squares = ()  # the blocks and enemies that can be shot
    danger: Squares = ()  # where the opponent can hit next turn
    reveal: Squares = ()  # blocks to turn over
    blast: Squares = ()  # what a live block clears
    lift: Squares = ()  # tiles to take off; for a stuck player, those to choose from
    wrong: Squares = ()  # a foul: where a tile should not be, or not as it is
    belongs: Squares = ()  # where a tile should be put back
    differ: Squares = ()  # no foul, but the table is not as the game has it, or a question is about these
    unsure: Squares = ()  # the camera has long been unable to read these
    slide: tuple[Rail, ...] = ()  # where the pad can slide to
    pad_wrong: tuple[Rail, ...] = ()  # a pad that is out of place or wrongly loaded
    pad_belongs: tuple[Rail, ...] = ()
    pad_unsure: tuple[Rail, ...] = ()

    def to_json(self) -> dict[str, Any]:
        cues = {cue.name: getattr(self, cue.name) for cue in fields(self)}
        return {name: value if name == "turn" else list(value) for name, value in cues.items()}


@dataclass(frozen=True)
class Foul:
    message: Message  # the rule that was broken
    cure: Message
    wrong: Squares = ()
    belongs: Squares = ()
    side: str | None = None  # the offender, where the table tells
    pad_wrong: tuple[Rail, ...] = ()
    pad_belongs: tuple[Rail, ...] = ()

    @property
    def rule(self) -> str:
        """A short name, such as "sideways"."""
        return self.message.code.partition(".")[2]

    @property
    def squares(self) -> Squares:
        return tuple(dict.fromkeys((*self.wrong, *self.belongs)))


@dataclass(frozen=True)
class Question:
    number: int
    # turn: asked for by the players. lost: the referee's own doubt. terms: another table's.
    about: Literal["turn", "lost", "which", "lesson", "terms"]
    message: Message
    choices: tuple[Message, ...]  # with two buttons, "yes" is the first and "no" the second
    squares: Squares = ()
    choice_squares: tuple[Squares, ...] = ()  # the squares of each choice's action; empty if it has none
    choice_areas: tuple[Squares, ...] = ()  # and those round them that it clears


@dataclass(frozen=True)
class Choice:
    """The side to act has to choose. The position runs ahead of the record over steps that leave no choice."""

    position: Position
    begun: bool = False  # a tile is in the hand, or on its way


@dataclass(frozen=True)
class Tiles:
    """Real tiles have to be turned over, lifted or laid. With any `found` or `pads`, the guide says how."""

    found: Mapping[str, str] = field(default_factory=dict, hash=False)  # what lies on each square that is not right
    pads: tuple[str, ...] = ()  # the sides whose pad is not right


@dataclass(frozen=True)
class Correction:
    """Somebody else's tile was not moved as they asked. It is put right or let stand, and blames nobody."""

    message: Message
    cure: Message
    squares: Squares


@dataclass(frozen=True)
class MoveWarning:
    """A player's own move threw away much, and they may take it back or let it stand."""

    message: Message
    cure: Message
    squares: Squares
    side: str


class Thinking:
    """A player who is not at this table has yet to act."""


class Paused:
    """The players have stopped the referee."""


class Over:
    """The battle has its result."""


THINKING, PAUSED, OVER = Thinking(), Paused(), Over()
Objection = Foul | Correction | MoveWarning  # each has a message and a cure, and can be let stand
Waiting = Choice | Tiles | Objection | Question | Thinking | Paused | Over


@dataclass(frozen=True)
class Offer:
    """An input that waits for the other side's consent. Play may go on meanwhile, and it then lapses."""

    kind: str  # the name of its sentence, under `offer` in the catalogues
    side: str  # who made it
    wanted: StoredInput


@dataclass(frozen=True)
class View:
    position: Position
    record: Record
    waiting: Waiting
    prompt: Message  # what to do next, in one sentence
    cues: Cues
    help: Mapping[str, Help] = field(default_factory=dict, hash=False)
    legal: tuple[Action, ...] = ()  # worth offering as buttons; each is accepted by `Enter`
    shots: Shots = ()  # of each hit that is lit
    proposal: Proposal | None = None  # what the cues are showing, if it is one action
    offer: Offer | None = None
    swapped: bool = False  # each player has the army that was taught as the other's
    unsure: tuple[Message, ...] = ()  # what to do about the places that have long been unreadable
    revealed: tuple[Reveal, ...] = ()  # no camera: the blocks that the last action turned over
    confirmed: int = 0  # with a camera: how many actions of the record play has gone past
    can_redo: bool = False
    uses_tray: bool = True  # a die that the camera sees in the tray is taken for the roll
    hands_over: bool = False  # a button or a tap would send the turn so far to another table
    in_lesson: bool = False  # this is no match, so it has no players or house rules to choose

    @property
    def foul(self) -> Foul | None:
        return self.waiting if isinstance(self.waiting, Foul) else None

    @property
    def question(self) -> Question | None:
        return self.waiting if isinstance(self.waiting, Question) else None

    @property
    def paused(self) -> bool:
        return self.waiting is PAUSED

    @property
    def only_logs(self) -> bool:
        """Whether neither side wants anything called or shown."""
        return {*self.help.values()} == {"log"}

    @property
    def turn(self) -> str | None:
        """Who should act: the opponent already, once a player has moved and has nothing to shoot."""
        return self.cues.turn

    @property
    def last_player(self) -> str:
        """Who has most lately had a turn, and so means "my turn" in "back to my last turn"."""
        side = self.position.turn
        return side if self.position.step in (Step.MOVED, Step.TAKE, Step.OVER) else opponent(side)

    def game(self, notes: Mapping[str, str] | None = None) -> Game:
        return Game(self.position.options, tuple(entry.action for entry in self.record), notes or {})


class Overlay(NamedTuple):
    """What a player or the guide shows in place of the match's own prompt and lights, to these seats."""

    waiting: Waiting
    prompt: Message
    cues: Cues
    shots: Shots = ()
    to: Audience = EVERYONE
    proposal: Proposal | None = None
    hands_over: bool = False

    def over(self, view: View) -> View:
        return replace(view, **{name: value for name, value in self._asdict().items() if name != "to"})
