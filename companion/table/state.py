"""The phases of a table, and the one value that a restart needs besides the record."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from itertools import accumulate
from typing import Annotated, Any, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from companion.distant.draws import digest
from companion.errors import NewerFormat
from companion.game.inputs import Help, Mode
from companion.game.match import MatchMemory
from companion.game.seats import BOTH, Seat
from companion.matches import MatchWriter
from companion.referee import RefereeMemory

FORMAT = 2


class Phase(StrEnum):
    LAYING_OUT = "laying-out"  # the referee is shown nothing, since a half-laid table would look like fouls or shots
    PLAYING = "playing"
    LESSON = "lesson"  # a lesson has the real board, and the match waits
    MEETING = "meeting"  # another table is being invited or joined, and the match waits
    OVER = "over"


class Trigger(Enum):
    TAKEN_UP = auto()  # a match is begun or taken up, and no tiles have to be laid out for it
    TILES_AWAY = auto()  # the same, when they have
    LAID_OUT = auto()
    RESULT = auto()
    NO_RESULT = auto()
    LESSON_BEGUN = auto()
    MEETING_BEGUN = auto()


_ALWAYS = {Trigger.TAKEN_UP: Phase.PLAYING, Trigger.TILES_AWAY: Phase.LAYING_OUT, Trigger.LESSON_BEGUN: Phase.LESSON}
_ALWAYS |= {Trigger.MEETING_BEGUN: Phase.MEETING}
# A trigger that a phase does not list leaves it as it is.
TRANSITIONS = {
    Phase.LAYING_OUT: _ALWAYS | {Trigger.LAID_OUT: Phase.PLAYING},
    Phase.PLAYING: _ALWAYS | {Trigger.RESULT: Phase.OVER},
    Phase.OVER: _ALWAYS | {Trigger.NO_RESULT: Phase.PLAYING},
    Phase.LESSON: _ALWAYS,
    Phase.MEETING: _ALWAYS,
}


class MadeMisread(NamedTuple):
    """A misread that the players corrected, kept so that taking it back forgets the very look that it taught."""

    square: str
    taught: bool  # the profile took a look from it


class DistantBattle(NamedTuple):
    """Which battle a match is, of which pair of tables. It is the same at both."""

    pair: Annotated[str, Field(pattern="^[0-9a-f]{32}$")]  # names the journal
    number: int

    @property
    def uid(self) -> str:
        return digest(self.pair, self.number)[:32]


@dataclass(frozen=True)
class TableState:
    format: int = FORMAT
    mode: Mode = "camera"
    phase: Phase = Phase.PLAYING
    match: MatchMemory = field(default_factory=MatchMemory)
    referee: RefereeMemory = field(default_factory=RefereeMemory)
    faces: Mapping[str, str] = field(default_factory=dict)  # the direct controller's, which come again after an undo
    help: Mapping[str, Help] = field(default_factory=dict)  # only where the players changed it from the settings
    warns: bool | None = None  # of a bad move; None leaves it to the settings
    seed: int = 0  # of the computer's choices, once it has a seat
    misreads: tuple[MadeMisread, ...] = ()
    crossed: bool = False  # the players agreed to swap sides, so each seat's link now plays the other side
    set_aside: bool = False  # the table is being set up again, so whatever lies on it is not a new match
    distant: DistantBattle | None = None

    @property
    def tiles_away(self) -> bool:
        """Whether the match's tiles are not lying on the table."""
        return self.mode == "direct" or self.set_aside or self.phase not in (Phase.PLAYING, Phase.OVER)

    def in_mode(self, mode: Mode) -> "TableState":
        """The state in this mode. After a change, an offer lapses and the referee starts afresh."""
        referee, match = RefereeMemory(first_is_known=True), replace(self.match, offer=None)
        return self if mode == self.mode else replace(self, mode=mode, referee=referee, match=match)

    def afresh(self, mode: Mode, help: Mapping[str, Help], *, crossed: bool = False) -> "TableState":
        """The state of a new match, which keeps only what belongs to the table."""
        return TableState(mode=mode, help=help, warns=self.warns, misreads=self.misreads, crossed=crossed)

    def seat_for(self, link: Seat) -> Seat:
        return BOTH - link if self.crossed and len(link) == 1 else link


_STATE = TypeAdapter(TableState)


def save_state(state: TableState, writer: MatchWriter) -> None:
    """Give the writer the state, which reaches the disk with its next save, in one step with the actions."""
    writer.keep_table_state(_STATE.dump_python(state, mode="json"))


def load_state(writer: MatchWriter) -> TableState:
    """The state of a match in the log. The record matters more, so one that is missing or damaged is passed over."""
    stored = writer.table_state
    if isinstance(version := stored.get("format", 1), int) and version > FORMAT:
        raise NewerFormat(f"The match was saved in table format {version}; this Island reads {FORMAT}. Update Island.")
    try:
        if stored:
            return _STATE.validate_python(stored if version == FORMAT else _from_format_1(stored, len(writer.record)))
    except ValidationError:
        logging.getLogger(__name__).warning("The table's saved state is damaged, and was passed over.")
    return TableState(mode=writer.mode)


def _from_format_1(stored: Mapping[str, Any], length: int) -> dict[str, Any]:
    """Migrate format 1, which had one `memory` for the match, referee and computer. `length` is the record's."""
    memory = TypeAdapter(dict[str, Any]).validate_python(stored.get("memory") or {})
    match = dict(memory)
    if stored.get("mode") == "direct":  # its undos did not say how long they left the record, and its offer was a draw
        undone = TypeAdapter(list[list[Any]]).validate_python(memory.get("undone", []))[::-1]
        match["undone"] = list(zip(accumulate(map(len, undone), initial=length), undone, strict=False))[::-1]
        draw = {"kind": "draw", "side": memory.get("offer"), "wanted": {"input": "Enter", "action": "draw"}}
        match["offer"] = draw["side"] and draw
    moved = {"match": match, "referee": memory, "seed": memory.get("computer_seed", 0)}
    phase = Phase.LAYING_OUT if memory.get("laying_out") else Phase.PLAYING
    return {**stored, **moved, "phase": phase, "misreads": stored.get("corrections", ())}
