"""The dissertation's Delaunay filter for false pairs.

A photograph keeps a planar graph planar. So if the page's points are triangulated, edges that cross
in the frame must end at a false pair.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from paragraph_py.geometry import Indices, Mask, Points
from paragraph_py.retrieval.triangulation import numpy_triangles

FEW_PAIRS = 20  # whose triangles can all be checked sooner than they are triangulated

Triangulator = Callable[[Points], Indices]


# numpy is slow in WebAssembly, so the browser puts Delaunator here.
triangulate: Triangulator = numpy_triangles


def _keeps_orientations(page: Points, frame: Points, slack: float) -> bool:
    """Whether no triangle of the points is flipped in the frame. Then no edges can cross."""
    ours, theirs = (each[:, 0] + 1j * each[:, 1] for each in (page, frame))
    ours, theirs = ours - ours[:, None], theirs - theirs[:, None]
    before, after = ((each.conj()[:, :, None] * each[:, None]).imag for each in (ours, theirs))
    return not ((before <= 0) & (after > (slack * np.abs(theirs) + 1e-6)[:, :, None])).any()


def filter_crossings(page: Points, frame: Points, slack: float = 0.0) -> Mask:
    """Mark the pairs to keep. The most crossed is dropped first, until no edges cross.

    Args:
        page: (N, 2) points on the page.
        frame: (N, 2) where each is said to be in the frame.
        slack: in the frame's unit; an edge must pass another by this much to cross it. Words lie
            in lines, so without it noise flips thin triangles.
    """
    count = len(page)
    kept = np.ones(count, np.bool_)
    if count < 4 or (count <= FEW_PAIRS and _keeps_orientations(page, frame, slack)):
        return kept
    triangles = triangulate(page)
    joined = np.zeros((count, count), np.bool_)
    joined[triangles, triangles[:, [1, 2, 0]]] = True
    start, end = (joined | joined.T).nonzero()
    start, end = start[start < end], end[start < end]
    along = frame[end] - frame[start]
    normals = along[:, ::-1] * (1, -1) / (np.hypot(along[:, :1], along[:, 1:]) + 1e-9)
    sides = frame @ normals.T - (frame[start] * normals).sum(axis=1)
    left, right = sides > slack + 1e-6, sides < -slack - 1e-6
    straddles = (left[start] & right[end]) | (right[start] & left[end])
    first, second = (straddles & straddles.T).nonzero()
    while len(first):
        worst = np.bincount(np.concatenate([start[first], end[first]])).argmax()
        kept[worst] = False
        alive = (start != worst) & (end != worst)
        remaining = alive[first] & alive[second]
        first, second = first[remaining], second[remaining]
    return kept
