"""Marks as the standard annotations of a PDF's page, each with the stream that draws it."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from paragraph_py.geometry import Matrix, Points, project
from paragraph_py.marks.mark import Line, Mark, decimal, lines_of, note_icon, text_corners

Annotation = Any  # PDFium's handle
Undersides = Callable[[Mark], Points]  # towards the side of each rectangle that its text stands on
SUBTYPES = {
    "ink": raw.FPDF_ANNOT_INK,
    "highlight": raw.FPDF_ANNOT_HIGHLIGHT,
    "underline": raw.FPDF_ANNOT_UNDERLINE,
    "note": raw.FPDF_ANNOT_TEXT,
}
_NORMAL = raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL
_EMPTY_BYTES = 2  # of a string from PDFium: only its end
_ROUND_NIB = "1 J 1 j"
_DARK_STROKE = "0.27 G"


def _wide(text: str) -> Any:
    data = (text + "\0").encode("utf-16-le", "replace")
    return (raw.FPDF_WCHAR * (len(data) // 2)).from_buffer_copy(data)


@contextmanager
def _closing(annotation: Annotation) -> Iterator[Annotation]:
    try:
        yield annotation
    finally:
        raw.FPDFPage_CloseAnnot(annotation)


def _string(annotation: Annotation, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def _name(annotation: Annotation) -> str:
    return _string(annotation, b"NM")


def _path(points: Points) -> str:
    first, *rest = (f"{decimal(x)} {decimal(y)}" for x, y in points.tolist())
    return "\n".join([f"{first} m", *(f"{point} l" for point in rest)])


def _stroked(lines: Iterable[Line]) -> str:
    return "\n".join(f"{decimal(line.width)} w {_path(line.points)} S" for line in lines)


def _colour(mark: Mark) -> str:
    return " ".join(decimal(level / 255) for level in mark.rgb)


def _place(annotation: Annotation, points: Points, margin: float, drawing: str = "") -> None:
    """Set the rectangle, and then the stream, which PDFium clips to it."""
    (left, bottom), (right, top) = points.min(axis=0) - margin, points.max(axis=0) + margin
    raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(left, top, right, bottom))
    if drawing:
        raw.FPDFAnnot_SetAP(annotation, _NORMAL, _wide(drawing))


class _Writer:
    """Gives annotations their shapes, in the user space of one page."""

    def __init__(self, to_page: Matrix, undersides: Undersides) -> None:
        self._to_user, self._undersides = np.linalg.inv(to_page), undersides
        self._scale = math.sqrt(abs(np.linalg.det(self._to_user)))

    def _lines(self, mark: Mark) -> tuple[list[Line], str]:
        lines = [
            Line(project(self._to_user, line.points), line.width * self._scale)
            for line in lines_of(mark, self._undersides(mark))
        ]
        return lines, f"{_colour(mark)} RG {_ROUND_NIB}\n{_stroked(lines)}"

    def _quads(self, annotation: Annotation, mark: Mark) -> Points:
        # Viewers take the text's direction from the order of the corners.
        on_page = text_corners(mark.rects, self._undersides(mark))
        corners = project(self._to_user, on_page.reshape(-1, 2))
        for quad in corners.reshape(-1, 8).tolist():
            raw.FPDFAnnot_AppendAttachmentPoints(annotation, raw.FS_QUADPOINTSF(*quad))
        return corners

    def ink(self, annotation: Annotation, mark: Mark) -> None:
        [line], drawing = self._lines(mark)
        points = (raw.FS_POINTF * len(line.points)).from_buffer_copy(
            line.points.astype(np.float32).tobytes()
        )
        raw.FPDFAnnot_AddInkStroke(annotation, points, ctypes.c_size_t(len(points)))
        raw.FPDFAnnot_SetBorder(annotation, 0, 0, line.width)
        _place(annotation, line.points, line.width, drawing)

    def highlight(self, annotation: Annotation, mark: Mark) -> None:
        _place(annotation, self._quads(annotation, mark), 0)  # `_draw_highlights` gives the stream

    def underline(self, annotation: Annotation, mark: Mark) -> None:
        lines, drawing = self._lines(mark)
        margin = max(line.width for line in lines)
        _place(annotation, self._quads(annotation, mark), margin, drawing)

    def note(self, annotation: Annotation, mark: Mark) -> None:
        # Viewers keep a note upright by turning it about its top left corner. So only that corner
        # follows the page's rotation.
        outline, writing = note_icon(mark)
        corner = outline.min(axis=0, keepdims=True) - writing[0].width
        width = writing[0].width * self._scale
        side = np.ptp(outline[:, 1]) * self._scale + 2 * width
        bubble, *rows = (
            (points - corner) * (self._scale, -self._scale) + (0, side)
            for points in (outline, *(line.points for line in writing))
        )
        drawing = (
            f"{_colour(mark)} rg {_DARK_STROKE} {_ROUND_NIB}\n"
            f"{decimal(width)} w {_path(bubble)} b\n{_stroked(Line(row, width) for row in rows)}"
        )
        # Drawn at the origin and then moved: MuPDF loses any other note on a rotated page.
        _place(annotation, bubble, width, drawing)
        _place(annotation, bubble + project(self._to_user, corner) - (0, side), width)


def _describe(annotation: Annotation, mark: Mark) -> None:
    upright = raw.FPDF_ANNOT_FLAG_NOROTATE if mark.kind == "note" else 0
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT | upright)
    raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *mark.rgb, 255)
    date = (mark.created or datetime.now(UTC)).astimezone(UTC).strftime("D:%Y%m%d%H%M%SZ")
    values = {b"NM": mark.id, b"Contents": mark.text, b"CreationDate": date, b"M": date}
    for key, value in values.items():
        if value:
            raw.FPDFAnnot_SetStringValue(annotation, key, _wide(value.replace("\0", "\ufffd")))


def _draw_highlights(page: pdfium.PdfPage, others: Sequence[Annotation]) -> None:
    """Have PDFium give the new highlights their streams, which it does when it draws the page.

    Only its own streams can multiply with the print, as a highlighter does. Drawing also makes
    each annotation an object of its own, as editors need. It would restyle the page's `others`
    that have no stream, unless they are hidden.
    """
    bare = [
        (other, raw.FPDFAnnot_GetFlags(other))
        for other in others
        if raw.FPDFAnnot_GetSubtype(other) != raw.FPDF_ANNOT_LINK
        and raw.FPDFAnnot_GetAP(other, _NORMAL, None, 0) <= _EMPTY_BYTES
    ]
    for other, flags in bare:
        raw.FPDFAnnot_SetFlags(other, flags | raw.FPDF_ANNOT_FLAG_HIDDEN)
    speck = pdfium.PdfBitmap.new_native(1, 1, raw.FPDFBitmap_Gray)
    # The page is put beside the bitmap, so that none of its pictures is decoded.
    raw.FPDF_RenderPageBitmap(speck, page, 2, 2, 1, 1, 0, raw.FPDF_ANNOT)
    speck.close()
    for other, flags in bare:
        raw.FPDFAnnot_SetFlags(other, flags)


def annotate(
    page: pdfium.PdfPage, to_page: Matrix, marks: Iterable[Mark], undersides: Undersides
) -> None:
    """Add the marks that the page does not have yet.

    Args:
        page: of a document that was opened without its forms, which would restyle it.
        to_page: (3, 3) from its user space to the marks' coordinates.
        marks: those of this page.
        undersides: of a mark's rectangles.
    """
    writer = _Writer(to_page, undersides)
    with ExitStack() as handles:
        others = [
            handles.enter_context(_closing(other))
            for index in range(raw.FPDFPage_GetAnnotCount(page))
            if (other := raw.FPDFPage_GetAnnot(page, index))
        ]
        present = set(map(_name, others))
        for mark in marks:
            if mark.id in present:
                continue
            with _closing(raw.FPDFPage_CreateAnnot(page, SUBTYPES[mark.kind])) as annotation:
                _describe(annotation, mark)  # first: PDFium takes no colour once there is a stream
                getattr(writer, mark.kind)(annotation, mark)
        _draw_highlights(page, others)


def _last_annotations(pdf: pdfium.PdfDocument) -> Iterator[tuple[int, Annotation]]:
    """Each page's number and its last annotation, which is a mark if it has been given any."""
    for number in range(1, len(pdf) + 1):
        # A page that cannot be loaded shows nothing.
        with suppress(pdfium.PdfiumError), closing(pdf[number - 1]) as page:
            if last := raw.FPDFPage_GetAnnot(page, raw.FPDFPage_GetAnnotCount(page) - 1):
                with _closing(last):
                    yield number, last


def has_exported_marks(pdf: pdfium.PdfDocument) -> bool:
    """Whether a PDF has marks as `annotate` writes them: named, never edited, and by no author."""

    def is_ours(annotation: Annotation) -> bool:
        name, made, edited = (_string(annotation, key) for key in (b"NM", b"CreationDate", b"M"))
        is_signed = raw.FPDFAnnot_HasKey(annotation, b"T")
        is_kind = raw.FPDFAnnot_GetSubtype(annotation) in SUBTYPES.values()
        return bool(is_kind and name and made.endswith("Z") and made == edited and not is_signed)

    return any(is_ours(last) for _, last in _last_annotations(pdf))


def stray_page(pdf: pdfium.PdfDocument, marks: Iterable[Mark]) -> int | None:
    """A page that has got another's mark: some PDFs give several pages one list of annotations."""
    homes = {(mark.id, mark.page) for mark in marks}
    ids = {name for name, _ in homes}
    names = ((_name(last), number) for number, last in _last_annotations(pdf))
    return next((n for name, n in names if name in ids and (name, n) not in homes), None)
