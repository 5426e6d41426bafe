"""Computing the keys of a batch of pages, for many layers at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.codebook import Codebook, Keys, to_bins
from paragraph_py.features.keypoints import KEYS, table_keys
from paragraph_py.features.neighbours import argsmallest
from paragraph_py.features.rings import INVARIANTS, RING, describe_rings
from paragraph_py.geometry import Indices, Mask
from paragraph_py.indexing.pages import PageBatch
from paragraph_py.options import DEFAULT_METHOD, Method
from paragraph_py.pack.points import (
    AREAS,
    KEYPOINT_WORDS,
    POSITION_STEPS,
    blob_counts,
    decode_positions,
)
from paragraph_py.pack.table import index_within_runs, select_table_entries

Cuts = Sequence[Sequence[float]]

# For packs of up to so many keys, the number of levels for each kind of invariant: wedges, ears,
# the ring members' ink and the centre's ink (see `features.rings`). Finer levels lose true hits,
# but without them false hits grow in proportion to the table.
QUANTISATION_LEVELS = (
    (6_000_000, (6, 6, 3, 4)),
    (30_000_000, (7, 6, 4, 4)),
    (float("inf"), (8, 7, 4, 5)),
)
# Letters lie more evenly than words, so their keys collide as if there were this many times more.
LETTERS_CROWDING = 2
SHORT_WORD_AREA = 94  # a packed point's lowest byte, for an area of 60 square sigmas
# Neighbours are sought in a window of consecutive points, which are sorted from the top down.
FIRST_WINDOW = 64  # points: a few lines of print
LAST_WINDOW = 5000  # points: several lines of a poster's letters; it bounds the work on odd input
DISTANCES_PER_STEP = 1 << 17  # so that they fit in the processor's cache
# A batch's layers are stacked in one plane, this many steps apart: further than across any layer.
LAYER_SPACING = 4 * POSITION_STEPS
MAX_LAYERS_PER_BATCH = (1 << 24) // LAYER_SPACING - 2  # so that 32-bit floats hold that exactly


class KeyScheme(Protocol):
    """A way to compute keys from points: the default method's, or one of the dissertation's."""

    method: Method
    sample_size: int  # keyed points that `learn_cuts` should be given
    groups_near_duplicates: bool  # whether the pack records near-duplicate groups

    def learn_cuts(self, sample: Sequence[PageBatch], keyed_points: int) -> Cuts:
        """Learn the quantisation thresholds for a pack, from a sample of its layers."""

    def compute_keys(self, pages: PageBatch) -> tuple[Indices, Keys]:
        """Return each key's row in `pages.points`, and the keys, by the learned cuts."""

    def select_entries(self, keys: Keys, pages: NDArray[Any]) -> Mask:
        """Mark the entries to store, given entries sorted by key and then by page."""


def _keyed_counts(pages: PageBatch) -> Indices:
    return np.where(blob_counts(pages.layers) > RING, pages.layers["keyed"], 0).astype(np.intp)


def choose_spread_points(pages: PageBatch, layer_of: Indices) -> Indices:
    """Choose a few points of each layer to key, spread evenly down the page.

    The layer is cut into as many stretches as it gets keys, and each stretch gives the blob that is
    most like a short word. The smallest blobs would be punctuation, which a camera loses, and that
    would leave whole views without a key. `layer_of` has each point's layer.
    """
    counts, keyed = pages.layers["points"].astype(np.int64), _keyed_counts(pages)
    layers = np.arange(len(keyed)).repeat(keyed)
    layer_starts = counts.cumsum() - counts
    starts = layer_starts[layers] + index_within_runs(keyed) * counts[layers] // keyed[layers]
    area_errors = np.abs((pages.points & 255).astype(np.int64) - SHORT_WORD_AREA)
    area_errors[keyed[layer_of] == 0] = 256
    ranked = area_errors << 32 | np.arange(len(area_errors))  # the low bits are the point's row
    best = np.minimum.reduceat(ranked, starts.astype(np.intp))
    return (best & 0xFFFFFFFF).astype(np.intp)


def choose_smallest_points(pages: PageBatch, layer_of: Indices) -> Indices:
    """Choose most of each layer's points to key; return their rows, ascending.

    Small blobs come first, as Takeda found: they are short words, which seldom split or merge.
    """
    count, areas, keyed = len(pages.layers), pages.points.astype(np.uint8), _keyed_counts(pages)
    histograms = np.bincount(layer_of * 256 + areas, minlength=count * 256).reshape(-1, 256)
    cumulative = histograms.cumsum(axis=1)
    largest = (cumulative < keyed[:, None]).sum(axis=1)
    limits = largest.astype(np.uint8)[layer_of]
    chosen = areas <= limits
    # Of the points that have the largest area allowed, the last few may be too many.
    ties = (areas == limits).nonzero()[0]
    tie_layers = layer_of[ties]
    ends = tie_layers.searchsorted(np.arange(count), "right")
    surplus = cumulative[np.arange(count), largest] - keyed
    chosen[ties[np.arange(len(ties)) >= (ends - surplus)[tie_layers]]] = False
    return chosen.nonzero()[0]


