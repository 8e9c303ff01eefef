"""Where one pad lies and what is in its slots."""

from dataclasses import replace

from calibration.layout import split_tile
from calibration.photos import Array
from companion.reading import HIDDEN, PadReading, Sight
from companion.rules.pieces import SLOTS
from companion.vision.cells import CELL, at, widened
from companion.vision.pads import PadFinder
from companion.vision.squares import SquareReader

HIDDEN_PAD = PadReading(None, (HIDDEN,) * SLOTS)


class PadReader:
    def __init__(self, finder: PadFinder, squares: SquareReader) -> None:
        self._finder, self._squares = finder, squares
        self._strip = slice(finder.rows.start // CELL + 4, finder.rows.stop // CELL - 4)
        self.forget()

    def forget(self) -> None:
        self._reading = HIDDEN_PAD

    def read(self, soft: Array, changed: Array, intruders: Array, tiles: list[Array]) -> PadReading:
        """`changed` and `intruders` are masks of cells, and `tiles` the poses of those on the board."""
        if any(slot.doubt for slot in self._reading.slots) or changed[self._strip].any():
            self._reading = self._read_afresh(soft, intruders, tiles)
        return self._reading

    def _read_afresh(self, soft: Array, intruders: Array, tiles: list[Array]) -> PadReading:
        place = self._finder.locate(soft)
        if place is None:
            return HIDDEN_PAD
        found = self._squares.read(soft, place.bare, place.slots, tiles)
        near = at(widened(intruders, 0.5), place.slots)
        # Half a pad under a hand could be a pad that is still sliding.
        if any(close and (it.sight.doubt or it.veiled) for it, close in zip(found, near, strict=True)):
            return HIDDEN_PAD
        return PadReading(place.centre, tuple(_unturned(it.sight) for it in found))


def _unturned(sight: Sight) -> Sight:
    """On a pad a facing means nothing, so doubt about it alone is no doubt."""
    labels = {split_tile(tile)[0] for tile in sight.candidates}
    return replace(sight, candidates=sight.candidates[:1], doubt=None) if len(labels) == 1 else sight
