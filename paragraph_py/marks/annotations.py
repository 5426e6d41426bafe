"""Write marks as standard PDF annotations, each with an appearance stream that draws it."""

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
from paragraph_py.marks.mark import Mark
from paragraph_py.marks.shapes import (
    Polyline,
    format_number,
    mark_polylines,
    note_icon,
    text_corners,
)

Annotation = Any  # PDFium's handle
# Returns (N, 2) vectors towards the side to underline, for a mark's N rectangles.
UnderlineDirections = Callable[[Mark], Points]
SUBTYPES = {
    "ink": raw.FPDF_ANNOT_INK,
    "highlight": raw.FPDF_ANNOT_HIGHLIGHT,
    "underline": raw.FPDF_ANNOT_UNDERLINE,
    "note": raw.FPDF_ANNOT_TEXT,
}
_NORMAL = raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL
_EMPTY_BYTES = 2  # the length of an empty string from PDFium: just its terminator
_ROUND_CAPS = "1 J 1 j"
_DARK_STROKE = "0.27 G"


def _to_utf16(text: str) -> Any:
    data = (text + "\0").encode("utf-16-le", "replace")
    return (raw.FPDF_WCHAR * (len(data) // 2)).from_buffer_copy(data)


@contextmanager
def _closing(annotation: Annotation) -> Iterator[Annotation]:
    try:
        yield annotation
    finally:
        raw.FPDFPage_CloseAnnot(annotation)


def _get_string(annotation: Annotation, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def _annotation_id(annotation: Annotation) -> str:
    return _get_string(annotation, b"NM")


def _path_operators(points: Points) -> str:
    first, *rest = (f"{format_number(x)} {format_number(y)}" for x, y in points.tolist())
    return "\n".join([f"{first} m", *(f"{point} l" for point in rest)])


def _stroke_operators(lines: Iterable[Polyline]) -> str:
    return "\n".join(
        f"{format_number(line.width)} w {_path_operators(line.points)} S" for line in lines
    )


def _colour_operands(mark: Mark) -> str:
    return " ".join(format_number(level / 255) for level in mark.rgb)


def _set_rect_and_appearance(
    annotation: Annotation, points: Points, margin: float, appearance: str = ""
) -> None:
    """Set the rectangle, and then the appearance stream, which PDFium clips to it."""
    (left, bottom), (right, top) = points.min(axis=0) - margin, points.max(axis=0) + margin
    raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(left, top, right, bottom))
    if appearance:
        raw.FPDFAnnot_SetAP(annotation, _NORMAL, _to_utf16(appearance))


class _ShapeWriter:
    """Sets annotations' geometry in one page's user space. It has a method for each kind."""

    def __init__(self, user_to_page: Matrix, underline_directions: UnderlineDirections) -> None:
        self._page_to_user = np.linalg.inv(user_to_page)
        self._underline_directions = underline_directions
        self._scale = math.sqrt(abs(np.linalg.det(self._page_to_user)))

    def _lines(self, mark: Mark) -> tuple[list[Polyline], str]:
        lines = [
            Polyline(project(self._page_to_user, line.points), line.width * self._scale)
            for line in mark_polylines(mark, self._underline_directions(mark))
        ]
        return lines, f"{_colour_operands(mark)} RG {_ROUND_CAPS}\n{_stroke_operators(lines)}"

    def _quads(self, annotation: Annotation, mark: Mark) -> Points:
        # Viewers take the text's direction from the order of the corners.
        on_page = text_corners(mark.rects, self._underline_directions(mark))
        corners = project(self._page_to_user, on_page.reshape(-1, 2))
        for quad in corners.reshape(-1, 8).tolist():
            raw.FPDFAnnot_AppendAttachmentPoints(annotation, raw.FS_QUADPOINTSF(*quad))
        return corners

    def ink(self, annotation: Annotation, mark: Mark) -> None:
        [line], appearance = self._lines(mark)
        points = (raw.FS_POINTF * len(line.points)).from_buffer_copy(
            line.points.astype(np.float32).tobytes()
        )
        raw.FPDFAnnot_AddInkStroke(annotation, points, ctypes.c_size_t(len(points)))
        raw.FPDFAnnot_SetBorder(annotation, 0, 0, line.width)
        _set_rect_and_appearance(annotation, line.points, line.width, appearance)

    def highlight(self, annotation: Annotation, mark: Mark) -> None:
        # `_generate_highlight_appearances` adds the appearance stream later.
        _set_rect_and_appearance(annotation, self._quads(annotation, mark), 0)

    def underline(self, annotation: Annotation, mark: Mark) -> None:
        lines, appearance = self._lines(mark)
        margin = max(line.width for line in lines)
        _set_rect_and_appearance(annotation, self._quads(annotation, mark), margin, appearance)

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
        appearance = (
            f"{_colour_operands(mark)} rg {_DARK_STROKE} {_ROUND_CAPS}\n"
            f"{format_number(width)} w {_path_operators(bubble)} b\n"
            f"{_stroke_operators(Polyline(row, width) for row in rows)}"
        )
        # Drawn at the origin and then moved: MuPDF loses any other note on a rotated page.
        _set_rect_and_appearance(annotation, bubble, width, appearance)
        _set_rect_and_appearance(
            annotation, bubble + project(self._page_to_user, corner) - (0, side), width
        )


def _set_properties(annotation: Annotation, mark: Mark) -> None:
    upright = raw.FPDF_ANNOT_FLAG_NOROTATE if mark.kind == "note" else 0
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT | upright)
    raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *mark.rgb, 255)
    date = (mark.created or datetime.now(UTC)).astimezone(UTC).strftime("D:%Y%m%d%H%M%SZ")
    values = {b"NM": mark.id, b"Contents": mark.text, b"CreationDate": date, b"M": date}
    for key, value in values.items():
        if value:
            raw.FPDFAnnot_SetStringValue(annotation, key, _to_utf16(value.replace("\0", "\ufffd")))


