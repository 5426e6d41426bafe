"""Remove glyphs that are drawn more than once, to fake bold, a shadow or an outline."""

from __future__ import annotations

from itertools import product

import numpy as np

from paragraph_py.geometry import Indices
from paragraph_py.sources.text.glyphs import Glyphs, character_mask
from paragraph_py.sources.text.scripts import is_space

MAX_SHIFT = 0.2  # ems between a glyph and its copy, both along the line and across it
BASELINE_TOLERANCE = 0.02  # ems; on the same baseline, a second "l" may be the next letter
MAX_SIZE_RATIO = 1.1  # between a glyph and its copy


def _possible_copies(glyphs: Glyphs, rows: Indices) -> Indices:
    """Return those of `rows` that have the same character close by."""
    radius = MAX_SHIFT * glyphs.sizes[rows]
    (x, y), codes = glyphs.origins[rows].T, glyphs.codes[rows]
    # Sort into horizontal bands, sized by powers of two. A close pair shares a band in one of the
    # two shifts.
    band = 2 ** np.ceil(np.log2(radius) + 1.01)
    found = np.zeros(len(rows), np.bool_)
    for shift in (0, 0.5):
        order = ((codes * 4096.0 + np.floor(y / band + shift) % 4096) * 2**15 + x % 2**15).argsort()
        first, second = order[:-1], order[1:]
        near = np.maximum(np.abs(x[first] - x[second]), np.abs(y[first] - y[second]))
        close = (near < radius[first]) & (codes[first] == codes[second])
        found[first[close]] = found[second[close]] = True
    return rows[found]


def remove_overprint(glyphs: Glyphs) -> tuple[Glyphs, set[tuple[int, int]]]:
    """Keep only the first of each glyph's copies.

    Returns:
        The glyphs, and a pair of runs for each removed copy: the original's, and the copy's.
    """
    rows = _possible_copies(
        glyphs, (glyphs.starts_cluster & ~character_mask(is_space, glyphs.codes)).nonzero()[0]
    )
    if not len(rows):
        return glyphs, set()
    suspects = glyphs[rows]
    cell = 1.5 * MAX_SHIFT * 2 ** np.ceil(np.log2(suspects.sizes))
    cells = (suspects.origins // cell[:, None]).astype(np.int64).tolist()
    codes = suspects.codes.tolist()
    sizes = suspects.sizes.tolist()
    advances = suspects.advances.tolist()
    origins, directions = (
        (xy[:, 0] + 1j * xy[:, 1]).tolist() for xy in (suspects.origins, suspects.directions)
    )

    def is_copy_of(copy: int, first: int) -> bool:
        step, size = (origins[copy] - origins[first]) / directions[first], sizes[first]
        along, across = abs(step.real), abs(step.imag)
        limit = MAX_SHIFT * size
        if across <= BASELINE_TOLERANCE * size:
            limit = min(limit, advances[first] / 2)
        is_alike = max(size / sizes[copy], sizes[copy] / size) < MAX_SIZE_RATIO
        is_near = across < MAX_SHIFT * size and along <= max(limit, BASELINE_TOLERANCE * size)
        return (
            is_alike and is_near and abs(directions[copy] - directions[first]) < BASELINE_TOLERANCE
        )

    kept: dict[tuple[int, int, int], list[int]] = {}
    copies = {}
    for n, (x, y) in enumerate(cells):
        around = product([codes[n]], (x - 1, x, x + 1), (y - 1, y, y + 1))
        firsts = (first for key in around for first in kept.get(key, ()) if is_copy_of(n, first))
        if (first := next(firsts, None)) is None:
            kept.setdefault((codes[n], x, y), []).append(n)
        else:
            copies[n] = first
    clusters, runs = glyphs.clusters, suspects.runs.tolist()
    is_copy = np.zeros(clusters[-1] + 1, np.bool_)
    is_copy[clusters[rows[list(copies)]]] = True
    return glyphs[~is_copy[clusters]], {(runs[first], runs[n]) for n, first in copies.items()}
