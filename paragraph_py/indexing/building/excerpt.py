"""A small pack of a few pages of another, made quickly enough to answer a request with."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from paragraph_py.content.publishing import published_document, published_hotspots
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.key_budget import filled
from paragraph_py.indexing.building.keys import RingScheme
from paragraph_py.indexing.pages import PageBatch
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack import container
from paragraph_py.pack.content import content_sections
from paragraph_py.pack.documents import Document, pack_documents
from paragraph_py.pack.sections import Section
from paragraph_py.pack.store import DOCUMENTS, KEYS, LAYERS, NEAR_DUPLICATES, POINTS, SIZES, Store
from paragraph_py.pack.table import build_table

MAX_EXCERPT_PAGES = 64  # pages, of a dozen layers at most: they are keyed in one batch
EXCERPT_KEYS = 200  # a layer, at least: about what a compact pack gives it


def _document(store: Store, page: int) -> Document:
    """A document's record, as if the pack held only this page of it."""
    document, number = store.locate(page)
    return published_document(document.part(range(number, number + 1)))


def _table(store: Store, pages: PageBatch) -> dict[str, bytes]:
    """Key the pages as their pack does, which spares learning the cuts."""
    scheme, sections = RingScheme(store.detail, store.codebook), defaultdict[str, bytes](bytes)
    owners, keys = scheme.compute_keys(replace(pages, layers=filled(pages.layers, EXCERPT_KEYS)))
    order = keys.argsort(kind="stable")
    owners, keys = owners[order], keys[order]
    kept = scheme.select_entries(keys, pages.layers["page"].repeat(pages.layers["points"])[owners])
    for name, array in build_table(
        [(keys[kept], owners[kept])], int(kept.sum()), len(pages.points)
    ):
        sections[name] += array.tobytes()
    return sections


def build_excerpt(store: Store, pages: Iterable[int]) -> bytes:
    """Make the file of a pack that has only some pages, under their own names, numbers and labels.

    It is for readers, so it has no links that were removed. Media are fetched separately.

    Args:
        store: a pack of the default method.
        pages: their numbers through the pack, from 0, in the order that they are to have.
    """
    chosen = list(dict.fromkeys(pages))
    if not (
        0 < len(chosen) <= MAX_EXCERPT_PAGES and 0 <= min(chosen) <= max(chosen) < len(store.pages)
    ):
        raise ValueError(f"An excerpt has 1 to {MAX_EXCERPT_PAGES} of the pack's pages.")
    if store.method != DEFAULT_METHOD:
        raise PackError(f"{store.sections.name}: its method has no excerpts; leave out --method.")
    runs = [PageBatch.read(store, page, page + 1, roles=()) for page in chosen]
    for number, run in enumerate(runs):
        run.layers["page"] = number
    layers = b"".join(run.layers.tobytes() for run in runs)
    points = np.concatenate([run.points for run in runs])
    flat = PageBatch(store.pages[chosen], np.frombuffer(layers, store.layers.dtype), points)
    # Each family is now named for the first of its pages that is here.
    kin = store.near_duplicates[chosen]
    families = kin["group"].tolist()
    kin["group"] = firsts = [families.index(family) for family in families]
    for shifts in (kin["dx"], kin["dy"]):
        shifts -= shifts[firsts]
    sections: dict[str, Section | memoryview | bytes] = {
        DOCUMENTS: pack_documents([_document(store, page) for page in chosen]),
        KEYS: store.sections[KEYS],
        SIZES: flat.sizes.tobytes(),
        NEAR_DUPLICATES: kin.tobytes(),
        LAYERS: layers,
        POINTS: points.tobytes(),
        **_table(store, flat),
        **content_sections("text", [store.content("text", page) for page in chosen]),
        **content_sections("hotspots", [published_hotspots(store, p, p + 1)[0] for p in chosen]),
    }
    return container.to_bytes(sections)
