"""Guiding every tile to its place, for a game that was packed away or played on the page.

The referee is shown nothing until the table matches the game. A table that is half laid out would look to it like
fouls, or worse, like shots.
"""

from dataclasses import replace

from companion.game.events import Event, Lights, Reminder
from companion.game.narration import tiles_on
from companion.game.view import Cues, Rail, View
from companion.message import Message
from companion.reading import BLOCK_LABELS, EMPTY, NOTHING, Reading
from companion.rules import SET_UP, SIDES, Pad, Position
from companion.rules.board import SQUARES, ahead
from companion.rules.pieces import KIND_NAMES, swap_armies

_MOST_NAMED = 10  # squares in the prompt: all the blocks, but not a whole table of tiles to lift
_ORDER = ("block", *(f"{side}-{kind}" for side in SIDES for kind in ("tank", "jeep", "soldier")))


class LayingOut:
    """One kind of tile at a time, since a light cannot say which tile it wants."""

    def __init__(self, view: View) -> None:
        self.done = False
        self.reading: Reading | None = None  # the latest
        self._position = view.position
        self.view = replace(view, legal=(), shots=(), revealed=(), draw_offer=None)
        if tiles := view.position.tiles:
            self._guide({square: EMPTY for square in SQUARES if square in tiles}, [])

    def see(self, reading: Reading) -> list[Event]:
        self.reading = reading
        if not reading.clear:
            return []
        position, before = self._position, self.view
        ways = (_differences(position, reading, swapped) for swapped in (False, True))
        squares, pads = min(ways, key=lambda found: len(found[0]) + len(found[1]))
        self.done = not squares and not pads
        if not self.done:
            self._guide(squares, pads)
        if self.view.cues == before.cues:
            return []
        next_kind = (self.view.prompt.code, self.view.prompt.values.get("side"))
        is_news = next_kind != (before.prompt.code, before.prompt.values.get("side"))
        return [Lights(reading.t, self.view.cues), *([Reminder(reading.t, self.view.prompt)] if is_news else [])]

    def _guide(self, found: dict[str, str], pads: list[Pad]) -> None:
        """`found` is what lies on each square that is not as it should be."""
        cues, prompt = _next_step(self._position, found, pads)
        if (cues, prompt) != (self.view.cues, self.view.prompt):
            self.view = replace(self.view, cues=cues, prompt=prompt)


def _next_step(position: Position, found: dict[str, str], pads: list[Pad]) -> tuple[Cues, Message]:
    tiles = position.tiles
    wanted = {square: _label(tiles.get(square, EMPTY)) for square in found}
    if strays := tuple(square for square, tile in found.items() if _label(tile) not in (EMPTY, wanted[square])):
        return Cues(lift=strays), Message(
            "lay.lift", {"tiles": tiles_on({it: found[it] for it in strays[:_MOST_NAMED]})}
        )
    if not found:
        side, centre, slots = pads[0].side, pads[0].centre, pads[0].slots
        kinds = tuple(Message(f"kind.{KIND_NAMES[it]}" if it in KIND_NAMES else "screen.tile.empty") for it in slots)
        return Cues(pad_belongs=(Rail(side, centre),)), Message(
            "lay.pad", {"side": side, "file": centre, "slots": kinds}
        )
    label = min(wanted.values(), key=_ORDER.index)
    squares = tuple(square for square in found if wanted[square] == label)
    if label == "block":
        return Cues(belongs=squares), Message("lay.block", {"squares": ", ".join(squares)})
    side, _, kind = label.partition("-")
    facings = {square: position.characters[square].facing for square in squares}
    places = tuple(Message("lay.place", {"square": square, "facing": way}) for square, way in facings.items())
    faced = tuple(it for square, way in facings.items() for it in ahead(square, way)[:1])
    return Cues(belongs=squares, place=faced), Message(f"lay.{kind}", {"side": side, "places": places})


def _label(tile: str) -> str:
    """Without the facing, or the face of a block."""
    return "block" if tile in BLOCK_LABELS else tile.partition(" ")[0]


def needs_laying_out(position: Position) -> bool:
    return bool(position.tiles) and not position.result


def is_packed_away(position: Position, reading: Reading) -> bool:
    """Whether over half of the tiles are gone, which is more than a few unseen turns would take."""
    return reading.clear and 2 * (len(reading.tiles) + len(reading.unsure)) < len(position.tiles)


def laying_out_advice(position: Position) -> Message:
    """Some faces have been used up, so the real blocks must be chosen to match those that are left."""
    if position.options.blocks == "all-live" or not position.blocks or position.step in SET_UP:
        return Message("mode.lay-out")
    return Message("mode.lay-out-blocks", {"live": position.live_left, "safe": position.safe_left})


def _differences(position: Position, reading: Reading, swapped: bool) -> tuple[dict[str, str], list[Pad]]:
    """With `swapped`, each player has the army that was taught as the other's.

    A square that cannot be read holds nobody up: the referee will name it.
    """
    tiles, found = position.tiles, {}
    for square in SQUARES:
        seen = reading.squares.get(square, NOTHING).sure
        seen = swap_armies(seen) if swapped and seen else seen
        if seen is not None and seen != tiles.get(square, EMPTY):
            found[square] = seen
    return found, [pad for pad in position.pads.values() if not _is_in_place(pad, reading)]


def _is_in_place(pad: Pad, reading: Reading) -> bool:
    seen = reading.pads.get(pad.side)
    if seen is None or seen.centre is None:
        return True
    kinds = (slot.sure and slot.sure.partition(" ")[0].partition("-")[2] for slot in seen.slots)
    wanted = (KIND_NAMES.get(letter, EMPTY) for letter in pad.slots)
    return seen.centre == pad.centre and all(kind in (None, want) for kind, want in zip(kinds, wanted, strict=True))
