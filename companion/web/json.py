"""The parts that several routes' requests and answers share."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from companion.matches import War
from companion.message import Message
from companion.rules import Position, score
from companion.words import LANGUAGES, say

Json = dict[str, Any]
Point = tuple[float, float]
Side = Literal["south", "north"]
Face = Annotated[int, Field(ge=0, le=5, strict=True)]
ThrownFace = Annotated[int, Field(ge=0, le=6, strict=True)]  # the 6 of an ordinary die counts as 0


class Body(BaseModel):
    """What a request carries."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=1000)


class MisreadBody(Body):
    square: str = Field(pattern=r"^[a-l](1[0-2]|[1-9])$")
    tile: str = Field(pattern=r"^((south|north)-(soldier|jeep|tank) [NESW]|block|block-live|block-safe|)$")


def in_every_language(message: Message, names: Mapping[str, str] | None = None) -> dict[str, str]:
    return {language: say(message, language, names) for language in LANGUAGES}


def position_json(position: Position) -> Json:
    return {
        "tiles": position.tiles,
        "pads": {side: {"centre": pad.centre, "slots": pad.slots} for side, pad in position.pads.items()},
        "lost": dict(position.lost),
        "to_act": position.to_act,
        "step": position.step,
        "roll": position.roll,
        "result": position.result,
        "score": score(position),
    }


def war_json(war: War) -> Json:
    names = ("id", "name", "players", "kind", "target", "wins", "points", "over", "winner")
    battles = [{"match": battle.match, "points": battle.points} for battle in war.battles]
    return {name: getattr(war, name) for name in names} | {"battles": battles}
