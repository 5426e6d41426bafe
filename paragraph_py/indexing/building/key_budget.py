"""How many keys a compact pack gets: as many as fit in the size that its points leave over."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack.points import blob_counts
from paragraph_py.pack.store import DOCUMENTS, LAYERS, NEAR_DUPLICATE, POINTS, SIZES, Store
from paragraph_py.pack.table import LOAD, is_tagged

COMPACT_PAGE_BYTES = 2475  # on average; checksums and settings may add a few
MAX_KEYS_PER_LAYER = 256  # with more, a view is found no more often


def compact_key_budget(pages: int, points: int, sections: Mapping[str, Sized]) -> int:
    """Return how many keys a compact pack has room for, beside its other sections."""
    spent = NEAR_DUPLICATE.itemsize * pages
    spent += sum(len(sections[name]) for name in (DOCUMENTS, SIZES, LAYERS, POINTS))
    key_bytes = 4 + is_tagged(points) + 4 / LOAD
    return int((COMPACT_PAGE_BYTES * pages - spent) / key_bytes)


def choose_min_keys(layers: Iterable[NDArray[Any]], budget: int) -> tuple[int, int]:
    """Return the largest minimum of keys per layer within `budget`, and the total of keys.

    A view covers about the same share of any page, so every layer should have as many keys.

    Args:
        layers: all the `LAYER` records, in arrays.
        budget: keys in all.
    """
    # The total is piecewise linear in the minimum: each layer adds 1 to its slope over a range.
    slope_changes, already_keyed = np.zeros(MAX_KEYS_PER_LAYER + 1, np.int64), 0
    for records in layers:
        already_keyed += int(records["keyed"].sum(dtype=np.int64))
        available = np.maximum(blob_counts(records), records["keyed"])
        for counts, sign in ((records["keyed"], 1), (available, -1)):
            minimums = np.minimum(counts, MAX_KEYS_PER_LAYER).astype(np.intp)
            slope_changes += sign * np.bincount(minimums, minlength=len(slope_changes))
    totals = already_keyed + np.append(0, slope_changes.cumsum()[:-1].cumsum())
    minimum = max(int(totals.searchsorted(budget, "right")) - 1, 0)
    return minimum, int(totals[minimum])


def with_min_keys(layers: NDArray[Any], minimum: int) -> NDArray[Any]:
    """Return `LAYER` records that each have `minimum` keyed points, or all that they have."""
    layers = layers.copy()
    layers["keyed"] = np.maximum(layers["keyed"], np.minimum(blob_counts(layers), minimum))
    return layers


def keyed_counts(store: Store) -> NDArray[np.uint32]:
    """Return how many points of each layer have keys.

    A compact pack's records give only the number before the minimum was applied.
    """
    if store.detail != "compact" or store.method != DEFAULT_METHOD:
        return store.layers["keyed"]
    budget = compact_key_budget(len(store.pages), len(store.points), store.sections.parts)
    return with_min_keys(store.layers, choose_min_keys([store.layers], budget)[0])["keyed"]
