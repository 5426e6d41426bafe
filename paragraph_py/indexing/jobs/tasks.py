"""The work that is done on one file: making its record, and extracting a batch of its pages.

The command line's workers run a `Task`. The studio's workers call the same functions themselves.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from paragraph_py.content.overrides import language_override, with_language
from paragraph_py.errors import SourceError
from paragraph_py.indexing.extraction.content import page_content
from paragraph_py.indexing.pages import IndexedPage, PageBatch
from paragraph_py.indexing.recipe import INDEXER_VERSION, Recipe
from paragraph_py.pack import container
from paragraph_py.pack.content import PAGE_ROLES, content_sections, split_content
from paragraph_py.pack.documents import Document
from paragraph_py.pack.points import LAYER
from paragraph_py.pack.sections import CHUNK
from paragraph_py.pack.store import PAGE_SIZE
from paragraph_py.sources.file_access import FileVersion, file_version, open_file
from paragraph_py.sources.formats import open_source
from paragraph_py.sources.pages import Source
from paragraph_py.sources.titles import document_title

if TYPE_CHECKING:
    from paragraph_py.sources.pdf.source import PdfSource

OnPage = Callable[[int], None]  # called with each page's number, from 1, before it is read

# Enough to pay for opening a PDF and loading its fonts. PDFium keeps all that it has parsed,
# pictures too, until the file is closed, so more would cost memory.
PAGES_PER_TASK = 24
_BATCH_NAME = "the work kept from an earlier run"  # in the message for a damaged one


@dataclass(frozen=True)
class Task:
    """A range of a file's pages to extract. With no pages, it reads the file's properties."""

    path: Path
    size: int  # bytes; lets a worker on another machine check that it has the same file
    recipe: Recipe
    text: bool  # whether to extract the words
    password: str | None = field(default=None, repr=False)
    pages: range = range(0)

    def run(self, on_page: OnPage = lambda page: None) -> bytes:
        """Return the result of `extract_batch`, or that of `read_properties` as JSON."""
        with open_file(self.path) as file:
            if file.seek(0, os.SEEK_END) != self.size:
                raise file_changed_error(self.path)
        with closing(open_source(self.path, self.password)) as source:
            if self.pages:
                return extract_batch(source, self.pages, self.recipe, self.text, on_page)
            if source.unit == "pt":
                # Finding a PDF's trims and printed page numbers parses pages, and may parse all.
                cast("PdfSource", source).on_page = on_page
            return json.dumps(read_properties(source)).encode()


def file_changed_error(path: Path) -> SourceError:
    """Return the error for a file that is no longer the one that the run began with."""
    return SourceError(f"{path}: changed while it was being read; index it again.")


def hash_file(path: Path) -> tuple[str, FileVersion]:
    """Return a file's SHA-256, and its version just before it was read. Raises `SourceError`."""
    with open_file(path) as file:
        try:
            version, digest = file_version(path), hashlib.sha256()
            while chunk := file.read(CHUNK):
                digest.update(chunk)
        except OSError as error:
            raise SourceError(f"{path}: cannot be read ({error.strerror}); try again.") from error
    return digest.hexdigest(), version


def new_record(name: str, sha256: str, *, text: bool = True) -> Document:
    """Return the record of a file that has not been opened yet."""
    return Document(name, "", 0, sha256=sha256, text=text, reading=INDEXER_VERSION)


def read_properties(source: Source) -> dict[str, Any]:
    """Return what `complete_record` needs to know of an open file, as JSON values."""
    return {
        "title": source.title(),
        "language": source.language(),
        "pages": len(source),
        "labels": source.labels(),
        **source.imposition()._asdict(),
        "unit": source.unit,
        "locked": source.locked,
    }


def complete_record(
    record: Document, properties: Mapping[str, Any], *, disclosed: bool
) -> Document:
    """Fill in a `new_record` from its file's properties.

    The words, links and title of a PDF that needs a password are left out of the pack, unless the
    publisher has asked for them to be `disclosed`.
    """
    is_secret = properties["locked"] and not (disclosed and record.text)
    completed = replace(
        record,
        language=properties["language"],
        file_language=None,
        title=document_title("" if is_secret else properties["title"], record.name),
        pages=properties["pages"],
        labels=tuple(properties["labels"]),
        trims=tuple(map(tuple, properties["trims"])),
        spreads=properties["spreads"],
        unit=properties["unit"],
        text=record.text and not is_secret,
        withheld=record.text and is_secret,
    )
    return with_language(completed, language_override(record))


def extract_batch(
    source: Source,
    indices: Iterable[int],
    recipe: Recipe,
    text: bool,
    on_page: OnPage = lambda page: None,
) -> bytes:
    """Extract the pages at some indices, and encode them for `unpack_batch` and `missing_fonts`."""
    pages, fonts = [], {}
    for index in indices:
        on_page(index + 1)
        image = source.page(index, recipe.zoom)
        content = page_content(source, index, text=text)
        pages.append(IndexedPage(*image.size, recipe.extract(image), content))
        if image.missing_fonts:
            fonts[index + 1] = image.missing_fonts
    batch = PageBatch.of(pages)
    arrays = {"sizes": batch.sizes, "layers": batch.layers, "points": batch.points}
    sections = {name: memoryview(array.tobytes()) for name, array in arrays.items()}
    for role, content_by_page in batch.content.items():
        sections |= content_sections(role, content_by_page)
    return container.to_bytes(sections | {"fonts": memoryview(container.pack_json(fonts))})


def unpack_batch(data: bytes) -> PageBatch:
    """Decode the pages in a result of `extract_batch`."""
    sections = container.parse(data, _BATCH_NAME)
    sizes = np.frombuffer(sections["sizes"], PAGE_SIZE)
    return PageBatch(
        sizes,
        np.frombuffer(sections["layers"], LAYER),
        np.frombuffer(sections["points"], "<u4"),
        {role: split_content(sections, role, 0, len(sizes)) for role in PAGE_ROLES},
    )


def missing_fonts(results: Iterable[bytes]) -> dict[int, list[str]]:
    """Return the fonts that could not be drawn, by page number, in results of `extract_batch`."""
    sections = (container.parse(data, _BATCH_NAME)["fonts"] for data in results)
    by_page = map(container.unpack_json, sections)
    return {int(page): names for fonts in by_page for page, names in fonts.items()}
