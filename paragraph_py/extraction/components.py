"""Connected components of a mask, found on its runs rather than its pixels."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from paragraph_py.geometry import Floats, Indices, Points


def _flatten(parent: Indices) -> Indices:
    """Point every node of a forest straight at its root."""
    while True:
        above = parent[parent]
        parent = above[above]
        if (above == parent).all():
            return parent


def _roots(starts: Indices, ends: Indices, width: int) -> Indices:
    """For each run, the first run of its 4-connected component."""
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
    while (apart := left != right).any():
        left, right = left[apart], right[apart]
        moved = np.maximum(left, right)
        parent[moved] = np.minimum(left, right)
        while ((up := parent[moved]) != (higher := parent[up])).any():
            parent[moved] = higher
        left, right = parent[left], parent[right]
    return _flatten(parent)


def components(mask: NDArray[np.bool_]) -> tuple[Points, Floats]:
    """Measure the 4-connected components of a mask whose first and last columns are clear.

    Returns:
        (N, 2) centroids, with the origin at the corner of the first pixel, and (N,) areas.
    """
    width = mask.shape[1]
    flat = mask.reshape(-1)
    edges = (flat[1:] != flat[:-1]).nonzero()[0] + 1
    starts, ends = edges[0::2].copy(), edges[1::2].copy()
    roots = _roots(starts, ends, width)
    lengths = (ends - starts).astype(np.float64)
    rows = starts // width
    areas = np.bincount(roots, lengths)
    found = (areas > 0).nonzero()[0]
    areas = areas[found]
    centroids = np.empty((len(found), 2))
    centroids[:, 0] = np.bincount(roots, (starts - rows * width + 0.5 * lengths) * lengths)[found]
    centroids[:, 1] = np.bincount(roots, (rows + 0.5) * lengths)[found]
    return centroids / areas[:, None], areas
