"""What is wrong with a calibration, and its cure. The sentences are under [advice] in `companion.words`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.errors import BadInput
from companion.message import Message
from companion.vision.board.geometry import Geometry
from companion.words import catalogue, say

MOST_SAID = 8  # pieces of advice at a time; when there are more, they mostly have one cause
# With any of these, some tile, square or pad would be misread in every game.
_GRAVE = {"labels-alike", "facings-alike", "tile-left", "pad-missing", "pad-slid", "pad-loaded"}


@dataclass(frozen=True)
class Advice:
    """One fault of a calibration: the code of its sentence, and the values for it."""

    code: str
    values: Mapping[str, str | int] = field(default_factory=dict, hash=False)

    @property
    def grave(self) -> bool:
        return self.code in _GRAVE

    @property
    def squares(self) -> list[str]:
        named = (str(self.values.get(key, "")) for key in ("square", "other_square", "squares"))
        return [square for squares in named for square in squares.split(", ") if square]

    @property
    def text(self) -> str:
        return say(self.worded_for("advice"))

    def worded_for(self, table: str) -> Message:
        """The sentence from this table of the catalogue, or else the general one under [advice]."""
        code = f"{table}.{self.code}"
        return Message(code if code in catalogue("en") else f"advice.{self.code}", self.values)


class CalibrationFailed(BadInput):
    """Raised when the photos make no usable profile. The first piece of advice says so, and any others say why."""

    def __init__(self, *advice: Advice, geometry: Geometry | None = None) -> None:
        self.advice = advice[:MOST_SAID]
        self.geometry = geometry  # where the squares lie that the advice names, if the owner cannot know
        super().__init__("\n".join(each.text for each in self.advice))
