"""SVG illustrations, coloured from the palette and scaled to a column."""

from io import BytesIO
from pathlib import Path
from string import Template
from xml.etree import ElementTree

from reportlab.graphics import renderPDF
from reportlab.lib.units import mm
from reportlab.platypus import Flowable
from svglib.svglib import svg2rlg

from .errors import BookletError
from .theme import PALETTE, SANS

CORNER_RADIUS = 2 * mm
SPACE_AROUND = 2 * mm  # close enough that a caption belongs to its picture


class Picture(Flowable):
    """An illustration `width` points wide, cropped to a rounded box."""

    def __init__(self, path: Path, width: float) -> None:
        super().__init__()
        svg = _read_svg(path)
        svg[:0] = _read_svg(path.with_name("parts.svg"))
        drawing = svg2rlg(BytesIO(ElementTree.tostring(svg)))
        if drawing is None:
            raise BookletError(f"{path.name} is not an SVG picture")
        # Otherwise the PDF names Times, which is not embedded.
        drawing.initialFontName = SANS
        self._drawing = drawing
        self._scale = width / drawing.width
        self.width = width
        self.height = drawing.height * self._scale
        self.spaceBefore = self.spaceAfter = SPACE_AROUND

    def draw(self) -> None:
        """Paint the picture with its lower left corner at the origin."""
        box = self.canv.beginPath()
        box.roundRect(0, 0, self.width, self.height, CORNER_RADIUS)
        self.canv.clipPath(box, stroke=0)
        self.canv.scale(self._scale, self._scale)
        renderPDF.draw(self._drawing, self.canv, 0, 0)


def _read_svg(path: Path) -> ElementTree.Element:
    return ElementTree.fromstring(Template(path.read_text(encoding="utf-8")).substitute(PALETTE))
