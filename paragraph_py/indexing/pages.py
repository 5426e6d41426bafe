"""Batches of pages: the form in which pages move between files, workers and packs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.pack.content import PAGE_ROLES
from paragraph_py.pack.documents import Document
from paragraph_py.pack.points import LAYER, Layer, PackedPoints
from paragraph_py.pack.store import PAGE_SIZE, Store

PAGES_PER_READ = 256  # from a pack: 8 MB at the finest detail


@dataclass(frozen=True)
class IndexedPage:
    """Everything that was extracted from one page."""

    width: float
    height: float
    layers: Sequence[Layer]
    content: Mapping[str, bytes] = field(default_factory=dict)  # by role, already packed


@dataclass(frozen=True)
class PageBatch:
    """Consecutive pages, in flat arrays like those of a pack."""

    sizes: NDArray[Any]  # a `PAGE_SIZE` record for each page
    layers: NDArray[Any]  # `LAYER` records, whose `page` is an index into `sizes`
    points: PackedPoints  # of all the layers, in order
    content: Mapping[str, Sequence[bytes]] = field(default_factory=dict)  # by role, then by page

    def __len__(self) -> int:
        return len(self.sizes)

    @classmethod
    def of(cls, pages: Sequence[IndexedPage]) -> PageBatch:
        """Concatenate pages into a batch."""
        layers = [(number, layer) for number, page in enumerate(pages) for layer in page.layers]
        rows = [(n, len(layer.points), layer.keyed, layer.sigma, layer.ink) for n, layer in layers]
        return cls(
            np.array([(page.width, page.height) for page in pages], PAGE_SIZE),
            np.array(rows, LAYER),
            np.concatenate([np.empty(0, "<u4"), *(layer.points for _, layer in layers)]),
            {role: [page.content.get(role, b"") for page in pages] for role in PAGE_ROLES},
        )

    @classmethod
    def read(
        cls, store: Store, first: int, stop: int, roles: Sequence[str] = PAGE_ROLES
    ) -> PageBatch:
        """Read a pack's pages from `first` up to `stop`, with their content of these roles."""
        first_layer, stop_layer = store.layer_pages.searchsorted([first, stop]).tolist()
        layers = store.layers[first_layer:stop_layer].copy()
        layers["page"] -= first
        start, end = (4 * int(store.first_points[layer]) for layer in (first_layer, stop_layer))
        return cls(
            store.pages[first:stop],
            layers,
            np.frombuffer(store.point_bytes.read(start, end), "<u4"),
            {role: store.contents(role, first, stop) for role in roles},
        )

    def with_hotspots(self, hotspots: Sequence[bytes]) -> PageBatch:
        """Return a copy whose pages have these packed hotspots."""
        return replace(self, content={**self.content, "hotspots": hotspots})

    def points_by_page(self) -> list[bytes]:
        """Return each page's points as bytes, which are equal for pages with identical print."""
        counts = np.bincount(self.layers["page"].astype(np.intp), self.layers["points"], len(self))
        ends = counts.cumsum().astype(np.intp).tolist()
        return [self.points[start:stop].tobytes() for start, stop in pairwise([0, *ends])]


def read_batches(
    store: Store, first: int, stop: int, roles: Sequence[str] = PAGE_ROLES
) -> Iterator[PageBatch]:
    """Yield a pack's pages from `first` up to `stop`, in batches small enough for memory."""
    for start in range(first, stop, PAGES_PER_READ):
        yield PageBatch.read(store, start, min(start + PAGES_PER_READ, stop), roles)


@dataclass(frozen=True)
class StoredDocument:
    """One document of an existing pack."""

    store: Store
    index: int  # in `store.documents`

    @property
    def record(self) -> Document:
        return self.store.documents[self.index]

    @property
    def pages(self) -> range:
        """The indices of its pages in the pack."""
        return self.store.page_range(self.index)

    def batches(self, roles: Sequence[str] = PAGE_ROLES) -> Iterator[PageBatch]:
        """Yield its pages, with their content of these roles."""
        return read_batches(self.store, self.pages.start, self.pages.stop, roles)


def stored_documents(store: Store) -> list[StoredDocument]:
    """Return all of a pack's documents, including the records of earlier editions' pages."""
    return [StoredDocument(store, index) for index in range(len(store.documents))]
