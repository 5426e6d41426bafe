"""Delaunay triangulation in numpy, for the few points of one candidate.

scipy's is about 0.04 ms quicker for ten points, but importing it takes as long as thirty searches.
"""

from __future__ import annotations

import numpy as np

from paragraph_py.geometry import Indices, Points

# Of the points' radius. Each is moved this far, so that no four lie on a circle as a table's do:
# both diagonals would then be chosen, and they cross.
JITTER = 1e-7
ROUNDING = 1e-14  # a cross product below this is that of an edge with one of its own ends


def numpy_triangles(points: Points) -> Indices:
    """Triangulate by gift wrapping, from every open edge at once. It takes time of order N * N.

    The triangle to the left of a Delaunay edge has as its apex the point that sees the edge under
    the widest angle. Its other two sides are the next round's edges.

    Args:
        points: (N, 2). Of several at one place, only the first is used.

    Returns:
        (T, 3) rows of `points`. A triangle may be listed more than once.
    """
    z, rows = np.unique(points[:, 0] + 1j * points[:, 1], return_index=True)
    count = len(z)
    if count < 3:
        return np.empty((0, 3), np.intp)
    z = z.astype(np.complex128) - z.mean()
    z = z / np.abs(z).max() + JITTER * np.exp(1j * np.arange(count) ** 2.0)
    # For an edge a-b, the dot and cross products of c - a and c - b are linear in these terms of c.
    terms = np.array([z.real, z.imag, np.ones(count), np.abs(z) ** 2])

    # The edge to a point's nearest neighbour is always a Delaunay edge.
    distances = np.abs(z[:, None] - z)
    np.fill_diagonal(distances, np.inf)
    a, b = np.arange(count), distances.argmin(axis=1)
    is_known, is_done = np.zeros((2, count, count), np.bool_)  # by directed edge
    is_known[a, b] = is_known[b, a] = True
    triangles = []
    while len(edges := np.flatnonzero(is_known & ~is_done)):
        a, b = np.divmod(edges, count)
        is_done[a, b] = True
        total, normal, product = z[a] + z[b], 1j * (z[b] - z[a]), z[a].conj() * z[b]
        dots = np.array([-total.real, -total.imag, product.real, np.ones(len(a))]).T @ terms
        crosses = np.array([normal.real, normal.imag, product.imag]).T @ terms[:3]
        is_left = crosses > ROUNDING
        cotangents = np.where(is_left, dots / np.maximum(crosses, ROUNDING), np.inf)
        is_inner = is_left.any(axis=1)  # an edge of the hull has no point to its left
        a, b, c = a[is_inner], b[is_inner], cotangents.argmin(axis=1)[is_inner]
        triangles.append((a, b, c))
        is_done[b, c] = is_done[c, a] = is_known[c, b] = is_known[a, c] = True
    return rows[np.concatenate(triangles, axis=1).T]
