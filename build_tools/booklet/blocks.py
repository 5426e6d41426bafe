"""Turn a page's XML elements into blocks that ReportLab can measure and draw."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, tostring
from xml.sax.saxutils import escape

from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Paragraph, Table

from .errors import BookletError
from .pictures import CORNER_RADIUS, Picture
from .theme import CELL, COLOURS, HEAD_CELL, PALETTE, SANS, TEXT_STYLES

GUTTER = 7 * mm  # between columns
NOTE_PADDING = 4.5 * mm
CELL_PADDING = 1.3 * mm
SPACE_AROUND = 3.5 * mm  # above and below rows, notes and tables
ALL_CELLS = ((0, 0), (-1, -1))


def make_blocks(parent: Element, width: float, pictures: Path) -> list[Flowable]:
    """Make a block `width` points wide of each child of `parent`."""
    if any(text and text.strip() for text in (parent.text, *(child.tail for child in parent))):
        raise BookletError(f"there is text directly in <{parent.tag}>; put it in a <p>")
    return [_block(child, width, pictures) for child in parent]


def _block(element: Element, width: float, pictures: Path) -> Flowable:
    match element.tag:
        case "picture":
            return Picture(pictures / f"{element.attrib['name']}.svg", width)
        case "row":
            return _row(element, width, pictures)
        case "note":
            return _note(element, width, pictures)
        case "table":
            return _table(element, width)
        case tag if tag in TEXT_STYLES:
            return Paragraph(_markup(element), TEXT_STYLES[tag])
    raise BookletError(f"<{element.tag}> is unknown; the builder's README lists the elements")


def _markup(element: Element) -> str:
    """Return an element's content as ReportLab's inline markup."""
    for link in element.iter("a"):
        link.set("color", PALETTE["sea"])
    inline = "".join(tostring(child, encoding="unicode") for child in element)
    return escape(element.text or "") + inline


def _column_widths(element: Element, count: int, total: float) -> list[float]:
    shares = [float(share) for share in element.get("widths", "1 " * count).split()]
    if len(shares) != count:
        raise BookletError(f"<{element.tag}> has {count} columns but {len(shares)} widths")
    return [total * share / sum(shares) for share in shares]


def _row(element: Element, width: float, pictures: Path) -> Table:
    widths = _column_widths(element, len(element), width - GUTTER * (len(element) - 1))
    cells: list[list[Flowable]] = []
    spans: list[float] = []
    for column, span in zip(element, widths, strict=True):
        cells += [make_blocks(column, span, pictures), []]
        spans += [span, GUTTER]
    return _grid([cells[:-1]], spans[:-1], padding=0, rules=[])


def _note(element: Element, width: float, pictures: Path) -> Table:
    content = make_blocks(element, width - 2 * NOTE_PADDING, pictures)
    panel = [("BACKGROUND", *ALL_CELLS, COLOURS["sand"]), ("ROUNDEDCORNERS", [CORNER_RADIUS] * 4)]
    return _grid([[content]], [width], NOTE_PADDING, panel)


def _table(element: Element, width: float) -> Table:
    cells = [
        [Paragraph(text, CELL if number else HEAD_CELL) for text in _markup(row).split("|")]
        for number, row in enumerate(element)
    ]
    stripes = [
        ("LINEBELOW", (0, 0), (-1, 0), 0.8, COLOURS["sea"]),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, COLOURS["sky"]]),
    ]
    return _grid(cells, _column_widths(element, len(cells[0]), width), CELL_PADDING, stripes)


def _grid(cells: list[list[Any]], widths: list[float], padding: float, rules: list[Any]) -> Table:
    style = [
        ("FONT", *ALL_CELLS, SANS),  # otherwise the PDF names Helvetica, which is not embedded
        ("VALIGN", *ALL_CELLS, "TOP"),
        *((f"{side}PADDING", *ALL_CELLS, padding) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")),
        *rules,
    ]
    return Table(cells, widths, style=style, spaceBefore=SPACE_AROUND, spaceAfter=SPACE_AROUND)
