"""Can this table still become a legal turn? Each tile that is not as a hypothesis has it gets one of these kinds.

    lifted      the player to move has it in the hand
    stepped     it was let go one square further on its way; `short`, several; `unturned`, where only a turn is left
    tried       it was let go where a move could end; `twisted`, it was turned where it stands
    ahead       it has gone, and the rest of the turn could be the reason; `tried shot`, a shot that
                is there now could be; `peeked`, either of those for a block that lies face up
    left        it is out of the game, but has not been lifted; `back`, it was lifted and has been put down again
    aside       it was picked up to reach the block beneath it; `parked`, it or a victim was put down elsewhere
    stray       a block, or something on a pad, that is not in play; `misread`, one character taken for another
    packed      it has gone after the result; `shuffled`, it has moved after the result
    guided      it has yet to follow the players' word; `rearranged`, it is part of a set-up that is not finished

The rest are wrong, since something has to be put back:

    overshot    straight ahead, but not by the roll; `rethrown`, by a later throw; `veered`, sideways or back
    out of turn it lies as it could after the other player's turn
    knocked     moved by a square at most; `displaced`, moved in any other way; `slid`, a pad; `launched`, from one
    removed     it has gone; `upturned`, a block lies face up; `added`, it is a character that is not in play
"""

from collections.abc import Iterator

from companion.reading import EMPTY
from companion.referee.hypothesis import Hypothesis, Loose
from companion.referee.observation import BLOCK, SLOT, Observation, Tile, is_block, is_lookalike, is_twin, layout
from companion.referee.prospects import at_risk, in_reach, stops
from companion.rules import SIDES, Character, Step, opponent
from companion.rules.board import PLACE, SIZE, ahead, distance, heading
from companion.rules.turn_progress import next_to_move

_FURTHEST = 7  # squares that a miscounted move goes: the highest roll and two more


def left_lying(hypothesis: Hypothesis, before: Hypothesis, seen: Observation) -> Iterator[Loose]:
    """What the last action has put out of the game, unless it had been lifted already."""
    away = {it.home for it in before.loose if it.at is None}
    for square, tile in sorted(hypothesis.fallen.items() - before.fallen.items(), key=str):
        there = next(iter(seen.could_be(square)), tile)
        if there == tile or is_lookalike(there, tile) or (is_block(there) and square in before.position.blocks):
            yield Loose("left", None, square, there, hypothesis.turns)
        elif square not in away and tile != BLOCK:
            yield Loose("left", None, square, tile, hypothesis.turns)


def is_put_right(it: Loose, hypothesis: Hypothesis, seen: Observation) -> bool:
    if it.home is None:
        there = seen.tiles.get(it.at or "")
        return not (it.at in seen.unsure or is_twin(there, it.tile) or is_block(there))
    return seen.differences(hypothesis.position).union(seen.unsure).isdisjoint(it.places)


def loose_tiles(hypothesis: Hypothesis, seen: Observation) -> tuple[Loose, ...]:
    position = hypothesis.position
    if not (hypothesis.loose or seen.differences(position)):
        return ()
    earlier = {it.origin: it for it in hypothesis.loose}
    found, mover, placed = [], next_to_move(position), None  # one tile a turn may be placed on its way
    for it in sorted(_paired(hypothesis, seen), key=lambda it: it.origin not in earlier):
        was = earlier.get(it.origin)
        it = it._replace(since=was.since if was else hypothesis.turns)
        needs_zero = it.home in SIDES and seen.die == "shown" and mover.step is Step.ROLL and not mover.nominated
        if it.home and it.at and not (it.kind or placed or position.result or needs_zero):
            it = it._replace(kind=stops(mover, it.home).get((it.at, it.facing), ""))
            placed = it if it.kind else None
            if it.kind == "stepped" and not _is_one_step_on(it, was):
                it = it._replace(kind="short")
        found.append((it, was))
    judged = [it._replace(kind=_kind(it, was, hypothesis, seen, placed)) for it, was in found]
    if any(it.kind == "out of turn" for it in judged):  # it is too late for a move that was only being tried
        judged = [it._replace(kind="displaced") if it.kind == "tried" else it for it in judged]
    return tuple(sorted(judged, key=lambda it: (it.since, it.places)))


def _is_one_step_on(it: Loose, was: Loose | None) -> bool:
    if was and was.at == it.at:
        return was.kind != "short"
    start = (was and was.at) or it.home
    return not (start and it.at and start in PLACE and it.at in PLACE) or distance(start, it.at) == 1


