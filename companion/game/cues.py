"""What the players are shown and told in a position, at their level of help."""

from companion.game.inputs import HELP_LEVELS, Help
from companion.game.view import Cues, Rail, Squares
from companion.message import Message
from companion.rules import SET_UP, Character, Position, Step, opponent, score
from companion.rules.action import ROLLS, Move
from companion.rules.board import ahead, quarter_turns
from companion.rules.effects import after
from companion.rules.legal import block_places, deploy_places, launches, moves, moves_from, shots, slides
from companion.rules.pieces import RANGE


def hits(position: Position) -> tuple[tuple[str, str], ...]:
    """Shooter and target of each shot at a block or an enemy."""
    own = position.squares_of(position.turn)
    return tuple(sorted((shot.square, shot.target) for shot in shots(position) if shot.target not in own))


def helps_with(level: Help, wanted: Help) -> bool:
    return HELP_LEVELS.index(level) >= HELP_LEVELS.index(wanted)


def cues_for(position: Position, level: Help, in_hand: str | None = None) -> Cues:
    """The squares to light at this level of help. `in_hand` is the square of a tile that has been picked up."""
    side = position.turn
    guided = helps_with(level, "moves") and not position.waiting
    fighting = position.step not in (*SET_UP, Step.OVER)
    return Cues(
        turn=position.to_act,
        move=_destinations(position, in_hand) if guided else (),
        place=_places(position) if guided else (),
        hit=tuple(sorted({target for _, target in hits(position)})) if helps_with(level, "hits") else (),
        danger=danger(position, side) if helps_with(level, "danger") and fighting else (),
        reveal=tuple(block.square for block in position.waiting),
        lift=tuple(sorted(position.squares_of(side))) if position.step is Step.TAKE else (),
        slide=tuple(Rail(side, slide.centre) for slide in slides(position))
        if guided and position.step is Step.SLIDE
        else (),
    )


def _destinations(position: Position, in_hand: str | None) -> Squares:
    own = position.squares_of(position.turn)
    found: list[Move] = []
    if position.step is Step.MOVE:
        found = moves(position)
        found = [move for move in found if move.start == in_hand] or found
    elif position.step is Step.ZERO or (position.step is Step.ROLL and not own):
        return tuple(launch.square for launch in launches(position))
    elif position.step is Step.ROLL and in_hand in own and not position.nominated:
        found = [move for roll in ROLLS[1:] for move in moves(after(position, roll)) if move.start == in_hand]
    return tuple(sorted({move.end for move in found}))


def _places(position: Position) -> Squares:
    if position.step is Step.BLOCKS:
        return tuple(block_places(position))
    return tuple(deploy_places(position)) if position.step is Step.DEPLOY else ()


def danger(position: Position, side: str) -> Squares:
    """The squares that the other side can hit next turn: from where it stands, after a move, or after a single 0."""
    enemy = opponent(side)
    theirs = position._replace(turn=enemy, step=Step.MOVE, named=None, waiting=())
    stands: list[tuple[str, Character]] = []
    for square in theirs.squares_of(enemy):
        who = theirs.characters[square]
        stands += [(square, who.turned(facing)) for facing in (who.facing, *quarter_turns(who.facing))]
        for move in (move for roll in range(1, 6) for move in moves_from(theirs, square, roll)):
            if move.end not in theirs.blocks:
                stands.append((move.end, who.turned(move.facing) if move.facing else who))
    for launch in launches(theirs):
        stands.append((launch.square, after(theirs, launch).characters[launch.square]))
    lines = [(ahead(square, who.facing)[: RANGE[who.kind]], RANGE[who.kind]) for square, who in stands]
    targets = {line[-1] for line, reach in lines if len(line) == reach and position.blocks.isdisjoint(line)}
    return tuple(sorted(targets.difference(theirs.squares_of(enemy))))


def prompt_for(position: Position, level: Help) -> Message:
    side = position.turn
    values: dict[str, str | int] = {"side": side, "other": opponent(side), "roll": position.roll or 0}
    if position.waiting:
        return Message("prompt.reveal", {"square": position.waiting[0].square})
    if points := score(position):
        winner = position.result or ""
        return (
            Message("prompt.draw")
            if winner == "draw"
            else Message("prompt.won", {"side": winner, "points": points[winner]})
        )
    name = str(position.step)
    if position.step is Step.ROLL and not position.squares_of(side):
        name = "launch"
    elif position.step is Step.ROLL and position.named:
        name, values["square"] = "roll-named", position.named
    elif position.step is Step.MOVE and not moves(position):
        name = "stuck"
    elif position.step is Step.ZERO and not position.pads:
        name = "zero-turn"
    elif position.step is Step.MOVED and not helps_with(level, "hits"):
        name = "moved-plain"
    return Message(f"prompt.{name}", values)