def _generate_highlight_appearances(page: pdfium.PdfPage, others: Sequence[Annotation]) -> None:
    """Make PDFium generate the new highlights' appearance streams, by rendering the page.

    Only PDFium's own streams can blend by multiplying, as a highlighter does. Rendering also makes
    each annotation an indirect object, which editors need. It would restyle those of the page's
    `others` that have no stream, so they are hidden meanwhile.
    """
    without_appearance = [
        (other, raw.FPDFAnnot_GetFlags(other))
        for other in others
        if raw.FPDFAnnot_GetSubtype(other) != raw.FPDF_ANNOT_LINK
        and raw.FPDFAnnot_GetAP(other, _NORMAL, None, 0) <= _EMPTY_BYTES
    ]
    for other, flags in without_appearance:
        raw.FPDFAnnot_SetFlags(other, flags | raw.FPDF_ANNOT_FLAG_HIDDEN)
    bitmap = pdfium.PdfBitmap.new_native(1, 1, raw.FPDFBitmap_Gray)
    # The page is rendered outside the bitmap, so that none of its images is decoded.
    raw.FPDF_RenderPageBitmap(bitmap, page, 2, 2, 1, 1, 0, raw.FPDF_ANNOT)
    bitmap.close()
    for other, flags in without_appearance:
        raw.FPDFAnnot_SetFlags(other, flags)


def add_annotations(
    page: pdfium.PdfPage,
    user_to_page: Matrix,
    marks: Iterable[Mark],
    underline_directions: UnderlineDirections,
) -> None:
    """Add to a page each mark that it does not already have.

    Args:
        page: of a document that was opened without its forms, which would restyle it.
        user_to_page: (3, 3) from its user space to the marks' coordinates.
        marks: those of this page.
        underline_directions: returns the side to underline, for each of a mark's rectangles.
    """
    writer = _ShapeWriter(user_to_page, underline_directions)
    with ExitStack() as handles:
        others = [
            handles.enter_context(_closing(other))
            for index in range(raw.FPDFPage_GetAnnotCount(page))
            if (other := raw.FPDFPage_GetAnnot(page, index))
        ]
        present = set(map(_annotation_id, others))
        for mark in marks:
            if mark.id in present:
                continue
            with _closing(raw.FPDFPage_CreateAnnot(page, SUBTYPES[mark.kind])) as annotation:
                # First, since PDFium ignores a colour once there is a stream.
                _set_properties(annotation, mark)
                getattr(writer, mark.kind)(annotation, mark)
        _generate_highlight_appearances(page, others)


def _last_annotations(pdf: pdfium.PdfDocument) -> Iterator[tuple[int, Annotation]]:
    """Yield each page's number and last annotation, which is a mark if any was added there."""
    for number in range(1, len(pdf) + 1):
        # A page that cannot be loaded shows nothing.
        with suppress(pdfium.PdfiumError), closing(pdf[number - 1]) as page:
            if last := raw.FPDFPage_GetAnnot(page, raw.FPDFPage_GetAnnotCount(page) - 1):
                with _closing(last):
                    yield number, last


def has_exported_marks(pdf: pdfium.PdfDocument) -> bool:
    """Return whether a PDF has annotations like ours: named, never edited, and with no author."""

    def is_exported(annotation: Annotation) -> bool:
        name, created, edited = (
            _get_string(annotation, key) for key in (b"NM", b"CreationDate", b"M")
        )
        is_signed = raw.FPDFAnnot_HasKey(annotation, b"T")
        is_kind = raw.FPDFAnnot_GetSubtype(annotation) in SUBTYPES.values()
        return bool(
            is_kind and name and created.endswith("Z") and created == edited and not is_signed
        )

    return any(is_exported(last) for _, last in _last_annotations(pdf))


def find_page_with_stray_mark(pdf: pdfium.PdfDocument, marks: Iterable[Mark]) -> int | None:
    """Return the number of a page that shows another page's mark, or None.

    That happens in PDFs in which several pages share one list of annotations.
    """
    own_pages = {(mark.id, mark.page) for mark in marks}
    ids = {name for name, _ in own_pages}
    names = ((_annotation_id(last), number) for number, last in _last_annotations(pdf))
    return next((n for name, n in names if name in ids and (name, n) not in own_pages), None)
