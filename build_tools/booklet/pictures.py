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
SVG = "http://www.w3.org/2000/svg"

# svglib finds <defs> only when SVG is the default namespace.
ElementTree.register_namespace("", SVG)


class Picture(Flowable):
    """An illustration `width` points wide, cropped to a rounded box."""

    def __init__(self, path: Path, width: float, corner_radius: float = CORNER_RADIUS) -> None:
        super().__init__()
        svg = _read_svg(path)
        svg[:0] = _read_svg(path.with_name("parts.svg"))
        _check_uses(svg, path.name)
        drawing = svg2rlg(BytesIO(ElementTree.tostring(svg)))
        if drawing is None:
            raise BookletError(f"{path.name} is not an SVG picture")
        # Otherwise the PDF names Times, which is not embedded.
        drawing.initialFontName = SANS  # type: ignore[attr-defined]
        self._drawing = drawing
        self._corner_radius = corner_radius
        self._scale = width / drawing.width
        self.width = width
        self.height = drawing.height * self._scale
        self.spaceBefore = self.spaceAfter = SPACE_AROUND

    def draw(self) -> None:
        """Paint the picture with its lower left corner at the origin."""
        box = self.canv.beginPath()
        box.roundRect(0, 0, self.width, self.height, self._corner_radius)
        self.canv.clipPath(box, stroke=0)
        self.canv.scale(self._scale, self._scale)
        renderPDF.draw(self._drawing, self.canv, 0, 0)


def _check_uses(svg: ElementTree.Element, name: str) -> None:
    """Refuse a reference to no shape, which svglib would silently leave out."""
    defined = {f"#{element.get('id')}" for element in svg.iter()}
    for use in svg.iter(f"{{{SVG}}}use"):
        if use.get("href") not in defined:
            raise BookletError(f"{name} uses {use.get('href')}, which is not in parts.svg")


def _read_svg(path: Path) -> ElementTree.Element:
    return ElementTree.fromstring(Template(path.read_text(encoding="utf-8")).substitute(PALETTE))
