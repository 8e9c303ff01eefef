"""What a hand can do on the virtual table. A gesture yields one scene a frame, and leaves the table as it ends."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from companion.sim.scene import PAD_Y, TRAY, Die, DrawnPad, Hand, Piece, Point, Scene, askew, centre

FPS = 10  # frames a second; the default of camera.fps
Frames = Iterator[Scene]

_WINGS = {"south": -4.5, "north": 17.0}  # where each player's hand is out of shot
_REACHING, _CARRYING = 4.5, 1.3  # squares a frame
_UNTIDINESS = 0.05  # squares


class Tabletop:
    """Gestures leave the hand where they end, so that several can be joined; `leave` takes it away."""

    def __init__(self, scene: Scene, chance: random.Random) -> None:
        self.scene = scene
        self.frame = 0  # how many have been shown
        self.throws = 0  # how many have come to rest in the tray
        self._chance = chance
        self._lost_die: Die | None = None

    def piece_at(self, place: Point) -> Piece:
        if piece := self.scene.piece_at(place):
            return piece
        raise LookupError(f"Nothing lies at {place}.")

    def piece_on(self, square: str) -> Piece:
        return self.piece_at(centre(square))

    def rest(self, seconds: float) -> Frames:
        for _ in range(round(seconds * FPS)):
            yield self._shot()

    def leave(self, seconds: float) -> Frames:
        """Take the hand out of shot, and let the table lie."""
        for hand in self.scene.hands:
            yield from self._glide(hand.side, (hand.x, _WINGS[hand.side]), _REACHING)
        self.scene = replace(self.scene, hands=())
        yield from self.rest(seconds)

    def point(self, side: str, places: Iterable[Point]) -> Frames:
        for place in places:
            yield from self._reach(side, place)
            yield from self.rest(0.2)

    def carry(self, side: str, piece: Piece, route: Sequence[Point], angle: float | None = None) -> Frames:
        """Set a piece down on each place of the route in turn; on the last it takes the new angle."""
        yield from self._reach(side, piece.place)
        for number, place in enumerate(route, 1):
            facing = angle if angle is not None and number == len(route) else piece.square_angle
            put = askew(replace(piece, x=place[0], y=place[1], angle=facing), _UNTIDINESS, self._chance)
            yield from self._glide(side, put.place, _CARRYING, (piece, put))
            yield self._shot()
            piece = put

    def bring(self, side: str, piece: Piece) -> Frames:
        yield from self.leave(0)
        put = askew(piece, _UNTIDINESS, self._chance)
        held = replace(put, y=_WINGS[side])
        self.scene = replace(self.scene, pieces=(*self.scene.pieces, held), hands=(Hand(*held.place, side),))
        yield from self._glide(side, put.place, _REACHING, (held, put))
        yield self._shot()

    def deal(self, side: str, pieces: Iterable[Piece]) -> Frames:
        """Lay down a handful, one after another."""
        for piece in pieces:
            yield from self._reach(side, piece.place)
            self.scene = replace(self.scene, pieces=(*self.scene.pieces, askew(piece, _UNTIDINESS / 2, self._chance)))

    def gather(self, side: str, pieces: Iterable[Piece]) -> Frames:
        """Pick pieces up into the palm, one after another."""
        for piece in pieces:
            yield from self._reach(side, piece.place)
            self._swap([piece], [])

    def remove(self, side: str, piece: Piece) -> Frames:
        yield from self._reach(side, piece.place)
        gone = replace(piece, y=_WINGS[side])
        yield from self._glide(side, gone.place, _REACHING, (piece, gone))
        self._swap([gone], [])

    def flip(self, side: str, piece: Piece, underside: str | None = None) -> Frames:
        yield from self._reach(side, piece.place)
        self._swap([piece], [])
        yield self._shot()
        self._swap([], [replace(piece, underside=underside or piece.underside).flipped()])
        yield self._shot()

    def slide(self, side: str, x: float) -> Frames:
        """Bring the centre of a pad, with all that lies on it, to `x`."""
        pad = self.scene.pad_of(side)
        yield from self._reach(side, (pad.x, PAD_Y[side]))
        frames = _frames(abs(x - pad.x), _CARRYING)
        step = (x - pad.x) / frames
        for _ in range(frames):
            load = list(filter(pad.carries, self.scene.pieces))
            self._swap(load, [replace(piece, x=piece.x + step) for piece in load])
            pad = DrawnPad(side, pad.x + step)
            pads = tuple(pad if other.side == side else other for other in self.scene.pads)
            self.scene = replace(self.scene, pads=pads, hands=(Hand(pad.x, PAD_Y[side], side),))
            yield self._shot()

    def throw(self, side: str, face: int | None = None) -> Frames:
        """Pick the die up and let it tumble across the tray as the hand draws back."""
        before, self._lost_die = self.scene.die or self._lost_die, None
        if before is None:
            return
        yield from self._reach(side, (before.x, before.y))
        self.scene = replace(self.scene, die=None)
        start = (self._chance.uniform(TRAY.west + 0.6, TRAY.east - 0.6), TRAY.south if side == "south" else TRAY.north)
        yield from self._glide(side, start, _CARRYING)
        inside = TRAY.grown(-0.6)
        end = self._chance.uniform(inside.west, inside.east), self._chance.uniform(inside.south, inside.north)
        drawing_back = self.leave(0)
        for share in (0.3, 0.6, 0.85, 1):
            shown = face if share == 1 and face is not None else self._chance.randrange(6)
            self.scene = replace(self.scene, die=Die(shown, *_between(start, end, share), self._chance.uniform(0, 90)))
            yield next(drawing_back, None) or self._shot()
        self.throws += 1
        yield from drawing_back

    def lose_die(self) -> None:
        """The die is out of the tray until it is next thrown."""
        self._lost_die, self.scene = self.scene.die or self._lost_die, replace(self.scene, die=None)

    def nudge(self, side: str) -> Frames:
        """Brush the die with a fingertip, so that it slides a little on the same face."""
        if die := self.scene.die:
            away = 1 if side == "south" else -1
            yield from self._reach(side, (die.x, die.y - 0.65 * away))
            self.scene = replace(self.scene, die=replace(die, y=die.y + 0.15 * away, angle=die.angle + 6))
            yield self._shot()

    def _shot(self) -> Scene:
        self.frame += 1
        return self.scene

    def _reach(self, side: str, place: Point) -> Frames:
        if not any(hand.side == side for hand in self.scene.hands):
            yield from self.leave(0)
            self.scene = replace(self.scene, hands=(Hand(place[0], _WINGS[side], side),))
        yield from self._glide(side, place, _REACHING)

    def _glide(self, side: str, end: Point, speed: float, held: tuple[Piece, Piece] | None = None) -> Frames:
        """Move the hand to `end`, and with it any piece from the first of its two states to the second."""
        start = self.scene.hands[0].x, self.scene.hands[0].y
        frames = _frames(math.dist(start, end), speed)
        piece = held[0] if held else None
        for frame in range(1, frames + 1):
            share = frame / frames
            x, y = _between(start, end, share)
            if held and piece:
                first, last = held
                turn = (last.angle - first.angle + 180) % 360 - 180
                moved = last if frame == frames else replace(last, x=x, y=y, angle=first.angle + turn * share)
                self._swap([piece], [moved])
                piece = moved
            self.scene = replace(self.scene, hands=(Hand(x, y, side),))
            yield self._shot()

    def _swap(self, old: Sequence[Piece], new: Sequence[Piece]) -> None:
        """The new pieces go on top."""
        kept = (piece for piece in self.scene.pieces if piece not in old)
        self.scene = replace(self.scene, pieces=(*kept, *new))


def _frames(distance: float, speed: float) -> int:
    return max(2, math.ceil(distance / speed))


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
