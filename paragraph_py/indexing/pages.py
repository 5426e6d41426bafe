"""Runs of pages laid out flat: the form in which they move between files, workers and packs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.pack.content import PAGE_ROLES
from paragraph_py.pack.points import LAYER, Layer, PackedPoints
from paragraph_py.pack.store import PAGE_SIZE, Store

RUN = 256  # pages read from a pack at a time: 8 MB at the finest detail


@dataclass(frozen=True)
class IndexedPage:
    """All that a pack needs to know about a page."""

    width: float
    height: float
    layers: Sequence[Layer]
    content: Mapping[str, bytes] = field(default_factory=dict)  # by role, already packed


@dataclass(frozen=True)
class PageBatch:
    """Some pages in a row."""

    sizes: NDArray[Any]  # `PAGE` records
    layers: NDArray[Any]  # `LAYER` records, which count pages from the first of these
    points: PackedPoints
    content: Mapping[str, Sequence[bytes]] = field(default_factory=dict)  # by role, then page

    def __len__(self) -> int:
        return len(self.sizes)

    @classmethod
    def of(cls, pages: Sequence[IndexedPage]) -> PageBatch:
        """Lay pages out flat."""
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
        """Take pages out of a pack."""
        low, high = store.layer_pages.searchsorted([first, stop]).tolist()
        layers = store.layers[low:high].copy()
        layers["page"] -= first
        start, end = (4 * int(store.first_points[layer]) for layer in (low, high))
        return cls(
            store.pages[first:stop],
            layers,
            np.frombuffer(store.point_bytes.read(start, end), "<u4"),
            {role: store.contents(role, first, stop) for role in roles},
        )

    def prints(self) -> list[bytes]:
        """Each page's points, as bytes: equal for pages that are printed alike."""
        counts = np.bincount(self.layers["page"].astype(np.intp), self.layers["points"], len(self))
        ends = counts.cumsum().astype(np.intp).tolist()
        return [self.points[a:b].tobytes() for a, b in zip([0, *ends], ends)]


def read_batches(
    store: Store, first: int, stop: int, roles: Sequence[str] = PAGE_ROLES
) -> Iterator[PageBatch]:
    """Go through a stretch of a pack's pages, a few at a time."""
    for start in range(first, stop, RUN):
        yield PageBatch.read(store, start, min(start + RUN, stop), roles)
