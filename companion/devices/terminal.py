"""The island as a coloured board in the terminal: the lights of a table that has no LEDs."""

from collections.abc import Mapping

from rich.console import Console
from rich.live import Live
from rich.text import Text

from companion.devices.worker import Worker
from companion.lights import CUES, DARK, LIGHTS, Colour, Display
from companion.message import Message
from companion.rules import Position
from companion.rules.board import FILES, SIZE
from companion.rules.diagram import ARROWS
from companion.rules.pieces import character_of
from companion.words import say

Pads = Mapping[str, tuple[str, str]]  # by side: the file of the centre, and slots such as "SS.JT"

# A terminal does not blink, so each light has brackets of its own: a pair for when it is bright, and a pair for faint.
_MARKS = {"go": "()__", "target": "[]::", "fix": "!!**", "ask": "??%%"}
_SIDE_COLOURS = {"south": (70, 130, 255), "north": (255, 160, 40)}  # RGB
_BLOCKS = {"block": "##", "block-live": "XX", "block-safe": "--"}
_SAND = ((44, 48, 44), (56, 61, 55))  # RGB of the two shades of square; dark, so that cues stand out
_CELL = 4  # characters
_MARGIN = " " * 2 * _CELL  # a pad overhangs by up to two files


def draw_board(
    tiles: Mapping[str, str], pads: Pads | None = None, display: Display | None = None, language: str = "en"
) -> Text:
    """Draw the board, north at the top. South's characters are capitals, an arrow is a facing, and ## a block."""
    pads, display = pads or {}, display or Display()
    cues = {square: cue for cue in reversed(CUES) for square in display.cues.get(cue, ())}
    lines = [_edge("north", pads, display, language)]
    for rank in range(SIZE, 0, -1):
        line = Text(f"{rank} ".rjust(len(_MARGIN)))
        for column, file in enumerate(FILES):
            square = f"{file}{rank}"
            line += _square(tiles.get(square), cues.get(square), _SAND[(column + rank) % 2])
        lines.append(line)
    lines += [_edge("south", pads, display, language), Text(_MARGIN + "".join(f" {file}  " for file in FILES), "dim")]
    key = [
        _square(None, cue, _SAND[0]) + Text(" " + say(Message(f"cue.{cue}"), language))
        for cue in CUES
        if cue in cues.values()
    ]
    if display.blind:
        key.insert(
            0, Text(f" {say(Message('cue.blind'), language)} ", f"bold {_rgb(DARK)} on {_rgb(LIGHTS['fix'].colour)}")
        )
    return Text("\n").join([*lines, Text(_MARGIN) + Text("  ").join(key)] if key else lines)


def draw_lights(display: Display) -> Text:
    """The LEDs under the island's squares, each at its brightest."""
    rows = ([display.lights.get(f"{file}{rank}") for file in FILES] for rank in range(SIZE, 0, -1))
    return Text("\n").join(
        Text.assemble("  ", *((" @", _rgb(light.colour)) if light else (" .", "dim") for light in row)) for row in rows
    )


def _square(tile: str | None, cue: str | None, sand: Colour) -> Text:
    face, ink = (_BLOCKS.get(tile, "??"), (235, 235, 235)) if tile else (". ", (130, 135, 125))
    if who := character_of(tile or ""):
        face, ink = _letters(who.kind, who.side) + ARROWS.get(who.facing, " "), _SIDE_COLOURS[who.side]
    if cue is None:
        return Text(f" {face} ", f"bold {_rgb(ink)} on {_rgb(sand)}")
    light, faint = CUES[cue]
    marks = _MARKS[light][2:] if faint else _MARKS[light][:2]
    return Text(face.join(marks), f"bold {_rgb(ink if faint else DARK)} on {_rgb(CUES[cue].shown.colour)}")


def _edge(side: str, pads: Pads, display: Display, language: str) -> Text:
    """The side's pad, and a note when it is their turn."""
    ink, line = _rgb(_SIDE_COLOURS[side]), Text()
    if side in pads:
        centre, slots = pads[side]
        line.append(" " * _CELL * FILES.index(centre))
        line.append("".join(f"|{slot} |" for slot in _letters(slots, side)), f"bold {ink}")
    line.pad_right(_CELL * (SIZE + 4) - len(line))
    if display.turn == side and not display.result:
        line.append(" < " + say(Message("cue.turn"), language), f"bold {ink}")
        line.append("" if display.roll is None else f": {display.roll}", f"bold {ink}")
    return line


def _letters(kinds: str, side: str) -> str:
    return kinds if side == "south" else kinds.lower()


def _rgb(colour: Colour) -> str:
    return "rgb({},{},{})".format(*colour)


class LiveBoard(Worker):
    """Keeps the board at the foot of the terminal. A terminal that is slow or paused stalls only this."""

    def __init__(self, language: str) -> None:
        super().__init__("terminal")
        self._language = language
        self._newest: tuple[Position, Display] | None = None

    def show(self, position: Position, display: Display) -> None:
        self._newest = position, display
        self._woken.set()

    def _serve(self) -> None:
        with Live(console=Console(stderr=True), auto_refresh=False, redirect_stdout=False) as live:
            shown = None
            while not self._closing.is_set() or shown != self._newest:
                if (newest := self._newest) and newest != shown:
                    position, display = shown = newest
                    pads = {side: (pad.centre, pad.slots) for side, pad in position.pads.items()}
                    live.update(draw_board(position.tiles, pads, display, self._language), refresh=True)
                elif not self._closing.is_set():
                    self._rest(1)
