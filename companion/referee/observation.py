"""A reading in the game's terms, arranged to be compared with many positions.

A *place* is a square ("c2"), a pad's slot ("south 3") or a pad's rail ("south"). A rail's tile is the file of the pad's
centre, so that one comparison covers the whole table.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from companion.game.inputs import Remit
from companion.reading import EMPTY, HIDDEN, Reading, Sight
from companion.rules import SIDES, Action, Character, Pad, Position
from companion.rules.action import DieRoll, Reveal
from companion.rules.board import FACINGS, PLACE
from companion.rules.frozen import FrozenMap
from companion.rules.pieces import EMPTY_SLOT, FORWARD, SLOTS, character_of, swap_armies

BLOCK = "block"
FACES = {"block-live": "live", "block-safe": "safe"}
SLOTS_OF = {side: tuple(f"{side} {number + 1}" for number in range(SLOTS)) for side in SIDES}
SLOT = {place: (side, index) for side, places in SLOTS_OF.items() for index, place in enumerate(places)}
PLACES = (*PLACE, *SLOT, *SIDES)

Tile = Character | str  # a character, BLOCK, one of FACES, EMPTY, or on a rail a file


class Thrown(NamedTuple):
    face: int
    doubtful: bool = False  # the die was not seen to leave its place, so it may only have been nudged


@dataclass(frozen=True)
class Observation:
    tiles: Mapping[str, Tile]  # what surely lies on each place that is not empty
    unsure: Mapping[str, tuple[Tile, ...]]  # what each could hold, likeliest first; nothing if hidden or unknown
    hidden: frozenset[str]  # those of the unsure places that are out of sight
    clear: bool = False
    pads: Collection[str] = ()  # the sides whose pads the camera watches
    t: float = 0.0
    fresh: frozenset[str] = frozenset()  # places that look different from when they were last in sight
    unwatched: bool = False  # the table has been out of sight for long enough to be played on
    throws: tuple[Thrown, ...] = ()  # since the observation before
    die: Literal["none", "away", "shown"] = "none"  # away: a throw could have been made without showing a face
    faces: Mapping[str, str] = FrozenMap()  # by square: what a block has shown there, even if it has gone since
    guided: frozenset[str] = frozenset()  # places that have yet to follow the players' word
    remit: Remit | None = None  # where another table has a part in the match
    _differences: dict[int, tuple[object, frozenset[str]]] = field(default_factory=dict, init=False, compare=False)

    def may_show(self, position: Position, action: Action) -> bool:
        """Whether the camera is to be believed about such an action."""
        if self.remit is None:
            return True
        is_chance = isinstance(action, Reveal) or (isinstance(action, DieRoll) and not self.remit.rolls)
        return position.to_act == self.remit.side and not is_chance

    def could_be(self, place: str) -> tuple[Tile, ...]:
        return self.unsure[place] if place in self.unsure else (self.tiles.get(place, EMPTY),)

    def differences(self, position: Position) -> frozenset[str]:
        """The places that surely are not as in the position."""
        should = layout(position)
        if id(should) not in self._differences:
            places = frozenset(place for place, _ in should.items() ^ self.tiles.items() if place not in self.unsure)
            self._differences[id(should)] = should, places  # keeping the layout keeps its id from being used again
        return self._differences[id(should)][1]

    def lacks_most_of(self, position: Position) -> bool:
        return 2 * len(PLACE.keys() & (*self.tiles, *self.unsure)) < len(position.tiles)

    def has_begun(self, position: Position) -> bool:
        """Whether one of a set-up's characters has moved."""
        return not self.differences(position).isdisjoint(position.characters)

    def laid_over(self, position: Position, ignoring: Iterable[str | None] = ()) -> Position:
        """The position with its tiles as they lie. Unsure places keep what it has there, if they can."""
        should = layout(position)
        tiles = dict(self.tiles) | {place: should.get(place, EMPTY) for place in ignoring if place}
        for place, offered in self.unsure.items():
            known = should.get(place, EMPTY)
            tiles[place] = offered[0] if offered and known not in offered else known
        characters = {place: who for place, who in tiles.items() if isinstance(who, Character) and place in PLACE}
        pads = {
            side: Pad(side, str(tiles[side]), "".join(kind_of(tiles.get(slot)) for slot in SLOTS_OF[side]))
            for side in position.pads
        }
        blocks = frozenset(place for place, tile in tiles.items() if tile == BLOCK and place in PLACE)
        return position._replace(characters=FrozenMap(characters), blocks=blocks, pads=FrozenMap(pads))


