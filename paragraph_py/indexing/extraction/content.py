"""What a page of any source carries besides its points."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from paragraph_py.sources.pages import Source
    from paragraph_py.sources.pdf.source import PdfSource


def page_content(source: Source, index: int, *, text: bool) -> dict[str, bytes]:
    """The packed words and links of a page, counted from 0, by role.

    An image has neither. Without `text`, nor has a PDF that needs a password.
    """
    if source.unit == "px" or (source.locked and not text):
        return {}
    from paragraph_py.indexing.extraction.pdf_content import pdf_content  # which loads PDFium

    content = pdf_content(cast("PdfSource", source), index, text)
    return {role: data for role, data in content.items() if data}
