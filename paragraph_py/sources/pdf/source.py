"""Open a PDF with PDFium, and render its pages for indexing."""

from __future__ import annotations

import ctypes
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from paragraph_py.errors import SourceError
from paragraph_py.language_tags import MAX_TAG_LENGTH, usable_language_tag
from paragraph_py.sources.file_access import open_file, read_blocks
from paragraph_py.sources.pages import (
    PIXELS_PER_MM,
    POINTS_PER_MM,
    POSTER_MM2,
    WORD_SIGMA_MM,
    Imposition,
    PageImage,
    working_scale,
)
from paragraph_py.sources.pdf import imposition
from paragraph_py.sources.pdf.fonts import missing_fonts
from paragraph_py.sources.pdf.objects import PdfObjects
from paragraph_py.sources.pdf.optional_content import find_visible_annotations
from paragraph_py.sources.pdf.rendering import PageRendering
from paragraph_py.sources.pdf.user_unit import may_have_user_units, user_unit
from paragraph_py.sources.problems import PasswordError, too_many_pages_error

MAX_PDF_PAGES = 50_000  # several times the longest manuals
MIN_SIDE_POINTS, MAX_SIDE_METRES = 1, 100  # of a page; a billboard is 20 metres long
MAX_TITLE, MAX_LABEL = 500, 100  # characters kept; a label's prefix repeats on every page
_DAMAGED = "the PDF is damaged or cut short; export or download it again"
_LOCKED = "the PDF is locked by a certificate or DRM; ask its publisher for a plain copy"

# pypdfium2 logs advice on building PDFium when it meets an XFA form, even one that it can draw.
logging.getLogger("pypdfium2").addHandler(logging.NullHandler())


class _IndexedDocument(pdfium.PdfDocument):  # type: ignore[misc]
    """A PDF whose pages have an `index` attribute, counted from 0."""

    def get_page(self, index: int) -> pdfium.PdfPage:
        page = super().get_page(index)
        page.index = index
        return page


def load_pdf(path: Path, password: str | None) -> tuple[_IndexedDocument, bool]:
    """Open a PDF without its forms. Return it, and whether it needed the password."""
    # Given a path, pypdfium2 would expand a leading "~", and report stale errors.
    name = os.fsencode(path)
    # If only an owner password is set, any other one fails.
    handle = raw.FPDF_LoadDocument(name, None)
    locked = not handle
    if locked and password:
        handle = raw.FPDF_LoadDocument(name, password.encode("utf-8", "surrogateescape"))
    if handle:
        return _IndexedDocument(handle), locked
    error = raw.FPDF_GetLastError()
    if error == raw.FPDF_ERR_PASSWORD:
        raise PasswordError.of(path, tried=bool(password))
    raise SourceError(f"{path}: {_LOCKED if error == raw.FPDF_ERR_SECURITY else _DAMAGED}.")


def _is_truncated(path: Path, pdf: pdfium.PdfDocument) -> bool:
    """Return whether a PDF is an incomplete download. PDFium would show the rest as blank."""
    if raw.FPDF_DocumentHasValidCrossReferenceTable(pdf):
        return False
    last_end = last_object = 0
    with open_file(path) as file:
        for offset, block in read_blocks(file):
            if b"%%EOF" in block:
                last_end = offset + block.rfind(b"%%EOF")
            if b"endobj" in block:
                last_object = offset + block.rfind(b"endobj")
    return last_end < last_object


def _check_supported(path: Path, pdf: pdfium.PdfDocument) -> None:
    if _is_truncated(path, pdf):
        raise SourceError(f"{path}: {_DAMAGED}.")
    if len(pdf) < 1:
        raise SourceError(f"{path}: the PDF has no pages; export it again.")
    if len(pdf) > MAX_PDF_PAGES:
        raise too_many_pages_error(path, MAX_PDF_PAGES)
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:  # its one real page says "Please wait..."
        raise SourceError(f"{path}: an XFA form has no fixed pages; print it to PDF in Acrobat.")


