"""PDFs, through PDFium."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from paragraph_py.errors import SourceError
from paragraph_py.sources.pages import (
    PIXELS_PER_MM,
    POINTS_PER_MM,
    WORD_SIGMA_MM,
    PageImage,
    working_scale,
)
from paragraph_py.sources.problems import PasswordError
from paragraph_py.sources.user_unit import may_have_user_units, user_unit


class _Document(pdfium.PdfDocument):  # type: ignore[misc]
    """A PDF whose pages know their places in it."""

    def get_page(self, index: int) -> pdfium.PdfPage:
        page = super().get_page(index)
        page.index = index
        return page


class PdfSource:
    """An open PDF."""

    unit = "pt"

    def __init__(self, path: Path, password: str | None = None) -> None:
        self._path, self._password = path, password
        self._loaded: pdfium.PdfPage | None = None
        self._user_units: dict[int, float] = {}
        with self._explained():
            self.pdf = _Document(path, password)
            self.pdf.init_forms()  # without it, filled-in fields are left blank

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise PasswordError.of(self._path, tried=bool(self._password)) from error
            fault = "the PDF is damaged or has no pages; export or download it again"
            raise SourceError(f"{self._path}: {fault}.") from error

    def __len__(self) -> int:
        return len(self.pdf)

    def close(self) -> None:
        """Release the file."""
        self.pdf.close()

    def title(self) -> str:
        """The title in the PDF's properties, if any."""
        try:
            return str(self.pdf.get_metadata_value("Title")).strip()
        except UnicodeDecodeError:
            return ""

    def labels(self) -> tuple[str, ...]:
        """Each page's printed label, or none where they are just the numbers."""
        numbers = tuple(str(index + 1) for index in range(len(self)))
        try:
            labels = tuple(self.pdf.get_page_label(i) or n for i, n in enumerate(numbers))
        except UnicodeDecodeError:
            return ()
        return () if labels == numbers else labels

    def loaded(self, index: int) -> pdfium.PdfPage:
        """PDFium's page, counted from 0, parsed once. It stays open until another is asked for."""
        if self._loaded is None or self._loaded.index != index:
            if self._loaded is not None:
                self._loaded.close()
                self._loaded = None
            with self._explained():
                self._loaded = self.pdf[index]
        return self._loaded

    def _user_unit(self, index: int) -> float:
        if index not in self._user_units:
            plain = not may_have_user_units(self._path)
            self._user_units[index] = 1.0 if plain else user_unit(self.pdf, index)
        return self._user_units[index]

    def to_page(self, page: pdfium.PdfPage) -> NDArray[np.float64]:
        """(3, 3): from the user space of a page of `pdf` to points from its top left as shown."""
        left, bottom, right, top = page.get_bbox()  # unlike `get_cropbox`, sees inherited boxes
        rows = {
            0: [[1, 0, -left], [0, -1, top]],
            90: [[0, 1, -bottom], [1, 0, -left]],
            180: [[-1, 0, right], [0, 1, -bottom]],
            270: [[0, -1, top], [-1, 0, right]],
        }[page.get_rotation()]
        return np.vstack([np.multiply(rows, self._user_unit(page.index)), (0, 0, 1)])

    def page(self, index: int, zoom: int = 1) -> PageImage:
        """Draw a page, counted from 0, as a viewer shows it, `zoom` times as finely as usual."""
        with self._explained():
            page, unit = self.loaded(index), self._user_unit(index)
            size = width, height = page.get_width() * unit, page.get_height() * unit
            # PDFium stretches a page over whole pixels, so settle the longer side's pixels first.
            longest = max(size)
            scale = (
                round(longest * working_scale(size, zoom * PIXELS_PER_MM / POINTS_PER_MM)) / longest
            )
            bitmap = page.render(scale=scale * unit * (1 - 1e-9), grayscale=True)
            grey = np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)
        return PageImage(grey, (width, height), scale, WORD_SIGMA_MM * POINTS_PER_MM * scale)
