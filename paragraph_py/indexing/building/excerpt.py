"""Excerpts: packs of a few pages of another, built fast enough to answer a request with."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from paragraph_py.content.publishing import published_document, published_hotspots
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.key_budget import with_min_keys
from paragraph_py.indexing.building.keys import RingScheme
from paragraph_py.indexing.near_duplicates.groups import records_of_subset
from paragraph_py.indexing.pages import PageBatch
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack import container
from paragraph_py.pack.content import content_sections
from paragraph_py.pack.documents import Document, pack_documents
from paragraph_py.pack.sections import Section
from paragraph_py.pack.store import DOCUMENTS, KEYS, LAYERS, NEAR_DUPLICATES, POINTS, SIZES, Store
from paragraph_py.pack.table import build_table

MAX_EXCERPT_PAGES = 64  # with a dozen layers each at most, they can be keyed in one batch
MIN_KEYS_PER_LAYER = 200  # about what a compact pack gives


def _page_record(store: Store, page: int) -> Document:
    """Return the record of a page's document, cut down to that one page."""
    document, number = store.locate(page)
    return published_document(document.part(range(number, number + 1)))


def _table_sections(store: Store, pages: PageBatch) -> dict[str, bytes]:
    """Build a table with the cuts of the pages' own pack, which saves learning them."""
    scheme, sections = RingScheme(store.detail, store.codebook), defaultdict[str, bytes](bytes)
    rows, keys = scheme.compute_keys(
        replace(pages, layers=with_min_keys(pages.layers, MIN_KEYS_PER_LAYER))
    )
    order = keys.argsort(kind="stable")
    rows, keys = rows[order], keys[order]
    selected = scheme.select_entries(
        keys, pages.layers["page"].repeat(pages.layers["points"])[rows]
    )
    for name, array in build_table(
        [(keys[selected], rows[selected])], int(selected.sum()), len(pages.points)
    ):
        sections[name] += array.tobytes()
    return sections


def build_excerpt(store: Store, pages: Iterable[int]) -> bytes:
    """Return a pack file of some pages, which keep their names, numbers and labels.

    It is sent to readers, so it leaves out removed links. Media are fetched separately.

    Args:
        store: a pack of the default method.
        pages: their indices in the pack, in the order that the excerpt is to have them.
    """
    chosen = list(dict.fromkeys(pages))
    if not (
        0 < len(chosen) <= MAX_EXCERPT_PAGES and 0 <= min(chosen) <= max(chosen) < len(store.pages)
    ):
        raise ValueError(f"An excerpt has 1 to {MAX_EXCERPT_PAGES} of the pack's pages.")
    if store.method != DEFAULT_METHOD:
        raise PackError(f"{store.sections.name}: its method has no excerpts; leave out --method.")
    batches = [PageBatch.read(store, page, page + 1, roles=()) for page in chosen]
    for number, batch in enumerate(batches):
        batch.layers["page"] = number
    layers = b"".join(batch.layers.tobytes() for batch in batches)
    points = np.concatenate([batch.points for batch in batches])
    joined = PageBatch(store.pages[chosen], np.frombuffer(layers, store.layers.dtype), points)
    sections: dict[str, Section | memoryview | bytes] = {
        DOCUMENTS: pack_documents([_page_record(store, page) for page in chosen]),
        KEYS: store.sections[KEYS],
        SIZES: joined.sizes.tobytes(),
        NEAR_DUPLICATES: records_of_subset(store, chosen).tobytes(),
        LAYERS: layers,
        POINTS: points.tobytes(),
        **_table_sections(store, joined),
        **content_sections("text", [store.content("text", page) for page in chosen]),
        **content_sections("hotspots", [published_hotspots(store, p, p + 1)[0] for p in chosen]),
    }
    return container.to_bytes(sections)
