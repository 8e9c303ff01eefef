"""Play goes on teaching: the rules say what lies on every square, and what most rolls were.

A table is noted while nobody disputes it, and studied only once play has gone past it.
"""

from collections import Counter, deque
from itertools import chain
from typing import NamedTuple

from companion.game.inputs import Record
from companion.game.view import Choice, Objection, Question, View
from companion.message import Message
from companion.photos import Array
from companion.reading import Reading
from companion.rules import SIDES
from companion.rules.action import DieRoll
from companion.rules.pieces import ARMY, KIND_NAMES, swap_armies
from companion.vision import Watcher
from companion.vision.learnt import Learnt
from companion.vision.profile import split_tile
from companion.vision.studying import Sighting

_IN_THE_BOX = {f"{side}-{KIND_NAMES[kind]}": count for side in SIDES for kind, count in ARMY.items()}
_OFTEN = 3  # different tables that show one fault; fewer could be a spare tile, or a slip
_UNDOABLE = 20  # confirmed tables that the players may go back past and have forgotten


class _Noted(NamedTuple):
    record: Record  # that the table belongs to
    sightings: list[Sighting]
    throw: tuple[int, Array] | None  # the roll, and how the die looked if it was not read so
    misread: set[tuple[str, str]]  # each label of the game's that was plainly read as another


class Learner:
    """Follows one camera. With `learns` off it still watches for a wrong profile."""

    def __init__(self, watcher: Watcher, learns: bool) -> None:
        self._watcher, self._learns = watcher, learns
        self._noted = deque[_Noted]()
        self._studied = deque[tuple[Record, Learnt]](maxlen=_UNDOABLE)  # each with what was known before it
        self._last: Record | None = None  # that was noted
        self._rolls = self._throws = 0  # in that record, and in the tray by then
        self._faults, self._told = Counter[Message](), False
        self._counted: dict[str, str] = {}

    def forget(self) -> None:
        self._noted.clear()
        self._studied.clear()

    def follow(self, view: View, reading: Reading) -> Message | None:
        """Take the view after each reading. Gives a warning, once, if the profile seems wrong."""
        while view.record and self._studied and not _begins_with(view.record, self._studied[-1][0]):
            self._watcher.use(self._studied.pop()[1])
        if not view.record:  # a new match, which takes nothing back
            self._studied.clear()
        if isinstance(view.waiting, Objection | Question):
            self._noted.clear()
        self._noted = deque(it for it in self._noted if _begins_with(view.record, it.record))
        while self._noted and len(self._noted[0].record) < view.confirmed:
            self._study(self._noted.popleft())
        if reading.clear and not view.paused:
            self._count(reading)
            if isinstance(view.waiting, Choice) and not view.waiting.begun and view.record != self._last:
                self._note(view, reading)
        fault = next((fault for fault, count in self._faults.items() if count >= _OFTEN and not self._told), None)
        self._told |= fault is not None
        return fault

    def _note(self, view: View, reading: Reading) -> None:
        tiles = {square: swap_armies(tile) if view.swapped else tile for square, tile in view.position.tiles.items()}
        read, rolls = reading.tiles, [action.face for action, *_ in view.record if isinstance(action, DieRoll)]
        if read.keys() - tiles.keys() or tiles.keys() - reading.squares.keys():  # a tile is on its way
            return
        labels = ((split_tile(tiles[square])[0], split_tile(tile)[0]) for square, tile in read.items())
        misread = {(label, other) for label, other in labels if label != other and label in _IN_THE_BOX}
        agreed = {square: tile for square, tile in tiles.items() if read.get(square, tile) == tile}
        throw, die = None, reading.die
        if die and len(rolls) != self._rolls:
            # One roll and one throw since the last roll, so that throw was this roll.
            if (len(rolls), die.throws) == (self._rolls + 1, self._throws + 1) and die.face != rolls[-1]:
                throw = None if (picture := self._watcher.resting_die) is None else (rolls[-1], picture)
            self._rolls, self._throws = len(rolls), die.throws
        self._noted.append(_Noted(view.record, self._watcher.sightings(agreed) if self._learns else [], throw, misread))
        self._last = view.record

    def _study(self, noted: _Noted) -> None:
        self._faults.update(Message("profile.misreads", {"label": it, "other": other}) for it, other in noted.misread)
        if self._learns and (noted.sightings or noted.throw):
            self._studied.append((noted.record, self._watcher.learnt))
            self._watcher.study(noted.sightings, noted.throw)

    def _count(self, reading: Reading) -> None:
        """More tiles of a kind than the box holds show a wrong name, even while the referee believes it."""
        if (tiles := reading.tiles) != self._counted:
            self._counted, slots = tiles, (slot.sure or "" for pad in reading.pads.values() for slot in pad.slots)
            counts = Counter(split_tile(tile)[0] for tile in chain(tiles.values(), slots))
            too_many = (label for label, most in _IN_THE_BOX.items() if counts[label] > most)
            self._faults.update(Message("profile.too-many", {"label": it, "most": _IN_THE_BOX[it]}) for it in too_many)


def _begins_with(record: Record, start: Record) -> bool:
    return [entry.action for entry in record[: len(start)]] == [entry.action for entry in start]
