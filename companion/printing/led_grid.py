"""Templates for a light box of card, which holds a string of pixels under the printed board."""

from companion import art
from companion.art import BOARD, Box
from companion.printing.board import draw_panels
from companion.printing.sheet import INK, Sheets
from companion.printing.strips import Strip, draw_strips
from companion.rules.board import PLACE, SIZE

# Lengths are millimetres.
PIXEL = 12  # across one of the string's pixels
_SLAT, _FEET = 25, 60  # the depth of a cell, in which the light spreads; and the room for the wires below
_SLOT = 1.5  # as thick as card from a cereal box, twice over
_STEPS = [
    "Cut a base of corrugated card, {width:.0f} x {depth:.0f} mm. Join the panels of holes as they are numbered, and "
    "tape them on its middle. Cut each cross through the card.",
    "Cut strips of corrugated card {feet} mm wide. Tape them on edge under the base, round its rim and across it.",
    "Push one pixel up through each cross, in any order that its wires allow. Tape the spare ones under the base, and "
    "tape over any bare wire at the ends of the strings.",
    "Join the slat's pieces, and trace it {slats} times on thin white card. Slot half of them down into the rest, and "
    "stand the grid on the base with a pixel in each cell. Tape a wall {slat} mm high round the rim of the base.",
    "Lay a sheet of frosted plastic on top, and on that the board from 'island print --pitch {pitch:g}', with its "
    "squares over the cells.",
    "Plug the strings together, then into the controller, and that into its supply. In WLED, join your Wi-Fi, and set "
    "150 LEDs of type WS281x and a limit of 2000 mA.",
    "Run 'island settings leds.driver=wled leds.count=150 leds.wled-host=ADDRESS', with the controller's address. "
    "Then run 'island', and let the wizard find the lights.",
]


def draw_led_grid(sheets: Sheets, pitch: float) -> None:
    sizes = {"width": (BOARD.east - BOARD.west) * pitch, "depth": (BOARD.north - BOARD.south) * pitch}
    sizes |= {"feet": _FEET, "slat": _SLAT, "slats": 2 * (SIZE + 1), "pitch": pitch}
    with sheets.page():
        y = sheets.heading("Lights with no iron")
        sheets.steps([step.format(**sizes) for step in _STEPS], y)
    arm, thin = PIXEL / 2 / pitch, 0.3 / pitch
    cross = [art.line([(-arm, 0), (arm, 0)], INK, thin), art.line([(0, -arm), (0, arm)], INK, thin)]
    holes = [shape for x, y in PLACE.values() for shape in art.placed(cross, x + 0.5, y + 0.5)]
    draw_panels(sheets, holes, Box(0, 0, SIZE, SIZE), pitch, "Holes")
    slots = [art.box(way * (pitch - _SLOT / 2) / 2, _SLAT / 4, _SLOT / 2, _SLAT / 2, INK) for way in (-1, 1)]
    draw_strips(
        sheets, [Strip("Slat", _SLAT, [slots] * SIZE)], pitch, "Leave 10 mm more at each end. Cut out the dark slots."
    )
