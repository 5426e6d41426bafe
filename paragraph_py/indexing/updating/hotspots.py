"""Moving a publisher's hotspots to a document's new edition, and merging those of its copies.

`paragraph_py.editions` decides where each one belongs. This module applies that to packed pages.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from paragraph_py.content.hotspots import Hotspot, PageHotspots, pack_hotspots, unpack_hotspots
from paragraph_py.content.pages import page_hotspots
from paragraph_py.content.validation import ContentError
from paragraph_py.editions.edition import Edition, EditionPage, stored_pages
from paragraph_py.editions.hotspots import authored_hotspots, document_hotspots, map_hotspots
from paragraph_py.editions.mapping import EditionMap
from paragraph_py.errors import PackError
from paragraph_py.features.blobs import Ink
from paragraph_py.geometry import Points
from paragraph_py.indexing.pages import PageBatch, StoredDocument
from paragraph_py.pack.documents import Document
from paragraph_py.pack.points import POSITION_STEPS, decode_positions
from paragraph_py.pack.store import Store

HotspotEntry = dict[str, Any]  # a hotspot as a hotspot file has it


@dataclass(frozen=True)
class MappedEdition:
    """A new edition with the old one's hotspots on it, and what the publisher should be told."""

    batches: list[PageBatch]
    corrected_pages: set[int]  # numbers of new pages on which words changed under a hotspot
    unplaced: list[HotspotEntry]  # the hotspots that have no place in the new edition
    outdated_pages: list[int]  # numbers of old pages whose printed copies may stop scanning
    mapping: EditionMap


def _edited_pages(document: StoredDocument) -> Iterator[tuple[int, PageHotspots]]:
    """Yield the pages whose hotspots are not just the PDF's links, each with its hotspots."""
    for page in document.pages:
        if document.store.content("hotspots", page):
            hotspots = page_hotspots(document.store, page)
            if hotspots.shown != hotspots.links:
                yield page, hotspots


def has_edited_hotspots(document: StoredDocument) -> bool:
    """Return whether the publisher has added, changed or removed any of a document's hotspots."""
    return any(_edited_pages(document))


def hotspot_entry(document: Document, page_number: int, hotspot: Hotspot) -> HotspotEntry:
    """Return a hotspot as a hotspot file has it."""
    return {"document": document.name, "page": page_number} | hotspot.stored()


def authored_entries(document: StoredDocument) -> list[HotspotEntry]:
    """Return the hotspots that the publisher has added to a document."""
    return [
        hotspot_entry(*document.store.locate(page), hotspot)
        for page, hotspots in _edited_pages(document)
        for hotspot in authored_hotspots(hotspots)
    ]


def _pack_page(store: Store, hotspots: PageHotspots) -> bytes:
    try:
        return pack_hotspots(hotspots)
    except ContentError as error:
        message = f"{store.sections.name}: too many hotspots end up on one page: {error}."
        raise PackError(message) from error


def _blob_layers(batch: PageBatch, page: int) -> list[Points]:
    """Return the (N, 2) centroids of each layer of blobs on a batch's page, in the page's unit."""
    step = max(batch.sizes[page].item()) / POSITION_STEPS
    stops = batch.layers["points"].cumsum()
    rows = (batch.layers["page"] == page) & (batch.layers["ink"] != Ink.KEYPOINTS)
    spans = zip(stops[rows].tolist(), batch.layers["points"][rows].tolist())
    return [decode_positions(batch.points[stop - count : stop]) * step for stop, count in spans]


def edition_from_batches(document: Document, batches: Iterable[PageBatch]) -> Edition:
    """Return an `Edition` of pages that are not in a pack yet."""
    pages = ((batch, page) for batch in batches for page in range(len(batch)))
    return Edition(
        [
            EditionPage(
                number,
                document.label(number),
                batch.sizes[page].item(),
                partial(batch.content["text"].__getitem__, page),
                partial(_blob_layers, batch, page),
            )
            for number, (batch, page) in enumerate(pages, document.skipped + 1)
        ]
    )


def map_to_new_edition(
    document: StoredDocument, record: Document, batches: list[PageBatch]
) -> MappedEdition:
    """Put a document's authored hotspots on its new edition, which has this record and pages."""
    store, old_record = document.store, document.record
    old, new = Edition(stored_pages(store, document.index)), edition_from_batches(record, batches)
    mapping = EditionMap(old, new, same_file=old_record.has_pages_of(record))
    outdated = [
        page.number
        for index, page in enumerate(old.pages)
        if len(page.points) and not mapping.is_printed_alike(index)
    ]
    if not has_edited_hotspots(document):
        return MappedEdition(batches, set(), [], outdated, mapping)
    packed = (data for batch in batches for data in batch.content["hotspots"])
    links = [unpack_hotspots(data, page.size).links for data, page in zip(packed, new.pages)]
    hotspots = document_hotspots(store, document.index)
    mapped = map_hotspots(
        mapping, hotspots, links, same_indexer=old_record.reading == record.reading
    )
    repacked = (_pack_page(store, page) for page in mapped.pages)
    return MappedEdition(
        [batch.with_hotspots([*islice(repacked, len(batch))]) for batch in batches],
        {new.pages[page].number for page in mapped.corrected_pages},
        [hotspot_entry(old_record, old.pages[page].number, each) for page, each in mapped.unplaced],
        outdated,
        mapping,
    )


def merge_page_hotspots(copies: Sequence[StoredDocument], offset: int) -> bytes:
    """Return the packed hotspots that all of a document's copies have on its `offset`th page."""
    packed = {copy.store.content("hotspots", copy.pages[offset]) for copy in copies}
    if len(packed) == 1:
        return packed.pop()
    pages = [page_hotspots(copy.store, copy.pages[offset]) for copy in copies]
    # A link that was removed from any copy stays removed.
    links = [link for link in pages[0].links if all(link in page.shown for page in pages)]
    authored = (hotspot for page in pages for hotspot in authored_hotspots(page))
    shown = {hotspot.key(): hotspot for hotspot in (*links, *authored)}
    return _pack_page(copies[0].store, PageHotspots(list(shown.values()), pages[0].links))
