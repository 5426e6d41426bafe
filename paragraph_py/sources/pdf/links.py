"""A PDF page's links, and its buttons that open an address."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from paragraph_py.geometry import Floats
from paragraph_py.sources.pdf.objects import Dictionary, Objects, decoded, page_objects
from paragraph_py.sources.pdf.source import PdfSource
from paragraph_py.sources.pdf.text_runs import Handle, page_boxes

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
    return decoded(buffer.raw[:-1])


def _target(pdf: pdfium.PdfDocument, link: object) -> str | int | None:
    action = raw.FPDFLink_GetAction(link)
    kind = raw.FPDFAction_GetType(action) if action else raw.PDFACTION_GOTO
    if kind == raw.PDFACTION_URI:
        return _address(pdf, action)
    # Any other kind runs something, or names a page of another file.
    destination = raw.FPDFLink_GetDest(pdf, link) if kind == raw.PDFACTION_GOTO else None
    page = raw.FPDFDest_GetDestPageIndex(pdf, destination) if destination else -1
    return int(page) if 0 <= page < len(pdf) else None


def _rect(annotation: Handle) -> Floats:
    """(1, 4) opposite corners in user space."""
    raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
    return np.array([[rect.left, rect.bottom, rect.right, rect.top]])


def _boxes(link: Handle, whole: Floats) -> Floats:
    """(N, 4) in user space: a link's lines, or else its `whole` rectangle."""
    count = raw.FPDFLink_CountQuadPoints(link)
    if not 0 < count <= MAX_QUADS:
        return whole
    quads = (raw.FS_QUADPOINTSF * count)()
    for place, quad in enumerate(quads):
        raw.FPDFLink_GetQuadPoints(link, place, quad)
    corners = np.frombuffer(quads, np.float32).reshape(count, 4, 2)
    low, high = np.sort(whole.reshape(2, 2), axis=0)
    # The standard has viewers ignore lines that stray outside the rectangle, if there is one.
    is_inside = ((corners >= low - QUAD_SLACK) & (corners <= high + QUAD_SLACK)).all()
    if (high > low).all() and not is_inside:
        return whole
    return np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)


def each_annotation(page: pdfium.PdfPage) -> Iterator[tuple[int, Handle]]:
    """A page's annotations and their places. Each is good until the next is given."""
    for place in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, place):
            try:
                yield place, annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def is_shown(source: PdfSource, index: int, place: int, annotation: Handle) -> bool:
    """Whether a viewer offers an annotation at all, which has some place on a page, from 0."""
    if raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
        return False
    return not raw.FPDFAnnot_HasKey(annotation, b"OC") or (index, place) in source.shown_in_layers


def _button_address(objects: Objects, button: Dictionary) -> str | None:
    """What a button opens when it is pressed or let go. PDFium reads only a link's action."""
    triggers = objects.dictionary(button.get("/AA"))
    for action in map(
        objects.dictionary, (button.get("/A"), triggers.get("/U"), triggers.get("/D"))
    ):
        address = objects.resolved(action.get("/URI"))
        if objects.resolved(action.get("/S")) == "/URI" and isinstance(address, bytes):
            return decoded(address)
    return None


def _button_addresses(page: pdfium.PdfPage) -> dict[int, str | None]:
    """By their places among the page's annotations."""
    objects, entries = page_objects(page.pdf, page.index)
    buttons = map(objects.dictionary, objects.array(entries.get("/Annots")))
    return {place: _button_address(objects, each) for place, each in enumerate(buttons)}


def page_links(source: PdfSource, page: pdfium.PdfPage) -> Iterator[Link]:
    """The links to addresses and to pages that are not hidden, in the PDF's order."""
    to_page, buttons = source.user_to_page(page), None
    for place, annotation in each_annotation(page):
        if link := raw.FPDFAnnot_GetLink(annotation):
            target, boxes = _target(source.pdf, link), _boxes(link, _rect(annotation))
        elif raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET and any(
            raw.FPDFAnnot_HasKey(annotation, key) for key in (b"A", b"AA")
        ):
            buttons = _button_addresses(page) if buttons is None else buttons
            target, boxes = buttons.get(place), _rect(annotation)
        else:
            continue
        if target is not None and is_shown(source, page.index, place, annotation):
            yield Link(page_boxes(boxes, to_page), target)
