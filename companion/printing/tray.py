"""The die tray: a net to cut out and fold."""

from companion import art
from companion.printing.sheet import INK, WHITE, Sheets

FLOOR = 100  # millimetres wide, at any pitch, since the die does not change
WALL = 18  # millimetres; keeps a gently thrown die in, and hides little of it from the camera
_FLAP = 14  # millimetres
_STEPS = [
    "Glue this page on thin card, and cut round the outline.",
    "Score the dashed lines, fold the walls up with the colour inside, and glue each flap behind the next wall.",
    "Tape the tray down beside the middle of the board's east edge, where the camera sees it. Throw the die into it.",
]


def draw_tray(sheets: Sheets) -> None:
    """Draw the tray's page, with its floor in the middle."""
    (width, height), half = sheets.size, FLOOR / 2
    rim, tip = half + WALL, half + _FLAP
    wall = [(-half, half), (-half, rim), (half, rim)]
    flap = [(half, rim), (tip, rim - 3), (tip, half + 3), (half, half)]
    side = [
        art.fill([*wall, (half, half)], art.WOOD),
        art.line([*wall, *flap], INK, 0.3),
        *art.dashed((half, half), (half, rim), INK, 0.2, 1.5),
        *art.dashed((-half, half), (half, half), WHITE, 0.3, 1.5),
    ]
    net = [
        art.box(0, 0, FLOOR, FLOOR, art.FELT),
        *(it for turn in range(4) for it in art.placed(side, angle=90 * turn)),
    ]
    with sheets.page():
        sheets.heading("The die tray")
        sheets.steps(_STEPS, height - 35)
        sheets.draw(art.placed(net, width / 2, height / 2))
        sheets.ruler_and_caption("Die tray")
