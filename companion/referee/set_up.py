"""Follows the set-up. Tiles go down in any order, so each table is judged afresh, and the record puts them in turn."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, permutations, product

from companion.game.inputs import Entry
from companion.game.view import Foul, Rail
from companion.message import Message
from companion.reading import EMPTY
from companion.referee.hypothesis import WRONG, Hypothesis, Loose
from companion.referee.observation import BLOCK, SLOTS_OF, Observation, Tile, is_block, kind_of, layout
from companion.rules import SET_UP, SIDES, Action, Character, Position, Step, opponent, refusal, start
from companion.rules.action import Block, Deploy, Load
from companion.rules.board import FACINGS, PLACE, rank_of
from companion.rules.effects import after
from companion.rules.legal import block_in_line, undeployed
from companion.rules.pieces import ARMY, BLOCKS, EMPTY_SLOT, HOME_RANKS

_MOST_GUESSES = 16  # ways of taking the unsure squares: all of them for four squares with two choices each

Known = Mapping[Action, Entry]  # the record so far, in its order


def set_ups(so_far: Hypothesis, seen: Observation, first_is_known: bool) -> list[tuple[Hypothesis, bool]]:
    """What the table could be, each with whether its first player seemed to deploy first.

    Rivals are given only for a finished set-up, since an unfinished one is judged afresh anyway.
    """
    position, record = so_far.position, so_far.record()
    fixed = max((number for number, entry in enumerate(record, 1) if entry.how in ("entered", "drawn")), default=0)
    known = {entry.action: entry for entry in record[fixed:]}
    firsts = [position.options.first] + [opponent(position.options.first)] * (not first_is_known)
    starts = (Hypothesis(start(replace(position.options, first=first))).replayed(record[:fixed]) for first in firsts)
    bases = [it for it in starts if it.length == fixed]
    differences = seen.differences(position)
    unloaded = (SLOTS_OF[side] for side, pad in position.pads.items() if seen.remit and not pad.kinds)
    differences = differences.difference(*unloaded)  # a pad may be filled while the other table has its turn
    guided = differences <= seen.guided
    if differences and (guided or not differences & seen.tiles.keys()):  # a tile that is only lifted stays recorded
        lifted = (Loose("rearranged", at, None, layout(position)[at]) for at in sorted(differences))
        lying = (Loose("guided", None, at, seen.tiles.get(at, EMPTY)) for at in sorted(differences))
        return [(so_far._replace(loose=tuple(lying if guided else lifted)), True)]
    tables = list(_tables(position, seen))
    tried = [_placed(base, known, tiles, seen) for tiles in tables for base in bases]
    if len(differences) > 2 and all(it.position.step in SET_UP or it.loose for it in tried):
        tried += (_placed(it, known, tiles, seen) for tiles in _completions(position, tables[0], seen) for it in bases)
    whole = [it for it in tried if it.position.step not in SET_UP and not it.loose]
    # The first to deploy has a tile more for a while, and only then does one side's record run further.
    best = whole or [max(tried[: len(bases)], key=lambda it: len(it.position.characters))]
    if not record and best[0].of_kind(WRONG):  # this is some other game, so no match begins with it
        early = (Loose("rearranged", None, at, BLOCK) for it in best[0].history() for at in it.action.squares)
        return [(so_far._replace(loose=(*best[0].loose, *early)), True)]
    return [(it, it.position.options == best[0].position.options) for it in best]


def _tables(position: Position, seen: Observation) -> Iterator[dict[str, Tile]]:
    """Each way of taking the unsure squares, the likeliest first."""
    sure = {place: BLOCK if is_block(tile) else tile for place, tile in seen.tiles.items() if place in PLACE}
    options = {}
    for square in seen.unsure.keys() & PLACE.keys():
        known, tiles = layout(position).get(square), [BLOCK if is_block(it) else it for it in seen.unsure[square]]
        options[square] = list(dict.fromkeys([known, *tiles] if known else [*tiles, EMPTY]))
    guesses = islice(product(*(enumerate(options[square]) for square in sorted(options))), _MOST_GUESSES**2)
    for guess in sorted(guesses, key=lambda guess: sum(place for place, _ in guess))[:_MOST_GUESSES]:
        yield sure | {square: tile for square, (_, tile) in zip(sorted(options), guess, strict=True) if tile}


def _completions(position: Position, tiles: dict[str, Tile], seen: Observation) -> list[dict[str, Tile]]:
    """A table that was found one tile short of a set-up, with that tile on a square that cannot be read."""
    if len(tiles) != BLOCKS + 2 * position.options.deployed - 1:
        return []
    squares = sorted((seen.unsure.keys() & PLACE.keys()) - seen.hidden - tiles.keys())[:2]
    missing: list[Tile] = [BLOCK, *(Character(*who) for who in product(SIDES, ARMY, FACINGS))]
    return [tiles | {square: tile} for square in squares for tile in missing]


def _placed(base: Hypothesis, known: Known, tiles: Mapping[str, Tile], seen: Observation) -> Hypothesis:
    """Play the tiles in turn, with those that are `known` as early as they were. The others are loose."""
    wanted = {
        Deploy(tile.kind, square, tile.facing) if isinstance(tile, Character) else Block(square): tile
        for square, tile in sorted(tiles.items())
        if base.position.is_empty(square)
    }
    order = {action: place for place, action in enumerate(known)}
    waiting, loose, laid = [], [], base.position
    for action in sorted(wanted, key=lambda action: order.get(action, len(order))):
        tile = wanted[action]
        laid = _ready_for(laid, tile)
        if not (foul := _misplaced(laid, action)):
            waiting.append(action)
            laid = after(laid, action)
        elif action.square not in seen.unsure:
            loose.append(Loose("added", None, action.square, tile, foul=foul))
    while due := next((it for it in waiting if _ready_for(base.position, wanted[it]) == base.position), None):
        if due not in known and not seen.may_show(base.position, due):
            break
        waiting.remove(due)
        base = base.play(*known.get(due, Entry(due, "inferred" if due.square in seen.unsure else "seen", seen.t)))
    loose += [Loose("rearranged", None, action.square, wanted[action]) for action in waiting]
    return loaded(base._replace(loose=tuple(loose)), known, seen)


def _ready_for(it: Position, tile: Tile) -> Position:
    turn, step = (tile.side, Step.DEPLOY) if isinstance(tile, Character) else (it.turn, Step.BLOCKS)
    return it._replace(turn=turn, step=step)


def _misplaced(position: Position, action: Block | Deploy) -> Foul | None:
    """The foul, if the tile could not lie there whoever's turn it was."""
    square, side, deployed = action.square, position.turn, position.options.deployed
    again, tile = Message("cure.place-again", {"square": square}), Message("cure.lift-one", {"square": square})
    if isinstance(action, Block):
        if len(position.blocks) == BLOCKS:
            return Foul(Message("rule.table-blocks"), tile, (square,))
        reason = block_in_line(position, square) and refusal(position, action)
        return Foul(reason, again, (square,)) if reason else None
    if len(position.squares_of(side)) >= deployed:
        return Foul(Message("foul.too-many", {"side": side, "count": deployed}), tile, (square,), side=side)
    if rank_of(square) in HOME_RANKS[side] and undeployed(position, side)[action.kind]:
        return None
    return Foul(refusal(position, action) or Message("rule.not-allowed"), again, (square,), side=side)