UNSEEN = Observation({}, dict.fromkeys(PLACES, ()), frozenset(PLACES))


def layout(position: Position) -> Mapping[str, Tile]:
    """What should lie on each place that is not empty. A character hides the block that it stands on."""
    return _layout(position.characters, position.blocks, position.pads)


@lru_cache(maxsize=128)  # tables: more than the hypotheses have between them
def _layout(characters: Mapping[str, Character], blocks: frozenset[str], pads: Mapping[str, Pad]) -> dict[str, Tile]:
    tiles: dict[str, Tile] = {**dict.fromkeys(blocks, BLOCK), **characters}
    for side, pad in pads.items():
        tiles[side] = pad.centre
        loaded = zip(SLOTS_OF[side], pad.slots, strict=True)
        tiles.update((slot, Character(side, kind, FORWARD[side])) for slot, kind in loaded if kind != EMPTY_SLOT)
    return tiles


def changed_places(one: Position, other: Position) -> set[str]:
    return {place for place, _ in layout(one).items() ^ layout(other).items()}


def kind_of(tile: Tile | None) -> str:
    """A tile's letter on a pad."""
    return tile.kind if isinstance(tile, Character) else EMPTY_SLOT


def is_block(tile: Tile | None) -> bool:
    return tile == BLOCK or tile in FACES


def is_twin(one: Tile | None, other: Tile | None) -> bool:
    """Whether these could be one tile, whichever way it faces or lies."""
    if isinstance(one, Character) and isinstance(other, Character):
        return one.kind == other.kind and one.side == other.side
    return is_block(one) and is_block(other)


def is_lookalike(one: Tile | None, other: Tile | None) -> bool:
    """Whether a camera could take one character for the other: they face alike, and share a side or a kind."""
    if isinstance(one, Character) and isinstance(other, Character):
        return one.facing == other.facing and (one.side == other.side or one.kind == other.kind)
    return False


@lru_cache(maxsize=256)
def tile_of(label: str, swapped: bool = False, pad: str | None = None) -> Tile | None:
    """The game's tile for a taught label, or None if the game has no such thing. On a `pad`, facing means nothing."""
    name, _, facing = label.partition(" ")
    if name == EMPTY or is_block(name):
        return name
    label = f"{name} {FORWARD[pad]}" if pad else label
    return character_of(swap_armies(label) if swapped else label) if pad or facing in tuple(FACINGS) else None


def table_of(reading: Reading, swapped: bool, has_pads: bool) -> Observation:
    """The tiles and pads of a reading. The observer adds the rest."""
    sights = {square: sight for square, sight in reading.squares.items() if square in PLACE}
    tiles, unsure = dict[str, Tile](), dict[str, tuple[Tile, ...]]()
    pads = {side: pad for side, pad in reading.pads.items() if has_pads and side in SIDES and len(pad.slots) == SLOTS}
    for side in SIDES if has_pads else ():
        pad = pads.get(side)
        sights.update(zip(SLOTS_OF[side], pad.slots if pad else (HIDDEN,) * SLOTS, strict=True))
        if pad and pad.centre:
            tiles[side] = pad.centre
        else:
            sights[side] = HIDDEN
    for place, sight in sights.items():
        offered = _offered(sight, swapped, SLOT[place][0] if place in SLOT else None)
        if sight.doubt or not offered:
            unsure[place] = offered
        elif offered[0]:
            tiles[place] = offered[0]
    hidden = frozenset(place for place in unsure if sights[place].doubt == "hidden")
    return Observation(tiles, unsure, hidden, reading.clear, tuple(pads))


@lru_cache(maxsize=256)
def _offered(sight: Sight, swapped: bool, pad: str | None) -> tuple[Tile, ...]:
    tiles = (tile_of(label, swapped, pad) for label in (sight.candidates if sight.doubt else sight.candidates[:1]))
    return tuple(dict.fromkeys(tile for tile in tiles if tile is not None))
