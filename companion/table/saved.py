"""All that a match before the camera was given, as JSON lines, so that a call can be made again without video."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, ConfigDict, Field, TypeAdapter
from pydantic_core import from_json

from companion.errors import BadInput, NewerFormat
from companion.game.inputs import Help, Input, Record, StoredInput, input_json
from companion.game.match import MatchMemory
from companion.game.record import position_after
from companion.game.stored import StoredOptions
from companion.reading import Reading
from companion.referee import RefereeMemory

FORMAT = 1
FIRST_LINE = json.dumps({"island": "readings", "format": FORMAT})
_LONGEST_LINE = 5_000_000  # characters; as long as a game file may be, since a `begin` line holds a whole record


@dataclass(frozen=True)
class Begin:
    """What a match before the camera starts from."""

    options: StoredOptions
    record: Record
    help: Mapping[str, Help] = field(hash=False)
    released_move_is_final: bool
    first_is_known: bool = True
    memory: RefereeMemory | None = None
    # Saved readings may instead have this among the keys of `memory`.
    match: Annotated[MatchMemory | None, Field(validation_alias=AliasChoices("match", "memory"))] = None


Item = Begin | Reading | Input | None  # None: time passed


def is_saved_readings(source: str) -> bool:
    return source.lower().endswith(".jsonl") and "://" not in source


def saved_line(t: float, item: Item) -> str:
    if isinstance(item, Reading):
        return json.dumps({"reading": item.to_json()})
    if isinstance(item, Begin):
        return json.dumps({"t": t, "begin": _adapter(Begin).dump_python((t, item), mode="json")[1]})
    return json.dumps({"t": t, **input_json(item)} if item else t)


def read_saved(path: Path) -> Iterator[tuple[float, Item]]:
    """Each item with its time. A last line that was cut short, as by a power cut, is left out."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            _check_first(path, file.readline(_LONGEST_LINE))
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 2):
                try:
                    if line.strip():
                        yield _item(line)
                except ValueError:
                    if line.endswith("\n") or file.read(1):
                        raise BadInput(f"{path}, line {number}, is not a reading or an input. Remove it.") from None
    except OSError as error:
        raise BadInput(f"Cannot read the saved readings {path}: {error.strerror}. Check the name.") from None


def _check_first(path: Path, line: str) -> None:
    with suppress(ValueError):
        match from_json(line):
            case {"island": "readings", "format": int(version)} if version > FORMAT:
                raise NewerFormat(f"{path} is in readings format {version}; this Island reads {FORMAT}. Update Island.")
            case {"island": "readings", "format": int()}:
                return
    raise BadInput(f"{path} does not hold saved readings. Give the readings.jsonl that `play --record` wrote.")


def _item(line: str) -> tuple[float, Item]:
    match from_json(line):
        case {"reading": {"t": t} as reading}:
            return _adapter(Reading).validate_python((t, reading))
        case {"t": t, "begin": stored}:
            t, begin = _adapter(Begin).validate_python((t, stored))
            position_after(begin.options, begin.record)  # raises if it is not legal play
            return t, begin
        case {"t": t} as told:
            return _adapter(StoredInput).validate_python((t, told))
        case t:
            return _adapter(None).validate_python((t, None))


@cache
def _adapter(kind: Any) -> TypeAdapter[tuple[float, Any]]:
    """Checks an item with its time. It is built on first use, so that a game with a camera does not wait for it."""
    return TypeAdapter(tuple[float, kind], config=ConfigDict(allow_inf_nan=False))
