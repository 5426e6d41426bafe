"""Keys for the points of many layers at once."""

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

# For packs of up to so many keys: the levels of wedges, ears, members' ink and the centre's ink.
# Finer levels lose true hits, but without them false ones grow in proportion to the table.
PRECISION = (
    (6_000_000, (6, 6, 3, 4)),
    (30_000_000, (7, 6, 4, 4)),
    (float("inf"), (8, 7, 4, 5)),
)
LETTERS_CROWDING = 2  # letters lie more evenly than words, so their keys clash as if so many more
SHORT_WORD = 94  # the code of an area of 60 square sigmas
FIRST_WINDOW = 64  # points in a row, which lie from the top down: a few lines of print
LAST_WINDOW = 5000  # several lines of a poster's letters; it bounds the work on absurd points
DISTANCES = 1 << 17  # at a time: they stay in the processor's cache
APART = (
    4 * POSITION_STEPS
)  # between layers that are stacked in one plane: more than across any of them
MAX_LAYERS = (1 << 24) // APART - 2  # at a time, so that 32-bit floats hold their places exactly


class Scheme(Protocol):
    """A way to key points: ours, or one of the dissertation's."""

    method: Method
    sample_size: int  # keyed points to learn from
    groups_near_duplicates: bool  # whether look-alikes are tied into families

    def learn_cuts(self, sample: Sequence[PageBatch], keyed: int) -> Cuts:
        """Choose the thresholds for a pack that has `keyed` keyed points, like these."""

    def compute_keys(self, pages: PageBatch) -> tuple[Indices, Keys]:
        """Give keys under those thresholds, and the row of `pages.points` that each is of."""

    def select_entries(self, keys: Keys, pages: NDArray[Any]) -> Mask:
        """Mark the entries that go into the table; they are sorted by key, then by page."""


def _keyed(pages: PageBatch) -> Indices:
    return np.where(blob_counts(pages.layers) > RING, pages.layers["keyed"], 0).astype(np.intp)


def spread_points(pages: PageBatch, layer_of: Indices) -> Indices:
    """Choose few keyed points: of each of that many runs of a layer, the most like a short word.

    The smallest blobs would be punctuation, which a camera loses, and leave whole views keyless.
    """
    counts, keyed = pages.layers["points"].astype(np.int64), _keyed(pages)
    owners = np.arange(len(keyed)).repeat(keyed)
    starts = (counts.cumsum() - counts)[owners] + index_within_runs(keyed) * counts[
        owners
    ] // keyed[owners]
    misfits = np.abs((pages.points & 255).astype(np.int64) - SHORT_WORD)
    misfits[keyed[layer_of] == 0] = 256
    best = np.minimum.reduceat(misfits << 32 | np.arange(len(misfits)), starts.astype(np.intp))
    return (best & 0xFFFFFFFF).astype(np.intp)


def smallest_points(pages: PageBatch, layer_of: Indices) -> Indices:
    """Choose most of each layer's points to be keyed, in order.

    Small blobs come first, as Takeda found: they are short words, which seldom split or merge.
    """
    count, areas, keyed = len(pages.layers), pages.points.astype(np.uint8), _keyed(pages)
    up_to = np.bincount(layer_of * 256 + areas, minlength=count * 256).reshape(-1, 256).cumsum(1)
    largest = (up_to < keyed[:, None]).sum(axis=1)
    limits = largest.astype(np.uint8)[layer_of]
    chosen = areas <= limits
    # Of the points that have the largest area allowed, the last few may be too many.
    ties = (areas == limits).nonzero()[0]
    owners = layer_of[ties]
    ends = owners.searchsorted(np.arange(count), "right")
    surplus = up_to[np.arange(count), largest] - keyed
    chosen[ties[np.arange(len(ties)) >= (ends - surplus)[owners]]] = False
    return chosen.nonzero()[0]


