"""Measuring, from a pack alone, how much of one page's print is on another page too."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.blobs import Blobs
from paragraph_py.geometry import Indices, Points
from paragraph_py.indexing.near_duplicates.groups import page_pair_sorter, pair_key
from paragraph_py.indexing.pages import PageBatch, read_batches
from paragraph_py.indexing.scratch import ScratchFactory
from paragraph_py.pack.points import POSITION_STEPS, decode_positions
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import MAX_ENTRIES_PER_KEY, find_runs

MAX_COMPARISONS = 3  # of each page with those that share its keys
MIN_SHARED_KEYS = 4  # chance gives two pages one or two
MIN_SHARED_SHARE = 0.05  # of a page's keys; a page that is half of another shares far more
POSE_HYPOTHESES = 8  # tried for how one page lies on another
KEY_TOLERANCE = 3.0  # sigmas by which a shared key's position may disagree with a hypothesis
CELL = 1.0  # sigmas; the same blob on two pages lies in the same cell of a grid, or in the next
AREA_RATIO = 1.25  # the most by which the same blob's area differs
BLUR_RATIO = 1.2  # the most by which the same layer's sigma differs: half a scale level
ENOUGH_WORDS = 30  # a page with fewer is measured by a layer that has more points
BUCKETS_PER_READ = 1 << 17  # of the table, to bound memory
# One key on two pages: their `pair_key`, and the index of each one's point.
_SHARED = np.dtype([("key", "<u8"), ("own", "<u4"), ("other", "<u4")])
_ROW = 1 << 24  # cells in a row of the grid: more than any page has
_NEIGHBOUR_CELLS = np.array([down * _ROW + across for down in (-1, 0, 1) for across in (-1, 0, 1)])


class TableStatistics:
    """Counts of each page's keys, from one pass over a pack's table.

    Attributes:
        entries: how many entries each page has.
        distinct: how many of each page's keys occur only once on it.
        shared: a `_SHARED` record for each key that two pages have.
    """

    def __init__(self, store: Store, scratch: ScratchFactory) -> None:
        count = len(store.pages)
        self.entries = np.zeros(count, np.int32)
        self.distinct = np.zeros(count, np.int32)
        self.shared = page_pair_sorter(scratch, _SHARED, count)
        for first in range(0, store.table.bucket_count, BUCKETS_PER_READ):
            keys, points = store.table.read_buckets(
                first, min(first + BUCKETS_PER_READ, store.table.bucket_count)
            )
            pages = store.layer_pages[store.layer_of(points)]
            starts, lengths = find_runs(pair_key(keys, pages))
            self.entries += np.bincount(pages, minlength=count)
            self.distinct += np.bincount(pages[starts[lengths == 1]], minlength=count)
            self._add_shared(keys, points, pages)

    def _add_shared(self, keys: Indices, points: Indices, pages: Indices) -> None:
        """Record every two entries that have one key and different pages, both ways round."""
        for gap in range(1, MAX_ENTRIES_PER_KEY):
            rows = ((keys[gap:] == keys[:-gap]) & (pages[gap:] != pages[:-gap])).nonzero()[0]
            for own, other in ((rows, rows + gap), (rows + gap, rows)):
                shared = np.empty(len(rows), _SHARED)
                shared["key"] = pair_key(pages[own], pages[other])
                shared["own"], shared["other"] = points[own], points[other]
                self.shared.add(shared)


@dataclass(frozen=True)
class _Similarity:
    """A similarity transform. It takes a position x + iy to `factor * position + shift`."""

    factor: complex
    shift: complex


def _complex(xy: Points) -> NDArray[np.complex128]:
    return np.asarray(xy[:, 0] + 1j * xy[:, 1], np.complex128)


def _fit_similarity(own: Points, other: Points, tolerance: float) -> _Similarity | None:
    """Fit the transform that most of some (N, 2) pairs of positions agree on, if any."""
    here, there = _complex(own), _complex(other)
    first = np.arange(POSE_HYPOTHESES) * len(here) // (2 * POSE_HYPOTHESES)
    second = first + len(here) // 2
    apart = here[second] - here[first]
    factors = ((there[second] - there[first]) / np.where(apart == 0, np.inf, apart))[:, None]
    errors = np.abs(factors * (here - here[first, None]) + there[first, None] - there)
    inliers = errors < tolerance * np.abs(factors)
    best = inliers[inliers.sum(axis=1).argmax()]
    if best.sum() < MIN_SHARED_KEYS:
        return None
    factor, shift = np.linalg.lstsq(np.vander(here[best], 2), there[best])[0]
    return _Similarity(complex(factor), complex(shift))


def _comparable_layers(
    store: Store, page: int, other: int, scale: float
) -> tuple[Blobs, Blobs] | None:
    """Return a page's layer, and that of another page that is `scale` times as large."""
    inks, sigmas, counts = (store.layers[field] for field in ("ink", "sigma", "points"))
    pairs = [
        (own, other_layer)
        for own, other_layer in product(store.layers_of(page), store.layers_of(other))
        if inks[own] == inks[other_layer] and counts[own] and counts[other_layer]
        if 1 / BLUR_RATIO < scale * sigmas[own] / sigmas[other_layer] < BLUR_RATIO
    ]
    if not pairs:
        return None
    own, other_layer = max(pairs, key=lambda pair: min(int(counts[pair[0]]), ENOUGH_WORDS))
    return store.blobs(own), store.blobs(other_layer)


