"""Connected components of a mask, computed on its horizontal runs rather than its pixels."""

from __future__ import annotations

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask, Points


def _edges(flat: Mask) -> Indices:
    """Return the pixels that differ from the one before. It compares eight at a time."""
    whole = len(flat) // 8 * 8
    changes = np.empty(len(flat), np.bool_)
    changes[:1], changes[1:] = False, flat[:-1]
    changes[:whole].view(np.uint64)[:] ^= flat[:whole].view(np.uint64)
    changes[whole:] ^= flat[whole:]
    return changes.nonzero()[0]


def _flatten(parent: Indices) -> Indices:
    """Point every node of a forest straight at its root."""
    while True:
        above = parent[parent]
        parent = above[above]
        if (above == parent).all():
            return parent


def _roots(starts: Indices, ends: Indices, width: int) -> Indices:
    """Return, for each run, the first run of its 4-connected component (union-find)."""
    own = np.arange(len(starts))
    reach = ends - width
    first = ends.searchsorted(starts - width, "right")
    parent = _flatten(np.where(starts[first] < reach, first, own))

    # That forest joined each run to the first one above it. Few runs lie under several.
    forks = (starts[np.minimum(first + 1, own)] < reach).nonzero()[0]
    extra = starts.searchsorted(reach[forks]) - first[forks] - 1
    below = forks.repeat(extra)
    above = (first[forks] + 1 + extra - extra.cumsum()).repeat(extra) + np.arange(len(below))
    left, right = parent[below], parent[above]
    merged = np.concatenate([left, right])  # the only roots that can get a parent
    while (apart := left != right).any():
        left, right = left[apart], right[apart]
        parent[np.maximum(left, right)] = np.minimum(left, right)
        while ((up := parent[merged]) != (higher := parent[up])).any():
            parent[merged] = higher
        left, right = parent[left], parent[right]
    return parent[parent]


class Components:
    """The 4-connected components of a mask whose first and last columns are clear."""

    def __init__(self, mask: Mask) -> None:
        self._height, self._width = mask.shape
        edges = _edges(mask.reshape(-1))
        self._starts, self._ends = edges[0::2].copy(), edges[1::2].copy()
        self._labels = _roots(self._starts, self._ends, self._width)
        self._lengths = (self._ends - self._starts).astype(np.float64)
        # By label; labels are not consecutive, and the last, -1, stands for the background.
        self.areas: Floats = np.bincount(self._labels, self._lengths, len(self._labels) + 1).astype(
            float, copy=False
        )

    def measure(self) -> tuple[Points, Floats]:
        """Return (N, 2) centroids, measured from the first pixel's corner, and (N,) areas."""
        rows, lengths = self._starts // self._width, self._lengths
        middles = self._starts - rows * self._width + 0.5 * lengths
        found = (self.areas > 0).nonzero()[0]
        areas = self.areas[found]
        centroids = np.empty((len(found), 2))
        centroids[:, 0] = np.bincount(self._labels, middles * lengths)[found]
        centroids[:, 1] = np.bincount(self._labels, (rows + 0.5) * lengths)[found]
        return centroids / areas[:, None], areas

    def at(self, xy: Points) -> Indices:
        """Return the label at each of (N, 2) points."""
        x, y = np.clip(xy, 0, (self._width - 1, self._height - 1)).astype(np.intp).T
        places = y * self._width + x
        run = self._starts.searchsorted(places, "right") - 1
        return np.where(
            places < np.append(self._ends, 0)[run], np.append(self._labels, -1)[run], -1
        )