def loaded(base: Hypothesis, known: Known, seen: Observation) -> Hypothesis:
    """The pads may be filled in any order, or both at once. The record has the first player's first."""
    position, side = base.position, base.position.turn
    if position.step is not Step.LOAD or side not in seen.pads or (seen.remit and side != seen.remit.side):
        return base
    pad, left, centre = position.pads[side], undeployed(position, side), str(seen.tiles.get(side, ""))
    read = {slot: "".join(map(kind_of, seen.could_be(slot)[:1])) for slot in SLOTS_OF[side]}
    sure = Counter(kind for slot, kind in read.items() if slot not in seen.unsure)
    empty, here = sure.pop(EMPTY_SLOT, 0), (Rail(side, centre or pad.centre),)
    foul = None
    if sure - left:
        message = refusal(position, Load("TTTTT")) or Message("rule.not-allowed")  # no side has five tanks
        foul = Foul(message, Message("cure.reload"), side=side, pad_wrong=here)
    elif sure and centre not in ("", pad.centre):
        values = {"side": side, "file": pad.centre}
        message, cure = Message("foul.pad-start", values), Message("cure.pad-back", values)
        foul = Foul(message, cure, side=side, pad_wrong=here, pad_belongs=(Rail(side, pad.centre),))
    if foul:
        return base._replace(loose=(*base.loose, Loose("displaced", side, side, centre, foul=foul)))
    loads = [Load("".join(order)) for order in sorted(set(permutations(left.elements())))]
    if empty or (known.keys().isdisjoint(loads) and not (seen.hidden.isdisjoint(read) or seen.has_begun(position))):
        return base
    misfits = {it: {slot for slot, kind in zip(read, it.slots, strict=True) if read[slot] != kind} for it in loads}
    load = min(loads, key=lambda it: (len(misfits[it] - seen.unsure.keys()), len(misfits[it]), it not in known))
    entry = known.get(load, Entry(load, "seen" if sure.total() == len(read) else "inferred", seen.t))
    return loaded(base.play(*entry), known, seen)


def with_loads_read(it: Hypothesis, seen: Observation, start: int) -> Hypothesis:
    """A load that was only guessed, from that action on, is mended once its whole pad can be read."""
    for played in (played for played in it.since(start) if played.how == "inferred" and played.action.verb == "load"):
        load = Load("".join(kind_of(seen.tiles.get(slot)) for slot in SLOTS_OF[played.before.turn]))
        if not refusal(played.before, load):
            mended = it.revised(played, Entry(load, "seen", played.t))
            it = it._replace(position=mended.position, last=mended.last)
    return it
