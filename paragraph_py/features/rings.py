"""Rings: a blob and five of its neighbours, described by numbers that affine maps preserve."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.geometry import Floats, Indices

RING = 5  # neighbours in a ring
INVARIANTS = 3 * RING + 1
_NEXT = (np.arange(RING) + 1) % RING
_SECOND = _NEXT[_NEXT]
_ROTATIONS = (np.arange(RING)[:, None] + np.arange(RING)) % RING


@dataclass(frozen=True)
class Rings:
    """K rings. K is each array's last axis, so that numpy's inner loops are long."""

    centres: Indices  # (K,) blobs
    members: Indices  # (RING, K) blobs, by angle, from the start that `describe_rings` chose
    invariants: Floats  # (INVARIANTS, K), each within [-1, 1]


@cache
def subsets(among: int, size: int) -> Indices:
    """Return (size, S) indices: every way to choose `size` of `among` things, in order."""
    return np.array(list(combinations(range(among), size)), np.intp).T.copy()


def sort_by_angle(
    blobs: Blobs, centres: Indices, neighbours: Indices
) -> tuple[Indices, Floats, Floats]:
    """Sort (C, n) neighbours around their centres. Return them, dx and dy, each (n, C)."""
    x, y = blobs.xy.T.astype(np.float32)
    dx, dy = x[neighbours] - x[centres, None], y[neighbours] - y[centres, None]
    order = np.arctan2(dy, dx).argsort(axis=1).T + np.arange(0, dx.size, dx.shape[1])
    return neighbours.reshape(-1)[order], dx.reshape(-1)[order], dy.reshape(-1)[order]


def describe_rings(blobs: Blobs, centres: Indices, neighbours: Indices) -> Rings:
    """Make a ring of each centre and every five of its (C, n) neighbours.

    For each member, in turn, the invariants are: its wedge (the triangle of the centre, it and the
    next member) and the next member's ear (the triangle of three members in a row), both over the
    sum of the wedges; and its share of the ink. The last is the centre's share of the ink.
    """
    members, dx, dy = sort_by_angle(blobs, centres, neighbours)
    chosen = subsets(neighbours.shape[1], RING)
    all_areas = blobs.areas.astype(np.float32)
    members, dx, dy = (
        members[chosen].reshape(RING, -1),
        dx[chosen].reshape(RING, -1),
        dy[chosen].reshape(RING, -1),
    )
    areas = all_areas[members]
    count = members.shape[1]
    centres = np.concatenate([centres] * chosen.shape[1])

    wedges = dx * dy[_NEXT] - dy * dx[_NEXT]
    ears = wedges + wedges[_NEXT] - (dx * dy[_SECOND] - dy * dx[_SECOND])
    # Starting at the largest ear makes the description the same however the page is turned.
    turned = _ROTATIONS[:, ears.argmax(axis=0)] * count + np.arange(count)
    # Shares stay bounded; plain ratios explode along a line of text.
    spread = 1 / (np.abs(wedges).sum(axis=0) + np.float32(1e-6))
    ink = 1 / (areas.sum(axis=0) + all_areas[centres])
    invariants = np.empty((INVARIANTS, count), np.float32)
    np.multiply(wedges.reshape(-1)[turned], spread, out=invariants[:RING])
    np.multiply(ears.reshape(-1)[turned], spread, out=invariants[RING : 2 * RING])
    np.multiply(areas.reshape(-1)[turned], ink, out=invariants[2 * RING : -1])
    np.multiply(all_areas[centres], ink, out=invariants[-1])
    return Rings(centres, members.reshape(-1)[turned], invariants)
