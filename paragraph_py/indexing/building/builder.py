"""`PackBuilder`: pages go in, and the sections of a pack come out.

Only a few numbers for each page stay in memory; the rest goes through scratch files. So the same
code builds a pack of twelve pages in a browser and one of a million on disk.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.errors import PackError
from paragraph_py.indexing.building.key_budget import (
    choose_min_keys,
    compact_key_budget,
    with_min_keys,
)
from paragraph_py.indexing.building.keys import MAX_LAYERS_PER_BATCH, KeyScheme, RingScheme
from paragraph_py.indexing.near_duplicates.groups import NearDuplicateGrouper, ungrouped
from paragraph_py.indexing.pages import IndexedPage, PageBatch
from paragraph_py.indexing.scratch import (
    IN_MEMORY,
    RECORDS_IN_MEMORY,
    ExternalSorter,
    ScratchFactory,
    Spool,
)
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

POINTS_PER_BATCH = 40_000  # are keyed at a time, roughly: their rings fit in the processor's cache
_PACKED_POINT = np.dtype("<u4")
# A key, with its point's index in the pack, that point's page, and the packed point itself.
_ENTRY = np.dtype([("key", "<u8"), ("point", "<u4"), ("page", "<u4"), ("packed", "<u4")])
_TABLE_ENTRY = np.dtype([("key", "<u8"), ("point", "<u4")])


def check_pack_size(pages: int, points: int = 0) -> None:
    """Raise `PackError` if a pack cannot hold this many pages or points."""
    if pages > MAX_PAGES or points > MAX_POINTS:
        raise PackError(
            f"Too much for one pack, which holds {MAX_PAGES:,} pages and {MAX_POINTS:,} points "
            "at most; make several packs."
        )


class PackBuilder:
    """Builds one pack. Call `add` for each document, and then `finish` or `to_store`, once."""

    def __init__(self, scheme: KeyScheme, detail: str, scratch: ScratchFactory = IN_MEMORY) -> None:
        self._scheme, self._detail, self._scratch = scheme, detail, scratch
        self._spools: dict[str, Spool] = defaultdict(lambda: Spool(scratch))  # by section
        self._page_count = self._point_count = 0
        self._min_keys = 0  # for each layer: see `key_budget`
        self.documents: list[Document] = []
        self.media: dict[str, Section] = {}  # by name, without the prefix "media."
        for role in PAGE_ROLES:
            self._spools[f"{role}.starts"].append(bytes(8))

    def add(self, document: Document, batches: Iterable[PageBatch]) -> None:
        """Append a document and all of its pages."""
        self.documents.append(document)
        for batch in batches:
            check_pack_size(self._page_count + len(batch), self._point_count + len(batch.points))
            layers = batch.layers.copy()
            layers["page"] += self._page_count
            for name, array in ((SIZES, batch.sizes), (LAYERS, layers), (POINTS, batch.points)):
                self._spools[name].append(array)
            for role in PAGE_ROLES:
                content = batch.content.get(role) or [b""] * len(batch)
                spool = self._spools[f"{role}.pages"]
                ends = np.cumsum([*map(len, content)], dtype="<u8") + np.uint64(len(spool))
                self._spools[f"{role}.starts"].append(ends)
                spool.append(b"".join(content))
            self._page_count += len(batch)
            self._point_count += len(batch.points)

    def finish(self) -> Sections:
        """Compute the keys and the table, and return the pack's sections.

        Keys are always computed afresh, since how finely they are quantised depends on the number
        of points in the pack.
        """
        documents = pack_documents(self.documents)
        sizes = self._spools[SIZES].records(PAGE_SIZE, 0, self._page_count)
        self._min_keys, keyed_points = self._plan_keys(documents)
        cuts = self._scheme.learn_cuts(self._sample(sizes, keyed_points), keyed_points)
        near_duplicates = self._write_table(sizes)
        settings = {"method": self._scheme.method, "detail": self._detail, "cuts": cuts}
        return self._sections(documents, pack_json(settings), near_duplicates.tobytes())

    def to_store(self) -> Store:
        """Finish the pack, and return it with all of its bytes in memory."""
        return Store(dict(self.finish()))

    def _plan_keys(self, documents: bytes) -> tuple[int, int]:
        """Return the fewest keys that a layer gets, and how many points get keys in all."""
        sections: dict[str, Sized] = {name: self._spools[name] for name in (SIZES, LAYERS, POINTS)}
        sections[DOCUMENTS] = documents
        budget = 0
        if self._detail == "compact":
            budget = compact_key_budget(self._page_count, self._point_count, sections)
        return choose_min_keys(self._spools[LAYERS].batches(LAYER, RECORDS_IN_MEMORY), budget)

    def _sample(self, sizes: NDArray[Any], keyed_points: int) -> list[PageBatch]:
        """Return layers from all through the pack, for the scheme to learn its cuts from."""
        # An odd stride does not fall into step with pages that have two or four layers each.
        stride = keyed_points // self._scheme.sample_size | 1
        return [batch for _, batch in self._layer_batches(sizes, stride)]

    def _layer_batches(
        self, sizes: NDArray[Any], stride: int = 1
    ) -> Iterator[tuple[int, PageBatch]]:
        """Yield batches of every `stride`th layer, each after the index of its first point."""
        spool, first = self._spools[POINTS], 0
        for layers in self._spools[LAYERS].batches(LAYER, MAX_LAYERS_PER_BATCH * stride):
            ends = layers["points"].cumsum(dtype=np.int64) + first
            starts, first = ends - layers["points"], int(ends[-1])
            layers, starts, ends = layers[::stride], starts[::stride], ends[::stride]
            batch_of = layers["points"].cumsum(dtype=np.int64) // POINTS_PER_BATCH
            for rows in np.split(np.arange(len(layers)), np.diff(batch_of).nonzero()[0] + 1):
                start = int(starts[rows[0]])
                if stride == 1:
                    points = spool.records(_PACKED_POINT, start, int(ends[rows[-1]]))
                else:
                    spans = zip(starts[rows].tolist(), ends[rows].tolist(), strict=True)
                    points = np.concatenate([spool.records(_PACKED_POINT, *span) for span in spans])
                yield start, PageBatch(sizes, with_min_keys(layers[rows], self._min_keys), points)

    def _sorted_entries(self, sizes: NDArray[Any]) -> Iterator[NDArray[Any]]:
        """Yield an `_ENTRY` for every key, in arrays, sorted by key and then by point."""
        sorter = ExternalSorter(self._scratch, _ENTRY, 64)
        for first_point, batch in self._layer_batches(sizes):
            rows, keys = self._scheme.compute_keys(batch)
            ends = batch.layers["points"].cumsum(dtype=np.int64)
            entries = np.empty(len(keys), _ENTRY)
            entries["key"], entries["point"] = keys, rows.astype(np.int64) + first_point
            entries["page"] = batch.layers["page"][ends.searchsorted(rows, "right")]
            entries["packed"] = batch.points[rows]
            sorter.add(entries)
        return sorter.sorted_parts()

    def _write_table(self, sizes: NDArray[Any]) -> NDArray[Any]:
        """Write the hash table, and return each page's `NEAR_DUPLICATE` record.

        Both come from one pass over the sorted keys.
        """
        grouper = NearDuplicateGrouper(self._scratch, np.maximum(sizes["width"], sizes["height"]))
        selected = Spool(self._scratch)
        for entries in self._sorted_entries(sizes):
            if self._scheme.groups_near_duplicates:
                grouper.add(entries)
            mask = self._scheme.select_entries(entries["key"], entries["page"])
            records = np.empty(mask.sum(), _TABLE_ENTRY)
            records["key"], records["point"] = entries["key"][mask], entries["point"][mask]
            selected.append(records)
        total = len(selected) // _TABLE_ENTRY.itemsize
        check_pack_size(self._page_count, total)
        parts = selected.batches(_TABLE_ENTRY, RECORDS_IN_MEMORY)
        keys_and_points = ((part["key"], part["point"]) for part in parts)
        for name, array in build_table(keys_and_points, total, self._point_count):
            self._spools[name].append(array)
        selected.close()
        return grouper.finish() if self._scheme.groups_near_duplicates else ungrouped(len(sizes))

    def _sections(self, documents: bytes, settings: bytes, near_duplicates: bytes) -> Sections:
        """Order the sections as a reader needs them: recognition, words, hotspots, then media."""
        sections = Sections(
            {
                DOCUMENTS: documents,
                KEYS: settings,
                NEAR_DUPLICATES: near_duplicates,
                POINTS: self._spools[POINTS],
            }
        )
        sections |= dict(
            sorted(self._spools.items(), key=lambda item: not item[0].startswith("recognition."))
        )
        unused = [f"{role}." for role in PAGE_ROLES if not len(self._spools[f"{role}.pages"])]
        media = {f"media.{name}": self.media[name] for name in sorted(self.media)}
        return sections.without(*unused) | media


def build_from_pages(
    documents: Sequence[Document],
    pages: Sequence[IndexedPage],
    detail: Detail,
    media: Parts | None = None,
) -> Store:
    """Build a pack in memory from the pages of all its documents. `media` has files by name."""
    builder, first = PackBuilder(RingScheme(detail), detail), 0
    for document in documents:
        builder.add(document, [PageBatch.of(pages[first : first + document.pages])])
        first += document.pages
    builder.media = Sections(media or {}).parts
    return builder.to_store()
