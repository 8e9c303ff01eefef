"""Everything that the referee was given, as JSON lines, so that a call can be made again without the video."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    TypeAdapter,
    ValidationError,
)

from companion.errors import BadInput
from companion.game.inputs import Enter, Help, Input
from companion.game.view import Entry, How, Record
from companion.reading import Blindness, DieReading, PadReading, Reading, Sight
from companion.referee import Referee
from companion.rules import SIDES, Game, Options, parse_action

FORMAT = 1
FIRST_LINE = json.dumps({"island": "readings", "format": FORMAT})
_LONGEST_LINE = 5_000_000  # characters; as long as a game file may be, since a `begin` line holds a whole record
_INPUTS = {kind.__name__: kind for kind in get_args(Input)}


@dataclass(frozen=True)
class Begin:
    """What a referee starts from."""

    options: Options = field(default_factory=Options)
    record: Record = ()
    help: Mapping[str, Help] = field(default_factory=lambda: dict.fromkeys(SIDES, "hits"), hash=False)
    released_move_is_final: bool = False
    first_is_known: bool = True
    memory: Mapping[str, Any] | None = field(default=None, hash=False)  # for the controller to recall

    def referee(self) -> Referee:
        return Referee(self.options, self.record, self.help, self.released_move_is_final, self.first_is_known)


Item = Begin | Reading | Input | None  # None: time passed


def is_saved_readings(source: str) -> bool:
    return source.lower().endswith(".jsonl") and "://" not in source


def saved_line(t: float, item: Item) -> str:
    if item is None:
        return repr(t)
    if isinstance(item, Reading):
        return json.dumps({"reading": item.to_json()})
    if isinstance(item, Begin):
        record = [[str(entry.action), entry.how] for entry in item.record]
        return json.dumps({"t": t, "begin": vars(item) | {"options": item.options.headers(), "record": record}})
    values = {"action": str(item.action)} if isinstance(item, Enter) else vars(item)
    return json.dumps({"t": t, "input": type(item).__name__, **values})


def read_saved(path: Path) -> Iterator[tuple[float, Item]]:
    """Each item with its time. A last line that was cut short, as by a power cut, is left out."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            _check_first(path, file.readline(_LONGEST_LINE))
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 2):
                try:
                    if line.strip():
                        yield _item(line)
                except (ValueError, LookupError):
                    if line.endswith("\n") or file.read(1):
                        raise BadInput(f"{path}, line {number}, is not a reading or an input. Remove it.") from None
    except OSError as error:
        raise BadInput(f"Cannot read the saved readings {path}: {error.strerror}. Check the name.") from None


def _check_first(path: Path, line: str) -> None:
    try:
        version = _FirstLine.model_validate_json(line).format
    except ValidationError:
        raise BadInput(
            f"{path} does not hold saved readings. Give the readings.jsonl that `play --record` wrote."
        ) from None
    if version > FORMAT:
        raise BadInput(f"{path} is in readings format {version}; this Island reads {FORMAT}. Update Island.")


def _item(line: str) -> tuple[float, Item]:
    parsed = _adapter(_Line).validate_json(line)
    return (parsed, None) if isinstance(parsed, float) else parsed.item()


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    """Built on first use, so that a game with a camera does not wait for it."""
    return TypeAdapter(kind)


def _spelt_out(sight: object) -> object:
    """A sure sight is saved as its tile alone."""
    return Sight((sight,)) if isinstance(sight, str) else sight


def _says_something(sight: Sight) -> Sight:
    if not (sight.candidates or sight.doubt):
        raise ValueError("neither a tile nor a doubt")
    return sight


_Sight = Annotated[Sight, BeforeValidator(_spelt_out), AfterValidator(_says_something)]


class _Lazy(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _FirstLine(_Lazy):
    island: Literal["readings"]
    format: int


class _StoredPad(_Lazy):
    centre: str | None
    slots: tuple[_Sight, ...]


class _StoredReading(_Lazy):
    t: FiniteFloat
    squares: dict[str, _Sight]
    pads: dict[str, _StoredPad]
    die: DieReading | None
    clear: bool
    blind: Blindness | None = None


class _ReadingLine(_Lazy):
    reading: _StoredReading

    def item(self) -> tuple[float, Item]:
        read = self.reading
        pads = {edge: PadReading(pad.centre, pad.slots) for edge, pad in read.pads.items()}
        return read.t, Reading(read.t, read.squares, pads, read.die, read.clear, read.blind)


class _StoredBegin(_Lazy):
    options: dict[str, str]
    record: list[tuple[str, How]]
    help: Annotated[dict[Literal["south", "north"], Help], Field(min_length=2)]
    released_move_is_final: bool
    first_is_known: bool = True
    memory: dict[str, Any] | None = None


class _BeginLine(_Lazy):
    t: FiniteFloat
    begin: _StoredBegin

    def item(self) -> tuple[float, Item]:
        options = Options.from_headers(self.begin.options)
        record = tuple(Entry(parse_action(line), how) for line, how in self.begin.record)
        Game(options, tuple(entry.action for entry in record)).final()  # raises if the record is not legal play
        levels: dict[str, Help] = dict(self.begin.help.items())
        final, first_is_known = self.begin.released_move_is_final, self.begin.first_is_known
        return self.t, Begin(options, record, levels, final, first_is_known, self.begin.memory)


class _InputLine(_Lazy, extra="allow"):
    """The other keys are the input's own fields."""

    t: FiniteFloat
    input: str

    def item(self) -> tuple[float, Item]:
        kind, fields = _INPUTS[self.input], self.model_extra or {}
        if kind is Enter:
            return self.t, Enter(parse_action(str(fields["action"])))
        return self.t, _adapter(kind).validate_python(fields)


_Line = FiniteFloat | _ReadingLine | _BeginLine | _InputLine  # a bare number says that time passed
