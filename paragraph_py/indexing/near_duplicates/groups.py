"""Near-duplicate groups: the pages that have many of the same keys in the same positions."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.geometry import Floats
from paragraph_py.indexing.scratch import SLICE_BITS, ExternalSorter, ScratchFactory
from paragraph_py.pack.points import POSITION_STEPS, decode_positions
from paragraph_py.pack.store import NEAR_DUPLICATE, Store
from paragraph_py.pack.table import find_runs

MIN_SHARED_KEYS = 8  # in the same positions, apart from one shift of the whole page
MIN_SHARED_SHARE = 0.1  # of the page's keys
SHIFT_TOLERANCE = 0.003  # of the page's longer side: about 1 mm

# One key on two pages: the `pair_key` of the later page and the earlier, and their packed points.
_SHARED = np.dtype([("key", "<u8"), ("later", "<u4"), ("earlier", "<u4")])


def ungrouped(count: int) -> NDArray[Any]:
    """Return `NEAR_DUPLICATE` records for pages that are each alone in a group."""
    records = np.zeros(count, NEAR_DUPLICATE)
    records["group"] = np.arange(count)
    return records


def pair_key(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.uint64]:
    """Combine two arrays of 32-bit numbers into keys that sort by the first."""
    return first.astype(np.uint64) << 32 | second.astype(np.uint64)


def page_pair_sorter(scratch: ScratchFactory, dtype: np.dtype[Any], count: int) -> ExternalSorter:
    """Return a sorter for the `pair_key`s of `count` pages.

    All the pairs that have the same first page come out in one part.
    """
    return ExternalSorter(scratch, dtype, 32 + max(count.bit_length(), SLICE_BITS))


class NearDuplicateGrouper:
    """Puts each page in the group of the earlier page that shares most of its keys.

    A page that shares few keys with any earlier page starts a group of its own.
    """

    def __init__(self, scratch: ScratchFactory, extents: Floats) -> None:
        """`extents` has each page's longer side."""
        self._extents = extents
        self._key_counts = np.zeros(len(extents), np.int32)
        self._shared = page_pair_sorter(scratch, _SHARED, len(extents))

    def add(self, entries: NDArray[Any]) -> None:
        """Add all the entries of some keys, sorted by key and then by page.

        Each has the fields `key`, `page` and `packed`, which is its point.
        """
        pages, packed = entries["page"], entries["packed"]
        self._key_counts += np.bincount(pages.astype(np.intp), minlength=len(self._key_counts))
        starts, lengths = find_runs(entries["key"])
        first = starts.repeat(lengths)
        rows = (pages != pages[first]).nonzero()[0]
        shared = np.empty(len(rows), _SHARED)
        shared["key"] = pair_key(pages[rows], pages[first[rows]])
        shared["later"], shared["earlier"] = packed[rows], packed[first[rows]]
        self._shared.add(shared)

    def finish(self) -> NDArray[Any]:
        """Return a `NEAR_DUPLICATE` record for each page."""
        extents, records = self._extents, ungrouped(len(self._extents))
        required = np.maximum(self._key_counts * MIN_SHARED_SHARE, MIN_SHARED_KEYS)
        for part in self._shared.sorted_parts():
            starts, lengths = find_runs(part["key"])
            large = lengths >= MIN_SHARED_KEYS
            for start, length in zip(starts[large].tolist(), lengths[large].tolist(), strict=True):
                shared = part[start : start + length]
                page, earlier = divmod(int(shared["key"][0]), 1 << 32)
                if length < required[page]:
                    continue
                shifts = decode_positions(shared["later"]) * (extents[page] / POSITION_STEPS)
                shifts -= decode_positions(shared["earlier"]) * (extents[earlier] / POSITION_STEPS)
                shift = np.sort(shifts, axis=0)[length // 2]
                errors = np.abs(shifts - shift).max(axis=1)
                agreeing = (errors < SHIFT_TOLERANCE * extents[page]).sum()
                if agreeing >= required[page]:
                    required[page] = agreeing + 1
                    group, dx, dy = records[earlier].item()
                    records[page] = (group, dx + shift[0], dy + shift[1])
        return records


def records_of_subset(store: Store, pages: list[int]) -> NDArray[Any]:
    """Return the `NEAR_DUPLICATE` records for a new pack that has only some of a pack's pages."""
    records = store.near_duplicates[pages]
    groups = records["group"].tolist()
    records["group"] = firsts = [groups.index(group) for group in groups]
    for shifts in (records["dx"], records["dy"]):
        shifts -= shifts[firsts]
    return records
