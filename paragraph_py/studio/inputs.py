"""What a dropped file is, and its pages as batches that `packs.make_part` joins.

Pages are read by the command line's own functions. The browser decodes images, and hands their
pixels in.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from paragraph_py.errors import SourceError
from paragraph_py.indexing.jobs.journal import EDITION
from paragraph_py.indexing.jobs.tasks import described, extract_batch, facts_of
from paragraph_py.indexing.recipe import Recipe
from paragraph_py.options import Detail
from paragraph_py.pack.container import MAGIC
from paragraph_py.pack.documents import Document
from paragraph_py.sources.discovery import SUFFIXES, describe_unsupported, is_hidden
from paragraph_py.sources.document_names import document_names
from paragraph_py.sources.file_access import open_file
from paragraph_py.sources.formats import PDF_HEADER_BYTES, is_pdf
from paragraph_py.sources.images.resampling import (
    HEIF_BRANDS,
    MAX_TIFF_PAGES,
    check_image_size,
    make_page_image,
    working_size,
)
from paragraph_py.sources.pages import Imposition, PageImage, Source
from paragraph_py.sources.pdf.source import PdfSource
from paragraph_py.sources.problems import DAMAGED_IMAGE, NOT_A_DOCUMENT, too_many_pages_error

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


@dataclass
class _DecodedImage:
    """An image file, of whose pages the browser decodes one at a time."""

    sizes: list[list[int]]  # each page's full width and height
    grey: bytes = b""  # the page to be read, at its `working_size`
    unit: str = "px"
    locked: bool = False

    def __len__(self) -> int:
        return len(self.sizes)

    def title(self) -> str:
        return ""

    def language(self) -> str:
        return ""

    def labels(self) -> tuple[str, ...]:
        return ()

    def imposition(self) -> Imposition:
        return Imposition()

    def page(self, index: int, zoom: float = 1) -> PageImage:
        width, height = self.sizes[index]
        shape = working_size((width, height), zoom)[::-1]
        return make_page_image(
            np.frombuffer(self.grey, np.uint8).reshape(shape), (width, height), zoom
        )


def filter_folder(folder: str, paths: list[str]) -> Json:
    """A dropped folder's `paths` that are packs or the command line would take, and a `notice`."""
    shown = [path for path in paths if not any(map(is_hidden, Path(path).parts[1:]))]
    wanted = [path for path in shown if Path(path).suffix.lower() in {*SUFFIXES, ".pack"}]
    notice = describe_unsupported(map(Path, shown))
    if not wanted:
        raise SourceError(
            f"{folder}: the folder holds no PDF or image; {notice or 'drop another'}."
        )
    return {"paths": wanted, "notice": notice and f"{folder}: {notice}."}


def name_documents(paths: list[str]) -> list[str]:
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


def _record(source: Source, job: Json) -> Json:
    """The fields of a file's `Document`, and whether it is `locked`.

    A job has the document's `name` and `sha256`, its `detail`, whether `text` is asked for, and
    whether the words of a PDF that needs a password are `disclosed`.
    """
    asked = Document(job["name"], "", 0, sha256=job["sha256"], text=job["text"], reading=EDITION)
    document = described(asked, facts_of(source), disclosed=job["disclosed"])
    return vars(document) | {"labels": [*document.labels], "origin": [], "locked": source.locked}


def describe_pdf(path: str, password: str | None, job: Json) -> Json:
    """A PDF's `_record`."""
    return _record(_last.open(path, password), job)


def index_pdf_page(
    path: str, password: str | None, index: int, detail: Detail, text: bool
) -> bytes:
    """A batch of one page, counted from 0."""
    return extract_batch(_last.open(path, password), [index], Recipe.of(detail), text)


def draw_pdf_page(path: str, password: str | None, index: int, long_side: int) -> Json:
    """A page in colour: its `width`, `height` and `rgba` bytes."""
    page = _last.open(path, password).load_page(index)
    bitmap = page.render(long_side / max(page.get_size()), rev_byteorder=True, prefer_bgrx=True)
    pixels = bitmap.to_numpy()
    pixels[..., 3] = 255
    return {"width": bitmap.width, "height": bitmap.height, "rgba": pixels.tobytes()}


def refuse_image(name: str, is_damaged: bool) -> None:
    """Say of a file that the browser could not decode what the command line would."""
    raise SourceError(f"{name}: {DAMAGED_IMAGE if is_damaged else NOT_A_DOCUMENT}.")


def describe_image(sizes: list[list[int]], job: Json) -> Json:
    """An image's `_record`, given its pages' sizes, and the sizes at which they are `decoded`."""
    if len(sizes) > MAX_TIFF_PAGES:
        raise too_many_pages_error(Path(job["name"]), MAX_TIFF_PAGES)
    zoom, decoded = Recipe.of(job["detail"]).zoom, []
    for width, height in sizes:
        check_image_size(job["name"], (width, height))
        decoded.append(list(working_size((width, height), zoom)))
    return _record(_DecodedImage(sizes), job) | {"decoded": decoded}


def index_pixels(grey: bytes, size: list[int], detail: Detail) -> bytes:
    """A batch of one page of an image, whose full size is given."""
    return extract_batch(_DecodedImage([size], grey), [0], Recipe.of(detail), text=False)
