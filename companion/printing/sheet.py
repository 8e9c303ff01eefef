"""Drawing on PDF pages. Lengths are millimetres from a page's bottom left corner."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO

from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from companion.art import Box, Colour, Drawing, line, placed

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN = 10.0  # which home printers cannot reach
LEFT = 2 * MARGIN  # of a page's text
INK, WHITE = (18, 58, 88), (255, 255, 255)  # RGB

_ROUND = 1  # PDF's number for round line ends and joins
_UNROOFED = str.maketrans("ŵŷŴŶ", "wyWY")  # the Welsh letters that PDF's own fonts lack
_ROOF = "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}"
_RULER = 100  # millimetres; a printer that scales by 1% shows on a ruler


class Sheets:
    def __init__(self, size: tuple[float, float]) -> None:
        self._file = BytesIO()
        self._canvas = Canvas(self._file, invariant=True)
        self._canvas.setTitle("Island: a set to print")
        self._canvas.setAuthor("Island")
        self._canvas.setViewerPreference("PrintScaling", "None")
        self.size = size

    @contextmanager
    def page(self, size: tuple[float, float] | None = None) -> Iterator[None]:
        width, height = size or self.size
        self._canvas.setPageSize((width * mm, height * mm))
        self._canvas.scale(mm, mm)
        yield
        self._canvas.showPage()

    @contextmanager
    def clipped(self, area: Box) -> Iterator[None]:
        self._canvas.saveState()
        path = self._canvas.beginPath()
        path.rect(area.west, area.south, area.east - area.west, area.north - area.south)
        self._canvas.clipPath(path, stroke=0)
        yield
        self._canvas.restoreState()

    def draw(self, drawing: Drawing) -> None:
        canvas = self._canvas
        canvas.setLineCap(_ROUND)
        canvas.setLineJoin(_ROUND)
        for points, colour, width in drawing:
            path = canvas.beginPath()
            first, *rest = points.round(2).tolist()
            path.moveTo(*first)
            for point in rest:
                path.lineTo(*point)
            if width:
                canvas.setStrokeColorRGB(*_shares(colour))
                canvas.setLineWidth(width)
            else:
                canvas.setFillColorRGB(*_shares(colour))
            canvas.drawPath(path, stroke=bool(width), fill=not width)

    def write(self, text: str, x: float, y: float, size: float = 3.6, *, bold: bool = False, width: float = 0) -> float:
        """Text whose first baseline is at `y`, wrapped to any `width`. Returns the baseline after its last."""
        font = "Helvetica-Bold" if bold else "Helvetica"
        self._canvas.setFont(font, size)
        self._canvas.setFillColorRGB(*_shares(INK))
        for row in simpleSplit(text, font, size, width) if width else [text]:
            self._canvas.drawString(x, y, plain := row.translate(_UNROOFED))
            for place, letter in enumerate(row):
                if letter != plain[place]:
                    middle = stringWidth(plain[:place], font, size) + stringWidth(plain[place], font, size) / 2
                    self._canvas.drawCentredString(x + middle, y + letter.isupper() * size / 5, _ROOF)
            y -= 1.35 * size
        return y

    def heading(self, text: str) -> float:
        """At the top of the page. Returns the baseline after it."""
        return self.write(text, LEFT, self.size[1] - 27, 8, bold=True)

    def steps(self, steps: Sequence[str], y: float) -> None:
        """A numbered list across the page, below `y`."""
        for number, text in enumerate(steps, 1):
            self.write(str(number), LEFT, y - 2, bold=True)
            y = self.write(text, LEFT + 6, y - 2, width=self.size[0] - 2 * LEFT - 6)

    def ruler_and_caption(self, caption: str) -> None:
        """Draw a caption up the page's left edge, with a ruler that shows whether the printer kept the scale."""
        self._canvas.saveState()
        self._canvas.translate(MARGIN + 3, MARGIN + 3)
        self._canvas.rotate(90)
        tick = [line([(0, 0), (0, 2)], INK, 0.2)]
        self.draw([line([(0, 0), (_RULER, 0)], INK, 0.2)])
        for along in range(0, _RULER + 1, 10):
            self.draw(placed(tick, along))
        self.write(f"{_RULER} mm", _RULER + 2, 0, 3)
        self.write(caption, _RULER + 20, 0, 3, bold=True)
        self._canvas.restoreState()

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()


def _shares(colour: Colour) -> tuple[float, float, float]:
    return colour[0] / 255, colour[1] / 255, colour[2] / 255
