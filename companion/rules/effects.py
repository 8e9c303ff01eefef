"""What each action does to a position."""

from collections.abc import Callable, Iterable

from companion.rules.action import (
    Action,
    Amend,
    Block,
    Deploy,
    DieRoll,
    Draw,
    End,
    HouseRule,
    Launch,
    Load,
    Move,
    Nominate,
    Resign,
    Reveal,
    Shoot,
    Slide,
    Stuck,
    Take,
    TakeSlot,
    Turn,
)
from companion.rules.amendment import amended
from companion.rules.board import ahead, distance
from companion.rules.frozen import FrozenMap
from companion.rules.legal import blast_area, set_off_by
from companion.rules.options import Options
from companion.rules.pieces import BLOCKS, FORWARD, SIDES, Character, opponent
from companion.rules.position import SET_UP, Activated, Position, Step


def after(position: Position, action: Action) -> Position:
    """The position after an action that is known to be legal."""
    return _judged(_EFFECTS[type(action)](position, action))


def _judged(position: Position) -> Position:
    if position.waiting or position.step is Step.OVER or position.step in SET_UP:
        return position
    beaten = [side for side in SIDES if position.lost[side] >= position.options.losses_to_lose]
    if beaten:
        return _finish(position, "draw" if len(beaten) == 2 else opponent(beaten[0]))
    if position.step not in (Step.MOVED, Step.TAKE) and not position.squares_of(position.turn):
        return position._replace(step=Step.ROLL, roll=None, named=None, nominated=False)
    return position


def _finish(position: Position, result: str) -> Position:
    return position._replace(step=Step.OVER, result=result, waiting=(), roll=None, named=None, nominated=False)


def _pass_turn(position: Position) -> Position:
    return position._replace(step=Step.ROLL, turn=opponent(position.turn), roll=None, named=None, nominated=False)


def _remove(position: Position, squares: Iterable[str]) -> Position:
    characters, lost = dict(position.characters), dict(position.lost)
    for square in squares:
        if victim := characters.pop(square, None):
            lost[victim.side] += 1
    named = position.named if position.named in characters else None
    return position._replace(characters=FrozenMap(characters), lost=FrozenMap(lost), named=named)


def _block(position: Position, block: Block) -> Position:
    blocks = position.blocks | {block.square}
    step = Step.DEPLOY if len(blocks) == BLOCKS else Step.BLOCKS
    return position._replace(blocks=blocks, step=step, turn=opponent(position.turn))


def _deploy(position: Position, deploy: Deploy) -> Position:
    characters = position.characters.with_item(deploy.square, Character(position.turn, deploy.kind, deploy.facing))
    step = Step.DEPLOY
    if len(characters) == 2 * position.options.deployed:
        step = Step.LOAD if position.pads else Step.ROLL
    return position._replace(characters=characters, step=step, turn=opponent(position.turn))


def _load(position: Position, load: Load) -> Position:
    pads = position.pads.with_item(position.turn, position.pads[position.turn]._replace(slots=load.slots))
    step = Step.LOAD if position.turn == position.options.first else Step.ROLL
    return position._replace(pads=pads, step=step, turn=opponent(position.turn))


def _roll(position: Position, roll: DieRoll) -> Position:
    if roll.face == 0:
        return position._replace(step=Step.ZERO, roll=0, named=None, nominated=False)
    return position._replace(step=Step.SLIDE if position.nominated else Step.MOVE, roll=roll.face)


def _move(position: Position, move: Move) -> Position:
    characters, end = dict(position.characters), move.end
    mover = characters.pop(move.start)
    characters[end] = mover.turned(move.facing) if move.facing else mover
    waiting = (Activated(end, spreads=True),) if end in position.blocks else ()
    return position._replace(characters=FrozenMap(characters), waiting=waiting, step=Step.MOVED, roll=None, named=None)


def _launch(position: Position, launch: Launch) -> Position:
    side, square = position.turn, launch.square
    pad = position.pads[side]
    slot = pad.slot_before(square) or 0
    return position._replace(
        characters=position.characters.with_item(square, Character(side, pad.slots[slot], FORWARD[side])),
        pads=position.pads.with_item(side, pad.without(slot)),
        step=Step.ROLL,
        roll=None,
        named=square,
    )


def _turn(position: Position, turn: Turn) -> Position:
    square = turn.square
    characters = position.characters.with_item(square, position.characters[square].turned(turn.facing))
    return position._replace(characters=characters, step=Step.ROLL, roll=None, named=square)


def _slide(position: Position, slide: Slide) -> Position:
    pad = position.pads[position.turn]._replace(centre=slide.centre)
    return _pass_turn(position._replace(pads=position.pads.with_item(position.turn, pad)))


def _shoot(position: Position, shot: Shoot) -> Position:
    square, target = shot.square, shot.target
    between: tuple[str, ...] = ()
    if position.rules.crossfire == "line":
        between = ahead(square, position.characters[square].facing)[: distance(square, target) - 1]
    if target in position.blocks:
        return position._replace(waiting=(Activated(target, spreads=True, crossfire=between),))
    return _remove(position, (target, *between))


def _reveal(position: Position, reveal: Reveal) -> Position:
    square, face = reveal.square, reveal.shows
    block = next(block for block in position.waiting if block.square == square)
    waiting = [other for other in position.waiting if other is not block]
    if face == "live":
        waiting += [Activated(other, position.rules.chain == "full") for other in set_off_by(position, block)]
        position = _remove(position, blast_area(block))
    return position._replace(
        blocks=position.blocks - {square},
        waiting=tuple(sorted(waiting)),
        live_left=position.live_left - (face == "live"),
        safe_left=position.safe_left - (face == "safe"),
    )


def _take_slot(position: Position, take: TakeSlot) -> Position:
    side = position.turn
    pads = position.pads.with_item(side, position.pads[side].without(take.number - 1))
    return _pass_turn(position._replace(pads=pads, lost=position.lost.with_item(side, position.lost[side] + 1)))


def _house_rule(position: Position, rule: HouseRule) -> Position:
    return position._replace(changed=Options.from_headers(position.rules.headers() | {rule.name: rule.value}))


_EFFECTS: dict[type[Action], Callable[..., Position]] = {
    Block: _block,
    Deploy: _deploy,
    Load: _load,
    DieRoll: _roll,
    Move: _move,
    Launch: _launch,
    Turn: _turn,
    Nominate: lambda position, _: position._replace(step=Step.ROLL, roll=None, nominated=True),
    Slide: _slide,
    Shoot: _shoot,
    Reveal: _reveal,
    Stuck: lambda position, _: position._replace(step=Step.TAKE, roll=None, named=None),
    Take: lambda position, take: _pass_turn(_remove(position, (take.square,))),
    TakeSlot: _take_slot,
    End: lambda position, _: _pass_turn(position),
    Resign: lambda position, resign: _finish(position, opponent(resign.side)),
    Amend: amended,
    HouseRule: _house_rule,
    Draw: lambda position, _: _finish(position, "draw"),
}
