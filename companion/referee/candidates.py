"""The actions that an observation could be showing. What differs from a position says where to look."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from companion.reading import EMPTY
from companion.referee.observation import FACES, SLOTS_OF, Observation, Tile, is_block, is_lookalike, is_twin, layout
from companion.rules import Action, Character, Position, Step, legal
from companion.rules.action import END, PAD, ROLLS, STUCK, Reveal, Shoot, Take, Turn
from companion.rules.board import PLACE, ahead, neighbours, quarter_turns
from companion.rules.effects import after
from companion.rules.pieces import FORWARD, RANGE
from companion.rules.position import Activated
from companion.rules.turn_progress import is_roll_due


class Candidate(NamedTuple):
    action: Action
    outcome: str  # what it is counted as
    traces: tuple[str, ...] = ()  # the places that show it; with none, only what follows can
    hidden: bool = False  # it would have left a trace, if that could be seen


class Candidates:
    """Those of each position, for one observation."""

    def __init__(self, seen: Observation) -> None:
        self._seen, self.of = seen, cache(self._of)

    def _of(self, position: Position, rolling: bool) -> list[Candidate]:
        """Without those that nothing shows and that lead to nothing. `rolling`: a throw is waiting to be the roll."""
        found = _Finder(position, self._seen).candidates()
        return [it for it in found if it.traces or it.hidden or self._leads_on(after(position, it.action), rolling)]

    def _leads_on(self, position: Position, rolling: bool) -> bool:
        """A shot needs no roll to be invented for it."""
        if rolling and is_roll_due(position):
            return True
        return any(position.roll is None or not isinstance(it.action, Shoot) for it in self.of(position, rolling))


class _Finder:
    def __init__(self, position: Position, seen: Observation) -> None:
        self._position, self._seen, self._changed = position, seen, seen.differences(position)
        self._suspect = self._changed
        if seen.unsure:
            should = layout(position)
            self._changed |= {at for at, tiles in seen.unsure.items() if tiles and tiles[0] != should.get(at, EMPTY)}
            self._suspect = self._changed.union(seen.unsure)

    def candidates(self) -> Iterator[Candidate]:
        position, side = self._position, self._position.turn
        if position.waiting:
            yield from (reveal for block in position.waiting for reveal in self._reveals(block))
            return
        if self._suspect:
            yield from self._shots()
        match position.step:
            case Step.ROLL if is_roll_due(position):
                handled = not self._suspect.isdisjoint((*position.squares_of(side), side, *SLOTS_OF[side]))
                rolls = ROLLS[position.nominated : None if handled else 1]
                yield from (Candidate(roll, "unseen roll") for roll in rolls)
            case Step.ROLL:
                yield from self._launches() if legal.launches(position) else [Candidate(STUCK, "")]
            case Step.MOVE:
                yield from self._moves()
            case Step.ZERO:
                yield from self._launches()
                yield from self._turns()
                yield from [Candidate(PAD, "pad")] if position.pads else ()
            case Step.SLIDE:
                for slide in legal.slides(position):
                    yield from self._arrival(slide, "slide", side, side, slide.centre)
            case Step.TAKE:
                for take in legal.takes(position):
                    place = take.square if isinstance(take, Take) else SLOTS_OF[side][take.number - 1]
                    yield from self._removal(take, "take", [place], place)
            case Step.MOVED:
                yield Candidate(END, "end")

    def _has_gone(self, place: str) -> bool:
        return place in self._changed and not is_twin(self._seen.could_be(place)[0], layout(self._position).get(place))

    def _arrival(self, action: Action, outcome: str, start: str, end: str, tile: Tile) -> list[Candidate]:
        """An action that brings a tile to a place, if the tile is there or may be."""
        offered = self._seen.could_be(end)
        if start not in self._suspect or (offered and not any(it == tile or is_lookalike(it, tile) for it in offered)):
            return []
        shown = end not in self._seen.hidden and not self._changed.isdisjoint((start, end))
        return [Candidate(action, outcome, (start, end) if shown else (), hidden=not shown)]

    def _removal(self, action: Action, outcome: str, victims: list[str], target: str) -> Iterator[Candidate]:
        if gone := tuple(filter(self._has_gone, victims)):
            yield Candidate(action, outcome, gone)
        elif target in self._seen.unsure:
            yield Candidate(action, outcome, hidden=True)

    def _moves(self) -> Iterator[Candidate]:
        position = self._position
        handled = sorted(self._suspect.intersection(position.squares_of(position.turn)))
        each = (move for at in handled for move in legal.moves_from(position, at, position.roll or 0))
        moves = legal.moves(position) if position.named else list(each)
        for move in (move for move in moves if move.start in handled):
            who = position.characters[move.start]
            if there := self._arrival(move, "move", move.start, move.end, who.turned(move.facing or who.facing)):
                yield from there
            elif move.start in self._changed and self._could_vanish(move.end, who):
                yield Candidate(move, "move", (move.start, move.end))
        if handled and not moves and not legal.moves(position):
            yield Candidate(STUCK, "")

    def _could_vanish(self, square: str, who: Character) -> bool:
        """Whether a character that came to a square could already have been shot, blown up or set aside."""
        position, should, there = self._position, layout(self._position), self._seen.tiles
        if square in position.blocks and square in self._suspect:
            return True
        if sum(is_twin(should.get(at), who) - is_twin(there.get(at), who) for at in self._changed) <= 0:
            return False
        if square in position.blocks or not (position.blocks & self._changed).isdisjoint(neighbours(square)):
            return True
        shooters = (*position.characters.items(), *((at, there.get(at)) for at in self._changed if at in PLACE))
        lines = (ahead(at, it.facing)[: RANGE[it.kind]] for at, it in shooters if isinstance(it, Character))
        return any(square in line and line[-1] in (square, *self._changed) for line in lines)

    def _further(self, square: str, who: Character) -> tuple[str, ...]:
        """The places that show a character to have been on a square and gone further, or to have turned again."""
        line = filter(self._changed.__contains__, (square, *ahead(square, who.facing)[: len(ROLLS) - 1]))
        return tuple(at for at in line if is_twin(self._seen.tiles.get(at), who) or at in self._position.blocks)

    def _launches(self) -> Iterator[Candidate]:
        position, side = self._position, self._position.turn
        for launch in legal.launches(position):
            index = position.pads[side].slot_before(launch.square) or 0
            slot, who = SLOTS_OF[side][index], Character(side, position.pads[side].slots[index], FORWARD[side])
            if there := self._arrival(launch, "launch", slot, launch.square, who):
                yield from there
            elif slot in self._changed or (slot in self._suspect and self._further(launch.square, who)):
                yield Candidate(launch, "launch", (slot, *self._further(launch.square, who)))

    def _turns(self) -> Iterator[Candidate]:
        position = self._position
        for square in sorted(self._suspect.intersection(position.squares_of(position.turn))):
            for facing in quarter_turns(position.characters[square].facing):
                turn, who = Turn(square, facing), position.characters[square].turned(facing)
                if there := self._arrival(turn, "turn", square, square, who):
                    yield from there
                elif (further := self._further(square, who)) or self._seen.unwatched:
                    yield Candidate(turn, "turn", (square, *further))

    def _shots(self) -> Iterator[Candidate]:
        position, winning = self._position, dict[Shoot, int]()
        for shot in legal.shots(position):
            target = shot.target
            if target in position.blocks:
                if target in self._suspect:
                    shown = target in self._changed
                    yield Candidate(shot, "block shot", (target,) * shown, hidden=not shown)
                continue
            then = after(position, shot)
            victims = sorted(position.characters.keys() - then.characters)
            outcome = "own shot" if position.characters[target].side == position.turn else "shot"
            found = list(self._removal(shot, outcome, victims, target))
            # Nobody need lift the last victim: packing the game away shows that shot.
            if not found and then.result == position.turn:
                winning[shot] = then.lost[position.turn]
            yield from found
        for shot in (shot for shot in winning if winning[shot] == min(winning.values()) and self._changed):
            yield Candidate(shot, "last shot", tuple(self._changed))

    def _reveals(self, block: Activated) -> Iterator[Candidate]:
        position, square, seen = self._position, block.square, self._seen
        faces, there = legal.block_faces(position), seen.could_be(square)
        # A block that has gone may have been put down face up elsewhere.
        elsewhere = () if any(map(is_block, there[:1])) else sorted(seen.fresh & self._changed - position.blocks)
        shown = next((at for at in elsewhere if seen.tiles.get(at) in FACES), square)
        if seen.faces.get(shown) in faces:
            yield Candidate(Reveal(square, seen.faces[shown]), "shown", (shown,))
            return
        gone = (square,) * (square in self._changed and not is_block(there[0]))
        if not gone and there and is_block(there[0]):
            return
        # A player may look under a block and leave its rider where it was, so the block need not be seen to go.
        if legal.is_harmless(position, block) and len(faces) > 1:
            yield Candidate(Reveal(square, "unseen"), "unshown", gone)
            return
        blasted = tuple(at for at in legal.blast_area(block) if at != square and self._has_gone(at))
        for face in faces:
            yield Candidate(Reveal(square, face), "unshown", gone + blasted * (face == "live"))
