"""The dissertation's Algorithm 3.5: the Delaunay filter, RANSAC and a validation."""

from __future__ import annotations

import random

import numpy as np

from paragraph_py.geometry import (
    Matrix,
    Points,
    area_scales,
    fit_homography,
    project,
    squared_lengths,
)
from paragraph_py.retrieval.delaunay import filter_crossings

MIN_PAIRS = 5
MAX_PAIRS = 1000  # the filter's memory grows with the square of the pairs
CLOSE = 10.0  # pixels, Manhattan
MIN_CLOSE_SHARE = 0.6
# OpenCV's defaults, since the dissertation calls its RANSAC.
INLIER_ERROR = 3.0  # pixels
CONFIDENCE = 0.995
MAX_TRIALS = 2000
_SAMPLE = 4  # pairs that fix a homography


def _fit(page: Points, frame: Points) -> Matrix | None:
    """Fit a homography; return None if it would mirror or collapse the page."""
    matrix = fit_homography(page, frame)
    return matrix if (area_scales(matrix, page) > 1e-9).all() else None


def ransac(page: Points, frame: Points) -> Matrix | None:
    """Fit page to frame on the largest consistent subset of (N, 2) pairs, with a fixed seed."""
    draw = random.Random(0)  # a site has no numpy.random unless it has wheels
    best = np.zeros(len(page), np.bool_)
    for trial in range(1, MAX_TRIALS + 1):
        sample = draw.sample(range(len(page)), _SAMPLE)
        if (matrix := _fit(page[sample], frame[sample])) is not None:
            inliers = squared_lengths(project(matrix, page) - frame) < INLIER_ERROR**2
            best = max(best, inliers, key=np.count_nonzero)
        if (1 - best.mean() ** _SAMPLE) ** trial < 1 - CONFIDENCE:
            break
    return _fit(page[best], frame[best]) if best.sum() >= _SAMPLE else None


def validated_homography(page: Points, frame: Points) -> tuple[Matrix, int] | None:
    """Find the homography of (N, 2) pairs and how many it explains, if that is enough of them.

    Args:
        page: places on the page.
        frame: where each was seen, in pixels of the frame once the extractor has resized it.
    """
    step = (len(page) - 1) // MAX_PAIRS + 1
    page, frame = page[::step], frame[::step]
    kept = filter_crossings(page, frame)
    page, frame = page[kept], frame[kept]
    if len(page) < MIN_PAIRS or (matrix := ransac(page, frame)) is None:
        return None
    close = np.abs(project(matrix, page) - frame).sum(axis=1) < CLOSE
    return (matrix, int(close.sum())) if close.mean() >= MIN_CLOSE_SHARE else None
