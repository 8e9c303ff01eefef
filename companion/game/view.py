"""What a controller has to show at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from companion.game.inputs import Help
from companion.message import Message
from companion.rules import Action, Game, Position, Step, opponent
from companion.rules.action import Reveal

How = Literal["seen", "inferred", "entered", "drawn"]  # drawn: by the program, at random
Squares = tuple[str, ...]


class Entry(NamedTuple):
    action: Action
    how: How
    t: float = 0.0


Record = tuple[Entry, ...]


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
    message: Message
    choices: tuple[Message, ...]  # with two buttons, "yes" is the first and "no" the second
    squares: Squares = ()
    choice_squares: tuple[Squares, ...] = ()  # the squares that show each choice; empty if none do


@dataclass(frozen=True)
class View:
    position: Position
    record: Record
    prompt: Message  # what to do next, in one sentence
    cues: Cues
    help: Mapping[str, Help] = field(hash=False)
    legal: tuple[Action, ...] = ()  # worth offering as buttons; each is accepted by `Enter`
    shots: tuple[tuple[str, str], ...] = ()  # shooter and target, for each hit that is lit
    foul: Foul | None = None
    question: Question | None = None
    paused: bool = False
    swapped: bool = False  # each player has the army that was taught as the other's
    unsure: tuple[Message, ...] = ()  # what to do about the places that have long been unreadable
    revealed: tuple[Reveal, ...] = ()  # no camera: the blocks that the last action turned over
    draw_offer: str | None = None  # no camera: the side whose offer of a draw stands
    confirmed: int = 0  # with a camera: how many actions of the record play has gone past
    can_redo: bool = False
    uses_tray: bool = True  # a die that the camera sees in the tray is taken for the roll
    in_lesson: bool = False  # this is no match, so it has no players or house rules to choose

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
