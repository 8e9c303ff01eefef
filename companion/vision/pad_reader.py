"""Where one pad lies and what is in its slots."""

from collections.abc import Sequence

import numpy as np

from companion.photos import Array
from companion.reading import HIDDEN, PadReading
from companion.rules.pieces import SLOTS
from companion.vision.board.top_view import SCALE
from companion.vision.change import CELL, Changes
from companion.vision.pads import PadFinder
from companion.vision.sights import sight_on_pad
from companion.vision.squares.matching import NO_TILE, Matcher
from companion.vision.squares.occupancy import COVERED, find_occupancy

HIDDEN_PAD = PadReading(None, (HIDDEN,) * SLOTS)
_REACH = SLOTS * SCALE / 2 - CELL  # top-view pixels from its middle that are surely its own


class PadReader:
    def __init__(self, finder: PadFinder) -> None:
        self._finder, self._reading = finder, HIDDEN_PAD
        self.forget()
        # The cells of its rail, and the part of them that it covers, where the rail's lights change nothing.
        self._rows, self._columns = slice(finder.rows.start // CELL + 4, finder.rows.stop // CELL - 4), slice(0)

    def forget(self) -> None:
        self._slots = [NO_TILE] * SLOTS  # when they were last in plain view

    def read(self, matcher: Matcher, top_view: Array, changes: Changes, others: Sequence[float]) -> PadReading:
        """Read the pad again if it changed, however slightly if it was in doubt. `others` is as in `Matcher.judge`."""
        in_doubt = any(slot.doubt for slot in self._reading.slots)
        if (changes.slight[self._rows] if in_doubt else changes.bold[self._rows, self._columns]).any():
            self._reading = self._read_afresh(matcher, top_view, others)
        return self._reading

    def _read_afresh(self, matcher: Matcher, top_view: Array, others: Sequence[float]) -> PadReading:
        place = self._finder.locate(top_view)
        if place is None:
            return HIDDEN_PAD
        odds, poses, _ = (it[1, 1:-1] for it in find_occupancy(place.seen, place.bare, np.ones(3)))
        if (odds.argmax(axis=1) == COVERED).any():  # half a pad under a hand could be a pad that is still sliding
            return HIDDEN_PAD
        self._slots = matcher.judge(place.seen, place.bare, poses, odds, self._slots, others)
        self._columns = slice(*(max(0, round((place.middle + end * _REACH) / CELL)) for end in (-1, 1)))
        return PadReading(place.centre, tuple(sight_on_pad(it) for it in self._slots))
