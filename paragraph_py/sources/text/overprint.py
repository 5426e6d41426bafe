"""Text that is drawn more than once, for bold, a shadow or an outline."""

from __future__ import annotations

from itertools import product

import numpy as np

from paragraph_py.geometry import Indices
from paragraph_py.sources.text.glyphs import Glyphs, where
from paragraph_py.sources.text.scripts import is_space

SHIFT = 0.2  # ems, at most, between a glyph and its copy, along the line and across it
LEVEL = 0.02  # ems across, within which a second "l" may be the next letter and no copy
SIZE_RATIO = 1.1  # at most, between a glyph and its copy


def _suspects(glyphs: Glyphs, rows: Indices) -> Indices:
    """Those of some rows that have the same character close by."""
    reach = SHIFT * glyphs.sizes[rows]
    (x, y), codes = glyphs.origins[rows].T, glyphs.codes[rows]
    # Each power of two in size has its own bands. A pair is within one band or the other.
    band = 2 ** np.ceil(np.log2(reach) + 1.01)
    found = np.zeros(len(rows), np.bool_)
    for shift in (0, 0.5):
        order = ((codes * 4096.0 + np.floor(y / band + shift) % 4096) * 2**15 + x % 2**15).argsort()
        first, second = order[:-1], order[1:]
        near = np.maximum(np.abs(x[first] - x[second]), np.abs(y[first] - y[second]))
        close = (near < reach[first]) & (codes[first] == codes[second])
        found[first[close]] = found[second[close]] = True
    return rows[found]


def without_copies(glyphs: Glyphs) -> tuple[Glyphs, set[tuple[int, int]]]:
    """Keep the first of each glyph's strikes. Also give each run that lost one, after the kept."""
    rows = _suspects(glyphs, (glyphs.leading & ~where(is_space, glyphs.codes)).nonzero()[0])
    if not len(rows):
        return glyphs, set()
    own = glyphs[rows]
    cell = 1.5 * SHIFT * 2 ** np.ceil(np.log2(own.sizes))
    cells = (own.origins // cell[:, None]).astype(np.int64).tolist()
    codes, sizes, advances = own.codes.tolist(), own.sizes.tolist(), own.advances.tolist()
    places, ways = ((xy[:, 0] + 1j * xy[:, 1]).tolist() for xy in (own.origins, own.directions))

    def repeats(copy: int, first: int) -> bool:
        step, size = (places[copy] - places[first]) / ways[first], sizes[first]
        along, across = abs(step.real), abs(step.imag)
        limit = SHIFT * size if across > LEVEL * size else min(SHIFT * size, advances[first] / 2)
        is_alike = max(size / sizes[copy], sizes[copy] / size) < SIZE_RATIO
        is_near = across < SHIFT * size and along <= max(limit, LEVEL * size)
        return is_alike and is_near and abs(ways[copy] - ways[first]) < LEVEL

    kept: dict[tuple[int, int, int], list[int]] = {}
    copies = {}
    for n, (x, y) in enumerate(cells):
        around = product([codes[n]], (x - 1, x, x + 1), (y - 1, y, y + 1))
        firsts = (first for key in around for first in kept.get(key, ()) if repeats(n, first))
        if (first := next(firsts, None)) is None:
            kept.setdefault((codes[n], x, y), []).append(n)
        else:
            copies[n] = first
    clusters, runs = glyphs.clusters, own.runs.tolist()
    is_copy = np.zeros(clusters[-1] + 1, np.bool_)
    is_copy[clusters[rows[list(copies)]]] = True
    return glyphs[~is_copy[clusters]], {(runs[first], runs[n]) for n, first in copies.items()}
