"""Telling the words of an upright page from the other blobs on it."""

from __future__ import annotations

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.neighbours import nearest
from paragraph_py.geometry import Mask

LINE_NEIGHBOURS = 4
LINE_STRETCH = 6  # times as far as it is, a step down counts, so that neighbours are in a line
LINE_MISS = 1.2  # sigmas across a line of print, between the centroids of its words


def in_lines(blobs: Blobs) -> Mask:
    """Mark the blobs that stand in level lines, as words do and spots of a picture seldom do."""
    if len(blobs) <= LINE_NEIGHBOURS:
        return np.zeros(len(blobs), np.bool_)
    around = nearest(blobs.xy * (1, LINE_STRETCH), LINE_NEIGHBOURS)
    level = np.abs(blobs.xy[around, 1] - blobs.xy[:, 1:]) < LINE_MISS * blobs.sigma
    lined = level.sum(axis=1) >= 2
    return (lined[around] & level).sum(axis=1) >= 2 - lined
