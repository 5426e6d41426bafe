"""The hash table from 64-bit keys to points.

Entries lie in one flat array, sorted into buckets by the keys' high bits. An entry has 32 bits: a
point's index in the low bits, and as many of the key's low bits as fit above it. The section
`recognition.table.pages` has each bucket's first entry.
"""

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

LOAD = 6  # entries in a bucket, on average
BUCKET_SIZE = 16  # entries in a bucket, at most; a lookup reads this many and never branches
MAX_ENTRIES_PER_KEY = 6
FIRST_ENTRIES = 2  # of those, that go to the first pages that have the key
# If an entry has room for fewer bits of its key than this, it gets one more byte: its tag.
MIN_CHECK_BITS = 9
FILTER_BATCH = 1 << 14  # buckets at a time while the filter is built, to bound memory
_HALF = np.uint64(32)


@dataclass(frozen=True)
class Hits:
    """The entries that a lookup found, in the order of the query's keys."""

    key_indices: Indices  # (H,) which of the query's keys was found
    points: Indices  # (H,) the point's index in the pack
    copies: Indices  # (H,) how many points share the key


def find_runs(values: NDArray[Any]) -> tuple[Indices, Indices]:
    """Return where each run of equal values starts, and its length."""
    edges = np.ones(len(values) + 1, np.bool_)
    edges[1:-1] = values[1:] != values[:-1]
    bounds = edges.nonzero()[0]
    return bounds[:-1], bounds[1:] - bounds[:-1]


def index_within_runs(lengths: Indices) -> Indices:
    """Return each item's index within its run: lengths [2, 3] give [0, 1, 0, 1, 2]."""
    return np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)


def select_table_entries(keys: Keys, pages: NDArray[Any]) -> Mask:
    """Mark the entries to store, given entries sorted by key and then by page.

    A key that repeats within pages (dot leaders, columns of figures) identifies no position, and is
    dropped. A key that occurs once on each of many pages keeps only a few entries. Some are always
    the first, so that their votes add up and lead to a template's near-duplicate group. The rest
    depend on the key, so that each page that has a notice in common with others keeps some of it.
    """
    starts, lengths = find_runs(keys)
    is_new_page = np.ones(len(keys), np.bool_)
    is_new_page[1:] = pages[1:] != pages[:-1]
    is_new_page[starts] = True
    page_counts = np.bincount(np.arange(len(starts)).repeat(lengths), is_new_page)
    is_pattern = (lengths > MAX_ENTRIES_PER_KEY) & (lengths > 1.5 * page_counts)
    later = index_within_runs(lengths) - FIRST_ENTRIES
    turns = (later + keys.astype(np.uint32)) % np.maximum(lengths - FIRST_ENTRIES, 1).repeat(
        lengths
    )
    is_chosen = (later < 0) | (turns < MAX_ENTRIES_PER_KEY - FIRST_ENTRIES)
    kept: Mask = ~is_pattern.repeat(lengths) & is_chosen
    return kept


def _bucket_of(keys: Keys, bucket_count: int) -> Indices:
    return ((keys >> _HALF) * np.uint64(bucket_count) >> _HALF).astype(np.intp)


def _filter_bits(keys: NDArray[np.integer]) -> Keys:
    """Return a word for each key with one bit set, which the key's low six bits choose."""
    return np.uint64(1) << (keys & 63).astype(np.uint64, copy=False)


def _tags(keys: Keys) -> NDArray[np.uint8]:
    return (keys >> np.uint64(24)).astype(np.uint8)


def is_tagged(points: int) -> bool:
    """Return whether a pack has so many points that its entries need tags."""
    return points.bit_length() + MIN_CHECK_BITS > 32


