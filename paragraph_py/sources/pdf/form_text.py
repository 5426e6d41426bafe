"""Read the text that annotations draw: a form's filled-in fields, and text typed onto a page.

PDFium reads only a page's own text. So the annotations are flattened into a second copy of the
document, where their words are read and checked for visibility like any others.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
from pypdfium2 import raw

from paragraph_py.sources.pdf.links import is_annotation_visible, iter_annotations
from paragraph_py.sources.pdf.rendering import PageRendering
from paragraph_py.sources.pdf.source import PdfSource
from paragraph_py.sources.pdf.visible_text import VisibleText, read_visible_text

_TEXT_ANNOTATIONS = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
# Their glyphs are not words.
_TICK_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


def _flatten_annotations(source: PdfSource, page: pdfium.PdfPage) -> None:
    """Merge the visible annotations into the content of the copy's page."""
    # Rendering gives each annotation an appearance.
    page.render(scale=1 / max(page.get_size())).close()
    form = page.formenv and page.formenv.raw
    for position, annotation in iter_annotations(page):
        is_tick = bool(form) and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TICK_FIELDS
        if is_tick or not is_annotation_visible(source, page.index, position, annotation):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    # Flattening ignores any box that the page inherits.
    box = page.get_bbox()
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)


@contextmanager
def read_form_text(source: PdfSource, rendering: PageRendering) -> Iterator[VisibleText | None]:
    """Yield the visible text of a rendered page's annotations, or None if there is none."""
    index, user_to_page = rendering.page.index, source.user_to_page(rendering.page)
    kinds = (raw.FPDFAnnot_GetSubtype(each) for _, each in iter_annotations(rendering.page))
    if not any(kind in _TEXT_ANNOTATIONS for kind in kinds):
        yield None
        return
    with closing(source.copy()) as copy:
        # PDFium parses a page only when it is loaded.
        with closing(copy.pdf[index]) as page:
            _flatten_annotations(source, page)
        flattened = PageRendering(copy.load_page(index), rendering.size, max(rendering.grey.shape))
        page_runs = flattened.runs.handles[: len(rendering.runs.handles)]
        if len(page_runs) == len(flattened.runs.handles):
            yield None
            return
        with read_visible_text(flattened, user_to_page, ignored_runs=page_runs) as visible:
            yield visible
