"""Two people at the virtual table. They know the rules and their own game, and nothing of the referee."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from companion.rules import SET_UP, Action, Position, Step, apply, opponent
from companion.rules.action import (
    Block,
    Deploy,
    DieRoll,
    Launch,
    Load,
    Move,
    Reveal,
    Shoot,
    Slide,
    Take,
    TakeSlot,
    Turn,
)
from companion.rules.legal import block_faces, is_harmless
from companion.rules.pieces import FORWARD
from companion.sim.players.fouls import IllegalMove, possible_fouls
from companion.sim.players.habits import Habits
from companion.sim.players.strategy import choose, choose_peacefully
from companion.sim.players.tabletop import Frames, Tabletop
from companion.sim.scene import ANGLES, Piece, centre, character, file_x, pieces_of

_FOUL_SECONDS = 3  # for which a foul is left lying
_CHEERING_SECONDS = 2  # after the last gesture, so that a camera has time to read it
_ASIDE = {False: -0.85, True: 12.85}  # in the sea to the west or east


@dataclass(frozen=True)
class Manner:
    pause: float = 0.6  # seconds for which the table lies still after a gesture
    habits: float = 0.5  # the share of moves that come with one
    fouls: float = 0.16  # the share of moves and placings that follow one
    truce: int = 0  # how many actions pass before anyone is harmed


class StagedFoul(NamedTuple):
    foul: IllegalMove
    made: int  # the tabletop's frame
    repaired: int


class Players:
    """The same `seed` plays the same game, whatever the pace, habits and fouls."""

    def __init__(self, table: Tabletop, position: Position, seed: int, manner: Manner) -> None:
        self.position = position
        self.played: list[Action] = []
        self.fouls: list[StagedFoul] = []
        self._table, self._manner = table, manner
        self._fate, self._whim = random.Random(seed), random.Random(f"whim {seed}")
        self.habits = Habits(table, self._whim, manner.pause)

    def play(self) -> Frames:
        yield from self._table.rest(self._manner.pause)
        while self.position.step is not Step.OVER:
            yield from self.act()
        yield from self._table.rest(_CHEERING_SECONDS)

    def set_up_unseen(self) -> None:
        """Make the set-up with no camera watching, which spares filming it."""
        while self.position.step in SET_UP:
            list(self.act())

    def act(self, asked: Action | None = None) -> Frames:
        """One action, their own unless another is `asked` for, with any foul or habit that goes with it."""
        before = self.position
        strategy = choose_peacefully if len(self.played) < self._manner.truce else choose
        action = self._reveal() if before.waiting else asked or strategy(before, self._fate)
        if isinstance(action, Block | Deploy | Move) and self._whim.random() < self._manner.fouls:
            yield from self._cheat()
        self.position = apply(before, action)
        yield from self._perform(before, action)
        self.played.append(action)
        if self._table.scene.hands or isinstance(action, DieRoll):
            yield from self._table.leave(self._manner.pause / (2 if isinstance(action, Block | Deploy) else 1))

    def tidy(self) -> Frames:
        """Make the table match the position, in one visit that leaves the hand over it."""
        table, position = self._table, self.position
        for pad in table.scene.pads:
            if pad.side in position.pads and abs(pad.x - (x := file_x(position.pads[pad.side].centre))) > 0.1:
                yield from table.slide(pad.side, x)
        strays = list(table.scene.pieces)
        missing: list[Piece] = []
        for wanted in pieces_of(position):
            covers_missing = any(other.place == wanted.place for other in missing)
            found = next((piece for piece in strays if piece.resembles(wanted)), None)
            if found and not covers_missing:
                strays.remove(found)
            else:
                missing.append(wanted)
        yield from table.gather("south", sorted(strays, key=lambda piece: (round(piece.y / 4), piece.x)))
        for piece in missing:
            yield from table.deal("south", [self.with_underside(piece)])

    def with_underside(self, piece: Piece) -> Piece:
        """A block becomes live or safe, drawn from those not yet on the table."""
        if piece.label != "block":
            return piece
        down = Counter(other.underside for other in self._table.scene.pieces)
        live, safe = self.position.live_left - down["block-live"], self.position.safe_left - down["block-safe"]
        is_live = self.position.options.blocks == "all-live" or self._fate.random() * (live + safe) < live
        return replace(piece, underside="block-live" if is_live else "block-safe")

    def _perform(self, before: Position, action: Action) -> Frames:
        table, side = self._table, before.turn
        match action:
            case Block(square):
                yield from table.bring(side, self.with_underside(Piece("block", *centre(square))))
            case Deploy(kind, square, facing):
                yield from table.bring(side, Piece(character(side, kind), *centre(square), ANGLES[facing]))
            case Load():
                pad = table.scene.pad_of(side)
                yield from table.deal(side, filter(pad.carries, pieces_of(self.position)))
            case DieRoll(face):
                yield from table.throw(side, face)
            case Move():
                yield from self.habits.move(before, action, self._whim.random() < self._manner.habits)
            case Launch(square):
                piece = table.piece_at(table.scene.pad_of(side).slot(before.pads[side].slot_before(square) or 0))
                yield from table.carry(side, piece, [centre(square)], ANGLES[FORWARD[side]])
            case Turn(square, facing):
                yield from table.carry(side, table.piece_on(square), [centre(square)], ANGLES[facing])
            case Slide(file):
                yield from table.slide(side, file_x(file))
            case Shoot():
                yield from self._lift_victims(before)
            case Reveal(square, shows):
                yield from self._turn_over(before, square, shows)
            case TakeSlot(number):
                yield from table.remove(opponent(side), table.piece_at(table.scene.pad_of(side).slot(number - 1)))
            case Take(square):
                yield from table.remove(opponent(side), table.piece_on(square))

    def _reveal(self) -> Action:
        block = self.position.waiting[0]
        if is_harmless(self.position, block):
            return Reveal(block.square, "unseen")
        face, possible = self._block_on(block.square).underside.removeprefix("block-"), block_faces(self.position)
        return Reveal(block.square, face if face in possible else possible[0])

    def _turn_over(self, before: Position, square: str, face: str) -> Frames:
        table, side = self._table, before.turn
        aside = _ASIDE[square[0] > "f"], 4.0
        if square in before.characters:
            yield from table.carry(side, table.piece_on(square), [aside])
        if face != "unseen":
            yield from table.flip(side, table.piece_on(square), f"block-{face}")
            yield from table.leave(2.5 * self._manner.pause)
        if square in self.position.characters:
            yield from table.gather(side, [table.piece_on(square)])
            yield from table.carry(side, table.piece_at(aside), [centre(square)])
            return
        if square in before.characters:
            yield from table.gather(side, [table.piece_at(aside)])
        yield from table.remove(side, table.piece_on(square))
        yield from self._lift_victims(before, but=square)

    def _lift_victims(self, before: Position, but: str = "") -> Frames:
        """One by one, in any order."""
        victims = sorted(before.characters.keys() - self.position.characters.keys() - {but})
        self._whim.shuffle(victims)
        for square in victims:
            if self._table.scene.hands:
                yield from self._table.leave(self._manner.pause)
            yield from self._table.remove(before.turn, self._table.piece_on(square))

    def _cheat(self) -> Frames:
        """Commit a foul of the kind least seen so far, leave it a while, and put it right."""
        table, side = self._table, self.position.turn
        seen = Counter(staged.foul.kind for staged in self.fouls)
        fouls = possible_fouls(self.position, with_die=table.scene.die is not None)
        fouls = [foul for foul in fouls if foul.source or not seen[foul.kind]]  # once is enough in the set-up
        if not any(isinstance(action, Move) for action in self.played):  # until then, either side may start
            fouls = [foul for foul in fouls if foul.kind != "opponent's tile"]
        if not fouls:
            return
        foul = min(fouls, key=lambda foul: (seen[foul.kind], self._whim.random()))
        label, _, facing = foul.tile.partition(" ")
        wrong = Piece(label, *centre(foul.target), ANGLES[facing or "N"])
        right = table.piece_on(foul.source) if foul.source else None
        yield from table.carry(side, right, [wrong.place], wrong.angle) if right else table.bring(side, wrong)
        made = table.frame
        yield from table.leave(_FOUL_SECONDS + self._manner.pause)
        lying = table.piece_on(foul.target)
        if right and foul.source:
            yield from table.carry(side, lying, [centre(foul.source)], right.square_angle)
        else:
            yield from table.remove(side, lying)
        yield from table.leave(self._manner.pause)
        self.fouls.append(StagedFoul(foul, made, table.frame))

    def _block_on(self, square: str) -> Piece:
        wanted = Piece("block", *centre(square))
        return next(piece for piece in self._table.scene.pieces if piece.resembles(wanted))
