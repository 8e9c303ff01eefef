"""Actions as sentences."""

from collections.abc import Mapping

from companion.message import Message
from companion.rules import Action, Position, opponent
from companion.rules.action import Amend, Deploy, Move, Reveal, Slide, TakeSlot
from companion.rules.pieces import KIND_NAMES, character_of

_GUESSABLE = ("roll", "reveal-live", "reveal-safe")


def narrate(before: Position, action: Action, how: str = "seen") -> Message:
    """A sentence for an action that is legal in a position. A roll or a face that nobody saw is worded as a guess."""
    name, about = _sentence(action)
    if how == "inferred" and name in _GUESSABLE:
        name += "-guessed"
    if who := before.characters.get(str(about.get("square"))):
        about["kind"] = KIND_NAMES[who.kind]
    return Message(f"action.{name}", {"side": before.turn, "other": opponent(before.turn), **about})


def tiles_on(tiles: Mapping[str, object]) -> tuple[Message, ...]:
    """Each tile by name and square, such as "north's tank on g6"."""
    return tuple(_tile_on(square, str(tile)) for square, tile in sorted(tiles.items()))


def _tile_on(square: str, tile: str) -> Message:
    if who := character_of(tile):
        return Message("tile.character", {"side": who.side, "kind": KIND_NAMES[who.kind], "square": square})
    return Message("tile.block" if tile.startswith("block") else "tile.other", {"square": square})


def _sentence(action: Action) -> tuple[str, dict[str, str | int]]:
    match action:
        case Deploy(kind, square, facing):
            return "deploy", {"kind": KIND_NAMES[kind], "square": square, "facing": facing}
        case Move(start, end, str(facing)):
            return "move-and-turn", {"square": start, "end": end, "facing": facing}
        case Move(start, end):
            return "move", {"square": start, "end": end}
        case Slide(centre):
            return "slide", {"file": centre}
        case Reveal(square, shows):
            return f"reveal-{shows}", {"square": square}
        case TakeSlot(number):
            return "take-slot", {"slot": number}
        case Amend():
            return "table", {}
    return action.verb, dict(vars(action))  # these sentences use the fields' own names
