"""A pack in the making: pages go in at one end, and keys, table and kin are derived from them.

Nothing is held whole but a few numbers for each page, so the same code builds a pack of twelve
pages in a browser and one of a million on disk.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.errors import PackError
from paragraph_py.indexing.building.key_budget import fill_level, filled, spare_keys
from paragraph_py.indexing.building.keys import MAX_LAYERS, RingScheme, Scheme
from paragraph_py.indexing.near_duplicates.groups import Kinship, no_kin
from paragraph_py.indexing.pages import IndexedPage, PageBatch
from paragraph_py.indexing.scratch import IN_MEMORY, PART, Scratch, Sorter, Spool
from paragraph_py.options import Detail
from paragraph_py.pack.container import pack_json
from paragraph_py.pack.content import PAGE_ROLES
from paragraph_py.pack.documents import Document, pack_documents
from paragraph_py.pack.limits import MAX_PAGES, MAX_POINTS
from paragraph_py.pack.points import LAYER
from paragraph_py.pack.sections import Parts, Section, Sections
from paragraph_py.pack.store import (
    DOCUMENTS,
    KEYS,
    LAYERS,
    NEAR_DUPLICATES,
    PAGE_SIZE,
    POINTS,
    SIZES,
    Store,
)
from paragraph_py.pack.table import build_table

KEYING_POINTS = 40_000  # at a time, about: their rings stay in the processor's cache
_CODE = np.dtype("<u4")
_ENTRY = np.dtype([("key", "<u8"), ("point", "<u4"), ("page", "<u4"), ("code", "<u4")])
_KEPT = np.dtype([("key", "<u8"), ("point", "<u4")])


def check_size(pages: int, points: int = 0) -> None:
    """Refuse more than a pack can hold."""
    if pages > MAX_PAGES or points > MAX_POINTS:
        raise PackError(
            f"Too much for one pack, which holds {MAX_PAGES:,} pages and {MAX_POINTS:,} points "
            "at most; make several packs."
        )


class PackBuilder:
    """Takes documents one after another, and gives the sections of their pack."""

    def __init__(self, scheme: Scheme, detail: str, scratch: Scratch = IN_MEMORY) -> None:
        self._scheme, self._detail, self._scratch = scheme, detail, scratch
        self._spools: dict[str, Spool] = defaultdict(lambda: Spool(scratch))
        self._pages = self._points = self._fill = 0
        self.documents: list[Document] = []
        self.media: dict[str, Section] = {}  # by name, without the role
        for role in PAGE_ROLES:
            self._spools[f"{role}.starts"].append(bytes(8))

    def add(self, document: Document, runs: Iterable[PageBatch]) -> None:
        """Append a document and all its pages."""
        self.documents.append(document)
        for pages in runs:
            check_size(self._pages + len(pages), self._points + len(pages.points))
            layers = pages.layers.copy()
            layers["page"] += self._pages
            for name, array in ((SIZES, pages.sizes), (LAYERS, layers), (POINTS, pages.points)):
                self._spools[name].append(array)
            for role in PAGE_ROLES:
                content = pages.content.get(role) or [b""] * len(pages)
                spool = self._spools[f"{role}.pages"]
                ends = np.cumsum([*map(len, content)], dtype="<u8") + np.uint64(len(spool))
                self._spools[f"{role}.starts"].append(ends)
                spool.append(b"".join(content))
            self._pages += len(pages)
            self._points += len(pages.points)

    def _layers(self, sizes: NDArray[Any], stride: int = 1) -> Iterator[tuple[int, PageBatch]]:
        """Batches of every `stride`th layer, each with the number of its first point."""
        points, first = self._spools[POINTS], 0
        for layers in self._spools[LAYERS].batches(LAYER, MAX_LAYERS * stride):
            ends = layers["points"].cumsum(dtype=np.int64) + first
            starts, first = ends - layers["points"], int(ends[-1])
            layers, starts, ends = layers[::stride], starts[::stride], ends[::stride]
            batch_of = layers["points"].cumsum(dtype=np.int64) // KEYING_POINTS
            for rows in np.split(np.arange(len(layers)), np.diff(batch_of).nonzero()[0] + 1):
                spans = zip(starts[rows].tolist(), ends[rows].tolist(), strict=True)
                if stride == 1:
                    codes = points.records(_CODE, int(starts[rows[0]]), int(ends[rows[-1]]))
                else:
                    codes = np.concatenate([points.records(_CODE, *span) for span in spans])
                yield (
                    int(starts[rows[0]]),
                    PageBatch(sizes, filled(layers[rows], self._fill), codes),
                )

    def _entries(self, sizes: NDArray[Any]) -> Iterator[NDArray[Any]]:
        """An entry for every key, sorted by key and then by point."""
        sorter = Sorter(self._scratch, _ENTRY, 64)
        for first, pages in self._layers(sizes):
            owners, keys = self._scheme.compute_keys(pages)
            ends = pages.layers["points"].cumsum(dtype=np.int64)
            entries = np.empty(len(keys), _ENTRY)
            entries["key"], entries["point"] = keys, owners.astype(np.int64) + first
            entries["page"] = pages.layers["page"][ends.searchsorted(owners, "right")]
            entries["code"] = pages.points[owners]
            sorter.add(entries)
        return sorter.parts()

    def _derive(self, sizes: NDArray[Any]) -> NDArray[Any]:
        """Write the table, and give the kin."""
        kinship = Kinship(self._scratch, np.maximum(sizes["width"], sizes["height"]))
        kept = Spool(self._scratch)
        for entries in self._entries(sizes):
            if self._scheme.groups_near_duplicates:
                kinship.add(entries)
            wanted = self._scheme.select_entries(entries["key"], entries["page"])
            records = np.empty(wanted.sum(), _KEPT)
            records["key"], records["point"] = entries["key"][wanted], entries["point"][wanted]
            kept.append(records)
        total = len(kept) // _KEPT.itemsize
        check_size(self._pages, total)
        parts = ((part["key"], part["point"]) for part in kept.batches(_KEPT, PART))
        for name, array in build_table(parts, total, self._points):
            self._spools[name].append(array)
        kept.close()
        return kinship.families() if self._scheme.groups_near_duplicates else no_kin(self._pages)

    def finish(self) -> Sections:
        """Key the points afresh, as finely as their number calls for."""
        documents = pack_documents(self.documents)
        sizes = self._spools[SIZES].records(PAGE_SIZE, 0, self._pages)
        spent: dict[str, Sized] = {name: self._spools[name] for name in (SIZES, LAYERS, POINTS)}
        spent[DOCUMENTS] = documents
        room = spare_keys(self._pages, self._points, spent) if self._detail == "compact" else 0
        self._fill, keyed = fill_level(self._spools[LAYERS].batches(LAYER, PART), room)
        # An odd stride does not fall into step with pages that have two or four layers each.
        stride = keyed // self._scheme.sample_size | 1
        cuts = self._scheme.learn_cuts([pages for _, pages in self._layers(sizes, stride)], keyed)
        kin = self._derive(sizes)
        settings = {"method": self._scheme.method, "detail": self._detail, "cuts": cuts}
        sections = Sections(
            {
                DOCUMENTS: documents,
                KEYS: pack_json(settings),
                NEAR_DUPLICATES: kin.tobytes(),
                POINTS: self._spools[POINTS],
            }
        )
        # Whatever recognition needs comes first, and the rest in the order in which it is wanted.
        sections |= dict(
            sorted(self._spools.items(), key=lambda item: not item[0].startswith("recog"))
        )
        unused = [f"{role}." for role in PAGE_ROLES if not len(self._spools[f"{role}.pages"])]
        media = {f"media.{name}": self.media[name] for name in sorted(self.media)}
        return sections.without(*unused) | media


def in_memory(draft: PackBuilder) -> Store:
    """Finish a draft, and hold all of its pack in memory."""
    return Store(dict(draft.finish()))


def build_from_pages(
    documents: Sequence[Document],
    pages: Sequence[IndexedPage],
    detail: Detail,
    media: Parts | None = None,
) -> Store:
    """Derive everything else in a pack from its points. `media` has files by their names."""
    draft, first = PackBuilder(RingScheme(detail), detail), 0
    for document in documents:
        draft.add(document, [PageBatch.of(pages[first : first + document.pages])])
        first += document.pages
    draft.media = Sections(media or {}).parts
    return in_memory(draft)
