"""The die reader: what the socket's sensors saw of each face when taught, and the rolls that follow from it."""

import json
import math
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field

from companion.errors import BadInput
from companion.files import write_whole
from companion.versioned import load_versioned
from firmware.protocol import SENSORS

FORMAT = 1
LEAST_GAP = 5000  # of 65535, between samples that mean different things; the firmware allows 1500 of noise
_REACH = 0.4  # of the smallest such gap: how far a reading may lie from a sample and still match
_WHAT = "die socket file"

Levels = Sequence[int]


class SocketSample(BaseModel):
    face: Annotated[int, Field(ge=0, le=6)] | None  # on top; None for the empty socket
    levels: Annotated[list[Annotated[int, Field(ge=0, le=65535)]], Field(min_length=SENSORS, max_length=SENSORS)]


class TaughtDie(BaseModel):
    """The sensors' levels for each top face. They see the bottom face, so teaching suits any numbering."""

    looks: Annotated[list[SocketSample], Field(max_length=100)]

    @classmethod
    def load(cls, path: Path) -> Self:
        if not path.exists():
            raise BadInput("The die socket has not been taught your die. Run `island teach-socket`.")
        taught = load_versioned(path, cls, _WHAT, FORMAT, "Run `island teach-socket` again.")
        taught.reach()
        return taught

    def save(self, path: Path) -> None:
        self.reach()
        write_whole(path, json.dumps({"format": FORMAT, **self.model_dump()}).encode() + b"\n", _WHAT)

    def reach(self) -> float:
        """How near a reading must be to a sample. Raises BadInput if two faces look alike."""
        pairs = [(a, b) for a, b in combinations(self.looks, 2) if a.face != b.face]
        if not pairs:
            raise BadInput("The die socket knows too few faces. Run `island teach-socket`.")
        a, b = min(pairs, key=lambda pair: math.dist(pair[0].levels, pair[1].levels))
        gap = math.dist(a.levels, b.levels)
        if gap < LEAST_GAP:
            first, second = ("no die" if sample.face is None else f"a {sample.face}" for sample in (a, b))
            raise BadInput(
                f"The die socket cannot tell {first} from {second}. Use a pale die with black pips, check that the "
                "sensors lie under the pips, and run `island teach-socket` again."
            )
        return _REACH * gap


class DieSocket:
    """Calls `rolled` when a die comes to rest after the socket was empty or showed another face. A 6 counts as 0."""

    def __init__(self, taught: TaughtDie, rolled: Callable[[int], None]) -> None:
        self._looks = taught.looks
        self._reach = taught.reach()
        self._rolled = rolled
        self._face: int | None = None

    def update(self, levels: Levels, *, first: bool = False) -> None:
        """Take a reading of the sensors. A die that is already there at the `first` of a connection is no roll."""
        sample = min(self._looks, key=lambda sample: math.dist(sample.levels, levels))
        if math.dist(sample.levels, levels) > self._reach:  # cocked, or not a die
            return
        if not first and sample.face is not None and sample.face != self._face:
            self._rolled(sample.face % 6)
        self._face = sample.face
