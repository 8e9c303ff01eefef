"""What the players are shown and told of a verdict, and of things that are half done on a real table."""

from collections.abc import Iterable
from dataclasses import replace

from companion.game.cues import cues_for, hits, prompt_for
from companion.game.inputs import Help
from companion.game.narration import tiles_on
from companion.game.view import Cues, Rail, Squares
from companion.message import Message
from companion.referee.hypothesis import HALF_DONE, OUT_OF_PLACE, OWED, PLACED, Hypothesis, Loose
from companion.referee.judge import Verdict
from companion.referee.observation import SLOT
from companion.rules import Character, Position, Step
from companion.rules.action import Reveal
from companion.rules.board import PLACE, neighbours
from companion.rules.legal import moves
from companion.rules.pieces import KIND_NAMES
from companion.rules.stages import next_to_move, past_stuck


def shown_position(believed: Hypothesis) -> Position:
    """The position to guide the players by: it runs ahead over steps that have no gesture and leave no choice."""
    position, held = believed.position, _in_hand(believed)
    may_shoot = position.step is Step.MOVED and hits(position)
    over = not may_shoot or (held and held.home not in position.squares_of(position.turn))
    return position if position.waiting else past_stuck(next_to_move(position) if over else position)


def awaited(believed: Hypothesis) -> set[str]:
    """The squares that must be seen before what is half done can be followed any further."""
    position, held = believed.position, _in_hand(believed)
    squares = {place for it in believed.of_kind(HALF_DONE) for place in it.places}
    if held and position.step is Step.MOVE:
        squares.update(move.end for move in moves(position) if move.start == held.home)
    return squares.union(block.square for block in position.waiting)


def guidance(verdict: Verdict, position: Position, level: Help) -> tuple[Cues, Message]:
    """The lights and the prompt for the weightiest thing in a verdict. `position` is the shown one."""
    believed, foul, turn, held = verdict.believed, verdict.foul, position.to_act, _in_hand(verdict.believed)
    cues = cues_for(position, level, held and held.home)
    if verdict.paused:
        return Cues(turn), Message("prompt.paused")
    if foul:
        lit = Cues(turn, () if foul.squares else cues.move, wrong=foul.wrong, belongs=foul.belongs)
        return replace(lit, differ=verdict.differ, pad_wrong=foul.pad_wrong, pad_belongs=foul.pad_belongs), foul.cure
    if verdict.guiding and (guided := believed.of_kind(OUT_OF_PLACE)) and not position.result:
        return _way_back(believed.position, {place for it in guided for place in it.places}, turn)
    if verdict.packed:
        return Cues(), Message("prompt.packed")
    if level == "log":
        return Cues(turn), prompt_for(position, level)
    question, fallen = verdict.asked and verdict.asked.question, [it for it in believed.of_kind(OWED) if not it.home]
    lift = _squares(it.at for it in fallen) or cues.lift
    aside = _squares(it.home for it in believed.of_kind(OWED) if not (fallen or position.waiting))
    doubted = question.squares if question else _squares(it.at for it in believed.of_kind(["stray"]))
    cues = replace(cues, blast=_blast(believed, fallen), lift=lift, belongs=aside, differ=verdict.differ or doubted)
    if question:
        return cues, question.message
    if fallen and not position.result:
        return cues, Message("prompt.lift", {"tiles": tiles_on({it.at: it.tile for it in fallen if it.at in PLACE})})
    return cues, _half_done(believed, position, aside) or prompt_for(position, level)


def _squares(places: Iterable[str | None]) -> Squares:
    return tuple(sorted({place for place in places if place and place in PLACE}))


def _in_hand(believed: Hypothesis) -> Loose | None:
    return next((it for it in (*believed.of_kind(["lifted"]), *believed.of_kind(PLACED)) if it.home in PLACE), None)


def _blast(believed: Hypothesis, fallen: list[Loose]) -> Squares:
    """The squares round the latest live block whose victims have not all been lifted."""
    live = (it.action for it in believed.last_turn() if isinstance(it.action, Reveal) and it.action.shows == "live")
    areas = ((block.square, *neighbours(block.square)) for block in live)
    return _squares(next((area for area in areas if any(it.at in area for it in fallen)), ()))


def _way_back(position: Position, places: set[str], turn: str | None) -> tuple[Cues, Message]:
    squares = _squares(places)
    sides = sorted({SLOT[place][0] if place in SLOT else place for place in places.difference(squares)})
    lift = tuple(filter(position.is_empty, squares))
    rails = tuple(Rail(side, position.pads[side].centre) for side in sides)
    cues = Cues(turn, lift=lift, belongs=tuple(at for at in squares if at not in lift), pad_belongs=rails)
    if squares:
        return cues, Message("prompt.match", {"squares": ", ".join(squares)})
    return cues, Message("prompt.match-pad", {"side": sides[0]})


def _half_done(believed: Hypothesis, position: Position, aside: Squares) -> Message | None:
    held, ahead = _in_hand(believed), believed.of_kind(("ahead", "tried shot", "peeked"))
    if position.waiting:
        unshown = [block.square for block in position.waiting if any(it.home == block.square for it in ahead)]
        return Message("prompt.unshown", {"square": unshown[0]}) if unshown else None
    if aside:
        return Message("prompt.put-back", {"square": aside[0]})
    if ahead:
        return Message("prompt.ahead", {"tiles": tiles_on({it.home: it.tile for it in ahead if it.home})})
    if held and held.home and isinstance(held.tile, Character):
        name = {"unturned": "finish-turn", "twisted": "finish-move"}.get(held.kind, "go-on" if held.at else "in-hand")
        name = "roll-first" if held.at and position.step is Step.ROLL else name
        return Message(f"prompt.{name}", {"kind": KIND_NAMES[held.tile.kind], "square": held.home})
    return None
