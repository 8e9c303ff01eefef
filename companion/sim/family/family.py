"""Two untidy people act out a script: in whatever order still makes sense, at any pace, and then they pack it away."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from companion.rules import CHOICES, Game, Options
from companion.sim.family.gesture import Gesture, Whim, shift, together
from companion.sim.family.script import Script
from companion.sim.players.tabletop import FPS, Frames, Tabletop
from companion.sim.scene import Die, lay, square_under

_RESTS = 0.6, 3.0  # seconds for which the table usually lies still between gestures
_FURTHER = 0.6  # the chance that a gesture which has overtaken one overtakes the next too
_MOST_TURNS = 80  # after which a game is packed away unfinished

# The habit by which a gesture of the second kind comes before one of the first.
_OVERTAKING = {
    ("move", "throw"): "throw early",
    ("lift", "throw"): "throw early",
    ("fidget", "throw"): "throw early",
    ("repair", "throw"): "throw before putting it back",
    ("repair", "move"): "move before putting it back",
    ("throw", "move"): "move before throwing",
    ("move", "lift"): "lift before moving",
    ("lift", "move"): "lift late",
    ("lift", "lift"): "lift in any order",
}


class Lapse(NamedTuple):
    """A time in which one call is fair."""

    began: float
    ended: float
    is_foul: bool  # and so the call must come


class Family:
    """With `tray` the camera can see a die, which the players use unless they throw `elsewhere`."""

    def __init__(
        self, options: Options, whim: Whim, *, tray: bool, elsewhere: bool = False, most_turns: int = _MOST_TURNS
    ) -> None:
        self.whim = whim
        self.tabletop = Tabletop(replace(lay({}, None if options.has_pads else {}), die=Die(3) if tray else None), whim)
        self.tray = tray
        script = Script(options, whim, tray and not elsewhere, most_turns)
        self._gestures = self._shuffled(list(script.gestures()))
        self.game = Game(options, tuple(script.actions))
        self.lapses: list[Lapse] = []
        self.done: int | None = None  # how many of the game's actions the table shows, while it shows just those

    @classmethod
    def at_random(cls, seed: int, whim: Whim | None = None, most_turns: int = _MOST_TURNS) -> "Family":
        """Any variant, with a tray in two games of three, and from quite tidy to very untidy."""
        whim = whim or Whim(seed, untidiness=(0.3, 1, 1, 1.7)[seed % 4])
        variant = whim.choice((*CHOICES["variant"], "first-five", "skirmish"))
        options = Options(whim.choice(CHOICES["first"]), variant)
        return cls(options, whim, tray=seed % 3 != 0, elsewhere=whim.random() < 0.05, most_turns=most_turns)

    def play(self) -> Frames:
        table, whim, began = self.tabletop, self.whim, None
        yield from table.rest(1)
        for before, gesture in zip([None, *self._gestures], self._gestures, strict=False):
            self.done, t = None, table.frame / FPS
            yield from gesture.make(table)
            began = t if began is None and gesture.deserves else began
            if gesture.rest or gesture.deserves or not table.scene.hands or not whim.to("hurry"):
                self.done = gesture.done
                yield from table.leave(whim.uniform(*(gesture.rest or _RESTS)))
            if began is not None and not gesture.deserves:
                self.lapses.append(Lapse(began, table.frame / FPS, before is not None and before.deserves == "foul"))
                began = None
        yield from table.leave(whim.uniform(3, 15))
        self.done = None
        for gesture in self._packing():
            yield from gesture.make(table)
            yield from table.leave(whim.uniform(0.3, 1.2))
        yield from table.rest(2)

    def _shuffled(self, gestures: list[Gesture]) -> list[Gesture]:
        """Each gesture may overtake those before it, unless it needs them or takes the other player's turn."""
        for index, gesture in enumerate(list(gestures)):
            place = index
            while place and (habit := _overtaking(gesture, gestures[place - 1])):
                if not (self.whim.to(habit) if place == index else self.whim.random() < _FURTHER):
                    break
                place -= 1
            if place < index:
                passed = [it._replace(done=None) for it in gestures[place:index]]
                passed[-1] = passed[-1]._replace(done=gesture.done)
                deserves = gestures[place - 1].deserves  # a slip that has yet to be put right
                gestures[place : index + 1] = (
                    gesture._replace(done=None, deserves=deserves or gesture.deserves),
                    *passed,
                )
        return gestures

    def _packing(self) -> Iterator[Gesture]:
        whim, pieces = self.whim, [it.place for it in self.tabletop.scene.pieces if square_under(it.place)]
        whim.shuffle(pieces)
        most = whim.choice((1, 3, 6, 30))
        while pieces:
            handful = whim.randint(1, most)
            yield together([shift("fidget", "south", place, None) for place in pieces[:handful]])
            del pieces[:handful]


def _overtaking(second: Gesture, first: Gesture) -> str | None:
    """The habit by which the second could be made first, if there is one."""
    if first.places & second.places or (first.side != second.side and second.kind != "throw"):
        return None
    return _OVERTAKING.get((first.kind, second.kind))
