"""The many ways in which honest people make one action, and what they do with their hands meanwhile."""

from collections.abc import Iterator

from companion.rules import SIDES, Position, Step
from companion.rules.action import Move, Reveal, Shoot
from companion.rules.board import FILES, ahead, distance, quarter_turns
from companion.rules.effects import after
from companion.rules.legal import moves, shots
from companion.rules.pieces import EMPTY_SLOT
from companion.sim.family.gesture import Gesture, Kind, Whim, nearby, shift, sliding, throw, together
from companion.sim.players.tabletop import Frames, Tabletop
from companion.sim.scene import DrawnPad, Point, centre, file_x


def slot_point(position: Position, side: str, slot: int) -> Point:
    return DrawnPad(side, file_x(position.pads[side].centre)).slot(slot)


class Habits:
    def __init__(self, whim: Whim, has_tray: bool) -> None:
        self._whim, self._has_tray = whim, has_tray
        self._trophies: set[tuple[str, int]] = set()  # the slots that hold one
        self._die_is_out = self.roll_was_seen = self._has_begun = False

    def roll(self, side: str, face: int) -> Iterator[Gesture]:
        whim, was_seen, self.roll_was_seen = self._whim, self.roll_was_seen, False
        if self._has_tray and not self._has_begun:
            self._has_begun = True
            yield from (throw(side, it, "ordered") for it in self._before_the_first_roll(face))
        if self._die_is_out and whim.random() < 0.7:  # it is dropped back into the tray first
            yield throw(side, whim.randrange(6), "ordered")
        self._die_is_out = self._has_tray and whim.to("throw on the floor")
        if self._die_is_out:
            yield Gesture("ordered", side, frozenset(), _lose_the_die)
        elif self._has_tray and not whim.to("throw out of sight"):
            # An early throw after an unseen roll would look just like a foul, so it is left out.
            yield throw(side, face)._replace(kind="throw" if was_seen else "ordered")
            self.roll_was_seen = True
        else:
            yield Gesture("ordered", side, frozenset(), lambda table: table.rest(2))

    def _before_the_first_roll(self, roll: int) -> list[int]:
        whim = self._whim
        faces = [whim.randrange(6)] * whim.to("toy with the die")
        if not whim.to("throw for who starts"):
            return faces
        while (pair := [whim.randrange(6), whim.randrange(6)])[0] == pair[1]:
            faces += pair
        return [*faces, whim.randrange(roll)] if roll and whim.to("keep the winning throw") else faces + pair

    def toying(self, side: str) -> Iterator[Gesture]:
        """The waiting player throws while a roll stands, or while a shot is being carried out."""
        if self.roll_was_seen and self._whim.to("toy with the die"):
            yield from (throw(side, self._whim.randrange(6), "ordered") for _ in range(self._whim.choice((1, 1, 2, 3))))

    def fidgets(self, position: Position) -> Iterator[Gesture]:
        """Things that leave the table as it was."""
        whim, side, tiles = self._whim, position.turn, position.tiles
        if not (own := sorted(position.squares_of(side))):
            return
        if whim.to("weigh up tiles"):
            held = whim.sample(own, min(len(own), whim.choice((1, 1, 1, 2))))
            yield from (shift("fidget", side, square, None) for square in held)
            yield from (shift("fidget", side, None, square, tiles[square]) for square in held)
        if whim.to("twist a tile") and position.roll != 1:
            who = position.characters[square := whim.choice(own)]
            twisted = str(who.turned(whim.choice(quarter_turns(who.facing))))
            yield shift("ordered", side, square, square, twisted)._replace(deserves="call")
            yield shift("repair", side, square, square, str(who))
        if whim.to("point"):
            line = [centre(square) for square in ahead(own[0], position.characters[own[0]].facing)[:4]]
            yield Gesture("fidget", side, frozenset(), lambda table: _linger(table, side, [centre(own[0]), *line]))
        if whim.to("leave a coin"):
            square = whim.empty_square(position)
            yield from (shift("fidget", side, None, square, "coin"), shift("fidget", side, square, None))
        if whim.to("knock"):
            yield from self._knock(position)
        if position.pads and whim.to("nudge a pad"):
            pad = position.pads[whim.choice(SIDES)]
            beside = whim.choice([it for it in FILES if abs(FILES.index(it) - FILES.index(pad.centre)) == 1])
            slots = {slot_point(position, pad.side, slot) for slot in range(len(pad.slots))}
            yield sliding(pad.side, beside)._replace(kind="ordered", side=side, deserves="call")
            yield sliding(pad.side, pad.centre)._replace(kind="repair", side=side, places=frozenset({pad.side, *slots}))
        if position.step is Step.MOVE and moves(position) and whim.to("try another move"):
            yield from self._try(position, whim.choice(moves(position)))

    def _knock(self, position: Position) -> Iterator[Gesture]:
        whim, tiles, knocked = self._whim, position.tiles, dict[str, str]()
        for square in whim.sample(sorted(tiles), min(len(tiles), whim.choice((1, 1, 1, 2, 2, 4)))):
            if free := [it for it in nearby(square) if it not in tiles and it not in knocked.values()]:
                knocked[square] = whim.choice(free)
        if knocked:
            there = [shift("ordered", position.turn, start, end, tiles[start]) for start, end in knocked.items()]
            back = [shift("ordered", position.turn, end, start, tiles[start]) for start, end in knocked.items()]
            yield from (it._replace(deserves="call") for it in (together(there), *back[:-1]))
            yield back[-1]._replace(kind="repair", places=together(there).places)

    def _try(self, position: Position, move: Move) -> Iterator[Gesture]:
        side, then = position.turn, after(position, move)
        victims = [shot.target for shot in shots(then) if shot.target in then.characters and shot.square == move.end]
        victims = victims if self._whim.random() < 0.3 else []
        yield shift("fidget", side, move.start, move.end, str(then.characters[move.end]))._replace(rest=(1, 8))
        yield from (shift("fidget", side, square, None) for square in victims)
        yield from (shift("fidget", side, None, square, then.tiles[square]) for square in victims)
        held = self._whim.random() < 0.3
        yield from [shift("fidget", side, move.end, None)] * held
        yield shift("fidget", side, None if held else move.end, move.start, position.tiles[move.start])

    def move(self, position: Position, move: Move) -> Iterator[Gesture]:
        whim, side, start = self._whim, position.turn, move.start
        before, final = position.tiles[start], after(position, move).tiles[move.end]
        line = ahead(start, position.characters[start].facing)
        length = distance(start, move.end)
        stops: list[tuple[str | None, str]] = []
        others = [it for it in moves(position) if it.start == start and it != move]
        if others and whim.to("change the move"):
            other = whim.choice(others)
            stops.append((other.end, str(after(position, other).characters[other.end])))
        if whim.to("hold the tile"):
            stops.append((None, before))
        elif move.facing and whim.to("turn first"):
            stops.append((start, final))
        elif whim.to("step the tile along"):
            stops += [(square, before) for square in line[: length - 1]]
        further = [square for square in line[length : length + 1] if move.facing and position.is_empty(square)]
        if further and whim.to("count the whole roll, then step back"):
            stops.append((further[0], before))
        if move.facing and whim.to("turn in a second gesture"):
            stops.append((move.end, before))
        at: str | None = start
        for square, tile in stops:
            yield shift("move", side, at, square, tile)._replace(
                rest=(0.4, 4) if square else (0.6, whim.choice((4, 30)))
            )
            at = square
        yield shift("move", side, at, move.end, final)

    def shot(self, position: Position, shot: Shoot) -> Iterator[Gesture]:
        if shot.target in position.characters and self._whim.to("take a shot back"):
            yield shift("fidget", position.turn, shot.target, None)
            yield shift("fidget", position.turn, None, shot.target, position.tiles[shot.target])
        yield from self._lift(position, position.characters.keys() - after(position, shot).characters.keys())

    def reveal(self, position: Position, reveal: Reveal, rider_from: str | None = None) -> Iterator[Gesture]:
        """With `rider_from`, the character that lands on the block has not yet left that square."""
        whim, side, square, then = self._whim, position.turn, reveal.square, after(position, reveal)
        rider, waits_at = square in position.characters, rider_from
        if rider and not rider_from:
            waits_at = whim.empty_square(position) if whim.to("put it down on the board") else None
            yield shift("fidget", side, square, waits_at, position.tiles[square])
        if not whim.to("keep the block to oneself"):
            face = f"block-{reveal.shows}"
            if whim.to("pick the block up to look"):
                yield from (
                    shift("lift", side, square, None),
                    shift("lift", side, None, square, face)._replace(rest=(1, 4)),
                )
            else:
                yield Gesture(
                    "lift", side, frozenset([square]), lambda it: it.flip(side, it.piece_on(square), face), (1, 4)
                )
        yield shift("lift", side, square, None)
        if square in then.characters:
            yield shift("lift", side, waits_at, square, then.tiles[square])
        elif waits_at:
            yield shift("lift", side, waits_at, None)
        yield from self._lift(position, position.characters.keys() - then.characters.keys() - {square})

    def _lift(self, position: Position, victims: set[str]) -> Iterator[Gesture]:
        whim, side = self._whim, position.turn
        for square in whim.sample(sorted(victims), len(victims)):
            slots = position.pads[side].slots if position.pads else ""
            free = [n for n, kind in enumerate(slots) if kind == EMPTY_SLOT and (side, n) not in self._trophies]
            kind: Kind = "fidget"  # where it goes is free only just now
            if free and whim.to("keep a trophy on the pad"):
                self._trophies.add((side, free[0]))
                yield shift(kind, side, square, slot_point(position, side, free[0]), position.tiles[square])
            elif whim.to("put it down on the board"):
                spot = whim.empty_square(position)
                yield from (shift(kind, side, square, spot, position.tiles[square]), shift(kind, side, spot, None))
            else:
                yield shift("lift", side, square, None)


def _lose_the_die(table: Tabletop) -> Frames:
    table.lose_die()
    yield from table.rest(2)


def _linger(table: Tabletop, side: str, places: list[Point]) -> Frames:
    yield from table.point(side, places)
    yield from table.rest(2)
