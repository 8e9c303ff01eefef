"""The sides, their characters and their launch pads."""

from typing import NamedTuple

from companion.rules.board import FILES, SIZE, square_at

SOUTH, NORTH = "south", "north"
SIDES = (SOUTH, NORTH)
ARMY = {"S": 5, "J": 3, "T": 2}
RANGE = {"S": 2, "J": 3, "T": 4}
KIND_NAMES = {"S": "soldier", "J": "jeep", "T": "tank"}
BLOCKS, LIVE_BLOCKS, SAFE_BLOCKS = 10, 6, 4  # in the box
SLOTS = 5  # characters that a pad holds
EMPTY_SLOT = "."
FORWARD = {SOUTH: "N", NORTH: "S"}
HOME_RANKS = {SOUTH: (1, 2), NORTH: (11, 12)}
_KINDS = {name: kind for kind, name in KIND_NAMES.items()}


def opponent(side: str) -> str:
    return NORTH if side == SOUTH else SOUTH


class Character(NamedTuple):
    side: str
    kind: str
    facing: str

    def __str__(self) -> str:
        return f"{self.side}-{KIND_NAMES[self.kind]} {self.facing}"

    def turned(self, facing: str) -> "Character":
        return Character(self.side, self.kind, facing)


def character_of(tile: str) -> Character | None:
    """The character in a tile such as "south-tank N"; None for any other tile."""
    label, _, facing = tile.partition(" ")
    side, _, name = label.partition("-")
    return Character(side, _KINDS[name], facing) if side in SIDES and name in _KINDS else None


class Pad(NamedTuple):
    side: str
    centre: str
    slots: str = EMPTY_SLOT * SLOTS

    @property
    def kinds(self) -> str:
        return self.slots.replace(EMPTY_SLOT, "")

    def launch_square(self, slot: int) -> str | None:
        """The square in front of a zero-based slot, or None if the slot overhangs the island."""
        return square_at(FILES.index(self.centre) + slot - SLOTS // 2, 0 if self.side == SOUTH else SIZE - 1)

    def slot_before(self, square: str) -> int | None:
        return next((slot for slot in range(SLOTS) if self.launch_square(slot) == square), None)

    def without(self, slot: int) -> "Pad":
        return self._replace(slots=self.slots[:slot] + EMPTY_SLOT + self.slots[slot + 1 :])


STARTING_PADS = {SOUTH: Pad(SOUTH, "c"), NORTH: Pad(NORTH, "j")}


def swap_armies(tile: str) -> str:
    """The same tile of the other side. A block stays as it is."""
    who = character_of(tile)
    return str(who._replace(side=opponent(who.side))) if who else tile
