"""Readings straight from scenes, with the faults of a real camera and none of the cost of drawing pictures."""

import random
from collections.abc import Iterator
from dataclasses import replace

from companion.reading import EMPTY, HIDDEN, NOTHING, UNKNOWN, DieReading, PadReading, Reading, Sight
from companion.rules.board import FACINGS, FILES, PLACE, SQUARES
from companion.rules.pieces import SLOTS
from companion.sim.players.tabletop import FPS, Frames, Tabletop
from companion.sim.scene import Scene

_SETTLES = 2  # frames for which a scene must be still to be read

# Faults of the board's reader: the chance each second, and the least and most seconds for which one lasts.
_FAULTS = {
    "flicker": (0.004, 0.3, 0.9),  # a square is read wrongly, and surely
    "wrong kind": (0.001, 2, 30),
    "ambiguous": (0.003, 2, 20),
    "unknown": (0.002, 2, 20),
    "elbow": (0.001, 4, 14),
    "cover": (0.0007, 2, 14),
}
_UNREAD, _CLEARS = 0.02, 0.05  # the chance that a throw shows no face, and each second that it then does
_NUDGE = 0.002  # the chance each second that a die which was only brushed is counted as thrown


def exact_reading(t: float, scene: Scene) -> Reading:
    """The tiles and pads, with whatever lies under a hand hidden."""
    squares = {square: UNKNOWN if tile == "coin" else Sight((tile,)) for square, tile in scene.tiles.items()}
    for hand in scene.hands:
        rows = range(int(hand.y) + 1) if hand.side == "south" else range(int(hand.y), len(FILES))
        squares |= {square: HIDDEN for square, (x, y) in PLACE.items() if abs(x + 0.5 - hand.x) < 1.2 and y in rows}
    pads = {}
    for pad in scene.pads:
        load = (scene.piece_at(pad.slot(index)) for index in range(SLOTS))
        pads[pad.side] = PadReading(FILES[int(pad.x)], tuple(Sight((it.tile,)) if it else NOTHING for it in load))
    return Reading(t, squares, pads, clear=HIDDEN not in squares.values())


class Eye:
    """`faultiness` multiplies the chance of every fault."""

    def __init__(self, tabletop: Tabletop, tray: bool, seed: int, faultiness: float = 1.0) -> None:
        self._tabletop, self._tray, self._faultiness = tabletop, tray, faultiness
        self._chance = random.Random(f"eye {seed}")
        self._fault: tuple[str, str, float, float] | None = None  # its name and square, a draw, and when it ends
        self._thrown, self._nudges, self._unread = 0, 0, False

    def readings(self, scenes: Frames) -> Iterator[tuple[float, Reading | None]]:
        """The time of each frame, and a reading when the view settles, a fault begins or ends, or a second passes."""
        last, still, exact = Scene(), 0, Reading(0, {})
        for frame, scene in enumerate(scenes):
            t, fault = frame / FPS, self._fault
            still = still + 1 if scene.pieces is last.pieces and scene.hands == last.hands else 0
            tumbling, last = scene.die is not last.die, scene
            self._go_wrong(t, scene)
            if still == _SETTLES:
                exact = exact_reading(t, scene)
            if still >= _SETTLES and ((still - _SETTLES) % FPS == 0 or fault is not self._fault):
                yield t, self._spoilt(replace(exact, t=t, die=self._die(scene, tumbling)))
            else:
                yield t, None

    def _happens(self, chance: float) -> bool:
        return self._chance.random() < chance * self._faultiness

    def _go_wrong(self, t: float, scene: Scene) -> None:
        if self._fault and t >= self._fault[-1]:
            self._fault = None
        if self._fault or round(t * FPS) % FPS:
            return
        self._nudges += self._happens(_NUDGE)
        self._unread &= self._chance.random() > _CLEARS
        for name, (chance, *seconds) in _FAULTS.items():
            if self._happens(chance):
                square = self._chance.choice(
                    sorted(scene.tiles) if scene.tiles and self._chance.random() < 0.8 else SQUARES
                )
                self._fault = name, square, self._chance.random(), t + self._chance.uniform(*seconds)

    def _die(self, scene: Scene, tumbling: bool) -> DieReading | None:
        if self._tabletop.throws > self._thrown:
            self._thrown, self._unread = self._tabletop.throws, self._happens(_UNREAD)
        face = scene.die.face if scene.die and not (tumbling or self._unread) else None
        return DieReading(face, self._thrown + self._nudges) if self._tray else None

    def _spoilt(self, reading: Reading) -> Reading:
        if self._fault is None:
            return reading
        name, square, draw, _ = self._fault
        truth = reading.squares.get(square, NOTHING).sure
        if name in ("cover", "elbow"):
            x, y = PLACE[square]
            under = (it for it, (a, b) in PLACE.items() if name == "cover" or (abs(a - x) < 2 and abs(b - y) < 3))
            die = reading.die and replace(reading.die, face=None) if name == "cover" else reading.die
            return replace(reading, squares={**reading.squares, **dict.fromkeys(under, HIDDEN)}, die=die, clear=False)
        if truth is None:
            return reading
        kind = truth.replace("jeep", "tank").replace("soldier", "jeep")
        wrongs = [it for it in (truth[:-1] + FACINGS[int(draw * 40) % 4], kind, EMPTY) if it != truth]
        wrong = wrongs[int(draw * 400) % len(wrongs)] if " " in truth else EMPTY if truth else "block"
        offered = (truth, wrong) if draw < 0.7 else (wrong, truth) if draw < 0.97 else (wrong,)
        sights = {"flicker": Sight((wrong,)), "wrong kind": Sight((kind,)), "ambiguous": Sight(offered, "ambiguous")}
        return replace(reading, squares={**reading.squares, square: sights.get(name, UNKNOWN)})