def ring_members(pages: PageBatch, layer_of: Indices, centres: Indices) -> Indices:
    """(C, RING) the points nearest each centre in its own layer.

    They are sought among the points just before and after it, and then among more for as long as
    a nearer one could lie beyond those.
    """
    whole = min(2 * int(pages.layers["points"].max()), LAST_WINDOW)
    x, y = plane = np.full((2, len(pages.points) + 4 * whole + FIRST_WINDOW), np.inf, np.float32)
    margin = 2 * whole + FIRST_WINDOW // 2
    y[:margin] = -np.inf
    x[margin:-margin] = pages.points >> 8 & (POSITION_STEPS - 1)
    y[margin:-margin] = (pages.points >> 20).view(np.int32) + layer_of * APART
    found, todo, width = np.empty((len(centres), RING), np.intp), np.arange(len(centres)), 0
    while len(todo) and width < whole:
        width = 3 * width or FIRST_WINDOW
        across, down = sliding_window_view(plane, width, axis=1)
        step = DISTANCES // width + 1
        for rows in (todo[first : first + step] for first in range(0, len(todo), step)):
            own = centres[rows] + margin
            dx, dy = across[own - width // 2], down[own - width // 2]
            dx -= x[own, None]
            dy -= y[own, None]
            dx *= dx
            dy *= dy
            dx += dy
            dx[:, width // 2] = np.inf
            found[rows] = argsmallest(dx, RING) + (own - width // 2)[:, None]
        own, last = centres[todo] + margin, found[todo, -1]
        reach = np.minimum(y[own] - y[own - width // 2], y[own + width // 2 - 1] - y[own])
        todo = todo[(x[last] - x[own]) ** 2 + (y[last] - y[own]) ** 2 > reach**2]
    return found - margin


def _rings(pages: PageBatch, detail: str) -> tuple[Indices, NDArray[np.int32]]:
    """The keyed points, and the (INVARIANTS, K) bins of their rings."""
    layer_of = np.arange(len(pages.layers)).repeat(pages.layers["points"].astype(np.intp))
    centres = (spread_points if detail == "compact" else smallest_points)(pages, layer_of)
    if not len(centres):
        return centres, np.empty((INVARIANTS, 0), np.int32)
    members = ring_members(pages, layer_of, centres)
    blobs = Blobs(decode_positions(pages.points), AREAS[pages.points & 255], 1.0)
    return centres, to_bins(describe_rings(blobs, centres, members).invariants)


def _keypoint_keys(pages: PageBatch) -> tuple[Indices, Keys]:
    """The first of each keypoint's rows, once for each of its keys, and those keys."""
    inks = pages.layers["ink"].repeat(pages.layers["points"].astype(np.intp))
    rows = (inks == Ink.KEYPOINTS).nonzero()[0][::KEYPOINT_WORDS]
    keys = table_keys(pages.points[rows + np.arange(1, KEYS + 1)[:, None]])
    return rows.repeat(KEYS), keys.T.reshape(-1)


class RingScheme:
    """One key for each keyed blob, from its ring, and two for each keypoint, from its code."""

    method: Method = DEFAULT_METHOD
    sample_size = 100_000  # enough to place a cut within a bin
    groups_near_duplicates = True

    def __init__(self, detail: str, codebook: Codebook | None = None) -> None:
        self._detail = detail
        self._codebook = codebook  # or else it is learned

    def learn_cuts(self, sample: Sequence[PageBatch], keyed: int) -> Cuts:
        keyed *= LETTERS_CROWDING if self._detail == "fine" else 1
        wedges, ears, inks, centre = next(levels for most, levels in PRECISION if keyed <= most)
        bins = [
            np.empty((INVARIANTS, 0), np.int32),
            *(_rings(pages, self._detail)[1] for pages in sample),
        ]
        levels = [wedges] * RING + [ears] * RING + [inks] * RING + [centre]
        self._codebook = Codebook.learn(np.concatenate(bins, axis=1), levels)
        return self._codebook.cuts

    def compute_keys(self, pages: PageBatch) -> tuple[Indices, Keys]:
        centres, bins = _rings(pages, self._detail)
        assert self._codebook
        rows, keys = _keypoint_keys(pages)
        return np.append(centres, rows), np.append(self._codebook.keys(bins), keys)

    def select_entries(self, keys: Keys, pages: NDArray[Any]) -> Mask:
        return select_table_entries(keys, pages)