def find_ring_members(pages: PageBatch, layer_of: Indices, centres: Indices) -> Indices:
    """Return the (C, RING) rows of the points nearest to each centre in its own layer.

    They are sought in a window of points just before and after the centre. The window then grows
    for as long as a nearer point could lie outside it.
    """
    max_width = min(2 * int(pages.layers["points"].max()), LAST_WINDOW)
    length = len(pages.points) + 4 * max_width + FIRST_WINDOW
    x, y = plane = np.full((2, length), np.inf, np.float32)
    margin = 2 * max_width + FIRST_WINDOW // 2
    y[:margin] = -np.inf
    x[margin:-margin] = pages.points >> 8 & (POSITION_STEPS - 1)
    y[margin:-margin] = (pages.points >> 20).view(np.int32) + layer_of * LAYER_SPACING
    members, pending, width = np.empty((len(centres), RING), np.intp), np.arange(len(centres)), 0
    while len(pending) and width < max_width:
        width = 3 * width or FIRST_WINDOW
        x_windows, y_windows = sliding_window_view(plane, width, axis=1)
        step = DISTANCES_PER_STEP // width + 1
        for rows in (pending[first : first + step] for first in range(0, len(pending), step)):
            padded = centres[rows] + margin
            dx, dy = x_windows[padded - width // 2], y_windows[padded - width // 2]
            dx -= x[padded, None]
            dy -= y[padded, None]
            dx *= dx
            dy *= dy
            dx += dy
            dx[:, width // 2] = np.inf
            members[rows] = argsmallest(dx, RING) + (padded - width // 2)[:, None]
        padded, farthest = centres[pending] + margin, members[pending, -1]
        above, below = y[padded - width // 2], y[padded + width // 2 - 1]
        reach = np.minimum(y[padded] - above, below - y[padded])
        squared_distances = (x[farthest] - x[padded]) ** 2 + (y[farthest] - y[padded]) ** 2
        pending = pending[squared_distances > reach**2]
    return members - margin


def _ring_bins(pages: PageBatch, detail: str) -> tuple[Indices, NDArray[np.int32]]:
    """Return the rows of the K points to key, and the (INVARIANTS, K) bins of their rings."""
    layer_of = np.arange(len(pages.layers)).repeat(pages.layers["points"].astype(np.intp))
    choose_points = choose_spread_points if detail == "compact" else choose_smallest_points
    centres = choose_points(pages, layer_of)
    if not len(centres):
        return centres, np.empty((INVARIANTS, 0), np.int32)
    members = find_ring_members(pages, layer_of, centres)
    blobs = Blobs(decode_positions(pages.points), AREAS[pages.points & 255], 1.0)
    return centres, to_bins(describe_rings(blobs, centres, members).invariants)


def _keypoint_keys(pages: PageBatch) -> tuple[Indices, Keys]:
    """Return each keypoint's first row, repeated for each of its keys, and those keys."""
    inks = pages.layers["ink"].repeat(pages.layers["points"].astype(np.intp))
    rows = (inks == Ink.KEYPOINTS).nonzero()[0][::KEYPOINT_WORDS]
    keys = table_keys(pages.points[rows + np.arange(1, KEYS + 1)[:, None]])
    return rows.repeat(KEYS), keys.T.reshape(-1)


class RingScheme:
    """The default method: a key from each keyed blob's ring, and two from each keypoint's code."""

    method: Method = DEFAULT_METHOD
    sample_size = 100_000  # enough to place a cut within a bin
    groups_near_duplicates = True

    def __init__(self, detail: str, codebook: Codebook | None = None) -> None:
        self._detail = detail
        self._codebook = codebook  # if none is given, `learn_cuts` must be called

    def learn_cuts(self, sample: Sequence[PageBatch], keyed_points: int) -> Cuts:
        keyed_points *= LETTERS_CROWDING if self._detail == "fine" else 1
        wedges, ears, inks, centre = next(
            levels for limit, levels in QUANTISATION_LEVELS if keyed_points <= limit
        )
        bins = [
            np.empty((INVARIANTS, 0), np.int32),
            *(_ring_bins(pages, self._detail)[1] for pages in sample),
        ]
        levels = [wedges] * RING + [ears] * RING + [inks] * RING + [centre]
        self._codebook = Codebook.learn(np.concatenate(bins, axis=1), levels)
        return self._codebook.cuts

    def compute_keys(self, pages: PageBatch) -> tuple[Indices, Keys]:
        centres, bins = _ring_bins(pages, self._detail)
        assert self._codebook
        rows, keys = _keypoint_keys(pages)
        return np.append(centres, rows), np.append(self._codebook.keys(bins), keys)

    def select_entries(self, keys: Keys, pages: NDArray[Any]) -> Mask:
        return select_table_entries(keys, pages)
