"""A PDF page's link annotations."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from paragraph_py.geometry import Floats, Matrix
from paragraph_py.sources.drawing import Drawing, differs
from paragraph_py.sources.words import page_boxes

MAX_QUADS = 500  # read of one link: a line each
QUAD_SLACK = 2.0  # user space units by which a link's lines may stand out of its rectangle
_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


@dataclass(frozen=True)
class Link:
    """A place that leads somewhere."""

    boxes: Floats  # (N, 4) left, top, right, bottom on the page; one for each line
    target: str | int  # an address, unchecked, or a page of the same PDF, from 0


def _address(pdf: pdfium.PdfDocument, action: object) -> str:
    length = raw.FPDFAction_GetURIPath(pdf, action, None, 0)
    buffer = ctypes.create_string_buffer(length)
    raw.FPDFAction_GetURIPath(pdf, action, buffer, length)
    data = buffer.raw[:-1]
    # The standard says ASCII, but a PDF's other strings are UTF-16 after this mark.
    return data.decode("utf-16" if data.startswith(b"\xfe\xff") else "utf-8", "replace")


def _target(pdf: pdfium.PdfDocument, link: object) -> str | int | None:
    action = raw.FPDFLink_GetAction(link)
    kind = raw.FPDFAction_GetType(action) if action else raw.PDFACTION_GOTO
    if kind == raw.PDFACTION_URI:
        return _address(pdf, action)
    # Any other kind runs something, or names a page of another file.
    destination = raw.FPDFLink_GetDest(pdf, link) if kind == raw.PDFACTION_GOTO else None
    page = raw.FPDFDest_GetDestPageIndex(pdf, destination) if destination else -1
    return int(page) if 0 <= page < len(pdf) else None


def _boxes(link: object) -> Floats:
    """(N, 4) opposite corners in user space."""
    rect = raw.FS_RECTF()
    raw.FPDFLink_GetAnnotRect(link, rect)
    whole = np.array([[rect.left, rect.bottom, rect.right, rect.top]])
    count = raw.FPDFLink_CountQuadPoints(link)
    if not 0 < count <= MAX_QUADS:
        return whole
    quads = (raw.FS_QUADPOINTSF * count)()
    for place, quad in enumerate(quads):
        raw.FPDFLink_GetQuadPoints(link, place, quad)
    corners = np.frombuffer(quads, np.float32).reshape(count, 4, 2)
    low, high = np.sort(whole.reshape(2, 2), axis=0)
    # The standard has viewers ignore lines that stray outside the rectangle.
    if not ((corners >= low - QUAD_SLACK) & (corners <= high + QUAD_SLACK)).all():
        return whole
    return np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)


def _is_drawn(annotation: object, boxes: Floats, drawing: Drawing) -> bool:
    """Whether an annotation's layer is on. PDFium does not say, so it is painted to find out."""
    whole = drawing.whole_pixels(boxes * drawing.pixels_per_point)
    part = np.concatenate([whole[:, :2].min(axis=0), whole[:, 2:].max(axis=0)])
    if (part[2:] <= part[:2]).any():
        return False
    looks, mode = [], raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL
    for grey in (0, 1):
        paint = f"{grey} g -99999 -99999 199999 199999 re f\0".encode("utf-16-le")
        raw.FPDFAnnot_SetAP(annotation, mode, ctypes.cast(paint, raw.FPDF_WIDESTRING))
        looks.append(drawing.in_colour(part))
    raw.FPDFAnnot_SetAP(annotation, mode, None)
    return bool(differs(*looks).any())


def _is_shown(link: object, boxes: Floats, drawing: Drawing) -> bool:
    """Whether a viewer offers a link at all."""
    annotation = raw.FPDFLink_GetAnnot(drawing.page, link)
    try:
        if raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
            return False
        return not raw.FPDFAnnot_HasKey(annotation, b"OC") or _is_drawn(annotation, boxes, drawing)
    finally:
        raw.FPDFPage_CloseAnnot(annotation)


def page_links(pdf: pdfium.PdfDocument, drawing: Drawing, to_page: Matrix) -> Iterator[Link]:
    """The links to addresses and to pages that are not hidden, in the PDF's order."""
    position, link = ctypes.c_int(), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(drawing.page, position, ctypes.byref(link)):
        target = _target(pdf, link)
        if target is not None:
            boxes = page_boxes(_boxes(link), to_page)
            if _is_shown(link, boxes, drawing):
                yield Link(boxes, target)
