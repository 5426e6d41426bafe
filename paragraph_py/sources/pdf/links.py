"""Read a PDF page's links, and its form buttons that open a URL."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from paragraph_py.geometry import Floats
from paragraph_py.sources.pdf.objects import Dictionary, PdfObjects, decode_pdf_string, page_objects
from paragraph_py.sources.pdf.source import PdfSource
from paragraph_py.sources.pdf.text_runs import Handle, transform_boxes

MAX_QUADS = 500  # read per link; there is one for each line
QUAD_TOLERANCE = 2.0  # user space units by which a link's quads may exceed its rectangle
_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


@dataclass(frozen=True)
class Link:
    """A region of a page that leads to a URL or to another page."""

    boxes: Floats  # (N, 4) left, top, right, bottom on the page; one for each line
    target: str | int  # a URL, not yet validated, or a page of the same PDF, counted from 0


def _action_uri(pdf: pdfium.PdfDocument, action: object) -> str:
    length = raw.FPDFAction_GetURIPath(pdf, action, None, 0)
    buffer = ctypes.create_string_buffer(length)
    raw.FPDFAction_GetURIPath(pdf, action, buffer, length)
    return decode_pdf_string(buffer.raw[:-1])


def _link_target(pdf: pdfium.PdfDocument, link: object) -> str | int | None:
    action = raw.FPDFLink_GetAction(link)
    kind = raw.FPDFAction_GetType(action) if action else raw.PDFACTION_GOTO
    if kind == raw.PDFACTION_URI:
        return _action_uri(pdf, action)
    # Any other type of action launches something, or refers to another file.
    destination = raw.FPDFLink_GetDest(pdf, link) if kind == raw.PDFACTION_GOTO else None
    page = raw.FPDFDest_GetDestPageIndex(pdf, destination) if destination else -1
    return int(page) if 0 <= page < len(pdf) else None


def _annotation_rect(annotation: Handle) -> Floats:
    """Return an annotation's rectangle, as (1, 4) opposite corners in user space."""
    raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
    return np.array([[rect.left, rect.bottom, rect.right, rect.top]])


def _link_boxes(link: Handle, rect: Floats) -> Floats:
    """Return (N, 4) boxes in user space: one for each of a link's lines, or else its `rect`."""
    count = raw.FPDFLink_CountQuadPoints(link)
    if not 0 < count <= MAX_QUADS:
        return rect
    quads = (raw.FS_QUADPOINTSF * count)()
    for position, quad in enumerate(quads):
        raw.FPDFLink_GetQuadPoints(link, position, quad)
    corners = np.frombuffer(quads, np.float32).reshape(count, 4, 2)
    low, high = np.sort(rect.reshape(2, 2), axis=0)
    # The standard tells viewers to ignore quads that stray outside a non-empty rectangle.
    is_inside = ((corners >= low - QUAD_TOLERANCE) & (corners <= high + QUAD_TOLERANCE)).all()
    if (high > low).all() and not is_inside:
        return rect
    return np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)


def iter_annotations(page: pdfium.PdfPage) -> Iterator[tuple[int, Handle]]:
    """Yield each annotation's position and handle, which is valid until the next is yielded."""
    for position in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, position):
            try:
                yield position, annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def is_annotation_visible(source: PdfSource, index: int, position: int, annotation: Handle) -> bool:
    """Return whether a viewer shows the annotation at `position` on page `index`, from 0."""
    if raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
        return False
    return (
        not raw.FPDFAnnot_HasKey(annotation, b"OC")
        or (index, position) in source.visible_layer_annotations
    )


def _button_address(objects: PdfObjects, button: Dictionary) -> str | None:
    """Return the URL that a button opens on press or release. PDFium reads only links'."""
    triggers = objects.dictionary(button.get("/AA"))
    for action in map(
        objects.dictionary, (button.get("/A"), triggers.get("/U"), triggers.get("/D"))
    ):
        address = objects.resolve(action.get("/URI"))
        if objects.resolve(action.get("/S")) == "/URI" and isinstance(address, bytes):
            return decode_pdf_string(address)
    return None


def _button_addresses(page: pdfium.PdfPage) -> dict[int, str | None]:
    """Return the URL of each of a page's annotations, or None, by its position."""
    objects, entries = page_objects(page.pdf, page.index)
    buttons = map(objects.dictionary, objects.array(entries.get("/Annots")))
    return {position: _button_address(objects, each) for position, each in enumerate(buttons)}


def page_links(source: PdfSource, page: pdfium.PdfPage) -> Iterator[Link]:
    """Yield a page's visible links to URLs and to pages, in the PDF's order."""
    user_to_page, buttons = source.user_to_page(page), None
    for position, annotation in iter_annotations(page):
        if link := raw.FPDFAnnot_GetLink(annotation):
            target = _link_target(source.pdf, link)
            boxes = _link_boxes(link, _annotation_rect(annotation))
        elif raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET and any(
            raw.FPDFAnnot_HasKey(annotation, key) for key in (b"A", b"AA")
        ):
            buttons = _button_addresses(page) if buttons is None else buttons
            target, boxes = buttons.get(position), _annotation_rect(annotation)
        else:
            continue
        if target is not None and is_annotation_visible(source, page.index, position, annotation):
            yield Link(transform_boxes(boxes, user_to_page), target)