def _paired(hypothesis: Hypothesis, seen: Observation) -> Iterator[Loose]:
    """Each tile that has left its place, with where it has gone. Only those that need no judging have a kind yet."""
    position, should = hypothesis.position, layout(hypothesis.position)
    differences = sorted(seen.differences(position))
    come = {place: seen.tiles[place] for place in differences if place in seen.tiles}
    covered = {place for place, tile in come.items() if isinstance(tile, Character) and should.get(place) == BLOCK}
    gone = [place for place in differences if place in should and place not in covered]
    lying = {it.at: it.tile for it in hypothesis.loose if it.home is None}  # these have not come from anywhere new
    for place, tile in list(come.items()):
        if place in SIDES:
            gone.remove(place)
            yield Loose("", place, place, come.pop(place))
        elif place in position.blocks and is_block(tile) and should[place] != BLOCK:
            if come.pop(place) != BLOCK:  # it lay beneath a character
                yield Loose("", place, place, tile)
                gone.remove(place)
        elif place in lying and (is_block(tile) or is_twin(tile, lying[place]) or is_lookalike(tile, lying[place])):
            yield Loose("", None, place, come.pop(place))
    unread = [place for place in seen.unsure if place in should and should[place] not in seen.unsure[place][:1]]
    for homes in (gone, unread):
        pairs = [(home, at) for home in homes for at in come if is_twin(should[home], come[at])]
        for home, at in sorted(pairs, key=lambda pair: _remoteness(pair[0], pair[1], should[pair[0]])):
            if home in homes and at in come:
                homes.remove(home)
                yield Loose("", home, at, come.pop(at))
    for it in hypothesis.loose:  # what cannot be seen is taken to be as it was
        unseen = it.at and it.at in seen.unsure and it.tile in (seen.unsure[it.at] or [it.tile])
        if unseen and it.home in (None, *gone, *unread):
            gone, unread = ([place for place in places if place != it.home] for places in (gone, unread))
            yield it._replace(kind=it.kind if it.kind == "misread" else "")
        elif it.at is None and it.home in unread:
            yield it._replace(kind="")
    for home in gone:
        if is_lookalike(should[home], come.get(home)):
            yield Loose("misread", home, home, come.pop(home))
        else:
            yield Loose("", home, None, should[home])
    yield from (Loose("", None, at, tile) for at, tile in come.items())


def _remoteness(home: str, at: str, tile: Tile) -> int:
    """Tiles mostly go straight ahead, and not far."""
    if home not in PLACE or at not in PLACE:
        return 2 * SIZE if at in PLACE else 3 * SIZE
    straight = home == at or (isinstance(tile, Character) and at in ahead(home, tile.facing))
    return distance(home, at) + SIZE * (not straight)


def _kind(it: Loose, was: Loose | None, hypothesis: Hypothesis, seen: Observation, placed: Loose | None) -> str:
    position, fallen = hypothesis.position, hypothesis.fallen
    if placed and next_to_move(position).turn != hypothesis.felled_by:
        fallen = type(fallen)()  # the next player has moved a tile, so the time for tidying is over
    if (it.at or it.home) in seen.guided:
        return "guided"
    if it.home is None and it.at in fallen and was and was.kind in ("left", "back"):
        return was.kind if is_block(it.tile) or it.facing == was.facing else "back"
    if it.home is None and any(is_twin(it.tile, tile) for tile in fallen.values()):
        return "back" if it.at in fallen else "parked"
    if position.result:
        return "shuffled" if it.at else "packed"
    if it.home is None:
        return "stray" if is_block(it.tile) or it.at in SLOT else "added"
    if it.kind != "misread" and isinstance(it.tile, Character) and it.home in (*fallen, *position.blocks):
        return "parked" if it.at else "aside"
    if not it.kind and (it.at is None or (is_block(it.tile) and it.tile != BLOCK)):
        return _away(it, was, hypothesis, seen, age=hypothesis.turns + bool(placed) - it.since)
    return it.kind or _misplaced(it, hypothesis)


def _away(it: Loose, was: Loose | None, hypothesis: Hypothesis, seen: Observation, age: int) -> str:
    """A tile is off the table, or a block is face up. `age` counts the moves that have been begun since."""
    position, mover = hypothesis.position, next_to_move(hypothesis.position)
    own_turn = hypothesis.turns - it.since <= (position.step is Step.MOVED)
    was_taken = was and was.kind in ("ahead", "tried shot", "removed") and was.at is None
    if isinstance(it.tile, Character) and not was_taken:
        to_move = it.tile.side == mover.turn and hypothesis.turns == it.since and position.step is not Step.OVER
        # With a die to show when the next turn begins, the last player may go on tidying until then.
        just_moved = it.tile.side != mover.turn and mover.step is Step.ROLL and not mover.named
        if age < 2 and (to_move or (just_moved and (it.since < hypothesis.turns or seen.die == "shown"))):
            return "lifted"
    turns = [position] * own_turn + [mover] * (hypothesis.turns == it.since)
    # Nobody lifts the victims of a blast before the block has been touched.
    touched = seen.differences(position).union(seen.unsure, (block.square for block in position.waiting))
    for kind, reach in (("tried shot", in_reach), ("ahead", at_risk)):
        if any(square == it.home and cause in touched for then in turns for square, cause in reach(then)):
            return "peeked" if it.at else "ahead" if position.waiting else kind
    return "upturned" if it.at else "removed"


def _misplaced(it: Loose, hypothesis: Hypothesis) -> str:
    mover, who = next_to_move(hypothesis.position), layout(hypothesis.position).get(it.home or "", EMPTY)
    theirs = mover._replace(turn=opponent(mover.turn), step=Step.ROLL, roll=None, named=None, waiting=())
    if stops(theirs, it.home or "").get((it.at or "", it.facing)) == "tried":
        return "out of turn"
    if not (it.home and it.at and it.home in PLACE and it.at in PLACE):
        return "slid" if it.home in SIDES else "launched" if it.home in SLOT and it.at in PLACE else "displaced"
    elsewhere = "knocked" if distance(it.home, it.at) <= 1 else "displaced"
    if not (isinstance(who, Character) and isinstance(it.tile, Character) and who.side == mover.turn):
        return elsewhere
    if mover.step is Step.MOVE:
        for face in set(hypothesis.spare) - {0}:
            if stops(mover._replace(roll=face), it.home).get((it.at, it.tile.facing)) == "tried":
                return "rethrown"
    way = heading(it.home, it.at) if distance(it.home, it.at) <= _FURTHEST else None
    return "overshot" if way == who.facing else "veered" if way and it.tile == who else elsewhere
