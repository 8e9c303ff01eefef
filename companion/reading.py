"""The one type between seeing and judging: what lay on the table at one moment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

EMPTY = ""
CHARACTER_LABELS = tuple(f"{side}-{kind}" for side in ("south", "north") for kind in ("soldier", "jeep", "tank"))
BLOCK_LABELS = ("block", "block-live", "block-safe")
LABELS = CHARACTER_LABELS + BLOCK_LABELS  # what a profile must know to referee

# hidden: under a hand, or out of view. unknown: like nothing that was taught. ambiguous: like several things.
Doubt = Literal["hidden", "unknown", "ambiguous"]
# Why the board cannot be seen. dark: the picture is black. covered: it is lit, but shows next to no detail, as behind
# a hand or a cloth. elsewhere: it shows something, but not the board. no-picture: the camera gives none.
Blindness = Literal["dark", "covered", "elsewhere", "no-picture"]


@dataclass(frozen=True)
class Sight:
    """One square or pad slot. A candidate is a label with any facing ("south-tank N", "block-live") or EMPTY."""

    candidates: tuple[str, ...] = (EMPTY,)  # likeliest first; none when hidden or unknown
    doubt: Doubt | None = None

    @property
    def sure(self) -> str | None:
        """What is there, or None when unsure."""
        return None if self.doubt else self.candidates[0]


class _MayBeATile:
    """Tells pydantic how saved readings hold a sight: a sure one is its tile alone."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import WrapValidator  # here, since most commands never load pydantic

        return WrapValidator(self._read).__get_pydantic_core_schema__(source, handler)

    @staticmethod
    def _read(stored: object, check: Callable[[object], Sight]) -> Sight:
        sight = Sight((stored,)) if isinstance(stored, str) else check(stored)
        if not (sight.candidates or sight.doubt):
            raise ValueError("neither a tile nor a doubt")
        return sight


_Sight = Annotated[Sight, _MayBeATile()]
NOTHING = Sight()
HIDDEN = Sight((), "hidden")
UNKNOWN = Sight((), "unknown")


@dataclass(frozen=True)
class PadReading:
    centre: str | None  # the file of slot 3; None when hidden or not found
    slots: tuple[_Sight, ...]  # five, west to east; a facing means nothing here


@dataclass(frozen=True)
class DieReading:
    face: int | None  # 0-5; None while it is hidden, tumbling, cocked or away
    throws: int  # how many throws have come to rest since watching began; a nudge adds none


@dataclass(frozen=True)
class Reading:
    t: float  # the camera's clock, in seconds
    squares: Mapping[str, _Sight]  # by name ("c2"); a square that is left out is surely empty
    pads: Mapping[str, PadReading] = field(default_factory=dict)  # by edge ("south"); none if the table has none
    die: DieReading | None = None  # None when no tray is watched
    clear: bool = True  # no hand is over the grid
    blind: Blindness | None = None  # when set, every square is hidden

    @property
    def tiles(self) -> dict[str, str]:
        return {square: sight.sure for square, sight in self.squares.items() if sight.sure}

    @property
    def unsure(self) -> list[str]:
        return [square for square, sight in self.squares.items() if sight.doubt]

    def summary(self) -> dict[str, Any]:
        """What `island read` and `island watch` print. A pad's slot is a label, "" if empty, or null if unsure."""
        pads = {
            edge: {"centre": pad.centre, "slots": [slot.sure and slot.sure.partition(" ")[0] for slot in pad.slots]}
            for edge, pad in self.pads.items()
        }
        return {
            "tiles": self.tiles,
            "unsure": self.unsure,
            **({"pads": pads} if pads else {}),
            **({"die": self.die.face} if self.die else {}),
            **({"blind": self.blind} if self.blind else {}),
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "t": self.t,
            "squares": {square: _sight_to_json(sight) for square, sight in self.squares.items()},
            "pads": {
                edge: {"centre": pad.centre, "slots": [_sight_to_json(slot) for slot in pad.slots]}
                for edge, pad in self.pads.items()
            },
            "die": self.die and {"face": self.die.face, "throws": self.die.throws},
            "clear": self.clear,
            **({"blind": self.blind} if self.blind else {}),
        }


def _sight_to_json(sight: Sight) -> str | dict[str, Any]:
    return {"doubt": sight.doubt, "candidates": list(sight.candidates)} if sight.sure is None else sight.sure
