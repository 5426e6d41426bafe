"""PDFs, through PDFium."""

from __future__ import annotations

import ctypes
import logging
import os
from collections.abc import Iterator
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
from paragraph_py.sources.pdf.objects import Objects
from paragraph_py.sources.pdf.optional_content import shown_in_layers
from paragraph_py.sources.pdf.rendering import PageRendering
from paragraph_py.sources.pdf.user_unit import may_have_user_units, user_unit
from paragraph_py.sources.problems import PasswordError, too_many_pages_error

MAX_PDF_PAGES = 50_000  # several times the longest manuals
MIN_SIDE_POINTS, MAX_SIDE_METRES = 1, 100  # of a page; a hoarding is 20 metres long
MAX_TITLE, MAX_LABEL = 500, 100  # characters kept; a label's prefix repeats on every page
_DAMAGED = "the PDF is damaged or cut short; export or download it again"
_LOCKED = "the PDF is locked by a certificate or DRM; ask its publisher for a plain copy"

# pypdfium2 logs advice on building PDFium when it meets an XFA form, even one that it can draw.
logging.getLogger("pypdfium2").addHandler(logging.NullHandler())


class _Document(pdfium.PdfDocument):  # type: ignore[misc]
    """A PDF whose pages know their places in it."""

    def get_page(self, index: int) -> pdfium.PdfPage:
        page = super().get_page(index)
        page.index = index
        return page


def _load(path: Path, password: str | None) -> tuple[_Document, bool]:
    """Open a PDF, and say whether that took the password."""
    # Given a path, pypdfium2 would take a leading "~" for a home, and report stale errors.
    name = os.fsencode(path)
    handle = raw.FPDF_LoadDocument(name, None)  # with an owner's password only, any other fails
    locked = not handle
    if locked and password:
        handle = raw.FPDF_LoadDocument(name, password.encode("utf-8", "surrogateescape"))
    if handle:
        return _Document(handle), locked
    error = raw.FPDF_GetLastError()
    if error == raw.FPDF_ERR_PASSWORD:
        raise PasswordError.of(path, tried=bool(password))
    raise SourceError(f"{path}: {_LOCKED if error == raw.FPDF_ERR_SECURITY else _DAMAGED}.")


def _is_cut_short(path: Path, pdf: pdfium.PdfDocument) -> bool:
    """PDFium opens what there is of half a download, and draws the rest as blank pages."""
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


def _check(path: Path, pdf: pdfium.PdfDocument) -> None:
    if _is_cut_short(path, pdf):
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
        self._drawing: PageRendering | None = None  # of that page
        self._user_units: dict[int, float] = {}
        self.pdf, self.locked = _load(path, password)
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            _check(path, self.pdf)
            with suppress(pdfium.PdfiumError):
                self.pdf.init_forms()  # without it, filled-in fields are left blank
            on_failure.pop_all()

    @contextmanager
    def _explained(self, index: int) -> Iterator[None]:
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
        """The same file, opened again, so that it may be changed."""
        return PdfSource(self._path, self._password)

    def title(self) -> str:
        """The title in the PDF's properties, if any."""
        try:
            return str(self.pdf.get_metadata_value("Title")).strip("\0").strip()[:MAX_TITLE]
        except UnicodeDecodeError:
            return ""

    def language(self) -> str:
        """The language in the PDF's catalogue, its /Lang, if that names one."""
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
    def _labels(self) -> tuple[tuple[str, ...], bool]:
        numbers = tuple(str(index + 1) for index in range(len(self)))
        own = tuple(self._label(index) or number for index, number in enumerate(numbers))
        spreads: tuple[str, ...] = ()
        with suppress(pdfium.PdfiumError):  # a damaged page is named when it is drawn
            spreads = imposition.spread_labels(self, own)
        return spreads or (() if own == numbers else own), bool(spreads)

    def labels(self) -> tuple[str, ...]:
        """Each page's printed label, or none where they are just the numbers."""
        return self._labels[0]

    def imposition(self) -> Imposition:
        """How its pages stand to the printed ones."""
        return Imposition(imposition.trims(self), self._labels[1])

    @cached_property
    def shown_in_layers(self) -> frozenset[tuple[int, int]]:
        """The annotations whose layer is on, by page and place. It takes a copy of the file."""
        return shown_in_layers(Objects(self.pdf))

    def load_page(self, index: int) -> pdfium.PdfPage:
        """PDFium's page, counted from 0, parsed once. It stays open until another is asked for."""
        if self._loaded is None or self._loaded.index != index:
            if self._loaded is not None:
                self._loaded.close()
                self._loaded = self._drawing = None
            with self._explained(index):
                self._loaded = self.pdf[index]
        return self._loaded

    def _user_unit(self, index: int) -> float:
        if index not in self._user_units:
            plain = not may_have_user_units(self._path)
            self._user_units[index] = 1.0 if plain else user_unit(self.pdf, index)
        return self._user_units[index]

    def user_to_page(self, page: pdfium.PdfPage) -> NDArray[np.float64]:
        """(3, 3): from the user space of a page of `pdf` to points from its top left as shown."""
        left, bottom, right, top = page.get_bbox()  # unlike `get_cropbox`, sees inherited boxes
        rows = {
            0: [[1, 0, -left], [0, -1, top]],
            90: [[0, 1, -bottom], [1, 0, -left]],
            180: [[-1, 0, right], [0, 1, -bottom]],
            270: [[0, -1, top], [-1, 0, right]],
        }[page.get_rotation()]
        return np.vstack([np.multiply(rows, self._user_unit(page.index)), (0, 0, 1)])

    def _size(self, page: pdfium.PdfPage) -> tuple[float, float]:
        """Width and height as shown, in points."""
        width, height = (side * self._user_unit(page.index) for side in page.get_size())
        longest = MAX_SIDE_METRES * 1000 * POINTS_PER_MM
        if not all(MIN_SIDE_POINTS <= side <= longest for side in (width, height)):
            raise SourceError(
                f"{self._path}: page {page.index + 1} measures {width:.6g} by {height:.6g} points, "
                f"outside {MIN_SIDE_POINTS} point to {MAX_SIDE_METRES} metres a side; "
                "export it at the size of its paper."
            )
        return width, height

    def _draw(self, index: int, zoom: float) -> PageRendering:
        page = self.load_page(index)
        size = self._size(page)
        # PDFium stretches a page over whole pixels, so settle the longer side's pixels first.
        pixels = round(max(size) * working_scale(size, PIXELS_PER_MM / POINTS_PER_MM, zoom))
        with self._explained(index):
            self._drawing = PageRendering(page, size, pixels)
        return self._drawing

    def rendering(self, index: int) -> PageRendering:
        """A page as `page` has just drawn it, or else drawn now. Good until another is loaded."""
        self.load_page(index)
        return self._drawing or self._draw(index, 1)

    def page(self, index: int, zoom: float = 1) -> PageImage:
        """Draw a page, counted from 0, as a viewer shows it, `zoom` times as finely as usual."""
        drawing = self._draw(index, zoom)
        grey, size = drawing.grey, drawing.size
        with self._explained(index):
            if grey.min() == grey.max():
                for scan in drawing.scans():  # drawing hides that one cannot be decoded
                    scan.get_bitmap().close()
            fonts = missing_fonts(drawing.page, drawing.runs)
        scale = max(grey.shape) / max(size)
        sigma = WORD_SIGMA_MM * POINTS_PER_MM * scale
        poster = size[0] * size[1] > POSTER_MM2 * POINTS_PER_MM**2
        return PageImage(grey, size, scale, sigma, poster=poster, missing_fonts=fonts)
