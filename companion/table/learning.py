"""Play goes on teaching: the rules say what lies on every square, and what most rolls were.

A table is noted while nobody disputes it, and studied only once play has gone past it.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable
from itertools import chain
from typing import NamedTuple

from companion.game.inputs import Record
from companion.game.view import Choice, Objection, Question, View
from companion.message import Message
from companion.photos import Array
from companion.reading import DieReading, Reading
from companion.rules import SIDES
from companion.rules.action import DieRoll
from companion.rules.pieces import ARMY, KIND_NAMES, swap_armies
from companion.vision import Watcher
from companion.vision.learnt import Learnt
from companion.vision.profile import split_tile
from companion.vision.studying import Sighting

_IN_THE_BOX = {f"{side}-{KIND_NAMES[kind]}": count for side in SIDES for kind, count in ARMY.items()}
_OFTEN = 3  # different places at which one fault shows; fewer could be a patch of glare, or a slip
_UNDOABLE = 40  # lessons that the players can take back with the moves that taught them


class _Table(NamedTuple):
    record: Record  # that led to it
    sightings: list[Sighting]
    misread: dict[str, Message]  # by square, each character that was plainly read as another


class _Throw(NamedTuple):
    face: int | None  # as it was read
    picture: Array
    disputed: bool = False


class Learner:
    """Follows one match before one camera. With `learns` off it still watches for a wrong profile."""

    def __init__(self, watcher: Watcher, learns: bool) -> None:
        self._watcher, self._learns = watcher, learns
        self._tables = deque[_Table]()
        self._throws: dict[int, _Throw] = {}  # by the count of rolls before each
        self._studied = deque[tuple[Record, Learnt]](maxlen=_UNDOABLE)  # each with what was known before it
        self._last: Record | None = None  # of the latest table that was noted
        self._counts: tuple[int, int] | None = None  # of rolls in that record, and of throws by then
        self._faults, self._told = defaultdict[Message, set[Hashable]](set), False

    def follow(self, view: View, reading: Reading) -> Message | None:
        """Take the view after each reading. Gives a warning, once, if the profile seems wrong."""
        while self._studied and not _begins_with(view.record, self._studied[-1][0]):
            self._watcher.go_back_to(self._studied.pop()[1])
        if isinstance(view.waiting, Objection | Question):
            self._tables.clear()
            self._throws = {number: throw._replace(disputed=True) for number, throw in self._throws.items()}
        self._study_tables(view)
        self._study_throws(view)
        if reading.clear and not view.paused:
            self._count(reading)
            if isinstance(view.waiting, Choice) and not view.waiting.begun and view.record != self._last:
                self._note(view, reading)
        fault = next((fault for fault, places in self._faults.items() if len(places) >= _OFTEN), None)
        fault, self._told = None if self._told else fault, fault is not None
        return fault

    def _note(self, view: View, reading: Reading) -> None:
        tiles = {square: swap_armies(tile) if view.swapped else tile for square, tile in view.position.tiles.items()}
        read = reading.tiles
        if read.keys() - tiles.keys() or tiles.keys() - reading.squares.keys():  # a tile is on its way
            return
        labels = {square: (split_tile(tiles[square])[0], split_tile(tile)[0]) for square, tile in read.items()}
        misread = {
            square: Message("profile.misreads", {"label": label, "other": other})
            for square, (label, other) in labels.items()
            if label != other and label in _IN_THE_BOX
        }
        agreed = {square: tile for square, tile in tiles.items() if read.get(square, tile) == tile}
        self._tables.append(_Table(view.record, self._watcher.sightings(agreed) if self._learns else [], misread))
        self._last = view.record
        if reading.die and self._learns:
            self._note_throw(len(_rolls(view.record)), reading.die)

    def _note_throw(self, rolls: int, die: DieReading) -> None:
        if self._counts and self._counts[0] == rolls:
            return
        self._throws = {number: throw for number, throw in self._throws.items() if number < rolls - 1}
        # With one more roll and one more throw, that throw was this roll.
        if self._counts == (rolls - 1, die.throws - 1) and (picture := self._watcher.resting_die) is not None:
            self._throws[rolls - 1] = _Throw(die.face, picture)
        self._counts = rolls, die.throws

    def _study_tables(self, view: View) -> None:
        self._tables = deque(table for table in self._tables if _begins_with(view.record, table.record))
        while self._tables and len(self._tables[0].record) < view.confirmed:
            record, sightings, misread = self._tables.popleft()
            for square, fault in misread.items():
                self._faults[fault].add(square)
            if sightings:
                self._studied.append((record, self._watcher.learnt))
                self._watcher.study(sightings)

    def _study_throws(self, view: View) -> None:
        """A die that needs examples gets its well-read throws too, so that they crowd out any that is mislabelled."""
        rolls = _rolls(view.record[: max(view.confirmed - 1, 0)]) if self._throws else []  # each with its move
        for number in [number for number in self._throws if number < len(rolls)]:
            (index, face), throw = rolls[number], self._throws.pop(number)
            settled = not throw.disputed or view.record[index].how == "entered"
            if settled and (throw.face != face or self._watcher.learnt.throws):
                self._studied.append((view.record[: index + 1], self._watcher.learnt))
                self._watcher.study_throw(face, throw.picture)

    def _count(self, reading: Reading) -> None:
        """More tiles of a kind than the box holds show a wrong name, even while the referee believes it."""
        labels = {square: split_tile(tile)[0] for square, tile in reading.tiles.items()}
        loads = (split_tile(slot.sure or "")[0] for pad in reading.pads.values() for slot in pad.slots)
        counts = Counter(chain(labels.values(), loads))
        for label, most in _IN_THE_BOX.items():
            if counts[label] > most:
                squares = frozenset(square for square in labels if labels[square] == label)
                self._faults[Message("profile.too-many", {"label": label, "most": most})].add(squares)


def _rolls(record: Record) -> list[tuple[int, int]]:
    """The place and the face of each roll."""
    return [(index, action.face) for index, (action, *_) in enumerate(record) if isinstance(action, DieRoll)]


def _begins_with(record: Record, start: Record) -> bool:
    return [entry.action for entry in record[: len(start)]] == [entry.action for entry in start]
