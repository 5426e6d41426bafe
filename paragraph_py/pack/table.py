"""The hash table from keys to points: flat arrays, paged by key range."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from paragraph_py.features.codebook import Keys
from paragraph_py.geometry import Indices, Mask
from paragraph_py.pack.damage import require
from paragraph_py.pack.sections import Sections

STARTS, ENTRIES, TAGS = (f"recognition.table.{part}" for part in ("pages", "entries", "tags"))

LOAD = 6  # entries a table page, on average
BUCKET_SIZE = 16  # entries a table page, at most; a lookup reads this many and never branches
MAX_ENTRIES_PER_KEY = 6  # entries a key, at most
MIN_CHECK_BITS = (
    9  # of the key in an entry; with fewer to spare, each entry gets a byte more: its tag
)
SIEVE_BATCH = 1 << 14  # table pages at a time, to bound memory
_HALF = np.uint64(32)


@dataclass(frozen=True)
class Hits:
    """The entries that a lookup found, in the order of the keys asked."""

    key_indices: Indices  # (H,) the key's place among those asked
    points: Indices  # (H,) the point's number in the pack
    copies: Indices  # (H,) how many points share the key


def find_runs(values: NDArray[Any]) -> tuple[Indices, Indices]:
    """Where each run of equal values starts, and its length."""
    edges = np.ones(len(values) + 1, np.bool_)
    edges[1:-1] = values[1:] != values[:-1]
    bounds = edges.nonzero()[0]
    return bounds[:-1], bounds[1:] - bounds[:-1]


def index_within_runs(lengths: Indices) -> Indices:
    """Count from 0 within each of a row of runs."""
    return np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)


def select_table_entries(keys: Keys, pages: NDArray[Any]) -> Mask:
    """Set aside over-common keys, given entries sorted by key and then by page.

    A key that repeats within pages (dot leaders, columns of figures) names no place, and goes. One
    that appears once on each of many pages (a template) keeps its first few entries: they lead to
    the family of look-alikes, which is then compared as a whole.
    """
    starts, lengths = find_runs(keys)
    new_page = np.ones(len(keys), np.bool_)
    new_page[1:] = pages[1:] != pages[:-1]
    new_page[starts] = True
    on_pages = np.bincount(np.arange(len(starts)).repeat(lengths), new_page)
    regular = (lengths > MAX_ENTRIES_PER_KEY) & (lengths > 1.5 * on_pages)
    kept: Mask = ~regular.repeat(lengths) & (index_within_runs(lengths) < MAX_ENTRIES_PER_KEY)
    return kept


def _page_of(keys: Keys, pages: int) -> Indices:
    return ((keys >> _HALF) * np.uint64(pages) >> _HALF).astype(np.intp)


def _flags(keys: NDArray[np.integer]) -> Keys:
    return np.uint64(1) << (keys & 63).astype(np.uint64, copy=False)


def _tags(keys: Keys) -> NDArray[np.uint8]:
    return (keys >> np.uint64(24)).astype(np.uint8)


def is_tagged(points: int) -> bool:
    """Whether a pack has so many points that their numbers crowd the key out of an entry."""
    return points.bit_length() + MIN_CHECK_BITS > 32


def build_table(
    parts: Iterable[tuple[Keys, NDArray[Any]]], total: int, points: int
) -> Iterator[tuple[str, NDArray[Any]]]:
    """Make a table, a stretch at a time: gives the names of sections and what to append to them.

    Args:
        parts: keys, ascending from first part to last, and the point that owns each.
        total: keys in all.
        points: in the pack.
    """
    count, bits, tagged = total // LOAD + 1, points.bit_length(), is_tagged(points)
    keys, owners = np.empty(0, np.uint64), np.empty(0, np.uint32)
    seen = next_page = written = 0
    for more_keys, more_owners in parts:
        seen += len(more_keys)
        keys, owners = np.append(keys, more_keys), np.append(owners, more_owners.astype(np.uint32))
        pages = _page_of(keys, count)
        # The next part may have more for the last of these pages.
        stop = count if seen == total else int(pages.max(initial=next_page))
        ready = int(pages.searchsorted(stop))
        # Where a page overflows, the later copies of a key give way to the first of the others.
        copies = index_within_runs(find_runs(keys[:ready])[1])
        order = (pages[:ready].astype(np.int64) << 32 | copies).argsort(kind="stable")
        kept = order[index_within_runs(find_runs(pages[:ready])[1]) < BUCKET_SIZE]
        starts = pages[kept].searchsorted(np.arange(next_page, stop)).astype("<u4")
        yield STARTS, starts + np.uint32(written)
        yield ENTRIES, keys[kept].astype("<u4") << bits | owners[kept]
        if tagged:
            yield TAGS, _tags(keys[kept])
        keys, owners, next_page, written = keys[ready:], owners[ready:], stop, written + len(kept)
    yield STARTS, np.full(count + 1 - next_page, written, "<u4")
    yield ENTRIES, np.zeros(BUCKET_SIZE, "<u4")
    if tagged:
        yield TAGS, np.zeros(BUCKET_SIZE, np.uint8)


class Table:
    """An entry holds a point's number in its low bits and part of the key above them."""

    def __init__(self, sections: Sections, points: int) -> None:
        self._points, self._bits, self._parts = points, points.bit_length(), sections.parts
        self._tagged = TAGS in sections
        # Format 1 widened its entries where format 2 adds tags.
        self._dtype = np.dtype("<u8" if is_tagged(points) and not self._tagged else "<u4")
        self._starts = np.frombuffer(self._parts[STARTS].data, "<u4")
        self._entries = np.frombuffer(self._parts[ENTRIES].data, self._dtype)
        self.bucket_count = len(self._starts) - 1
        require(self.bucket_count > 0, "its table has no pages")
        self._parts[STARTS].need(4 * self.bucket_count, 4 * self.bucket_count + 4)
        self._last = int(self._starts[-1])
        require(self._last + BUCKET_SIZE == len(self._entries), "its table is out of bounds")
        if self._tagged:
            tags = np.frombuffer(self._parts[TAGS].data, np.uint8)
            require(len(tags) == len(self._entries), "its table is out of bounds")
            # One item for each window, not a row: fetches from memory then overlap.
            self._windows = np.ndarray(self._last + 1, f"V{BUCKET_SIZE}", tags, strides=(1,))
        else:
            self._windows = sliding_window_view(self._entries, BUCKET_SIZE)
            self._sieve = self._make_sieve()

    def _make_sieve(self) -> Keys:
        """A word for each page of a small table, with a bit set for each of its keys.

        It turns nine lookups in ten away before they touch the entries.
        """
        for name in (STARTS, ENTRIES):
            self._parts[name].need(0, len(self._parts[name]))
        require((self._starts[1:] >= self._starts[:-1]).all(), "its table is out of order")
        sieve = np.zeros(self.bucket_count, np.uint64)
        for first in range(0, self.bucket_count, SIEVE_BATCH):
            bounds = self._starts[first : first + SIEVE_BATCH + 1].astype(np.intp)
            flags = _flags(self._entries[bounds[0] : bounds[-1] + 1] >> self._bits)
            sieve[first : first + SIEVE_BATCH] = np.bitwise_or.reduceat(
                flags, bounds[:-1] - bounds[0]
            )
        return sieve

    def _sieved(self, keys: Keys) -> tuple[Indices, NDArray[Any]]:
        pages = _page_of(keys, self.bucket_count)
        passed = ((self._sieve[pages] & _flags(keys)) != 0).nonzero()[0]
        keys, pages = keys[passed], pages[passed]
        starts = self._starts[pages]
        found = self._windows[starts]
        found ^= (keys.astype(self._dtype) << self._bits)[:, None]
        # What is left of an entry with the same key is its point's number.
        slots = (found.reshape(-1) < self._points).nonzero()[0]
        asked = slots // BUCKET_SIZE
        own = starts[asked] + slots % BUCKET_SIZE < self._starts[pages[asked] + 1]
        return passed[asked[own]], found.reshape(-1)[slots[own]]

    def _by_tags(self, keys: Keys) -> tuple[Indices, NDArray[Any]]:
        """Read each key's page of tags, and only those entries whose tags agree."""
        pages = _page_of(keys, self.bucket_count)
        self._parts[STARTS].need_many(4 * pages, 4 * pages + 8)
        starts = np.minimum(self._starts[pages], self._last).astype(np.intp)
        self._parts[TAGS].need_many(starts, starts + BUCKET_SIZE)
        slots = (self._windows[starts].view(np.uint8) == _tags(keys).repeat(BUCKET_SIZE)).nonzero()[
            0
        ]
        asked = slots // BUCKET_SIZE
        slots = starts[asked] + slots % BUCKET_SIZE
        own = slots < self._starts[pages[asked] + 1]
        asked, slots = asked[own], slots[own]
        self._parts[ENTRIES].need_many(4 * slots, 4 * slots + 4)
        found = self._entries[slots] ^ keys[asked].astype(np.uint32) << self._bits
        same = found < self._points
        return asked[same], found[same]

    def lookup(self, keys: Keys) -> Hits:
        """Find the points stored under each key."""
        asked, points = self._by_tags(keys) if self._tagged else self._sieved(keys)
        lengths = find_runs(asked)[1]
        return Hits(asked, points.astype(np.intp), lengths.repeat(lengths))

    def read_buckets(self, first: int, stop: int) -> tuple[Indices, Indices]:
        """Unpack some table pages: a number for each entry's key, and its point, sorted by both."""
        starts = np.frombuffer(self._parts[STARTS].read(4 * first, 4 * stop + 4), "<u4")
        low, high, size = int(starts[0]), int(starts[-1]), self._dtype.itemsize
        lengths = np.diff(starts.astype(np.int64))
        in_order = high <= self._last and ((lengths >= 0) & (lengths <= BUCKET_SIZE)).all()
        require(in_order, "its table is out of order")
        entries = np.frombuffer(self._parts[ENTRIES].read(size * low, size * high), self._dtype)
        homes = np.arange(len(lengths), dtype=np.int64).repeat(lengths.astype(np.intp)) << 8
        if self._tagged:
            homes |= np.frombuffer(self._parts[TAGS].read(low, high), np.uint8)
        points = entries & ((1 << self._bits) - 1)
        order = np.lexsort((entries, homes))
        order = order[points[order] < self._points]  # a table written wrongly may name others
        checks, homes = entries[order] >> self._bits, homes[order]
        new_key = np.ones(len(order), np.bool_)
        new_key[1:] = (homes[1:] != homes[:-1]) | (checks[1:] != checks[:-1])
        return new_key.cumsum(), points[order].astype(np.intp)