class PdfSource:
    """An open PDF. It is `locked` if it needs a password to open."""

    unit = "pt"

    def __init__(self, path: Path, password: str | None = None) -> None:
        self._path, self._password = path, password
        self._loaded: pdfium.PdfPage | None = None
        self._rendering: PageRendering | None = None  # of the loaded page
        self._user_units: dict[int, float] = {}
        # Called with a page's number, from 1, before it is parsed: parsing can hang or crash.
        self.on_page: Callable[[int], None] = lambda number: None
        self.pdf, self.locked = load_pdf(path, password)
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            _check_supported(path, self.pdf)
            with suppress(pdfium.PdfiumError):
                self.pdf.init_forms()  # without it, filled-in fields are left blank
            on_failure.pop_all()

    @contextmanager
    def _page_errors(self, index: int) -> Iterator[None]:
        try:
            yield
        except pdfium.PdfiumError as error:
            raise SourceError(
                f"{self._path}: page {index + 1} is damaged; export or download the PDF again."
            ) from error

    def __len__(self) -> int:
        return len(self.pdf)

    def close(self) -> None:
        """Release the file."""
        self.pdf.close()

    def copy(self) -> PdfSource:
        """Open the same file again, so that the copy can be modified in memory."""
        return PdfSource(self._path, self._password)

    def title(self) -> str:
        """Return the title in the PDF's properties, or ""."""
        try:
            return str(self.pdf.get_metadata_value("Title")).strip("\0").strip()[:MAX_TITLE]
        except UnicodeDecodeError:
            return ""

    def language(self) -> str:
        """Return the language tag in the PDF's catalogue (its /Lang), or ""."""
        # PDFium leaves the buffer empty if the text does not fit.
        buffer = (ctypes.c_ushort * MAX_TAG_LENGTH)()
        raw.FPDFCatalog_GetLanguage(self.pdf, buffer, ctypes.sizeof(buffer))
        return usable_language_tag(bytes(buffer).decode("utf-16-le", "ignore").strip("\0"))

    def _label(self, index: int) -> str:
        try:
            return str(self.pdf.get_page_label(index))[:MAX_LABEL]
        except UnicodeDecodeError:
            return ""

    @cached_property
    def _labels_and_spreads(self) -> tuple[tuple[str, ...], bool]:
        numbers = tuple(str(index + 1) for index in range(len(self)))
        own = tuple(self._label(index) or number for index, number in enumerate(numbers))
        spreads: tuple[str, ...] = ()
        with suppress(pdfium.PdfiumError):  # a damaged page is reported when it is rendered
            spreads = imposition.spread_labels(self, own)
        return spreads or (() if own == numbers else own), bool(spreads)

    def labels(self) -> tuple[str, ...]:
        """Return each page's printed label, or () if they are just the page numbers."""
        return self._labels_and_spreads[0]

    def imposition(self) -> Imposition:
        """Return the pages' trim boxes, and whether they are two-page spreads."""
        return Imposition(imposition.trim_boxes(self), self._labels_and_spreads[1])

    @cached_property
    def visible_layer_annotations(self) -> frozenset[tuple[int, int]]:
        """The (page, annotation) indices of annotations whose optional content is on.

        Computing this copies the whole file.
        """
        return find_visible_annotations(PdfObjects(self.pdf))

    def load_page(self, index: int) -> pdfium.PdfPage:
        """Return PDFium's page, counted from 0. It stays open until another page is loaded."""
        if self._loaded is None or self._loaded.index != index:
            if self._loaded is not None:
                self._loaded.close()
                self._loaded = self._rendering = None
            self.on_page(index + 1)
            with self._page_errors(index):
                self._loaded = self.pdf[index]
        return self._loaded

    def _user_unit(self, index: int) -> float:
        if index not in self._user_units:
            is_in_points = not may_have_user_units(self._path)
            self._user_units[index] = 1.0 if is_in_points else user_unit(self.pdf, index)
        return self._user_units[index]

    def user_to_page(self, page: pdfium.PdfPage) -> NDArray[np.float64]:
        """Return the (3, 3) transform from a page's PDF user space to page coordinates.

        Those are points from the top left of the page as a viewer shows it, rotated and cropped.
        """
        left, bottom, right, top = page.get_bbox()  # unlike `get_cropbox`, sees inherited boxes
        rows = {
            0: [[1, 0, -left], [0, -1, top]],
            90: [[0, 1, -bottom], [1, 0, -left]],
            180: [[-1, 0, right], [0, 1, -bottom]],
            270: [[0, -1, top], [-1, 0, right]],
        }[page.get_rotation()]
        return np.vstack([np.multiply(rows, self._user_unit(page.index)), (0, 0, 1)])

    def _page_size(self, page: pdfium.PdfPage) -> tuple[float, float]:
        """Return a page's width and height as a viewer shows it, in points."""
        width, height = (side * self._user_unit(page.index) for side in page.get_size())
        longest = MAX_SIDE_METRES * 1000 * POINTS_PER_MM
        if not all(MIN_SIDE_POINTS <= side <= longest for side in (width, height)):
            raise SourceError(
                f"{self._path}: page {page.index + 1} measures {width:.6g} by {height:.6g} points, "
                f"outside {MIN_SIDE_POINTS} point to {MAX_SIDE_METRES} metres a side; "
                "export it at the size of its paper."
            )
        return width, height

    def _render(self, index: int, zoom: float) -> PageRendering:
        page = self.load_page(index)
        size = self._page_size(page)
        # PDFium stretches a page over whole pixels, so fix the longer side's pixel count first.
        pixels = round(max(size) * working_scale(size, PIXELS_PER_MM / POINTS_PER_MM, zoom))
        with self._page_errors(index):
            self._rendering = PageRendering(page, size, pixels)
        return self._rendering

    def rendering(self, index: int) -> PageRendering:
        """Return a page's rendering, reusing the one from `page`. Valid until another is loaded."""
        self.load_page(index)
        return self._rendering or self._render(index, 1)

    def page(self, index: int, zoom: float = 1) -> PageImage:
        """Render a page, counted from 0, at `zoom` times the usual resolution."""
        rendering = self._render(index, zoom)
        grey, size = rendering.grey, rendering.size
        with self._page_errors(index):
            if grey.min() == grey.max():
                for scan in rendering.large_images():  # rendering hides the failure to decode one
                    scan.get_bitmap().close()
            fonts = missing_fonts(rendering.page, rendering.runs)
        scale = max(grey.shape) / max(size)
        sigma = WORD_SIGMA_MM * POINTS_PER_MM * scale
        poster = size[0] * size[1] > POSTER_MM2 * POINTS_PER_MM**2
        return PageImage(grey, size, scale, sigma, poster=poster, missing_fonts=fonts)