def build_table(
    parts: Iterable[tuple[Keys, NDArray[Any]]], total: int, points: int
) -> Iterator[tuple[str, NDArray[Any]]]:
    """Build a table piece by piece, yielding a section's name and an array to append to it.

    Args:
        parts: pairs of keys and the index of each key's point. Keys ascend through all the parts.
        total: how many keys there are in all.
        points: how many points the pack has.
    """
    bucket_count, bits, tagged = total // LOAD + 1, points.bit_length(), is_tagged(points)
    keys, key_points = np.empty(0, np.uint64), np.empty(0, np.uint32)
    seen = next_bucket = written = 0
    for more_keys, more_points in parts:
        seen += len(more_keys)
        keys = np.append(keys, more_keys)
        key_points = np.append(key_points, more_points.astype(np.uint32))
        buckets = _bucket_of(keys, bucket_count)
        # The next part may have more for the last of these buckets.
        stop = bucket_count if seen == total else int(buckets.max(initial=next_bucket))
        ready = int(buckets.searchsorted(stop))
        # In a bucket that overflows, every key gets one entry before any key gets a second.
        copies = index_within_runs(find_runs(keys[:ready])[1])
        order = (buckets[:ready].astype(np.int64) << 32 | copies).argsort(kind="stable")
        kept = order[index_within_runs(find_runs(buckets[:ready])[1]) < BUCKET_SIZE]
        starts = buckets[kept].searchsorted(np.arange(next_bucket, stop)).astype("<u4")
        yield STARTS, starts + np.uint32(written)
        yield ENTRIES, keys[kept].astype("<u4") << bits | key_points[kept]
        if tagged:
            yield TAGS, _tags(keys[kept])
        keys, key_points = keys[ready:], key_points[ready:]
        next_bucket, written = stop, written + len(kept)
    yield STARTS, np.full(bucket_count + 1 - next_bucket, written, "<u4")
    yield ENTRIES, np.zeros(BUCKET_SIZE, "<u4")
    if tagged:
        yield TAGS, np.zeros(BUCKET_SIZE, np.uint8)


