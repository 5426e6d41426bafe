"""The work on one file that a worker does: opening it, and reading a few of its pages."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from paragraph_py.errors import SourceError
from paragraph_py.indexing.content import page_content
from paragraph_py.indexing.keying import Scheme
from paragraph_py.indexing.pages import IndexedPage, Pages
from paragraph_py.pack import container
from paragraph_py.pack.content import PAGE_ROLES, content_sections, split_content
from paragraph_py.pack.points import LAYER, Layer
from paragraph_py.pack.store import PAGE
from paragraph_py.sources.access import open_file
from paragraph_py.sources.files import open_source
from paragraph_py.sources.pages import PageImage

Tick = Callable[[int], None]  # called with each page's number, from 1, before it is read
Fonts = dict[int, list[str]]  # that are missing, by page, from 1


@dataclass(frozen=True)
class Recipe:
    """How a pack of one method and detail is made. It goes to other processes, so it pickles."""

    detail: str
    scheme: Scheme
    extract: Callable[[PageImage], Sequence[Layer]]
    zoom: float = 1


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
        """Give JSON of the file's title, pages, labels, unit and lock, or `unpack_batch`'s data."""
        with open_file(self.path) as file:
            if file.seek(0, 2) != self.size:
                raise changed(self.path)
        with closing(open_source(self.path, self.password)) as source:
            if not self.pages:
                facts = source.title(), len(source), source.labels(), source.unit, source.locked
                return json.dumps(facts).encode()
            pages, fonts = [], {}
            for index in self.pages:
                tick(index + 1)
                image = source.page(index, self.recipe.zoom)
                content = page_content(source, index, text=self.text)
                pages.append(IndexedPage(*image.size, self.recipe.extract(image), content))
                if image.missing_fonts:
                    fonts[index + 1] = image.missing_fonts
        flat = Pages.of(pages)
        arrays = {"sizes": flat.sizes, "layers": flat.layers, "points": flat.points}
        sections = {name: memoryview(array.tobytes()) for name, array in arrays.items()}
        for role, content_of_pages in flat.content.items():
            sections |= content_sections(role, content_of_pages)
        return container.to_bytes(sections | {"fonts": memoryview(container.pack_json(fonts))})


def changed(path: Path) -> SourceError:
    """The error for a file that is not the one that the run began with."""
    return SourceError(f"{path}: changed while it was being read; index it again.")


def unpack_batch(data: bytes | memoryview) -> tuple[Pages, Fonts]:
    """Decode what a task made of some pages."""
    sections = container.parse(data, "the work kept from an earlier run")
    sizes = np.frombuffer(sections["sizes"], PAGE)
    pages = Pages(
        sizes,
        np.frombuffer(sections["layers"], LAYER),
        np.frombuffer(sections["points"], "<u4"),
        {role: split_content(sections, role, 0, len(sizes)) for role in PAGE_ROLES},
    )
    fonts = container.unpack_json(sections["fonts"])
    return pages, {int(page): names for page, names in fonts.items()}
