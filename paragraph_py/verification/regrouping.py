"""Words split and merge with the light and the focus. That is no evidence against a page."""

from __future__ import annotations

import numpy as np

from paragraph_py.geometry import Floats, Mask, Points, squared_lengths

WORD_HEIGHT = 5.0  # sigmas
MISS = 2.0  # sigmas between a word and the centroid of its pieces


def regrouped(parts: Points, sizes: Floats, wholes: Points, areas: Floats) -> tuple[Mask, Mask]:
    """Mark the blobs of one side that are pieces of the other side's, and those others.

    Args:
        parts: (N, 2) centroids on an upright page, in sigmas.
        sizes: (N,) their areas.
        wholes: (M, 2) centroids of the other side.
        areas: (M,) their areas.
    """
    reach = areas / (2 * WORD_HEIGHT) + 1
    dx, dy = parts[:, :1] - wholes[:, 0], parts[:, 1:] - wholes[:, 1]
    apart = np.maximum(np.abs(dx) / reach, np.abs(dy) * (2 / WORD_HEIGHT))
    owners, inside = apart.argmin(axis=1), apart.min(axis=1) < 1
    sizes = sizes * inside
    ink, x, y = (np.bincount(owners, each, len(areas)) for each in (sizes, *(parts.T * sizes)))
    misses = squared_lengths(np.stack([x, y], axis=1) - wholes * ink[:, None])
    whole = (misses < (MISS * ink) ** 2) & (2 * ink > areas) & (ink < 1.5 * areas)
    whole &= np.bincount(owners, inside, len(areas)) > 1
    return inside & whole[owners], whole