def _overlap(store: Store, page: int, other: int, transform: _Similarity) -> float:
    """Return the share of a page's blobs that another page has in the same positions."""
    scale = abs(transform.factor)
    if not (layers := _comparable_layers(store, page, other, scale)):
        return 0.0
    blobs, other_blobs = layers
    own_cells, cells = (
        np.floor(z.imag / (CELL * blobs.sigma)) * _ROW + np.floor(z.real / (CELL * blobs.sigma))
        for z in (
            _complex(blobs.xy),
            (_complex(other_blobs.xy) - transform.shift) / transform.factor,
        )
    )
    order, nearby = cells.argsort(), own_cells[:, None] + _NEIGHBOUR_CELLS
    found = order[cells[order].searchsorted(nearby).clip(max=len(order) - 1)]
    ratios = other_blobs.areas[found] / (blobs.areas[:, None] * scale**2)
    same = (cells[found] == nearby) & (ratios < AREA_RATIO) & (ratios > 1 / AREA_RATIO)
    return float(same.any(axis=1).mean())


def _positions(store: Store, page: int, points: NDArray[Any]) -> Points:
    """Return the (N, 2) positions of some of a page's points, given their indices in the pack."""
    first = store.first_points[store.layers_of(page).start]
    packed = PageBatch.read(store, page, page + 1, ()).points[points - first]
    return decode_positions(packed) * (store.extents[page] / POSITION_STEPS)


def _pairs_by_keys(
    store: Store, statistics: TableStatistics
) -> Iterator[tuple[int, int, _Similarity]]:
    """Pair each page with those that share most keys with it, and give the transform."""
    required = (statistics.entries * MIN_SHARED_SHARE).clip(MIN_SHARED_KEYS)
    for part in statistics.shared.sorted_parts():
        starts, lengths = find_runs(part["key"])
        pages, others = np.divmod(part["key"][starts].astype(np.int64), 1 << 32)
        likely = (lengths >= required[pages]).nonzero()[0]
        comparisons: dict[int, int] = defaultdict(int)
        for run in likely[np.argsort(-lengths[likely], kind="stable")]:
            page, other = int(pages[run]), int(others[run])
            comparisons[page] += 1
            if comparisons[page] > MAX_COMPARISONS:
                continue
            shared = part[starts[run] : starts[run] + lengths[run]]
            shared = shared[shared["own"].argsort()]
            here = _positions(store, page, shared["own"])
            there = _positions(store, other, shared["other"])
            sigma = float(store.layers["sigma"][store.layers_of(page)[0]])
            if transform := _fit_similarity(here, there, KEY_TOLERANCE * sigma):
                yield page, other, transform


def _pairs_by_group(store: Store) -> Iterator[tuple[int, int, _Similarity]]:
    """Pair each page with a few of its group, whose shared keys the table mostly omits."""
    shifts = store.near_duplicates["dx"] + 1j * store.near_duplicates["dy"]
    for group in store.near_duplicate_groups.values():
        for position, page in enumerate(group):
            for other in {group[0], *group[max(position - 1, 0) : position + 2]} - {page}:
                yield page, other, _Similarity(1, complex(shifts[other] - shifts[page]))


def measure_overlaps(store: Store, statistics: TableStatistics) -> dict[int, dict[int, float]]:
    """Return, for each page, the share of its print on each of the most similar others."""
    overlaps: dict[int, dict[int, float]] = defaultdict(dict)
    for page, other, transform in chain(_pairs_by_keys(store, statistics), _pairs_by_group(store)):
        overlaps[page][other] = max(
            _overlap(store, page, other, transform), overlaps[page].get(other, 0)
        )
    return overlaps


def find_identical_pages(store: Store) -> dict[int, list[int]]:
    """Return, for each page that has exactly another's points, all the pages that have them."""
    batches = read_batches(store, 0, len(store.pages), ())
    by_page = (points for batch in batches for points in batch.points_by_page())
    hashes = (hashlib.sha256(points).digest() if points else b"" for points in by_page)
    digests = np.fromiter(hashes, "S16", len(store.pages))
    order = digests.argsort(kind="stable")
    starts, lengths = find_runs(digests[order])
    repeated = (lengths > 1) & (digests[order[starts]] != b"")
    groups = (order[a : a + n].tolist() for a, n in zip(starts[repeated], lengths[repeated]))
    return {page: group for group in groups for page in group}
