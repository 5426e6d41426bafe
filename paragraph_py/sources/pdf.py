"""PDFs, through PDFium."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from paragraph_py.errors import SourceError
from paragraph_py.sources.pages import (
    PIXELS_PER_MM,
    POINTS_PER_MM,
    WORD_SIGMA_MM,
    PageImage,
    working_scale,
)


class PdfSource:
    """An open PDF."""

    unit = "pt"

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explained():
            self._pdf = pdfium.PdfDocument(path)
            self._pdf.init_forms()  # without it, filled-in fields are left blank

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                fault = "the PDF needs a password; save a copy without one"
            else:
                fault = "the PDF is damaged or has no pages; export or download it again"
            raise SourceError(f"{self._path}: {fault}.") from error

    def __len__(self) -> int:
        return len(self._pdf)

    def close(self) -> None:
        """Release the file."""
        self._pdf.close()

    def title(self) -> str:
        """The title in the PDF's properties, if any."""
        try:
            return str(self._pdf.get_metadata_value("Title")).strip()
        except UnicodeDecodeError:
            return ""

    def labels(self) -> tuple[str, ...]:
        """Each page's printed label, or none where they are just the numbers."""
        numbers = tuple(str(index + 1) for index in range(len(self)))
        try:
            labels = tuple(self._pdf.get_page_label(i) or n for i, n in enumerate(numbers))
        except UnicodeDecodeError:
            return ()
        return () if labels == numbers else labels

    def page(self, index: int, zoom: int = 1) -> PageImage:
        """Draw a page, counted from 0, as a viewer shows it, `zoom` times as finely as usual."""
        with self._explained():
            page = self._pdf[index]
            size = width, height = page.get_size()
            # PDFium stretches a page over whole pixels, so settle the longer side's pixels first.
            longest = max(size)
            scale = (
                round(longest * working_scale(size, zoom * PIXELS_PER_MM / POINTS_PER_MM)) / longest
            )
            bitmap = page.render(scale=scale * (1 - 1e-9), grayscale=True)
            grey = np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)
            page.close()
        return PageImage(grey, (width, height), scale, WORD_SIGMA_MM * POINTS_PER_MM * scale)
