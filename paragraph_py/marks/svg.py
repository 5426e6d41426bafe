"""Draw marks as one SVG: each marked page, with the text of its notes below it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from paragraph_py.geometry import Points
from paragraph_py.ink.line_width import sheet_scale
from paragraph_py.marks.mark import Mark, group_by_page
from paragraph_py.marks.shapes import Polyline, format_number, mark_polylines, note_icon

FONT_SIZE = 10  # points on A4
LINE_HEIGHT = 1.4  # ems
LETTER_WIDTH = 0.6  # ems; generous, since the viewer chooses the font
GREY = "#444444"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _add_element(parent: Element, tag: str, text: str = "", **values: str | float) -> Element:
    attributes = {
        name.replace("_", "-"): value if isinstance(value, str) else format_number(value)
        for name, value in values.items()
    }
    element = SubElement(parent, tag, attributes)
    element.text = _NOT_XML.sub("\ufffd", text)
    return element


def _format_points(points: Points) -> str:
    return " ".join(f"{format_number(x)},{format_number(y)}" for x, y in points.tolist())


def _add_polylines(parent: Element, lines: Iterable[Polyline], colour: str) -> None:
    for line in lines:
        _add_element(
            parent,
            "polyline",
            points=_format_points(line.points),
            fill="none",
            stroke=colour,
            stroke_width=line.width,
            stroke_linecap="round",
            stroke_linejoin="round",
        )


def _add_mark(page: Element, mark: Mark) -> None:
    group = SubElement(page, "g", {"class": mark.kind})
    if words := mark.text or mark.quote:
        _add_element(group, "title", words)
    if mark.kind == "highlight":
        for left, top, right, bottom in mark.rects.tolist():
            box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
            # Translucent, so that print shows through in programs that cannot blend.
            _add_element(group, "rect", "", fill=mark.colour, fill_opacity=0.45, **box)
    elif mark.kind == "note":
        bubble, writing = note_icon(mark)
        width = writing[0].width
        _add_element(
            group,
            "polygon",
            points=_format_points(bubble),
            fill=mark.colour,
            stroke=GREY,
            stroke_width=width,
        )
        _add_polylines(group, writing, GREY)
    else:
        _add_polylines(group, mark_polylines(mark), mark.colour)


def _caption_lines(marks: Sequence[Mark], line_length: int, *, named: bool) -> list[str]:
    """Return the lines of text below a page: its name, and its notes from top to bottom."""
    paragraphs = [f"{marks[0].document}, page {marks[0].label}"] if named else []
    notes = sorted((mark for mark in marks if mark.kind == "note"), key=lambda m: m.rects[0, 1])
    for note in notes:
        about = f"“{textwrap.shorten(note.quote, 60, placeholder='…')}”: " if note.quote else ""
        paragraphs += f"• {about}{note.text}".splitlines()
    return [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, line_length)]


def marks_svg(marks: Iterable[Mark]) -> bytes:
    """Return an SVG of the marks, without the print. A single page's can be laid over the page."""
    root = Element("svg", xmlns="http://www.w3.org/2000/svg")
    pages = group_by_page(marks).values()
    several = len(pages) > 1
    max_width, top = 1.0, 0.0
    for on_page in pages:
        width, height = size = on_page[0].size
        page = _add_element(root, "g", transform=f"translate(0 {format_number(top)})")
        _add_element(page, "title", f"{on_page[0].document}, page {on_page[0].label}")
        if several:
            _add_element(page, "rect", width=width, height=height, fill="none", stroke="#bbbbbb")
        for mark in on_page:
            _add_mark(page, mark)
        em = FONT_SIZE * sheet_scale(size)
        line_length = max(int((width - 2 * em) / (LETTER_WIDTH * em)), 20)
        lines = _caption_lines(on_page, line_length, named=several)
        for row, line in enumerate(lines, start=1):
            y = height + row * LINE_HEIGHT * em
            _add_element(
                page, "text", line, x=em, y=y, font_size=em, font_family="sans-serif", fill=GREY
            )
        max_width = max(max_width, width)
        top += height + ((len(lines) + 1) * LINE_HEIGHT * em if lines else 0)
    across, down = format_number(max_width), format_number(top or 1.0)
    root.attrib |= {
        "width": f"{across}pt",
        "height": f"{down}pt",
        "viewBox": f"0 0 {across} {down}",
    }
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True) + b"\n"
