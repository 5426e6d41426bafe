"""Pages of points to a pack: keys, the table and the families of look-alikes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.extraction.blobs import Blobs
from paragraph_py.geometry import Indices
from paragraph_py.indexing.kin import families
from paragraph_py.keys.codebook import Codebook, to_bins
from paragraph_py.keys.neighbours import nearest
from paragraph_py.keys.rings import INVARIANTS, RING, describe
from paragraph_py.options import DEFAULT_METHOD, Detail
from paragraph_py.pack.container import pack_json
from paragraph_py.pack.content import PAGE_ROLES, content_sections
from paragraph_py.pack.points import AREAS, LAYER, STEPS, Codes, Layer, positions
from paragraph_py.pack.store import PAGE, Document, Store
from paragraph_py.pack.table import Table, worth_keeping

LEVELS = [6] * RING + [6] * RING + [3] * RING + [4]  # wedges, ears, shares of ink
LEARNING_SAMPLE = 100_000  # rings; enough to place a cut within a bin
KEYING_BATCH = 100_000  # rings at a time, to bound memory


@dataclass(frozen=True)
class IndexedPage:
    """All that a pack needs to know about a page."""

    width: float
    height: float
    layers: Sequence[Layer]
    content: Mapping[str, bytes] = field(default_factory=dict)  # by role, already packed


def layer_rings(layer: Layer) -> tuple[Indices, NDArray[np.int16]]:
    """Choose a layer's keyed points, and bin the invariants of their rings.

    Small blobs come first, as Takeda found: they are short words, which seldom split or merge.
    """
    blobs = Blobs(positions(layer.codes), AREAS[layer.codes & 255], 1.0)
    centres = np.sort(blobs.areas.argsort(kind="stable")[: layer.keyed])
    rings = describe(blobs, centres, nearest(blobs.xy, RING, centres))
    return centres, to_bins(rings.invariants).astype(np.int16)


def _raw(array: NDArray[Any]) -> memoryview:
    return np.ascontiguousarray(array).view(np.uint8).data


def point_sections(pages: Sequence[IndexedPage]) -> tuple[NDArray[Any], NDArray[Any], Codes]:
    """Lay pages out flat: their sizes, their layers' records, and all their points."""
    layers = [(number, layer) for number, page in enumerate(pages) for layer in page.layers]
    rows = [(n, len(layer.codes), layer.keyed, layer.sigma, layer.ink) for n, layer in layers]
    records = np.array(rows, LAYER)
    sizes = np.array([(page.width, page.height) for page in pages], PAGE)
    points = np.concatenate([np.empty(0, "<u4"), *(layer.codes for _, layer in layers)])
    return sizes, records, points


def assemble(documents: Sequence[Document], pages: Sequence[IndexedPage], detail: Detail) -> Store:
    """Derive everything else in a pack from its points."""
    sizes, records, points = point_sections(pages)

    owners, bins, first = np.empty(0, np.intp), np.empty((INVARIANTS, 0), np.int16), 0
    owner_parts, bin_parts = [owners], [bins]
    for layer in (layer for page in pages for layer in page.layers):
        centres, binned = layer_rings(layer)
        owner_parts.append(centres + first)
        bin_parts.append(binned)
        first += len(layer.codes)
    owners, bins = np.concatenate(owner_parts), np.concatenate(bin_parts, axis=1)
    codebook = Codebook.learn(bins[:, :: len(owners) // LEARNING_SAMPLE + 1], LEVELS)
    batches = np.array_split(bins, len(owners) // KEYING_BATCH + 1, axis=1)
    keys = np.concatenate([codebook.keys(batch) for batch in batches])

    order = keys.argsort(kind="stable")
    keys, owners = keys[order], owners[order]
    on_page = records["page"].repeat(records["points"])[owners].astype(np.intp)
    extents = np.maximum(sizes["width"], sizes["height"])
    places = positions(points[owners]) * (extents[on_page, None] / STEPS)
    kin = families(keys, on_page, places, extents)
    kept = worth_keeping(keys, on_page)
    table = Table.build(keys[kept], owners[kept], len(points))

    settings = {"method": DEFAULT_METHOD, "detail": detail, "cuts": codebook.cuts}
    sections = stored(documents, sizes, kin, records, settings, table, points).sections
    for role in PAGE_ROLES:
        sections |= content_sections(role, [page.content.get(role, b"") for page in pages])
    return Store(sections)


def stored(
    documents: Sequence[Document],
    sizes: NDArray[Any],
    kin: NDArray[Any],
    records: NDArray[Any],
    settings: Mapping[str, object],
    table: Table,
    points: Codes,
) -> Store:
    """Put each part of a pack into its section."""
    return Store(
        {
            "recognition.documents": memoryview(pack_json([asdict(d) for d in documents])),
            "recognition.pages": _raw(sizes),
            "recognition.kin": _raw(kin),
            "recognition.layers": _raw(records),
            "recognition.keys": memoryview(pack_json(settings)),
            "recognition.table.pages": _raw(table.starts),
            "recognition.table.entries": _raw(table.entries),
            "recognition.points": _raw(points),
        }
    )
