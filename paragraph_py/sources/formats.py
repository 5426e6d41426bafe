"""Tell a PDF from an image by its content, and open either as a `Source`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.sources.file_access import open_file

if TYPE_CHECKING:
    from paragraph_py.sources.images.source import ImageSource
    from paragraph_py.sources.pdf.source import PdfSource

PDF_HEADER_BYTES = 1024  # viewers accept "%PDF" anywhere within these
# JPEG, PNG, TIFF, WebP, GIF and ZIP, which may contain a PDF or mention one in their metadata.
OTHER_SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"II*", b"MM\0", b"RIFF", b"GIF8", b"PK\3\4")


def is_pdf(start: bytes) -> bool:
    """Return whether a file that begins with these bytes is a PDF."""
    return b"%PDF" in start[:PDF_HEADER_BYTES] and not start.startswith(OTHER_SIGNATURES)


def open_source(path: Path, password: str | None = None) -> PdfSource | ImageSource:
    """Open a PDF or an image, whatever its suffix. `password` is tried only if one is needed."""
    with open_file(path) as file:
        start = file.read(PDF_HEADER_BYTES)
    # Each library is imported only when needed: the browser has PDFium but no Pillow.
    if is_pdf(start):
        from paragraph_py.sources.pdf.source import PdfSource

        return PdfSource(path, password)
    from paragraph_py.sources.images.source import ImageSource

    return ImageSource(path)
