"""A compact pack spends on further keys whatever its points leave of its size."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack.points import blob_counts
from paragraph_py.pack.store import DOCUMENTS, LAYERS, NEAR_DUPLICATE, POINTS, SIZES, Store
from paragraph_py.pack.table import LOAD, is_tagged

COMPACT_BYTES = 2475  # a page, on average; checksums and settings may add a few
MOST_KEYS = 256  # a layer: with more, a view is found no more often


def spare_keys(pages: int, points: int, sections: Mapping[str, Sized]) -> int:
    """How many keys a compact pack has room for beside its other sections."""
    spent = NEAR_DUPLICATE.itemsize * pages
    spent += sum(len(sections[name]) for name in (DOCUMENTS, SIZES, LAYERS, POINTS))
    key_bytes = 4 + is_tagged(points) + 4 / LOAD
    return int((COMPACT_BYTES * pages - spent) / key_bytes)


def fill_level(layers: Iterable[NDArray[Any]], room: int) -> tuple[int, int]:
    """The most keys that every layer can be brought up to within `room`, and the keys in all.

    A view takes in about the same share of any page, so layers deserve equal numbers of keys.
    """
    rises, own = np.zeros(MOST_KEYS + 1, np.int64), 0
    for records in layers:
        own += int(records["keyed"].sum(dtype=np.int64))
        most = np.maximum(blob_counts(records), records["keyed"])
        for counts, sign in ((records["keyed"], 1), (most, -1)):
            levels = np.minimum(counts, MOST_KEYS).astype(np.intp)
            rises += sign * np.bincount(levels, minlength=len(rises))
    totals = own + np.append(0, rises.cumsum()[:-1].cumsum())
    level = max(int(totals.searchsorted(room, "right")) - 1, 0)
    return level, int(totals[level])


def filled(layers: NDArray[Any], level: int) -> NDArray[Any]:
    """`LAYER` records with at least `level` keyed points each, where they have that many."""
    layers = layers.copy()
    layers["keyed"] = np.maximum(layers["keyed"], np.minimum(blob_counts(layers), level))
    return layers


def keyed_counts(store: Store) -> NDArray[np.uint32]:
    """How many points of each layer were keyed: a compact pack records only the least."""
    if store.detail != "compact" or store.method != DEFAULT_METHOD:
        return store.layers["keyed"]
    room = spare_keys(len(store.pages), len(store.points), store.sections.parts)
    return filled(store.layers, fill_level([store.layers], room)[0])["keyed"]
