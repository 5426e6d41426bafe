"""Marks as one SVG picture: each marked page, with the text of its notes below it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from paragraph_py.geometry import Points
from paragraph_py.ink.line_width import sheet_scale
from paragraph_py.marks.mark import Line, Mark, by_page, decimal, lines_of, note_icon

TYPE_SIZE = 10  # points on A4
LEADING = 1.4  # from line to line, in type sizes
LETTER_WIDTH = 0.6  # in type sizes; generous, since the viewer chooses the font
GREY = "#444444"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _add(parent: Element, tag: str, text: str = "", **values: str | float) -> Element:
    attributes = {
        name.replace("_", "-"): value if isinstance(value, str) else decimal(value)
        for name, value in values.items()
    }
    element = SubElement(parent, tag, attributes)
    element.text = _NOT_XML.sub("\ufffd", text)
    return element


def _listed(points: Points) -> str:
    return " ".join(f"{decimal(x)},{decimal(y)}" for x, y in points.tolist())


def _stroke(parent: Element, lines: Iterable[Line], colour: str) -> None:
    for line in lines:
        _add(
            parent,
            "polyline",
            points=_listed(line.points),
            fill="none",
            stroke=colour,
            stroke_width=line.width,
            stroke_linecap="round",
            stroke_linejoin="round",
        )


def _draw(page: Element, mark: Mark) -> None:
    group = SubElement(page, "g", {"class": mark.kind})
    if words := mark.text or mark.quote:
        _add(group, "title", words)
    if mark.kind == "highlight":
        for left, top, right, bottom in mark.rects.tolist():
            box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
            # Translucent, so that print shows through in programs that cannot blend.
            _add(group, "rect", "", fill=mark.colour, fill_opacity=0.45, **box)
    elif mark.kind == "note":
        bubble, writing = note_icon(mark)
        width = writing[0].width
        _add(
            group,
            "polygon",
            points=_listed(bubble),
            fill=mark.colour,
            stroke=GREY,
            stroke_width=width,
        )
        _stroke(group, writing, GREY)
    else:
        _stroke(group, lines_of(mark), mark.colour)


def _caption(marks: Sequence[Mark], letters: int, *, named: bool) -> list[str]:
    """The lines below a page: its name, and its notes from the top down."""
    paragraphs = [f"{marks[0].document}, page {marks[0].label}"] if named else []
    notes = sorted((mark for mark in marks if mark.kind == "note"), key=lambda m: m.rects[0, 1])
    for note in notes:
        about = f"“{textwrap.shorten(note.quote, 60, placeholder='…')}”: " if note.quote else ""
        paragraphs += f"• {about}{note.text}".splitlines()
    return [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, letters)]


def marks_svg(marks: Iterable[Mark]) -> bytes:
    """Draw marks without the print. A single page's picture can be laid over that page."""
    root = Element("svg", xmlns="http://www.w3.org/2000/svg")
    pages = by_page(marks).values()
    several = len(pages) > 1
    widest, top = 1.0, 0.0
    for on_page in pages:
        width, height = size = on_page[0].size
        page = _add(root, "g", transform=f"translate(0 {decimal(top)})")
        _add(page, "title", f"{on_page[0].document}, page {on_page[0].label}")
        if several:
            _add(page, "rect", width=width, height=height, fill="none", stroke="#bbbbbb")
        for mark in on_page:
            _draw(page, mark)
        em = TYPE_SIZE * sheet_scale(size)
        letters = max(int((width - 2 * em) / (LETTER_WIDTH * em)), 20)
        lines = _caption(on_page, letters, named=several)
        for row, line in enumerate(lines, start=1):
            y = height + row * LEADING * em
            _add(page, "text", line, x=em, y=y, font_size=em, font_family="sans-serif", fill=GREY)
        widest = max(widest, width)
        top += height + ((len(lines) + 1) * LEADING * em if lines else 0)
    across, down = decimal(widest), decimal(top or 1.0)
    root.attrib |= {
        "width": f"{across}pt",
        "height": f"{down}pt",
        "viewBox": f"0 0 {across} {down}",
    }
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True) + b"\n"
