"""Turns readings into observations: counts the throws, applies the players' corrections, and tells the armies apart."""

import math
from dataclasses import replace
from operator import attrgetter

from companion.game.inputs import Remit
from companion.reading import NOTHING, DieReading, Reading, Sight
from companion.referee.observation import FACES, PLACES, UNSEEN, Observation, Thrown, Tile, is_block, table_of
from companion.referee.timing import BLIND_AFTER, THROWING
from companion.rules import SET_UP, Position
from companion.rules.board import PLACE, SIZE
from companion.rules.frozen import FrozenMap
from companion.rules.pieces import SOUTH, character_of, swap_armies

_COVERED = 100  # hidden places: more than any arm hides
_MOST_THROWS = 4  # kept while the board is covered: two turns, each with a 0
_table = attrgetter("clear", "blind", "pads", "squares")  # of a reading


class Observer:
    def __init__(self, has_pads: bool) -> None:
        self.reading: Reading | None = None
        self.swapped = False  # each player has the army that was taught as the other's
        self.uses_tray = True
        self.remit: Remit | None = None
        self.corrections: dict[str, tuple[str | None, str]] = {}  # by square: the label that was read, and the true one
        self._has_pads = has_pads
        self._die = _DieCounter()
        self._throws: tuple[Thrown, ...] = ()  # not yet in an observation
        self._last_seen: dict[str, tuple[Tile, ...]] = dict.fromkeys(PLACES, ())  # of places that were not empty
        self._faces, self._armies_known, self._last_clear = FrozenMap[str, str](), False, -math.inf

    @property
    def reads_die(self) -> bool:
        return self.uses_tray and (self.remit is None or self.remit.rolls)

    def see(self, reading: Reading, position: Position) -> Observation | None:
        """None if nothing is new, or too little can be seen."""
        before, self.reading = self.reading, reading
        thrown = self._die.see(reading.die if self.reads_die else None, reading.t)
        self._throws = (*self._throws, *thrown)[-_MOST_THROWS:]
        unwatched = reading.t - self._last_clear > BLIND_AFTER
        self._last_clear = reading.t if reading.clear else self._last_clear
        if before and not self._throws and _table(before) == _table(reading):
            return None
        for square, (read, _) in list(self.corrections.items()):
            if reading.squares.get(square, NOTHING).sure not in (None, read):
                del self.corrections[square]
        if not self._armies_known or (position.step in SET_UP and not position.characters):
            votes = _votes_for_armies_as_taught(reading, position)
            self.swapped = votes < 0 if votes else self.swapped
            self._armies_known = bool(votes and position.characters)
        seen = self.latest(reading.t)
        if len(seen.hidden) >= _COVERED:
            self._last_clear = -math.inf
            return None
        now: dict[str, tuple[Tile, ...]] = {place: (tile,) for place, tile in seen.tiles.items()}
        now |= {place: tiles for place, tiles in seen.unsure.items() if place not in seen.hidden}
        now |= {place: self._last_seen[place] for place in seen.hidden & self._last_seen.keys()}
        fresh = frozenset(place for place, _ in now.items() ^ self._last_seen.items())
        for place, tiles in now.items():
            if tiles and is_block(tiles[0]) and place in fresh and self.remit is None:
                self._faces = self._faces.with_item(place, FACES.get(str(tiles[0]), ""))
        throws, self._throws, self._last_seen = self._throws, (), now
        return replace(seen, fresh=fresh, faces=self._faces, unwatched=unwatched, throws=throws)

    def latest(self, t: float) -> Observation:
        """The table as it was last read, with nothing new on it."""
        if (reading := self.reading) is None:
            return replace(UNSEEN, t=t)
        if self.corrections:
            corrected = {square: Sight((label,)) for square, (_, label) in self.corrections.items()}
            reading = replace(reading, squares={**reading.squares, **corrected})
        seen = replace(table_of(reading, self.swapped, self._has_pads), faces=self._faces, t=t, remit=self.remit)
        has_die = reading.die and self.reads_die
        return replace(seen, die="away" if self._die.missed_a_face else "shown") if has_die else seen

    def correct(self, square: str, tile: str | None) -> None:
        """Take the square to hold a tile for as long as the camera sees nothing new there. None takes that back."""
        if tile is None:
            self.corrections.pop(square, None)
        elif self.reading:
            taught = swap_armies(tile) if self.swapped else tile
            self.corrections[square] = self.reading.squares.get(square, NOTHING).sure, taught


def _votes_for_armies_as_taught(reading: Reading, position: Position) -> float:
    """A tile on a pad, or where the game has one, casts two votes. Any other casts up to one, for the nearer end."""
    votes = 0.0
    for square, label in reading.tiles.items():
        if (who := character_of(label)) and square in PLACE:
            known = position.characters.get(square)
            southward = 1 - 2 * PLACE[square][1] / (SIZE - 1)
            votes += (2 if who.side == known.side else -2) if known else southward * (1 if who.side == SOUTH else -1)
    for side, pad in reading.pads.items():
        whos = filter(None, (character_of(slot.sure or "") for slot in pad.slots))
        votes += sum(2 if who.side == side else -2 for who in whos)
    return votes


class _DieCounter:
    def __init__(self) -> None:
        self.missed_a_face = False  # a throw has given none, or the die has long been out of sight
        self._away_since = 0.0
        self._read: DieReading | None = None  # the last with a face, or else the first
        self._away: DieReading | None = None  # the latest, if it had no face

    def see(self, die: DieReading | None, t: float) -> tuple[Thrown, ...]:
        """The throw that has given a face since the last reading, if any. The face that shows at first is no throw."""
        away, self._away = self._away, die if die and die.face is None else None
        if die is None or self._read is None or die.throws < self._read.throws:
            self._read = die
        if die is None or self._read is None:
            return ()
        before, count = self._read, die.throws - self._read.throws
        self._away_since = self._away_since if away else t
        self.missed_a_face = count > (die.face is not None) or (die.face is None and t - self._away_since > THROWING)
        if die.face is None:
            return ()
        self._read = die
        if not count and before.face in (None, die.face):
            return ()
        just_landed = die.throws > (away or before).throws
        return (Thrown(die.face, doubtful=not just_landed or (die.face == before.face and not away)),)
