"""A page's words and links, for any kind of source."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from paragraph_py.sources.pages import Source
    from paragraph_py.sources.pdf.source import PdfSource


def page_content(source: Source, index: int, *, text: bool) -> dict[str, bytes]:
    """Return the packed words and links of the page at an index, by role.

    An image has neither. Without `text` there are no words, and a PDF that needs a password has no
    links either.
    """
    if source.unit == "px" or (source.locked and not text):
        return {}
    from paragraph_py.indexing.extraction.pdf_content import pdf_content  # only a PDF needs PDFium

    content = pdf_content(cast("PdfSource", source), index, text)
    return {role: data for role, data in content.items() if data}
