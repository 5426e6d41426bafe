"""The work on one file that a worker does: opening it, and reading a few of its pages.

The command line's workers run a `Task`. The studio's call the same functions on an open file.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from paragraph_py.content.overrides import language_override, with_language
from paragraph_py.errors import SourceError
from paragraph_py.indexing.extraction.content import page_content
from paragraph_py.indexing.pages import IndexedPage, PageBatch
from paragraph_py.indexing.recipe import Recipe
from paragraph_py.pack import container
from paragraph_py.pack.content import PAGE_ROLES, content_sections, split_content
from paragraph_py.pack.documents import Document
from paragraph_py.pack.points import LAYER
from paragraph_py.pack.store import PAGE_SIZE
from paragraph_py.sources.file_access import open_file
from paragraph_py.sources.formats import open_source
from paragraph_py.sources.pages import Source
from paragraph_py.sources.titles import document_title

Tick = Callable[[int], None]  # called with each page's number, from 1, before it is read
Fonts = dict[int, list[str]]  # that are missing, by page, from 1


@dataclass(frozen=True)
class Task:
    """Some pages of a file to read; with none, the file is only described."""

    path: Path
    size: int  # bytes, by which a worker on another machine knows that it has the same file
    recipe: Recipe
    text: bool
    password: str | None = field(default=None, repr=False)
    pages: range = range(0)

    def run(self, tick: Tick = lambda page: None) -> bytes:
        """Give the file's `facts_of` as JSON, or a batch of its pages."""
        with open_file(self.path) as file:
            if file.seek(0, 2) != self.size:
                raise changed(self.path)
        with closing(open_source(self.path, self.password)) as source:
            if not self.pages:
                return json.dumps(facts_of(source)).encode()
            return extract_batch(source, self.pages, self.recipe, self.text, tick)


def facts_of(source: Source) -> dict[str, Any]:
    """What `described` needs to know of an open file, in plain values."""
    return {
        "title": source.title(),
        "language": source.language(),
        "pages": len(source),
        "labels": source.labels(),
        **source.imposition()._asdict(),
        "unit": source.unit,
        "locked": source.locked,
    }


def described(document: Document, facts: Mapping[str, Any], *, disclosed: bool) -> Document:
    """Fill in a file's record.

    A PDF that needs a password keeps back its words, links and title, unless they are `disclosed`.
    """
    is_secret = facts["locked"] and not (disclosed and document.text)
    record = replace(
        document,
        language=facts["language"],
        file_language=None,
        title=document_title("" if is_secret else facts["title"], document.name),
        pages=facts["pages"],
        labels=tuple(facts["labels"]),
        trims=tuple(map(tuple, facts["trims"])),
        spreads=facts["spreads"],
        unit=facts["unit"],
        text=document.text and not is_secret,
        withheld=document.text and is_secret,
    )
    return with_language(record, language_override(document))


def extract_batch(
    source: Source,
    indices: Iterable[int],
    recipe: Recipe,
    text: bool,
    tick: Tick = lambda page: None,
) -> bytes:
    """Index some pages, counted from 0, and encode them for `unpack_batch`."""
    pages, fonts = [], {}
    for index in indices:
        tick(index + 1)
        image = source.page(index, recipe.zoom)
        content = page_content(source, index, text=text)
        pages.append(IndexedPage(*image.size, recipe.extract(image), content))
        if image.missing_fonts:
            fonts[index + 1] = image.missing_fonts
    flat = PageBatch.of(pages)
    arrays = {"sizes": flat.sizes, "layers": flat.layers, "points": flat.points}
    sections = {name: memoryview(array.tobytes()) for name, array in arrays.items()}
    for role, content_of_pages in flat.content.items():
        sections |= content_sections(role, content_of_pages)
    return container.to_bytes(sections | {"fonts": memoryview(container.pack_json(fonts))})


def changed(path: Path) -> SourceError:
    """The error for a file that is not the one that the run began with."""
    return SourceError(f"{path}: changed while it was being read; index it again.")


def unpack_batch(data: bytes | memoryview) -> tuple[PageBatch, Fonts]:
    """Decode what `read_batch` made of some pages."""
    sections = container.parse(data, "the work kept from an earlier run")
    sizes = np.frombuffer(sections["sizes"], PAGE_SIZE)
    pages = PageBatch(
        sizes,
        np.frombuffer(sections["layers"], LAYER),
        np.frombuffer(sections["points"], "<u4"),
        {role: split_content(sections, role, 0, len(sizes)) for role in PAGE_ROLES},
    )
    fonts = container.unpack_json(sections["fonts"])
    return pages, {int(page): names for page, names in fonts.items()}
