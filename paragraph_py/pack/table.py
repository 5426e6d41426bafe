"""The hash table from keys to points: two flat arrays, paged by key range."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from paragraph_py.geometry import Indices, Mask
from paragraph_py.keys.codebook import Keys
from paragraph_py.pack.container import require

LOAD = 6  # entries a table page, on average
PAGE = 16  # entries a table page, at most; a lookup reads this many and never branches
COMMON = 6  # entries a key, at most
MIN_CHECK_BITS = 9  # of the key in an entry; with fewer to spare, entries take 64 bits
SIEVE_BATCH = 1 << 14  # table pages at a time, to bound memory
_HALF = np.uint64(32)


@dataclass(frozen=True)
class Hits:
    """The entries that a lookup found, in the order of the keys asked."""

    asked: Indices  # (H,) the key's place among those asked
    points: Indices  # (H,) the point's number in the pack
    copies: Indices  # (H,) how many points share the key


def runs(values: NDArray[Any]) -> tuple[Indices, Indices]:
    """Where each run of equal values starts, and its length."""
    edges = np.ones(len(values) + 1, np.bool_)
    edges[1:-1] = values[1:] != values[:-1]
    bounds = edges.nonzero()[0]
    return bounds[:-1], bounds[1:] - bounds[:-1]


def places(lengths: Indices) -> Indices:
    """Count from 0 within each of a row of runs."""
    return np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)


def worth_keeping(keys: Keys, pages: Indices) -> Mask:
    """Set aside over-common keys, given entries sorted by key and then by page.

    A key that repeats within pages (dot leaders, columns of figures) names no place, and goes. One
    that appears once on each of many pages (a template) keeps its first few entries: they lead to
    the family of look-alikes, which is then compared as a whole.
    """
    starts, lengths = runs(keys)
    new_page = np.ones(len(keys), np.bool_)
    new_page[1:] = pages[1:] != pages[:-1]
    new_page[starts] = True
    on_pages = np.bincount(np.arange(len(starts)).repeat(lengths), new_page)
    regular = (lengths > COMMON) & (lengths > 1.5 * on_pages)
    kept: Mask = ~regular.repeat(lengths) & (places(lengths) < COMMON)
    return kept


def _page_of(keys: Keys, pages: int) -> Indices:
    return ((keys >> _HALF) * np.uint64(pages) >> _HALF).astype(np.intp)


def _flags(keys: NDArray[np.unsignedinteger]) -> Keys:
    return np.uint64(1) << (keys & 63).astype(np.uint64, copy=False)


class Table:
    """An entry holds a point's number in its low bits and part of the key above them."""

    def __init__(self, starts: memoryview, entries: memoryview, points: int) -> None:
        self._points = points
        self._bits, self._dtype = self._layout(points)
        self.starts = np.frombuffer(starts, "<u4")
        self.entries = np.frombuffer(entries, self._dtype)
        require(len(self.starts) > 1, "its table has no pages")
        require((self.starts[1:] >= self.starts[:-1]).all(), "its table is out of order")
        require(int(self.starts[-1]) + PAGE == len(self.entries), "its table is out of bounds")
        self._windows = sliding_window_view(self.entries, PAGE)
        # A word for each page, with a bit set for each of its keys, turns nine lookups in ten
        # away before they touch the entries.
        self._sieve = np.zeros(len(self.starts) - 1, np.uint64)
        for first in range(0, len(self._sieve), SIEVE_BATCH):
            bounds = self.starts[first : first + SIEVE_BATCH + 1].astype(np.intp)
            flags = _flags(self.entries[bounds[0] : bounds[-1] + 1] >> self._bits)
            self._sieve[first : first + SIEVE_BATCH] = np.bitwise_or.reduceat(
                flags, bounds[:-1] - bounds[0]
            )

    @staticmethod
    def _layout(points: int) -> tuple[int, np.dtype[Any]]:
        bits = points.bit_length()
        return bits, np.dtype("<u4" if bits + MIN_CHECK_BITS <= 32 else "<u8")

    @classmethod
    def build(cls, keys: Keys, owners: Indices, points: int) -> Table:
        """Make a table of sorted keys, each owned by one of the pack's `points`."""
        bits, dtype = cls._layout(points)
        count = len(keys) // LOAD + 1
        pages = _page_of(keys, count)
        # Where a page overflows, the later copies of a key give way to the first of the others.
        order = np.lexsort((places(runs(keys)[1]), pages))
        kept = order[places(runs(pages)[1]) < PAGE]
        entries = np.zeros(len(kept) + PAGE, dtype)
        entries[:-PAGE] = keys[kept].astype(dtype) << bits | owners[kept].astype(dtype)
        starts = pages[kept].searchsorted(np.arange(count + 1)).astype("<u4")
        return cls(starts.data.cast("B"), entries.data.cast("B"), points)

    def lookup(self, keys: Keys) -> Hits:
        """Find the points stored under each key."""
        pages = _page_of(keys, len(self.starts) - 1)
        passed = ((self._sieve[pages] & _flags(keys)) != 0).nonzero()[0]
        keys, pages = keys[passed], pages[passed]
        starts = self.starts[pages]
        found = self._windows[starts]
        found ^= (keys.astype(self._dtype) << self._bits)[:, None]
        # What is left of an entry with the same key is its point's number.
        slots = (found.reshape(-1) < self._points).nonzero()[0]
        asked = slots // PAGE
        own = starts[asked] + slots % PAGE < self.starts[pages[asked] + 1]
        slots, asked = slots[own], asked[own]
        lengths = runs(asked)[1]
        return Hits(
            passed[asked], found.reshape(-1)[slots].astype(np.intp), lengths.repeat(lengths)
        )