class Table:
    """Looks keys up in a pack's table."""

    def __init__(self, sections: Sections, points: int) -> None:
        self._points, self._bits, self._parts = points, points.bit_length(), sections.parts
        self._tagged = TAGS in sections
        require(self._tagged or not is_tagged(points), "its table has no tags")
        self._starts = np.frombuffer(self._parts[STARTS].data, "<u4")
        self._entries = np.frombuffer(self._parts[ENTRIES].data, "<u4")
        self.bucket_count = len(self._starts) - 1
        require(self.bucket_count > 0, "its table has no buckets")
        self._parts[STARTS].need(4 * self.bucket_count, 4 * self.bucket_count + 4)
        self._entry_count = int(self._starts[-1])
        require(self._entry_count + BUCKET_SIZE == len(self._entries), "its table is out of bounds")
        if self._tagged:
            tags = np.frombuffer(self._parts[TAGS].data, np.uint8)
            require(len(tags) == len(self._entries), "its table is out of bounds")
            # Each window is one item rather than a row, so that reads from memory overlap.
            self._windows = np.ndarray(self._entry_count + 1, f"V{BUCKET_SIZE}", tags, strides=(1,))
        else:
            self._windows = sliding_window_view(self._entries, BUCKET_SIZE)
            self._filter = self._build_filter()

    def _build_filter(self) -> Keys:
        """Build a Bloom filter for a small table: a word per bucket, a bit per key.

        It rejects nine lookups in ten before they touch the entries.
        """
        for name in (STARTS, ENTRIES):
            self._parts[name].need(0, len(self._parts[name]))
        require((self._starts[1:] >= self._starts[:-1]).all(), "its table is out of order")
        words = np.zeros(self.bucket_count, np.uint64)
        for first in range(0, self.bucket_count, FILTER_BATCH):
            bounds = self._starts[first : first + FILTER_BATCH + 1].astype(np.intp)
            flags = _filter_bits(self._entries[bounds[0] : bounds[-1] + 1] >> self._bits)
            offsets = bounds[:-1] - bounds[0]
            words[first : first + FILTER_BATCH] = np.bitwise_or.reduceat(flags, offsets)
        return words

    def _lookup_filtered(self, keys: Keys) -> tuple[Indices, NDArray[Any]]:
        buckets = _bucket_of(keys, self.bucket_count)
        passed = ((self._filter[buckets] & _filter_bits(keys)) != 0).nonzero()[0]
        keys, buckets = keys[passed], buckets[passed]
        starts = self._starts[buckets]
        found = self._windows[starts]
        found ^= (keys.astype(np.uint32) << self._bits)[:, None]
        # If an entry has the same key, the XOR leaves just its point's index.
        slots = (found.reshape(-1) < self._points).nonzero()[0]
        key_indices = slots // BUCKET_SIZE
        ends = self._starts[buckets[key_indices] + 1]
        in_bucket = starts[key_indices] + slots % BUCKET_SIZE < ends
        return passed[key_indices[in_bucket]], found.reshape(-1)[slots[in_bucket]]

    def _lookup_tagged(self, keys: Keys) -> tuple[Indices, NDArray[Any]]:
        """Read each key's bucket of tags, and then only the entries whose tags match."""
        buckets = _bucket_of(keys, self.bucket_count)
        self._parts[STARTS].need_many(4 * buckets, 4 * buckets + 8)
        starts = np.minimum(self._starts[buckets], self._entry_count).astype(np.intp)
        self._parts[TAGS].need_many(starts, starts + BUCKET_SIZE)
        stored_tags = self._windows[starts].view(np.uint8)
        slots = (stored_tags == _tags(keys).repeat(BUCKET_SIZE)).nonzero()[0]
        key_indices = slots // BUCKET_SIZE
        slots = starts[key_indices] + slots % BUCKET_SIZE
        in_bucket = slots < self._starts[buckets[key_indices] + 1]
        key_indices, slots = key_indices[in_bucket], slots[in_bucket]
        self._parts[ENTRIES].need_many(4 * slots, 4 * slots + 4)
        found = self._entries[slots] ^ keys[key_indices].astype(np.uint32) << self._bits
        same = found < self._points
        return key_indices[same], found[same]

    def lookup(self, keys: Keys) -> Hits:
        """Find the points stored under each key."""
        lookup = self._lookup_tagged if self._tagged else self._lookup_filtered
        key_indices, points = lookup(keys)
        lengths = find_runs(key_indices)[1]
        return Hits(key_indices, points.astype(np.intp), lengths.repeat(lengths))

    def read_buckets(self, first: int, stop: int) -> tuple[Indices, Indices]:
        """Return the entries of a range of buckets, sorted by key and then by point.

        Returns:
            (E,) a number that is equal for entries with the same key, and (E,) each entry's point.
        """
        starts = np.frombuffer(self._parts[STARTS].read(4 * first, 4 * stop + 4), "<u4")
        low, high = int(starts[0]), int(starts[-1])
        lengths = np.diff(starts.astype(np.int64))
        in_order = high <= self._entry_count and ((lengths >= 0) & (lengths <= BUCKET_SIZE)).all()
        require(in_order, "its table is out of order")
        entries = np.frombuffer(self._parts[ENTRIES].read(4 * low, 4 * high), "<u4")
        prefixes = np.arange(len(lengths), dtype=np.int64).repeat(lengths.astype(np.intp)) << 8
        if self._tagged:
            prefixes |= np.frombuffer(self._parts[TAGS].read(low, high), np.uint8)
        points = entries & ((1 << self._bits) - 1)
        order = np.lexsort((entries, prefixes))
        order = order[points[order] < self._points]  # a table written wrongly may name others
        checks, prefixes = entries[order] >> self._bits, prefixes[order]
        is_new_key = np.ones(len(order), np.bool_)
        is_new_key[1:] = (prefixes[1:] != prefixes[:-1]) | (checks[1:] != checks[:-1])
        return is_new_key.cumsum(), points[order].astype(np.intp)
