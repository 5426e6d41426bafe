"""What is typed into a form's fields, or onto a page: the text that annotations draw.

PDFium reads only a page's own text. So the annotations are flattened into a second copy of the
document, where their words are read, and judged as all others are.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
from pypdfium2 import raw

from paragraph_py.sources.pdf.links import each_annotation, is_shown
from paragraph_py.sources.pdf.rendering import PageRendering
from paragraph_py.sources.pdf.source import PdfSource
from paragraph_py.sources.pdf.visible_text import VisibleText, read_visible_text

_WITH_TEXT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)  # whose glyph is no word


def _flatten(source: PdfSource, page: pdfium.PdfPage) -> None:
    """Append the annotations that show to the content of the copy's page."""
    page.render(scale=1 / max(page.get_size())).close()  # which gives each one an appearance
    form = page.formenv and page.formenv.raw
    for place, annotation in each_annotation(page):
        is_tick = bool(form) and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TICKED
        if is_tick or not is_shown(source, page.index, place, annotation):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    # Flattening heeds no box that the page inherits.
    box = page.get_bbox()
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)


@contextmanager
def read_form_text(source: PdfSource, drawing: PageRendering) -> Iterator[VisibleText | None]:
    """The text of a drawn page's annotations, if it has any."""
    index, to_page = drawing.page.index, source.user_to_page(drawing.page)
    kinds = (raw.FPDFAnnot_GetSubtype(each) for _, each in each_annotation(drawing.page))
    if not any(kind in _WITH_TEXT for kind in kinds):
        yield None
        return
    with closing(source.copy()) as copy:
        # PDFium parses a page only when it is loaded.
        with closing(copy.pdf[index]) as page:
            _flatten(source, page)
        flat = PageRendering(copy.load_page(index), drawing.size, max(drawing.grey.shape))
        own = flat.runs.handles[: len(drawing.runs.handles)]
        if len(own) == len(flat.runs.handles):
            yield None
            return
        with read_visible_text(flat, to_page, unread=own) as shown:
            yield shown
