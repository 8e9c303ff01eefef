"""What the players are shown and told of a verdict, and of things that are half done on a real table."""

from collections.abc import Iterable
from dataclasses import replace

from companion.game.cues import cues_for, hits, prompt_for
from companion.game.inputs import Help
from companion.game.narration import tiles_on
from companion.game.view import OVER, PAUSED, Choice, Cues, Squares, Tiles, Waiting
from companion.message import Message
from companion.reading import EMPTY
from companion.referee.hypothesis import HALF_DONE, OUT_OF_PLACE, OWED, PLACED, Hypothesis, Loose
from companion.referee.judge import Verdict
from companion.referee.observation import SLOT
from companion.rules import Character, Position, Step
from companion.rules.action import Reveal
from companion.rules.board import PLACE, neighbours
from companion.rules.legal import moves
from companion.rules.pieces import KIND_NAMES
from companion.rules.turn_progress import next_to_move, past_stuck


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


def guidance(verdict: Verdict, position: Position, level: Help) -> tuple[Waiting, Cues, Message]:
    """The weightiest thing that a verdict waits for, with its lights and its prompt. `position` is the shown one."""
    believed, foul, turn, held = verdict.believed, verdict.foul, position.to_act, _in_hand(verdict.believed)
    cues, question = cues_for(position, level, held and held.home), verdict.asked and verdict.asked.question
    plain = OVER if position.result else Tiles() if position.waiting else Choice(position)
    if verdict.paused:
        return PAUSED, Cues(turn), Message("prompt.paused")
    if foul:
        lit = Cues(turn, () if foul.squares else cues.move, wrong=foul.wrong, belongs=foul.belongs)
        lit = replace(lit, differ=verdict.differ, pad_wrong=foul.pad_wrong, pad_belongs=foul.pad_belongs)
        return question or foul, lit, foul.cure
    if verdict.guiding and (guided := believed.of_kind(OUT_OF_PLACE)) and not position.result:
        return question or _misplaced(guided), Cues(turn), Message("mode.lay-out")
    if verdict.packed:
        return question or Tiles(), Cues(), Message("prompt.packed")
    if level == "log":
        return question or plain, Cues(turn), prompt_for(position, level)
    fallen = [it for it in believed.of_kind(OWED) if not it.home]
    lift = _squares(it.at for it in fallen) or cues.lift
    aside = _squares(it.home for it in believed.of_kind(OWED) if not (fallen or position.waiting))
    doubted = question.squares if question else _squares(it.at for it in believed.of_kind(["stray"]))
    cues = replace(cues, blast=_blast(believed, fallen), lift=lift, belongs=aside, differ=verdict.differ or doubted)
    if question:
        return question, cues, question.message
    if fallen and not position.result:
        tiles = tiles_on({it.at: it.tile for it in fallen if it.at in PLACE})
        return Tiles(), cues, Message("prompt.lift", {"tiles": tiles})
    half_done = _half_done(believed, position, aside)
    if half_done and isinstance(plain, Choice):
        plain = Tiles() if aside else Choice(position, begun=True)
    return plain, cues, half_done or prompt_for(position, level)


def _squares(places: Iterable[str | None]) -> Squares:
    return tuple(sorted({place for place in places if place and place in PLACE}))


def _in_hand(believed: Hypothesis) -> Loose | None:
    return next((it for it in (*believed.of_kind(["lifted"]), *believed.of_kind(PLACED)) if it.home in PLACE), None)


def _blast(believed: Hypothesis, fallen: list[Loose]) -> Squares:
    """The squares round the latest live block whose victims have not all been lifted."""
    live = (it.action for it in believed.last_turn() if isinstance(it.action, Reveal) and it.action.shows == "live")
    areas = ((block.square, *neighbours(block.square)) for block in live)
    return _squares(next((area for area in areas if any(it.at in area for it in fallen)), ()))


def _misplaced(loose: list[Loose]) -> Tiles:
    found = {it.home: EMPTY for it in loose if it.home} | {it.at: str(it.tile) for it in loose if it.at}
    pads = {SLOT[place][0] if place in SLOT else place for place in found.keys() - PLACE.keys()}
    return Tiles({square: found[square] for square in _squares(found)}, tuple(sorted(pads)))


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
