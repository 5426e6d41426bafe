"""Families of pages that share much of their print, such as forms from one template."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.geometry import Floats
from paragraph_py.indexing.scratch import SLICE_BITS, Scratch, Sorter
from paragraph_py.pack.points import POSITION_STEPS, decode_positions
from paragraph_py.pack.store import NEAR_DUPLICATE
from paragraph_py.pack.table import find_runs

MIN_SHARED = 8  # keys in the same places, give or take one shift
MIN_SHARE = 0.1  # of the page's keys
SHIFT_TOLERANCE = 0.003  # of the page's longer side: about 1 mm

# One key on two pages. `key` is the later page and then the earlier; the codes are their points'.
_SHARED = np.dtype([("key", "<u8"), ("later", "<u4"), ("earlier", "<u4")])


def no_kin(count: int) -> NDArray[Any]:
    """`KIN` records for pages that are each alone."""
    kin = np.zeros(count, NEAR_DUPLICATE)
    kin["group"] = np.arange(count)
    return kin


def pair_key(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.uint64]:
    """One number for two pages, which sorts by the first."""
    return first.astype(np.uint64) << 32 | second.astype(np.uint64)


def by_pages(scratch: Scratch, dtype: np.dtype[Any], count: int) -> Sorter:
    """A sorter of `pair_key`s among `count` pages, in which no first page is in two parts."""
    return Sorter(scratch, dtype, 32 + max(count.bit_length(), SLICE_BITS))


class Kinship:
    """Ties each page to the earlier page with which it shares most keys, if that is many."""

    def __init__(self, scratch: Scratch, extents: Floats) -> None:
        """`extents` has each page's longer side."""
        self._extents = extents
        self._keys = np.zeros(len(extents), np.int32)
        self._shared = by_pages(scratch, _SHARED, len(extents))

    def add(self, entries: NDArray[Any]) -> None:
        """Take all the entries of some keys: `key`, `page` and `code`, by key and then by page."""
        pages, codes = entries["page"], entries["code"]
        self._keys += np.bincount(pages.astype(np.intp), minlength=len(self._keys))
        starts, lengths = find_runs(entries["key"])
        first = starts.repeat(lengths)
        rows = (pages != pages[first]).nonzero()[0]
        shared = np.empty(len(rows), _SHARED)
        shared["key"] = pair_key(pages[rows], pages[first[rows]])
        shared["later"], shared["earlier"] = codes[rows], codes[first[rows]]
        self._shared.add(shared)

    def families(self) -> NDArray[Any]:
        """A `KIN` record for each page."""
        extents, kin = self._extents, no_kin(len(self._extents))
        needed = np.maximum(self._keys * MIN_SHARE, MIN_SHARED)
        for part in self._shared.parts():
            starts, lengths = find_runs(part["key"])
            large = lengths >= MIN_SHARED
            for start, length in zip(starts[large].tolist(), lengths[large].tolist(), strict=True):
                shared = part[start : start + length]
                page, leader = divmod(int(shared["key"][0]), 1 << 32)
                if length < needed[page]:
                    continue
                shifts = decode_positions(shared["later"]) * (extents[page] / POSITION_STEPS)
                shifts -= decode_positions(shared["earlier"]) * (extents[leader] / POSITION_STEPS)
                shift = np.sort(shifts, axis=0)[length // 2]
                misses = np.abs(shifts - shift).max(axis=1)
                agreeing = (misses < SHIFT_TOLERANCE * extents[page]).sum()
                if agreeing >= needed[page]:
                    needed[page] = agreeing + 1
                    family, dx, dy = kin[leader].item()
                    kin[page] = (family, dx + shift[0], dy + shift[1])
        return kin
