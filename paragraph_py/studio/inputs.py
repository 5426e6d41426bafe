"""Identifying a dropped file, and extracting its pages as batches for `packs.make_part`.

Pages are extracted by the command line's own functions. The browser decodes images itself, and
passes their pixels in.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from paragraph_py.errors import SourceError
from paragraph_py.indexing.jobs.tasks import (
    PAGES_PER_TASK,
    complete_record,
    extract_batch,
    hash_file,
    new_record,
    read_properties,
)
from paragraph_py.indexing.recipe import Recipe
from paragraph_py.options import Detail
from paragraph_py.pack.container import MAGIC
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


class _PdfCache:
    """Keeps the PDF in use open between calls, but reopens it now and then to free memory."""

    def __init__(self) -> None:
        self._source: PdfSource | None = None
        self._path, self._uses = "", 0

    def open(self, path: str, password: str | None) -> PdfSource:
        if self._source is None or path != self._path or self._uses >= PAGES_PER_TASK:
            if self._source is not None:
                self._source.close()
                self._source = None
            self._source, self._path, self._uses = PdfSource(Path(path), password), path, 0
        self._uses += 1
        return self._source


_pdfs = _PdfCache()


@dataclass
class _DecodedImage:
    """A `Source` for an image file, whose pages the browser decodes one at a time."""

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
    """Return the `paths` to use from a dropped folder, and a `notice` about the rest.

    Those are its packs, and the files that the command line would index.
    """
    visible = [path for path in paths if not any(map(is_hidden, Path(path).parts[1:]))]
    usable = [path for path in visible if Path(path).suffix.lower() in {*SUFFIXES, ".pack"}]
    notice = describe_unsupported(map(Path, visible))
    if not usable:
        raise SourceError(
            f"{folder}: the folder holds no PDF or image; {notice or 'drop another'}."
        )
    return {"paths": usable, "notice": notice and f"{folder}: {notice}."}


def name_documents(paths: list[str]) -> list[str]:
    """Return the names that the command line would give to files at these relative paths."""
    return document_names(Path("/", path) for path in paths)


def _file_kind(start: bytes) -> str:
    if start.startswith(MAGIC):
        return "pack"
    if is_pdf(start):
        return "pdf"
    if start.startswith((b"II*\0", b"MM\0*")):
        return "tiff"
    is_heif = start[4:8] == b"ftyp" and start[8:12] in HEIF_BRANDS and b"avif" not in start[:32]
    return "heif" if is_heif else "image"


def identify(path: str) -> Json:
    """Return a file's `sha256`, and its `kind` by its content: pack, pdf, tiff, heif or image."""
    with open_file(path) as file:
        kind = _file_kind(file.read(PDF_HEADER_BYTES))
    return {"kind": kind, "sha256": hash_file(Path(path))[0]}


def _record_json(source: Source, job: Json) -> Json:
    """Return the fields of a file's `Document`, and whether the file is `locked`.

    A job has the document's `name` and `sha256`, its `detail`, whether `text` is to be stored, and
    whether the words of a PDF that needs a password are `disclosed`.
    """
    record = new_record(job["name"], job["sha256"], text=job["text"])
    record = complete_record(record, read_properties(source), disclosed=job["disclosed"])
    return vars(record) | {"labels": [*record.labels], "origin": [], "locked": source.locked}


def describe_pdf(path: str, password: str | None, job: Json) -> Json:
    """Return a PDF's record: see `_record_json`."""
    return _record_json(_pdfs.open(path, password), job)


def index_pdf_page(
    path: str, password: str | None, index: int, detail: Detail, text: bool
) -> bytes:
    """Extract the page at an index, as a batch of one."""
    return extract_batch(_pdfs.open(path, password), [index], Recipe.of(detail), text)


def draw_pdf_page(path: str, password: str | None, index: int, long_side: int) -> Json:
    """Render a page in colour, `long_side` pixels long: its `width`, `height` and `rgba`."""
    page = _pdfs.open(path, password).load_page(index)
    bitmap = page.render(long_side / max(page.get_size()), rev_byteorder=True, prefer_bgrx=True)
    pixels = bitmap.to_numpy()
    pixels[..., 3] = 255
    return {"width": bitmap.width, "height": bitmap.height, "rgba": pixels.tobytes()}


def refuse_image(name: str, is_damaged: bool) -> None:
    """Raise the command line's error for a file that the browser could not decode."""
    raise SourceError(f"{name}: {DAMAGED_IMAGE if is_damaged else NOT_A_DOCUMENT}.")


def describe_image(sizes: list[list[int]], job: Json) -> Json:
    """Return an image's record, and the size at which each page is to be `decoded`."""
    if len(sizes) > MAX_TIFF_PAGES:
        raise too_many_pages_error(Path(job["name"]), MAX_TIFF_PAGES)
    zoom, decoded = Recipe.of(job["detail"]).zoom, []
    for width, height in sizes:
        check_image_size(job["name"], (width, height))
        decoded.append(list(working_size((width, height), zoom)))
    return _record_json(_DecodedImage(sizes), job) | {"decoded": decoded}


def index_pixels(grey: bytes, size: list[int], detail: Detail) -> bytes:
    """Extract an image's page, as a batch of one. `size` is that of the page before decoding."""
    return extract_batch(_DecodedImage([size], grey), [0], Recipe.of(detail), text=False)
