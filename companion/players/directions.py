"""One action, shown to the person who is to make it: in the lights, and in a sentence."""

from dataclasses import replace

from companion.game.narration import tiles_on
from companion.game.view import Cues, Overlay, Rail, Squares, Waiting
from companion.message import Message
from companion.rules import Action, Position
from companion.rules.action import Block, Deploy, Launch, Load, Move, Shoot, Slide, Take, TakeSlot, Turn
from companion.rules.board import ahead, distance
from companion.rules.effects import after
from companion.rules.pieces import KIND_NAMES, RANGE


def victims(position: Position, shot: Shoot) -> Squares:
    """The characters that a shot surely removes. Those of a block are not known until it is turned over."""
    return tuple(sorted(position.characters.keys() - after(position, shot).characters.keys()))


def lights_for(position: Position, action: Action) -> Cues:
    """Light an action: the tile yellow, its path and place green, and its line of fire red, to give the facing."""
    cues = Cues(position.to_act)
    match action:
        case Block(square):
            return replace(cues, belongs=(square,))
        case Deploy(_, square, _) | Launch(square) | Turn(square, _):
            return replace(cues, belongs=(square,), danger=_line_of_fire(after(position, action), square))
        case Move(start, end, _):
            path = ahead(start, position.characters[start].facing)[: distance(start, end) - 1]
            facing = _line_of_fire(after(position, action), end)
            return replace(cues, differ=(start,), place=tuple(path), belongs=(end,), danger=facing)
        case Shoot(square, target):
            turn_over = (target,) if target in position.blocks else ()
            line = _line_of_fire(position, square)
            return replace(cues, lift=victims(position, action), reveal=turn_over, hit=(target,), danger=line)
        case Take(square):
            return replace(cues, lift=(square,))
        case Slide(centre):
            return replace(cues, slide=(Rail(position.turn, centre),))
        case Load():
            return replace(cues, pad_belongs=(Rail(position.turn, position.pads[position.turn].centre),))
        case TakeSlot():
            return replace(cues, pad_wrong=(Rail(position.turn, position.pads[position.turn].centre),))
    return cues


def showing(position: Position, action: Action, waiting: Waiting, prompt: Message) -> Overlay:
    """An overlay that shows one action."""
    shots = ((action.square, action.target),) if isinstance(action, Shoot) else ()
    proposal = None if action.verb == "roll" else (position, action)  # a throw has no face yet
    return Overlay(waiting, prompt, lights_for(position, action), shots, proposal=proposal)


def _line_of_fire(position: Position, square: str) -> Squares:
    who = position.characters[square]
    return tuple(ahead(square, who.facing)[: RANGE[who.kind]])


def direction_for(position: Position, action: Action, *, tiles: bool = True) -> Message:
    """An action as an instruction. Without real `tiles` there is nothing to lift or turn over."""
    name, about = action.verb, dict(vars(action)) if action.words else {}
    if who := position.characters.get(about.get("start", about.get("square", ""))):
        about["kind"] = who.kind
    if "kind" in about:
        about["kind"] = KIND_NAMES[about["kind"]]
    match action:
        case Move(_, _, str()):
            name = "move-and-turn"
        case Shoot(_, target) if tiles:
            name = "shoot-block" if target in position.blocks else "shoot-and-lift"
            about["tiles"] = tiles_on({square: position.characters[square] for square in victims(position, action)})
        case TakeSlot():
            name = "take-slot"
    return Message(f"direction.{name}", {key: value for key, value in about.items() if value is not None})
