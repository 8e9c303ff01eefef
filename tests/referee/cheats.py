"""The fouls that a player could make in place of a move or slide, and that the table would show to be fouls."""

from typing import NamedTuple

from companion.referee.prospects import at_risk, in_reach
from companion.rules import Step, opponent
from companion.rules.board import FILES, PLACE, ahead, quarter_turns, square_at
from companion.rules.legal import launches, moves_from
from companion.rules.pieces import KIND_NAMES

OPPOSITE = {"N": "S", "S": "N", "E": "W", "W": "E"}


class Cheat(NamedTuple):
    rules: tuple[str, ...]  # any of which names it
    gesture: str
    squares: tuple[str, ...] = ()


def cheats(position, actions, has_die):
    if position.step is Step.SLIDE:
        centre = FILES.index(position.pads[position.turn].centre)
        too_far = (file for file in FILES if has_die and abs(FILES.index(file) - centre) > position.roll)
        yield from (Cheat(("pad-distance",), f"{position.turn} {file}") for file in too_far)
        return
    recent = _recent_squares(actions)  # a tile that has only just been played may still be having its move changed
    # Until a new turn has plainly begun, a tile that has gone may be in its owner's hand.
    rolls = [action for action in actions if action.verb == "roll"]
    plainly_rolled = has_die and len(rolls) > 1 and rolls[-1] != rolls[-2]
    for square in position.squares_of(position.turn):
        if square not in recent:
            yield from _bad_moves(position, square, has_die)
    for square in position.squares_of(opponent(position.turn)):
        if square not in recent:
            for move in moves_from(position, square, position.roll)[:1]:
                yield Cheat(("opponents-tile", "moved-already"), " ".join(move.words), (square,))
            if plainly_rolled and not _can_be_hit(position, square):
                yield Cheat(("not-exact", "no-hit", "shot-blocked"), f"{square} -", (square,))
    if plainly_rolled:
        for launch in launches(position):
            pad = position.pads[position.turn]
            slot = pad.slot_before(launch.words[0])
            tile = f"{pad.side}-{KIND_NAMES[pad.slots[slot]]} {'N' if pad.side == 'south' else 'S'}"
            gesture = f"{pad.side} {pad.without(slot).slots} + {launch.words[0]} = {tile}"
            yield Cheat(("launch-needs-zero",), gesture, launch.words)


def _recent_squares(actions):
    squares = set()
    for action in reversed(actions):
        if action.verb in ("move", "turn", "launch", "deploy"):
            squares.update(action.words)
        if action.verb in ("move", "slide", "take", "deploy", "load"):
            return squares
    return squares


def _can_be_hit(position, square):
    return any(square == at for at, _ in (*in_reach(position), *at_risk(position)))


def _bad_moves(position, square, has_die):
    who, roll = position.characters[square], position.roll

    def cheat(rule, end, facing=""):
        if end and position.is_empty(end):
            yield Cheat((rule,), f"{square} {end} {facing}", (square, end))

    def nth(facing, count):
        return next(iter(ahead(square, facing)[count - 1 :]), None) if count > 0 else None

    path = ahead(square, who.facing)
    yield from cheat("backwards", nth(OPPOSITE[who.facing], roll))
    for way in quarter_turns(who.facing):
        yield from cheat("sideways", nth(way, roll))
    yield from cheat("diagonal", square_at(PLACE[square][0] + 1, PLACE[square][1] + 1))
    if not all(map(position.is_empty, path[: roll - 1])):
        yield from cheat("jump", nth(who.facing, roll))
        return
    yield from cheat("about-turn", nth(who.facing, roll - 1), OPPOSITE[who.facing])
    if position.named not in (None, square):
        if position.options.after_zero == "strict":
            yield from cheat("named", nth(who.facing, roll))
    elif has_die and all(map(position.is_empty, path[: roll + 1])):
        yield from cheat("distance", nth(who.facing, roll + 1))
