"""How a table differs from a position, and the next step that brings it nearer."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice

from companion.game.narration import tiles_on
from companion.game.view import Cues, Rail, Tiles
from companion.message import Message
from companion.reading import BLOCK_LABELS, EMPTY, NOTHING, Reading
from companion.rules import SIDES, Pad, Position
from companion.rules.board import SQUARES, ahead
from companion.rules.pieces import KIND_NAMES, swap_armies

_MOST_NAMED = 10  # squares in the prompt: all the blocks, but not a whole table of tiles to lift
_CUES = ("lift", "belongs", "place", "pad_belongs")
_ORDER = ("block", *(f"{side}-{kind}" for side in SIDES for kind in ("tank", "jeep", "soldier")))


def misplaced(position: Position, reading: Reading) -> Tiles | None:
    """The tiles that are out of place, if any, whichever army each player has. An unreadable square passes."""
    wanted, seen = position.tiles, {square: reading.squares.get(square, NOTHING).sure for square in SQUARES}
    ways = seen, {square: tile and swap_armies(tile) for square, tile in seen.items()}
    found = ({at: it for at, it in way.items() if it is not None and it != wanted.get(at, EMPTY)} for way in ways)
    pads = tuple(pad.side for pad in position.pads.values() if not _is_in_place(pad, reading))
    tiles = Tiles(min(found, key=len), pads)
    return tiles if tiles.found or pads else None


def next_step(position: Position, tiles: Tiles, *, at_once: bool) -> tuple[str, Cues, Message]:
    """The next step's name, lights and sentence. It is one kind of tile, since a light cannot say which it wants.

    Players who have only just moved the tiles remember which is which, and are shown all the steps `at_once`.
    """
    steps = list(islice(_steps(position, tiles), None if at_once else 1)) or [("", Cues(), Message("mode.lay-out"))]
    names, lit, said = zip(*steps, strict=True)
    cues = {cue: tuple(sorted(it for each in lit for it in getattr(each, cue))) for cue in _CUES}
    sentence = reduce(lambda first, then: Message("lay.both", {"first": (first,), "then": (then,)}), said)
    return "all" if at_once else names[0], Cues(None, **cues), sentence


def _steps(position: Position, tiles: Tiles) -> Iterator[tuple[str, Cues, Message]]:
    wanted = {square: _label(position.tiles.get(square, EMPTY)) for square in tiles.found}
    if strays := {square: tile for square, tile in tiles.found.items() if _label(tile) not in (EMPTY, wanted[square])}:
        yield "lift", Cues(lift=tuple(strays)), Message("lay.lift", {"tiles": tiles_on(strays)[:_MOST_NAMED]})
    for label in sorted(set(wanted.values()) - {EMPTY}, key=_ORDER.index):
        squares = tuple(square for square in wanted if wanted[square] == label)
        if label == "block":
            yield label, Cues(belongs=squares), Message("lay.block", {"squares": ", ".join(squares)})
            continue
        side, _, kind = label.partition("-")
        facings = {square: position.characters[square].facing for square in squares}
        places = tuple(Message("lay.place", {"square": square, "facing": way}) for square, way in facings.items())
        faced = tuple(it for square, way in facings.items() for it in ahead(square, way)[:1])
        said = Message(f"lay.{kind}" if places[1:] else "lay.one", {"side": side, "kind": kind, "places": places})
        yield label, Cues(belongs=squares, place=faced), said
    for side in tiles.pads:
        centre, slots = position.pads[side].centre, position.pads[side].slots
        kinds = tuple(Message(f"kind.{KIND_NAMES[it]}" if it in KIND_NAMES else "screen.tile.empty") for it in slots)
        said = Message("lay.pad", {"side": side, "file": centre, "slots": kinds})
        yield side, Cues(pad_belongs=(Rail(side, centre),)), said


def _label(tile: str) -> str:
    """A tile without its facing, or the face of a block."""
    return "block" if tile in BLOCK_LABELS else tile.partition(" ")[0]


def _is_in_place(pad: Pad, reading: Reading) -> bool:
    seen = reading.pads.get(pad.side)
    if seen is None or seen.centre is None:
        return True
    kinds = (slot.sure and slot.sure.partition(" ")[0].partition("-")[2] for slot in seen.slots)
    wanted = (KIND_NAMES.get(letter, EMPTY) for letter in pad.slots)
    return seen.centre == pad.centre and all(kind in (None, want) for kind, want in zip(kinds, wanted, strict=True))
