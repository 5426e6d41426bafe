"""Families of pages that share much of their print, such as forms from one template."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.geometry import Floats, Indices, Points
from paragraph_py.keys.codebook import Keys
from paragraph_py.pack.store import KIN
from paragraph_py.pack.table import runs

MIN_SHARED = 8  # keys in the same places, give or take one shift
MIN_SHARE = 0.1  # of the page's keys
SHIFT_TOLERANCE = 0.003  # of the page's longer side: about 1 mm


def families(keys: Keys, pages: Indices, places: Points, extents: Floats) -> NDArray[Any]:
    """Tie each page to the earlier page with which it shares most keys, if that is many.

    Args:
        keys: (E,) sorted, and within a key by page.
        pages: (E,) the page of each.
        places: (E, 2) where on it.
        extents: (P,) each page's longer side.

    Returns:
        (P,) `KIN` records.
    """
    count = len(extents)
    kin = np.zeros(count, KIN)
    kin["family"] = np.arange(count)
    starts, lengths = runs(keys)
    first = starts.repeat(lengths)
    shared = (pages != pages[first]).nonzero()[0]
    pairs = pages[shared].astype(np.int64) * count + pages[first[shared]]
    order = pairs.argsort(kind="stable")
    shared, pairs = shared[order], pairs[order]
    needed = np.maximum(np.bincount(pages, minlength=count) * MIN_SHARE, MIN_SHARED)
    starts, lengths = runs(pairs)
    large = lengths >= MIN_SHARED
    for start, length in zip(starts[large].tolist(), lengths[large].tolist(), strict=True):
        page, leader = divmod(int(pairs[start]), count)
        if length < needed[page]:
            continue
        entries = shared[start : start + length]
        shifts = places[entries] - places[first[entries]]
        shift = np.sort(shifts, axis=0)[length // 2]
        agreeing = (np.abs(shifts - shift).max(axis=1) < SHIFT_TOLERANCE * extents[page]).sum()
        if agreeing >= needed[page]:
            needed[page] = agreeing + 1
            family, dx, dy = kin[leader].item()
            kin[page] = (family, dx + shift[0], dy + shift[1])
    return kin
