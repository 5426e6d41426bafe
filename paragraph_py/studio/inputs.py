"""What a dropped file is, and its pages as runs that `packs.make_part` joins.

The browser decodes images and hands their pixels in. A run is pickled, since it may pass from one
worker to another; it is never stored.
"""

from __future__ import annotations

import hashlib
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from paragraph_py.errors import SourceError
from paragraph_py.indexing.content import page_content
from paragraph_py.indexing.layers import BUDGETS, page_layers
from paragraph_py.indexing.pages import IndexedPage, Pages
from paragraph_py.options import Detail
from paragraph_py.pack.container import MAGIC
from paragraph_py.sources.access import open_file
from paragraph_py.sources.files import PDF_HEADER_BYTES, is_pdf
from paragraph_py.sources.names import document_names
from paragraph_py.sources.pdf import PdfSource
from paragraph_py.sources.problems import DAMAGED_IMAGE, NO_PAGE, FontWarning, too_many_pages
from paragraph_py.sources.scans import (
    HEIF_BRANDS,
    MAX_TIFF_PAGES,
    check_size,
    page_image,
    working_size,
)

Json = dict[str, Any]

PAGES_AN_OPENING = 24  # PDFium keeps all that it has parsed, pictures too, until the file is closed


class _LastPdf:
    """The PDF in use, kept open between calls."""

    def __init__(self) -> None:
        self._source: PdfSource | None = None
        self._path, self._uses = "", 0

    def open(self, path: str, password: str | None) -> PdfSource:
        if self._source is None or path != self._path or self._uses >= PAGES_AN_OPENING:
            if self._source is not None:
                self._source.close()
                self._source = None
            self._source, self._path, self._uses = PdfSource(Path(path), password), path, 0
        self._uses += 1
        return self._source


_last = _LastPdf()


def names_for(paths: list[str]) -> list[str]:
    """Name dropped files, given with their folders, as the command line would."""
    return document_names(Path("/", path) for path in paths)


def _kind(start: bytes) -> str:
    if start.startswith(MAGIC):
        return "pack"
    if is_pdf(start):
        return "pdf"
    if start.startswith((b"II*\0", b"MM\0*")):
        return "tiff"
    is_heif = start[4:8] == b"ftyp" and start[8:12] in HEIF_BRANDS and b"avif" not in start[:32]
    return "heif" if is_heif else "image"


def identify(path: str) -> Json:
    """A file's `sha256`, and its `kind` by its content: pack, pdf, tiff, heif or image."""
    with open_file(path) as file:
        kind = _kind(file.read(PDF_HEADER_BYTES))
    with Path(path).open("rb") as whole:
        digest = hashlib.file_digest(whole, "sha256")
    return {"kind": kind, "sha256": digest.hexdigest()}


def describe_pdf(path: str, password: str | None) -> Json:
    """What a pack records of a PDF, besides its name and hash, and whether it is `locked`."""
    source = _last.open(path, password)
    return {
        "title": source.title(),
        "pages": len(source),
        "labels": list(source.labels()),
        "unit": source.unit,
        "locked": source.locked,
    }


def index_pdf_page(path: str, password: str | None, index: int, detail: Detail, text: bool) -> Json:
    """A page, counted from 0, as a `run`, and the `fonts` for want of which text is missing."""
    source = _last.open(path, password)
    image = source.page(index, BUDGETS[detail].zoom)
    content = page_content(source, index, text=text)
    page = IndexedPage(*image.size, page_layers(image, detail), content)
    return {"run": pickle.dumps(Pages.of([page])), "fonts": list(image.missing_fonts)}


def font_warning(name: str, fonts: list[list[str]]) -> str:
    """What to say of a document, given each page's missing fonts; nearly always nothing."""
    missing = {page: names for page, names in enumerate(fonts, 1) if names}
    return str(FontWarning.of(name, missing)) if missing else ""


def draw_pdf_page(path: str, password: str | None, index: int, long_side: int) -> Json:
    """A page in colour: its `width`, `height` and `rgba` bytes."""
    page = _last.open(path, password).loaded(index)
    bitmap = page.render(long_side / max(page.get_size()), rev_byteorder=True, prefer_bgrx=True)
    pixels = bitmap.to_numpy()
    pixels[..., 3] = 255
    return {"width": bitmap.width, "height": bitmap.height, "rgba": pixels.tobytes()}


def refuse_image(name: str, is_damaged: bool) -> None:
    """Say of a file that the browser could not decode what the command line would."""
    raise SourceError(f"{name}: {DAMAGED_IMAGE if is_damaged else NO_PAGE}.")


def decoding_sizes(name: str, sizes: list[list[int]], detail: Detail) -> list[list[int]]:
    """The size at which to decode each page of an image, given its full size."""
    if len(sizes) > MAX_TIFF_PAGES:
        raise too_many_pages(Path(name), MAX_TIFF_PAGES)
    for width, height in sizes:
        check_size(name, (width, height))
    return [list(working_size((width, height), BUDGETS[detail].zoom)) for width, height in sizes]


def index_pixels(grey: bytes, decoded: list[int], size: list[int], detail: Detail) -> Json:
    """As `index_pdf_page`, for a page of an image that was decoded at another size."""
    pixels = np.frombuffer(grey, np.uint8).reshape(decoded[1], decoded[0])
    image = page_image(pixels, (size[0], size[1]), BUDGETS[detail].zoom)
    page = IndexedPage(*image.size, page_layers(image, detail))
    return {"run": pickle.dumps(Pages.of([page])), "fonts": []}
