"""Plans for a bridge of cardboard that holds a phone over the paper table."""

import math
from typing import NamedTuple

from companion import art
from companion.art import BOARD
from companion.printing.sheet import INK, LEFT, WHITE, Sheets
from companion.printing.tray import FLOOR

# Lengths are millimetres.
PHONE_VIEW = (64, 39)  # degrees: a main camera sold as 26 mm, filming 16:9, with a little lost to stabilising
_AIMING = 15  # round the board and the tray
_TRAY_GAP = 20  # from the board
_LEG, _LEG_FOLD = 240, 80  # a leg's face, and each of the wings that keep it upright
_BEAM, _BEAM_FOLD = 120, 50  # the beam's top, which takes any phone, and each of the sides that stiffen it
_OVERHANG = 40  # of the beam, past each leg
_HOLE = 50  # clears a phone's cluster of lenses
_CARD, _CARD_SHADE = (226, 196, 150), (190, 156, 108)  # RGB
_STEPS = [
    "Open a large box of corrugated card flat. Cut two legs and one beam, with the ribs running along each. To make "
    "up a length, overlap two pieces by 150 mm and glue them.",
    "Score the dashed lines and fold them square. Cut the two slots in the top of each leg, as wide as the card is "
    "thick, and the hole in the beam.",
    "Stand the legs {span} mm apart, west of the board and east of the tray, with their wings turned outwards. Tape "
    "them to the table. Drop the beam's sides into the slots, and tape it too.",
    "Lay the phone along the beam, screen up, with its main lens over the hole. Hold it with a rubber band, and plug "
    "it in. Light the table from the sides, so that the beam casts no shadow.",
    "Run 'island --camera phone', and scan the code. If the picture cuts off part of the board or the tray, stand "
    "the legs on books.",
]


class Stand(NamedTuple):
    span: int  # between the legs
    height: int  # of the lens above the table

    @classmethod
    def over(cls, pitch: float) -> "Stand":
        wide = (BOARD.east - BOARD.west) * pitch + _TRAY_GAP + FLOOR + 2 * _AIMING
        deep = (BOARD.north - BOARD.south) * pitch + 2 * _AIMING
        heights = (
            side / 2 / math.tan(math.radians(view / 2)) for side, view in zip((wide, deep), PHONE_VIEW, strict=True)
        )
        return cls(10 * math.ceil(wide / 10), 10 * math.ceil(max(heights) / 10))

    @property
    def beam(self) -> int:
        return self.span + 2 * _OVERHANG


def draw_stand(sheets: Sheets, pitch: float) -> None:
    stand, (width, height) = Stand.over(pitch), sheets.size
    scale = 76 / max(stand.beam + 2 * _LEG_FOLD, stand.height)
    with sheets.page():
        sheets.heading("A phone stand from a cardboard box")
        y = sheets.write(
            "The drawings are not to size: measure the card. Lengths are in millimetres.", LEFT, height - 35
        )
        sheets.draw(art.placed(_assembled(stand, pitch), width / 2, y := y - 8 - stand.height * scale, scale=scale))
        sheets.write("From south's seat", width / 2 + 42, y + 2, 3.2)

        leg = f"Two legs, {stand.height} x {_LEG + 2 * _LEG_FOLD}. Fold {_LEG_FOLD} from each long edge."
        slots = f"The slots are {_BEAM_FOLD} deep and {_BEAM} apart."
        y = _caption(sheets, _leg(stand), _LEG + 2 * _LEG_FOLD, scale, y - 8, f"{leg} {slots}")
        beam = f"One beam, {stand.beam} x {_BEAM + 2 * _BEAM_FOLD}. Fold {_BEAM_FOLD} from each long edge."
        hole = f"The hole is {_HOLE} square, in the middle."
        y = _caption(sheets, _beam(stand), _BEAM + 2 * _BEAM_FOLD, scale, y - 6, f"{beam} {hole}")
        sheets.steps([step.format(span=stand.span) for step in _STEPS], y - 8)


def _caption(sheets: Sheets, part: art.Drawing, depth: float, scale: float, top: float, text: str) -> float:
    """A part with its words beside it. Returns the level of its lower edge."""
    sheets.draw(art.placed(part, LEFT, top - depth * scale / 2, scale=scale))
    sheets.write(text, LEFT + 80, top - 4, width=sheets.size[0] - 2 * LEFT - 80)
    return top - max(depth * scale, 15)


def _channel(length: float, face: float, fold: float) -> art.Drawing:
    """A strip of card with two folds, drawn flat and running east from the origin."""
    folds = (art.dashed((0, y), (length, y), INK, 3, 16) for y in (-face / 2, face / 2))
    return [art.box(length / 2, 0, length, face + 2 * fold, _CARD), *(dash for fold in folds for dash in fold)]


def _leg(stand: Stand) -> art.Drawing:
    slots = (art.box(stand.height - _BEAM_FOLD / 2, y, _BEAM_FOLD, 8, INK) for y in (-_BEAM / 2, _BEAM / 2))
    return [*_channel(stand.height, _LEG, _LEG_FOLD), *slots]


def _beam(stand: Stand) -> art.Drawing:
    return [*_channel(stand.beam, _BEAM, _BEAM_FOLD), art.box(stand.beam / 2, 0, _HOLE, _HOLE, WHITE)]


def _assembled(stand: Stand, pitch: float) -> art.Drawing:
    """The finished stand as seen from the south, with the origin on the table under the lens."""
    edge, top, board = stand.span / 2, stand.height, (BOARD.east - BOARD.west) * pitch
    return [
        art.fill([(0, top), (-edge, 0), (edge, 0)], (232, 242, 246)),
        *(art.box(way * (edge + _LEG_FOLD / 2), top / 2, _LEG_FOLD, top, _CARD) for way in (-1, 1)),
        art.box(0, top - _BEAM_FOLD / 2, stand.beam, _BEAM_FOLD, _CARD_SHADE),
        art.box(55, top + 7, 150, 14, INK, 5),
        art.box(_AIMING - edge + board / 2, 4, board, 8, (104, 184, 204)),
        art.box(edge - _AIMING - FLOOR / 2, 10, FLOOR, 20, art.FELT),
        art.line([(-edge - 150, -3), (edge + 150, -3)], INK, 4),
    ]
