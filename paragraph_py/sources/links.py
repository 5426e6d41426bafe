"""A PDF page's link annotations."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from paragraph_py.geometry import Floats
from paragraph_py.sources.pdf import PdfSource
from paragraph_py.sources.runs import page_boxes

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


def _is_shown(source: PdfSource, page: pdfium.PdfPage, link: object, place: int) -> bool:
    """Whether a viewer offers a link at all. `place` is among the page's annotations."""
    annotation = raw.FPDFLink_GetAnnot(page, link)
    try:
        if raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
            return False
        in_layer = raw.FPDFAnnot_HasKey(annotation, b"OC")
        return not in_layer or (page.index, place) in source.shown_in_layers
    finally:
        raw.FPDFPage_CloseAnnot(annotation)


def page_links(source: PdfSource, page: pdfium.PdfPage) -> Iterator[Link]:
    """The links to addresses and to pages that are not hidden, in the PDF's order."""
    following, link, to_page = ctypes.c_int(), raw.FPDF_LINK(), source.to_page(page)
    while raw.FPDFLink_Enumerate(page, following, ctypes.byref(link)):
        target = _target(source.pdf, link)
        if target is not None and _is_shown(source, page, link, following.value - 1):
            yield Link(page_boxes(_boxes(link), to_page), target)
