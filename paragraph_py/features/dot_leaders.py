"""Removing dot leaders, which are the same on every contents page and outnumber its words."""

from __future__ import annotations

import numpy as np

from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.neighbours import nearest
from paragraph_py.geometry import squared_lengths

DOT_AREA, SHARP_DOT_AREA = 45.0, 12.0  # square sigmas, at most: under a blur, and among letters
MIN_DOT_SHARE = 0.4  # of the blobs; with fewer small ones there is no need to look
MIN_DOTS = 12
DOT_SPREAD = 2.2  # times the usual dot's area; a column of digits is as even, but larger
EVENNESS = 0.2  # of a step: how far a dot may lie from midway between its two neighbours
AREA_RATIO = 1.6  # between a dot and its neighbours, at most


def remove_dot_leaders(blobs: Blobs) -> Blobs:
    """Drop the small, equal blobs that stand in evenly spaced rows."""
    most = SHARP_DOT_AREA if blobs.ink is Ink.LETTERS else DOT_AREA
    small = (blobs.areas < most * blobs.sigma**2).nonzero()[0]
    if len(small) < max(MIN_DOTS, MIN_DOT_SHARE * len(blobs)):
        return blobs
    sides = nearest(blobs.xy, 2, small)
    before, after = (blobs.xy[side] - blobs.xy[small] for side in sides.T)
    ratios = blobs.areas[sides] / blobs.areas[small, None]
    dots = squared_lengths(before + after) < (2 * EVENNESS) ** 2 * squared_lengths(before)
    dots &= ((ratios < AREA_RATIO) & (ratios > 1 / AREA_RATIO)).all(axis=1)
    if dots.sum() < max(MIN_DOTS, len(small) / 4):
        return blobs
    areas = blobs.areas[small]
    dots &= areas < DOT_SPREAD * np.sort(areas[dots])[dots.sum() // 2]
    kept = np.ones(len(blobs), np.bool_)
    kept[small[dots]] = kept[sides[dots]] = False
    return blobs.subset(kept)
